//! Which task gets which tuple, and the options that show it: `--stats` and `--explain`.

use std::collections::BTreeSet;

use crate::common::components::{BOLT, figures, journals, sandbox, sorted, table_rows, tuples};
use crate::common::{Sandbox, Signal, counts_csv, csv_rows, random_text};

/// Sends each line to a bolt, and gives the lines that each of its tasks got.
fn dealt(options: &str, lines: &str) -> Vec<Vec<String>> {
    let dir = sandbox();
    dir.write("in.txt", lines);
    dir.ok(&format!("tuplekit exec {options} -- {BOLT} sink < in.txt"));
    let texts = |journal: &Vec<_>| {
        tuples(journal).iter().map(|values| values[0].as_str().unwrap().to_owned()).collect()
    };
    journals(&dir, "exec").iter().map(texts).collect()
}

fn loads(tasks: &[Vec<String>]) -> Vec<usize> {
    tasks.iter().map(Vec::len).collect()
}

fn keys(count: usize) -> String {
    (0..count).map(|key| format!("key{key}\n")).collect()
}

#[test]
fn shuffle_and_its_synonyms_are_even_on_ten_tuples() {
    for grouping in ["shuffle", "local-or-shuffle", "none"] {
        let tasks = dealt(&format!("-j 2 --grouping {grouping}"), &keys(10));
        assert_eq!(loads(&tasks), [5, 5], "{grouping}");
        assert_eq!(sorted(tasks.concat()), keys(10).lines().collect::<Vec<_>>());
    }
}

#[test]
fn fields_gives_each_value_one_task_and_the_same_in_every_run() {
    let run = || {
        dealt("-j 3 --grouping fields:line", &keys(40).repeat(3))
            .into_iter()
            .map(sorted)
            .collect::<Vec<_>>()
    };
    let tasks = run();
    let distinct: Vec<_> = tasks.iter().map(|task| BTreeSet::from_iter(task).len()).collect();
    assert_eq!((distinct.iter().sum::<usize>(), tasks.concat().len()), (40, 120));
    assert!(!distinct.contains(&0), "{distinct:?}");
    assert_eq!(run(), tasks);
}

#[test]
fn partial_key_shares_one_value_between_two_tasks() {
    let tasks = dealt("-j 4 --grouping partial-key:line", &"hot\n".repeat(20));
    assert_eq!(sorted(loads(&tasks)), [0, 0, 10, 10]);
}

#[test]
fn global_fills_the_lowest_task_and_all_fills_each() {
    assert_eq!(loads(&dealt("-j 3 --grouping global", &keys(10))), [10, 0, 0]);
    assert_eq!(loads(&dealt("-j 3 --grouping all", &keys(10))), [10, 10, 10]);
}

#[test]
fn tasks_may_outnumber_threads() {
    assert_eq!(loads(&dealt("-j 2 --tasks 5 --grouping shuffle", &keys(10))), [2; 5]);
}

#[test]
fn direct_goes_to_the_task_that_the_program_names() {
    let dir = sandbox();
    dir.write("in.txt", "2\n0\n2\n2\n");
    dir.ok(&format!(
        "tuplekit exec --fields n -- {BOLT} direct exec-2 then exec -j 3 --grouping direct -- \
         {BOLT} sink < in.txt"
    ));
    let loads: Vec<_> =
        journals(&dir, "exec-2").iter().map(|journal| tuples(journal).len()).collect();
    assert_eq!(loads, [1, 0, 3]);
}

#[test]
fn groupings_that_cannot_work_are_usage_errors() {
    let dir = Sandbox::new();
    for (grouping, words) in [
        ("all", &["all", "exec"][..]),
        ("direct", &["direct", "exec"]),
        ("fields:wrod", &["wrod", "word"]),
        ("fields", &["fields:"]),
        ("random", &["random", "shuffle"]),
    ] {
        dir.run(&format!("tuplekit split then count --grouping {grouping}"))
            .expect_code(2)
            .expect_stderr(words);
    }
}

