//! Behind a drop folder: repeats, corrections, copies and stale versions.

use std::os::unix::fs::PermissionsExt;

use super::{JOINTS, ONCE, SUM, body, expect_sum, listed, send, sum};
use crate::common::{Sandbox, wait_for};

/// A sandbox whose state has counted 30, from `march.csv`.
fn with_march() -> Sandbox {
    let dir = Sandbox::new();
    send(&dir, "march.csv", "a,30");
    expect_sum(sum(&dir, ""), 0, 30).expect_silence();
    dir
}

#[test]
fn a_repeat_counts_once_and_a_correction_replaces_however_the_stages_are_joined() {
    let (watch, total) =
        ("watch in --once --settle 0s --log log", format!("{SUM} --same-name replace"));
    for job in [
        format!("tuplekit {watch} then {total}"),
        format!("tuplekit {watch} | tuplekit {total}"),
        format!("tuplekit {watch} | tuplekit scheme | tuplekit {total}"),
        "tuplekit run job.toml".to_owned(),
    ] {
        let dir = Sandbox::new();
        dir.write(
            "job.toml",
            format!(
                "stages.files.run = '{watch}'\n\
                 stages.total = {{ run = '{total}', from = 'files' }}\n\
                 stages.sheet = {{ run = 'measure --out sheets', from = 'files' }}\n"
            ),
        );
        for value in [30, 30, 31] {
            send(&dir, "march.csv", &format!("a,{value}"));
            expect_sum(dir.run(&job), 0, value);
        }
        assert_eq!(listed(&dir), ["march.csv replaced", "march.csv repeat", "march.csv counted"]);
        let outcomes = Vec::from_iter(body(&dir.read("log")).into_iter().map(|row| row[2].clone()));
        assert_eq!(outcomes, ["finished", "repeat", "replaced"], "{job}");
        assert_eq!(dir.list("finished").len(), 3);
    }
}

#[test]
fn what_is_in_doubt_fails_and_names_the_counted_file_its_time_and_both_ways_on() {
    for (name, rows, ways) in [
        ("march.csv", "a,31", ["--same-name replace", "--same-name add"]),
        ("copy.csv", "a,30", ["--same-bytes skip", "--same-bytes add"]),
    ] {
        let dir = with_march();
        let time = body(&dir.ok("tuplekit ledger st"))[0][2].clone();
        send(&dir, name, rows);
        expect_sum(sum(&dir, ""), 1, 30).expect_stderr(&ways).expect_stderr(&["march.csv", &time]);
        assert_eq!(listed(&dir), ["march.csv counted".to_owned(), format!("{name} refused")]);
        assert_eq!(dir.list("failed").len(), 2);
    }
}

#[test]
fn each_option_settles_its_doubt() {
    for (name, rows, options, total) in [
        ("march.csv", "a,31", "--same-name replace", 31),
        ("march.csv", "a,31", "--same-name add", 61),
        ("march.csv", "a,30", "--same-name add", 30),
        ("march.csv", "a,30", "--same-bytes add", 60),
        ("copy.csv", "a,30", "--same-bytes add", 60),
        ("copy.csv", "a,30", "--same-bytes skip", 30),
    ] {
        let dir = with_march();
        send(&dir, name, rows);
        expect_sum(sum(&dir, options), 0, total);
    }
}

#[test]
fn the_name_is_the_senders_after_a_retry_a_move_by_hand_and_housekeeping() {
    for comeback in [
        "tuplekit status in --retry",
        "mv failed/march.2.csv in",
        "cp failed/march.2.csv in",
        "rm -r finished; tuplekit status in --retry",
    ] {
        let dir = with_march();
        send(&dir, "march.csv", "a,31");
        sum(&dir, "").expect_code(1);
        dir.run(comeback).expect_code(0);
        expect_sum(sum(&dir, "--same-name replace"), 0, 31);
        let mut expected = vec!["march.csv replaced", "march.csv counted"];
        if comeback.starts_with("cp") {
            expected.insert(1, "march.csv refused");
        }
        assert_eq!(listed(&dir), expected, "{comeback}");
    }
}

#[test]
fn the_folder_is_part_of_the_name() {
    let dir = Sandbox::new();
    let job = format!("{ONCE} -r then {SUM} --same-name replace");
    send(&dir, "acme/march.csv", "a,1");
    send(&dir, "zenith/march.csv", "a,10");
    expect_sum(dir.run(&job), 0, 11);
    send(&dir, "acme/march.csv", "a,2");
    expect_sum(dir.run(&job), 0, 12);
}

#[test]
fn a_stale_version_undoes_no_correction_until_that_is_removed() {
    for stale in ["mv finished/march.csv in", "cp finished/march.csv in"] {
        let dir = with_march();
        send(&dir, "march.csv", "a,31");
        expect_sum(sum(&dir, "--same-name replace"), 0, 31);
        dir.ok(stale);
        expect_sum(sum(&dir, "--same-name replace"), 1, 31).expect_stderr(&["earlier", "--remove"]);
        dir.run("tuplekit ledger st --remove march.csv && tuplekit status in --retry")
            .expect_code(0);
        expect_sum(sum(&dir, ""), 0, 30);
    }
}

