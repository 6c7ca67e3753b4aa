//! The language: what DuckDB cannot vouch for, and mistakes.

use crate::common::{Sandbox, csv_rows};

const HEADER: &str = "a,b,none,text,user,Unit price,on,o.k,date";
const ROW: &str = "007,1.50,,Straße,ann,2,true,5,2026-03-01";

fn map(expression: &str) -> String {
    let set = shlex::try_quote(&format!("x = {expression}")).unwrap().into_owned();
    format!("printf '%s\\n' '{HEADER}' '{ROW}' | tuplekit map --set {set} --select a,x")
}

#[track_caller]
fn expect_values(cases: &[(&str, &str)]) {
    let dir = Sandbox::new();
    for (expression, value) in cases {
        let written = dir.ok(&map(expression));
        assert_eq!(csv_rows(&written).last().unwrap()[1], *value, "{expression}");
    }
}

#[test]
fn sums_and_products_are_exact_at_any_size() {
    expect_values(&[
        ("0.1 + 0.2", "0.3"),
        ("a * b", "10.5"),
        ("9223372036854775807 + 1", "9223372036854775808"),
        ("1e30 * 1e30 + 0.5 - 1e60", "0.5"),
        (
            "-170141183460469231731687303715884105727 - 1",
            "-170141183460469231731687303715884105728",
        ),
        ("(1e50 + 7) % 10", "7"),
        ("round(1e40 + 0.5) - 1e40", "1"),
        ("floor(-1e-50)", "-1"),
    ]);
}

#[test]
fn quotients_are_the_nearest_double_and_round_as_they_are_written() {
    expect_values(&[
        ("0.3 / 0.1", "3"),
        ("1 / 3", "0.3333333333333333"),
        ("1 / 3 * 3", "1"),
        ("1e400 / 4e399", "2.5"),
        ("1 / 1e9", "1e-9"),
        ("round(267.5 / 100, 2)", "2.68"),
        ("a / 0", ""),
        ("a % 0.0", ""),
        ("sqrt(-1)", ""),
        ("ln(0)", ""),
    ]);
}

#[test]
fn replace_takes_text_of_any_length_on_either_side() {
    expect_values(&[
        ("replace(date, '-', '')", "20260301"),
        ("replace(date, '-', '/')", "2026/03/01"),
        ("replace(user, 'n', 'né')", "anéné"),
        ("replace(text, 'ß', 's')", "Strase"),
        ("user || replace(user, 'n', '') || replace(user, 'a', 'n')", "annannn"),
        ("replace(user, '', 'x')", "ann"),
    ]);
}

#[test]
fn values_are_numbers_or_text_by_what_they_meet() {
    expect_values(&[
        ("a", "007"),
        ("coalesce(none, b, 0)", "1.50"),
        ("a = 7", "1"),
        ("a = '7'", "0"),
        ("a > b", "1"),
        ("a IN (7, 8)", "1"),
        ("a IN ('7', '8')", "0"),
        ("text = 7", "0"),
        ("text < user", "1"),
        ("substr(date, 1, 4) = 2026", "1"),
        ("none = ''", "1"),
        ("none != 'x'", ""),
        ("none IN ('', 'x')", "1"),
        ("text || none", ""),
        ("text || ''", "Straße"),
        ("upper(text)", "STRASSE"),
        ("on AND on = TRUE", "1"),
        ("(a > 1) + (b > 1)", "2"),
    ]);
}

#[test]
fn any_name_can_be_a_field() {
    expect_values(&[
        ("USER || date", "ann2026-03-01"),
        ("\"Unit price\"*-o.k", "-10"),
        ("a<-1", "0"),
    ]);
}

#[test]
fn a_zone_is_that_of_the_result_and_of_a_time_with_no_offset() {
    expect_values(&[
        ("strftime(date, '%F %R %z', 'America/New_York')", "2026-03-01 00:00 -0500"),
        ("strftime('2026-03-01T02:00:00Z', '%Y-%m', 'America/New_York')", "2026-02"),
        ("strftime(1772064000.5, '%F %T%.f')", "2026-02-26 00:00:00.5"),
        ("strptime('1.7.2026', '%d.%m.%Y', 'Europe/Berlin')", "2026-06-30T22:00:00Z"),
        ("strptime(1772064000123, 'epoch-ms')", "2026-02-26T00:00:00.123Z"),
        ("epoch('1969-12-31 23:59:59.25')", "-0.75"),
        ("epoch(none)", ""),
    ]);
}

