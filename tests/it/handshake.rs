//! When a reader starts, and what joins it to its writer, may stop a run but never change its
//! answer.

use std::io::Read;
use std::os::fd::OwnedFd;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::UnixStream;
use std::process::{Child, Stdio};

use crate::common::{Sandbox, Signal, counts_csv, report_csv, wait_for};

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
fn a_writer_that_is_killed_while_it_waits_for_input_is_not_empty_input() {
    let dir = Sandbox::new();
    let mut pipeline = dir.pipeline(&["tuplekit split", "tuplekit count"]);
    let pipe = format!("/proc/{}/fd/1", pipeline.pid(0));
    let is_marked =
        || std::fs::metadata(&pipe).is_ok_and(|about| about.permissions().mode() & 0o100 != 0);
    pipeline.wait_until("the mark", is_marked);
    pipeline.signal(0, Signal::KILL);
    pipeline.wait().expect_codes(&[137, 3]).expect_stdout("");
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

mod through_a_socket_pair {
    use super::*;

    /// Starts a script that writes to a socket pair, and gives the other end.
    fn writing(dir: &Sandbox, script: &str) -> (Child, UnixStream) {
        let (near, far) = UnixStream::pair().unwrap();
        (dir.command(script).stdout(OwnedFd::from(near)).spawn().unwrap(), far)
    }

    fn reading(dir: &Sandbox, script: &str, input: UnixStream) -> (Option<i32>, String) {
        let mut command = dir.command(script);
        let output = command.stdin(OwnedFd::from(input)).stderr(Stdio::null()).output().unwrap();
        (output.status.code(), String::from_utf8(output.stdout).unwrap())
    }

    #[test]
    fn a_tuplekit_gets_frames_and_another_program_does_not() {
        let dir = inbox();
        let (mut writer, far) = writing(&dir, &format!("{WATCH} then count"));
        assert_eq!(reading(&dir, "tuplekit summarize --out r", far).0, Some(0));
        assert!(writer.wait().unwrap().success());
        assert_eq!(dir.list("r"), NAMES.map(|name| format!("{name}.csv")));

        let dir = inbox();
        let (mut writer, mut far) = writing(&dir, &format!("{WATCH} then count"));
        let mut plain = String::new();
        far.read_to_string(&mut plain).unwrap();
        assert!(writer.wait().unwrap().success());
        assert_eq!(
            (plain, dir.list("finished")),
            (report_csv(&FILES), NAMES.map(String::from).into())
        );
    }

    #[test]
    fn a_reader_that_comes_too_late_refuses() {
        let dir = inbox();
        let (mut writer, far) = writing(&dir, "tuplekit split source");
        assert!(writer.wait().unwrap().success());
        assert_eq!(reading(&dir, "tuplekit count", far), (Some(3), String::new()));
    }

    #[test]
    fn what_a_closed_socket_threw_away_is_not_acked() {
        let dir = inbox();
        let (mut writer, far) = writing(&dir, &format!("{WATCH} then count --to csv"));
        reading(&dir, AWAIT_PROBE, far);
        writer.wait().unwrap();
        assert_eq!(dir.list("source"), NAMES);
    }

    #[test]
    #[ignore = "needs ksh93"]
    fn a_pipeline_of_ksh93_gives_what_one_of_bash_does() {
        let dir = inbox();
        dir.write(
            "job",
            format!(
                "{WATCH} | tuplekit count | tuplekit summarize --out r
             tuplekit count --total finished | while read -r row; do echo \"$row\"; done
             {{ echo first words; tuplekit split finished; }} | tuplekit count --top 1"
            ),
        );
        assert_eq!(dir.ok("ksh93 job"), counts_csv("the cat the dog") + "word,count\nthe,2\n");
        assert_eq!(dir.list("r"), NAMES.map(|name| format!("{name}.csv")));
    }
}
