//! `--window`, by event time and by arrival.

mod late;

use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::common::{Sandbox, csv_rows};

const BY_MINUTE: &str = "count --by k --window 1m --time t";

fn label(millisecond: i64) -> String {
    jiff::Timestamp::from_millisecond(millisecond).unwrap().to_string()
}

/// Rows of a time in milliseconds, a key and a value, as a table with times in seconds.
/// With three decimals, a live stream would wait to see whether the dot groups thousands.
fn table(events: &[(i64, u8, i64)]) -> String {
    let row = |&(time, key, value): &(i64, u8, i64)| {
        format!("{:.4},k{key},{value}\n", time as f64 / 1000.0)
    };
    String::from("t,k,v\n") + &events.iter().map(row).collect::<String>()
}

/// Each row is added to every window that holds it, one at a time.
fn sums_by_window(events: &[(i64, u8, i64)], size: i64, slide: i64) -> String {
    let mut groups: BTreeMap<_, (u64, i64)> = BTreeMap::new();
    for &(time, key, value) in events {
        let mut start = time.div_euclid(slide) * slide;
        while time < start + size {
            let (count, sum) = groups.entry((start, key)).or_default();
            (*count, *sum) = (*count + 1, *sum + value);
            start -= slide;
        }
    }
    let rows = groups
        .iter()
        .map(|((start, key), (count, sum))| format!("{},k{key},{count},{sum}\n", label(*start)));
    String::from("window,k,count,v_sum\n") + &rows.collect::<String>()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 48,
        rng_seed: RngSeed::Fixed(6),
        failure_persistence: None,
        max_shrink_iters: 200,
        ..ProptestConfig::default()
    })]

    /// Times are on a grid of 250 ms, or one millisecond before it, so that many touch an edge.
    #[test]
    fn windows_of_any_shape_agree_with_arithmetic_at_any_parallelism(
        events in prop::collection::vec((-200..200i64, 0..2i64, 0..4u8, -99..99i64), 0..300),
        slide in 1..20i64,
        overlap in prop_oneof![Just(0i64), 1..40i64],
        tasks in 1..9usize,
        files in 1..5usize,
        grouping in prop::sample::select(&["", "--grouping shuffle", "--grouping fields:k"][..]),
        joint in prop::sample::select(&["then", "| tuplekit"][..]),
    ) {
        let events: Vec<_> = events.iter().map(|&(step, early, key, value)| (step * 250 - early, key, value)).collect();
        let (size, slide) = ((slide + overlap) * 250, slide * 250);
        let dir = Sandbox::new();
        for file in 0..files {
            let share: Vec<_> = events.iter().copied().skip(file).step_by(files).collect();
            dir.write(format!("in/{file}.csv"), table(&share));
        }
        let script = format!(
            "tuplekit scheme in {joint} summarize --by k --count --sum v --window {size}ms/{slide}ms --time t -j {tasks} {grouping}"
        );
        prop_assert_eq!(dir.ok(&script), sums_by_window(&events, size, slide), "{}", script);
    }
}

#[test]
fn a_stream_whose_disorder_is_within_the_lag_has_no_late_row() {
    let mut rng = fastrand::Rng::with_seed(1);
    let events: Vec<_> =
        (0..150_000).map(|step| (step * 20 - rng.i64(0..=5000), rng.u8(..3), 1)).collect();
    let dir = Sandbox::new();
    dir.write("in.csv", table(&events));
    let expected = sums_by_window(&events, 30_000, 20_000);
    for tasks in [1, 4] {
        let script = format!(
            "cat in.csv | tuplekit summarize --by k --count --sum v --window 30s/20s --time t --lag 5s -j {tasks}"
        );
        assert!(dir.ok(&script) == expected, "{script}");
    }
}

#[test]
fn finite_input_has_no_late_row_whatever_its_order() {
    let events: Vec<_> = (0..150_000).rev().map(|step| (step * 20, 0, 1)).collect();
    let dir = Sandbox::new();
    dir.write("source/1.csv", table(&events[..1000]));
    dir.write("source/2.csv", table(&events[1000..]));
    dir.write("all.csv", table(&events));
    let stage = "summarize --by k --count --sum v --window 1m --time t";
    for script in [
        format!("tuplekit {stage} < all.csv"),
        format!("tuplekit watch source --once --settle 0s | tuplekit {stage}"),
    ] {
        assert!(dir.ok(&script) == sums_by_window(&events, 60_000, 60_000), "{script}");
    }
}

#[test]
fn times_are_epoch_seconds_rfc_3339_or_of_a_given_format() {
    let dir = Sandbox::new();
    let expected = "window,k,count\n2017-06-07T07:41:00Z,a,3\n";
    dir.write(
        "usual.csv",
        "t,k\n1496821304.5,a\n2017-06-07T07:41:00Z,a\n2017-06-07T15:41:59.9999+08:00,a\n",
    );
    assert_eq!(dir.ok(&format!("tuplekit {BY_MINUTE} usual.csv")), expected);
    for (format, time) in [
        ("%d/%b/%Y:%T %z", "07/Jun/2017:09:41:44 +0200"),
        ("%F %R", "2017-06-07 07:41"),
        ("%F %R %Q", "2017-06-07 03:41 America/New_York"),
        ("%s", "1496821304"),
    ] {
        dir.write("other.csv", String::from("t,k\n") + &format!("{time},a\n").repeat(3));
        let script =
            format!("TZ=Asia/Tokyo tuplekit {BY_MINUTE} --time-format '{format}' other.csv");
        assert_eq!(dir.ok(&script), expected);
    }
}

