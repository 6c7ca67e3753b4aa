//! What a line is, which files are read, and the fields.

use super::{LIVE, ONCE, after, numbers};
use crate::common::{Sandbox, counts_csv, random_text};

#[test]
fn lines_appear_as_they_are_written_and_a_last_line_waits_for_its_end() {
    let dir = Sandbox::new();
    let tail = dir.pipeline(&[LIVE]);
    tail.wait_for_stderr("no file matches app.log*");
    dir.ok("printf 'one\\ntw' > app.log");
    tail.wait_for_stdout("one\n");
    dir.ok("printf 'o\\nthr' >> app.log");
    tail.wait_for_stdout("two\n");
    tail.stop().expect_code(0).expect_stdout("one\ntwo\n");
    assert_eq!(after(&dir, "echo ee >> app.log"), "three\n");
    let job = "printf fo >> app.log; tuplekit tail app.log --once --to lines";
    dir.run(job).expect_code(0).expect_stderr(&["offset 14", "no end"]);
}

#[test]
fn the_result_is_that_of_count_at_any_block_size() {
    let dir = Sandbox::new();
    let text = random_text(&mut fastrand::Rng::with_seed(1), 20_000) + "\n";
    dir.write("app.log", &text);
    dir.ok("gzip < app.log > packed");
    for size in [1, 100, 5000, 1 << 20] {
        for job in ["app.log --once then count", "packed --once | tuplekit split | tuplekit count"]
        {
            let output = dir.ok(&format!("export TUPLEKIT_BLOCK_SIZE={size}; tuplekit tail {job}"));
            assert!(output == counts_csv(&text), "{size}: {job}");
        }
    }
}

#[test]
fn offsets_are_those_of_the_bytes_in_the_file() {
    let dir = Sandbox::new();
    dir.write("app.log", "\u{FEFF}é\r\n\n\0\0\0after a hole\n");
    assert_eq!(
        dir.ok("tuplekit tail app.log --once --with file,offset --to csv"),
        "line,file,offset\né,app.log,3\n,app.log,7\nafter a hole,app.log,11\n"
    );
}

#[test]
fn a_line_that_is_not_text_stops_the_run_unless_it_is_skipped_or_decoded() {
    let dir = Sandbox::new();
    dir.write("app.log", b"tea\ncaf\xe9\n");
    dir.run(ONCE).expect_code(3).expect_stderr(&["app.log: offset 4", "--bad-rows skip"]);
    assert_eq!(dir.ok("tuplekit tail app.log --once --encoding latin1 --to lines"), "tea\ncafé\n");
    dir.run("tuplekit tail app.log --once --encoding utf-16le").expect_code(2);
    dir.run(&format!("{ONCE} --bad-rows skip --rejects bad.csv"))
        .expect_code(0)
        .expect_stdout("tea\n");
    assert!(dir.read_bytes("bad.csv").starts_with(b"file,line,cause,row\napp.log,4,"));
    assert_eq!(dir.ok(ONCE), "");
}

#[test]
fn a_line_that_is_too_long_is_named() {
    let dir = Sandbox::new();
    dir.write("app.log", format!("{}\n", "x".repeat(3 << 20)));
    dir.run(&format!("{ONCE} --max-record 1M"))
        .expect_code(3)
        .expect_stderr(&["offset 0", "--max-record"]);
    assert_eq!(dir.ok(&format!("{ONCE} --max-record 4M | wc -c")), format!("{}\n", (3 << 20) + 1));
}

#[test]
fn a_range_that_a_bolt_fails_is_sent_again() {
    let dir = Sandbox::new();
    dir.write("app.log", "a\nboom\n");
    let bolt = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/scripts/bolt.py");
    let job = |trouble| {
        let exec = format!("exec --fields line -- python3 -B {bolt} {trouble}");
        dir.run(&format!("tuplekit tail app.log --once --offsets offsets then {exec} then count"))
    };
    job("always fail").expect_code(3).expect_stderr(&["unacked"]);
    job("once fail").expect_code(0).expect_stdout(&counts_csv("a boom"));
}

#[test]
fn globs_match_as_in_a_shell_and_each_file_is_read_once() {
    let dir = Sandbox::new();
    for (name, text) in [("a/x.log", "1"), ("b/x.log", "2"), ("b/.y.log", "no"), ("[c].txt", "3")] {
        dir.write(name, format!("{text}\n"));
    }
    dir.ok("ln -s x.log a/current.log; mkfifo a/fifo.log");
    let output = dir.ok("tuplekit tail '*/*.log' a/x.log *.txt --once --to lines | sort");
    assert_eq!(output, numbers(1..=3));
}

#[test]
fn more_files_than_descriptors_are_read() {
    let dir = Sandbox::new();
    (1..=600).for_each(|number| dir.write(format!("app.log{number}"), format!("{number}\n")));
    assert_eq!(dir.ok(&format!("ulimit -n 300; {ONCE} | sort -n")), numbers(1..=600));
    assert_eq!(dir.ok(&format!("echo 0 >> app.log1; ulimit -n 300; {ONCE}")), "0\n");
}

#[test]
fn what_cannot_work_is_a_usage_error() {
    let dir = Sandbox::new();
    dir.write("logs/app.log", "a\n");
    for (job, key_word) in [
        ("logs --once", "folder"),
        ("'logs/**/*.log' --once", "**"),
        ("'logs/*' --once --offsets logs", "--offsets"),
        ("'logs/*' --once then count > logs/counts", "input"),
        ("'logs/*' --once then count --state totals", "--offsets"),
    ] {
        dir.run(&format!("tuplekit tail {job}")).expect_code(2).expect_stderr(&[key_word]);
    }
}

#[test]
fn it_is_a_source_in_a_run_file() {
    let dir = Sandbox::new();
    dir.write("app.log", "a b a\n");
    dir.write(
        "job.toml",
        "[stages.logs]\nrun = \"tail 'app.log*' --once --offsets offsets\"\n\
         [stages.words]\nrun = 'count --state totals'\nfrom = 'logs'\n",
    );
    assert_eq!(dir.ok("tuplekit run job.toml"), counts_csv("a b a"));
}
