//! What only a tracer can show: the order of syncs and moves, and a kill at each exact step.

use super::{ONCE, inbox};
use crate::common::{other_file_system, report_csv};

const FINISHED: &str = "finished>, \"a.txt\"";
const SYNCS: [&str; 3] = ["fsync", "fdatasync", "syncfs"];
const STRACE: &str = "strace -f -y -qq -o trace -e \
     trace=%file,write,writev,fsync,fdatasync,syncfs,copy_file_range,sendfile";

/// Asserts that the steps come in this order. A step is a kind of call with a text in its line.
#[track_caller]
fn assert_order(trace: &str, steps: &[(&[&str], &str)]) {
    let calls = whole_calls(trace);
    let is = |call: &str, (names, text): (&[&str], &str)| {
        // `syncfs` covers every file of its file system.
        names.iter().any(|name| call.starts_with(name))
            && (call.contains(text) || call.starts_with("syncfs"))
    };
    let mut rest = calls.iter();
    for &step in steps {
        assert!(rest.any(|call| is(call, step)), "no {step:?} in its place:\n{}", calls.join("\n"));
    }
}

/// The calls that succeeded, in the order in which they returned.
fn whole_calls(trace: &str) -> Vec<String> {
    let mut begun = std::collections::HashMap::new();
    let mut calls = Vec::new();
    for (thread, call) in trace.lines().filter_map(|line| line.split_once(' ')) {
        let call = call.trim_start();
        if call.ends_with("<unfinished ...>") {
            begun.insert(thread, call);
        } else if !call.contains(" = -1 ") {
            calls.push(format!("{}{call}", begun.get(thread).unwrap_or(&"")));
            begun.remove(thread);
        } else {
            begun.remove(thread);
        }
    }
    calls
}

#[test]
#[ignore = "needs strace"]
fn a_report_is_synced_before_its_file_moves() {
    for joint in ["then", "| tuplekit"] {
        let dir = inbox(&[("a.txt", "w")]);
        dir.ok(&format!("{STRACE} bash -c '{ONCE} {joint} count --out reports'"));
        assert_order(
            &dir.read("trace"),
            &[
                (&["write"], "/reports/"),
                (&SYNCS, "/reports/"),
                (&["rename", "link"], "reports/a.txt.csv"),
                (&SYNCS, "/reports>"),
                (&["rename", "link"], FINISHED),
            ],
        );
    }
}

#[test]
#[ignore = "needs strace"]
fn redirected_output_is_synced_before_the_file_moves() {
    for rest in ["| tuplekit count", "then count --total", ""] {
        let dir = inbox(&[("a.txt", "needle")]);
        dir.ok(&format!("{STRACE} -s 4096 bash -c '{ONCE} {rest} > result'"));
        let written = if rest.is_empty() { "needle" } else { "needle,1" };
        assert_order(
            &dir.read("trace"),
            &[(&["write"], written), (&SYNCS, "/result>"), (&["rename", "link"], FINISHED)],
        );
    }
}

#[test]
#[ignore = "needs strace"]
fn a_move_to_another_file_system_is_copy_sync_rename_remove() {
    let (dir, other) = (inbox(&[("a.txt", "w")]), other_file_system());
    let place = other.path().to_str().unwrap();
    dir.ok(&format!("{STRACE} {ONCE} --finished {place} then count"));
    assert_order(
        &dir.read("trace"),
        &[
            (&["write", "copy_file_range", "sendfile"], place),
            (&SYNCS, place),
            (&["rename", "link"], &format!("{place}>, \"a.txt\"")),
            (&SYNCS, place),
            (&["unlink"], "a.txt"),
        ],
    );
}

#[test]
#[ignore = "needs strace"]
fn syncs_are_shared_among_files() {
    let dir = inbox(&[]);
    (0..1_000).for_each(|n| dir.write(format!("source/{n}"), "w"));
    dir.ok(&format!(
        "strace -f -qq -o trace -e trace={} {ONCE} then count --out reports",
        SYNCS.join(",")
    ));
    let syncs = whole_calls(&dir.read("trace")).len();
    assert!((1..1_000).contains(&syncs), "{syncs} syncs for 1,000 files");
}

#[test]
#[ignore = "needs strace"]
fn a_kill_at_any_step_leaves_each_file_whole_and_finished_once() {
    let calls = "rename renameat renameat2 link linkat unlink unlinkat mkdirat rmdir fsync fdatasync \
                 syncfs write copy_file_range sendfile fchmod utimensat flock";
    let mut kills = 0;
    for call in calls.split_whitespace() {
        for nth in 1.. {
            let files = [("a.txt", "good"), ("a.txt.ok", ""), ("b.txt", "bad\0"), ("b.txt.ok", "")];
            let (dir, other) = (inbox(&files), other_file_system());
            let job = format!(
                "{ONCE} --done-marker .ok --finished {0}/done --failed {0}/bad then count --out \
                 reports",
                other.path().display()
            );
            let inject = format!("-e trace=?{call} -e inject=?{call}:signal=KILL:when={nth}");
            if dir.run(&format!("strace -f -o /dev/null {inject} {job}")).code != 137 {
                break;
            }
            kills += 1;
            let second = dir.run(&job);
            let context = format!("killed at {call} number {nth}\n{second}");
            let moved =
                ["bad/b.txt", "bad/b.txt.error", "bad/b.txt.ok", "done/a.txt", "done/a.txt.ok"];
            assert_eq!(dir.tree(other.path()), moved, "{context}");
            assert_eq!(dir.read(other.path().join("done/a.txt")), "good", "{context}");
            assert_eq!(dir.read(other.path().join("bad/b.txt")), "bad\0", "{context}");
            assert_eq!(dir.list("reports"), ["a.txt.csv"], "{context}");
            assert_eq!(
                dir.read("reports/a.txt.csv"),
                report_csv(&[("a.txt", "good")]),
                "{context}"
            );
            assert!(!dir.tree("source").iter().any(|path| path.contains(".txt")), "{context}");
        }
    }
    eprintln!("{kills} kills");
    assert!(kills >= 10, "only {kills} kills");
}

#[test]
#[ignore = "needs strace"]
fn a_row_of_the_log_is_synced_before_its_file_moves() {
    let dir = inbox(&[("a.txt", "w")]);
    dir.ok(&format!("{STRACE} -s 200 {ONCE} --log log.csv then count"));
    assert_order(
        &dir.read("trace"),
        &[(&["write"], "a.txt,finished"), (&SYNCS, "/log.csv>"), (&["rename"], FINISHED)],
    );
}

#[test]
#[ignore = "needs strace"]
fn a_share_without_links_or_renameat2_will_do() {
    for inject in ["symlinkat,?symlink:error=EPERM", "renameat2:error=ENOSYS"] {
        let dir = inbox(&[("a.txt", "second")]);
        dir.write("finished/a.txt", "first");
        let job =
            format!("strace -f -o /dev/null -e inject={inject} {ONCE} --include a.txt then count");
        dir.run(&format!("{job} > /dev/full")).expect_code(3);
        assert_eq!(dir.list("source"), ["a.txt"]);
        assert_eq!(dir.ok(&job), report_csv(&[("a.2.txt", "second")]));
        assert_eq!(dir.ok("cat finished/a.txt finished/a.2.txt"), "firstsecond");
    }
}
