//! `run`: graphs with fan-out, fan-in and named streams, and the mistakes made in their files.

use serde_json::json;

use crate::common::Sandbox;
use crate::common::components::{BOLT, SPOUT, figures, received, sandbox, sorted, table_rows};

/// A run file from each stage's name, command line and `from` value.
fn graph(stages: &[(&str, &str, &str)]) -> String {
    let table = |(name, run, from): &(&str, &str, &str)| {
        let from = if from.is_empty() { String::new() } else { format!("from = {from}\n") };
        format!("[stages.{name}]\nrun = {run:?}\n{from}\n")
    };
    stages.iter().map(table).collect()
}

const INBOX: (&str, &str, &str) = ("inbox", "watch source --once --settle 0s", "");

#[test]
fn every_subscriber_gets_every_tuple() {
    let dir = Sandbox::new();
    dir.write("source/a.csv", "k,v\nx,1\ny,2\nx,3\n");
    dir.write(
        "g.toml",
        graph(&[
            ("sums", "summarize --by k --sum v --out sums", "'rows'"),
            ("rows", "scheme", "'inbox'"),
            INBOX,
            ("big", "filter --where 'v > 1'", "[{ stage = 'rows' }]"),
            ("lines", "count --by line --top 1 --to tsv --out lines", "['inbox']"),
        ]),
    );
    assert_eq!(dir.ok("tuplekit run g.toml"), "file,k,v\na.csv,y,2\na.csv,x,3\n");
    assert_eq!(dir.read("sums/a.csv.csv"), "file,k,v_sum\na.csv,x,4\na.csv,y,2\n");
    assert_eq!(dir.read("lines/a.csv.tsv"), "file\tline\tcount\na.csv\tk,v\t1\n");
    assert_eq!(dir.list("finished"), ["a.csv"]);
}

#[test]
fn a_file_is_finished_only_when_every_branch_is_done() {
    let dir = sandbox();
    dir.write("source/a.txt", "cat");
    let gate = format!("exec -- {BOLT} gate");
    dir.write(
        "g.toml",
        graph(&[INBOX, ("quick", "count --out reports", "'inbox'"), ("slow", &gate, "'inbox'")]),
    );
    let pipeline = dir.spawn("tuplekit run g.toml");
    let heartbeats =
        || dir.read(format!("journal/{}", dir.list("journal")[0])).matches("__heartbeat").count();
    pipeline.wait_until("the quick branch", || {
        dir.exists("reports/a.txt.csv") && received(&dir, "slow").len() == 1
    });
    let before = heartbeats();
    pipeline.wait_until("a wrong move to have had its chance", || heartbeats() > before + 1);
    assert_eq!(dir.list("finished").len(), 0);
    dir.write("open", "");
    pipeline.finish().expect_code(0);
    assert_eq!(dir.list("finished"), ["a.txt"]);
}

#[test]
fn one_branch_that_fails_a_file_fails_it() {
    let dir = Sandbox::new();
    dir.write("source/bad.csv", "v\noops\n");
    dir.write("source/good.csv", "v\n1\n");
    dir.write(
        "g.toml",
        graph(&[
            INBOX,
            ("words", "count --out words", "'inbox'"),
            ("adder", "summarize --sum v", "'inbox'"),
        ]),
    );
    dir.run("tuplekit run g.toml")
        .expect_code(1)
        .expect_stdout("file,v_sum\ngood.csv,1\n")
        .expect_stderr(&["adder", "oops"]);
    assert_eq!(dir.list("finished"), ["good.csv"]);
    assert_eq!(dir.list("failed"), ["bad.csv", "bad.csv.error"]);
}

#[test]
fn a_replay_for_one_branch_doubles_no_total_in_another() {
    let dir = sandbox();
    dir.write("source/a.txt", "boom\ncat\n");
    let flaky = format!("exec --fields line --out echoed -- {BOLT} once fail");
    dir.write(
        "g.toml",
        graph(&[INBOX, ("total", "count --total", "'inbox'"), ("flaky", &flaky, "'inbox'")]),
    );
    dir.run("tuplekit run g.toml").expect_code(0).expect_stdout("word,count\nboom,1\ncat,1\n");
    assert_eq!(dir.list("finished"), ["a.txt"]);
}

