//! `--state` behind a drop folder: exactly once, and what it refuses.

use std::time::Duration;

use crate::common::streams::{crash_rng, kill_one, last_rows, start_joined_at_random};
use crate::common::{Sandbox, count_words, counts_csv, random_text};

const WATCH: &str = "tuplekit watch source --settle 0s";
const ONCE: &str = "tuplekit watch source --settle 0s --once";
const COUNT: &str = "tuplekit watch source --settle 0s --once then count --state totals";
const BY_MINUTE: &str = "count --by k --window 1m --time t --state totals";

/// A sandbox whose state has counted `text`, from the file `first.txt`.
fn counted(text: &str) -> Sandbox {
    let dir = Sandbox::new();
    dir.write("source/first.txt", text);
    assert_eq!(dir.ok(COUNT), counts_csv(text));
    dir
}

fn contents(dir: &Sandbox) -> Vec<(Vec<u8>, String)> {
    dir.tree("totals")
        .into_iter()
        .map(|name| (dir.read_bytes(format!("totals/{name}")), name))
        .collect()
}

/// The script must fail with these words, and touch neither the state nor a waiting file.
#[track_caller]
fn expect_refusal(dir: &Sandbox, script: &str, code: i32, words: &[&str]) {
    dir.write("source/waiting.txt", "w");
    let before = contents(dir);
    dir.run(script).expect_code(code).expect_stderr(words).expect_stdout("");
    assert!(contents(dir) == before, "the state was changed by {script}");
    assert_eq!(dir.list("source"), ["waiting.txt"]);
}

#[test]
fn each_run_adds_to_the_same_totals() {
    let dir = counted("a b a");
    dir.write("source/second.txt", "b c");
    assert_eq!(
        dir.ok(&format!("{ONCE} | tuplekit count --total --state totals -j 3")),
        counts_csv("a b a b c")
    );
    assert_eq!(dir.ok(COUNT), counts_csv("a b a b c"));
    assert_eq!(dir.ok(&format!("{COUNT} --top 1")), "word,count\na,2\n");
}

#[test]
fn statistics_go_on_exactly() {
    let dir = Sandbox::new();
    let script = format!(
        "{ONCE} then summarize --by k --count --sum v --mean v --min v --max v --stddev v \
            --state totals"
    );
    dir.write("source/1.csv", "k,v\na,0.1\na,0.3\nb,\n");
    dir.ok(&script);
    dir.write("source/2.csv", "k,v\na,0.2\n");
    assert_eq!(
        dir.ok(&script),
        "k,count,v_sum,v_mean,v_min,v_max,v_stddev\na,3,0.6,0.2,0.1,0.3,0.1\nb,1,,,,,\n"
    );
}

#[test]
fn a_file_that_returns_is_not_added_again_but_a_copy_can_be() {
    let dir = counted("a");
    dir.run(&format!("mv finished/first.txt source/renamed.txt; {COUNT}"))
        .expect_code(0)
        .expect_stdout(&counts_csv("a"))
        .expect_stderr(&["renamed.txt", "not added again"]);
    let copy = format!("cp -p finished/renamed.txt source/; {COUNT} --same-bytes add");
    assert_eq!(dir.ok(&copy), counts_csv("a a"));
    assert_eq!(dir.list("source"), [""; 0]);
}

#[test]
fn a_file_that_fails_adds_nothing_and_counts_once_it_is_mended() {
    let dir = counted("a");
    dir.write("source/old.txt", ["a ".repeat(300_000).as_bytes(), b"\xe9"].concat());
    dir.run(COUNT).expect_code(1).expect_stdout(&counts_csv("a"));
    let script =
        format!("mv failed/old.txt source/; {ONCE} --encoding latin1 then count --state totals");
    assert_eq!(dir.ok(&script), "word,count\na,300001\né,1\n");
}

#[test]
fn the_total_replaces_the_report_that_it_includes() {
    let dir = Sandbox::new();
    for name in ["1", "2"] {
        dir.write(format!("source/{name}"), "a");
        dir.ok(&format!("{COUNT} --same-bytes add --out reports"));
    }
    assert_eq!(dir.list("reports"), ["total.csv"]);
    assert_eq!(dir.read("reports/total.csv"), counts_csv("a a"));
}

#[test]
fn a_report_from_before_the_state_is_kept() {
    let dir = Sandbox::new();
    dir.write("reports/total.csv", counts_csv("old"));
    dir.mkdir("source");
    // The first run makes the state, and has nothing to report.
    dir.ok(&format!("touch -d 2020-01-01T00:00Z reports/total.csv; {COUNT} --out reports"));
    dir.write("source/1", "a");
    dir.ok(&format!("{COUNT} --out reports"));
    assert_eq!(dir.read("reports/total.20200101T000000Z.csv"), counts_csv("old"));
    assert_eq!(dir.read("reports/total.csv"), counts_csv("a"));
}

