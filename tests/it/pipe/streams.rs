//! `pipe` on standard input, windows and messages.

use super::JOINTS;
use crate::common::Sandbox;
use crate::common::components::{BOLT, SPOUT, sandbox, told};

#[test]
fn standard_input_is_streamed() {
    let dir = Sandbox::new();
    let mut pipeline = dir.pipeline(&["tuplekit pipe -- cat"]);
    pipeline.feed("first\n");
    pipeline.wait_for_stdout("first\n");
    pipeline.feed("last");
    pipeline.finish().expect_code(0).expect_stdout("first\nlast\n");
    assert_eq!(dir.ok("seq 100000 | tuplekit pipe -- head -1"), "1\n");
    assert_eq!(dir.ok("set +o pipefail; yes | tuplekit pipe -- cat | head -1"), "y\n");
}

#[test]
fn a_failure_ends_endless_standard_input_and_gives_no_total() {
    let dir = Sandbox::new();
    for (options, code) in [("", 1), ("--on-error stop", 3)] {
        let pipe = format!("tuplekit pipe {options} -- sh -c 'head -1; exit 4' then count");
        let outcome = dir.pipeline(&["yes", &pipe]).finish();
        assert!(!outcome.stdout.contains("y,"), "{outcome}");
        assert_eq!(outcome.expect_stderr(&["code 4"]).codes[1], code);
    }
}

#[test]
fn a_command_never_sees_an_end_of_standard_input_that_is_bad() {
    let dir = Sandbox::new();
    let mut pipeline = dir.pipeline(&["tuplekit pipe -- sh -c 'cat; touch committed'"]);
    pipeline.feed("good\n");
    pipeline.wait_for_stdout("good\n");
    pipeline.feed(b"\xff\n");
    pipeline.finish().expect_code(1).expect_stderr(&["UTF-8"]);
    assert!(!dir.exists("committed"));
}

#[test]
fn rows_that_a_bolt_emits_with_no_anchor_pass_too() {
    let chain = format!("exec --fields line -- {BOLT} unanchored then pipe -- tac");
    assert_eq!(sandbox().ok(&format!("seq 3 | tuplekit {chain}")), "3\n2\n1\n");
}

#[test]
fn each_window_gets_a_command() {
    let dir = Sandbox::new();
    let mut pipeline = dir.pipeline(&[
        "tuplekit summarize --fields t --count --window 1m --time t --lag 0s then pipe -- \
         sh -c 'echo window; sed -n \"s/.*Z,//p\"'",
    ]);
    pipeline.feed("1\n2\n61\n");
    pipeline.wait_for_stdout("window\n2\n");
    pipeline.finish().expect_code(0).expect_stdout("window\n2\nwindow\n1\n");
}

#[test]
fn a_file_stays_if_an_earlier_window_of_its_rows_fails() {
    let bolt = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/scripts/graph_child.py");
    let windows = "summarize --by k --window 10s --time n";
    for joint in JOINTS {
        let dir = super::with_files(&[("a.csv", "k,n\nx,1\nx,11\nx,21\n")]);
        let job = format!(
            "{} {joint} {windows} then exec --fields window,k,count -- \
             python3 '{bolt}' echo 1 FailsOnce",
            super::WATCH
        );
        dir.run(&job).expect_stderr(&["the child failed a tuple"]);
        assert!(dir.exists("in/a.csv"));
        assert!(dir.ok(&job).contains("1970-01-01T00:00:00Z,x,1") && dir.exists("finished/a.csv"));

        // With a state, the file is safe once it is saved, and the next run writes the window.
        let dir = super::with_files(&[("a.csv", "k,n\nx,1\nx,11\nx,21\n")]);
        let job = job.replace("then exec", "--state state then exec --out out");
        dir.run(&job).expect_stderr(&["the child failed a tuple"]);
        dir.ok(&job);
        assert!(dir.exists("out/19700101T000000Z.csv") && dir.exists("finished/a.csv"));
    }
}

#[test]
fn messages_that_fail_together_after_some_are_held_are_replayed_together() {
    let dir = sandbox();
    dir.run(&format!(
        "tuplekit spout --limit 8 -- {SPOUT} --endless then pipe -- cat | tuplekit pipe -- \
         sh -c 'cat; ! mkdir failed-once 2>/dev/null' then summarize --fields n --count --sum n"
    ))
    .expect_code(0)
    .expect_stdout("count,n_sum\n8,28\n");
}

#[test]
fn messages_share_a_command_and_a_failure_replays_them_all() {
    for joint in JOINTS {
        let dir = sandbox();
        let spout = format!("tuplekit spout --limit 300 -- {SPOUT} --endless");
        let pipe = "pipe -- sh -c 'cat; echo >> runs; [ $(wc -l < runs) != 1 ]'";
        let sum = "summarize --fields n --count --sum n";
        dir.run(&format!("{spout} {joint} {pipe} {joint} {sum}"))
            .expect_code(0)
            .expect_stdout("count,n_sum\n300,44850\n");
        assert_eq!(told(&dir, "spout", "ack").len(), 300);
        assert!(dir.read("runs").len() < 300);
    }
}
