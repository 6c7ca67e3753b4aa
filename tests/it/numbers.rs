//! Numbers as people write them: marks, amounts, percents and missing values.

use crate::common::Sandbox;

/// What `script` prints with `input` as the file `in`.
fn gives(input: &str, script: &str) -> String {
    let dir = Sandbox::new();
    dir.write("in", input);
    dir.ok(script)
}

fn refuses(input: &str, script: &str, words: &[&str]) {
    let dir = Sandbox::new();
    dir.write("in", input);
    dir.run(script).expect_code(1).expect_stderr(words);
}

/// A column `v` with these cells, between tabs.
fn column(cells: &[&str]) -> String {
    cells.iter().fold("k\tv\n".to_owned(), |table, cell| table + "a\t" + cell + "\n")
}

const SUM: &str = "tuplekit summarize --sum v < in";

#[test]
fn a_cell_is_what_it_can_only_be() {
    for (cell, value) in [
        ("19,90", "19.9"),
        ("1.234,5", "1234.5"),
        ("1,249.50", "1249.5"),
        ("1 249,50", "1249.5"),
        ("1\u{202F}249", "1249"),
        ("1'249.50", "1249.5"),
        ("1.200.000", "1200000"),
        ("1,20,000", "120000"),
        ("0,125", "0.125"),
        ("1.200", "1.2"),
        ("$19.90", "19.9"),
        ("-19,90 €", "-19.9"),
        ("EUR 4.50", "4.5"),
        ("($1,030.00)", "-1030"),
        ("30.00-", "-30"),
        ("12,5 %", "0.125"),
    ] {
        assert_eq!(gives(&column(&[cell]), SUM), format!("v_sum\n{value}\n"), "{cell}");
    }
}

#[test]
fn the_rest_of_its_column_decides_a_cell_with_two_readings() {
    for (cells, sum) in [
        (["1.200", "19,90"], "1219.9"),
        (["1.200", "1.000.000"], "1001200"),
        (["1,200", "0,5"], "1.7"),
        (["1,200", "0.5"], "1200.5"),
    ] {
        assert_eq!(gives(&column(&cells), SUM), format!("v_sum\n{sum}\n"), "{cells:?}");
    }
}

#[test]
fn a_cell_in_doubt_fails_its_file_until_an_option_decides() {
    for (table, cell, with_comma, with_point) in [
        ("k;v\na;950\na;1.200\n", "1.200", "2150", "951.2"),
        ("k\tv\n0,5\t1.200\n", "1.200", "1200", "1.2"),
        ("k,v\na,1\na,\"1,200\"\n", "1,200", "2.2", "1201"),
    ] {
        for script in [
            SUM,
            "tuplekit summarize --sum v --bad-rows skip < in",
            "tuplekit sort --by v < in",
            "tuplekit filter --where 'v > 5' < in",
            "tuplekit map --set 'w = v * 2' < in",
        ] {
            refuses(table, script, &[cell, "--decimal-comma", "--decimal-point"]);
        }
        for (option, sum) in [("--decimal-comma", with_comma), ("--decimal-point", with_point)] {
            let script = format!(
                "tuplekit filter --where 'k != z' {option} < in | tuplekit summarize --sum v"
            );
            assert_eq!(gives(table, &script), format!("v_sum\n{sum}\n"));
        }
        // No reading of it is 7, and nothing is asked of it as a number.
        assert_eq!(gives(table, "tuplekit filter --where 'v = 7' < in"), "k,v\n");
    }
}

#[test]
fn the_head_is_a_thousand_rows() {
    let with = |plain: usize, first: &str, last: &str| {
        column(&[&[first][..], &vec!["1"; plain], &[last]].concat())
    };
    assert_eq!(gives(&with(998, "1.200", "0,5"), SUM), "v_sum\n2198.5\n");
    refuses(&with(999, "1.200", "0,5"), SUM, &["line 1002", "0,5"]);
    refuses(&with(999, "0,5", "19.90"), SUM, &["line 1002", "19.90", "decimal commas"]);
    refuses(&with(999, "0.5", "19,90"), SUM, &["line 1002", "19,90", "decimal points"]);
    assert_eq!(gives(&with(999, "0.5", "1,200"), SUM), "v_sum\n2199.5\n");
    assert_eq!(gives(&with(999, "1", "0,5"), SUM), "v_sum\n1000.5\n");
}