#[test]
fn branches_that_meet_again_give_one_result_for_each_file() {
    let dir = Sandbox::new();
    dir.write("source/a.csv", "v\n1\n5\n9\n");
    dir.write("source/b.csv", "v\n5\n2\n");
    dir.write(
        "g.toml",
        graph(&[
            INBOX,
            ("rows", "scheme", "'inbox'"),
            ("low", "filter --where 'v <= 5'", "'rows'"),
            ("high", "filter -j 3 --where 'v >= 5'", "'rows'"),
            ("both", "summarize --count --sum v", "['low', 'high']"),
        ]),
    );
    assert_eq!(dir.ok("tuplekit run g.toml"), "file,count,v_sum\na.csv,4,20\nb.csv,3,12\n");
}

#[test]
fn several_sources_feed_one_total() {
    let dir = sandbox();
    dir.write("source/a.txt", "x y");
    dir.write("books/b.txt", "x");
    let spout = format!("spout --limit 2 --fields word -- {SPOUT} x z");
    dir.write(
        "g.toml",
        graph(&[
            INBOX,
            ("dropped", "split", "'inbox'"),
            ("books", "split books", ""),
            ("live", &spout, ""),
            ("total", "count --total", "['dropped', 'books', 'live']"),
        ]),
    );
    assert_eq!(dir.ok("tuplekit run g.toml"), "word,count\nx,3\ny,1\nz,1\n");
    assert_eq!(dir.list("finished"), ["a.txt"]);
}

#[test]
fn a_named_stream_reaches_only_its_subscribers() {
    let dir = sandbox();
    let spout = format!(
        "spout --limit 4 --fields s --stream left=s --stream unheard=s -- {SPOUT} \
            --streams default left unheard left"
    );
    let router = format!("exec --fields s --stream left=s -- {BOLT} by_stream");
    let sink = format!("exec -- {BOLT} sink");
    dir.write(
        "g.toml",
        graph(&[
            ("source", &spout, ""),
            ("router", &router, "['source', { stage = 'source', stream = 'left' }]"),
            ("plain", &sink, "'router'"),
            (
                "lefts",
                "count --by s",
                "[{ stage = 'router', stream = 'left', grouping = 'fields:s' }]",
            ),
        ]),
    );
    assert_eq!(dir.ok("tuplekit run g.toml --stats-file stats.csv"), "s,count\nleft,2\n");
    assert_eq!(received(&dir, "plain"), [json!(["default"])]);
    assert_eq!(
        ["emitted", "transferred", "acked"].map(|column| figures(&dir, "source", column)[0]),
        [4, 3, 4]
    );
}

#[test]
fn paths_are_relative_to_the_run_file() {
    let dir = Sandbox::new();
    for script in ["component.py", "bolt.py"] {
        dir.copy_in(&format!("tests/scripts/{script}"), format!("my job/{script}"));
    }
    dir.write("my job/source/a", "1\nx\n");
    dir.write("my job/def.toml", "fields = ['n:int']");
    dir.write(
        "my job/g.toml",
        graph(&[
            INBOX,
            ("rows", "scheme --def def.toml --rejects rejects.csv", "'inbox'"),
            ("bolt", &format!("exec --fields n --out 'the reports' -- {BOLT} echo"), "'rows'"),
        ]),
    );
    dir.run("tuplekit run 'my job/g.toml' --stats-file stats.csv").expect_code(0);
    assert_eq!(dir.read("my job/the reports/a.csv"), "file,n\na,1\n");
    assert!(dir.exists("my job/finished/a") && dir.exists("my job/rejects.csv"));
    assert_eq!(dir.list("."), ["my job", "stats.csv"]);
}

