//! Between processes: who gets frames, and how acks travel back.

use crate::common::{Sandbox, Signal, counts_csv, report_csv};

const WATCH: &str = "tuplekit watch source --once --settle 0s";
const FILES: [(&str, &str); 2] = [("a.txt", "the cat the"), ("b.txt", "dog")];
const NAMES: [&str; 2] = ["a.txt", "b.txt"];

fn inbox() -> Sandbox {
    let dir = Sandbox::new();
    FILES.iter().for_each(|(name, text)| dir.write(format!("source/{name}"), text));
    dir
}

#[track_caller]
fn assert_untouched(dir: &Sandbox) {
    assert_eq!(dir.list("source"), NAMES);
    assert!(dir.list("finished").is_empty() && dir.list("failed").is_empty());
}

#[test]
fn other_programs_get_the_plain_form() {
    let dir = Sandbox::new();
    assert_eq!(dir.ok("echo b a | tuplekit split | sort"), "a\nb\n");
    assert_eq!(dir.ok("echo b a b | tuplekit count | head -2"), "word,count\nb,2\n");
}

#[test]
fn a_reader_that_starts_late_gets_the_right_answer() {
    let dir = Sandbox::new();
    for delay in ["0", "0.02", "0.2"] {
        let late = |reader| format!("echo b a b | tuplekit count | {{ sleep {delay}; {reader}; }}");
        assert_eq!(dir.ok(&late("cat")), counts_csv("b a b"));
        assert_eq!(dir.ok(&late("tuplekit summarize")), counts_csv("b a b"));
    }
}

#[test]
fn a_parent_may_wait_for_the_writer_before_it_reads() {
    let dir = Sandbox::new();
    let mut command = dir.command("echo b a b | tuplekit count");
    let mut child = command.stdout(std::process::Stdio::piped()).spawn().unwrap();
    crate::common::wait_for("the writer to exit", || child.try_wait().unwrap().is_some());
    assert_eq!(child.wait_with_output().unwrap().stdout, counts_csv("b a b").as_bytes());
}

#[test]
fn a_reader_leaves_no_lock_on_a_pipe_that_its_parent_holds() {
    let dir = Sandbox::new();
    dir.write("a", "w");
    // The second writer starts only when the tuplekit that shared the pipe has gone.
    let script = "mkfifo gone; { cat gone; tuplekit count a; } |
        { tuplekit count --no-such-option 2> /dev/null; tuplekit count a > /dev/null; : > gone; cat; }";
    assert_eq!(dir.ok(script), report_csv(&[("a", "w")]));
}

#[test]
fn to_frames_carries_frames_through_other_programs_and_files() {
    let dir = inbox();
    let expected = dir.ok("tuplekit count source");
    assert_eq!(dir.ok("tuplekit split source --to frames | cat | tuplekit count"), expected);
    dir.ok("tuplekit split source --to frames > saved; rm -r source");
    assert_eq!(dir.ok("tuplekit count < saved"), expected);
}

#[test]
fn streams_with_nothing_to_ack_read_as_one() {
    let script = r#"for f in source/*; do tuplekit count "$f"; done | tuplekit summarize --total"#;
    assert_eq!(inbox().ok(script), counts_csv("the cat the dog"));
}

#[test]
fn streams_with_other_fields_do_not_read_as_one() {
    let script = "{ tuplekit count source --to frames; tuplekit count --by line source --to frames; } > saved
        tuplekit summarize --total < saved";
    let outcome = inbox().run(script).expect_stderr(&["fields"]);
    assert!(outcome.code > 1 && !outcome.stdout.contains("cat"), "{outcome}");
}

#[test]
fn a_source_writes_frames_through_tee() {
    let dir = inbox();
    assert_eq!(dir.ok(&format!("{WATCH} | tee log | tuplekit count")), report_csv(&FILES));
    assert_eq!(dir.list("finished"), NAMES);
}

#[test]
fn frames_saved_to_a_file_are_done() {
    let dir = inbox();
    dir.ok(&format!("{WATCH} > saved"));
    assert_eq!(dir.list("finished"), NAMES);
    assert_eq!(dir.ok("rm -r finished; tuplekit count < saved"), report_csv(&FILES));
}

#[test]
fn a_source_with_to_is_its_own_last_stage() {
    let dir = inbox();
    assert_eq!(dir.ok(&format!("{WATCH} --to lines | cat")), "the cat the\ndog\n");
    assert_eq!(dir.list("finished"), NAMES);
}

#[test]
fn a_source_that_nobody_answers_takes_nothing_and_names_the_remedies() {
    let dir = inbox();
    let outcome = dir.pipeline(&["tuplekit watch ./source", "cat"]).finish();
    outcome.expect_codes(&[3, 0]).expect_stderr(&["--to lines", "--acks 0"]);
    assert_untouched(&dir);
}

#[test]
fn a_mistake_anywhere_finishes_no_file() {
    for rest in [
        "| tuplekit cuont",
        "| no-such-program",
        "| tuplekit split | tuplekit cuont",
        "| tuplekit split | tuplekit count --by wrod",
        "| tuplekit split | tuplekit count | tuplekit summarize --tpo 3",
        "| tuplekit count | no-such-program",
        "then split then count --by wrod",
    ] {
        let dir = inbox();
        let outcome = dir.run(&format!("tuplekit watch ./source {rest}"));
        assert!(outcome.code >= 2 && !outcome.stderr.is_empty(), "{outcome}");
        assert_untouched(&dir);
    }
}

