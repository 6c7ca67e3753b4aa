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

#[test]
fn a_date_in_any_spelling_is_that_time() {
    let dir = Sandbox::new();
    let spellings = [
        ("2026/03/01", "03-01T00:00"),
        ("1 Mar 2026", "03-01T00:00"),
        ("March 1st, 2026 2:30 PM", "03-01T14:30"),
        ("01-Mar-26 12:05 am", "03-01T00:05"),
        ("01.03.2026 14:30", "03-01T14:30"),
        ("2026年3月1日", "03-01T00:00"),
        ("Sun, 01 Mar 2026 14:30:00 +0200", "03-01T12:30"),
        ("2026-03-01 09:00:00 UTC", "03-01T09:00"),
        ("13/03/26 9:00 GMT", "03-13T09:00"),
    ];
    dir.write(
        "in",
        String::from_iter(spellings.map(|(cell, _)| format!("{{\"t\":\"{cell}\"}}\n"))),
    );
    assert_eq!(
        dir.ok("tuplekit map --set \"t = strftime(t, '%FT%R')\" --to lines < in"),
        String::from_iter(spellings.map(|(_, time)| format!("2026-{time}\n")))
    );
    dir.write("in", "t\n1 Jan 69\n1 Jan 68\n");
    assert_eq!(
        dir.ok("tuplekit summarize --min t --max t --to lines < in"),
        "1969-01-01\t2068-01-01\n"
    );
}

#[test]
fn day_or_month_first_is_what_the_column_shows_or_a_message() {
    let dir = Sandbox::new();
    dir.write("doubt.csv", "t,k\n01/03/2026,a\n02/04/2026,a\n");
    dir.write("shown.csv", "t,k\n01/03/2026,a\n01/13/2026,a\n");
    dir.write("both.csv", "t,k\n13/01/2026,a\n01/13/2026,a\n");
    let by_month = "tuplekit count --by k --window 1mo --time t --to lines";
    assert_eq!(dir.ok(&format!("{by_month} shown.csv")), "2026-01-01T00:00:00Z\ta\t2\n");
    dir.run(&format!("{by_month} both.csv"))
        .expect_code(1)
        .expect_stderr(&["line 3", "01/13/2026"]);
    for stage in [by_month, "tuplekit sort --by t", "tuplekit filter --where 't > 2026-02'"] {
        dir.run(&format!("{stage} --bad-rows skip doubt.csv")).expect_code(1).expect_stderr(&[
            "01/03/2026",
            "--day-first",
            "--month-first",
        ]);
    }
    for (test, kept) in [
        ("--where 't = 01/03/2026'", "01/03/2026"),
        ("--day-first --where 't >= 2026-04'", "02/04/2026"),
        ("--day-first --where 't > 15/03/2026'", "02/04/2026"),
        ("--month-first --if \"t IN ('2026-01-03', 'x')\"", "01/03/2026"),
    ] {
        assert_eq!(
            dir.ok(&format!("tuplekit filter {test} < doubt.csv")),
            format!("t,k\n{kept},a\n")
        );
    }
}

#[test]
fn the_first_and_the_last_time_say_as_much_as_the_cells() {
    let dir = Sandbox::new();
    let extremes = |cells: &str| {
        dir.write("in", format!("t\n{cells}\n"));
        dir.run("tuplekit summarize --min t --max t --to lines < in")
    };
    extremes("2026-03-13\n28.02.2026\nNA").expect_stdout("2026-02-28\t2026-03-13\n");
    extremes("2026-03-13\n2026-03-13 08:00:00.5")
        .expect_stdout("2026-03-13T00:00:00\t2026-03-13T08:00:00.5\n");
    extremes("2026-03-13T01:00+02:00\n2026-03-12T23:30Z")
        .expect_stdout("2026-03-12T23:00:00Z\t2026-03-12T23:30:00Z\n");
    extremes("2026-03-13\n7").expect_code(1).expect_stderr(&["times and numbers"]);
}