#[test]
fn a_graph_can_stand_in_a_pipe() {
    let dir = Sandbox::new();
    dir.write("source/a.txt", "x y x");
    dir.write(
        "g.toml",
        format!("\u{feff}{}", graph(&[("words", "split", "")]).replace('\n', "\r\n")),
    );
    assert_eq!(dir.ok("echo a b | tuplekit run g.toml"), "a\nb\n");
    assert_eq!(
        dir.ok("tuplekit watch source --once --settle 0s | tuplekit run g.toml | tuplekit count"),
        "file,word,count\na.txt,x,2\na.txt,y,1\n"
    );
    assert_eq!(dir.list("finished"), ["a.txt"]);
}

#[test]
fn explain_lists_each_stage_and_starts_no_child() {
    let dir = sandbox();
    dir.write("source/a.txt", "cat");
    let bolt = format!("exec -j 2 -- {BOLT} sink");
    dir.write(
        "g.toml",
        graph(&[
            INBOX,
            ("words", "split", "'inbox'"),
            ("bolt", &bolt, "[{ stage = 'words', grouping = 'all' }]"),
        ]),
    );
    let plan = table_rows(&dir.ok("tuplekit run g.toml --explain"));
    assert_eq!(sorted(plan[1..].iter().map(|row| &row[0])), ["bolt", "inbox", "words"]);
    assert_eq!(plan[3][..5], ["bolt", "2", "2", "words", "all"]);
    assert!(!dir.exists("pids"));
    assert_eq!(dir.tree("source"), ["a.txt"]);
}

#[test]
fn mistakes_are_reported_with_their_line_before_anything_runs() {
    let dir = Sandbox::new();
    dir.write("source/a.txt", "cat");
    // Each text starts on line 4.
    for (text, words) in [
        ("[stages.a]\nrun = 'count'\nfrom = 'inbx'", &["line 6", "inbx", "inbox"][..]),
        ("[stages.a]\nrun = 'count'\nform = 'inbox'", &["line 6", "form", "from"]),
        (
            "[stages.a]\nrun = 'count'\nfrom = [{ stage = 'inbox', stream = 'odd' }]",
            &["line 6", "odd", "default"],
        ),
        (
            "[stages.a]\nrun = 'count'\nfrom = [{ stage = 'inbox', groupng = 'all' }]",
            &["line 6", "groupng"],
        ),
        (
            "[stages.a]\nrun = 'count'\nfrom = [{ stage = 'inbox', grouping = 'any' }]",
            &["line 6", "any", "shuffle"],
        ),
        ("[stages.a]\nrun = 'split'\nfrom = ['inbox', 'a']", &["line 6", "cycle"]),
        (
            "[stages.a]\nrun = 'split'\nfrom = 'b'\n[stages.b]\nrun = 'split'\nfrom = 'a'",
            &["line", "cycle"],
        ),
        ("[stages.a]\nrun = 'cuont'\nfrom = 'inbox'", &["line 5", "cuont"]),
        ("[stages.a]\nrun = 'count --topp 3'\nfrom = 'inbox'", &["line 5", "--topp"]),
        ("[stages.a]\nrun = 'count --by \"word'\nfrom = 'inbox'", &["line 5", "quote"]),
        ("[stages.a]\nfrom = 'inbox'", &["line 4", "run"]),
        ("[stage.a]\nrun = 'count'", &["line 4", "stages"]),
        ("[stages.a]\nrun = count", &["line 5"]),
        ("[stages.a]\nrun = 'watch other'\nfrom = 'inbox'", &["line", "source"]),
        (
            "[stages.a]\nrun = 'count'\nfrom = 'inbox'\n[stages.b]\nrun = 'split'\nfrom = 'inbox'",
            &["line", "standard output", "--out"],
        ),
    ] {
        dir.write("g.toml", graph(&[INBOX]) + text);
        dir.run("tuplekit run g.toml")
            .expect_code(2)
            .expect_stderr(&["g.toml"])
            .expect_stderr(words);
        assert_eq!(dir.tree("."), ["g.toml", "source/a.txt"]);
    }
    dir.write("g.toml", "");
    dir.run("tuplekit run g.toml").expect_code(2).expect_stderr(&["stages"]);
    dir.run("tuplekit run missing.toml").expect_code(2).expect_stderr(&["missing.toml"]);
}