#[test]
fn live_input_waits_only_while_a_cell_is_in_doubt() {
    let dir = Sandbox::new();
    let mut map = dir.spawn("tuplekit map --set 'w = v * 2' --select w --to lines");
    map.feed("k;v\na;7\n");
    map.wait_for_stdout("14\n");
    map.feed("a;1.200\n");
    map.feed("a;0,5\n");
    map.wait_for_stdout("14\n2400\n1\n");
    map.finish().expect_code(0);
}

#[test]
fn values_are_passed_on_as_typed_and_computed_ones_have_a_point() {
    let table = "k;v\na;1.200\nb;2,25\nc;\n";
    assert_eq!(gives(table, "tuplekit scheme --to tsv < in"), table.replace(';', "\t"));
    for (expression, sum) in [
        ("v / 2", "601.125"),
        ("v", "1202.25"),
        ("trim(v)", "1202.25"),
        ("coalesce(v, 1.125)", "1203.375"),
        ("CASE WHEN k = 'a' THEN v ELSE v / 2 END", "1201.125"),
        ("greatest(v, v)", "1202.25"),
    ] {
        let script =
            format!("tuplekit map --set \"v = {expression}\" < in | tuplekit summarize --sum v");
        assert_eq!(gives(table, &script), format!("v_sum\n{sum}\n"), "{expression}");
    }
    let declared = "tuplekit scheme --delimiter ';' --fields k,v:float --select v --to jsonl < in";
    assert_eq!(gives(table, declared), "{\"v\":1200}\n{\"v\":2.25}\n{\"v\":null}\n");
}

#[test]
fn a_notation_follows_its_column_through_keys_lookups_and_sorts() {
    let dir = Sandbox::new();
    dir.write("de.csv", "k;v\na;1.200\nb;0,5\n");
    dir.write("us.csv", "v,k\n1.200,c\n0.25,d\n");
    dir.write("keys.csv", "k\na\n");
    for (script, sum) in [
        ("tuplekit count --by v de.csv", "1200.5"),
        ("tuplekit sort --by k de.csv | tuplekit map --select v", "1200.5"),
        ("tuplekit map --lookup de.csv --on k keys.csv", "1200"),
        ("tuplekit scheme de.csv us.csv", "1201.95"),
    ] {
        let script = format!("{script} | tuplekit summarize --total --sum v");
        assert_eq!(dir.ok(&script), format!("v_sum\n{sum}\n"), "{script}");
    }
    let sorted = "tuplekit sort --total --by v de.csv us.csv";
    assert_eq!(
        dir.ok(sorted),
        "file,k,v\nus.csv,d,0.25\nde.csv,b,\"0,5\"\nus.csv,c,1.200\nde.csv,a,1.200\n"
    );
    // In one table, nothing tells the two apart any more.
    dir.run(&format!("{sorted} then summarize --total --sum v")).expect_code(1).expect_stderr(&[
        "1.200",
        "put together",
        "v = v * 1",
    ]);
    let plain = "tuplekit map --set 'v = v * 1' de.csv us.csv then sort --total --by v";
    assert_eq!(dir.ok(&format!("{plain} then summarize --total --sum v")), "v_sum\n1201.95\n");
}

#[test]
fn missing_values_are_missing_among_numbers_and_names_among_texts() {
    let table = column(&["NA", "N/A", "NaN", "NULL", "None", "\\N", "4"]);
    assert_eq!(gives(&table, "tuplekit summarize --count --mean v < in"), "count,v_mean\n7,4\n");
    assert_eq!(gives(&table, "tuplekit filter --where 'v < 9' < in"), "k,v\na,4\n");
    assert_eq!(gives(&table, "tuplekit filter --where 'v = NA' < in"), "k,v\na,NA\n");
    let filled = "tuplekit map --set 'v = coalesce(v, 1)' < in then summarize --sum v";
    assert_eq!(gives(&table, filled), "v_sum\n10\n");
    refuses(&column(&["1", "#DIV/0!"]), SUM, &["line 3", "#DIV/0!"]);
    let sorted = "tuplekit sort --by v < in then map --select v --to lines";
    assert_eq!(gives(&column(&["NO", "NA", "DE"]), sorted), "DE\nNA\nNO\n");
    let addresses = column(&["192.168.100.200", "10.0.0.1"]);
    assert_eq!(gives(&addresses, sorted), "10.0.0.1\n192.168.100.200\n");
    assert_eq!(gives(&column(&["$10.50", "($20)", "$9.50"]), sorted), "($20)\n$9.50\n$10.50\n");
}

