//! What the released version stored opens whole: going on with today's program gives what going on
//! with the released one does.

use crate::common::{Signal, report_csv};
use crate::release::Version::{New, Old};
use crate::release::{Release, check_all};

const WATCH: &str = "tuplekit watch in --once --settle 0s";

/// The input of a first run, that of a second, and the stage that keeps the state.
const STATES: &[(&str, &str, &str)] = &[
    ("books/a.txt", "books/b.txt", "count"),
    ("books/*.txt", "odd.txt", "count --ignore-case --ngram 2 --stop-words stop.txt"),
    ("odd.txt", "books/a.txt", "count --words whitespace"),
    ("odd.txt", "books/a.txt", "count --delimiters ,."),
    ("many.txt", "books/a.txt", "count --by line"),
    ("people.csv", "tables/more.csv", "count --by city,name"),
    ("counts.csv", "counts.csv", "summarize"),
    (
        "people.csv",
        "tables/more.csv",
        "summarize --by city --count --sum pay --mean pay,age --min pay --max age --stddev pay",
    ),
    ("numbers.csv", "numbers.csv", "summarize --by k --sum v --mean v --min v --max v --stddev v"),
    ("hits.csv", "later-hits.csv", "count --by page --window 1m --time t"),
    ("hits.csv", "later-hits.csv", "summarize --count --sum ms --window 1m/30s --time t --lag 1m"),
];

#[test]
#[ignore = "needs the released program and git history"]
fn a_state_goes_on_from_its_totals_and_knows_its_files() {
    let release = Release::new();
    check_all(STATES.to_vec(), |(first, second, stage)| {
        let run = format!("{WATCH} then {stage} --state totals");
        // A file that is moved back has been counted, and a copy has not.
        let later =
            format!("set -e; {run}; mv finished/* in; {run}; cp {second} in/new; {run}; {run}");
        let [old, new] = [Old, New].map(|version| {
            let dir = release.with_inputs();
            dir.ok(&release.under(Old, &format!("mkdir in; cp {first} in; {run}")));
            release.effect(&dir, version, &later)
        });
        (old != new || old.code != 0).then(|| format!("$ {later}\n{}", old.contrast(&new)))
    });
}

#[test]
#[ignore = "needs the released program and git history"]
fn the_files_of_a_killed_watcher_are_adopted_and_its_failures_can_be_retried() {
    let release = Release::new();
    let dir = release.with_inputs();
    let files = [("a.txt", "one two"), ("deep/b.txt", "three")];
    for (name, text) in files {
        dir.write(format!("in/{name}"), text);
        dir.write(format!("in/{name}.done"), "");
    }
    dir.write("in/c.txt", b"caf\xe9");
    dir.write("in/c.txt.done", "");
    let options = "in -r --settle 0s --done-marker .done";
    let script = format!("exec old watch {options} then count --total");
    let mut watcher = dir.spawn(&release.under(Old, &script));
    watcher.wait_until("the claims", || {
        dir.exists("failed/c.txt")
            && dir.tree("in").iter().all(|path| path.starts_with(".tuplekit"))
    });
    watcher.signal(0, Signal::KILL);
    watcher.wait();

    assert_eq!(dir.ok(&format!("tuplekit watch {options} --once then count")), report_csv(&files));
    assert_eq!(dir.tree("finished"), ["a.txt", "a.txt.done", "deep/b.txt", "deep/b.txt.done"]);
    dir.run("tuplekit status in --retry").expect_code(0);
    let again = dir.ok(&format!("{WATCH} --include '*.txt' --encoding latin1 then count"));
    assert_eq!(again, report_csv(&[("c.txt", "café")]));
}

#[test]
#[ignore = "needs the released program and git history"]
fn saved_frames_are_read_by_either_version() {
    let release = Release::new();
    let cases = vec![
        ("watch bad --once --settle 0s", "count"),
        ("split books many.txt", "count --out r"),
        ("split < odd.txt", "count"),
        ("scheme tables/more.csv people.csv", "summarize --total --by city --sum pay"),
        ("scheme events.jsonl", "filter --where 'n > 0' --to jsonl"),
        ("count --by page --window 1m --time t hits.csv", "summarize --total --by page"),
        ("count --total books", "filter --where 'count > 1' --out r"),
        ("spout --fields name --limit 3 -- python3 scripts/spout.py x y x", "count --by name"),
    ];
    check_all(cases, |(writer, reader)| {
        let (stage, rest) = writer.split_once(' ').unwrap();
        let [old, new, back] = [(Old, Old), (Old, New), (New, Old)].map(|(saves, reads)| {
            let script = format!(
                "{saves} {stage} --to frames {rest} > a.frames; {reads} {reader} < a.frames"
            );
            release.effect(&release.with_inputs(), New, &script)
        });
        let differing = [new, back].into_iter().find(|mixed| *mixed != old || old.code > 1);
        differing.map(|mixed| format!("$ {writer}, then {reader}\n{}", old.contrast(&mixed)))
    });
}
