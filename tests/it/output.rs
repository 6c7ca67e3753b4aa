//! Formats on standard output and on a terminal, and reports under `--out`.

use crate::common::{Sandbox, csv_rows, report_csv};

fn with_text(text: &str) -> Sandbox {
    let dir = Sandbox::new();
    dir.write("a.txt", text);
    dir
}

#[test]
fn to_chooses_the_format() {
    let cases = [
        ("csv", "file,word,count\na.txt,007,2\na.txt,\"a,\"\"b\",1\n"),
        ("csv --no-header", "a.txt,007,2\na.txt,\"a,\"\"b\",1\n"),
        ("csv --bom --top 1", "\u{feff}file,word,count\na.txt,007,2\n"),
        ("tsv --top 1", "file\tword\tcount\na.txt\t007\t2\n"),
        ("lines", "007\t2\na,\"b\t1\n"),
        (
            "jsonl",
            concat!(
                r#"{"file":"a.txt","word":"007","count":2}"#,
                "\n",
                r#"{"file":"a.txt","word":"a,\"b","count":1}"#,
                "\n"
            ),
        ),
    ];
    let dir = with_text("007 a,\"b 007");
    for (format, expected) in cases {
        dir.run(&format!("tuplekit count --words whitespace a.txt --to {format}"))
            .expect_code(0)
            .expect_stdout(expected);
    }
}

#[test]
fn awkward_values_survive_csv_and_json_lines() {
    let name = "a \"b\",\r\n\t\\\x01é";
    let dir = Sandbox::new();
    dir.write(format!("d/{name}"), "w");
    assert_eq!(csv_rows(&dir.ok("tuplekit count d"))[1], [&format!("d/{name}"), "w", "1"]);
    let row: serde_json::Value =
        serde_json::from_str(&dir.ok("tuplekit count d --to jsonl")).unwrap();
    assert_eq!(row["file"], format!("d/{name}"));
}

#[test]
fn the_header_is_written_when_there_are_no_rows() {
    let dir = with_text("");
    assert_eq!(dir.ok("tuplekit count < a.txt"), "word,count\n");
    assert_eq!(dir.ok("tuplekit count a.txt"), "file,word,count\n");
    assert_eq!(dir.ok("mkdir none; tuplekit count none"), "file,word,count\n");
    assert_eq!(dir.ok("tuplekit watch none --once | tuplekit count"), "file,word,count\n");
}

#[test]
fn appending_to_a_file_with_content_leaves_out_the_header_and_the_mark() {
    let dir = with_text("w");
    dir.ok("for run in 1 2; do tuplekit count --bom a.txt >> all.csv; done");
    assert_eq!(dir.read("all.csv"), "\u{feff}file,word,count\na.txt,w,1\na.txt,w,1\n");
}

#[test]
fn formulas_are_guarded_and_numbers_are_not() {
    let dir = with_text("+cmd -12.5 -x =1+1 @sum");
    let count = "tuplekit count --words whitespace < a.txt";
    assert_eq!(dir.ok(count), "word,count\n'+cmd,1\n-12.5,1\n'-x,1\n'=1+1,1\n'@sum,1\n");
    assert!(dir.ok(&format!("{count} --to tsv")).contains("\n'=1+1\t1\n"));
    assert!(dir.ok(&format!("{count} --no-formula-guard")).contains("\n=1+1,1\n"));
}

#[test]
fn reading_a_table_undoes_the_formula_guard() {
    let dir = with_text("=1 '=1 ''=1 'tis -x");
    let count = "tuplekit count --words whitespace < a.txt";
    assert_eq!(
        dir.ok(&format!("{count} > t.csv; tuplekit summarize --to jsonl < t.csv")),
        dir.ok(&format!("{count} --to jsonl"))
    );
}

#[test]
fn a_full_standard_output_stops_the_run() {
    with_text("w").run("tuplekit count a.txt > /dev/full").expect_code(3).expect_stderr(&["space"]);
}

#[test]
fn verbose_logs_a_line_for_each_unit() {
    let dir = with_text("w");
    dir.write("b.txt", "w");
    dir.run("tuplekit count -v a.txt b.txt").expect_code(0).expect_stderr(&["a.txt", "b.txt"]);
}

