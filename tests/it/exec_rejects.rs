//! `exec --bad-rows skip` and `--rejects`: a tuple that the child fails is a bad row.

use crate::common::components::{BOLT, SPOUT, sandbox, told};
use crate::common::{Sandbox, csv_rows};

const WATCH: &str = "tuplekit watch source --once --settle 0s --retries 0";

/// The file, line and row of each reject.
fn rejects(dir: &Sandbox) -> Vec<String> {
    let rows = csv_rows(&dir.read("rejects.csv"));
    rows[1..].iter().map(|row| format!("{}:{}:{}", row[0], row[1], row[3])).collect()
}

#[test]
fn a_failed_tuple_is_kept_and_what_it_emitted_counts_nowhere() {
    for (joint, tasks, trouble) in
        [("then", 1, "complain"), ("then", 2, "raise"), ("| tuplekit", 1, "raise")]
    {
        let dir = sandbox();
        dir.write("source/a.txt", "x\nboom\nx\nboom\ny\n");
        dir.write("source/b.txt", "y\n");
        let exec = format!("exec -j {tasks} --rejects rejects.csv --fields line -- {BOLT}");
        dir.run(&format!("{WATCH} {joint} {exec} always {trouble} {joint} count --total"))
            .expect_code(0)
            .expect_stdout("word,count\nx,2\ny,2\n")
            .expect_stderr(&["skipped 2 bad rows", "a.txt: line 2"]);
        assert_eq!(rejects(&dir), ["a.txt:2:boom", "a.txt:4:boom"]);
        assert!(dir.read("rejects.csv").contains("its last error"));
        assert_eq!(dir.list("finished"), ["a.txt", "b.txt"]);
    }
}

#[test]
fn a_skipped_message_is_acked() {
    let dir = sandbox();
    let exec = format!("exec --bad-rows skip --fields line -- {BOLT} always fail");
    dir.run(&format!("tuplekit spout --once -- {SPOUT} a boom b then {exec}"))
        .expect_code(0)
        .expect_stdout("a\nb\n")
        .expect_stderr(&["skipped 1 bad row"]);
    assert_eq!((told(&dir, "spout", "ack").len(), told(&dir, "spout", "fail").len()), (3, 0));
}

#[test]
fn what_cannot_be_left_out_cleanly_still_fails_its_file() {
    for (text, trouble, words) in [
        ("boom\n", "fail", "every row is bad"),
        ("x\nboom\n", "ask-and-fail", "cannot be skipped"),
        ("x\nboom\n", "exit", "last words"),
    ] {
        let dir = sandbox();
        dir.write("source/a.txt", text);
        let exec = format!("exec --bad-rows skip --fields line -- {BOLT} always {trouble}");
        dir.run(&format!("{WATCH} then {exec} then count --total"))
            .expect_code(1)
            .expect_stdout("word,count\n")
            .expect_stderr(&[words]);
        assert_eq!(dir.list("failed"), ["a.txt", "a.txt.error"]);
    }
}

const DOUBLE: &str = "from streamparse import Bolt

class Double(Bolt):
    outputs = ['double']

    def process(self, tup):
        self.emit([2 * int(tup.values.line)])
";

#[test]
#[ignore = "needs streamparse"]
fn a_streamparse_bolt_runs_unchanged_and_its_exceptions_are_rejects() {
    let dir = Sandbox::new();
    dir.write("bolts/double.py", DOUBLE);
    dir.write("a.txt", "10\nten\n200\n");
    dir.run(
        "tuplekit exec --fields n --rejects rejects.csv a.txt -- python3 -m streamparse.run \
         bolts.double.Double",
    )
    .expect_code(0)
    .expect_stdout("file,n\na.txt,20\na.txt,400\n");
    assert_eq!(rejects(&dir), ["a.txt:2:ten"]);
    assert!(dir.read("rejects.csv").contains("invalid literal for int()"));
}
