//! Ordinary programs inside the acks: `pipe` and `--convert`.

mod convert;
mod data;
mod database;
mod failures;
mod members;
mod streams;

use crate::common::Sandbox;

const WATCH: &str = "tuplekit watch in --once --settle 0s";
const JOINTS: [&str; 2] = ["then", "| tuplekit"];

fn with_files(files: &[(&str, &str)]) -> Sandbox {
    let dir = Sandbox::new();
    files.iter().for_each(|(name, text)| dir.write(format!("in/{name}"), text));
    dir
}

/// A script that leaves its own id and a helper's in `pids/`, and then hangs.
const HANG: &str = "mkdir -p pids; sleep 600 & touch pids/$! pids/$$ hanging; wait";
