//! `--log`, and what a person at a terminal is told.

use super::{ONCE, WATCH, inbox};
use crate::common::csv_rows;

const HEADER: &str = "time,file,outcome,bytes,seconds,attempts,cause\n";

#[test]
fn each_file_gets_a_row() {
    for rest in ["then count", "| tuplekit count --total", "--keep then count"] {
        let dir = inbox(&[("=a,\n.txt", "three"), ("bad", "\0")]);
        dir.run(&format!("{ONCE} --log log.csv {rest}")).expect_code(1);
        assert!(dir.read("log.csv").starts_with(HEADER));
        let mut rows = csv_rows(&dir.read("log.csv")).split_off(1);
        rows.sort_by_key(|row| row[1].clone());
        let [good, bad] = &rows[..] else { panic!("{rows:?}") };
        assert_eq!([&good[1..4], &good[5..]].concat(), ["'=a,\n.txt", "finished", "5", "1", ""]);
        assert_eq!([&bad[1..4], &bad[5..6]].concat(), ["bad", "failed", "1", "1"]);
        assert!(bad[6].contains("NUL") && good[4].parse::<f64>().is_ok());
        assert!(good[0].parse::<jiff::Timestamp>().unwrap() <= jiff::Timestamp::now());
    }
}

#[test]
fn a_file_that_is_sent_again_has_one_row_with_its_attempts() {
    let dir = inbox(&[("a", "boom")]);
    let bolt = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/scripts/bolt.py");
    let exec = format!("exec --fields line -- python3 -B {bolt} once fail");
    dir.run(&format!("{ONCE} --log log.csv then {exec}")).expect_code(0);
    let rows = csv_rows(&dir.read("log.csv"));
    assert_eq!((rows.len(), &*rows[1][2], &*rows[1][5]), (2, "finished", "2"));
}

#[test]
fn the_log_may_be_rotated_or_cut() {
    let dir = inbox(&[]);
    let watcher = dir.pipeline(&[&format!("{WATCH} --log log.csv then count")]);
    for (name, change) in [("a", "mv log.csv log.1"), ("b", "truncate -s -9 log.csv"), ("c", "")] {
        dir.deliver(format!("source/{name}"), "w");
        watcher.wait_until("the move", || dir.exists(format!("finished/{name}")));
        dir.ok(change);
    }
    assert_eq!(dir.ok("cut -d, -f2 log.1 log.csv"), "file\na\nfile\nc\n", "half a row is removed");
}

#[test]
fn no_file_moves_without_its_row() {
    let dir = inbox(&[("a", "w")]);
    for log in ["nowhere/log.csv", "/dev/full"] {
        dir.run(&format!("{ONCE} --log {log} then count")).expect_code(3).expect_stderr(&[log]);
    }
    dir.run(&format!("{ONCE} --log source/log.csv then count")).expect_code(2);
    let watcher = dir.pipeline(&[&format!("{WATCH} --log log.csv then count --total")]);
    watcher.wait_until("the claim", || dir.list("source").is_empty());
    dir.ok("ln -sf /dev/full log.csv");
    watcher.stop().expect_code(3);
    assert_eq!(dir.list("source"), ["a"]);
}

#[test]
fn a_terminal_is_told_of_the_folder_and_of_each_file() {
    let dir = inbox(&[("a.txt", "w")]);
    let watcher = dir.spawn_on_terminal(&format!("{WATCH} then count --out reports"));
    watcher.wait_for_stdout("watching source");
    watcher.wait_for_stdout("a.txt: finished");
    drop(watcher);

    let dir = inbox(&[("a.txt", "w")]);
    assert_eq!(dir.on_terminal(&format!("{ONCE} -q then count --out reports")).stdout, "");
}