#[test]
fn day_numbers_short_years_and_abbreviations_are_not_guessed() {
    let dir = Sandbox::new();
    dir.write("in.csv", "t,k\n46082,a\n46082.75,a\n");
    dir.run(&format!("{BY_DAY} in.csv"))
        .expect_code(1)
        .expect_stderr(&["46082", "--time-format excel"]);
    assert!(
        dir.ok(&format!("{BY_DAY} --time-format excel in.csv"))
            .ends_with("2026-03-01T00:00:00Z,a,2\n")
    );
    dir.write("in.csv", "t,k\n13/03/26,a\n");
    dir.run(&format!("{BY_DAY} --time-format %d/%m/%Y in.csv"))
        .expect_code(1)
        .expect_stderr(&["%y"]);
    // That night has half past two twice.
    dir.write("in.csv", "t,k\n2026-10-25 02:30 CEST,a\n2026-10-25 02:30 CET,a\n");
    let by_hour = "tuplekit count --by k --window 1h --time t --to lines in.csv --tz";
    assert_eq!(
        dir.ok(&format!("{by_hour} Europe/Berlin")),
        "2026-10-25T02:00:00+02:00\ta\t1\n2026-10-25T02:00:00+01:00\ta\t1\n"
    );
    dir.run(&format!("{by_hour} Asia/Tokyo")).expect_code(1).expect_stderr(&["CEST", "--tz"]);
}

#[test]
fn a_duration_is_read_by_seconds() {
    let dir = Sandbox::new();
    dir.write("in", "k,d\na,36:00:00\nb,0:01:30.5\nc,1h 30m\nd,\n");
    let seconds = "tuplekit map --set 's = seconds(d)' --select s --to lines < in";
    assert_eq!(dir.ok(seconds), "129600\n90.5\n5400\n\n");
    dir.run("tuplekit summarize --sum d < in").expect_code(1).expect_stderr(&["seconds(d)"]);
}

#[test]
fn a_date_equals_its_other_spellings_and_na_is_no_date() {
    let dir = Sandbox::new();
    dir.write("in", "t,k\n2026-03-01,a\nNA,b\n01.03.2026,c\n2 Mar 2026,d\n");
    for (test, kept) in [
        ("--where 't = 1 Mar 2026'", "a\nc\n"),
        ("--where 't != 2026-03-01'", "b\nd\n"),
        ("--where 't > 2026-03-01'", "d\n"),
        ("--if 'epoch(t) IS NULL'", "b\n"),
    ] {
        let script = format!("tuplekit filter {test} < in then map --select k --to lines");
        assert_eq!(dir.ok(&script), kept, "{test}");
    }
}

#[test]
fn times_with_offsets_are_compared_and_sorted_as_instants() {
    let dir = Sandbox::new();
    let table = "k,t\nc,2026-11-01T01:10:00-05:00\na,2026-11-01T01:30:00-04:00\n\
                 e,2026-11-01T06:20:00.50Z\nd,2026-11-01 01:20 -0500\nb,1 Nov 2026 07:00 +0100\n";
    dir.write("in", table);
    for (stage, kept) in [
        ("sort --by t", "abcde"),
        ("filter --where 't > 2026-11-01T06:00:00Z'", "ced"),
        ("filter --if \"t <= '2026-11-01T01:00:00-0500'\"", "ab"),
        ("filter --if \"t IN ('2026-11-01T06:10:00Z', '2026-11-01T06:20:00.5Z')\"", "ce"),
        ("map --set \"u = '2026-11-01T06:15:00Z'\" then filter --if 't > u'", "ed"),
        // With no offset, it is held against their clocks.
        ("filter --where 't < 2026-11-01 02:00'", "cad"),
    ] {
        let script = format!("tuplekit {stage} then map --select k --to lines < in");
        assert_eq!(dir.ok(&script).replace('\n', ""), kept, "{stage}");
    }
}

