//! One pipeline at a time adds files to a state: to one total, or to windows.

use std::collections::BTreeMap;
use std::time::Duration;

use super::{STARVED, deadline, kill_one, kills, seeded};
use crate::common::{Sandbox, counts_csv, random_text};

const WATCH: &str = "tuplekit watch source --settle 0s";
const FILTER: &str = "filter --where 'line != x'";

/// Drops the files that `text` makes, under kills, and gives the output of a last, undisturbed run.
fn trial(dir: &Sandbox, stage: &str, mut text: impl FnMut(&mut fastrand::Rng) -> String) -> String {
    // Two random files may have the same bytes.
    let stage = format!("{stage} --same-bytes add");
    let stages = format!("{FILTER} then {stage}");
    let [chained, filtered, piped, last] = [
        format!("{WATCH} then {stages}"),
        format!("tuplekit {FILTER}"),
        format!("tuplekit {stages}"),
        format!("tuplekit {stage}"),
    ];
    let shapes: [&[&str]; 3] = [&[&chained], &[WATCH, &piped], &[WATCH, &filtered, &last]];
    let (mut rng, mut dropped) = (seeded(), 0);
    let mut drop_file = |rng: &mut fastrand::Rng| {
        dropped += 1;
        dir.deliver(format!("source/{dropped:07}"), text(rng));
        format!("finished/{dropped:07}")
    };
    dir.mkdir("source");
    for kill in 0..kills() {
        let first = drop_file(&mut rng);
        (0..rng.usize(..6)).for_each(|_| drop(drop_file(&mut rng)));
        let shape = shapes[rng.usize(..shapes.len())];
        let mut pipeline = dir.pipeline(shape);
        if kill % 2 == 1 {
            // So the kills fall in the work however slow the machine is, and no file is under two
            // of them when read alone, which would rightly change its turn.
            loop {
                pipeline.wait_until("progress", || {
                    dir.exists(&first) || pipeline.stderr().contains(STARVED)
                });
                if dir.exists(&first) {
                    break;
                }
                pipeline.wait();
                pipeline = dir.pipeline(shape);
            }
            drop_file(&mut rng);
        }
        // This pause picks the moment of the kill: from 0.1 ms to the 0.3 s in which windows close.
        std::thread::sleep(Duration::from_micros(100).mul_f64(3000f64.powf(rng.f64())));
        let messages = kill_one(pipeline, rng.usize(..shape.len()));
        assert!(!messages.contains("late row"), "{messages}");
    }
    let output = dir.run(&format!("{WATCH} --once then {stages}")).expect_code(0).stdout;
    assert_eq!((dir.list("finished").len(), dir.list("failed").len()), (dropped, 0));
    output
}

#[test]
fn a_saved_total_has_each_file_once() {
    let (dir, mut all) = (Sandbox::new().with_deadline(deadline()), String::new());
    let total = trial(&dir, "count --total --state state", |rng| {
        let words = rng.usize(1..200);
        let text = random_text(rng, words);
        all += &text;
        text
    });
    assert!(total == counts_csv(&all), "{total:.500}");
}

#[test]
fn each_window_has_one_report_with_all_its_rows() {
    let dir = Sandbox::new().with_deadline(deadline());
    let (mut time, mut expected) = (0, BTreeMap::<i64, u64>::new());
    let stage = "summarize --count --window 1m --time t --lag 0s --state state --out windows";
    trial(&dir, stage, |rng| {
        let mut text = String::from("t\n");
        for _ in 0..rng.usize(1..20) {
            time += rng.i64(0..5);
            *expected.entry(time - time % 60).or_default() += 1;
            text += &format!("{time}\n");
        }
        text
    });
    let reports = dir.list("windows").into_iter().map(|name| dir.read(format!("windows/{name}")));
    let expected = expected.iter().map(|(&start, count)| {
        format!("window,count\n{},{count}\n", jiff::Timestamp::from_second(start).unwrap())
    });
    assert_eq!(Vec::from_iter(reports), Vec::from_iter(expected));
}
