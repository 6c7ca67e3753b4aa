//! `--metrics`, and the alerts of the manual.

use rustix::process::Signal;

use crate::common::Sandbox;

/// The value of the first series whose name and labels begin with `series`.
pub fn metric(dir: &Sandbox, series: &str) -> Option<u64> {
    let text = std::fs::read_to_string(dir.path("job.prom")).ok()?;
    let line = text.lines().find(|line| line.starts_with(&format!("tuplekit_{series}")))?;
    line.rsplit_once(' ')?.1.parse().ok()
}

fn metrics<const N: usize>(dir: &Sandbox, series: [&str; N]) -> [u64; N] {
    series.map(|series| {
        metric(dir, series).unwrap_or_else(|| panic!("{series}: {}", dir.read("job.prom")))
    })
}

fn now() -> u64 {
    jiff::Timestamp::now().as_second() as u64
}

const WATCH: &str = "tuplekit watch in --once --settle 0s --metrics job.prom";

#[test]
fn counters_and_times_go_on_from_run_to_run() {
    let (dir, started) = (Sandbox::new(), now());
    let job = format!("{WATCH} then summarize --sum v --bad-rows skip");
    let series = ["units_finished", "units_failed", "rows", "bad_rows", "last_run_exit", "running"];
    dir.write("in/a.csv", "v\n1\nx\n2\n");
    dir.write("in/b.csv", "w\n1\n");
    dir.run(&job).expect_code(1);
    assert_eq!(metrics(&dir, series), [1, 1, 6, 1, 1, 0]);
    dir.write("in/c.csv", "v\n1\n");
    dir.ok(&job);
    assert_eq!(metrics(&dir, series), [2, 1, 8, 1, 0, 0]);
    assert!(
        metrics(&dir, ["last_unit", "last_run_time"])
            .iter()
            .all(|time| (started..=now()).contains(time))
    );

    dir.ok(&format!("sed -i -E 's/^(tuplekit_last_unit.*) [0-9]+$/\\1 5/' job.prom; {job}"));
    assert_eq!(metric(&dir, "last_unit"), Some(5));
    dir.run(&format!("{WATCH} then count --by a --fields b")).expect_code(2);
    assert_eq!(metric(&dir, "last_run_exit"), Some(2));
}

#[test]
fn a_run_that_was_killed_is_shown_by_the_next() {
    let dir = Sandbox::new();
    let start = || dir.pipeline(&["tuplekit tail app.log --metrics job.prom --to lines"]);
    let mut killed = start();
    killed.wait_until("the file", || metric(&dir, "running") == Some(1));
    killed.signal(0, Signal::KILL);
    killed.wait();
    let next = start();
    next.wait_until("the kill to show", || metric(&dir, "last_run_exit") == Some(137));
}

#[test]
fn backlogs_show_while_a_later_stage_is_stuck() {
    let dir = Sandbox::new();
    dir.write("in/a.txt", "a\n");
    dir.write("in/b.txt", "b\n");
    dir.write("app.log", "12345\n");
    dir.write(
        "job.toml",
        "[stages.files]\nrun = 'watch in --settle 0s then pipe -- sleep 60'\n\
         [stages.lines]\nrun = 'tail app.log then pipe --out out -- sleep 60'\n",
    );
    let run = dir.pipeline(&["tuplekit run job.toml --metrics job.prom"]);
    run.wait_until("the figures", || {
        metric(&dir, "log_behind") == Some(6) && metric(&dir, "oldest") > Some(5)
    });
    assert_eq!(metrics(&dir, ["files_waiting", "units_finished"]), [2, 0]);
}

#[test]
fn amended_windows_are_counted() {
    let dir = Sandbox::new();
    let mut count =
        dir.pipeline(&["tuplekit summarize --count --window 1m --time t --metrics job.prom"]);
    count.feed("t\n5\n65\n");
    count.wait_for_stdout("00:00:00Z,1\n");
    count.feed("6\n");
    count.finish().expect_code(0);
    assert_eq!(metric(&dir, "windows_amended"), Some(1));
}

#[test]
fn a_file_that_cannot_be_written_or_would_be_input_stops_the_run_at_its_start() {
    let dir = Sandbox::new();
    dir.write("in/a.txt", "a\n");
    dir.run(&format!("{} then count", WATCH.replace("job", "missing/job"))).expect_code(3);
    dir.run(&format!("{} then count", WATCH.replace("job", "in/job"))).expect_code(2);
    assert_eq!(dir.list("in"), ["a.txt"]);
}

#[test]
#[ignore = "needs promtool"]
fn promtool_takes_the_file_and_the_alerts_of_the_manual() {
    let dir = Sandbox::new();
    dir.write("in/a.txt", "a\n");
    dir.ok(&format!(
        r#"{WATCH} then count; tuplekit tail job.prom --once --metrics 'a "b\.prom' then count"#
    ));
    dir.ok("for file in *.prom; do promtool check metrics < \"$file\" || exit; done");

    dir.copy_in("docs/monitoring.md", "page");
    dir.ok("sed -n '/^```yaml/,/^```$/{/```/d;p}' page > rules.yml");
    assert!(dir.ok("promtool check rules rules.yml").contains("3 rules"));
    let series =
        |name: &str, values: &str| format!("{{series: 'tuplekit_{name}', values: '{values}'}}");
    let case = |alert: &str, series: String, is_firing: bool| {
        let expected = if is_firing { "[{labels: '{}', value: 1}]" } else { "[]" };
        format!(
            "- interval: 1m\n  input_series: [{series}]\n  promql_expr_test: [{{eval_time: 30h, exp_samples: \
             {expected}, expr: 'count(ALERTS{{alertname=\"{alert}\",alertstate=\"firing\"}})'}}]\n"
        )
    };
    let cases = [
        case("TuplekitIdle", series("last_unit_timestamp_seconds", "0+0x1800"), true),
        case("TuplekitIdle", series("last_unit_timestamp_seconds", "0+60x1800"), false),
        case("TuplekitFailed", series("units_failed_total", "4+0x1790 5+0x10"), true),
        case("TuplekitFailed", series("units_failed_total", "4+0x1800"), false),
        case("TuplekitFailed", series("last_run_exit_code", "3+0x1800"), true),
        case("TuplekitBehind", series("oldest_file_age_seconds", "0+60x1800"), true),
        case("TuplekitBehind", series("log_behind_bytes", "0+1000000x1800"), true),
        case("TuplekitBehind", series("partition_lag_messages", "0+1000x1800"), true),
        case("TuplekitBehind", series("partition_lag_messages", "10+0x1800"), false),
    ];
    dir.write("test.yml", format!("rule_files: [rules.yml]\ntests:\n{}", cases.concat()));
    dir.run("promtool test rules test.yml").expect_code(0);
}
