//! `--every`: running totals in a pipe, in a report and on a terminal.

use crate::common::streams::last_rows;
use crate::common::{Sandbox, Signal, count_words, counts_csv, csv_rows, random_text};

const SENTENCES: &str = "tuplekit spout -q -- python3 sentences.py";

fn with_sentences() -> Sandbox {
    let dir = Sandbox::new();
    dir.copy_in("examples/sentences.py", "sentences.py");
    dir
}

#[test]
fn each_period_prints_the_keys_that_changed() {
    let dir = Sandbox::new();
    let mut count = dir.pipeline(&["tuplekit count --every 20ms"]);
    count.feed("a b a\n");
    count.wait_for_stdout("b,1\n");
    count.feed("b c\n");
    count.wait_for_stdout("c,1\n");
    count
        .finish()
        .expect_code(0)
        .expect_silence()
        .expect_stdout("word,count\na,2\nb,1\nb,2\nc,1\n");
}

#[test]
fn with_top_it_prints_the_present_leaders() {
    let dir = Sandbox::new();
    let mut count = dir.pipeline(&["tuplekit count --every 20ms --top 2"]);
    count.feed("a a a b\n");
    count.wait_for_stdout("b,1\n");
    count.feed("c c\n");
    count.finish().expect_code(0).expect_stdout("word,count\na,3\nb,1\na,3\nc,2\n");
}

#[test]
fn statistics_run_too() {
    let dir = Sandbox::new();
    let mut summarize =
        dir.pipeline(&["tuplekit summarize --by k --mean v --median v --every 20ms"]);
    summarize.feed("k,v\na,1\nb,5\n");
    summarize.wait_for_stdout("b,5,5\n");
    summarize.feed("a,2\na,9\n");
    summarize.finish().expect_code(0).expect_stdout("k,v_mean,v_median\na,1,1\nb,5,5\na,4,2\n");
}

#[test]
fn the_last_row_of_a_key_is_its_total() {
    let dir = Sandbox::new();
    let text = random_text(&mut fastrand::Rng::with_seed(1), 200_000);
    dir.write("text", &text);
    for script in [
        "cat text | tuplekit count --every 1ms -j 4",
        "tuplekit split < text | tuplekit count --every 1ms --grouping fields:word -j 3",
        "tuplekit count --every 1ms text",
    ] {
        assert!(last_rows(&dir.ok(script)) == count_words(&text), "{script}");
    }
}

#[test]
fn it_implies_a_total_and_prints_at_the_end() {
    let dir = Sandbox::new();
    dir.write("a.txt", "x y");
    dir.write("b.txt", "y");
    assert_eq!(dir.ok("tuplekit count --every 1h a.txt b.txt"), counts_csv("x y y"));
    assert_eq!(dir.ok("tuplekit count --every 1h < /dev/null"), "word,count\n");
}

#[test]
fn a_file_that_fails_adds_nothing() {
    let dir = Sandbox::new();
    dir.write("bad.txt", ["x ".repeat(500_000).as_bytes(), b"\xff"].concat());
    dir.write("good.txt", "x");
    dir.run("tuplekit count --every 1ms bad.txt good.txt")
        .expect_code(1)
        .expect_stdout(&counts_csv("x"));
}

#[test]
fn a_file_is_finished_only_once_it_is_printed() {
    let dir = Sandbox::new();
    dir.write("source/a.txt", "x");
    let unprinted = dir.pipeline(&["tuplekit watch source --settle 0s then count --every 1h"]);
    unprinted.wait_until("the file to be taken", || dir.list("source").is_empty());
    drop(unprinted);
    assert_eq!(dir.list("finished"), [""; 0]);

    let printed =
        dir.pipeline(&["tuplekit watch source --settle 0s", "tuplekit count --every 20ms"]);
    printed.wait_until("the file to be finished", || dir.exists("finished/a.txt"));
    printed.stop().expect_code(0).expect_silence().expect_stdout(&counts_csv("x"));
}