#[test]
fn a_sources_failure_never_looks_like_empty_input() {
    let dir = Sandbox::new();
    let outcome = dir.pipeline(&[WATCH, "tuplekit count --total --out r"]).finish();
    assert!(outcome.codes.iter().all(|&code| code >= 2), "{outcome}");
    assert!(dir.tree("r").is_empty());
}

#[test]
fn acks_0_counts_a_unit_as_done_once_written() {
    let dir = inbox();
    dir.ok(&format!("{WATCH} --acks 0 | cat > saved"));
    assert_eq!(dir.list("finished"), NAMES);
    assert_eq!(dir.ok("tuplekit count < saved"), report_csv(&FILES));
}

/// Prints the exit code of `watch`. That of `tee` depends on how soon a failing reader leaves.
fn two_readers(second: &str) -> String {
    format!(
        "mkfifo branch; tuplekit {second} < branch &
        {WATCH} --acks 2 | tee branch | tuplekit count --out words; echo ${{PIPESTATUS[0]}}; wait"
    )
}

#[test]
fn acks_2_waits_for_both_readers() {
    let dir = inbox();
    dir.run(&two_readers("count --by line --out lines")).expect_stdout("0\n").expect_silence();
    assert_eq!(dir.list("finished"), NAMES);
    assert_eq!(dir.list("words"), ["a.txt.csv", "b.txt.csv"]);
    assert_eq!(dir.list("lines"), ["a.txt.csv", "b.txt.csv"]);
}

#[test]
fn one_readers_ack_is_not_enough_for_two() {
    let dir = inbox();
    dir.run(&two_readers("count > /dev/full")).expect_stdout("3\n");
    assert_untouched(&dir);
}

#[test]
fn one_reader_too_many_stops_the_run() {
    let dir = inbox();
    let script = "mkfifo branch; tuplekit count < branch &
        tuplekit watch source | tee branch | tuplekit count; code=$?; wait; exit $code";
    dir.run(script).expect_code(3).expect_stderr(&["--acks"]);
}

#[test]
fn a_closed_pipe_acks_nothing_unwritten() {
    let dir = Sandbox::new();
    dir.ok("mkdir source; seq 60000 > source/big");
    for joint in ["then", "| tuplekit"] {
        assert_eq!(dir.ok(&format!("{WATCH} {joint} count | head -1")), "file,word,count\n");
        assert_eq!(dir.list("source"), ["big"]);
    }
}

#[test]
fn the_stream_ends_though_a_parent_keeps_the_pipe_open() {
    let dir = inbox();
    let script =
        format!("mkfifo done; {{ {WATCH}; cat done; }} | {{ tuplekit count --total; : > done; }}");
    assert_eq!(dir.ok(&script), counts_csv("the cat the dog"));
    assert_eq!(dir.list("finished"), NAMES);
}

#[test]
fn every_stage_that_saw_a_failure_exits_1() {
    let dir = inbox();
    dir.write("source/bad", b"cat \xff");
    let stages = [WATCH, "tuplekit split", "tuplekit count", "tuplekit summarize"];
    dir.pipeline(&stages).finish().expect_codes(&[1; 4]).expect_stdout(&report_csv(&FILES));
}

#[test]
fn a_fail_travels_back_to_the_source() {
    let dir = Sandbox::new();
    dir.write("source/bad.csv", "city,age\nOslo,1,surplus\n");
    dir.write("source/good.csv", "city,age\nRome,2\n");
    dir.pipeline(&[WATCH, "tuplekit count --by city"]).finish().expect_codes(&[1, 1]);
    assert_eq!(dir.list("finished"), ["good.csv"]);
    assert!(dir.read("failed/bad.csv.error").contains("line 2"));
}

#[test]
fn a_stalled_stage_is_not_a_failed_one() {
    let dir = inbox();
    let mut pipeline = dir.pipeline(&["tuplekit watch source --settle 0s", "tuplekit count"]);
    pipeline.wait_until("the first files", || dir.list("finished") == NAMES);
    pipeline.signal(1, Signal::STOP);
    dir.deliver("source/c.txt", "late");
    pipeline.wait_until("the claim", || dir.list("source").is_empty());
    assert_eq!(dir.list("finished"), NAMES);
    pipeline.signal(1, Signal::CONT);
    pipeline.wait_until("the ack", || dir.exists("finished/c.txt"));
    let expected = report_csv(&[FILES[0], FILES[1], ("c.txt", "late")]);
    pipeline.stop().expect_code(0).expect_stdout(&expected);
}

#[test]
fn a_slow_reader_slows_the_source() {
    let dir = Sandbox::new();
    // The reader takes one megabyte of endless input and then measures how much was read for it.
    let script =
        "{ yes 'some words' || true; } | { echo $BASHPID > pid; exec tuplekit split -j 2; } |
        { head -c 1000000 > /dev/null; sleep 1; cat /proc/$(cat pid)/io; }";
    let io = dir.ok(script);
    let read: u64 =
        io.lines().find_map(|line| line.strip_prefix("rchar: ")).unwrap().parse().unwrap();
    assert!(read < 64 << 20, "{read} bytes were read ahead");
}
