//! `tuplekit ledger`.

use super::{ONCE, body, expect_sum, listed, send, sum};
use crate::common::Sandbox;

const BY_KEY: &str = "summarize --by k --count --sum v --max v --median v --state st";
const HEADER: &str = "k,count,v_sum,v_max,v_median\n";

fn with_two_files() -> Sandbox {
    let dir = Sandbox::new();
    send(&dir, "april.csv", "a,5");
    send(&dir, "march.csv", "a,300 b,1");
    dir.ok(&format!("{ONCE} then {BY_KEY}"));
    dir
}

#[test]
fn it_lists_each_files_time_size_rows_and_checksum() {
    let (before, dir) = (jiff::Timestamp::now().as_second(), with_two_files());
    let list = dir.ok("tuplekit ledger st");
    assert!(list.starts_with("file,status,time,bytes,rows,checksum\n"));
    let [file, status, time, bytes, rows, checksum] = &body(&list)[1][..] else { panic!() };
    assert_eq!([file, status, bytes, rows], ["march.csv", "counted", "14", "2"]);
    assert_eq!(*checksum, blake3::hash(&dir.read_bytes("finished/march.csv")).to_string());
    let time = time.parse::<jiff::Timestamp>().unwrap().as_second();
    assert!((before - 1..=jiff::Timestamp::now().as_second() + 1).contains(&time));
    assert!(dir.ok("tuplekit ledger st --to jsonl").starts_with(r#"{"file":"april.csv","#));
}

#[test]
fn it_shows_the_totals_and_where_they_come_from() {
    let dir = with_two_files();
    assert_eq!(
        dir.ok("tuplekit ledger st --totals"),
        format!("{HEADER}a,2,305,300,152.5\nb,1,1,1,1\n")
    );
    assert_eq!(
        dir.ok("tuplekit ledger st --figures | tuplekit filter --where 'k = a'"),
        format!("file,{HEADER}april.csv,a,1,5,5,5\nmarch.csv,a,1,300,300,300\n")
    );
}

#[test]
fn it_writes_pages_and_workbooks() {
    let dir = with_two_files();
    assert!(dir.ok("tuplekit ledger st --to html").contains(">march.csv<"));
    assert_eq!(
        dir.ok(
            "tuplekit ledger st --totals --to xlsx > t.xlsx; tuplekit scheme t.xlsx | cut -d, -f2-"
        ),
        dir.ok("tuplekit ledger st --totals")
    );
}

#[test]
fn a_removal_prints_what_changed_and_the_next_run_writes_it() {
    let dir = with_two_files();
    let job = format!("{ONCE} then {BY_KEY} --out out");
    assert_eq!(
        dir.ok("tuplekit ledger st --remove march.csv"),
        format!("{HEADER}a,1,5,5,5\nb,0,,,\n")
    );
    assert_eq!(listed(&dir), ["april.csv counted", "march.csv removed"]);
    dir.ok(&job);
    assert_eq!(dir.read("out/total.csv"), format!("{HEADER}a,1,5,5,5\n"));
    dir.ok(&format!("tuplekit ledger st --remove april.csv; {job}"));
    assert_eq!(dir.read("out/total.csv"), HEADER);
}

#[test]
fn files_of_one_name_are_told_apart_by_their_checksums() {
    let dir = Sandbox::new();
    for rows in ["a,1", "a,2"] {
        send(&dir, "export.csv", rows);
        sum(&dir, "--same-name add").expect_code(0);
    }
    let first = blake3::hash(&dir.read_bytes("finished/export.csv")).to_string();
    dir.run("tuplekit ledger st --remove export.csv").expect_code(2).expect_stderr(&[&first[..8]]);
    let short = format!("tuplekit ledger st --remove {}", &first[..3]);
    dir.run(&short).expect_code(2).expect_stderr(&["too short"]);
    expect_sum(dir.run(&format!("tuplekit ledger st --remove {}", &first[..8])), 0, 2);
}

#[test]
fn it_reads_a_state_that_is_in_use_and_changes_none() {
    let dir = with_two_files();
    let running = dir.pipeline(&[&format!("tuplekit watch in --settle 0s then {BY_KEY}")]);
    dir.deliver("in/may.csv", "k,v\nc,7\n");
    running.wait_until("the save", || dir.exists("finished/may.csv"));
    assert_eq!(listed(&dir).len(), 3);
    for change in ["--remove may.csv", "--new-job"] {
        dir.run(&format!("tuplekit ledger st {change}")).expect_code(3).expect_stderr(&["in use"]);
    }
    // It is killed, so the state must be recovered first.
    drop(running);
    assert!(dir.ok("tuplekit ledger st --totals").ends_with("c,1,7,7,7\n"));
}

#[test]
fn what_it_cannot_do_is_a_usage_error() {
    let dir = with_two_files();
    dir.ok("tuplekit count --state mirror finished");
    dir.copy_in("testdata/formats/state-2", "old");
    for (arguments, word) in [
        ("nowhere", "no state"),
        ("finished", "no state"),
        ("st --remove june.csv", "june.csv"),
        ("st --totals --figures", "--figures"),
        ("mirror --remove finished/march.csv", "the file itself"),
        ("old", "next run"),
    ] {
        dir.run(&format!("tuplekit ledger {arguments}")).expect_code(2).expect_stderr(&[word]);
    }
    assert!(!dir.exists("nowhere"));
}
