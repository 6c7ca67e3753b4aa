//! A saved total equals a recount of the files that it lists.

mod arrivals;
mod command;
mod formats;
mod job;
mod mirror;
mod model;
mod windows;

use crate::common::{Outcome, Sandbox, csv_rows};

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

/// Each entry of the ledger, as `file status`.
#[track_caller]
fn listed(dir: &Sandbox) -> Vec<String> {
    csv_rows(&dir.ok("tuplekit ledger st")).iter().map(|row| row[..2].join(" ")).collect()
}