#[test]
fn one_result_has_one_currency() {
    let dir = Sandbox::new();
    dir.write("a.csv", "k,v\na,€5\na,EUR 1\na,0\n");
    dir.write("b.csv", "k,v\na,$7\n");
    dir.write("both.csv", "k,v\na,€6\na,$7\n");
    let total = "summarize --total --sum v";
    for script in [
        format!("tuplekit {total} a.csv b.csv"),
        format!("tuplekit {total} both.csv"),
        format!("tuplekit scheme --money a.csv b.csv | tuplekit {total}"),
        format!("tuplekit map --set 'v = v * 1' a.csv b.csv | tuplekit {total}"),
        format!("tuplekit map --set 'v = v * 1' both.csv then {total}"),
        "tuplekit summarize --sum v a.csv b.csv | tuplekit summarize --total --sum v_sum"
            .to_owned(),
        "tuplekit sort --total --by v a.csv b.csv".to_owned(),
    ] {
        let outcome = dir.run(&script).expect_code(1).expect_stderr(&["€", "$", "--any-currency"]);
        assert!(!outcome.stdout.contains("13"), "{script}");
    }
    assert_eq!(dir.ok("tuplekit summarize --sum v a.csv b.csv"), "file,v_sum\na.csv,6\nb.csv,7\n");
    assert_eq!(
        dir.ok(&format!("tuplekit scheme a.csv b.csv | tuplekit {total} --any-currency")),
        "v_sum\n13\n"
    );
    assert_eq!(
        dir.ok(&format!("tuplekit filter --where 'v = $7' both.csv then {total}")),
        "v_sum\n7\n"
    );
}

#[test]
fn a_state_keeps_its_currency_from_run_to_run() {
    for options in ["", "--window 1mo --time t"] {
        let dir = Sandbox::new();
        let run = format!(
            "tuplekit watch in --once --settle 0s then summarize --sum v --state state {options}"
        );
        dir.write("in/a.csv", "t,v\n2026-03-01,5\n");
        dir.ok(&run);
        dir.write("in/b.csv", "t,v\n2026-03-01,€6\n");
        assert!(dir.ok(&run).ends_with("11\n"));
        dir.write("in/c.csv", "t,v\n2026-03-01,$7\n");
        dir.run(&run).expect_code(1).expect_stderr(&["c.csv", "€", "$"]);
        dir.write("in/d.csv", "t,v\n2026-03-01,EUR 1\n");
        assert!(dir.ok(&run).ends_with("12\n"));
    }
}

#[test]
fn a_percentage_is_not_compared_with_a_bare_number_above_one() {
    let table = column(&["9%", "60%"]);
    for test in ["--where 'v > 50%'", "--if 'v > 50% AND 7%4 = 3'", "--where 'v > 0.5'"] {
        assert_eq!(gives(&table, &format!("tuplekit filter {test} < in")), "k,v\na,60%\n");
    }
    for test in ["--where 'v > 50'", "--if '50 < v'", "--if 'v IN (1, 50)'"] {
        refuses(&table, &format!("tuplekit filter {test} < in"), &["write 50%"]);
    }
}

#[test]
fn a_note_counts_the_rows_in_which_a_sum_met_an_empty_cell() {
    let dir = Sandbox::new();
    dir.write("in", "a,b\n1,\n2,3\n,4\n");
    dir.run("tuplekit map --set 'c = a + b' --select c --to lines < in")
        .expect_stdout("\n5\n\n")
        .expect_stderr(&["2 rows", "line 2", "coalesce"]);
    dir.run("tuplekit map --set 'c = coalesce(a + b, 0)' --set 'd = a * b' < in").expect_silence();
}

#[test]
fn a_spreadsheets_text_formula_is_its_text() {
    let table = "id,n\n=\"007\",1\n\"=\"\"007\"\"\",2\n007,4\n";
    assert_eq!(gives(table, "tuplekit summarize --by id --sum n < in"), "id,n_sum\n007,7\n");
}

