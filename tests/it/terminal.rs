//! Tables on a terminal fit its width, and stay aligned from file to file.

use crate::common::Sandbox;
use unicode_width::UnicodeWidthStr;

/// The lines that a command shows on a terminal of this width, all of which must fit it.
#[track_caller]
fn shown(dir: &Sandbox, width: usize, command: &str) -> Vec<String> {
    let script = format!("stty cols {width}; NO_COLOR=1 tuplekit {command} -q");
    let outcome = dir.on_terminal(&script).expect_code(0);
    assert!(outcome.stdout.lines().all(|line| line.width() <= width), "{outcome}");
    outcome.stdout.lines().map(str::to_owned).collect()
}

/// For each row of counts, the column at which its count ends.
fn ends_of_counts(lines: &[impl AsRef<str>]) -> Vec<usize> {
    let rows =
        lines.iter().filter_map(|line| line.as_ref().rfind(char::is_numeric).map(|at| (line, at)));
    rows.map(|(line, at)| line.as_ref()[..at].width()).collect()
}

#[test]
fn long_names_and_words_give_way_to_the_counts() {
    let dir = Sandbox::new();
    dir.write("a", "x");
    dir.write(
        format!("{}/end.txt", "folder".repeat(20)),
        format!("{} {}", "北京".repeat(60), "y ".repeat(1234)),
    );
    for width in [32, 40, 80, 120] {
        let lines = shown(&dir, width, "count --words whitespace a folder*");
        assert_eq!(ends_of_counts(&lines), [ends_of_counts(&lines)[0]; 3], "{lines:#?}");
        assert!(lines[2].contains(".txt") && lines[2].contains(" 1234  █"), "{lines:#?}");
    }
}

#[test]
fn text_in_the_last_column_is_wrapped_and_not_cut() {
    let (dir, line) = (Sandbox::new(), "0123456789".repeat(25));
    dir.write("a.log", &line);
    let lines = shown(&dir, 60, "filter --where 'line ~ 0' a.log");
    assert_eq!(String::from_iter(lines[1..].iter().map(|line| &line["a.log  ".len()..])), line);
}

#[test]
fn columns_that_cannot_fit_are_marked_as_left_out() {
    let dir = Sandbox::new();
    let row = |prefix: &str| Vec::from_iter((0..40).map(|n| format!("{prefix}{n}"))).join(",");
    dir.write("wide.csv", format!("{}\n{}\n", row("name"), row("value")));
    let lines = shown(&dir, 80, "scheme < wide.csv");
    assert!(
        lines[1].starts_with("value0  value1") && lines[1].ends_with("…  value39"),
        "{lines:#?}"
    );
    assert!(dir.ok("tuplekit scheme --to table < wide.csv").contains("value20"));
}

#[test]
fn files_that_arrive_later_keep_to_the_columns() {
    let dir = Sandbox::new();
    dir.write("source/a", "x");
    let mut watch =
        dir.spawn_on_terminal("NO_COLOR=1 exec tuplekit watch source --settle 0s then count -q");
    watch.wait_until("the first file", || dir.exists("finished/a"));
    dir.deliver(
        "source/a name that is far longer than the first",
        "incomprehensibilities ".repeat(123456),
    );
    watch.wait_for_stdout("123456");
    watch.feed("\x03");
    let shown = watch.wait().stdout;
    let lines = Vec::from_iter(shown.lines());
    assert_eq!(ends_of_counts(&lines), [ends_of_counts(&lines)[0]; 2], "{shown}");
    assert_eq!(shown.matches("word").count(), 1, "{shown}");
}

#[test]
fn a_table_in_a_file_is_aligned_whatever_the_pauses_between_files() {
    let dir = Sandbox::new();
    dir.write("source/a", "x");
    dir.write("source/the second", "longer ".repeat(300_000));
    let table = dir.ok("tuplekit watch source --once --settle 0s then count --to table");
    assert_eq!(ends_of_counts(&Vec::from_iter(table.lines())), [25; 2], "{table}");
    assert_eq!(dir.list("finished").len(), 2);
}

#[test]
fn the_time_of_a_window_is_not_cut() {
    let dir = Sandbox::new();
    dir.write("a.csv", format!("time,host\n2026-03-28T12:00:00Z,{}\n", "h".repeat(40)));
    let lines = shown(&dir, 50, "count a.csv --by host --window 1d --tz Europe/Berlin --time time");
    assert!(lines[1].starts_with("2026-03-28T00:00:00+01:00  hh"), "{lines:#?}");
}

#[test]
fn each_count_shows_its_first_rows_unless_more_are_asked_for() {
    let dir = Sandbox::new();
    dir.ok("seq 101 130 > a; seq 101 121 > b; seq 101 120 > c");
    let lines = shown(&dir, 80, "count a b c");
    assert_eq!(lines.len(), 1 + 21 + 21 + 20);
    assert_eq!(lines[21], "… 10 more rows; --to table shows them all");
    assert_eq!(lines[42], "… 1 more row; --to table shows them all");
    assert_eq!(shown(&dir, 80, "count --total a b c").len(), 1 + 21);
    for whole in [
        "count a --to table",
        "count a --top 50",
        "count a then sort --by word --top 50",
        "split a",
    ] {
        assert_eq!(shown(&dir, 80, whole).len(), 1 + 30, "{whole}");
    }
}