#[test]
fn out_replaces_its_own_total_whole_and_keeps_an_earlier_runs() {
    let dir = Sandbox::new();
    dir.mkdir("source");
    dir.write("reports/total.csv", "earlier");
    let watch =
        dir.pipeline(&["tuplekit watch source --settle 0s then count --every 20ms --out reports"]);
    for (name, text, so_far) in [("1", "a b", "a b"), ("2", "b c", "a b b c")] {
        dir.deliver(format!("source/{name}"), text);
        watch.wait_until("the file to be finished", || dir.exists(format!("finished/{name}")));
        assert_eq!(dir.read("reports/total.csv"), counts_csv(so_far));
    }
    watch.stop().expect_code(0).expect_stdout("");
    let reports = dir.list("reports");
    assert_eq!(reports.len(), 2, "{reports:?}");
    assert_eq!(dir.read(format!("reports/{}", reports[0])), "earlier");
}

#[test]
fn a_later_aggregate_refuses_running_totals() {
    let dir = Sandbox::new();
    for later in
        ["then summarize", "| tuplekit summarize", "then filter --where 'count>0' | tuplekit count"]
    {
        let script = format!("echo a | tuplekit count --every 1s {later}");
        dir.run(&script).expect_code(2).expect_stdout("").expect_stderr(&["running totals"]);
    }
}

#[test]
fn a_plain_total_of_an_endless_source_says_once_when_it_will_print() {
    let dir = Sandbox::new();
    dir.write("source/a.txt", "x");
    let watch = dir.pipeline(&["tuplekit watch source --settle 0s", "tuplekit count --total"]);
    watch.wait_until("the file to be taken", || dir.list("source").is_empty());
    let outcome = watch.stop().expect_code(0).expect_stdout(&counts_csv("x"));
    assert_eq!(outcome.stderr.matches("when the source stops").count(), 1, "{outcome}");
}

#[test]
fn the_example_spout_gives_running_counts_as_rows_in_a_pipe() {
    let dir = with_sentences();
    let mut pipeline =
        dir.pipeline(&[SENTENCES, "tuplekit split", "tuplekit count --every 100ms --top 10"]);
    pipeline.wait_until("three periods", || pipeline.stdout().matches("\nthe,").count() >= 3);
    pipeline.signal_all(Signal::INT);
    let outcome = pipeline.finish().expect_codes(&[0, 0, 0]).expect_silence();
    let rows = csv_rows(&outcome.stdout);
    let leader =
        rows.iter().filter(|row| row[0] == "the").map(|row| row[1].parse::<u64>().unwrap());
    assert!(leader.is_sorted_by(|before, after| before < after), "{outcome}");
    assert!(rows[rows.len() - 10][0] == "the" && !outcome.stdout.contains('\x1b'), "{outcome}");
}

#[test]
fn the_example_spout_gives_one_redrawn_table_on_a_terminal() {
    let dir = with_sentences();
    // The trap lets the shell outlive Ctrl-C, and so report how the pipeline ended.
    let script =
        format!("trap : INT; {SENTENCES} | tuplekit split | tuplekit count --every 100ms --top 10");
    let mut terminal = dir.spawn_on_terminal(&script);
    terminal.wait_until("three redraws", || terminal.stdout().matches("\x1b[J").count() >= 3);
    terminal.feed("\x03");
    let screen = left_on_screen(&terminal.wait().expect_code(0).stdout);
    assert_eq!(screen.len(), 11, "{screen:#?}");
    assert!(screen[0].contains("word") && screen[1].contains("the"), "{screen:#?}");
}

/// The lines that remain once each "up N lines, and erase below" has been obeyed.
fn left_on_screen(shown: &str) -> Vec<String> {
    let erase = regex::Regex::new(r"\r\x1b\[(\d+)A\x1b\[J").unwrap();
    let mut heights = erase.captures_iter(shown).map(|found| found[1].parse::<usize>().unwrap());
    let mut lines = Vec::new();
    for frame in erase.split(shown) {
        lines.extend(
            frame.split_inclusive('\n').filter(|line| line.ends_with('\n')).map(str::to_owned),
        );
        lines.truncate(lines.len() - heights.next().unwrap_or(0));
    }
    lines
}
