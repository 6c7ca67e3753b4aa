//! Which windows are closed, and which take no more rows: agreed between the tasks that place rows
//! and the total. While rows for a window are on their way, it neither closes nor is forgotten.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use super::book::WindowBook;
use super::window_set::{FOREVER, WindowSet};
use crate::sys::lock;

#[derive(Default)]
pub struct Frontier(Mutex<FrontierState>);

#[derive(Default)]
struct FrontierState {
    open_from: Option<i64>,
    refused: WindowSet,
    /// The windows of each [`WindowHold`], and perhaps more.
    holds: HashMap<u64, WindowSet>,
    next_hold: u64,
}

impl Frontier {
    /// Shows `choose` the first open window and the refused ones, and holds those that it gives.
    pub fn hold(self: &Arc<Self>, choose: impl FnOnce(i64, &WindowSet) -> WindowSet) -> WindowHold {
        let mut state = lock(&self.0);
        let windows = choose(state.open_from.unwrap_or(-FOREVER), &state.refused);
        let id = state.next_hold;
        state.next_hold += 1;
        state.holds.insert(id, windows);
        WindowHold { frontier: self.clone(), id }
    }

    /// Closes the windows before `until`, as far as none is held, and gives the first open one.
    /// Those that are `final` take no more rows from then on.
    pub fn close(&self, until: i64, are_final: bool) -> i64 {
        let mut state = lock(&self.0);
        let before = state.open_from.unwrap_or(-FOREVER);
        let held = state.holds.values().filter_map(|windows| windows.first_from(before));
        let open_from = held.fold(until, i64::min).max(before);
        state.open_from = Some(open_from);
        if are_final {
            state.refused.insert(-FOREVER..open_from);
        }
        open_from
    }

    /// Refuses rows for those of these windows that are not held, and gives them.
    pub fn refuse(&self, mut windows: WindowSet) -> WindowSet {
        let mut state = lock(&self.0);
        state.holds.values().for_each(|held| windows.remove_all(held));
        state.refused.insert_all(&windows);
        windows
    }
}

/// Keeps some windows as they are, until it is dropped.
pub struct WindowHold {
    frontier: Arc<Frontier>,
    id: u64,
}

impl WindowHold {
    /// One hold on the windows of both.
    pub fn both(a: Option<Self>, b: Option<Self>) -> Option<Self> {
        if let (Some(kept), Some(other)) = (&a, &b) {
            let holds = &mut lock(&kept.frontier.0).holds;
            let more = holds.remove(&other.id).unwrap_or_default();
            let windows = holds.entry(kept.id).or_default();
            windows.insert_all(&more);
            windows.coarsen(WindowBook::MOST_RANGES);
        }
        a.or(b)
    }
}

impl Drop for WindowHold {
    fn drop(&mut self) {
        lock(&self.frontier.0).holds.remove(&self.id);
    }
}
