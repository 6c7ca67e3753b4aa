//! Where files go, and whose fault a failure is.

use std::os::unix::fs::MetadataExt;

use super::{ONCE, inbox};
use crate::common::{Sandbox, counts_csv, other_file_system, random_text, report_csv};

/// Root may read and write anything, so as root the command runs without that power.
fn bound_by_permissions(dir: &Sandbox, script: &str) -> crate::common::Outcome {
    let wrapper = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/scripts/without_privileges.py");
    dir.run(&shlex::try_join(["python3", wrapper, script]).unwrap())
}

#[test]
fn a_file_with_invalid_bytes_fails_alone_and_adds_nothing() {
    for rest in ["then count --total", "| tuplekit split | tuplekit count --total"] {
        let dir = inbox(&[("a.txt", "cat"), ("c.txt", "cat dog")]);
        let half = "cat\n".repeat(2_000).into_bytes();
        let bad = [&half[..], b"\xff", &half].concat();
        dir.write("source/b.txt", &bad);
        dir.run(&format!("export TUPLEKIT_BLOCK_SIZE=512; {ONCE} {rest}"))
            .expect_code(1)
            .expect_stdout(&counts_csv("cat cat dog"))
            .expect_stderr(&["b.txt"]);
        assert_eq!(dir.list("finished"), ["a.txt", "c.txt"]);
        assert_eq!(dir.read_bytes("failed/b.txt"), bad);
        let cause = dir.read("failed/b.txt.error");
        assert!(cause.contains("--encoding") && cause.contains("--lossy"), "{cause}");
    }
}

#[test]
fn an_unreadable_file_fails_with_the_cause() {
    let dir = inbox(&[("a.txt", "secret"), ("b.txt", "w")]);
    bound_by_permissions(&dir, &format!("chmod 0 source/a.txt; {ONCE} then count"))
        .expect_code(1)
        .expect_stdout(&report_csv(&[("b.txt", "w")]))
        .expect_stderr(&["a.txt", "permission"]);
    assert!(dir.read("failed/a.txt.error").to_lowercase().contains("permission"));
}

#[test]
fn an_unwritable_folder_stops_the_run_and_fails_no_file() {
    for folder in ["reports", "finished"] {
        for joint in ["then", "| tuplekit"] {
            let dir = inbox(&[("a.txt", "w")]);
            let job = format!("{ONCE} {joint} count --out reports");
            bound_by_permissions(&dir, &format!("mkdir -m 555 {folder}; {job}"))
                .expect_code(3)
                .expect_stderr(&[folder, "permission"]);
            assert!(dir.list("failed").is_empty());
            dir.ok(&format!("chmod 755 {folder}; {job}"));
            assert_eq!(dir.list("finished"), ["a.txt"]);
            assert_eq!(dir.tree("reports"), ["a.txt.csv"]);
        }
    }
}

#[test]
fn finished_and_failed_are_siblings_however_the_folder_is_named() {
    for (place, name) in [(".", "drop/in/"), ("drop/in", "."), ("drop/in", "../in")] {
        let dir = Sandbox::new();
        dir.write("drop/in/good", "w");
        dir.write("drop/in/bad", "\0");
        let script = format!("cd {place}; tuplekit watch {name} --once --settle 0s then count");
        dir.run(&script).expect_code(1);
        assert!(dir.exists("drop/finished/good") && dir.exists("drop/failed/bad"), "{name}");
    }
}

#[test]
fn files_move_whole_to_another_file_system() {
    let dir = inbox(&[("good", "w"), ("bad", "\0")]);
    let other = other_file_system();
    let script = format!(
        "chmod 640 source/good; touch -d @1000000000 source/good
        {ONCE} --finished {0}/done --failed {0}/broken then count",
        other.path().display()
    );
    dir.run(&script).expect_code(1);
    assert_eq!(dir.tree(other.path()), ["broken/bad", "broken/bad.error", "done/good"]);
    assert_eq!(dir.read(other.path().join("done/good")), "w");
    let moved = other.path().join("done/good").metadata().unwrap();
    assert_eq!((moved.mode() & 0o777, moved.mtime()), (0o640, 1_000_000_000));
    assert_eq!(dir.ok(&format!("{ONCE} then count")), "file,word,count\n");
}

