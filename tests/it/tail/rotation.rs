//! Each line once, whatever becomes of its file.

use std::io::Write;

use super::{LIVE, ONCE, after, numbers};
use crate::common::Sandbox;

/// Each moves `app.log` on to `app.log.1`, perhaps compressed.
const ROTATIONS: [&str; 6] = [
    "mv app.log app.log.1",
    "cp app.log app.log.1; : > app.log",
    "mv app.log app.log.1; gzip app.log.1",
    "cp app.log app.log.1; : > app.log; gzip app.log.1",
    "gzip < app.log > app.log.1.gz; : > app.log",
    "cp app.log app.log.1; rm app.log",
];
const SHIFT: &str = "for n in 5 4 3 2 1; do for end in '' .gz; do
    if [[ -e app.log.$n$end ]]; then mv app.log.$n$end app.log.$((n + 1))$end; fi; done; done";

#[test]
fn rotations_between_runs_lose_and_repeat_nothing_and_older_files_go_first() {
    for rotate in ROTATIONS {
        let dir = Sandbox::new();
        assert_eq!(after(&dir, "seq 1 10 > app.log"), numbers(1..=10));
        // The new file outgrows the old position.
        let once = format!("seq 11 20 >> app.log; {rotate}; seq 21 90 >> app.log");
        assert_eq!(after(&dir, &once), numbers(11..=90), "{rotate}");
        let thrice = format!(
            "for at in 91 92 93; do echo $at >> app.log; {SHIFT}; {rotate}; done; echo 94 >> app.log"
        );
        assert_eq!(after(&dir, &thrice), numbers(91..=94), "{rotate}");
        assert_eq!(after(&dir, SHIFT), "");
    }
}

#[test]
fn a_log_is_known_again_under_each_compression() {
    let dir = Sandbox::new();
    assert_eq!(after(&dir, "seq 3 > app.log"), numbers(1..=3));
    let pack = |module: &str, last: u32| {
        format!(
            "rm app.log*; seq {last} | python3 -c 'import sys, {module}
sys.stdout.buffer.write({module}.compress(sys.stdin.buffer.read()))' > app.log.{last}"
        )
    };
    assert_eq!(after(&dir, &pack("lzma", 4)), "4\n");
    assert_eq!(after(&dir, &pack("bz2", 5)), "5\n");
    dir.write("app.log.zst", zstd::encode_all(numbers(1..=6).as_bytes(), 1).unwrap());
    assert_eq!(after(&dir, "rm app.log.5"), "6\n");
}

#[test]
fn logs_with_the_same_lines_every_day_are_each_counted() {
    let dir = Sandbox::new();
    for day in 1..=3 {
        assert_eq!(after(&dir, "echo ok > app.log"), "ok\n", "day {day}");
        dir.ok(&format!(
            "touch -d '-{} days' app.log; mv app.log app.log-{day}; gzip app.log-{day}",
            9 - day
        ));
    }
}

#[test]
fn so_it_is_while_it_runs() {
    let dir = Sandbox::new();
    dir.write("app.log", "");
    let tail = dir.pipeline(&[LIVE]);
    for (round, rotate) in (0..).zip(ROTATIONS) {
        let [first, middle, last] = [1, 50, 100].map(|number| 100 * round + number);
        dir.ok(&format!("seq {first} {middle} >> app.log"));
        tail.wait_for_stdout(&format!("\n{middle}\n"));
        dir.ok(&format!("seq {} {last} >> app.log; {SHIFT}; {rotate}", middle + 1));
    }
    tail.wait_for_stdout("\n600\n");
    let output = tail.stop().expect_code(0).expect_silence().stdout;
    let mut lines: Vec<u32> = output.lines().map(|line| line.parse().unwrap()).collect();
    lines.sort();
    assert_eq!(lines, Vec::from_iter(1..=600));
}

#[test]
fn a_half_written_copy_waits() {
    for (pack, name) in [("cat", "app.log.1"), ("gzip", "app.log.1.gz")] {
        for is_known in [true, false] {
            let dir = Sandbox::new();
            dir.ok("seq 30000 > app.log");
            let before = if is_known { dir.ok(ONCE) } else { String::new() };
            let half = format!(
                "echo 30001 >> app.log; {pack} < app.log > all; head -c 30000 all > {name}"
            );
            assert!(before + &after(&dir, &half) == numbers(1..=30001), "{pack}");
            let rest = format!("tail -c +30001 all >> {name}; echo new > app.log");
            assert_eq!(after(&dir, &rest), "new\n");
        }
    }
}

