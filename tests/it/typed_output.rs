//! `--to xlsx` and `--to parquet`: values keep their types, and files are finished only once the
//! result is whole.

use crate::common::Sandbox;

const FORMATS: &[&str] = &[
    "xlsx",
    #[cfg(feature = "parquet")]
    "parquet",
];
const ORDERS: &str = "time,code,paid\n\
    2026-03-28T12:00:00Z,007,0.1\n\
    2026-03-28T13:00:00Z,007,0.25\n\
    2026-03-29T23:00:00Z,=1+1,12345678901234567890.5\n";
const BY_DAY: &str = "summarize --window 1d --time time --tz Europe/Berlin --by code --count \
    --sum paid --mean paid";

/// What other programs make of a stage's result for a table.
fn read_by_others(table: &str, stage: &str, format: &str) -> Vec<String> {
    let dir = Sandbox::new();
    dir.copy_in("tests/scripts/read_typed.py", "read.py");
    dir.write("table.csv", table);
    dir.ok(&format!("tuplekit {stage} --to {format} < table.csv > out.{format}"));
    dir.ok(&format!("python3 read.py out.{format}")).lines().map(String::from).collect()
}

#[test]
#[cfg(feature = "parquet")]
#[ignore = "needs DuckDB, polars and pyarrow"]
fn parquet_has_integers_decimals_timestamps_and_text() {
    let expected = [
        "window|timestamp[us, tz=UTC]|2026-03-27 23:00:00+00:00|2026-03-29 22:00:00+00:00",
        "code|string|007|=1+1",
        "count|int64|2|1",
        "paid_sum|decimal128(38, 9)|0.350000000|12345678901234567890.500000000",
        "paid_mean|double|0.175|1.2345678901234567e+19",
    ];
    assert_eq!(read_by_others(ORDERS, BY_DAY, "parquet"), expected);

    let long = "7".repeat(40);
    let table = format!("id,wide,far,long,text\n-3,{0},1e300,{long},1\n,1,2,1,\n", u64::MAX);
    let stage = "scheme --from csv --fields id:int,wide:int,far:float,long:int,text";
    let expected = [
        "id|int64|-3|None".to_owned(),
        format!("wide|decimal128(38, 0)|{}|1", u64::MAX),
        "far|double|1e+300|2.0".to_owned(),
        format!("long|string|{long}|1"),
        "text|string|1|None".to_owned(),
    ];
    assert_eq!(read_by_others(&table, stage, "parquet"), expected);
}

#[test]
#[ignore = "needs openpyxl"]
fn a_workbook_has_numbers_dates_and_text_under_a_frozen_header() {
    let expected = [
        "A2 A1:E3 True",
        "window|d:2026-03-28 00:00:00|d:2026-03-30 00:00:00",
        "code|s:007|s:=1+1",
        "count|n:2|n:1",
        "paid_sum|n:0.35|s:12345678901234567890.5",
    ];
    assert_eq!(read_by_others(ORDERS, BY_DAY, "xlsx")[..5], expected);

    let table = "zip;card;phone;price;day;name\n\
        01067;4111111111111111;+4930123;19,90;01.03.2026;Zoë\n\
        80331;5;12;1.200,00;;=A1\n";
    let expected = [
        "zip|s:01067|s:80331",
        "card|s:4111111111111111|s:5",
        "phone|s:+4930123|s:12",
        "price|n:19.9|n:1200",
        "day|d:2026-03-01 00:00:00|n:None",
        "name|s:Zoë|s:=A1",
    ];
    assert_eq!(read_by_others(table, "scheme", "xlsx")[1..], expected);
}

#[test]
fn files_are_finished_once_the_result_is_whole_and_one_that_fails_is_not_in_it() {
    for format in FORMATS {
        let dir = Sandbox::new();
        dir.write("source/a", "k,x\n007,1\n");
        dir.write("source/b", "Y,K\n2,=b\n");
        let script = format!("tuplekit watch source --once --settle 0s then scheme --to {format}");
        dir.run(&format!("{script} > /dev/full")).expect_code(3);
        assert_eq!(dir.list("source"), ["a", "b"]);
        dir.write("source/c", "k,x\nc,1\nc\n");
        dir.run(&format!("{script} > all")).expect_code(1);
        assert_eq!(
            dir.ok("tuplekit scheme --no-formula-guard < all"),
            "file,k,x,Y\na,007,1,\nb,=b,,2\n"
        );
        assert_eq!(dir.list("finished"), ["a", "b"]);
    }
}

#[test]
fn out_writes_one_for_each_file_and_knows_a_replay() {
    for format in FORMATS {
        let dir = Sandbox::new();
        for _ in 0..2 {
            dir.write("source/a", "w w");
            dir.ok(&format!(
                "rm -rf finished
                tuplekit watch source --once --settle 0s then count --to {format} --out r"
            ));
        }
        assert_eq!(dir.list("r"), [format!("a.{format}")]);
        assert_eq!(dir.ok("tuplekit summarize --total r"), "word,count\nw,2\n");
    }
}