#[test]
fn out_writes_one_report_a_file() {
    let dir = with_text("w");
    dir.write("books/old/b.txt", "x x");
    dir.write("books/empty", "");
    dir.write("elsewhere/c", "y");
    assert_eq!(dir.ok("tuplekit count a.txt books books/../elsewhere/c --out r"), "");
    assert_eq!(dir.tree("r"), ["a.txt.csv", "c.csv", "empty.csv", "old/b.txt.csv"]);
    assert_eq!(dir.read("r/old/b.txt.csv"), report_csv(&[("books/old/b.txt", "x x")]));
    assert_eq!(dir.read("r/empty.csv"), "file,word,count\n");
}

#[test]
fn report_names_are_the_same_through_a_pipe() {
    let dir = Sandbox::new();
    dir.write("books/old/b.txt", "x");
    dir.ok("mkdir work; cd work; tuplekit split ../books | tuplekit count --out r");
    assert_eq!(dir.tree("work"), ["r/old/b.txt.csv"]);
}

#[test]
fn the_extension_follows_the_format() {
    let dir = with_text("w");
    dir.ok("for to in tsv jsonl; do tuplekit count a.txt --to $to --out r; done");
    assert_eq!(dir.tree("r"), ["a.txt.jsonl", "a.txt.tsv"]);
}

#[test]
fn a_total_has_its_own_report_unless_there_was_no_input() {
    let dir = with_text("w");
    dir.ok("mkdir none; tuplekit count --total none --out r");
    assert!(dir.tree("r").is_empty());
    dir.ok("tuplekit count --total a.txt --out r");
    assert_eq!(dir.read("r/total.csv"), "word,count\nw,1\n");
}

#[test]
fn a_writer_that_never_started_does_not_empty_a_report() {
    let dir = with_text("w");
    dir.ok("tuplekit count --total --out r < a.txt");
    dir.run("no-such-program | tuplekit count --total --out r").expect_code(127);
    assert_eq!(dir.read("r/total.csv"), "word,count\nw,1\n");
}

#[test]
fn a_run_over_paths_replaces_its_report() {
    let dir = with_text("old");
    dir.ok("tuplekit count a.txt --out r; echo new > a.txt; tuplekit count a.txt --out r");
    assert_eq!(dir.tree("r"), ["a.txt.csv"]);
    assert_eq!(dir.read("r/a.txt.csv"), report_csv(&[("a.txt", "new")]));
}

#[test]
fn a_clash_of_report_names_is_a_usage_error() {
    let dir = with_text("w");
    dir.write("d/a.txt", "x");
    for paths in ["a.txt d/a.txt", "a.txt d"] {
        dir.run(&format!("tuplekit count {paths} --out r"))
            .expect_code(2)
            .expect_stderr(&["a.txt"]);
        assert!(!dir.exists("r"));
    }
}

#[test]
fn no_output_may_be_a_named_input() {
    let dir = Sandbox::new();
    dir.write("total.csv", "a,b\n1\n");
    for output in [
        "--stats-file total.csv",
        "--total --out .",
        "--by a --rejects ./total.csv",
        ">> total.csv",
    ] {
        let outcome = dir.run(&format!("tuplekit count total.csv {output}"));
        outcome.expect_code(2).expect_stderr(&["the input total.csv"]);
        assert_eq!(dir.read("total.csv"), "a,b\n1\n");
    }
}

#[test]
fn a_file_column_in_the_data_cannot_lead_a_report_out_of_its_folder() {
    let dir = Sandbox::new();
    let absolute = dir.path("absolute");
    dir.write("t.csv", format!("file,word,count\n../up,w,1\n{},w,1\n", absolute.display()));
    let outcome = dir.run("tuplekit summarize t.csv --out r");
    assert!(outcome.code <= 1, "{outcome}");
    let outside: Vec<_> =
        dir.tree(".").into_iter().filter(|path| !path.starts_with("r/")).collect();
    assert_eq!(outside, ["t.csv"]);
}

