//! `--out` where it meets pipes and kills: no report is lost, doubled or left in part.

use crate::common::{Sandbox, Signal, report_csv};

#[test]
fn a_clash_of_names_that_come_through_a_pipe_fails_the_later_file() {
    let dir = Sandbox::new();
    dir.write("a/x.txt", "one");
    dir.write("b/x.txt", "two");
    dir.write("b/y.txt", "three");
    dir.run("tuplekit split a/x.txt b/x.txt b/y.txt | tuplekit count --out r")
        .expect_code(1)
        .expect_stderr(&["a/x.txt", "b/x.txt", "r/x.txt.csv"]);
    assert_eq!(dir.tree("r"), ["x.txt.csv", "y.txt.csv"]);
    assert_eq!(dir.read("r/x.txt.csv"), report_csv(&[("a/x.txt", "one")]));
}

#[test]
fn files_of_one_name_from_two_streams_clash_unless_their_reports_are_the_same() {
    let dir = Sandbox::new();
    dir.write("a/x.txt", "one");
    dir.write("b/x.txt", "two");
    let from = |folders: &str| {
        format!(
            "for d in {folders}; do (cd $d; tuplekit split x.txt --to frames); done |
             tuplekit count --out r"
        )
    };
    dir.ok(&from("b b"));
    dir.run(&from("a b")).expect_code(1).expect_stderr(&["r/x.txt.csv"]);
    assert_eq!(dir.read("r/x.txt.csv"), report_csv(&[("x.txt", "one")]));
}

#[test]
#[ignore = "needs strace"]
fn a_source_that_is_killed_while_a_report_is_placed_leaves_one_whole_report() {
    let (dir, report) = (Sandbox::new(), report_csv(&[("a.txt", "b a b")]));
    dir.write("source/a.txt", "b a b");
    dir.write("r/a.txt.csv", &report);
    // The sink pauses as it finds the name taken, and the process lingers long enough to go on.
    let slowed = "strace -f -qq -o trace -e trace=renameat2,exit_group \
        -e inject=renameat2:delay_exit=1s:when=1 -e inject=exit_group:delay_enter=2s";
    let mut pipeline = dir.pipeline(&[
        "tuplekit watch source --settle 0s",
        &format!("{slowed} tuplekit count --out r"),
    ]);
    pipeline
        .wait_until("the rename", || dir.exists("trace") && dir.read("trace").contains("a.txt"));
    pipeline.signal(0, Signal::KILL);
    pipeline.wait().expect_codes(&[137, 3]);
    assert_eq!(dir.tree("r"), ["a.txt.csv"]);
    assert_eq!(dir.read("r/a.txt.csv"), report);
}

#[test]
fn a_terminal_is_told_of_a_folder_that_looks_like_a_mistake() {
    let watch = "tuplekit watch source --once --settle 0s";
    for (script, note) in [
        ("tuplekit count source --out sheet.csv".to_owned(), Some("> sheet.csv")),
        (format!("{watch} then count --out ./finished/"), Some("moves")),
        (format!("{watch} --include '*.txt' | tuplekit count --out failed"), Some("moves")),
        (format!("{watch} then count --out v1.2"), None),
    ] {
        let dir = Sandbox::new();
        dir.write("source/a.txt", "w");
        let shown = dir.on_terminal(&script).expect_code(0).stdout;
        assert!(note.map_or(!shown.contains("--out"), |note| shown.contains(note)), "{shown}");
        dir.write("source/b.txt", "w");
        dir.ok(&script);
    }
}

mod of_messages {
    use super::*;

    fn spout(values: &str) -> String {
        let program = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/scripts/spout.py");
        let limit = values.split(' ').count();
        format!("spout --fields n --limit {limit} -- python3 {program} {values}")
    }

    #[test]
    fn each_stage_appends_to_a_file_of_its_own() {
        let dir = Sandbox::new();
        dir.write(
            "split.toml",
            format!(
                "stages.numbers.run = '{}'
                 stages.low = {{ from = 'numbers', run = 'filter --where n<5 --out r' }}
                 stages.'../high' = {{ from = 'numbers', run = 'filter --where n>4 --out r' }}",
                spout("1 7 2")
            ),
        );
        dir.ok("tuplekit run split.toml && tuplekit run split.toml");
        assert_eq!(dir.tree("r"), ["..%2Fhigh.csv", "low.csv"]);
        assert_eq!(dir.read("r/low.csv"), "n\n1\n2\n1\n2\n");
        assert_eq!(dir.read("r/..%2Fhigh.csv"), "n\n7\n7\n");
    }

    #[test]
    fn a_cut_row_or_header_is_removed_and_other_columns_are_refused() {
        let script =
            format!("tuplekit {} | tuplekit filter --where 'n > 0' --bom --out r", spout("1"));
        for (before, code, after) in [
            ("", 0, "\u{feff}n\n1\n"),
            ("\u{feff}n", 0, "\u{feff}n\n1\n"),
            ("n\n7\n12", 0, "n\n7\n1\n"),
            ("name\nAnn\n", 3, "name\nAnn\n"),
        ] {
            let dir = Sandbox::new();
            dir.write("r/filter.csv", before);
            dir.run(&script).expect_code(code);
            assert_eq!(dir.read("r/filter.csv"), after);
        }
    }

    #[test]
    #[ignore = "needs strace"]
    fn rows_are_synced_before_the_ack() {
        let dir = Sandbox::new();
        let traced = "strace -f -qq -o trace -s 80 -e trace=write,sendto,fdatasync";
        dir.ok(&format!(
            "tuplekit {} | {traced} tuplekit filter --where 'n > 0' --out r",
            spout("42")
        ));
        let trace = dir.read("trace");
        let (_, after_row) = trace.split_once(r#""42\n""#).unwrap();
        assert!(
            after_row.find("fdatasync").unwrap() < after_row.find("\"ack ").unwrap(),
            "{trace}"
        );
    }
}