#[test]
fn json_keeps_its_types_and_its_numbers_their_point() {
    let records = "{\"n\":1.500,\"ok\":true,\"id\":\"007\",\"tags\":[\"a\"],\"x\":null}\n\
                   {\"n\":\"2,5\",\"ok\":false,\"id\":7,\"tags\":[],\"x\":\"\"}\n";
    let passed_on = "tuplekit filter --where 'n > 1' < in | tuplekit sort --by n --to jsonl";
    assert_eq!(gives(records, passed_on), records);
    assert_eq!(gives(records, "tuplekit summarize --sum n < in"), "n_sum\n4\n");
}

#[test]
fn top_gives_the_groups_with_the_highest_first_figure() {
    let table = "k,v\na,-1\nb,9\nc,10\nd,\ne,9\ne,0\n";
    let top = |options: &str| {
        gives(table, &format!("tuplekit summarize --by k {options} --to lines < in"))
    };
    assert_eq!(top("--sum v --count --top 9"), "c\t10\t1\nb\t9\t1\ne\t9\t2\na\t-1\t1\nd\t\t1\n");
    assert_eq!(top("--median v --top 2 --sort key"), "b\t9\nc\t10\n");
    assert_eq!(top("--count --sum v --top 1"), "e\t2\t9\n");
}

#[test]
fn a_currency_that_the_head_does_not_show_is_still_the_only_one() {
    let twice = "tuplekit map --set 'w = v * 2' -j 3 < in";
    for zeros in [20, 1200] {
        let table = column(&[&vec!["0"; zeros][..], &["CHF 5", "SEK 7"]].concat());
        refuses(&table, twice, &["CHF", "SEK", "--any-currency"]);
    }
    let dir = Sandbox::new();
    dir.write("a.csv", column(&[&["0"; 20][..], &["5 €"]].concat()));
    dir.write("b.csv", column(&["$7"]));
    dir.run("tuplekit map --set 'w = v * 2' a.csv b.csv | tuplekit summarize --total --sum w")
        .expect_code(1)
        .expect_stderr(&["€", "$"]);
}

#[test]
fn two_fields_in_different_currencies_are_not_added() {
    let table = "a,b\n$5,€7\n";
    for options in ["", "--money"] {
        let script = format!("tuplekit map --set 'c = a + b' --select c {options} < in");
        refuses(table, &script, &["line 2", "€", "$"]);
        assert_eq!(gives(table, &format!("{script} --any-currency")), "c\n12\n");
    }
}

#[test]
fn a_file_with_no_amount_does_not_let_two_currencies_into_a_total() {
    let dir = Sandbox::new();
    for (name, cell) in [("a", "1"), ("b", "$2"), ("c", "€4")] {
        dir.write(format!("source/{name}.csv"), column(&[cell]));
    }
    dir.run("tuplekit watch source --once --settle 0s | tuplekit summarize --total --sum v")
        .expect_stdout("v_sum\n3\n");
    assert_eq!(dir.list("finished"), ["a.csv", "b.csv"]);
}

#[test]
fn counts_that_a_spreadsheet_saved_again_are_merged() {
    let merged = "tuplekit summarize --to lines < in";
    assert_eq!(gives("word,count\na,\"1,200\"\na,3.00\n", merged), "a\t1203\n");
    refuses("word,count\na,1.200\n", merged, &["1.200", "--decimal-comma"]);
    refuses("word,count\na,2.5\n", merged, &["2.5", "a count"]);
}

#[test]
fn pythons_nan_in_json_is_missing() {
    let records = "{\"v\": NaN}\n{\"v\": 4}\n{\"v\": NaN}\n";
    assert_eq!(gives(records, "tuplekit summarize --count --mean v < in"), "count,v_mean\n3,4\n");
}

#[test]
fn a_number_that_is_cut_out_of_text_is_written_as_its_column_is() {
    let sum = |option: &str, expression: &str| {
        format!(
            "tuplekit map {option} --set \"w = {expression}\" < in | tuplekit summarize --sum w"
        )
    };
    let weights = "k;v\na;1.200 kg\nb;19,90 kg\n";
    for expression in
        ["replace(v, ' kg', '')", "split_part(v, ' ', 1) || ''", "regexp_extract(v, '[0-9.,]+')"]
    {
        assert_eq!(gives(weights, &sum("--decimal-comma", expression)), "w_sum\n1219.9\n");
        refuses(weights, &sum("", expression), &["1.200", "--decimal-comma"]);
        refuses(&weights.replace(';', "\t"), &sum("", expression), &["1.200", "19,90"]);
    }
    let numbers = "k;v\na;1.200\nb;1,125\nc;0,5\n";
    for (option, expression) in [
        ("", "v || ''"),
        ("--decimal-comma", "v || ''"),
        ("", "replace(replace(v, '.', ''), ',', '.')"),
    ] {
        assert_eq!(gives(numbers, &sum(option, expression)), "w_sum\n1201.625\n", "{expression}");
    }
}

