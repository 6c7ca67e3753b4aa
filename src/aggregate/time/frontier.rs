//! How far windows have closed. A window stays open while rows for it are on their way to the total.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use crate::sys::lock;

/// How far windows have closed, agreed between the tasks that judge rows and the total.
#[derive(Default)]
pub struct Frontier(Mutex<FrontierState>);

struct FrontierState {
    /// Windows that end at or before this are closed.
    closed: i64,
    /// The ends of windows for which rows are on their way, and how many subtotals have such rows.
    holds: BTreeMap<i64, usize>,
}

impl Default for FrontierState {
    fn default() -> Self {
        Self { closed: -Frontier::FOREVER, holds: BTreeMap::new() }
    }
}

impl Frontier {
    /// Later than any time, with room to add to it.
    pub const FOREVER: i64 = i64::MAX / 4;

    /// Lets `choose` see how far windows have closed, and holds open the one whose end it gives.
    pub fn hold(self: &Arc<Self>, choose: impl FnOnce(i64) -> Option<i64>) -> Option<WindowHold> {
        let mut edge = lock(&self.0);
        let end = choose(edge.closed)?;
        *edge.holds.entry(end).or_default() += 1;
        Some(WindowHold { frontier: self.clone(), end })
    }

    /// Closes windows up to `time`, as far as none is held, and gives how far they are closed.
    pub fn advance(&self, time: i64) -> i64 {
        let mut edge = lock(&self.0);
        edge.closed =
            edge.holds.keys().next().map_or(time, |&end| time.min(end - 1)).max(edge.closed);
        edge.closed
    }
}

/// Keeps a window, and all later ones, open until it is dropped.
pub struct WindowHold {
    frontier: Arc<Frontier>,
    end: i64,
}

impl WindowHold {
    pub fn earlier(a: Option<Self>, b: Option<Self>) -> Option<Self> {
        a.into_iter().chain(b).min_by_key(|hold| hold.end)
    }
}

impl Drop for WindowHold {
    fn drop(&mut self) {
        let holds = &mut lock(&self.frontier.0).holds;
        if let Some(others) = holds.remove(&self.end).filter(|&count| count > 1) {
            holds.insert(self.end, others - 1);
        }
    }
}