#[test]
fn nor_does_a_bad_file_that_is_mended_after_a_later_version_has_come() {
    let dir = with_march();
    send(&dir, "march.csv", "a,thirty-one");
    expect_sum(sum(&dir, "--same-name replace"), 1, 30);
    send(&dir, "march.csv", "a,32");
    expect_sum(sum(&dir, "--same-name replace"), 0, 32);
    dir.run("sed -i s/thirty-one/31/ failed/march.2.csv; tuplekit status in --retry")
        .expect_code(0);
    expect_sum(sum(&dir, "--same-name replace"), 1, 32).expect_stderr(&["earlier"]);
}

#[test]
fn the_same_bytes_with_other_figures_are_a_correction() {
    let dir = Sandbox::new();
    let job =
        format!("{ONCE} then map --lookup prices.csv --on k --set 'v = v * price' then {SUM}");
    dir.write("prices.csv", "k,price\na,2\n");
    send(&dir, "march.csv", "a,30");
    expect_sum(dir.run(&job), 0, 60);
    dir.write("prices.csv", "k,price\na,3\n");
    send(&dir, "march.csv", "a,30");
    expect_sum(dir.run(&job), 1, 60).expect_stderr(&["other figures", "--same-name replace"]);
    dir.run("tuplekit status in --retry").expect_code(0);
    expect_sum(dir.run(&format!("{job} --same-name replace")), 0, 90);
}

#[test]
fn the_very_file_never_counts_twice() {
    for options in
        ["", "--same-bytes add", "--same-name add --same-bytes add", "--same-name replace"]
    {
        let dir = with_march();
        dir.ok("mv finished/march.csv in");
        expect_sum(sum(&dir, options), 0, 30);
    }
}

#[test]
fn files_that_add_nothing_are_not_copies() {
    let dir = with_march();
    send(&dir, "monday.csv", "");
    send(&dir, "tuesday.csv", "");
    dir.ok("touch in/empty in/void");
    expect_sum(sum(&dir, ""), 0, 30).expect_silence();
}

#[test]
fn an_archive_is_one_file() {
    for joint in JOINTS {
        let dir = Sandbox::new();
        let job = format!("{ONCE} {joint} {SUM} --same-name replace");
        for name in ["a.csv", "b.csv"] {
            dir.write(name, "v\n5\n");
        }
        expect_sum(dir.run(&format!("mkdir in; tar cf in/all.tar a.csv b.csv; {job}")), 0, 10);
        expect_sum(dir.run(&format!("tar cf in/all.tar a.csv; {job}")), 0, 5);
        assert_eq!(listed(&dir), ["all.tar replaced", "all.tar counted"]);
    }
}

#[test]
fn the_bytes_that_a_correction_replaces_are_free_for_the_next_file() {
    for joint in JOINTS {
        let dir = with_march();
        send(&dir, "march.csv", "a,31");
        send(&dir, "may.csv", "a,30");
        let job = format!("{ONCE} {joint} {SUM} --same-name replace --same-bytes skip");
        expect_sum(dir.run(&job), 0, 61);
    }
}

#[test]
fn a_total_keeps_to_one_currency_until_its_files_are_gone() {
    let dir = Sandbox::new();
    send(&dir, "1.csv", "a,1");
    send(&dir, "2.csv", "a,€2");
    expect_sum(sum(&dir, ""), 0, 3);
    send(&dir, "3.csv", "a,$4");
    expect_sum(sum(&dir, ""), 1, 3).expect_stderr(&["3.csv", "€", "$"]);
    dir.run("tuplekit ledger st --remove 2.csv && tuplekit status in --retry").expect_code(0);
    expect_sum(sum(&dir, ""), 0, 5);
}

#[test]
fn running_totals_print_a_key_that_has_gone_with_a_count_of_0() {
    let dir = Sandbox::new();
    dir.write("in/a.txt", "cat dog");
    let job =
        "tuplekit watch in --settle 0s then count --every 20ms --state st --same-name replace";
    let running = dir.pipeline(&[job]);
    running.wait_for_stdout("dog,1\n");
    dir.deliver("in/a.txt", "cat cat");
    running.wait_for_stdout("dog,0\n");
    running.stop().expect_code(0).expect_stdout("word,count\ncat,1\ndog,1\ncat,2\ndog,0\n");
    assert_eq!(dir.ok("tuplekit ledger st --totals"), "word,count\ncat,2\n");
}

#[test]
fn a_sheet_has_a_row_for_each_counted_file() {
    for joint in JOINTS {
        let dir = Sandbox::new();
        let job = format!("{ONCE} {joint} measure --state st --same-name replace");
        dir.write("in/a.txt", "one two");
        dir.write("in/b.txt", "three");
        dir.ok(&job);
        dir.write("in/a.txt", "one two three four");
        let sheet = dir.ok(&job);
        let words = Vec::from_iter(body(&sheet).iter().map(|row| row[..2].join(" ")));
        assert_eq!(words, ["a.txt 4", "b.txt 1"]);
        assert_eq!(dir.ok("tuplekit ledger st --totals"), sheet);
        assert_eq!(body(&dir.ok(&format!("{job} --total")))[0][0], "5");
    }
}

