//! A saved total equals a recount of the files that it lists.

mod arrivals;
mod command;
mod formats;
mod job;
mod mirror;
mod model;
mod windows;

use crate::common::{Outcome, Sandbox};

const ONCE: &str = "tuplekit watch in --once --settle 0s";
const SUM: &str = "summarize --sum v --state st";
const JOINTS: [&str; 2] = ["then", "| tuplekit"];

/// Drops a table with the columns `k` and `v`. Its rows are separated by spaces.
fn send(dir: &Sandbox, name: &str, rows: &str) {
    dir.write(format!("in/{name}"), format!("k,v\n{}\n", rows.replace(' ', "\n")));
}

/// Runs the job that sums `v`.
#[track_caller]
fn sum(dir: &Sandbox, options: &str) -> Outcome {
    dir.run(&format!("{ONCE} then {SUM} {options}"))
}

#[track_caller]
fn expect_sum(outcome: Outcome, code: i32, total: u32) -> Outcome {
    outcome.expect_code(code).expect_stdout(&format!("v_sum\n{total}\n"))
}

/// The rows of a table, without its header.
fn body(table: &str) -> Vec<Vec<String>> {
    let rows = csv::Reader::from_reader(table.as_bytes()).into_records();
    rows.map(|row| row.unwrap().iter().map(str::to_owned).collect()).collect()
}

/// Each entry of the ledger, as `file status`.
#[track_caller]
fn listed(dir: &Sandbox) -> Vec<String> {
    body(&dir.ok("tuplekit ledger st")).iter().map(|row| row[..2].join(" ")).collect()
}
