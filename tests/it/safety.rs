//! What a run leaves behind is open to nobody new, has no half rows, and has each unit once.

use std::os::unix::fs::PermissionsExt;

use crate::common::{Sandbox, csv_rows};

const WATCH: &str = "umask 022; tuplekit watch in --once --settle 0s";

fn mode(dir: &Sandbox, name: &str) -> u32 {
    dir.path(name).metadata().unwrap().permissions().mode() & 0o777
}

fn with_a_private_file() -> Sandbox {
    let dir = Sandbox::new();
    for name in ["open", "team", "own"] {
        dir.write(format!("in/{name}"), "k,v\nann,1\n");
    }
    dir.ok("chmod 644 in/open; chmod 640 in/team; chmod 600 in/own");
    dir
}

#[test]
fn a_report_is_as_private_as_its_file() {
    for joint in ["then", "| tuplekit"] {
        let dir = with_a_private_file();
        dir.ok(&format!("{WATCH} {joint} count --out out"));
        let modes = ["open", "team", "own"].map(|name| mode(&dir, &format!("out/{name}.csv")));
        assert_eq!(modes, [0o644, 0o640, 0o600]);
    }
}

#[test]
fn a_total_is_as_private_as_any_file_in_it() {
    for (stages, report) in [
        ("then count --total", "total"),
        ("| tuplekit count --total | tuplekit sort --by word", "total"),
        ("then sort --total --by k", "total"),
        ("then count --every 1ms", "total"),
        ("then count --state state --same-bytes add", "total"),
        ("then measure", "measure"),
    ] {
        let dir = with_a_private_file();
        dir.ok(&format!("{WATCH} {stages} --out out"));
        assert_eq!(mode(&dir, &format!("out/{report}.csv")), 0o600, "{stages}");
        dir.write("in/later", "k,v\nbob,2\n");
        dir.ok(&format!("chmod 644 in/later; {WATCH} {stages} --out out"));
        let expected = if stages.contains("--state") { 0o600 } else { 0o644 };
        assert_eq!(mode(&dir, &format!("out/{report}.csv")), expected, "{stages}");
    }
}

#[test]
fn so_is_a_report_with_cells_of_a_private_lookup_table() {
    let dir = with_a_private_file();
    dir.ok("umask 022; tuplekit map in/open --lookup in/own --on k --take v=w --out out");
    assert_eq!(mode(&dir, "out/open.csv"), 0o600);
}

#[test]
fn logs_rejects_and_error_notes_are_closed_and_a_mode_that_was_set_stays() {
    let dir = Sandbox::new();
    let night = |name: &str| {
        dir.write(format!("in/{name}"), "k,v\nbob,secret\n");
        let run =
            format!("chmod 600 in/*; {WATCH} --log log then summarize --sum v --rejects rejects");
        dir.run(&run).expect_code(1);
    };
    night("a");
    assert_eq!(["log", "rejects", "failed/a.error"].map(|name| mode(&dir, name)), [0o600; 3]);
    dir.ok("chmod 664 log rejects");
    night("b");
    assert_eq!(["log", "rejects"].map(|name| mode(&dir, name)), [0o664; 2]);
}

#[test]
fn the_next_run_removes_half_a_row() {
    for half in ["2026,a", "a,1,\"two\n", "a,1,\"two\nlines"] {
        let dir = Sandbox::new();
        let run = format!("{WATCH} --log log then summarize --sum v --rejects rejects");
        dir.write("in/a", "v\n1\nx\n");
        dir.run(&run).expect_code(0);
        let (log, rejects) = (dir.read("log"), dir.read("rejects"));
        dir.write("log", format!("{log}{half}"));
        dir.write("rejects", format!("{rejects}{half}"));
        dir.write("in/b", "v\n1\n");
        dir.run(&run).expect_code(0);
        assert_eq!(dir.read("rejects"), rejects);
        let files = Vec::from_iter(
            csv_rows(&dir.read("log")).into_iter().skip(1).map(|row| row[1].clone()),
        );
        assert_eq!(files, ["a", "b"]);
    }
}

#[test]
fn a_limit_on_file_size_stops_the_run_and_fails_no_file() {
    let dir = Sandbox::new();
    dir.ok("mkdir in; seq 100000 > in/a");
    dir.run(&format!("ulimit -f 100; {WATCH} then count --out out"))
        .expect_code(3)
        .expect_stderr(&["too large"]);
    assert!(dir.exists("in/a"));
}

#[test]
fn a_file_that_another_branch_has_retried_is_printed_once() {
    for (options, row) in
        [("--to html", ">one<"), ("--to csv", ",one,"), ("--to jsonl", "\"one\""), ("", ",one,")]
    {
        let dir = Sandbox::new();
        dir.write("in/a", "one two");
        let load = "pipe --out loaded -- sh -c 'cat; [ -e tried ] || { touch tried; exit 1; }'";
        dir.write(
            "job.toml",
            format!(
                "stages.files.run = 'watch in --once --settle 0s'\n\
                 stages.print = {{ run = 'count {options}', from = 'files' }}\n\
                 stages.load = {{ run = {load:?}, from = 'files' }}\n"
            ),
        );
        let printed = dir.run("tuplekit run job.toml | cat").expect_code(0).stdout;
        assert_eq!(printed.matches(row).count(), 1, "{printed}");
    }
}

#[test]
fn no_member_is_printed_of_an_archive_whose_columns_differ() {
    let dir = Sandbox::new();
    dir.write("a.csv", "k,v\nfirst,1\n");
    dir.write("b.csv", "other,columns\nx,2\n");
    let outcome =
        dir.run("tar cf both.tar a.csv b.csv; tuplekit scheme both.tar --to csv").expect_code(1);
    assert!(!outcome.stdout.contains("first"), "{outcome}");
}

#[test]
fn a_report_that_is_replaced_keeps_its_mode_unless_its_file_is_now_private() {
    let dir = with_a_private_file();
    let run = "umask 022; tuplekit count in/open --out out";
    for (change, expected) in
        [("chmod 600 out/*", 0o600), ("chmod 664 out/*", 0o664), ("chmod 600 in/open", 0o600)]
    {
        dir.ok(&format!("{run}; {change}; {run}"));
        assert_eq!(mode(&dir, "out/open.csv"), expected, "{change}");
    }
}

#[test]
fn a_limit_on_file_size_stops_a_large_workbook_with_a_plain_message() {
    let dir = Sandbox::new();
    dir.ok("mkdir in; seq 60000 > in/a");
    let run = format!("ulimit -f 1000; {WATCH} then count --to xlsx --out out");
    let outcome = dir.run(&run).expect_code(3).expect_stderr(&["too large"]);
    assert!(dir.exists("in/a") && !outcome.stderr.contains("a bug"), "{outcome}");
}
