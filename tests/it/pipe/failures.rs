//! Commands that fail, hang or are not there, and a tuplekit that is killed.

use super::{HANG, JOINTS, WATCH, with_files};
use crate::common::Signal;
use crate::common::components::expect_no_children;

const FILES: [(&str, &str); 3] = [("a.txt", "x\n"), ("b.txt", "x\nboom\nx\n"), ("c.txt", "y\n")];
const DIES_HALF_WAY: &str = "sh -c 'while read l; do [ $l = boom ] && { echo no good >&2; $0; }; \
    echo $l; done'";

#[test]
fn a_command_that_dies_half_way_adds_nothing_and_fails_its_file() {
    for (joint, death, words) in
        [("then", "'exit 4'", "code 4"), ("| tuplekit", "'kill -9 0'", "signal 9")]
    {
        let dir = with_files(&FILES);
        let pipe = format!("pipe -- {DIES_HALF_WAY} {death}");
        dir.run(&format!("{WATCH} --retries 1 {joint} {pipe} {joint} count --total"))
            .expect_code(1)
            .expect_stdout("word,count\nx,1\ny,1\n");
        let cause = dir.read("failed/b.txt.error");
        assert!(cause.contains(words) && cause.contains("no good"), "{cause}");
        assert_eq!(dir.list("finished"), ["a.txt", "c.txt"]);
    }
    with_files(&FILES)
        .run(&format!("{WATCH} --retries 0 then pipe -- {DIES_HALF_WAY} 'exit 4'"))
        .expect_code(1)
        .expect_stdout("x\ny\n");
}

#[test]
fn ok_exit_makes_a_code_a_success() {
    let dir = with_files(&FILES);
    assert_eq!(dir.ok("tuplekit pipe --ok-exit 1 in -- grep boom"), "boom\n");
    dir.run("tuplekit pipe --ok-exit 1 -- sh -c 'exit 2' < in/a.txt").expect_code(1);
}

#[test]
fn under_on_error_stop_and_for_a_total_nothing_is_failed() {
    for joint in JOINTS {
        for stages in ["pipe --on-error stop".to_owned(), format!("count --total {joint} pipe")] {
            let dir = with_files(&FILES);
            let chain = format!("{WATCH} {joint} {stages} -- sh -c 'echo >> runs; cat up'");
            dir.run(&chain).expect_code(3).expect_stdout("").expect_stderr(&["pipe", "code 1"]);
            assert_eq!(dir.read("runs"), "\n");
            assert_eq!((dir.list("failed").len(), dir.list("finished").len()), (0, 0));
            dir.write("up", "");
            dir.run(&chain).expect_code(0);
            assert_eq!(dir.list("finished"), FILES.map(|file| file.0));
        }
    }
}

#[test]
fn a_command_that_runs_too_long_is_killed_with_its_helpers() {
    let dir = with_files(&FILES[..1]);
    dir.run(&format!("{WATCH} --retries 0 then pipe --time-limit 2s -- sh -c '{HANG}'"))
        .expect_code(1)
        .expect_stderr(&["a.txt", "--time-limit"]);
    assert_eq!(dir.list("failed"), ["a.txt", "a.txt.error"]);
    expect_no_children(&dir);
}

#[test]
fn mistakes_are_found_before_any_input_is_taken() {
    let dir = with_files(&FILES);
    for (pipe, words) in [
        ("pipe -- no-such-program", "no-such-program"),
        ("pipe -- ./in/a.txt", "not a program"),
        ("pipe --grouping shuffle -- cat", "grouping"),
        ("pipe --as table -- cat", "--as"),
    ] {
        dir.run(&format!("{WATCH} then {pipe}")).expect_code(2).expect_stderr(&[words]);
        assert_eq!(dir.tree("."), FILES.map(|file| format!("in/{}", file.0)));
    }
}

#[test]
fn output_that_is_not_text_fails_its_file() {
    with_files(&FILES[..1])
        .run(r"tuplekit pipe in -- printf 'a\n\377'")
        .expect_code(1)
        .expect_stdout("")
        .expect_stderr(&["a.txt", "not UTF-8 text in line 2"]);
}

#[test]
fn no_command_starts_for_a_file_that_turns_out_bad() {
    let dir = with_files(&[]);
    dir.write("bad.txt", ["good\n".repeat(100_000).as_bytes(), b"\xff"].concat());
    dir.run("tuplekit pipe bad.txt -- touch started").expect_code(1);
    assert!(!dir.exists("started"));
}

#[test]
fn a_command_has_its_whole_input_and_does_not_outlive_a_kill() {
    let text = "line\n".repeat(100_000);
    let dir = with_files(&[("a.txt", &text)]);
    let script = format!("stat -Lc %s /dev/stdin > size; {HANG}");
    let mut pipeline = dir.pipeline(&[&format!("{WATCH} then pipe -- sh -c '{script}'")]);
    pipeline.wait_until("the command to hang", || dir.exists("hanging"));
    pipeline.signal(0, Signal::KILL);
    expect_no_children(&dir);
    assert_eq!(dir.read("size"), format!("{}\n", text.len()));
    assert_eq!(dir.run(&format!("{WATCH} then pipe -- wc -l")).stdout, "100000\n");
}

#[test]
fn ctrl_c_lets_a_command_finish() {
    let dir = with_files(&FILES[..1]);
    let gate = "touch started; until [ -e open ]; do sleep 0.01; done; cat";
    let pipeline =
        dir.pipeline(&[&format!("tuplekit watch in --settle 0s then pipe -- sh -c '{gate}'")]);
    pipeline.wait_until("the command", || dir.exists("started"));
    dir.ok(&format!("kill -INT -- -{}; touch open", pipeline.pid(0)));
    pipeline.finish().expect_code(0).expect_stdout("x\n");
    assert_eq!(dir.list("finished"), ["a.txt"]);
}

#[test]
fn a_prompt_for_a_password_stops_the_run() {
    let outcome = with_files(&FILES).on_terminal("tuplekit pipe in -- sh -c 'read x < /dev/tty'");
    assert!(outcome.stdout.contains("tried to use the terminal"), "{outcome}");
}
