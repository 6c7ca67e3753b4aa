//! Tables as people and spreadsheets really save them.

use crate::common::Sandbox;

const CLEAN: &str = "city,item,price\nZürich,lamp,19.90\nOslo,oak desk,1249.50\nZürich,bulb,0.10\n";
const TOTALS: &str = "city,count,price_sum\nOslo,1,1249.5\nZürich,2,20\n";
const SUMMARIZE: &str = "tuplekit summarize --total --by city --count --sum price";

#[track_caller]
fn expect_totals(content: impl AsRef<[u8]>, options: &str) {
    let dir = Sandbox::new();
    dir.write("in.csv", content);
    for size in [1, 7, 65536] {
        let script = format!("TUPLEKIT_BLOCK_SIZE={size} {SUMMARIZE} -j 3 {options} in.csv");
        dir.run(&script).expect_code(0).expect_stdout(TOTALS).expect_silence();
    }
}

/// The file gives the clean one's rows, and so its totals.
#[track_caller]
fn expect_clean(content: impl AsRef<[u8]>) {
    let dir = Sandbox::new();
    dir.write("in.csv", &content);
    assert_eq!(dir.ok("tuplekit scheme < in.csv"), CLEAN);
    expect_totals(content, "");
}

/// The file gives no figure but a message with these words, and the right figures with `options`.
#[track_caller]
fn expect_advice(content: impl AsRef<[u8]>, words: &[&str], options: &str) {
    let dir = Sandbox::new();
    dir.write("in.csv", &content);
    let outcome = dir.run(&format!("{SUMMARIZE} in.csv")).expect_code(1).expect_stderr(words);
    assert!(outcome.stdout.lines().count() <= 1, "{outcome}");
    expect_totals(content, options);
}

fn each_line(edit: impl Fn(&str) -> String) -> String {
    CLEAN.lines().map(|line| edit(line) + "\n").collect()
}

fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

#[test]
fn a_byte_order_mark() {
    expect_clean(format!("\u{feff}{CLEAN}"));
    expect_clean(utf16(&CLEAN.replace(',', "\t").replace('\n', "\r\n")));
}

#[test]
fn other_line_ends() {
    expect_clean(CLEAN.replace('\n', "\r\n"));
    expect_clean(CLEAN.replace('\n', "\r"));
    expect_clean(CLEAN.trim_end());
}

#[test]
fn quotes_on_every_cell() {
    for separator in [",", ";", "\t", ", "] {
        expect_clean(each_line(|line| {
            format!("\"{}\"", line.replace(',', &format!("\"{separator}\"")))
        }));
    }
}

#[test]
fn blank_rows() {
    expect_clean(each_line(|line| format!("\n{line}\n  \t")));
}

#[test]
fn rows_of_only_separators() {
    expect_clean(each_line(|line| format!(",,\n{line}\n\"\",\"\",\"\"\n,")));
    expect_clean(each_line(|line| format!(";;\n{}", line.replace(',', ";"))));
}

#[test]
fn a_trailing_separator() {
    expect_clean(each_line(|line| format!("{line},")));
    expect_clean(each_line(|line| format!("{line},,,")));
    expect_clean(CLEAN.replace("0\n", "0,\n"));
    expect_clean(CLEAN.replace("price", "price,"));
}

#[test]
fn a_sep_line() {
    expect_clean(format!("sep=;\r\n{}", CLEAN.replace(',', ";")));
    expect_clean(format!("\u{feff}sep=|\n{}", CLEAN.replace(',', "|")));
}

#[test]
fn the_header_repeated_further_down() {
    expect_clean(CLEAN.replace("Oslo", "city,item,price\nOslo"));
    // What `cat` makes of two exports.
    expect_clean(format!("\u{feff}{}", CLEAN.replace("Oslo", "\u{feff}city,item,price\nOslo")));
}

#[test]
fn spaces_around_headers_and_unquoted_values() {
    expect_clean(each_line(|line| format!(" {}  ", line.replace(',', " , "))));
}

