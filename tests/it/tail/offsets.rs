//! What is remembered, and totals that are exactly once.

use super::{LIVE, ONCE, after, numbers};
use crate::common::{Sandbox, counts_csv};

#[test]
fn without_offsets_nothing_is_remembered_or_written() {
    let dir = Sandbox::new();
    dir.write("app.log", "a\n");
    assert_eq!(
        dir.ok("for run in 1 2; do tuplekit tail app.log --once --to lines; done"),
        "a\na\n"
    );
    assert_eq!(dir.tree("."), ["app.log"]);
}

#[test]
fn latest_applies_only_when_nothing_is_remembered() {
    let dir = Sandbox::new();
    let job = format!("{ONCE} --start latest");
    assert_eq!(
        dir.ok(&format!("seq 5 | gzip > app.log.1.gz; printf '6\\n7' > app.log; {job}")),
        ""
    );
    let rotate =
        "echo >> app.log; mv app.log.{1,2}.gz; gzip < app.log > app.log.1.gz; echo 8 > app.log";
    assert_eq!(dir.ok(&format!("{rotate}; {job}")), numbers(7..=8));
}

#[test]
fn a_position_passes_only_lines_that_were_acked() {
    let dir = Sandbox::new();
    dir.write("app.log", "a\n");
    dir.run(&format!("{ONCE} > /dev/full")).expect_code(3);
    let preview = dir.on_terminal("tuplekit tail app.log --once --offsets offsets");
    assert!(preview.stdout.contains("preview"), "{preview}");
    assert_eq!(dir.ok(ONCE), "a\n");
}

#[test]
fn a_state_that_is_ahead_of_the_offsets_counts_no_line_twice() {
    let dir = Sandbox::new();
    let job = "tuplekit tail 'app.log*' --once --offsets offsets | tuplekit count --state totals";
    dir.ok(&format!("seq 3 > app.log; {job}; cp -r offsets earlier; seq 4 6 >> app.log; {job}"));
    let crash = "cp earlier/* offsets; seq 7 9 >> app.log; gzip app.log";
    assert_eq!(dir.ok(&format!("{crash}; {job}")), counts_csv(&numbers(1..=9)));
}

#[test]
fn two_runs_cannot_share_offsets() {
    let dir = Sandbox::new();
    dir.write("app.log", "a\n");
    let first = dir.pipeline(&[LIVE]);
    first.wait_for_stdout("a\n");
    dir.run(ONCE).expect_code(3).expect_stderr(&["in use"]).expect_stdout("");
}

#[test]
fn offsets_of_version_1_open() {
    let dir = Sandbox::new();
    dir.copy_in("testdata/formats/offsets-1", "offsets");
    // They were saved over these logs but for the last line. The oldest was a short copy.
    let logs = "seq 8 > app.log.2; seq 11 20 | gzip > app.log.1.gz; seq 21 31 > app.log";
    assert_eq!(after(&dir, logs), "31\n");
}

#[test]
fn offsets_that_are_newer_or_damaged_are_refused_and_left_alone() {
    let dir = Sandbox::new();
    dir.write("app.log", "a\n");
    for (text, key_word) in
        [(r#"{"version":27}"#, "version 27"), (r#"{"version":1,"lo"#, "damaged")]
    {
        dir.write("offsets/offsets.json", text);
        dir.run(ONCE).expect_code(3).expect_stderr(&[key_word]).expect_stdout("");
        assert_eq!(dir.read("offsets/offsets.json"), text);
    }
}

#[test]
#[ignore = "needs strace"]
fn an_id_is_synced_before_any_line_is_sent() {
    let dir = Sandbox::new();
    dir.write("app.log", "needle\n");
    dir.ok(&format!("strace -f -y -o trace -e trace=fsync,write {ONCE}"));
    let trace = dir.read("trace");
    let places =
        ["offsets.json.new>)", "/offsets>)", "needle"].map(|text| trace.find(text).unwrap());
    assert!(places.is_sorted(), "{trace}");
}
