//! Waiting for a condition, so that no test depends on how fast the machine is.

use std::time::{Duration, Instant};

/// Long enough for a debug build on a loaded machine. Only a failing test waits this long.
pub const DEADLINE: Duration = Duration::from_secs(60);

/// Polls until `condition` holds, and panics with `what` at the deadline.
#[track_caller]
pub fn wait_for(what: &str, condition: impl FnMut() -> bool) {
    assert!(holds_within(DEADLINE, condition), "timed out waiting for {what}");
}

pub fn holds_within(limit: Duration, mut condition: impl FnMut() -> bool) -> bool {
    let start = Instant::now();
    while !condition() {
        if start.elapsed() > limit {
            return false;
        }
        let pause = start.elapsed() / 10;
        std::thread::sleep(pause.clamp(Duration::from_millis(1), Duration::from_millis(25)));
    }
    true
}
