//! Times as files write them.

use crate::common::Sandbox;
use jiff::tz::TimeZone;

const BY_DAY: &str = "TZ=Asia/Tokyo tuplekit count --by k --window 1d --time t";

#[test]
fn dates_times_without_an_offset_and_finer_epochs_are_read() {
    let dir = Sandbox::new();
    for (options, first, last) in [
        ("", "2026-02-26", "2026-02-26 23:59:59.999"),
        ("", "2026-02-26T00:00", "2026-02-26T23:59:59"),
        ("--time-format epoch-ms", "1772064000000", "1772150399999"),
        ("--time-format epoch-us", "1772064000000000", "1772150399999999"),
        ("--time-format epoch-ns", "1772064000000000000", "1772150399999999999"),
        ("--time-format %Y%m%d", "20260226", "20260226"),
    ] {
        dir.write("in.csv", format!("t,k\n{first},a\n{last},a\n"));
        for script in [
            format!("{BY_DAY} {options} in.csv"),
            format!("tuplekit scheme in.csv | {BY_DAY} {options}"),
        ] {
            assert_eq!(dir.ok(&script), "window,k,count\n2026-02-26T00:00:00Z,a,2\n", "{first}");
        }
    }
}

#[test]
fn an_epoch_in_a_finer_unit_gets_the_name_of_its_format() {
    let dir = Sandbox::new();
    for (zeros, format) in [("000", "epoch-ms"), ("000000", "epoch-us"), ("000000000", "epoch-ns")]
    {
        dir.write("in.csv", format!("t,k\n1772064000{zeros},a\n"));
        dir.run(&format!("{BY_DAY} in.csv"))
            .expect_code(1)
            .expect_stderr(&["--time-format", format]);
    }
}

#[test]
fn a_format_with_no_year_takes_the_latest_that_is_not_in_the_future() {
    let dir = Sandbox::new();
    let today = TimeZone::UTC.to_datetime(jiff::Timestamp::now()).date();
    for days_ago in [1, 200, 360] {
        let day = today.checked_sub(jiff::Span::new().days(days_ago)).unwrap();
        dir.write("in.csv", format!("t,k\n{} 10:00:00,a\n", day.strftime("%b %e")));
        let counted = dir.ok(&format!("{BY_DAY} --time-format '%b %e %T' in.csv"));
        assert_eq!(counted, format!("window,k,count\n{day}T00:00:00Z,a,1\n"));
    }
}

#[test]
fn a_first_time_that_may_be_a_date_or_seconds_gets_a_message() {
    let dir = Sandbox::new();
    dir.write("dates.csv", "t,k\n20240301,a\n5,a\n");
    dir.write("seconds.csv", "t,k\n5,a\n20240301,a\n");
    for stage in
        [BY_DAY, "tuplekit map --set 'e = epoch(t)'", "tuplekit filter --if 'epoch(t) > 0'"]
    {
        for block in [4, 1000] {
            let script = format!("TUPLEKIT_BLOCK_SIZE={block} {stage} -j 3");
            dir.run(&format!("{script} dates.csv --bad-rows skip"))
                .expect_code(1)
                .expect_stderr(&["line 2", "%Y%m%d", "%s"]);
            dir.ok(&format!("{script} seconds.csv"));
        }
    }
    assert!(dir.ok(&format!("{BY_DAY} dates.csv --time-format %s")).contains("1970-08-23"));
}
