//! The folder itself: missing, replaced, shared, or left behind by a killed watcher.

use super::{ONCE, WATCH, await_a_scan, inbox};
use crate::common::{Pipeline, Sandbox, Signal, csv_rows, report_csv};

/// A watcher that has taken every file, and holds them for its total.
pub fn holder(dir: &Sandbox) -> Pipeline {
    let pipeline = dir.pipeline(&[&format!("{WATCH} then count --total")]);
    pipeline.wait_until("the claims", || dir.list("source").is_empty());
    pipeline
}

#[test]
fn a_folder_that_is_missing_at_the_start_is_named() {
    let dir = Sandbox::new();
    dir.write("plain-file", "");
    for arguments in ["nowhere", "nowhere --once", "plain-file"] {
        let name = arguments.split(' ').next().unwrap();
        dir.run(&format!("tuplekit watch {arguments} then count"))
            .expect_code(2)
            .expect_stderr(&[name]);
    }
    assert_eq!(dir.list("."), ["plain-file"]);
}

#[test]
fn a_folder_that_is_removed_or_replaced_is_never_met_with_silence() {
    for change in [
        "rm -r source",
        "rm -r source; mkdir -p source",
        "mv source old; mkdir -p source",
        "rm -r source/.tuplekit",
    ] {
        let dir = inbox(&[]);
        let mut pipeline = dir.pipeline(&[&format!("{WATCH} then count")]);
        await_a_scan(&dir, &pipeline);
        dir.run(change);
        if dir.exists("source") {
            dir.deliver("source/new", "w");
        }
        pipeline.wait_until(change, || {
            pipeline.stderr().contains("source") || dir.exists("finished/new")
        });
        pipeline.signal(0, Signal::TERM);
        let outcome = pipeline.finish();
        assert!([0, 3].contains(&outcome.code), "{change}\n{outcome}");
    }
}

#[test]
fn finished_may_be_removed_while_the_watcher_runs() {
    let dir = inbox(&[]);
    let pipeline = dir.pipeline(&[&format!("{WATCH} then count --out reports")]);
    await_a_scan(&dir, &pipeline);
    dir.ok("rm -r finished reports/*");
    dir.deliver("source/a", "w");
    pipeline.wait_until("the move", || dir.exists("finished/a"));
    assert_eq!(dir.read("reports/a.csv"), report_csv(&[("a", "w")]));
}

#[test]
fn overlapping_runs_give_each_file_to_exactly_one() {
    let dir = inbox(&[]);
    let names: Vec<_> = (0..400).map(|n| format!("{n:03}")).collect();
    names.iter().for_each(|name| dir.write(format!("source/{name}"), "w"));
    let runs: Vec<_> =
        (0..4).map(|_| dir.pipeline(&[ONCE, "tuplekit count --no-header"])).collect();
    let output: String =
        runs.into_iter().map(|run| run.finish().expect_code(0).expect_silence().stdout).collect();
    let mut counted: Vec<_> = csv_rows(&output).into_iter().map(|row| row[0].clone()).collect();
    counted.sort();
    assert_eq!(counted, names);
    assert_eq!(dir.list("finished"), names);
}

#[test]
fn a_live_watchers_files_are_not_adopted() {
    let dir = inbox(&[("a", "w")]);
    let mut first = holder(&dir);
    first.signal(0, Signal::STOP);
    assert_eq!(dir.ok(&format!("{ONCE} then count")), "file,word,count\n");
}

#[test]
fn a_running_watcher_adopts_the_files_of_one_that_dies() {
    let dir = inbox(&[("a", "w")]);
    let mut first = holder(&dir);
    let second = dir.pipeline(&[&format!("{WATCH} then count")]);
    second.wait_until("its lock", || {
        dir.tree("source/.tuplekit").iter().any(|path| path.contains(&second.pid(0).to_string()))
    });
    first.signal(0, Signal::KILL);
    second.wait_until("the adoption", || dir.exists("finished/a"));
    second.stop().expect_code(0).expect_stdout(&report_csv(&[("a", "w")]));
}

#[test]
fn crashes_are_not_attempts_and_leave_nothing_to_clean() {
    let clean = inbox(&[("a", "w")]);
    clean.ok(&format!("{ONCE} then count"));

    let dir = inbox(&[]);
    for round in 0..5 {
        dir.write(format!("source/{round}"), "w");
        drop(holder(&dir));
    }
    dir.ok(&format!("{ONCE} --retries 0 then count"));
    assert_eq!(dir.list("finished"), ["0", "1", "2", "3", "4"]);
    assert_eq!(dir.tree("source"), clean.tree("source"));
}
