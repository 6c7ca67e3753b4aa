//! `summarize`: merging counts, and statistics.

use crate::common::{Sandbox, csv_rows};

#[track_caller]
fn summarize(options: &str, table: &str) -> String {
    let dir = Sandbox::new();
    dir.write("in.csv", table);
    dir.ok(&format!("tuplekit summarize {options} < in.csv"))
}

#[test]
fn rows_that_agree_are_added_up_on_count() {
    let table = "word,lang,count\na,en,2\nb,en,5\na,en,1\na,fr,4\n";
    assert_eq!(summarize("", table), "word,lang,count\nb,en,5\na,fr,4\na,en,3\n");
    assert_eq!(summarize("--by word", table), "word,count\na,7\nb,5\n");
    assert_eq!(summarize("--top 1", table), "word,lang,count\nb,en,5\n");
    assert_eq!(summarize("--min-count 4 --sort key", table), "word,lang,count\na,fr,4\nb,en,5\n");
}

#[test]
fn without_a_count_column_each_row_is_one() {
    assert_eq!(summarize("", "a,b\nx,1\ny,2\nx,1\n"), "a,b,count\nx,1,2\ny,2,1\n");
}

#[test]
fn a_count_that_is_no_count_is_a_bad_row() {
    let dir = Sandbox::new();
    for count in ["many", "1.5", "-1"] {
        dir.write("in.csv", format!("word,count\na,1\nb,{count}\n"));
        dir.run("tuplekit summarize in.csv").expect_code(1).expect_stderr(&["line 3", count]);
    }
}

fn with_reports() -> Sandbox {
    let dir = Sandbox::new();
    dir.write("books/a.txt", "x y x");
    dir.write("books/b.txt", "y y z");
    dir.ok("tuplekit count books --out reports");
    dir
}

#[test]
fn old_reports_merge_into_a_total() {
    let dir = with_reports();
    assert_eq!(dir.ok("tuplekit summarize --total reports"), "word,count\ny,3\nx,2\nz,1\n");
    assert_eq!(
        dir.ok("tuplekit summarize --total --by file reports"),
        "file,count\nbooks/a.txt,3\nbooks/b.txt,3\n"
    );
}

#[test]
fn a_file_column_in_the_data_is_the_scope() {
    let dir = Sandbox::new();
    dir.write("old.csv", "file,word,count\na,x,1\na,y,2\nb,x,4\na,x,2\n");
    assert_eq!(dir.ok("tuplekit summarize old.csv"), "file,word,count\na,x,3\na,y,2\nb,x,4\n");
    assert_eq!(dir.ok("tuplekit summarize --top 1 old.csv"), "file,word,count\na,x,3\nb,x,4\n");
    assert_eq!(dir.ok("tuplekit summarize --sum count old.csv"), "file,count_sum\na,5\nb,4\n");
}

#[test]
fn a_total_is_not_merged_with_its_own_reports() {
    let dir = with_reports();
    dir.ok("tuplekit count books --total --out reports");
    let outcome =
        dir.run("tuplekit summarize --total reports").expect_stderr(&["total.csv", "file"]);
    assert!(outcome.code != 0 && !outcome.stdout.contains("y,6"), "{outcome}");
}

#[test]
fn columns_follow_the_order_of_the_options() {
    assert_eq!(
        summarize(
            "--max b --count --sum b,a --by k --percentile 25:a --min a --max a",
            "k,a,b\nx,1,10\nx,3,30\n"
        ),
        "k,b_max,count,b_sum,a_sum,a_p25,a_min,a_max\nx,30,2,40,4,1.5,1,3\n"
    );
}

#[test]
fn groups_are_ordered_by_value_only_when_every_key_is_a_number() {
    let table = "k,v\n10,1\n9,1\n-2.5,1\n";
    assert_eq!(summarize("--by k --sum v", table), "k,v_sum\n-2.5,1\n9,1\n10,1\n");
    assert_eq!(
        summarize("--by k --sum v", &format!("{table}x,1\n")),
        "k,v_sum\n-2.5,1\n10,1\n9,1\nx,1\n"
    );
}

#[test]
fn sums_are_exact_and_never_wrap() {
    assert_eq!(summarize("--sum v", "v\n0.1\n0.2\n"), "v_sum\n0.3\n");
    assert_eq!(summarize("--sum v", "v\n1e30\n0.001\n-1e30\n"), "v_sum\n0.001\n");
    let table = format!("v\n{}", format!("{}\n", i64::MAX).repeat(4));
    assert_eq!(summarize("--sum v", &table), format!("v_sum\n{}\n", i128::from(i64::MAX) * 4));
}

#[test]
fn one_value_has_no_sample_deviation() {
    assert_eq!(
        summarize("--stddev v --median v --percentile 100:v", "v\n2.50\n"),
        "v_stddev,v_median,v_p100\n,2.5,2.5\n"
    );
}

