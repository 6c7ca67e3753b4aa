//! Names that are odd or used again, and the reports that they must not destroy.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use super::{ONCE, WATCH, inbox, reports};
use crate::common::{Signal, counts_csv, csv_rows, report_csv};

#[test]
fn a_name_that_is_used_again_gets_a_number() {
    for texts in [["same", "same", "same"], ["one", "two", "three"]] {
        let dir = inbox(&[]);
        for text in texts {
            dir.write("source/a.txt", text);
            dir.ok(&format!("{ONCE} | tuplekit count --out reports"));
        }
        assert_eq!(dir.list("reports").len(), 3);
        for (name, text) in ["a.txt", "a.2.txt", "a.3.txt"].into_iter().zip(texts) {
            assert_eq!(dir.read(format!("finished/{name}")), text);
            assert_eq!(dir.read(format!("reports/{name}.csv")), report_csv(&[(name, text)]));
        }
    }
}

#[test]
fn a_name_is_numbered_while_its_first_bearer_is_still_held() {
    let dir = inbox(&[]);
    let pipeline = dir.pipeline(&[WATCH, "tuplekit count --total"]);
    for text in ["one", "two", "three"] {
        dir.deliver("source/a.txt", text);
        pipeline.wait_until("the claim", || dir.list("source").is_empty());
    }
    pipeline.stop().expect_code(0).expect_stdout(&counts_csv("one two three"));
    assert_eq!(dir.ok("cd finished; cat a.txt a.2.txt a.3.txt"), "onetwothree");
}

#[test]
fn a_numbered_name_does_not_clash_with_a_dropped_one() {
    let dir = inbox(&[("a.txt", "second"), ("a.2.txt", "third")]);
    dir.write("finished/a.txt", "first");
    dir.ok(&format!("{ONCE} then count --out reports"));
    assert_eq!(dir.ok("grep -h . finished/* | sort"), "first\nsecond\nthird\n");
    assert_eq!(dir.list("reports").len(), 2);
}

#[test]
fn a_replay_keeps_the_numbered_name() {
    for victim in [0, 1] {
        let dir = inbox(&[("a.txt", "second")]);
        dir.write("finished/a.txt", "first");
        let mut pipeline = dir.pipeline(&[WATCH, "tuplekit count --total"]);
        pipeline.wait_until("the claim", || dir.list("source").is_empty());
        pipeline.signal(victim, Signal::KILL);
        pipeline.wait();
        std::fs::remove_file(dir.path("finished/a.txt")).unwrap();
        assert_eq!(dir.ok(&format!("{ONCE} then count")), report_csv(&[("a.2.txt", "second")]));
    }
}

#[test]
fn a_name_that_fails_twice_keeps_both_files_and_causes() {
    let dir = inbox(&[]);
    for text in [&b"\xff"[..], b"\0"] {
        dir.write("source/a.txt", text);
        dir.run(&format!("{ONCE} then count")).expect_code(1);
    }
    assert_eq!(dir.list("failed"), ["a.2.txt", "a.2.txt.error", "a.txt", "a.txt.error"]);
    assert!(dir.read("failed/a.2.txt.error").contains("NUL"));
}

#[test]
fn a_cause_never_overwrites_a_users_file() {
    let dir = inbox(&[("a.error", "first\0")]);
    dir.run(&format!("{ONCE} then count")).expect_code(1);
    dir.write("source/a", "second\0");
    dir.run(&format!("{ONCE} then count")).expect_code(1);
    assert_eq!(dir.read("failed/a.error"), "first\0");
    assert_eq!(dir.list("failed").len(), 4);
}

#[test]
fn an_earlier_report_survives_when_finished_is_emptied() {
    let dir = inbox(&[]);
    for text in ["one", "two", "three", "three"] {
        dir.write("source/a.txt", text);
        dir.ok(&format!("{ONCE} | tuplekit count --out reports; rm -r finished"));
    }
    // The same bytes again are a replay.
    assert_eq!(reports(&dir), ["one", "three", "two"].map(|text| report_csv(&[("a.txt", text)])));
    assert_eq!(dir.read("reports/a.txt.csv"), report_csv(&[("a.txt", "three")]));
    let dated = regex::Regex::new(r"^a\.txt\.20\d\d.*\.csv$").unwrap();
    assert_eq!(dir.list("reports").iter().filter(|name| dated.is_match(name)).count(), 2);
}

#[test]
fn nightly_totals_are_all_kept_and_a_quiet_night_writes_none() {
    let dir = inbox(&[]);
    for night in [Some("one"), None, Some("two"), Some("two")] {
        if let Some(text) = night {
            dir.write("source/a.txt", text);
        }
        dir.ok(&format!("{ONCE} | tuplekit count --total --out reports"));
    }
    assert_eq!(reports(&dir), ["one", "two", "two"].map(counts_csv));
    assert_eq!(dir.read("reports/total.csv"), counts_csv("two"));
}

#[test]
fn any_name_works() {
    let names =
        [" a b ", "-rf", "line\nbreak", "q\"uo,te", "報告.txt", "100%", "back\\slash", "then"];
    let dir = inbox(&names.map(|name| (name, "w")));
    dir.ok(&format!("{ONCE} | tuplekit split | tuplekit count --no-formula-guard --out reports"));
    for name in names {
        assert_eq!(dir.read(format!("finished/{name}")), "w");
        assert_eq!(csv_rows(&dir.read(format!("reports/{name}.csv")))[1], [name, "w", "1"]);
    }
}

#[test]
fn names_that_are_not_utf8_stay_apart() {
    let dir = inbox(&[]);
    let names = [b"caf\xe9", b"caf\xe8"].map(|name| OsStr::from_bytes(name));
    names.iter().for_each(|name| dir.write(Path::new("source").join(name), "w"));
    dir.ok(&format!("{ONCE} | tuplekit count --out reports"));
    assert!(names.iter().all(|name| dir.exists(Path::new("finished").join(name))));
    assert_eq!(dir.list("reports").len(), 2);
}

#[test]
fn the_longest_names_are_shortened_to_carry_their_suffixes() {
    let dir = inbox(&[]);
    for round in 1..=2 {
        for last in ["a", "b"] {
            dir.write(format!("source/{}{last}.txt", "é".repeat(125)), format!("{last}{round}"));
        }
        dir.write(format!("source/{}", "x".repeat(255)), "\0");
        dir.run(&format!("{ONCE} | tuplekit count --out reports")).expect_code(1);
    }
    let finished = dir.list("finished");
    assert_eq!((finished.len(), dir.list("failed").len()), (4, 4));
    for name in finished {
        let text = dir.read(format!("finished/{name}"));
        assert_eq!(dir.read(format!("reports/{name}.csv")), report_csv(&[(name, text)]));
    }
}

#[test]
fn a_name_that_is_taken_before_the_move_is_reported() {
    let (dir, text) = (super::Sandbox::new(), "ours\n".repeat(400_000));
    dir.write("source/a.txt", &text);
    // The text is more than a pipe holds, so the file is not finished until the reader goes on.
    let reader = "{ read; mkdir -p finished; echo theirs > finished/a.txt; cat > /dev/null; }";
    dir.run(&format!("tuplekit watch source --once --settle 0s --to lines | {reader}"))
        .expect_code(0)
        .expect_stderr(&["a.txt is now finished/a.2.txt"]);
    assert_eq!(dir.read("finished/a.txt"), "theirs\n");
    assert!(dir.read("finished/a.2.txt") == text);
}
