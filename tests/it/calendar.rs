//! Windows in a time zone, weeks and months, and windows that slide a long way.

use crate::common::{Sandbox, csv_rows};

/// The start and the rows of each window over `hours` rows, one an hour from `first`.
fn hourly(first: &str, hours: i64, options: &str) -> Vec<String> {
    let dir = Sandbox::new();
    let start = first.parse::<jiff::Timestamp>().unwrap().as_second();
    let rows: String = (0..hours).map(|hour| format!("{}\n", start + 3600 * hour)).collect();
    dir.write("in.csv", format!("t\n{rows}"));
    let printed = dir.ok(&format!("tuplekit summarize --count --time t {options} in.csv"));
    printed.lines().skip(1).map(String::from).collect()
}

#[test]
fn a_day_has_23_or_25_hours_when_the_clocks_change() {
    let berlin = "--window 1d --tz Europe/Berlin";
    assert_eq!(
        hourly("2026-03-27T23:00Z", 49, berlin),
        [
            "2026-03-28T00:00:00+01:00,24",
            "2026-03-29T00:00:00+01:00,23",
            "2026-03-30T00:00:00+02:00,2"
        ]
    );
    assert_eq!(
        hourly("2026-10-24T22:00Z", 26, berlin),
        ["2026-10-25T00:00:00+02:00,25", "2026-10-26T00:00:00+01:00,1"]
    );
    // Here midnight itself is skipped, and later repeated.
    let havana = "--window 1d --tz America/Havana";
    assert_eq!(hourly("2025-03-09T05:00Z", 23, havana), ["2025-03-09T01:00:00-04:00,23"]);
    assert_eq!(hourly("2025-11-02T04:00Z", 25, havana), ["2025-11-02T00:00:00-04:00,25"]);
}

#[test]
fn an_hour_is_always_an_hour_and_starts_when_the_zone_s_does() {
    assert_eq!(
        hourly("2026-10-25T00:00Z", 2, "--window 1h --tz Europe/Berlin"),
        ["2026-10-25T02:00:00+02:00,1", "2026-10-25T02:00:00+01:00,1"]
    );
    assert_eq!(
        hourly("2026-01-01T00:00Z", 1, "--window 1h --tz Asia/Kolkata"),
        ["2026-01-01T05:00:00+05:30,1"]
    );
}

#[test]
fn no_window_starts_in_an_hour_that_was_skipped() {
    assert_eq!(
        hourly("2026-03-29T00:00Z", 2, "--window 2h/1h --tz Europe/Berlin"),
        [
            "2026-03-29T00:00:00+01:00,1",
            "2026-03-29T01:00:00+01:00,1",
            "2026-03-29T03:00:00+02:00,1"
        ]
    );
}

#[test]
fn weeks_start_on_monday_and_months_on_the_first() {
    assert_eq!(
        hourly("2026-12-27T00:00Z", 48, "--window 1w"),
        ["2026-12-21T00:00:00Z,24", "2026-12-28T00:00:00Z,24"]
    );
    assert_eq!(
        hourly("2024-02-01T05:00Z", 24 * 61, "--window 1mo --tz America/New_York"),
        [
            "2024-02-01T00:00:00-05:00,696",
            "2024-03-01T00:00:00-05:00,743",
            "2024-04-01T00:00:00-04:00,25"
        ]
    );
    assert_eq!(hourly("1969-11-30T23:00Z", 2, "--window 3mo"), ["1969-10-01T00:00:00Z,2"]);
    let dir = Sandbox::new();
    dir.run("tuplekit count --window 1w/1d").expect_code(2).expect_stderr(&["7d/1d"]);
    dir.run("tuplekit count --window 1d --tz Berlin")
        .expect_code(2)
        .expect_stderr(&["Europe/Berlin"]);
}

#[test]
fn a_time_with_no_offset_is_in_the_zone_and_a_report_s_name_keeps_its_sign() {
    let dir = Sandbox::new();
    dir.write("in.csv", "t\n2026-07-01 23:30:00\n2026-07-02T03:30:00Z\n");
    dir.ok("tuplekit summarize --count --window 1d --time t --tz America/New_York --out r in.csv");
    assert_eq!(
        dir.read("r/20260701T000000-0400.csv"),
        "window,count\n2026-07-01T00:00:00-04:00,2\n"
    );
}

#[test]
fn with_lag_end_no_row_of_a_pipe_is_late() {
    let dir = Sandbox::new();
    // The pause is longer than a window would otherwise stay open.
    let rows = "(printf 't\\n1\\n500\\n'; sleep 0.7; echo 2)";
    let job = "tuplekit summarize --count --window 1m --time t --lag end";
    assert_eq!(
        dir.ok(&format!("{rows} | {job}")),
        "window,count\n1970-01-01T00:00:00Z,2\n1970-01-01T00:08:00Z,1\n"
    );
}

#[test]
fn a_window_of_many_panes_equals_the_total_of_its_rows() {
    const FIGURES: &str = "--count --sum v --min v --max v --stddev v --median v --distinct v";
    let dir = Sandbox::new();
    let mut rng = fastrand::Rng::with_seed(5);
    let (mut rows, mut by_window) = ("t,k,v\n".to_owned(), "start,k,v\n".to_owned());
    for _ in 0..300 {
        let time = rng.i64(100..200) + 300 * rng.i64(0..2);
        let cell = if rng.u8(..9) == 0 { String::new() } else { format!("{}.5", rng.i8(-9..9)) };
        let rest = format!("{},{cell}\n", rng.u8(..) % 12 * rng.u8(..2));
        rows += &format!("{time},{rest}");
        for start in (time - 49..=time).filter(|start| start % 2 == 0) {
            by_window += &format!("{},{rest}", jiff::Timestamp::from_second(start).unwrap());
        }
    }
    dir.write("in.csv", rows);
    dir.write("by-window.csv", by_window);
    let rows = |script: &str| csv_rows(&dir.ok(script)).split_off(1);
    assert_eq!(
        rows(&format!("tuplekit summarize --by k {FIGURES} --window 50s/2s --time t in.csv")),
        rows(&format!("tuplekit summarize --total --by start,k {FIGURES} by-window.csv"))
    );
}