#[test]
fn running_totals_begin_with_what_was_saved_and_never_printed() {
    let dir = Sandbox::new();
    dir.write("source/1", "a b");
    let killed = dir.pipeline(&[&format!("{WATCH} then count --every 1h --state totals")]);
    killed.wait_until("the save to ack the file", || dir.exists("finished/1"));
    drop(killed);
    let next = dir.pipeline(&[&format!("{WATCH} then count --every 20ms --state totals")]);
    next.wait_for_stdout("b,1\n");
    dir.deliver("source/2", "b");
    next.wait_for_stdout("b,2\n");
    next.stop().expect_code(0).expect_stdout("word,count\na,1\nb,1\nb,2\n");
}

#[test]
fn open_windows_survive_and_closed_ones_are_amended() {
    let dir = Sandbox::new();
    dir.write("source/1.csv", "t,k\n5,a\n65,a\n");
    let first = dir.pipeline(&[&format!("{WATCH} then {BY_MINUTE}")]);
    first.wait_for_stdout("00:00:00Z,a,1\n");
    first
        .stop()
        .expect_code(0)
        .expect_stdout("window,k,count\n1970-01-01T00:00:00Z,a,1\n1970-01-01T00:01:00Z,a,1\n");
    dir.write("source/2.csv", "t,k\n6,a\n66,a\n");
    dir.run(&format!("{ONCE} then {BY_MINUTE}"))
        .expect_code(0)
        .expect_stdout("window,k,count\n1970-01-01T00:00:00Z,a,2\n1970-01-01T00:01:00Z,a,2\n")
        .expect_silence();
}

#[test]
fn what_cannot_be_exactly_once_is_refused() {
    let dir = Sandbox::new();
    dir.write("a.txt", "a");
    for (script, word) in [
        ("tuplekit count --state totals < a.txt".to_owned(), "standard input"),
        ("tuplekit spout -- true then count --state totals".to_owned(), "spout"),
        (format!("{ONCE} --keep then count --state totals --same-name add"), "--keep"),
        (format!("{ONCE} then count --state a.txt"), "needs a folder"),
    ] {
        expect_refusal(&dir, &script, 2, &[word]);
    }
    assert!(!dir.exists("totals"));
}

#[test]
fn a_state_in_use_is_refused() {
    let dir = counted("a");
    dir.mkdir("elsewhere");
    let user = dir.pipeline(&["tuplekit watch elsewhere then count --state totals --every 20ms"]);
    user.wait_for_stdout("a,1\n");
    expect_refusal(&dir, COUNT, 3, &["totals", "in use"]);
    user.stop().expect_code(0);
    assert_eq!(dir.ok(COUNT), counts_csv("a w"));
}

#[test]
fn a_state_made_with_other_options_is_refused_by_their_names() {
    let dir = counted("a");
    for (stage, word) in [
        ("count --ignore-case", "--ignore-case"),
        ("count --by line", "--by line"),
        ("count --window 1m", "--window"),
        ("summarize --sum v", "v_sum"),
    ] {
        let script = format!("{ONCE} then {stage} --state totals");
        expect_refusal(&dir, &script, 2, &["count --by word", word]);
    }
}

#[test]
fn a_state_of_a_newer_version_is_refused() {
    let dir = counted("a");
    dir.write("totals/state.toml", "version = 4\nnovelty = true\n");
    expect_refusal(&dir, COUNT, 2, &["version 4", "newer"]);
}

#[test]
fn a_run_that_ends_leaves_nothing_to_recover() {
    let dir = counted("a");
    redb::ReadOnlyDatabase::open(dir.path("totals/totals.redb")).unwrap();
}

#[test]
fn a_damaged_state_is_refused() {
    for damage in [
        "rm totals/state.toml",
        "rm totals/totals.redb",
        "echo nonsense > totals/state.toml",
        "truncate -s 0 totals/totals.redb",
        "truncate -s 5000 totals/totals.redb",
        "dd if=/dev/zero of=totals/totals.redb bs=512 count=1 conv=notrunc status=none",
        "sed -i s/harbour/harbxur/g totals/totals.redb",
    ] {
        let dir = counted("the harbour");
        dir.ok(damage);
        expect_refusal(&dir, COUNT, 3, &["totals", "damaged"]);
    }
}

