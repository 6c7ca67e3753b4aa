//! `--out` where it meets pipes and kills: no report is lost, doubled or left in part.

mod common;

use common::{Sandbox, Signal, report_csv};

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