#[test]
fn an_abbreviation_needs_its_zone_wherever_times_are_ordered() {
    let dir = Sandbox::new();
    dir.write("in", "d\n2026-03-01 10:00 CET\n");
    for stage in ["sort --by d", "filter --where 'd > 2026-03-01'", "summarize --max d"] {
        dir.run(&format!("tuplekit {stage} < in")).expect_code(1).expect_stderr(&["CET", "zones"]);
    }
    let latest = dir.ok("tuplekit summarize --max d --tz Europe/Berlin < in");
    assert_eq!(latest, "d_max\n2026-03-01T09:00:00Z\n");
    dir.run("tuplekit count --tz Europe/Berlin < in").expect_code(2).expect_stderr(&["--window"]);
}

#[test]
fn what_is_no_date_cannot_be_ordered_against_one() {
    let dir = Sandbox::new();
    for cell in ["20260210", "31.02.2026", "TBD", "Feb-26", "1 avr. 2026"] {
        dir.write("in", format!("d\n{cell}\n"));
        for date in ["2026-03-01", "2026-03"] {
            dir.run(&format!("tuplekit filter --where 'd >= {date}' < in"))
                .expect_code(1)
                .expect_stderr(&[cell, "not a date"]);
        }
        assert_eq!(
            dir.ok("tuplekit filter --where 'd != 2026-03-01' < in"),
            format!("d\n{cell}\n")
        );
    }
    dir.write("in", "k,d\na,1.3.26\nb,28.2.26\nc,2026-04\nd,\ne,NA\nf,2025\n");
    let kept = dir.ok("tuplekit filter --where 'd >= 2026-03-01' < in");
    assert_eq!(kept, "k,d\na,1.3.26\nc,2026-04\n");
    dir.write("in", "id\n2026-0041\n2026-0043\n");
    assert_eq!(dir.ok("tuplekit filter --where 'id > 2026-0042' < in"), "id\n2026-0043\n");
}

#[test]
fn a_time_equals_itself_with_more_zeros_and_a_date_its_midnight() {
    let dir = Sandbox::new();
    let equal =
        ["2026-01-31", "2026-01-31T00:00:00", "2026-01-31 00:00:00.000", "31 Jan 2026 0:00"];
    let rows = equal.map(|time| format!("same,{time},2026-01-31\n")).concat();
    let others = "late,2026-01-31T00:00:01,2026-01-31\nearly,2026-01-30T23:50,2026-01-31\n";
    dir.write("in.csv", format!("k,t,day\n{rows}same,2026-01-31T00:00:00Z,2026-01-31\n{others}"));
    for (condition, expected) in [
        ("t = '2026-01-31'", "same,5\n"),
        ("t = '2026-01-31 00:00'", "same,5\n"),
        ("t IN ('2026-01-31', '2026-01-30T23:50:00')", "same,5\nearly,1\n"),
        ("t BETWEEN '2026-01-01' AND '2026-01-31'", "same,5\nearly,1\n"),
        ("t > '2026-01-31'", "late,1\n"),
        ("t = day", "same,5\n"),
    ] {
        let script =
            format!("tuplekit filter --if \"{condition}\" then count --by k --no-header < in.csv");
        assert_eq!(dir.ok(&script), expected, "{condition}");
    }
}

#[test]
fn times_of_day_durations_and_months_are_ordered_by_value() {
    let dir = Sandbox::new();
    for values in [
        ["8:15", "09:00:30", "10:30", "13:00"],
        ["12:10 AM", "9:00 AM", "12:05 PM", "1:00 PM"],
        ["8:00", "23:59", "36:00", "120:30"],
        ["Dec 2025", "January 2026", "Feb-2026", "Apr 2026"],
    ] {
        let [a, b, c, d] = values;
        dir.write("in.csv", format!("k,t,limit\nc,{c},{c}\na,{a},{c}\nd,{d},{c}\nb,{b},{c}\n"));
        let keys =
            |stage: &str| dir.ok(&format!("tuplekit {stage} --no-header < in.csv | cut -c1"));
        assert_eq!(keys("sort --by t"), "a\nb\nc\nd\n", "{values:?}");
        assert_eq!(keys(&format!("filter --where 't < {c}'")), "a\nb\n", "{values:?}");
        assert_eq!(keys("filter --if 't >= \"limit\"'"), "c\nd\n", "{values:?}");
    }
}
