//! Very many files: nothing is missed, and nothing grows with their number.

use std::time::Duration;

use super::{ONCE, WATCH, await_a_scan, inbox};
use crate::common::{Pipeline, Sandbox, Signal, memory_kib};

fn roomy_inbox() -> Sandbox {
    inbox(&[]).with_deadline(Duration::from_secs(900))
}

fn fill(dir: &Sandbox, numbers: std::ops::Range<usize>) {
    numbers.for_each(|n| dir.deliver(format!("source/{n:06}"), "w"));
}

fn await_finished(dir: &Sandbox, pipeline: &Pipeline, numbers: std::ops::Range<usize>) {
    let mut left = numbers.peekable();
    pipeline.wait_until("every file", || {
        while left.next_if(|n| dir.exists(format!("finished/{n:06}"))).is_some() {}
        left.peek().is_none()
    });
}

fn total_with_few_descriptors(files: usize) {
    let dir = roomy_inbox();
    fill(&dir, 0..files);
    let output = dir.ok(&format!("ulimit -n 256; {ONCE} | tuplekit count --total"));
    assert_eq!(output, format!("word,count\nw,{files}\n"));
    assert_eq!(dir.list("finished").len(), files);
}

#[test]
fn files_that_await_a_total_hold_no_descriptors() {
    total_with_few_descriptors(1_000);
}

#[test]
#[ignore = "slow: 100,000 files"]
fn a_hundred_thousand_files_await_one_total() {
    total_with_few_descriptors(100_000);
}

#[test]
fn files_that_overflow_the_notification_queue_are_all_taken() {
    let dir = roomy_inbox();
    let mut pipeline = dir.pipeline(&[&format!("{WATCH} then count --no-header")]);
    await_a_scan(&dir, &pipeline);
    // While the watcher is stopped nobody empties the kernel's queue, which holds 16,384 events.
    pipeline.signal(0, Signal::STOP);
    fill(&dir, 0..20_000);
    pipeline.signal(0, Signal::CONT);
    await_finished(&dir, &pipeline, 0..20_000);
    assert_eq!(pipeline.stop().expect_code(0).stdout.lines().count(), 20_000);
}

#[test]
#[ignore = "slow: 100,000 files"]
fn a_long_lived_watcher_holds_level_memory_and_descriptors() {
    let dir = roomy_inbox();
    let pipeline = dir.pipeline(&[WATCH, "tuplekit count > /dev/null"]);
    let mut marks = Vec::new();
    for wave in 0..100 {
        let numbers = wave * 1_000..(wave + 1) * 1_000;
        fill(&dir, numbers.clone());
        await_finished(&dir, &pipeline, numbers);
        marks.push([0, 1].map(|index| {
            let pid = pipeline.pid(index);
            (memory_kib(pid, "RssAnon"), dir.list(format!("/proc/{pid}/fd")).len())
        }));
    }
    for index in [0, 1] {
        let (early, late) = (marks[9][index], marks[99][index]);
        eprintln!(
            "process {index}: {early:?} after 10,000, {late:?} after 100,000 (KiB, descriptors)"
        );
        // The allocator's own drift stays within 2 MiB; a leak of 24 bytes a file would not.
        assert!(late.0 <= early.0 + 2048, "memory grew from {} to {} KiB", early.0, late.0);
        // A scan or a sync may be under way.
        assert!(late.1 <= early.1 + 3, "descriptors grew from {} to {}", early.1, late.1);
    }
}

#[test]
fn an_idle_watcher_does_not_spin() {
    let dir = inbox(&[("ignored.tmp", "")]);
    let _writer = dir.open_for_writing("source/busy", "");
    let pipeline = dir.pipeline(&[WATCH, "tuplekit count"]);
    await_a_scan(&dir, &pipeline);
    let ticks = || -> u64 {
        let stats = [0, 1].map(|index| dir.read(format!("/proc/{}/stat", pipeline.pid(index))));
        let times = stats.iter().flat_map(|stat| stat.split(' ').skip(13).take(2));
        times.map(|ticks| ticks.parse::<u64>().unwrap()).sum()
    };
    // The pause is the period that is measured. A tick is 10 ms of CPU time.
    let before = ticks();
    std::thread::sleep(Duration::from_secs(1));
    let used = ticks() - before;
    assert!(used <= 5, "{used} ticks in an idle second");
}
