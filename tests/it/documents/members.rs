//! An archive is one unit: its members are in a result all together, or not at all.

use super::make::zip;
use crate::common::{Sandbox, report_csv};

const WATCH: &str = "tuplekit watch in --once --settle 0s";

/// A folder with a good archive, and one whose last member has `flaw`.
fn folder(flaw: &str) -> Sandbox {
    let dir = Sandbox::new();
    dir.write("in/bad.zip", zip(&[("a", "k,v\nx,100\n"), ("b", &format!("k,v\nx,100\n{flaw}\n"))]));
    dir.write("in/good.zip", zip(&[("a", "k,v\nx,1\n"), ("b", "k,v\nx,2\n")]));
    dir
}

#[test]
fn a_member_that_fails_anywhere_leaves_nothing_of_its_archive() {
    let each = "file,k,v_sum\ngood.zip/a,x,1\ngood.zip/b,x,2\n";
    let total = "k,v_sum\nx,3\n";
    // The first flaw is found by the source, and the second by the last stage.
    for flaw in ["\0", "x,many"] {
        for joint in ["then", "| tuplekit", "then scheme | tuplekit"] {
            for (options, report, expected) in [
                ("", None, each),
                ("--to csv", None, each),
                ("--total", None, total),
                ("--state state", None, total),
                ("--out out", Some("good.zip.csv"), each),
            ] {
                let dir = folder(flaw);
                let command = format!("{WATCH} {joint} summarize --by k --sum v {options}");
                let outcome = dir.run(&command).expect_code(1);
                let result = report.map_or(outcome.stdout, |name| dir.read(format!("out/{name}")));
                assert_eq!(result, expected, "{command}");
                assert!(report.is_none() || dir.list("out").len() == 1, "{command}");
                assert_eq!(dir.list("finished"), ["good.zip"], "{command}");
                let cause = dir.read("failed/bad.zip.error");
                assert!(cause.contains("bad.zip/b: line 3: "), "{command}: {cause}");
            }
        }
    }
}

#[test]
fn a_branch_that_fails_one_member_keeps_all_out_of_another_branchs_total() {
    let dir = folder("x,many");
    dir.write(
        "run.toml",
        r#"stages.files.run = "watch in --once --settle 0s"
        stages.total = { run = "count --total --by k", from = "files" }
        stages.sheet = { run = "measure --out out", from = "files" }
        stages.sums = { run = "summarize --sum v --out sums", from = "files" }"#,
    );
    dir.run("tuplekit run run.toml").expect_code(1).expect_stdout("k,count\nx,2\n");
    assert_eq!(
        dir.read("out/measure.csv"),
        "file,words,characters,nonspace,lines,office_words,asian\n\
         good.zip/a,4,6,6,2,2,0\ngood.zip/b,4,6,6,2,2,0\n"
    );
    assert_eq!(dir.read("sums/good.zip.csv"), "file,v_sum\ngood.zip/a,1\ngood.zip/b,2\n");
    assert_eq!(dir.list("sums").len(), 1);
}

#[test]
fn a_bolt_may_finish_members_late_and_fail_one() {
    let dir = Sandbox::new();
    dir.copy_in("tests/scripts", "scripts");
    dir.write("in/a.zip", zip(&[("a", "one"), ("b", "two")]));
    let bolt = "exec -j 2 --fields line -- python3 scripts/bolt.py";
    // The bolt fails one tuple once, so the archive is sent again.
    dir.run(&format!("{WATCH} then {bolt} once fail then count --out out")).expect_code(0);
    assert_eq!(dir.list("out"), ["a.zip.csv"]);
    let mut rows = Vec::from_iter(dir.read("out/a.zip.csv").lines().map(String::from));
    rows.sort();
    assert_eq!(rows, ["a.zip/a,one,1", "a.zip/b,two,1", "file,word,count"]);
}

#[test]
fn a_state_has_each_member_once_even_if_two_share_a_name() {
    let dir = Sandbox::new();
    dir.write("in/a.tar", super::make::tar(&[("a", "word"), ("../a", "word")]));
    let command = format!("{WATCH} then count --state state");
    assert_eq!(dir.ok(&command), "word,count\nword,2\n");
    // As after a crash between the save and the move.
    dir.run(&format!("mv finished/a.tar in && {command}"))
        .expect_code(0)
        .expect_stdout("word,count\nword,2\n");
}

#[test]
fn members_and_sheets_have_frames_that_plain_files_lack() {
    let dir = Sandbox::new();
    dir.write("a.zip", zip(&[("a", "one"), ("b", "two")]));
    dir.write("a.txt", "one");
    dir.copy_in("testdata/documents/orders.ods", "a.ods");
    let kinds = |file: &str| {
        let find = r#"{ grep -aoE '"frame":"(member|sheet)"' || true; }"#;
        let watch = "tuplekit watch . --once --keep --settle 0s --acks 0 --sheet Orders";
        dir.ok(&format!("{watch} --include {file} | {find}"))
    };
    assert_eq!(kinds("a.txt"), "");
    assert_eq!(kinds("a.zip"), "\"frame\":\"member\"\n".repeat(2));
    assert_eq!(kinds("a.ods"), "\"frame\":\"sheet\"\n");
    dir.copy_in("testdata/formats/frames-1-members", "frames");
    assert_eq!(
        dir.ok("tuplekit count < frames"),
        report_csv(&[("a.zip/a.txt", "one"), ("a.zip/b.xlsx", "two three")])
    );
}

#[test]
fn a_cluster_reads_members_as_one_process_does() {
    let dir = folder("\0");
    dir.copy_in("testdata/documents/orders.xlsx", "in/orders.xlsx");
    dir.copy_in("tests/scripts/spark_stand_in.py", "stand-in/spark-submit");
    let submit = "PATH=$PWD/stand-in:$PATH tuplekit submit --";
    for chain in ["count --total --exclude Notes in", "measure in --out out; cat out/*"] {
        let local = dir.run(&format!("tuplekit {chain}; rm -rf out")).stdout;
        assert!(local.lines().count() > 4, "{local}");
        dir.run(&format!("{submit} {chain}")).expect_stdout(&local).expect_stderr(&["bad.zip/b"]);
    }
    dir.run(&format!("{submit} measure --total in")).expect_code(2).expect_stderr(&["summarize"]);
}