#[test]
fn spaces_inside_quotes_are_part_of_the_value() {
    let dir = Sandbox::new();
    dir.write("in.csv", "k,n\n\" a \",1\n a ,2\n");
    assert_eq!(dir.ok("tuplekit scheme --select k --to lines < in.csv"), " a \na\n");
}

#[test]
fn a_header_in_another_letter_case() {
    expect_totals(CLEAN.replace("city,item,price", "CITY,Item,Price"), "");
}

#[test]
fn names_that_differ_only_in_case_are_told_apart() {
    let dir = Sandbox::new();
    dir.write("in.csv", "ab,AB\n1,2\n");
    assert_eq!(dir.ok("tuplekit summarize --sum AB,ab < in.csv"), "AB_sum,ab_sum\n2,1\n");
    dir.run("tuplekit summarize --sum Ab < in.csv").expect_code(1).expect_stderr(&["Ab"]);
}

#[test]
fn columns_in_another_order_from_file_to_file() {
    let dir = Sandbox::new();
    dir.write("in/1.csv", "city,item,price\nZürich,lamp,19.90\n");
    dir.write("in/2.csv", "Price;City;Item\n1249.50;Oslo;oak desk\n");
    dir.write("in/3.jsonl", r#"{"item": "bulb", "price": 0.10, "city": "Zürich"}"#);
    assert_eq!(dir.ok(&format!("{SUMMARIZE} in")), TOTALS);
    assert_eq!(dir.ok(&format!("tuplekit scheme in | {SUMMARIZE}")), TOTALS);
    assert_eq!(dir.ok("tuplekit scheme in | cut -d, -f2-"), CLEAN);
}

#[test]
fn keys_in_nfd() {
    let content = CLEAN.replacen('ü', "u\u{308}", 1);
    expect_totals(&content, "");
    expect_totals(&content, "--grouping fields:city");
    let dir = Sandbox::new();
    dir.write("in.csv", content);
    assert_eq!(dir.ok("tuplekit count --by city < in.csv"), "city,count\nZürich,2\nOslo,1\n");
    assert_eq!(dir.ok("tuplekit summarize --distinct city < in.csv"), "city_distinct\n2\n");
}

#[test]
fn a_title_above_the_header() {
    for title in ["Sales in June\n\n", "Sales in June,,\n,,\n", "Sales, June\nby Ann\n"] {
        expect_clean(format!("{title}{CLEAN}"));
        expect_totals(format!("{title}{CLEAN}"), "--skip-lines 2");
    }
}

#[test]
fn a_row_of_units() {
    let dir = Sandbox::new();
    dir.write("in.csv", CLEAN.replacen('\n', "\n,,EUR\n", 1));
    dir.run(&format!("{SUMMARIZE} in.csv")).expect_code(1).expect_stderr(&[
        "line 2",
        "EUR",
        "--bad-rows skip",
    ]);
    dir.run(&format!("{SUMMARIZE} --bad-rows skip in.csv"))
        .expect_code(0)
        .expect_stdout(TOTALS)
        .expect_stderr(&["EUR"]);
}

#[test]
fn decimal_commas() {
    let content = CLEAN.replace(',', ";").replace('.', ",");
    expect_totals(&content, "");
    expect_totals(&content, "--decimal-comma");
    expect_totals(content.replace("1249", "1.249"), "--decimal-comma");
}

#[test]
fn a_decimal_point_is_not_taken_for_a_thousands_separator() {
    let dir = Sandbox::new();
    dir.write("in.csv", CLEAN);
    dir.run(&format!("{SUMMARIZE} --decimal-comma in.csv"))
        .expect_code(1)
        .expect_stderr(&["19.90"]);
}

#[test]
fn decimal_commas_leave_keys_as_typed() {
    let dir = Sandbox::new();
    dir.write("in.csv", "k;v\n1.200;1,5\n1200;2,5\n");
    assert_eq!(
        dir.ok("tuplekit summarize --by k --sum v --decimal-comma < in.csv"),
        "k,v_sum\n1.200,1.5\n1200,2.5\n"
    );
}

#[test]
fn thousands_separators() {
    for mark in [",", "'", " ", "\u{a0}", "\u{202f}"] {
        let content = CLEAN.replace("1249.50", &format!("\"1{mark}249.50\""));
        expect_totals(&content, "");
        expect_totals(content, &format!("--thousands \"{mark}\""));
    }
}

#[test]
fn a_decimal_comma_is_not_taken_for_a_thousands_separator() {
    let dir = Sandbox::new();
    dir.write("in.csv", "city;price\nOslo;1,5\n");
    dir.run(&format!("{SUMMARIZE} --thousands , in.csv")).expect_code(1).expect_stderr(&["1,5"]);
}

#[test]
fn a_legacy_encoding() {
    let latin1: Vec<u8> = CLEAN.chars().map(|letter| letter as u8).collect();
    expect_advice(latin1, &["--encoding"], "--encoding windows-1252");
}

#[test]
fn an_empty_cell_is_a_missing_value() {
    let dir = Sandbox::new();
    dir.write("in.csv", "k,v\na,4\na,\na,\"\"\na, \na,8\nb,\n");
    assert_eq!(
        dir.ok("tuplekit summarize --by k --count --mean v --min v --median v < in.csv"),
        "k,count,v_mean,v_min,v_median\na,5,6,4,6\nb,1,,,\n"
    );
}

#[test]
fn two_columns_of_one_name_matter_only_when_it_is_used() {
    expect_totals(each_line(|line| format!("{line},note,note")), "");
    let dir = Sandbox::new();
    dir.write("in.csv", "city,price,price\nOslo,1,2\n");
    dir.run(&format!("{SUMMARIZE} in.csv"))
        .expect_code(1)
        .expect_stderr(&["in.csv", "price", "column"]);
}

#[test]
fn identifiers_are_never_rewritten() {
    let dir = Sandbox::new();
    dir.write(
        "in.csv",
        "id,n\n007,1\n7,2\n12345678901234567891,3\n12345678901234567890,4\n007,5\n",
    );
    assert_eq!(
        dir.ok("tuplekit summarize --by id --sum n < in.csv"),
        "id,n_sum\n007,6\n7,2\n12345678901234567890,4\n12345678901234567891,3\n"
    );
    assert_eq!(
        dir.ok("tuplekit filter --where 'id = 12345678901234567891' < in.csv"),
        "id,n\n12345678901234567891,3\n"
    );
}

#[test]
fn a_formula_is_guarded_and_a_negative_number_is_not() {
    let dir = Sandbox::new();
    dir.write("in.csv", "k,v\n=1+1,-12.5\n@sum,-1e3\n");
    let summarize = "tuplekit summarize --by k --sum v < in.csv";
    assert_eq!(dir.ok(summarize), "k,v_sum\n'=1+1,-12.5\n'@sum,-1000\n");
    assert_eq!(
        dir.ok(&format!("{summarize} --no-formula-guard")),
        "k,v_sum\n=1+1,-12.5\n@sum,-1000\n"
    );
    assert_eq!(
        dir.ok(&format!("{summarize} > out.csv; tuplekit scheme --select k --to lines < out.csv")),
        "=1+1\n@sum\n"
    );
}

#[test]
fn a_quote_inside_an_unquoted_cell_is_a_character() {
    for separator in [",", "\t"] {
        expect_totals(CLEAN.replace("lamp", "12\" lamp").replace(',', separator), "");
    }
}

#[test]
fn json_lines_and_plain_lines_saved_on_windows() {
    let dir = Sandbox::new();
    let resaved = |text: &str| format!("\u{feff}\r\n{}", text.replace('\n', " \r\n\r\n"));
    dir.write("in.jsonl", resaved("{\"k\": \"a\", \"v\": 1}\n{\"v\": 2, \"k\": \"b\"}\n"));
    dir.write("in.log", resaved("a 1\nb 2\n"));
    dir.write("def.toml", resaved("fields = [\"k\", \"v:int\"]\n"));
    assert_eq!(dir.ok("tuplekit scheme < in.jsonl"), "k,v\na,1\nb,2\n");
    assert_eq!(dir.ok("tuplekit scheme --def def.toml < in.log"), "k,v\na,1\nb,2\n");
}
