//! The order of a replay, and a file that kills every watcher that reads it.

use super::folder::holder;
use super::{ONCE, WATCH, inbox};
use crate::common::{Signal, counts_csv, csv_rows, report_csv};

const BOLT: &str = concat!(
    "exec --fields line -- python3 -B ",
    env!("CARGO_MANIFEST_DIR"),
    "/tests/scripts/kill_parent.py"
);

#[test]
fn unfinished_files_go_first_in_the_order_in_which_they_were_taken() {
    // The watcher leaves orphans when it is killed, and puts its files back when its reader is.
    for victim in [0, 1] {
        let dir = inbox(&[]);
        let mut pipeline = dir.pipeline(&[WATCH, "tuplekit count --total"]);
        for name in ["m", "z", "b"] {
            dir.deliver(format!("source/{name}"), "w");
            pipeline.wait_until("the claim", || dir.list("source").is_empty());
        }
        pipeline.signal(victim, Signal::KILL);
        pipeline.wait();
        dir.write("source/a", "w");
        let output = dir.ok(&format!("{ONCE} then count"));
        assert_eq!(output, report_csv(&["m", "z", "b", "a"].map(|name| (name, "w"))));
        assert_eq!(dir.list("source/.tuplekit"), ["naming", "version"]);
    }
}

#[test]
fn a_kill_changes_no_window() {
    let dir = inbox(&[("1.csv", "t\n10\n20\n30\n")]);
    drop(holder(&dir));
    // These are read for long enough that windows close meanwhile.
    dir.write("source/2.csv", "t\n40\n200\n");
    dir.write("source/3.csv", format!("t\n{}", "210\n".repeat(2_000_000)));
    let windows = "tuplekit summarize --count --window 1m --time t --lag 30s --state state";
    let pipeline = dir.pipeline(&[WATCH, windows]);
    pipeline.wait_until("the moves", || dir.list("finished").len() == 3);
    let rows = csv_rows(&pipeline.stop().expect_code(0).expect_silence().stdout);
    assert_eq!(rows[1..], [["1970-01-01T00:00:00Z", "4"], ["1970-01-01T00:03:00Z", "2000001"]]);
}

#[test]
fn a_file_that_kills_its_watcher_goes_last_and_then_fails() {
    let dir = inbox(&[("a", "poison"), ("b", "w")]);
    drop(holder(&dir));
    let job = format!("{ONCE} --log log.csv then {BOLT} then count --by line --out reports");
    for death in 1..=5 {
        dir.write(format!("source/new{death}"), "w");
        dir.run(&job).expect_code(137);
        let others = if death <= 2 { 0 } else { 1 + death };
        assert_eq!(dir.list("finished").len(), others, "after death {death}");
    }
    dir.run(&job).expect_code(1).expect_stderr(&["a: ", "died 5 times"]);
    assert_eq!(dir.read("failed/a"), "poison");
    assert!(dir.read("failed/a.error").contains("died 5 times"));
    assert_eq!(dir.list("reports").len(), 6);
    assert_eq!(csv_rows(&dir.read("log.csv"))[7][1..3], ["a", "failed"]);
    dir.ok(&job);
}

#[test]
fn the_files_that_die_with_it_are_not_blamed_and_make_a_whole_total() {
    let dir = inbox(&[("a", "one"), ("b", "poison"), ("c", "two")]);
    let job = format!("{ONCE} then {BOLT} then split then count --total");
    // In the first run no file is read alone.
    (0..6).for_each(|_| drop(dir.run(&job).expect_code(137)));
    dir.run(&job).expect_code(1).expect_stdout(&counts_csv("one two"));
    assert_eq!(dir.list("finished"), ["a", "c"]);
    assert_eq!(dir.list("failed"), ["b", "b.error"]);
}

#[test]
fn a_run_that_stops_with_an_error_is_no_death() {
    let dir = inbox(&[("a", "w")]);
    drop(holder(&dir));
    (0..7).for_each(|_| drop(dir.run(&format!("{ONCE} then count > /dev/full")).expect_code(3)));
    dir.write("source/0", "w");
    assert_eq!(dir.ok(&format!("{ONCE} then count")), report_csv(&[("a", "w"), ("0", "w")]));
}
