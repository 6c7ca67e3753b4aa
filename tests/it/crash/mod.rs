//! Processes are killed at random while files arrive.
//!
//! The seed fixes the files, the victims and the pauses. `CRASH_SEED` chooses another, and
//! `CRASH_KILLS` is the number of kills in each test.

mod reports;
mod summaries;
mod totals;

use std::time::Duration;

use crate::common::{DEADLINE, Pipeline, Signal};

/// On a machine that is very busy, a source may give up on its reader's start. That loses nothing.
const STARVED: &str = "no reader connected";

fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |value| value.parse().unwrap())
}

fn seeded() -> fastrand::Rng {
    fastrand::Rng::with_seed(setting("CRASH_SEED", 1))
}

fn kills() -> usize {
    setting("CRASH_KILLS", 40) as usize
}

/// The last run of a long trial may have much to catch up on.
fn deadline() -> Duration {
    DEADLINE + Duration::from_millis(500) * kills() as u32
}

/// Kills one process, and waits for the others to notice.
fn kill_one(mut pipeline: Pipeline, victim: usize) -> String {
    let was_running = pipeline.is_running(victim);
    pipeline.signal(victim, Signal::KILL);
    let outcome = pipeline.wait();
    assert!(was_running || outcome.stderr.contains(STARVED), "it ended by itself\n{outcome}");
    assert!(!outcome.stderr.contains("panicked") && !outcome.stderr.contains("a bug"), "{outcome}");
    outcome.stderr
}