#[test]
fn a_damaged_state_that_a_crash_left_open_is_refused_too() {
    let dir = counted("the");
    dir.write("source/second.txt", "harbour");
    let killed = dir.pipeline(&[&format!("{WATCH} then count --state totals")]);
    killed.wait_until("the save", || dir.exists("finished/second.txt"));
    drop(killed);
    dir.ok("sed -i s/harbour/harbxur/g totals/totals.redb");
    expect_refusal(&dir, COUNT, 3, &["totals", "damaged"]);
}

/// The sample is never made again: it stands for the states that users have.
#[test]
fn a_state_of_format_1_opens() {
    let dir = Sandbox::new();
    dir.copy_in("testdata/formats/state-1", ".");
    dir.write("source/more.txt", "the end");
    assert_eq!(
        dir.ok(&format!("{ONCE} then count --state words")),
        counts_csv("the cat the café the end")
    );
    dir.write("source/more.csv", "t,k,v\n66,a,0.25\n");
    let script = format!(
        "{ONCE} then summarize --by k --count --sum v --min v --window 1m --time t --state windows"
    );
    assert_eq!(
        dir.ok(&script),
        "window,k,count,v_sum,v_min\n1970-01-01T00:01:00Z,a,2,-1.25,-1.5\n"
    );
}

/// The bytes that a run writes to add three words to a state of so many keys, and the state's size.
fn cost_of_a_small_file(keys: usize) -> (u64, u64) {
    let dir = Sandbox::new().with_deadline(Duration::from_secs(600));
    dir.ok(&format!("mkdir source; seq -f 'k%.0f' {keys} > source/many; {COUNT} --top 1"));
    dir.write("source/few", "k1 k77777 new");
    // A shell's figures include those of the children that it has waited for.
    let output = dir.ok(&format!("{COUNT} --top 2; grep wchar /proc/$$/io; true"));
    let (counts, written) = output.split_once("wchar: ").unwrap();
    assert_eq!(counts, "word,count\nk1,2\nk77777,2\n");
    let cost =
        (written.trim().parse().unwrap(), dir.path("totals/totals.redb").metadata().unwrap().len());
    eprintln!("{keys} keys: {} bytes written to a state of {}", cost.0, cost.1);
    cost
}

#[test]
fn a_save_writes_only_what_changed() {
    let (written, size) = cost_of_a_small_file(250_000);
    assert!(written < 256 << 10 && size > 2 << 20);
}

#[test]
#[ignore = "slow: five million keys"]
fn so_it_does_among_five_million_keys() {
    assert!(cost_of_a_small_file(5_000_000).0 < 512 << 10);
}

/// Drops files and kills processes, then runs once undisturbed. Gives all the text, and all output.
fn under_fire(stages: &[&str], kills: usize) -> (String, Vec<String>) {
    let (dir, mut rng) = (Sandbox::new(), crash_rng());
    let (mut all, mut outputs) = (String::new(), Vec::new());
    dir.mkdir("source");
    for kill in 0..kills {
        let pipeline = start_joined_at_random(&dir, &mut rng, WATCH, stages);
        for file in 0..rng.usize(1..8) {
            let words = if rng.u8(..10) == 0 { 5_000 } else { rng.usize(..200) };
            let text = format!("file{kill}x{file} {}\n", random_text(&mut rng, words));
            dir.deliver(format!("source/{kill}-{file}"), &text);
            all += &text;
        }
        outputs.push(kill_one(pipeline, &mut rng, Duration::from_millis(400)));
    }
    eprintln!("{kills} kills, {} files finished under fire", dir.list("finished").len());
    // A file that was saved and not yet moved gets a note, which -q hides.
    outputs.push(dir.ok(&format!("{ONCE} -q then {}", stages.join(" then "))));
    (all, outputs)
}

fn totals_are_exact(kills: usize) {
    let (text, outputs) = under_fire(&["split", "count --state totals"], kills);
    assert!(outputs[kills] == counts_csv(&text), "the totals are wrong");
}

#[test]
fn totals_are_exact_after_kills() {
    totals_are_exact(20);
}

#[test]
#[ignore = "slow: 200 kills"]
fn totals_are_exact_after_hundreds_of_kills() {
    totals_are_exact(200);
}

#[test]
#[ignore = "slow: 100 kills"]
fn without_a_state_kills_lose_nothing() {
    let (text, outputs) = under_fire(&["split", "count --every 20ms"], 100);
    let mut unseen = count_words(&text);
    for (word, count) in outputs.iter().flat_map(|output| last_rows(output)) {
        unseen.entry(word).and_modify(|left| *left = left.saturating_sub(count));
    }
    unseen.retain(|_, left| *left > 0);
    assert!(unseen.is_empty(), "{unseen:?}");
}
