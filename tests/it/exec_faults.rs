//! `exec` with bolts that fail, die, hang or dawdle.

use crate::common::components::{BOLT, expect_no_children, received, sandbox};
use crate::common::{Sandbox, Signal, report_csv};

const FILES: [(&str, &str); 3] = [("a.txt", "x y x"), ("b.txt", "x boom z"), ("c.txt", "z")];
const WATCH: &str = "tuplekit watch source --once --settle 0s";

/// Long enough for Python to start on a loaded machine.
const TIMEOUT: &str = "--timeout 4s";

fn with_files() -> Sandbox {
    let dir = sandbox();
    FILES.iter().for_each(|(name, text)| dir.write(format!("source/{name}"), text));
    dir
}

/// Counts the files' words through a bolt, and expects each file to be counted exactly once.
#[track_caller]
fn expect_recovery(joint: &str, options: &str, behaviour: &str) -> (Sandbox, String) {
    let dir = with_files();
    let exec = format!("exec {options} --fields word -- {BOLT} {behaviour}");
    let outcome = dir
        .run(&format!("{WATCH} {joint} split {joint} {exec} {joint} count --out reports"))
        .expect_code(0);
    for file in FILES {
        assert_eq!(dir.read(format!("reports/{}.csv", file.0)), report_csv(&[file]));
    }
    assert_eq!(dir.list("finished"), FILES.map(|file| file.0));
    expect_no_children(&dir);
    (dir, outcome.stderr)
}

#[test]
fn failing_each_first_attempt_doubles_no_count() {
    for joint in ["then", "| tuplekit"] {
        let (dir, _) = expect_recovery(joint, "", "fail_first");
        assert!(received(&dir, "exec").len() > 7);
        assert_eq!(dir.list("pids").len(), 1);
    }
}

#[test]
fn a_bolt_that_raises_is_restarted_and_its_error_shown() {
    let (dir, stderr) = expect_recovery("then", "", "once raise");
    assert!(stderr.contains("cannot digest boom"), "{stderr}");
    assert_eq!(dir.list("pids").len(), 2);
}

#[test]
fn a_bolt_that_exits_is_restarted() {
    for (joint, trouble) in [("then", "once exit"), ("| tuplekit", "once kill")] {
        let (dir, stderr) = expect_recovery(joint, "-j 2", trouble);
        assert!(stderr.contains("exec"), "{stderr}");
        assert_eq!(dir.list("pids").len(), 3);
    }
}

#[test]
fn a_bolt_that_hangs_is_restarted() {
    let (_, stderr) = expect_recovery("then", TIMEOUT, "once hang-with-helper");
    assert!(stderr.contains("--timeout"), "{stderr}");
}

#[test]
fn a_bolt_that_prints_rubbish_is_restarted() {
    for (trouble, shown) in [("once rubbish", "this is not JSON"), ("once print", "a stray line")] {
        let (_, stderr) = expect_recovery("then", "", trouble);
        assert!(stderr.contains(shown), "{stderr}");
    }
}

#[test]
fn a_message_without_end_is_cut_off_at_the_record_limit() {
    let (_, stderr) = expect_recovery("then", "", "once endless");
    assert!(stderr.contains("--max-record"), "{stderr}");
}

#[test]
fn a_bolt_that_floods_standard_error_is_not_blocked() {
    let (dir, _) = expect_recovery("then", "", "flood");
    assert_eq!(received(&dir, "exec").len(), 7);
}

#[test]
fn a_file_that_always_fails_goes_to_failed_and_adds_nothing_to_the_total() {
    let dir = with_files();
    dir.run(&format!(
        "{WATCH} --retries 1 then split then exec --fields word -- {BOLT} always fail then count \
         --total"
    ))
    .expect_code(1)
    .expect_stdout("word,count\nx,2\ny,1\nz,1\n")
    .expect_stderr(&["b.txt", "exec"]);
    assert_eq!(dir.list("failed"), ["b.txt", "b.txt.error"]);
    assert_eq!(dir.list("finished"), ["a.txt", "c.txt"]);
    assert_eq!(received(&dir, "exec").iter().filter(|values| values[0] == "boom").count(), 2);
}

#[test]
fn a_file_that_always_kills_the_bolt_takes_no_other_with_it() {
    let dir = with_files();
    dir.run(&format!(
        "{WATCH} then split then exec --fields word -- {BOLT} always raise then count --total"
    ))
    .expect_code(1)
    .expect_stdout("word,count\nx,2\ny,1\nz,1\n");
    assert_eq!(dir.list("failed"), ["b.txt", "b.txt.error"]);
    expect_no_children(&dir);
}

#[test]
fn paths_are_replayed_and_standard_input_is_not() {
    let exec = format!("then exec --fields word -- {BOLT} once fail then count --total");
    with_files()
        .run(&format!("tuplekit split source {exec}"))
        .expect_code(0)
        .expect_stdout("word,count\nx,3\nz,2\nboom,1\ny,1\n");
    let outcome = with_files()
        .run(&format!("tuplekit split < source/b.txt {exec}"))
        .expect_code(1)
        .expect_stderr(&["exec"]);
    assert!(!outcome.stdout.contains("boom"), "{outcome}");
}