#[test]
fn a_condition_guards_what_follows_it() {
    expect_values(&[
        ("CASE WHEN regexp_matches(text, '^[0-9]+$') THEN text + 1 ELSE 0 END", "0"),
        ("a = 0 AND text > 1", "0"),
        ("a = 7 OR text > 1", "1"),
        ("coalesce(a, text + 1)", "007"),
    ]);
}

#[test]
fn a_value_that_cannot_be_used_makes_a_bad_row() {
    let dir = Sandbox::new();
    let flood = (0..12)
        .fold("user".to_owned(), |text, _| format!("replace({text}, 'n', '{}')", "n".repeat(9000)));
    for (expression, cause) in [
        ("text + 1", "`text` is `Straße`, which is not a number"),
        ("a < text", "`text` is `Straße`, which is not a number"),
        ("least(a, text)", "`text` is `Straße`, which is not a number"),
        ("lower(text) * 2", "the computed value `straße` is not a number"),
        ("NOT text", "not true, false or a number"),
        ("substr(text, b)", "`b` is `1.5`, which is not a whole number"),
        ("epoch(text)", "strptime"),
        ("pow(10, 400)", "too many digits"),
        ("1e999 * 1e999", "too many digits"),
        (&flood.replacen(&"n".repeat(9000), "n", 10), "longer than 64 MiB"),
    ] {
        dir.run(&map(expression)).expect_code(1).expect_stderr(&["line 2", cause]);
    }
}

#[test]
fn a_mistake_is_a_usage_error_that_points_at_its_place() {
    let dir = Sandbox::new();
    // The mark ▸ is taken out, and is where the message must point.
    for (marked, cause) in [
        ("a +▸", "ends too soon"),
        ("(a + b▸", "ends too soon"),
        ("a + ▸* b", "not expected"),
        ("a + b▸)", "closes nothing"),
        ("Unit ▸price * 2", "operator is missing"),
        ("'中文' || ▸lenght(a)", "no such function"),
        ("1 + ▸substr(a)", "substr(text, start[, length])"),
        ("a * ▸'price'", "double quotes"),
        ("a || ▸'open", "literal"),
        ("a ▸--b", "comment"),
        ("a▸::int", "no cast"),
        ("a > 1 ▸&& b", "AND"),
        ("regexp_matches(a, ▸b)", "single quotes"),
        ("regexp_extract(a, '(x)', ▸2)", "from 0 to 1"),
        ("strftime(date, ▸'YYYY')", "strftime format"),
        ("strftime(date, '%Y', ▸'Mars/Base')", "Mars/Base"),
    ] {
        let said =
            dir.run(&map(&marked.replace('▸', ""))).expect_code(2).expect_stderr(&[cause]).stderr;
        let before = format!("  x = {}", marked.split('▸').next().unwrap());
        let mark = " ".repeat(unicode_width::UnicodeWidthStr::width(&*before)) + "^";
        assert!(said.lines().any(|line| line == mark), "{marked}: {said}");
    }
}

#[test]
fn deep_and_huge_expressions_are_refused() {
    let dir = Sandbox::new();
    let nested = |open: &str, close: &str, depth| open.repeat(depth) + "a" + &close.repeat(depth);
    for expression in [
        nested("(", ")", 60),
        nested("(", ")", 30_000),
        nested("abs(", ")", 1000),
        nested("NOT ", "", 1000),
        nested("- ", "", 1000),
        nested("CASE WHEN ", "", 1000),
        nested("a IN (", "", 1000),
        nested("", "+1", 3900),
        nested("", "+1", 60_000),
        nested("(", " BETWEEN 1 AND 2)", 40),
        nested("nullif(", ", 1)", 40),
        nested("", &format!(" OR a IN ({}1)", "a LIKE 'x', ".repeat(100)), 10),
    ] {
        dir.write("script", map(&expression));
        dir.run("bash script").expect_code(2).expect_stderr(&["too long or too deeply nested"]);
    }
    let list = Vec::from_iter((0..10_000).map(|number| number.to_string())).join(",");
    expect_values(&[
        (&nested("", "+1", 240), "247"),
        (&nested("abs(", ")", 40), "7"),
        (&format!("a IN ({list})"), "1"),
    ]);
}