#[test]
fn a_new_state_is_closed_to_others_and_a_mode_that_was_set_stays() {
    let dir = Sandbox::new();
    let modes = || {
        let mode = |name| dir.path(name).metadata().unwrap().permissions().mode() & 0o777;
        ["st", "st/state.toml", "st/totals.redb"].map(mode)
    };
    send(&dir, "a.csv", "a,1");
    dir.ok(&format!("umask 022; {ONCE} then {SUM}"));
    assert_eq!(modes(), [0o700, 0o600, 0o600]);
    send(&dir, "b.csv", "a,2");
    dir.ok(&format!("chmod -R g+rX st; tuplekit ledger st --new-job; {ONCE} then {SUM}"));
    assert_eq!(modes(), [0o750, 0o640, 0o640]);
}

#[test]
fn a_senders_numbered_name_is_not_taken_for_a_failed_file_that_was_deleted() {
    let dir = with_march();
    send(&dir, "march.csv", "a,31");
    sum(&dir, "").expect_code(1);
    dir.ok("rm failed/march.2.csv");
    send(&dir, "march.2.csv", "a,10");
    expect_sum(sum(&dir, "--same-name replace"), 0, 40);
}

#[test]
fn but_one_that_is_written_anew_in_failed_and_moved_back_is_known() {
    let dir = with_march();
    send(&dir, "march.csv", "a,x");
    sum(&dir, "").expect_code(1);
    dir.ok("sed -i s/x/31/ failed/march.2.csv");
    let written = |name| dir.path(name).metadata().unwrap().modified().unwrap();
    wait_for("the file system's clock to move on", || {
        dir.write("clock", "now");
        written("clock") > written("failed/march.2.csv")
    });
    dir.ok("mv failed/march.2.csv in");
    expect_sum(sum(&dir, "--same-name replace"), 0, 31);
}

#[test]
fn a_file_that_is_moved_back_without_its_folder_keeps_its_name() {
    for housekeeping in [":", "rm -r finished"] {
        let dir = Sandbox::new();
        let job = format!("{ONCE} -r then {SUM}");
        send(&dir, "x/m.csv", "a,1");
        dir.ok(&format!("{job}; {housekeeping}"));
        send(&dir, "x/m.csv", "a,2");
        expect_sum(dir.run(&job), 1, 1);
        expect_sum(dir.run(&format!("mv failed/x/*.csv in; {job} --same-name replace")), 0, 2);
        assert_eq!(listed(&dir), ["x/m.csv replaced", "x/m.csv counted"]);
    }
}

#[test]
fn an_empty_upload_replaces_nothing() {
    let dir = with_march();
    dir.write("in/march.csv", "");
    expect_sum(sum(&dir, "--same-name replace"), 1, 30).expect_stderr(&["ledger st --remove"]);
    send(&dir, "march.csv", "a,30");
    expect_sum(sum(&dir, "--same-name replace"), 0, 30);
}

#[test]
fn a_repeat_and_a_copy_are_known_though_an_earlier_stage_uses_the_files_name() {
    for joint in JOINTS {
        let dir = Sandbox::new();
        let total = "summarize --by f --sum v --state st --same-name add";
        let job = format!("{ONCE} {joint} map --set 'f = file' {joint} {total}");
        for (name, code) in [("a.csv", 0), ("a.csv", 0), ("copy.csv", 1)] {
            send(&dir, name, "a,1");
            dir.run(&job).expect_code(code).expect_stdout("f,v_sum\na.csv,1\n");
        }
    }
}

#[test]
fn a_total_that_a_correction_has_emptied_replaces_its_report_in_a_later_run() {
    let dir = Sandbox::new();
    let job =
        "tuplekit watch in --once --settle 0s then count --by k --state st --same-name replace";
    dir.write("in/a.csv", "k\nx\n");
    dir.ok(&format!("{job} --out out"));
    dir.write("in/a.csv", "k\n");
    dir.ok(&format!("{job}; {job} --out out"));
    assert_eq!(dir.read("out/total.csv"), "k,count\n");
}

#[test]
fn a_refused_copy_is_still_a_copy_once_its_original_is_corrected() {
    let dir = with_march();
    send(&dir, "copy.csv", "a,30");
    expect_sum(sum(&dir, ""), 1, 30);
    send(&dir, "march.csv", "a,31");
    expect_sum(sum(&dir, "--same-name replace"), 0, 31);
    dir.ok("mv failed/copy.csv in");
    expect_sum(sum(&dir, "--same-bytes skip"), 0, 31);
    assert_eq!(listed(&dir), ["march.csv replaced", "march.csv counted", "copy.csv repeat"]);
}
