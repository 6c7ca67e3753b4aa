//! Stopping a pipeline: a request drains it, and a kill loses nothing.

use std::time::{Duration, Instant};

use crate::common::{Pipeline, Sandbox, Signal, counts_csv, random_text, report_csv};

const WATCH: &str = "tuplekit watch source --settle 0s";
const TOTAL: [&str; 3] = [WATCH, "tuplekit split", "tuplekit count --total"];
const REPORTS: [&str; 4] =
    [WATCH, "tuplekit split", "tuplekit count", "tuplekit summarize --out reports"];

/// Starts a pipeline, and waits until it has taken a file.
fn holding_a_file(dir: &Sandbox, stages: &[&str]) -> Pipeline {
    dir.write("source/a.txt", "b a b");
    let pipeline = dir.pipeline(stages);
    pipeline.wait_until("the claim", || dir.list("source").is_empty());
    // Earlier stages begin before later ones have started, and a signal then simply kills.
    pipeline.wait_until("every stage", || {
        let sockets = dir.tree(dir.scratch()).iter().filter(|path| path.ends_with("acks")).count();
        sockets == stages.len() - 1 && (0..stages.len()).all(|index| drains(pipeline.pid(index)))
    });
    pipeline
}

/// Whether a process is tuplekit by now, and has its handler for SIGTERM.
fn drains(pid: u32) -> bool {
    let status = std::fs::read_to_string(format!("/proc/{pid}/status")).unwrap();
    let caught = status.lines().find_map(|line| line.strip_prefix("SigCgt:")).unwrap();
    let caught = u64::from_str_radix(caught.trim(), 16).unwrap();
    status.starts_with("Name:\ttuplekit") && caught & (1 << (Signal::TERM.as_raw() - 1)) != 0
}

/// Signals within a second count as one, so a second request needs a deliberate pause.
fn insist(pipeline: &mut Pipeline, index: usize) {
    let start = Instant::now();
    while pipeline.is_running(index) {
        assert!(start.elapsed() < crate::common::DEADLINE, "it did not stop\n{pipeline}");
        pipeline.signal(index, Signal::TERM);
        std::thread::sleep(Duration::from_millis(100));
    }
}

#[test]
fn a_signal_to_any_process_drains_the_pipeline() {
    for index in 0..TOTAL.len() {
        for signal in [Signal::INT, Signal::TERM] {
            let dir = Sandbox::new();
            let mut pipeline = holding_a_file(&dir, &TOTAL);
            assert!(!dir.exists("finished/a.txt"), "a held file was let go");
            pipeline.signal(index, signal);
            pipeline.finish().expect_code(0).expect_stdout(&counts_csv("b a b"));
            assert_eq!(dir.list("finished"), ["a.txt"]);
        }
    }
}

#[test]
fn signals_close_together_count_as_one() {
    for stages in [&TOTAL[..], &["tuplekit watch source --settle 0s then count --total"]] {
        let dir = Sandbox::new();
        let mut pipeline = holding_a_file(&dir, stages);
        pipeline.signal_all(Signal::INT);
        pipeline.signal_all(Signal::TERM);
        pipeline.finish().expect_code(0).expect_stdout(&counts_csv("b a b"));
        assert_eq!(dir.list("finished"), ["a.txt"]);
    }
}

#[test]
fn a_second_signal_stops_at_once_and_loses_nothing() {
    let dir = Sandbox::new();
    let mut pipeline = holding_a_file(&dir, &[WATCH, "tuplekit count --total"]);
    pipeline.signal(1, Signal::STOP);
    insist(&mut pipeline, 0);
    assert_eq!(dir.list("source"), ["a.txt"]);
    drop(pipeline);
    assert_eq!(dir.ok(&format!("{WATCH} --once then count --total")), counts_csv("b a b"));
}

#[test]
fn an_endless_run_that_is_asked_to_stop_exits_0_after_a_failure() {
    let dir = Sandbox::new();
    dir.write("source/bad", b"\xff");
    let pipeline = dir.pipeline(&[WATCH, "tuplekit count"]);
    pipeline.wait_until("the failure", || dir.exists("failed/bad"));
    pipeline.stop().expect_codes(&[0, 0]).expect_stderr(&["bad"]);
}

#[test]
fn a_run_over_plain_input_dies_as_any_filter_does() {
    let dir = Sandbox::new();
    let mut split = dir.pipeline(&["tuplekit split"]);
    split.feed("started\n");
    split.wait_for_stdout("started");
    split.signal(0, Signal::TERM);
    split.wait().expect_code(128 + Signal::TERM.as_raw());
}

