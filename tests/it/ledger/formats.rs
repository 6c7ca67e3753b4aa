//! Stored states open whole. The samples are never made again: they stand for those that users have.

use std::time::Instant;

use super::{ONCE, listed};
use crate::common::streams::crash_rng;
use crate::common::{Sandbox, Signal, counts_csv};

/// A sample from before the ledger, its job, one more file, and the totals with that.
const OLD: [(&str, &str, &str, &str); 3] = [
    ("state-1/words", "count", "the end", "word,count\nthe,3\ncafé,1\ncat,1\nend,1\n"),
    (
        "state-1/windows",
        "summarize --by k --count --sum v --min v --window 1m --time t",
        "t,k,v\n66,a,0.25\n",
        "window,k,count,v_sum,v_min\n1970-01-01T00:01:00Z,a,2,-1.25,-1.5\n",
    ),
    (
        "state-2",
        "summarize --by k --count --median v --distinct v",
        "k,v\na,9\n",
        "k,count,v_median,v_distinct\na,4,5,2\nb,1,,0\n",
    ),
];

fn with_sample(sample: &str) -> Sandbox {
    let dir = Sandbox::new();
    dir.copy_in(&format!("testdata/formats/{sample}"), "st");
    dir.mkdir("in");
    dir
}

/// Runs each old sample's job under `kill`, which says whether to go on, and then undisturbed.
fn migrates_despite(mut kill: impl FnMut(&Sandbox, &str, usize) -> bool) {
    for (sample, stage, more, totals) in OLD {
        let job = format!("{ONCE} -q then {stage} --state st");
        for attempt in 0.. {
            let dir = with_sample(sample);
            dir.write("in/more", more);
            let goes_on = kill(&dir, &job, attempt);
            assert_eq!(dir.ok(&job), totals, "{sample}, attempt {attempt}");
            assert_eq!(dir.ok("tuplekit ledger st --totals"), totals);
            assert_eq!(listed(&dir), ["(opening balance) counted", "more counted"]);
            if !goes_on {
                break;
            }
        }
    }
}

#[test]
fn a_migration_that_is_killed_loses_nothing() {
    let (mut rng, mut whole_run) = (crash_rng(), Default::default());
    migrates_despite(|dir, job, attempt| {
        let (started, mut run) = (Instant::now(), dir.pipeline(&[job]));
        if attempt == 0 {
            run.wait().expect_code(0);
            whole_run = started.elapsed();
        } else {
            // This pause picks the moment of the kill.
            std::thread::sleep(whole_run.mul_f64(rng.f64()));
            run.signal(0, Signal::KILL);
            run.wait();
        }
        attempt < 8
    });
}

#[test]
#[ignore = "needs strace"]
fn nor_does_one_that_is_killed_at_any_write() {
    for calls in ["pwrite64", "fsync", "fdatasync", "?rename,?renameat,?renameat2", "ftruncate"] {
        migrates_despite(|dir, job, attempt| {
            let inject = format!("-e inject={calls}:signal=KILL:when={}", attempt + 1);
            dir.run(&format!("strace -f -o /dev/null {inject} {job}")).code == 137
        });
    }
}

#[test]
fn nothing_in_an_opening_balance_can_be_replaced() {
    let dir = with_sample("state-1/words");
    let job = format!("{ONCE} then count --state st");
    dir.write("finished/old.txt", "the cat");
    dir.ok(&format!("{job}; rm -r finished"));
    dir.write("in/old.txt", "the dog");
    for options in ["", "--same-name replace"] {
        let refused = dir.run(&format!("{job} {options}")).expect_code(1);
        refused.expect_stderr(&["old.txt", "--same-name add", "finished/", "new --state"]);
        dir.run("tuplekit status in --retry").expect_code(0);
    }
    assert_eq!(dir.ok(&format!("{job} --same-name add")), counts_csv("the cat the café the dog"));
    dir.ok("tuplekit ledger st --remove old.txt");
    assert_eq!(dir.ok(&job), counts_csv("the cat the café"));
}

#[test]
fn nor_can_a_file_that_is_left_only_under_a_numbered_name() {
    for (kept, sent) in [("m.2.csv", "m.csv"), ("m.12", "m"), ("m.2.3.csv", "m.csv")] {
        let dir = with_sample("state-1/words");
        dir.write(format!("finished/{kept}"), "the cat");
        dir.write(format!("in/{sent}"), "the dog");
        let refused = dir.run(&format!("{ONCE} then count --state st")).expect_code(1);
        refused.expect_stderr(&["--same-name add"]);
    }
}

#[test]
fn an_old_state_takes_the_job_of_its_next_run() {
    let dir = with_sample("state-1/words");
    let job = |word| {
        format!("{ONCE} then split then filter --where 'word != {word}' then count --state st")
    };
    dir.ok(&job("a"));
    dir.run(&job("b")).expect_code(2).expect_stderr(&["word != a"]);
}

#[test]
fn but_not_one_without_the_word_options_that_it_has_recorded() {
    let dir = with_sample("state-1/words");
    dir.write("st/state.toml", "version = 1\noptions = \"count --ignore-case --by word\"\n");
    dir.run(&format!("{ONCE} then count --state st"))
        .expect_code(2)
        .expect_stderr(&["--ignore-case"]);
    assert_eq!(dir.ok(&format!("{ONCE} then count -i --state st")), counts_csv("the cat the café"));
}

#[test]
fn a_state_of_format_3_opens_and_takes_a_correction() {
    let dir = with_sample("state-3");
    let job = format!(
        "{ONCE} then filter --where 'v > 0' then summarize --by k --count --sum v --max v --stddev v \
         --median v --distinct v --window 1d --time t --state st"
    );
    let header = "window,k,count,v_sum,v_max,v_stddev,v_median,v_distinct";
    let statuses = ["counted", "replaced", "repeat", "refused", "counted", "removed"];
    let files = ["april.csv", "march.csv", "march.csv", "copy.csv", "march.csv", "may.csv"];
    let entries = files.iter().zip(statuses).map(|(file, status)| format!("{file} {status}"));
    assert_eq!(listed(&dir), Vec::from_iter(entries));
    assert_eq!(
        dir.ok(&job),
        format!("{header}\n2026-03-01T00:00:00Z,a,3,33,31,17.320508075688775,1,2\n")
    );
    dir.write("in/march.csv", "t,k,v\n2026-03-01,a,30\n");
    dir.run(&job).expect_code(1).expect_stderr(&["earlier version"]);
    dir.write("in/march.csv", "t,k,v\n2026-03-01,a,1\n");
    assert_eq!(
        dir.ok(&format!("{job} --same-name replace")),
        format!("{header}\n2026-03-01T00:00:00Z,a,3,3,1,0,1,1\n")
    );
}