#[test]
fn statistics_are_for_each_file_unless_a_total_is_asked_for() {
    let dir = Sandbox::new();
    dir.write("a.csv", "v\n1\n2\n");
    dir.write("b.csv", "v\n9\n");
    assert_eq!(
        dir.ok("tuplekit summarize --mean v a.csv b.csv"),
        "file,v_mean\na.csv,1.5\nb.csv,9\n"
    );
    assert_eq!(
        dir.ok("tuplekit summarize --mean v --median v --total a.csv b.csv"),
        "v_mean,v_median\n4,2\n"
    );
}

#[test]
fn statistics_are_json_numbers_and_keys_are_text() {
    assert_eq!(
        summarize("--by k --count --mean v --stddev v --to jsonl", "k,v\n007,-0.5\n"),
        "{\"k\":\"007\",\"count\":1,\"v_mean\":-0.5,\"v_stddev\":null}\n"
    );
}

#[test]
fn a_value_that_is_no_number_makes_a_bad_row() {
    let dir = Sandbox::new();
    dir.write("in.csv", "a,b\n1,10\n2,inf\n4,20\n");
    for reader in
        ["summarize in.csv", "scheme in.csv then summarize", "scheme in.csv | tuplekit summarize"]
    {
        let script = format!("tuplekit {reader} --count --sum a,b");
        dir.run(&script)
            .expect_code(1)
            .expect_stdout("file,count,a_sum,b_sum\n")
            .expect_stderr(&["in.csv", "inf"]);
        dir.run(&format!("{script} --bad-rows skip"))
            .expect_code(0)
            .expect_stdout("file,count,a_sum,b_sum\nin.csv,2,5,30\n")
            .expect_stderr(&["inf"]);
    }
}

#[test]
fn options_that_do_not_fit_are_usage_errors() {
    let dir = Sandbox::new();
    for (options, word) in [
        ("--sum v --sort count", "--sort"),
        ("--sum v --min-count 3", "--min-count"),
        ("--percentile 101:v", "100"),
        ("--percentile v", "percentile"),
    ] {
        dir.run(&format!("tuplekit summarize {options}")).expect_code(2).expect_stderr(&[word]);
    }
}

const EVERY_STATISTIC: &str = "--by key --count --sum v --min v --max v --median v \
    --percentile 95:v --percentile 2.5:v --distinct v --mean v --stddev v";

/// Writes `data.csv`, and gives its statistics as Python works them out.
fn generate(dir: &Sandbox, seed: u32) -> Vec<Vec<String>> {
    dir.copy_in("tests/scripts/exact_statistics.py", "exact_statistics.py");
    csv_rows(&dir.ok(&format!("python3 exact_statistics.py {seed}")))
}

/// A double and its significant digits, whether or not it is written with an exponent.
fn double(text: &str) -> (f64, String) {
    let digits = text.split('e').next().unwrap().replace(['-', '.'], "");
    (text.parse().unwrap(), digits.trim_matches('0').to_owned())
}

#[test]
fn every_statistic_agrees_with_python() {
    let dir = Sandbox::new();
    for seed in 0..4 {
        let expected = generate(&dir, seed);
        let actual = csv_rows(&dir.ok(&format!("tuplekit summarize {EVERY_STATISTIC} < data.csv")));
        assert_eq!((&actual[0], actual.len()), (&expected[0], expected.len()));
        for (actual, expected) in actual.iter().zip(&expected).skip(1) {
            let mean = expected.len() - 2;
            assert_eq!(actual[..mean], expected[..mean], "seed {seed}");
            for column in [mean, mean + 1] {
                assert_eq!(
                    double(&actual[column]),
                    double(&expected[column]),
                    "seed {seed}: {actual:?}"
                );
            }
        }
    }
}

#[test]
fn statistics_are_the_same_bytes_at_any_parallelism_piped_or_chained() {
    let dir = Sandbox::new();
    generate(&dir, 9);
    let expected = dir.ok(&format!("tuplekit summarize -j 1 {EVERY_STATISTIC} < data.csv"));
    let mut scripts: Vec<_> =
        (2..=8).map(|threads| format!("summarize -j {threads} < data.csv")).collect();
    for joint in ["then", "| tuplekit"] {
        for grouping in
            ["", "--grouping shuffle", "--grouping fields:key", "--grouping partial-key:key"]
        {
            scripts.push(format!("scheme -j 3 < data.csv {joint} summarize -j 4 {grouping}"));
        }
    }
    for script in scripts {
        dir.run(&format!("TUPLEKIT_BLOCK_SIZE=997 tuplekit {script} {EVERY_STATISTIC}"))
            .expect_code(0)
            .expect_stdout(&expected);
    }
}