#[test]
fn what_a_sheet_cannot_hold_is_an_error_and_nothing_is_acked() {
    let dir = Sandbox::new();
    for (content, limit) in
        [("x\n".repeat(1 << 20), "1,048,576 rows"), ("x".repeat(32_768), "32,767")]
    {
        dir.write("source/a", "w");
        dir.write("source/b", content);
        let run = dir.run("tuplekit watch source --once --settle 0s --to xlsx");
        run.expect_code(3).expect_stdout("").expect_stderr(&[limit]);
        assert_eq!(dir.list("source"), ["a", "b"]);
    }
}

#[test]
fn where_it_would_be_spoilt_it_is_a_usage_error() {
    for format in FORMATS {
        let dir = Sandbox::new();
        dir.write("in/a", "w");
        let shown = dir.on_terminal(&format!("tuplekit count in --to {format}")).expect_code(2);
        assert!(shown.stdout.contains("terminal"), "{shown}");
        for (command, word) in [
            ("echo old > all; tuplekit count in >> all", "content"),
            ("tuplekit count in --bom", "--bom"),
            ("tuplekit count in --title x", "--title"),
            ("tuplekit watch in then count", "--once"),
            ("tuplekit tail in/a --once --out r", "appends"),
        ] {
            dir.run(&format!("{command} --to {format}")).expect_code(2).expect_stderr(&[word]);
        }
    }
}

#[test]
fn status_heeds_or_refuses_the_options_for_output() {
    let dir = Sandbox::new();
    dir.write("in/a", "w");
    let header = dir.ok("tuplekit status in").lines().next().unwrap().to_owned();
    assert!(dir.ok("tuplekit status in --bom").starts_with(&format!("\u{FEFF}{header}")));
    assert!(!dir.ok("tuplekit status in --no-header").contains(&header));
    assert!(dir.ok("tuplekit status in --to xlsx | tuplekit scheme").starts_with(&header));
    dir.run("tuplekit status in --out r").expect_code(2).expect_stderr(&["--out"]);
}

#[test]
fn a_url_is_never_taken_for_a_path() {
    let dir = Sandbox::new();
    dir.write("job.toml", "[stages.a]\nrun = 'count job.toml --out s3://bucket/x'");
    for command in [
        "count job.toml --out s3://bucket/x",
        "count job.toml --total --state gs://bucket",
        "count https://127.0.0.1/a.txt",
        "watch sftp://127.0.0.1/in --once then count",
        "tail 'file:///*.log' --once",
        "status s3://bucket",
        "run job.toml",
        "submit -- count hdfs://127.0.0.1/a",
    ] {
        dir.run(&format!("tuplekit {command}")).expect_code(2).expect_stderr(&["URL", "rclone"]);
    }
    assert_eq!(dir.tree("."), ["job.toml"]);
}

#[test]
fn keys_that_differ_only_in_a_last_zero_stay_text_in_a_workbook() {
    let dir = Sandbox::new();
    for (keys, read) in [(["1.1", "1.10"], ["1.1", "1.10"]), (["1.25", "1.50"], ["1.25", "1.5"])] {
        dir.write("a.csv", format!("task,hours\n{},2\n{},2\n", keys[0], keys[1]));
        dir.ok("tuplekit summarize --by task --sum hours --to xlsx < a.csv > a.xlsx");
        let tasks = dir.ok("tuplekit scheme --select task < a.xlsx");
        assert_eq!(Vec::from_iter(tasks.lines().skip(1)), read);
    }
}

#[test]
fn a_time_keeps_its_offset_and_a_text_its_apostrophe() {
    let table = "t,k\n2024-03-01T09:30:00+02:00,''=x\n2024-03-01T09:30:00-08:00,b\n";
    for format in FORMATS {
        let dir = Sandbox::new();
        dir.write("a.csv", table);
        dir.ok(&format!("tuplekit scheme --to {format} < a.csv > a"));
        assert_eq!(dir.ok("tuplekit scheme < a"), table, "{format}");
    }
}

#[test]
#[cfg(feature = "parquet")]
#[ignore = "needs DuckDB, polars, pyarrow and openpyxl"]
fn columns_from_parquet_keep_their_types() {
    let dir = Sandbox::new();
    dir.copy_in("tests/scripts/read_typed.py", "read.py");
    dir.ok(
        r#"python3 -c "import duckdb; duckdb.sql(input())" <<< "copy (select '12345' zip, 7 n, \
        1.5 d, 0.25::double f, timestamp '2024-03-01 09:30:00' t, date '1969-12-30' due, \
        true b) to 'a.parquet'""#,
    );
    let through = |format: &str| {
        dir.ok(&format!("tuplekit sort --by n --to {format} < a.parquet > b.{format}"));
        dir.ok(&format!("python3 read.py b.{format}"))
    };
    assert_eq!(
        through("parquet"),
        "zip|string|12345\nn|int64|7\nd|decimal128(38, 9)|1.500000000\nf|double|0.25\n\
         t|timestamp[us]|2024-03-01 09:30:00\ndue|date32[day]|1969-12-30\nb|bool|True\n"
    );
    assert!(through("xlsx").contains("zip|s:12345\nn|n:7\n"));
}