#[test]
fn a_column_has_one_notation_after_a_head_that_shows_none() {
    let numbers =
        ["summarize --sum v", "sort --by v", "filter --where 'v > 1'", "map --set 'v = v * 2'"];
    let dates = ["summarize --max v", "sort --by v", "count --by k --window 1d --time v"];
    for (dull, [one, other], stages) in [
        ("0", ["19,90", "1.200"], &numbers[..]),
        ("0", ["2.5", "1,5"], &numbers),
        ("2026-03-01", ["13/03/2026", "03/14/2026"], &dates),
    ] {
        let table = column(&[&[dull; 1000][..], &[one], &[dull; 100], &[other]].concat());
        for (stage, block) in stages.iter().flat_map(|stage| [(stage, 64), (stage, 1 << 20)]) {
            let script = format!("TUPLEKIT_BLOCK_SIZE={block} tuplekit {stage} -j 3 in");
            refuses(&table, &script, &[one, other]);
        }
    }
    let dir = Sandbox::new();
    dir.write("a.tsv", column(&[&["0"; 1000][..], &["1,5"]].concat()));
    dir.write("b.tsv", column(&[&["0"; 1000][..], &["2.5"]].concat()));
    assert_eq!(dir.ok("tuplekit summarize --total --sum v a.tsv b.tsv"), "v_sum\n4\n");
}

#[test]
#[cfg(feature = "parquet")]
fn parquet_holds_the_numbers_of_a_column_with_commas() {
    let script = "tuplekit filter --where 'v > 100' --to parquet < in > out.parquet; \
                  tuplekit summarize --total --sum v out.parquet";
    for cells in [["2.500", "12,50"], ["2.500 €", "12,50 €"], ["2,500", "12.50"]] {
        assert_eq!(gives(&column(&cells), script), "v_sum\n2500\n", "{cells:?}");
    }
}

#[test]
fn a_currency_with_no_minor_unit_has_grouped_digits() {
    for (cells, sum) in [
        (["Rp12.500", "Rp500"], "13000"),
        (["12.500 ₫", "1.000 ₫"], "13500"),
        (["₩12,000", "₩300"], "12300"),
        (["¥1,200", "¥5"], "1205"),
        (["¥1.200", "¥2.5"], "3.7"),
        (["$12.500", "$1"], "13.5"),
    ] {
        assert_eq!(gives(&column(&cells), SUM), format!("v_sum\n{sum}\n"), "{cells:?}");
    }
}

#[test]
fn a_failed_formula_is_a_bad_row_among_numbers() {
    for stage in ["filter --where 'v != 3'", "filter --if 'v NOT IN (3, 4)'", "sort --by v"] {
        for cells in [["5", "#DIV/0!"], ["#DIV/0!", "$12"]] {
            refuses(&column(&cells), &format!("tuplekit {stage} < in"), &["#DIV/0!", "--bad-rows"]);
        }
    }
    let names = column(&["Oslo", "#N/A"]);
    assert_eq!(gives(&names, "tuplekit sort --by v < in"), "k,v\na,#N/A\na,Oslo\n");
    assert_eq!(gives(&names, "tuplekit filter --where 'v != #N/A' < in"), "k,v\na,Oslo\n");
}

#[test]
fn the_advice_for_a_duration_of_two_parts_works() {
    let table = column(&["1:30"]);
    for (expression, seconds) in [("seconds(v || ':00')", 5400), ("seconds('0:' || v)", 90)] {
        refuses(&table, "tuplekit map --set 'x = seconds(v)' < in", &[expression]);
        let script = format!("tuplekit map --set \"x = {expression}\" --select x < in");
        assert_eq!(gives(&table, &script), format!("x\n{seconds}\n"));
    }
}