#[test]
fn a_time_that_cannot_be_read_is_a_bad_row() {
    let dir = Sandbox::new();
    dir.write("in.csv", "t,k\n5,a\nnoon,a\n,a\n1e30,a\n");
    let script = format!("tuplekit {BY_MINUTE} in.csv");
    dir.run(&script).expect_code(1).expect_stderr(&["line 3", "noon", "--time-format"]);
    dir.run(&format!("{script} --bad-rows skip"))
        .expect_code(0)
        .expect_stdout("window,k,count\n1970-01-01T00:00:00Z,a,1\n")
        .expect_stderr(&["3 bad rows"]);
}

#[test]
fn without_a_time_field_windows_close_by_the_clock() {
    let dir = Sandbox::new();
    let before = jiff::Timestamp::now().as_millisecond();
    let mut count = dir.pipeline(&["tuplekit count --window 100ms"]);
    count.feed("a a\n");
    count.wait_for_stdout(",a,2\n");
    let rows = csv_rows(&count.finish().expect_code(0).expect_silence().stdout);
    let start = rows[1][0].parse::<jiff::Timestamp>().unwrap().as_millisecond();
    assert!(rows.len() == 2 && start % 100 == 0, "{rows:?}");
    assert!((before - 100..jiff::Timestamp::now().as_millisecond()).contains(&start), "{rows:?}");
}

#[test]
fn top_and_out_apply_to_each_window() {
    let dir = Sandbox::new();
    dir.write("in.csv", "t,k\n1,a\n2,b\n3,b\n181,a\n");
    assert_eq!(dir.ok(&format!("tuplekit {BY_MINUTE} --top 1 --out reports in.csv")), "");
    assert_eq!(dir.list("reports"), ["19700101T000000Z.csv", "19700101T000300Z.csv"]);
    assert_eq!(
        dir.read("reports/19700101T000000Z.csv"),
        "window,k,count\n1970-01-01T00:00:00Z,b,2\n"
    );
}

#[test]
fn a_file_is_finished_once_all_its_windows_are_printed() {
    let dir = Sandbox::new();
    dir.write("source/1.csv", "t,k\n5,a\n");
    let watch =
        dir.pipeline(&["tuplekit watch source --settle 0s", &format!("tuplekit {BY_MINUTE}")]);
    watch.wait_until("the first file to be taken", || dir.list("source").is_empty());
    dir.deliver("source/2.csv", "t,k\n6,a\n65,a\n");
    watch.wait_until("the first file to be finished", || dir.exists("finished/1.csv"));
    watch.wait_for_stdout("00:00:00Z,a,2\n");
    assert_eq!(dir.list("finished"), ["1.csv"]);
    let outcome = watch.stop().expect_code(0).expect_silence();
    assert!(outcome.stdout.ends_with("00:01:00Z,a,1\n"), "{outcome}");
    assert_eq!(dir.list("finished"), ["1.csv", "2.csv"]);
}

#[test]
fn options_that_make_no_sense_are_usage_errors() {
    let dir = Sandbox::new();
    for (options, word) in [
        ("--window 0s", "at least"),
        ("--window 10s/1m", "slide"),
        ("--window 1m --every 1s", "--every"),
        ("--time t", "--window"),
        ("--window 1m --time t --time-format '%T'", "year"),
        ("--window 1m --time t --time-format '%F %T %Z'", "%Z"),
        ("--window 1m --lag 1s", "--time"),
    ] {
        dir.run(&format!("tuplekit count {options}")).expect_code(2).expect_stderr(&[word]);
    }
}

#[test]
#[ignore = "needs python3 with duckdb"]
fn windows_agree_with_duckdb_on_shuffled_sensor_lines() {
    let dir = Sandbox::new();
    let mut lines = crate::common::streams::sensor_lines(30_000);
    fastrand::Rng::with_seed(1).shuffle(&mut lines);
    dir.write("sensor.log", lines.join("\n"));
    dir.copy_in("examples/sensor.toml", "sensor.toml");
    for (size, slide) in [(60, 60), (60, 10), (50, 15)] {
        let query = format!(
            "select strftime(make_timestamp(start * 1000000), '%Y-%m-%dT%H:%M:%SZ'), column02,
                    count(*), avg(column20), max(column11), median(column20), stddev_samp(column20)
             from read_csv('sensor.log', delim = ' ', header = false)
             join range(1496820000, 1496830000, {slide}) as windows(start)
               on column23 >= start and column23 < start + {size}
             group by all order by 1, 2"
        );
        dir.write("query.sql", format!("copy ({query}) to 'expected.csv'"));
        dir.ok(r#"python3 -c 'import duckdb; duckdb.sql(open("query.sql").read())'"#);
        let expected = csv_rows(&dir.read("expected.csv"));
        let actual = csv_rows(&dir.ok(&format!(
            "tuplekit scheme --def sensor.toml sensor.log | tuplekit summarize --by uwb_id --count --mean heart_rate --max x \\
                 --median heart_rate --stddev heart_rate --window {size}s/{slide}s --time server_accept_time_s"
        )));
        assert!(actual.len() == expected.len() && actual.len() > 250, "{} rows", actual.len());
        for (ours, theirs) in actual.iter().zip(&expected).skip(1) {
            let is_close = |(a, b): (&String, &String)| {
                a == b || (a.parse::<f64>().unwrap() - b.parse::<f64>().unwrap()).abs() < 1e-6
            };
            assert!(
                ours[..3] == theirs[..3] && ours.iter().zip(theirs).all(is_close),
                "{ours:?} {theirs:?}"
            );
        }
    }
}
