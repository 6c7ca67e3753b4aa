//! Everything in `examples/`, run as its comments say.

use crate::common::components::{figures, sorted};
use crate::common::{Sandbox, csv_rows, random_text, report_csv};

fn with_examples() -> Sandbox {
    let dir = Sandbox::new();
    dir.copy_in("examples", "examples");
    dir.copy_in("testdata/records", "records");
    dir
}

#[test]
fn the_cron_job_turns_a_dropped_sensor_log_into_a_report() {
    let dir = with_examples();
    dir.copy_in("testdata/records/sensor.log", "inbox/sensor.log");
    dir.run(
        "tuplekit watch ./inbox --once | tuplekit scheme --def examples/sensor.toml \
         | tuplekit summarize --by uwb_id --count --mean heart_rate --min electric --out reports",
    )
    .expect_code(0)
    .expect_stderr(&["2 bad rows"]);
    // (1597 + 131 + 144) / 3 and (88 + 94 + 103) / 3
    assert_eq!(
        dir.read("reports/sensor.log.csv"),
        "file,uwb_id,count,heart_rate_mean,electric_min\nsensor.log,16777216,3,624,99\nsensor.log,33554432,3,95,63\n"
    );
    assert_eq!(dir.list("finished"), ["sensor.log"]);
}

