//! Totals and sheets under `--out`, with no state: each file is in exactly one report.

use std::time::Duration;

use super::{kills, seeded};
use crate::common::{Sandbox, Signal, csv_rows};

const WATCH: &str = "tuplekit watch in --once --settle 0s";

/// Each file has one word, which is its name, and each report has that first.
fn drop_files(dir: &Sandbox, numbers: std::ops::Range<usize>) {
    dir.mkdir("in");
    numbers.for_each(|number| dir.deliver(format!("in/w{number}"), format!("w{number}")));
}

fn reported(dir: &Sandbox) -> Vec<String> {
    let rows = |name: String| csv_rows(&dir.read(format!("out/{name}"))).into_iter().skip(1);
    let mut words =
        Vec::from_iter(dir.list("out").into_iter().flat_map(rows).map(|row| row[0].clone()));
    words.sort();
    words
}

fn survives(stages: &[&str]) {
    let (dir, mut rng, mut dropped) = (Sandbox::new(), seeded(), 0);
    let stages = Vec::from_iter(stages.iter().map(|stage| stage.replace("WATCH", WATCH)));
    let stages = Vec::from_iter(stages.iter().map(String::as_str));
    for _ in 0..kills() / 4 {
        drop_files(&dir, dropped..dropped + 60);
        dropped += 60;
        let count = |folder| if dir.exists(folder) { dir.list(folder).len() } else { 0 };
        let written = || dir.path("out").metadata().and_then(|about| about.modified()).ok();
        let (finished, mut pipeline) = (count("finished"), dir.pipeline(&stages));
        let moment = rng.u8(..3);
        // The pauses pick the moment of the kill: at random, or between the report and the moves.
        std::thread::sleep(Duration::from_micros(rng.u64(..30_000)));
        let before = written();
        while moment > 0 && !pipeline.has_ended() && count("finished") == finished {
            if moment == 1 && written() != before {
                break;
            }
            std::thread::yield_now();
        }
        pipeline.signal(rng.usize(..stages.len()), Signal::KILL);
        pipeline.wait();
    }
    // Chance alone may kill five watchers over one file.
    dir.run(&stages.join(" | "));
    dir.ok(&format!("tuplekit status in --retry && {}", stages.join(" | ")));
    assert_eq!(dir.list("finished").len(), dropped);
    assert_eq!(reported(&dir), dir.list("finished"));
}

#[test]
fn a_sheet_has_each_file_once() {
    survives(&["WATCH then measure --out out"]);
}

#[test]
fn a_total_has_each_file_once() {
    survives(&["WATCH", "tuplekit count --total --out out"]);
}

#[test]
fn so_has_one_that_a_later_process_writes() {
    survives(&["WATCH", "tuplekit count --total", "tuplekit sort --by word --out out"]);
}

#[test]
fn so_has_a_running_total() {
    survives(&["WATCH then count --every 5ms --out out"]);
}

#[test]
fn files_that_are_all_replayed_replace_their_report() {
    for stage in ["measure", "count --total", "count --every 1s", "count --to html"] {
        let dir = Sandbox::new();
        drop_files(&dir, 0..3);
        let run = format!("{WATCH} then {stage} --out out");
        dir.ok(&run);
        let before = dir.list("out");
        // A file keeps its identity when it moves, so this is what a kill before the moves leaves.
        dir.ok(&format!("mv finished/* in; {run} -q"));
        if stage.contains("html") {
            assert_eq!(dir.list("out"), before);
        } else {
            assert_eq!(reported(&dir), ["w0", "w1", "w2"], "{stage}");
        }
    }
}

#[test]
fn one_file_that_is_moved_back_does_not_cost_the_others_their_report() {
    let dir = Sandbox::new();
    drop_files(&dir, 0..2);
    dir.ok(&format!(
        "{WATCH} then measure --out out; mv finished/w0 in; {WATCH} then measure --out out"
    ));
    assert_eq!(reported(&dir), ["w0", "w0", "w1"]);
}

#[test]
fn an_empty_night_leaves_no_sheet_to_be_invoiced_again() {
    for (stage, report) in [("measure", "out/measure.csv"), ("count --total", "out/total.csv")] {
        let dir = Sandbox::new();
        drop_files(&dir, 0..1);
        let run = format!("{WATCH} | tuplekit {stage} --out out");
        dir.ok(&run);
        assert!(dir.exists(report));
        dir.ok(&run);
        assert!(!dir.exists(report));
        assert_eq!(reported(&dir), ["w0"]);
    }
}

#[test]
fn the_stored_record_of_a_report_opens() {
    let dir = Sandbox::new();
    dir.copy_in("testdata/formats/report-files-1", "out");
    drop_files(&dir, 0..1);
    dir.ok(&format!("{WATCH} then count --total --out out"));
    assert_eq!(reported(&dir), ["earlier", "w0"]);
}