#[test]
fn killing_any_process_of_an_idle_pipeline_ends_the_others() {
    for victim in 0..REPORTS.len() {
        let dir = Sandbox::new();
        let mut pipeline = holding_a_file(&dir, &REPORTS);
        pipeline.wait_until("the ack", || dir.exists("finished/a.txt"));
        pipeline.signal(victim, Signal::KILL);
        let mut expected = [3; 4];
        expected[victim] = 128 + Signal::KILL.as_raw();
        pipeline.wait().expect_codes(&expected);
    }
}

#[test]
fn killing_any_process_of_a_busy_pipeline_leaves_the_rest_to_the_next_run() {
    let mut rng = fastrand::Rng::with_seed(5);
    let files: Vec<_> = (0..60).map(|n| (format!("{n:02}"), random_text(&mut rng, 500))).collect();
    for victim in 0..REPORTS.len() {
        let dir = Sandbox::new();
        files.iter().for_each(|(name, text)| dir.write(format!("source/{name}"), text));
        let mut pipeline = dir.pipeline(&REPORTS);
        pipeline.wait_until("the first claim", || !dir.exists("source/00"));
        pipeline.signal(victim, Signal::KILL);
        pipeline.wait();

        dir.ok(&format!("{WATCH} --once | {}", REPORTS[1..].join(" | ")));
        assert_eq!(dir.list("reports").len(), files.len(), "{:?}", dir.tree("reports"));
        for (name, text) in &files {
            assert_eq!(dir.read(format!("reports/{name}.csv")), report_csv(&[(name, text)]));
            assert_eq!(&dir.read(format!("finished/{name}")), text);
        }
    }
}

#[test]
fn a_killed_source_leaves_no_unfinished_total() {
    let dir = Sandbox::new();
    let mut pipeline = holding_a_file(&dir, &TOTAL);
    pipeline.signal(0, Signal::KILL);
    let outcome = pipeline.wait().expect_codes(&[137, 3, 3]);
    assert!(!outcome.stdout.contains("b,2"), "{outcome}");
    assert_eq!(dir.ok(&format!("{WATCH} --once then count --total")), counts_csv("b a b"));
}

#[test]
fn a_source_whose_reader_dies_puts_its_files_back() {
    let dir = Sandbox::new();
    let mut pipeline = holding_a_file(&dir, &TOTAL);
    pipeline.signal(2, Signal::KILL);
    pipeline.wait().expect_codes(&[3, 3, 137]);
    assert_eq!(dir.read("source/a.txt"), "b a b");
}

#[test]
fn a_file_that_is_put_back_does_not_overwrite_a_newcomer() {
    let dir = Sandbox::new();
    let mut pipeline = holding_a_file(&dir, &["tuplekit watch source --settle 0s", TOTAL[2]]);
    let newcomer = dir.open_for_writing("source/a.txt", "newcomer");
    pipeline.signal(1, Signal::KILL);
    pipeline.wait();
    drop(newcomer);
    assert_eq!(dir.read("source/a.txt"), "newcomer");
    assert_eq!(dir.ok(&format!("{WATCH} --once then count --total")), counts_csv("b a b newcomer"));
    assert_eq!(dir.list("finished").len(), 2);
}

#[test]
fn a_hangup_drains_the_pipeline() {
    let dir = Sandbox::new();
    // The tests themselves may run under `nohup`.
    let stages = TOTAL.map(|stage| format!("env --default-signal=HUP {stage}"));
    let mut pipeline = holding_a_file(&dir, &stages.each_ref().map(String::as_str));
    pipeline.signal_all(Signal::HUP);
    pipeline.finish().expect_code(0).expect_stdout(&counts_csv("b a b"));
    assert_eq!(dir.list("finished"), ["a.txt"]);
}

#[test]
fn a_run_goes_on_after_a_hangup_under_nohup_and_after_a_request_for_figures() {
    let dir = Sandbox::new();
    let stages = [WATCH, "tuplekit count"].map(|stage| format!("nohup {stage}"));
    let mut pipeline = holding_a_file(&dir, &stages.each_ref().map(String::as_str));
    pipeline.signal_all(Signal::HUP);
    pipeline.signal_all(Signal::USR1);
    for name in ["b.txt", "c.txt"] {
        dir.deliver(format!("source/{name}"), "more");
        pipeline.wait_until("the next file", || dir.exists(format!("finished/{name}")));
    }
    pipeline.stop().expect_codes(&[0, 0]).expect_silence();
}