#[test]
fn a_bolt_that_cannot_start_stops_the_run_and_fails_no_file() {
    for (command, words) in [
        ("./no-such-program", "no-such-program"),
        ("python3 -S -c 'import no_such_module'", "ModuleNotFoundError"),
    ] {
        let dir = with_files();
        dir.run(&format!("{WATCH} then exec -- {command}"))
            .expect_code(3)
            .expect_stderr(&["exec", words]);
        assert_eq!(dir.list("source"), FILES.map(|file| file.0));
    }
}

#[test]
fn a_bolt_that_keeps_dying_with_no_progress_stops_the_run() {
    let dir = sandbox();
    dir.write("source/a.txt", "boom");
    dir.run(&format!("{WATCH} --retries 100 then exec --fields line -- {BOLT} always exit"))
        .expect_code(3)
        .expect_stderr(&["exec", "last words"]);
    assert_eq!(dir.list("source"), ["a.txt"]);
}

#[test]
fn an_emit_that_does_not_fit_the_declared_fields_is_named() {
    for (arguments, word) in [("constant '[1, 2]'", "--fields"), ("by_stream", "undeclared")] {
        let outcome = sandbox()
            .run(&format!("echo undeclared | tuplekit exec --fields a -- {BOLT} {arguments}"));
        assert_ne!(outcome.expect_stderr(&["exec", word]).code, 0);
    }
}

#[test]
fn a_tuple_that_is_never_answered_fails_once_the_input_has_ended() {
    let dir = sandbox();
    dir.run(&format!("seq 3 | tuplekit exec {TIMEOUT} -- {BOLT} mute"))
        .expect_code(1)
        .expect_stderr(&["exec", "ack"]);
    expect_no_children(&dir);
}

#[test]
fn a_dropped_file_that_is_never_answered_does_not_hang_the_run() {
    let dir = with_files();
    dir.run(&format!("{WATCH} --retries 0 then exec {TIMEOUT} -- {BOLT} mute"))
        .expect_code(1)
        .expect_stderr(&["exec"]);
    assert_eq!(dir.list("failed").len(), 2 * FILES.len());
}

#[test]
fn no_child_outlives_a_killed_tuplekit() {
    for trouble in ["hang", "hang-with-helper"] {
        let dir = with_files();
        let chain = |behaviour| {
            format!(
                "{WATCH} then split then exec -j 2 --fields word -- {BOLT} {behaviour} then \
                count --total"
            )
        };
        let mut pipeline = dir.pipeline(&[&chain(format!("always {trouble}"))]);
        pipeline.wait_until("the bolt to hang", || dir.exists("hanging"));
        pipeline.signal(0, Signal::KILL);
        expect_no_children(&dir);
        pipeline.finish();
        assert_eq!(dir.ok(&chain("echo".to_owned())), "word,count\nx,3\nz,2\nboom,1\ny,1\n");
    }
}

#[test]
fn ctrl_c_drains_through_the_children() {
    let dir = with_files();
    let pipeline =
        dir.pipeline(&[&format!("tuplekit watch source --settle 0s then exec -- {BOLT} gate")]);
    pipeline.wait_until("the tuples", || received(&dir, "exec").len() == FILES.len());
    // A terminal signals the whole foreground process group.
    dir.ok(&format!("kill -INT -- -{}; touch open", pipeline.pid(0)));
    pipeline.finish().expect_code(0).expect_silence();
    assert_eq!(dir.list("finished"), FILES.map(|file| file.0));
    assert_eq!(dir.list("pids").len(), 1);
}

#[test]
fn a_bolt_whose_backlog_outlasts_the_timeout_causes_no_replay() {
    let dir = sandbox();
    dir.write("source/a.txt", "word\n".repeat(120));
    let exec = format!("exec {TIMEOUT} --fields word -- {BOLT} slow 0.05");
    assert_eq!(
        dir.ok(&format!("{WATCH} then {exec} then count")),
        "file,word,count\na.txt,word,120\n"
    );
    assert_eq!((received(&dir, "exec").len(), dir.list("pids").len()), (120, 1));
}

#[test]
fn a_slow_bolt_slows_an_endless_source_in_bounded_memory() {
    let dir = sandbox();
    let pipeline = dir.pipeline(&[
        &format!("yes {}", "x".repeat(200)),
        &format!("tuplekit exec --fields line -- {BOLT} slow 0.005"),
    ]);
    pipeline.wait_until("the bolt to work for a while", || pipeline.stdout().lines().count() > 500);
    let status = std::fs::read_to_string(format!("/proc/{}/status", pipeline.pid(1))).unwrap();
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap();
    let peak_kib: u64 = peak.trim_end_matches("kB").trim().parse().unwrap();
    assert!(peak_kib < 100 << 10, "{peak_kib} KiB");
}
