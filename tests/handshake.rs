//! When a reader starts, and what joins it to its writer, may stop a run but never change its
//! answer.

mod common;

use std::os::unix::fs::PermissionsExt;

use common::{Sandbox, Signal, counts_csv, report_csv, wait_for};

const WATCH: &str = "tuplekit watch source --once --settle 0s";
const FILES: [(&str, &str); 3] = [("a.txt", ""), ("b.txt", "the cat the"), ("c.txt", "dog")];
const NAMES: [&str; 3] = ["a.txt", "b.txt", "c.txt"];
/// Waits until the writer has put something in the pipe, and reads none of it.
const AWAIT_PROBE: &str = "python3 -c 'import select; select.select([0], [], [])'";

fn inbox() -> Sandbox {
    let dir = Sandbox::new();
    FILES.iter().for_each(|(name, text)| dir.write(format!("source/{name}"), text));
    dir
}

/// `writer | reader`, where the reader starts only once the writer has exited.
fn after_exit(writer: &str, reader: &str) -> String {
    format!(
        "mkfifo gone; {{ {writer}; : > gone; }} | {{ cat gone; {reader}; }}; code=$?; rm gone; exit $code"
    )
}

#[test]
fn a_late_reader_of_a_consuming_source_gets_frames() {
    let dir = inbox();
    dir.ok("rm source/a.txt");
    // The delay is the case itself: it is longer than a writer waits where nothing is at stake.
    dir.ok(&format!("{WATCH} | tuplekit split | {{ sleep 3; tuplekit count --out r; }}"));
    assert_eq!(dir.tree("r"), ["b.txt.csv", "c.txt.csv"]);
    assert_eq!(dir.read("r/b.txt.csv"), report_csv(&FILES[1..2]));
}

#[test]
fn nothing_is_acked_on_bytes_that_a_late_and_misspelt_reader_never_reads() {
    for writer in ["then count", "then count --to csv", "--to lines"] {
        let dir = inbox();
        dir.ok("rm source/a.txt");
        dir.run(&format!(
            "{WATCH} {writer} | {{ {AWAIT_PROBE}; sleep 0.3; tuplekit count --tpo 3; }}"
        ))
        .expect_code(2);
        assert_eq!(dir.list("source"), NAMES[1..], "{writer}");
    }
}

#[test]
fn a_reader_that_comes_after_the_writer_has_given_up_refuses_the_plain_output() {
    let dir = inbox();
    for writer in ["split source", "split source/a.txt", "count --tpo 3 2> /dev/null"] {
        dir.run(&after_exit(&format!("tuplekit {writer}"), "tuplekit count --total --out r"))
            .expect_code(3)
            .expect_stderr(&["--to frames"]);
        assert!(!dir.exists("r"));
    }
}

#[test]
fn a_reader_that_has_missed_a_file_with_no_output_stops_the_run() {
    let dir = Sandbox::new();
    dir.write("source/a.txt", "");
    let reader =
        "bash -c 'until [ -e finished/a.txt ]; do sleep 0.01; done; tuplekit count --out r'";
    let pipeline = dir.pipeline(&["tuplekit watch source --settle 0s then split", reader]);
    pipeline.wait().expect_codes(&[3, 3]).expect_stderr(&["too late"]);
}

#[test]
fn the_probe_of_a_killed_writer_is_not_input() {
    let dir = inbox();
    dir.write("r/total.csv", "word,count\ngood,1\n");
    let reader = format!(
        "bash -c \"{AWAIT_PROBE}; : > probed; until [ -e killed ]; do sleep 0.01; done; \
         tuplekit count --total --out r\""
    );
    let mut pipeline = dir.pipeline(&[&format!("{WATCH} then split"), &reader]);
    pipeline.wait_until("the probe", || dir.exists("probed"));
    pipeline.signal(0, Signal::KILL);
    wait_for("the kill", || !pipeline.is_running(0));
    dir.write("killed", "");
    pipeline.wait().expect_codes(&[137, 3]);
    assert_eq!(dir.read("r/total.csv"), "word,count\ngood,1\n");
}

#[test]
fn a_format_that_was_asked_for_is_read_at_any_time() {
    let script = after_exit("tuplekit count source --to csv", "tuplekit summarize --total");
    assert_eq!(inbox().ok(&script), counts_csv("the cat the dog"));
}

#[test]
fn a_tuplekit_may_read_on_from_where_another_program_stopped() {
    let script = "tuplekit split source | { read -r first; tuplekit count; }";
    assert_eq!(inbox().ok(script), counts_csv("cat the dog"));
}

#[test]
fn a_writer_that_follows_another_programs_text_writes_text() {
    let script = format!(
        "{{ echo first words; tuplekit split source; }} | {{ {AWAIT_PROBE}; tuplekit count; }}"
    );
    assert_eq!(inbox().ok(&script), counts_csv("first words the cat the dog"));
}

#[test]
fn a_named_pipe_keeps_its_mode() {
    let dir = inbox();
    dir.ok("mkfifo -m 640 named; tuplekit split source/a.txt > named & cat named; wait");
    assert_eq!(dir.path("named").metadata().unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn messages_in_the_same_pipe_fall_between_lines() {
    let dir = Sandbox::new();
    dir.write("l.json", "[1]\n");
    dir.ok("seq -f 'word%g' 30000 > a; printf '\\377' > b; cp a c; cp b d");
    for command in ["count --by a l.json", "count a b c d"] {
        let apart = dir.run(&format!("tuplekit {command} --to csv"));
        let merged =
            dir.run(&format!("tuplekit {command} 2>&1 | {{ {AWAIT_PROBE}; cat; }}")).stdout;
        let (messages, rows): (Vec<_>, Vec<_>) =
            merged.split_inclusive('\n').partition(|line| line.starts_with("tuplekit: "));
        assert!(rows.concat() == apart.stdout && messages.concat() == apart.stderr, "{command}");
    }
}

#[test]
fn frames_follow_a_probe_that_is_a_whole_line() {
    let script = format!("{WATCH} then count 2>&1 | {{ {AWAIT_PROBE}; tuplekit summarize; }}");
    assert_eq!(inbox().ok(&script), report_csv(&FILES));
}

#[test]
fn a_terminal_is_told_once_that_the_acks_end_at_another_program() {
    let shown = inbox().on_terminal(&format!("{WATCH} then count | cat > counts")).stdout;
    assert_eq!(shown.matches("`pipe`").count(), 1, "{shown}");
    assert!(shown.contains("--to frames"), "{shown}");
    for quiet in [format!("{WATCH} then count > counts"), "tuplekit count source | cat".into()] {
        assert!(!inbox().on_terminal(&quiet).stdout.contains("`pipe`"));
    }
}

#[test]
fn rows_that_are_appended_after_a_cut_row_start_on_a_new_line() {
    let dir = inbox();
    dir.write("all.csv", "file,word,count\nold.txt,wo");
    dir.ok("tuplekit count source/c.txt >> all.csv");
    assert_eq!(dir.read("all.csv"), "file,word,count\nold.txt,wo\nsource/c.txt,dog,1\n");
}