#[test]
fn a_file_that_fails_leaves_no_report() {
    let dir = Sandbox::new();
    dir.write("bad", [&"word ".repeat(1000).into_bytes()[..], b"\xff"].concat());
    for stage in ["split", "count"] {
        dir.run(&format!("TUPLEKIT_BLOCK_SIZE=64 tuplekit {stage} bad --out r")).expect_code(1);
        assert_eq!(dir.tree("r"), [""; 0]);
    }
}

#[test]
fn rows_are_flushed_when_the_input_goes_idle() {
    let dir = Sandbox::new();
    let mut pipeline = dir.pipeline(&["tuplekit split", "cat"]);
    pipeline.feed("a\n");
    pipeline.wait_for_stdout("a\n");
    pipeline.feed("second line\n");
    pipeline.wait_for_stdout("line\n");
    pipeline.finish().expect_code(0).expect_stdout("a\nsecond\nline\n");
}

mod on_a_terminal {
    use super::*;
    use unicode_width::UnicodeWidthStr;

    #[test]
    fn counts_are_an_aligned_table_with_bars() {
        let dir =
            with_text("北京 北京 北京 北京 北京 北京 北京 cafe\u{301} cafe\u{301} cafe\u{301} a");
        let shown =
            dir.on_terminal("NO_COLOR=1 tuplekit count -q --words whitespace < a.txt").stdout;
        let rows: Vec<_> = shown.lines().filter(|line| line.contains(char::is_numeric)).collect();
        let parts: Vec<_> =
            rows.iter().map(|row| row.split_once(char::is_numeric).unwrap()).collect();
        assert_eq!(parts.len(), 3, "{shown}");
        assert!(parts.iter().all(|(key, _)| key.width() == parts[0].0.width()), "{shown}");
        let bars: Vec<_> = parts.iter().map(|(_, bar)| bar.trim().width()).collect();
        assert!(bars[0] > bars[1] && bars[1] > bars[2], "{shown}");
    }

    #[test]
    fn control_characters_are_escaped() {
        let dir = with_text("a\x1b[2Jb\x07");
        dir.write("bad\x1b[2J", b"\xff");
        for stage in ["count", "split"] {
            let script = format!("NO_COLOR=1 tuplekit {stage} -q --words whitespace a.txt bad*");
            let outcome = dir.on_terminal(&script).expect_code(1);
            assert!(outcome.stdout.contains("[2Jb"), "{outcome}");
            assert!(!outcome.stdout.contains(['\x1b', '\x07']), "{:?}", outcome.stdout);
        }
    }

    #[test]
    fn there_is_a_closing_summary_unless_quiet() {
        let dir = with_text("w");
        assert!(dir.on_terminal("tuplekit count a.txt > out").stdout.contains("1 file"));
        dir.on_terminal("tuplekit count -q a.txt > out").expect_code(0).expect_stdout("");
    }

    #[test]
    fn a_lone_stage_says_that_it_waits_for_input() {
        let dir = Sandbox::new();
        let mut count = dir.spawn_on_terminal("tuplekit count --to csv");
        count.wait_until("the notice", || count.stdout().to_lowercase().contains("waiting"));
        count.feed("typed\n\x04");
        assert!(count.wait().expect_code(0).stdout.contains("typed,1"));
    }

    #[test]
    fn a_lone_source_only_previews() {
        let dir = Sandbox::new();
        dir.write("source/a.txt", "some words");
        let outcome = dir.on_terminal("tuplekit watch source --once --settle 0s").expect_code(0);
        assert!(outcome.stdout.contains("some words"), "{outcome}");
        assert!(outcome.stdout.to_lowercase().contains("preview"), "{outcome}");
        assert_eq!(dir.tree("."), ["source/a.txt"]);
    }
}

#[test]
fn no_output_may_be_a_file_that_an_option_reads() {
    let dir = Sandbox::new();
    dir.write("a.csv", "k,v\na,zz\n");
    dir.write("list", "k\na\n");
    for stages in [
        "count a.csv --stop-words list --stats-file ./list",
        "map a.csv --lookup list --on k then summarize --sum v --rejects list",
    ] {
        dir.run(&format!("tuplekit {stages}")).expect_code(2).expect_stderr(&["also the input"]);
        assert_eq!(dir.read("list"), "k\na\n");
    }
}
