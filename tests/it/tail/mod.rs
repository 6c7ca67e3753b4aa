//! `tail`: following logs.

mod days;
mod kills;
mod lines;
mod many;
mod offsets;
mod records;
mod rotation;

use crate::common::Sandbox;

const LIVE: &str = "tuplekit tail 'app.log*' --offsets offsets --to lines";
const ONCE: &str = "tuplekit tail 'app.log*' --offsets offsets --to lines --once";

/// The lines that `seq` prints.
fn numbers(range: std::ops::RangeInclusive<u32>) -> String {
    range.map(|number| format!("{number}\n")).collect()
}

/// Runs a script that changes the logs, and gives what the next cron run sends.
#[track_caller]
fn after(dir: &Sandbox, change: &str) -> String {
    dir.ok(change);
    dir.ok(ONCE)
}