#[test]
fn a_copy_that_lacks_the_last_lines_read_repeats_none() {
    let dir = Sandbox::new();
    let late = "seq 1000 > app.log; head -c -2 app.log > app.log.1; seq 1001 1010 >> app.log";
    assert_eq!(after(&dir, late), numbers(1..=1010));
    assert_eq!(after(&dir, "echo new > app.log"), "new\n");
    assert_eq!(after(&dir, "gzip < app.log.1 > app.log.2.gz; rm app.log.1"), "");
}

#[test]
fn files_that_begin_alike_are_not_confused() {
    let header = numbers(1..=2000);
    let dir = Sandbox::new();
    assert!(
        after(&dir, "seq 2000 > header; cat header > app.log; echo a >> app.log")
            == format!("{header}a\n")
    );
    for (change, last) in [
        ("mv app.log app.log.1; cat header - <<< b > app.log", "b\n"),
        ("cp app.log app.log.2; cat header - <<< c > app.log", "c\n"),
        ("rm app.log; cat header - <<< d > app.log; touch -d -1min app.log", "d\n"),
        // Its inode may well be the old one's.
        ("rm app.log*; cat header > app.log", ""),
        ("cat header > app.log2", ""),
    ] {
        dir.ok(change);
        // A log that is replaced between two runs may have had more lines.
        let outcome = dir.run(ONCE).expect_code(change.starts_with("rm").into());
        assert!(outcome.stdout == format!("{header}{last}"), "{change}");
    }
}

#[test]
fn a_last_line_is_sent_once_its_file_is_rotated_and_closed() {
    let dir = Sandbox::new();
    let mut writer = dir.open_for_writing("app.log", "one\ntw");
    assert_eq!(dir.ok(ONCE), "one\n");
    assert_eq!(after(&dir, "mv app.log app.log.1"), "");
    writer.write_all(b"o").unwrap();
    drop(writer);
    // Another test's child may have the file open for a moment.
    let mut sent = String::new();
    crate::common::wait_for("the last line", || {
        sent += &dir.ok(ONCE);
        !sent.is_empty()
    });
    assert_eq!(sent + &after(&dir, "gzip app.log.1"), "two\n");
    assert_eq!(after(&dir, "printf three | gzip > app.log.2.gz"), "three\n");
}

#[test]
fn a_file_that_is_renamed_out_of_sight_is_read_for_as_long_as_it_is_written() {
    let dir = Sandbox::new();
    let mut writer = dir.open_for_writing("app.log", "one\n");
    let tail = dir.pipeline(&[LIVE]);
    tail.wait_for_stdout("one\n");
    dir.ok("mv app.log elsewhere; echo two > app.log");
    tail.wait_for_stdout("two\n");
    writer.write_all(b"three").unwrap();
    drop(writer);
    tail.wait_for_stdout("three\n");
    tail.stop().expect_code(0).expect_silence().expect_stdout("one\ntwo\nthree\n");
}

#[test]
fn a_file_that_vanishes_with_lines_unread_is_reported_and_forgotten() {
    let dir = Sandbox::new();
    dir.ok("echo read > app.log.1");
    dir.ok(ONCE);
    dir.write("app.log", b"bad \xff\n");
    dir.run(ONCE).expect_code(3);
    dir.ok("rm app.log*; touch app.log");
    let outcome = dir.run(ONCE).expect_code(1).expect_stderr(&["app.log was removed", "unread"]);
    assert_eq!(outcome.stderr.lines().count(), 1);
    assert!(!dir.read("offsets/offsets.json").contains("app.log"));
    assert_eq!(dir.ok(ONCE), "");
}

#[test]
fn a_folder_that_is_away_for_a_run_is_not_forgotten() {
    let dir = Sandbox::new();
    dir.write("logs/app.log", "one\n");
    let job = "tuplekit tail 'logs/*.log' --once --offsets offsets --to lines";
    assert_eq!(dir.ok(job), "one\n");
    dir.run(&format!("mv logs away; {job}")).expect_code(1).expect_stderr(&["logs"]);
    dir.run(&format!("mv away logs; {}", job.replace(".log", ".txt"))).expect_code(0);
    assert_eq!(dir.ok(&format!("echo two >> logs/app.log; {job}")), "two\n");
}

#[test]
fn a_damaged_archive_is_reported_and_the_rest_go_on() {
    let dir = Sandbox::new();
    dir.ok("seq 3 | gzip | head -c -8 > app.log.1.gz; printf 12345678 >> app.log.1.gz; echo 4 > app.log");
    dir.run(ONCE).expect_code(1).expect_stderr(&["app.log.1.gz"]).expect_stdout(&numbers(1..=4));
}