#[test]
fn no_grouping_changes_a_count() {
    let dir = Sandbox::new();
    let text = random_text(&mut fastrand::Rng::with_seed(5), 3000);
    dir.write("in.txt", &text);
    for grouping in
        ["shuffle", "fields:word", "partial-key:word", "global", "local-or-shuffle", "none"]
    {
        let script =
            format!("tuplekit split -j 2 then count -j 2 --tasks 5 --grouping {grouping} < in.txt");
        dir.run(&format!("TUPLEKIT_BLOCK_SIZE=500 {script}"))
            .expect_code(0)
            .expect_stdout(&counts_csv(&text));
    }
}

#[test]
fn partial_key_nearly_halves_the_busiest_load_under_a_hot_key() {
    let dir = Sandbox::new();
    let text = keys(10_000).replace('\n', " hot\n");
    dir.write("in.txt", &text);
    let busiest = |grouping| {
        dir.run(&format!(
            "tuplekit split then count -j 4 --grouping {grouping}:word --stats-file stats.csv < \
             in.txt"
        ))
        .expect_code(0)
        .expect_stdout(&counts_csv(&text));
        let loads = figures(&dir, "count", "received");
        assert_eq!((loads.len(), loads.iter().sum()), (4, 20_000));
        loads.into_iter().max().unwrap()
    };
    let (fields, partial_key) = (busiest("fields"), busiest("partial-key"));
    assert!(fields > 10_000 && partial_key * 100 < fields * 55, "{partial_key} against {fields}");
}

#[test]
fn stats_count_tuples_as_they_were_before_combining() {
    let dir = Sandbox::new();
    dir.write("in.txt", "a b a\nb a c\n".repeat(100));
    dir.ok("tuplekit split -j 2 --stats-file stats.csv then count -j 2 < in.txt");
    let rows = csv_rows(&dir.read("stats.csv"));
    assert_eq!(rows[0].join(","), "stage,task,received,emitted,transferred,acked,failed,busy");
    let tasks: Vec<_> = rows.iter().filter(|row| row[0] == "count").map(|row| &row[1]).collect();
    assert_eq!(tasks, ["0", "1"]);
    assert!(
        rows[1..].iter().all(|row| (0.0..=1.0).contains(&row[7].parse::<f64>().unwrap())),
        "{rows:?}"
    );

    let total = |stage, column| figures(&dir, stage, column).iter().sum::<u64>();
    assert_eq!(
        [total("split", "received"), total("split", "emitted"), total("split", "transferred")],
        [200, 600, 600]
    );
    assert_eq!([total("count", "received"), total("count", "emitted")], [600, 3]);
}

#[test]
fn stats_go_to_standard_error_at_the_end_and_on_sigusr1() {
    let dir = Sandbox::new();
    dir.write("source/a.txt", "cat");
    let mut pipeline = dir.pipeline(&["tuplekit watch source --settle 0s then count --stats"]);
    pipeline.wait_for_stdout("a.txt,cat,1");
    pipeline.signal(0, Signal::USR1);
    pipeline.wait_for_stderr("transferred");
    let outcome = pipeline.stop().expect_code(0).expect_stdout("file,word,count\na.txt,cat,1\n");
    assert_eq!(outcome.stderr.matches("transferred").count(), 2, "{outcome}");
}

#[test]
fn explain_shows_implied_stages_and_runs_nothing() {
    let dir = Sandbox::new();
    dir.write("source/a.txt", "cat");
    let chain = "tuplekit watch source --once then count -j 8 --tasks 3 --grouping fields:word --out \
         reports";
    let plan = table_rows(&dir.ok(&format!("{chain} --explain --stats-file stats.csv")));
    let stages: Vec<_> = plan[1..].iter().map(|row| &row[0]).collect();
    assert_eq!(stages, ["watch", "split (implied)", "count"]);
    assert_eq!(plan[3][1..5], ["3", "3", "split", "fields:word"]);

    let dot = dir.ok(&format!("{chain} --explain=dot"));
    assert!(
        dot.starts_with("digraph") && dot.matches("->").count() == 2 && dot.contains("fields:word"),
        "{dot}"
    );
    assert_eq!(
        (dir.list("."), dir.tree(".")),
        (vec!["source".to_owned()], vec!["source/a.txt".to_owned()])
    );
}
