//! `pipe` on archives and workbooks.

use super::{JOINTS, WATCH};
use crate::common::Sandbox;

fn with_archive(members: &[(&str, &[u8])]) -> Sandbox {
    let dir = Sandbox::new();
    members.iter().for_each(|(name, bytes)| dir.write(format!("members/{name}"), bytes));
    dir.ok("mkdir in; cd members; python3 -m tarfile -c ../in/batch.tar *");
    dir
}

#[test]
fn each_member_gets_a_command_and_an_id_of_its_own() {
    for joint in JOINTS {
        let dir = with_archive(&[("a.txt", b"x x\n"), ("b.txt", b""), ("c.txt", b"y\n")]);
        let script = r#"echo "$TUPLEKIT_UNIT" >> ids; echo "$TUPLEKIT_FILE" >> names; tr a-z A-Z"#;
        dir.ok(&format!("{WATCH} {joint} pipe -j 2 -- sh -c '{script}' {joint} count --out out"));
        let report = "file,word,count\nbatch.tar/a.txt,X,2\nbatch.tar/c.txt,Y,1\n";
        assert_eq!(dir.read("out/batch.tar.csv"), report);
        assert_eq!(dir.ok("sort names"), "batch.tar/a.txt\nbatch.tar/b.txt\nbatch.tar/c.txt\n");
        assert_eq!(dir.ok("sort -u ids | wc -l"), "3\n");
    }
}

#[test]
fn members_that_a_bolt_finishes_after_their_archive_are_reported() {
    let bolt = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/scripts/graph_child.py");
    for joint in JOINTS {
        let dir = with_archive(&[("a.csv", b"k\nx\n"), ("b.csv", b"k\ny\n")]);
        dir.ok(&format!(
            "{WATCH} then scheme --select k then exec --fields k -- python3 '{bolt}' echo 1 Slow \
             then pipe -- cut -d, -f2 {joint} count --by k --out out"
        ));
        let report = "file,k,count\nbatch.tar/a.csv,x,1\nbatch.tar/b.csv,y,1\n";
        assert_eq!(dir.ok("head -1 out/batch.tar.csv; grep ^b out/* | sort"), report);
    }
}

#[test]
fn no_command_starts_for_an_archive_with_a_bad_member() {
    let dir = with_archive(&[("a.txt", b"x\n"), ("b.txt", b"\xff\n")]);
    dir.run(&format!("{WATCH} then pipe -- touch started")).expect_code(1);
    assert!(!dir.exists("started"));
}

#[test]
fn a_command_that_fails_for_one_member_fails_the_archive() {
    let dir = with_archive(&[("a.txt", b"x\n"), ("b.txt", b"y\n")]);
    dir.run(&format!("{WATCH} --retries 0 then pipe -- grep x then count --total"))
        .expect_code(1)
        .expect_stdout("word,count\n");
    assert!(dir.read("failed/batch.tar.error").contains("batch.tar/b.txt"));
}

#[test]
fn what_is_printed_for_a_workbook_is_read_as_any_text_is() {
    let dir = Sandbox::new();
    dir.copy_in("testdata/documents/orders.xlsx", "orders.xlsx");
    for joint in JOINTS {
        let pipe = r"pipe orders.xlsx -- printf 'k,v\na,2\n'";
        let chain = format!("tuplekit {pipe} {joint} summarize --total --by k --max v");
        assert_eq!(dir.ok(&chain), "k,v_max\na,2\n");
    }
}
