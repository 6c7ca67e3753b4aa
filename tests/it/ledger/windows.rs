//! Windows that a ledger keeps.

use std::os::unix::fs::MetadataExt;

use super::{ONCE, listed};
use crate::common::Sandbox;

const BY_MINUTE: &str = "summarize --sum v --window 1m --time t --state st --same-name replace";
const HEADER: &str = "window,v_sum\n";

#[test]
fn an_emptied_window_is_written_again_with_no_rows() {
    let dir = Sandbox::new();
    let job = format!("{ONCE} then {BY_MINUTE} --out out");
    let reports = || Vec::from_iter(dir.list("out").iter().map(|it| dir.read(format!("out/{it}"))));
    dir.write("in/a.csv", "t,v\n1,30\n61,5\n");
    dir.ok(&job);
    dir.write("in/a.csv", "t,v\n62,6\n");
    dir.ok(&job);
    assert_eq!(reports(), [HEADER.to_owned(), format!("{HEADER}1970-01-01T00:01:00Z,6\n")]);
    dir.ok(&format!("tuplekit ledger st --remove a.csv; {job}"));
    assert_eq!(reports(), [HEADER, HEADER]);
}

#[test]
fn a_program_that_loads_windows_hears_of_one_that_is_emptied() {
    let dir = Sandbox::new();
    let job = format!("{ONCE} then {BY_MINUTE} then pipe -- sh -c 'cat > \"db/$TUPLEKIT_UNIT\"'");
    dir.mkdir("db");
    for rows in ["t,v\n1,30\n", "t,v\n61,30\n"] {
        dir.write("in/a.csv", rows);
        dir.ok(&job);
    }
    let mut loaded = Vec::from_iter(dir.list("db").iter().map(|it| dir.read(format!("db/{it}"))));
    loaded.sort();
    assert_eq!(loaded, [HEADER.to_owned(), format!("{HEADER}1970-01-01T00:01:00Z,30\n")]);
}

#[test]
fn only_the_reports_that_changed_are_written_again() {
    for source in ["watch in --once --settle 0s", "tail 'in/*' --once --offsets at"] {
        let dir = Sandbox::new();
        let job = format!(
            "tuplekit {source} then count --by line --window 1m --time line --state st --out out"
        );
        let stamp = |name: &String| {
            let about = dir.path(format!("out/{name}")).metadata().unwrap();
            (about.ino(), about.modified().unwrap())
        };
        let stamps = || Vec::from_iter(dir.list("out").iter().map(stamp));
        dir.ok(&format!("mkdir in; seq 0 60 2999 > in/a; {job}"));
        let before = stamps();
        dir.ok(&format!("echo 601 > in/b; {job}"));
        let after = stamps();
        let rewritten = Vec::from_iter((0..50).filter(|&minute| before[minute] != after[minute]));
        assert_eq!(rewritten, [10], "{source}");
    }
}

#[test]
fn the_ledger_shows_windows() {
    let dir = Sandbox::new();
    dir.write("in/a.csv", "t,v\n1,30\n61,5\n");
    dir.write("in/b.csv", "t,v\n62,1\n");
    let totals = dir.ok(&format!("{ONCE} then {BY_MINUTE}"));
    assert_eq!(dir.ok("tuplekit ledger st --totals"), totals);
    assert_eq!(
        dir.ok("tuplekit ledger st --figures | cut -d, -f1,3"),
        "file,v_sum\na.csv,30\na.csv,5\nb.csv,1\n"
    );
    assert_eq!(
        dir.ok("tuplekit ledger st --remove b.csv"),
        format!("{HEADER}1970-01-01T00:01:00Z,5\n")
    );
}

#[test]
fn a_removal_shows_each_sliding_window_that_it_changes() {
    let dir = Sandbox::new();
    dir.write("in/a.csv", "t,v\n130,30\n");
    dir.write("in/b.csv", "t,v\n190,1\n");
    dir.ok(&format!("{ONCE} then summarize --count --window 2m/1m --time t --state st"));
    assert_eq!(
        dir.ok("tuplekit ledger st --remove b.csv"),
        "window,count\n1970-01-01T00:02:00Z,1\n1970-01-01T00:03:00Z,0\n"
    );
}

#[test]
fn a_repeat_is_known_though_its_windows_are_final() {
    for options in ["", "--same-name replace --bad-rows skip"] {
        let dir = Sandbox::new();
        let total = "summarize --sum v --window 1m --time t --forget 0s --state st";
        dir.write("a.csv", "t,v\n1,30\n61,5\n");
        for _ in 0..2 {
            dir.run(&format!("mkdir -p in; cp a.csv in; {ONCE} then {total} {options}"))
                .expect_code(0);
        }
        assert_eq!(listed(&dir), ["a.csv counted", "a.csv repeat"]);
    }
}
