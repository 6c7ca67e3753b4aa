//! A state knows the stages before it.

use super::{JOINTS, ONCE, SUM, expect_sum, send};
use crate::common::Sandbox;

#[test]
fn another_condition_expression_or_program_is_refused_and_both_are_shown() {
    for joint in JOINTS {
        for (stage, old, new) in [
            ("filter --where", "'v > 0'", "'v > 100'"),
            ("map --set", "'v = v * 1'", "'v = v * 2'"),
            ("pipe -- grep -v", "first", "second"),
        ] {
            let dir = Sandbox::new();
            // A program's arguments go on to the end of the command.
            let last = if stage.starts_with("pipe") { JOINTS[1] } else { joint };
            let job = |argument| format!("{ONCE} {joint} {stage} {argument} {last} {SUM}");
            send(&dir, "a.csv", "a,30");
            expect_sum(dir.run(&job(old)), 0, 30);
            send(&dir, "b.csv", "a,1");
            let refused = dir.run(&job(new)).expect_code(2).expect_stdout("");
            refused.expect_stderr(&[old, new, "--new-job"]);
            assert_eq!(dir.list("in"), ["b.csv"]);
        }
    }
}

#[test]
fn the_plumbing_and_how_a_file_is_read_may_differ() {
    let dir = Sandbox::new();
    send(&dir, "a.csv", "a,30");
    dir.ok(&format!("{ONCE} then filter --where 'v > 0' then {SUM}"));
    dir.write("in/b.csv", b"Sales\nk;v\n\xe9;1\n");
    let job = format!(
        "{ONCE} --encoding latin1 | tuplekit filter -j 3 --delimiter ';' --skip-lines 1 \
         --where='v > 0' | tuplekit {SUM}"
    );
    expect_sum(dir.run(&job), 0, 31);
}

#[test]
fn a_new_job_goes_on_from_the_totals_and_binds_in_its_turn() {
    let dir = Sandbox::new();
    let job = |least| format!("{ONCE} then filter --where 'v > {least}' then {SUM}");
    send(&dir, "a.csv", "a,30");
    dir.ok(&job(0));
    dir.ok("tuplekit ledger st --new-job");
    send(&dir, "b.csv", "a,1 a,200");
    expect_sum(dir.run(&job(100)), 0, 230);
    dir.run(&job(0)).expect_code(2);
}

#[test]
fn it_holds_behind_tail() {
    let dir = Sandbox::new();
    dir.write("app.log", "a\nb\n");
    let job = |word| {
        format!(
            "tuplekit tail app.log --once --offsets at then filter --where 'line != {word}' \
             then count --by line --state st"
        )
    };
    assert_eq!(dir.ok(&job("a")), "line,count\nb,1\n");
    dir.run(&job("b")).expect_code(2).expect_stderr(&["line != a", "line != b"]);
}

#[test]
fn a_mirror_and_a_drop_folders_state_are_refused_as_each_other() {
    let dir = Sandbox::new();
    dir.write("in/a.txt", "w");
    dir.ok("tuplekit count --state mirror in");
    dir.run(&format!("{ONCE} then count --state mirror"))
        .expect_code(2)
        .expect_stderr(&["consumes"]);
    dir.ok(&format!("{ONCE} then count --state st"));
    for job in ["tuplekit count finished".to_owned(), format!("{ONCE} --keep then count")] {
        dir.run(&format!("{job} --state st")).expect_code(2).expect_stderr(&["consumed"]);
    }
    assert_eq!(dir.ok("tuplekit ledger st --totals"), "word,count\nw,1\n");
}

#[test]
fn a_job_is_the_same_however_it_is_spelt() {
    for spellings in [
        ["count", "split then count"],
        ["filter --where 'v>0'", "filter --where 'v > 0'"],
        ["filter --if 'abs( v )>0 and v<9'", "filter --if 'abs(v) > 0 AND v < 9'"],
        ["map --set 'v=v*2'", "map --set 'v = v * 2'"],
    ] {
        let dir = Sandbox::new();
        send(&dir, "a.csv", "a,1");
        let totals =
            spellings.map(|it| dir.ok(&format!("{ONCE} then {it} then summarize --state st")));
        assert_eq!(totals[0], totals[1]);
    }
}

#[test]
fn a_refusal_shows_windows_as_they_are_typed() {
    let dir = Sandbox::new();
    let job = |window| format!("mkdir -p in; {ONCE} then {SUM} --window {window}");
    dir.ok(&job("1d"));
    dir.run(&job("90m/30s")).expect_code(2).expect_stderr(&["--window 1d`", "--window 90m/30s`"]);
}