#[test]
fn top_addresses_from_rotated_logs_agree_with_coreutils() {
    let dir = with_examples();
    let expected = dir.ok(
        r#"echo address,count
           gzip -dcf records/logs/* | cut -d' ' -f1 | sort | uniq -c | sort -k1,1nr -k2 | awk '{ print $2 "," $1 }'"#,
    );
    let script = "tuplekit scheme --def examples/combined-log.toml records/logs then count --by address \
         --total --top 10";
    assert_eq!(dir.ok(script), expected);
}

#[test]
fn the_web_log_definition_reads_awkward_lines() {
    let dir = with_examples();
    dir.write(
        "log",
        r#"::1 - ann lee [07/Jun/2017:08:00:12 +0200] "GET /a b?q=\"x\" HTTP/1.1" 304 - "-" "An \"agent\"" 0.004
192.0.2.7 - - [07/Jun/2017:08:00:13 +0200] "-" 408 0 "" "-""#,
    );
    let rows = csv_rows(
        &dir.ok("tuplekit scheme --def examples/combined-log.toml --no-formula-guard < log"),
    );
    assert_eq!(
        rows.iter().map(|row| row.join("|")).collect::<Vec<_>>(),
        [
            "address|user|time|method|path|protocol|status|bytes|referrer|agent",
            r#"::1|ann lee|07/Jun/2017:08:00:12 +0200|GET|/a b?q=\"x\"|HTTP/1.1|304||-|An \"agent\""#,
            "192.0.2.7|-|07/Jun/2017:08:00:13 +0200||||408|0||-",
        ]
    );
}

#[test]
fn groupings() {
    let dir = with_examples();
    assert_eq!(dir.ok("tuplekit run examples/groupings/topology.toml --stats-file stats.csv"), "");
    let received = |stage| figures(&dir, stage, "received");
    assert_eq!(received("shuffled"), [5, 5]);
    for (stage, tasks) in [("by-name", 2), ("by-name-wide", 4)] {
        let busy = sorted(received(stage).into_iter().filter(|&tuples| tuples > 0));
        assert!(
            received(stage).len() == tasks && (busy == [2, 8] || busy == [10]),
            "{stage}: {busy:?}"
        );
    }
    assert_eq!(received("lowest"), [10, 0]);
    assert_eq!(received("everyone"), [10, 10, 10]);
    let spout = ["emitted", "transferred", "acked"].map(|column| figures(&dir, "names", column)[0]);
    assert_eq!(spout, [10, 4 * 10 + 3 * 10, 10]);
}

/// Runs the word count with one more book, and expects the rows of the built-in `count`.
fn expect_word_count(dir: &Sandbox) {
    let book = ("books/random.txt", random_text(&mut fastrand::Rng::with_seed(3), 3000));
    dir.write(format!("examples/wordcount/{}", book.0), &book.1);
    let output = dir
        .run("tuplekit run examples/wordcount/topology.toml --stats-file stats.csv")
        .expect_code(0)
        .stdout;
    let built_in = dir.ok("cd examples/wordcount && tuplekit count --words whitespace books");
    assert_eq!(sorted(output.lines()), sorted(built_in.lines()));
    assert!(report_csv(&[book]).lines().all(|row| output.lines().any(|line| line == row)));
}

#[test]
#[ignore = "needs pystorm"]
fn the_pystorm_word_count_equals_the_built_in_one() {
    let dir = with_examples();
    expect_word_count(&dir);
    let tasks = ["split", "count", "summary"].map(|stage| figures(&dir, stage, "received").len());
    assert_eq!(tasks, [4, 4, 1]);
    // Three books, three rounds, and the second round reaches four tasks.
    let spout = ["emitted", "transferred", "acked", "failed"]
        .map(|column| figures(&dir, "files", column)[0]);
    assert_eq!(spout, [3 * 3, 3 * (1 + 4 + 1), 3 * 3, 0]);
}

#[test]
#[ignore = "needs pystorm"]
fn the_pystorm_word_count_survives_an_exception_that_loses_a_map() {
    for moment in ["tup.stream == 'flush'", "getattr(tup.values, 'word', '') == 'salt'"] {
        let dir = with_examples();
        let path = "examples/wordcount/count_bolt.py";
        let start = "    def process(self, tup: Tuple) -> None:\n";
        let fault = format!(
            "        if {moment} and not __import__('os').path.exists('raised'):\n            \
             open('raised', 'w').close()\n            raise ValueError('on purpose')\n"
        );
        dir.write(path, dir.read(path).replace(start, &format!("{start}{fault}")));
        expect_word_count(&dir);
        assert!(figures(&dir, "files", "failed")[0] > 0);
    }
}

#[test]
#[ignore = "needs pystorm"]
fn sensors() {
    let dir = with_examples();
    dir.copy_in("testdata/records/sensor.log", "examples/sensors/inbox/log");
    dir.run("tuplekit run examples/sensors/topology.toml").expect_code(0).expect_stdout("");
    let report = |name| dir.read(format!("examples/sensors/reports/{name}/log.csv"));
    assert_eq!(report("battery"), "file,uwb_id,electric_min\nlog,16777216,99\nlog,33554432,63\n");
    assert_eq!(
        report("pulse"),
        "file,uwb_id,heart_rate_mean,heart_rate_max\nlog,16777216,624,1597\nlog,33554432,95,103\n"
    );
    assert!(
        report("position")
            .contains("log,16777216,3,6.158485,1.813451,3.158485,-2.186549,9.158485,5.813451\n")
    );
    // One goes 5 m in 1 s and 10 m in 2 s. The other goes 3 m in 2 s and 2 m in 0.5 s.
    assert_eq!(
        report("distance"),
        "file,uwb_id,metres_sum,speed_max\nlog,16777216,15,5\nlog,33554432,5,4\n"
    );
    assert_eq!(dir.list("examples/sensors/finished"), ["log"]);
}

#[test]
#[ignore = "needs pystorm"]
fn a_sensor_log_is_not_finished_when_the_distance_branch_fails() {
    let dir = with_examples();
    // The thirteenth month is a number to the other branches, and an exception to this one.
    dir.write(
        "examples/sensors/inbox/log",
        dir.read("records/sensor.log").replace(" 17 6 7 ", " 17 13 7 "),
    );
    let outcome =
        dir.run("tuplekit run examples/sensors/topology.toml").expect_stderr(&["steps", "month"]);
    assert_ne!(outcome.code, 0);
    assert_eq!(dir.list("examples/sensors/finished").len(), 0);
}