#[test]
fn a_layout_that_would_feed_on_itself_is_a_usage_error() {
    for rest in [
        "then count --out source",
        "then count --out alias",
        "| tuplekit count --out source",
        "| tuplekit split | tuplekit count --out ./source/",
        "-r then count --out source/reports",
        "--finished source then count",
        "-r --finished source/done then count",
        "-r --failed source/a/../bad then count",
        "then count > source/report.csv",
    ] {
        let dir = inbox(&[("a.txt", "w")]);
        let outcome = dir.run(&format!("ln -s source alias; {ONCE} {rest}"));
        assert_eq!(outcome.code, 2, "{outcome}");
        assert!(dir.exists("source/a.txt"), "{outcome}");
    }
}

#[test]
fn folders_below_the_watched_one_are_fine_without_recursion() {
    let dir = inbox(&[("a.txt", "w")]);
    dir.ok(&format!("{ONCE} --finished source/done then count --out source/reports"));
    assert!(dir.exists("source/done/a.txt") && dir.exists("source/reports/a.txt.csv"));
}

#[test]
#[ignore = "needs root, to mount a small file system"]
fn a_full_disk_stops_the_run_and_the_next_one_completes() {
    let mut rng = fastrand::Rng::with_seed(6);
    let files: Vec<_> =
        (0..40).map(|n| (format!("{n:02}"), random_text(&mut rng, 2_000))).collect();
    for joint in ["then", "| tuplekit"] {
        let dir = inbox(&[]);
        files.iter().for_each(|(name, text)| dir.write(format!("source/{name}"), text));
        // The mount is in a namespace of its own, and goes with the shell however the test ends.
        let mut shell = dir.pipeline(&["unshare --mount bash -o pipefail"]);
        let job = format!("{ONCE} {joint} count --out reports");
        shell.feed(format!(
            "mkdir reports; mount -t tmpfs -o size=64k tmpfs reports || exit
            {job}; echo first $?; mkdir -p finished
            cp -r reports first-reports; cp -r finished first-finished
            mount -o remount,size=16m reports; {job}; echo second $?; cp -r reports second-reports\n"
        ));
        shell.finish().expect_stdout("first 3\nsecond 0\n").expect_stderr(&["space"]);

        assert!(dir.list("failed").is_empty());
        assert_eq!(dir.tree("second-reports").len(), files.len());
        for (name, text) in &files {
            let expected = report_csv(&[(name, text)]);
            let early = format!("first-reports/{name}.csv");
            if dir.exists(&early) || dir.exists(format!("first-finished/{name}")) {
                assert_eq!(dir.read(early), expected);
            }
            assert_eq!(dir.read(format!("second-reports/{name}.csv")), expected);
            assert_eq!(&dir.read(format!("finished/{name}")), text);
        }
    }
}

#[test]
#[ignore = "needs root and mkfs.ext4, to mount a file system without birth times"]
fn a_new_file_with_an_old_files_inode_size_and_time_is_counted() {
    let dir = Sandbox::new();
    let mut shell = dir.pipeline(&["unshare --mount bash -e"]);
    shell.feed(format!(
        "truncate -s 16M disk; mkfs.ext4 -q -I 128 disk &> /dev/null; mkdir small
        mount -o loop disk small; cd small; mkdir source; touch seed
        for word in one two; do
            echo $word > seed; touch -d @1000000000 seed; stat -c %i seed >> ../inodes
            mv seed source/a.txt
            {ONCE} then count --total --state ../state --same-name add > ../total
            rm finished/a.txt; touch seed
        done\n"
    ));
    shell.finish().expect_code(0).expect_silence();
    assert_eq!(dir.ok("uniq inodes | wc -l"), "1\n");
    assert_eq!(dir.read("total"), counts_csv("one two"));
}
