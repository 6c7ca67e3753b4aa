//! For tests that run `scripts/bolt.py` and `scripts/spout.py`, and read the traces they leave.

use serde_json::Value;

use crate::common::{Sandbox, csv_rows, wait_for};

pub const BOLT: &str = "python3 -S bolt.py";
pub const SPOUT: &str = "python3 -S spout.py";

/// A sandbox that holds the scripts.
pub fn sandbox() -> Sandbox {
    let dir = Sandbox::new();
    for script in ["component.py", "bolt.py", "spout.py"] {
        dir.copy_in(&format!("tests/scripts/{script}"), script);
    }
    dir
}

/// All that each task of a stage has been sent, lowest task first.
pub fn journals(dir: &Sandbox, stage: &str) -> Vec<Vec<Value>> {
    let task_of = |name: &String| name.strip_prefix(stage)?.strip_prefix('.')?.parse::<u32>().ok();
    let mut tasks: Vec<_> = dir.list("journal").iter().filter_map(task_of).collect();
    tasks.sort();
    let read = |task| {
        let text = dir.read(format!("journal/{stage}.{task}"));
        let whole_lines = text.split_inclusive('\n').filter(|line| line.ends_with('\n'));
        whole_lines.map(|line| serde_json::from_str(line).unwrap()).collect()
    };
    tasks.into_iter().map(read).collect()
}

/// The values of the tuples in a bolt's journal, without heartbeats and ticks.
pub fn tuples(journal: &[Value]) -> Vec<Value> {
    let is_data = |message: &&Value| message["task"].as_i64().is_some_and(|task| task >= 0);
    journal.iter().filter(is_data).map(|message| message["tuple"].clone()).collect()
}

/// The tuples that reached any task of a stage.
pub fn received(dir: &Sandbox, stage: &str) -> Vec<Value> {
    tuples(&journals(dir, stage).concat())
}

/// The message ids for which a spout was told `command`.
pub fn told(dir: &Sandbox, stage: &str, command: &str) -> Vec<Value> {
    let journal = journals(dir, stage).concat();
    let messages = journal.iter().filter(|message| message["command"] == command);
    messages.map(|message| message["id"].clone()).collect()
}

/// One column of `stats.csv` for each task of a stage.
pub fn figures(dir: &Sandbox, stage: &str, column: &str) -> Vec<u64> {
    let rows = csv_rows(&dir.read("stats.csv"));
    let column = rows[0].iter().position(|name| name == column).unwrap();
    rows.iter().filter(|row| row[0] == stage).map(|row| row[column].parse().unwrap()).collect()
}

/// The cells of an aligned table, which are two or more spaces apart.
pub fn table_rows(table: &str) -> Vec<Vec<String>> {
    let cells = |line: &str| {
        line.split("  ").map(str::trim).filter(|cell| !cell.is_empty()).map(String::from).collect()
    };
    table.lines().map(cells).collect()
}

pub fn sorted<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut items: Vec<_> = items.into_iter().collect();
    items.sort();
    items
}

/// Waits until every child that was started has ended. A zombie has: reaping it is init's job.
#[track_caller]
pub fn expect_no_children(dir: &Sandbox) {
    let pids = dir.list("pids");
    assert!(!pids.is_empty(), "no child was started");
    let runs_here = |pid: &String| {
        std::fs::read_link(format!("/proc/{pid}/cwd")).is_ok_and(|cwd| cwd == dir.root())
    };
    wait_for("the children to end", || !pids.iter().any(runs_here));
}
