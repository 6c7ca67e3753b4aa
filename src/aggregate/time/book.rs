//! What is remembered about windows beside their figures. Its size does not depend on their number.

use std::collections::VecDeque;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::clock::now;
use super::window_set::{FOREVER, WindowSet};

/// Which windows are closed, unwritten and forgotten. Its JSON form is part of the state format.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct WindowBook {
    /// The first window that has not closed.
    pub(in crate::aggregate) open_from: Option<i64>,
    /// Those that have changed since a result for them was acked, and perhaps more.
    pub(in crate::aggregate) unwritten: WindowSet,
    /// Those whose figures may be gone, so that no row can be added to them.
    pub(in crate::aggregate) forgotten: WindowSet,
    /// Stands for the folder that has the reports of the open windows, if one has.
    pub(in crate::aggregate) reported_to: Option<String>,
    /// Whether a run has since written elsewhere, so that any of those reports may be out of date.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(in crate::aggregate) has_stale_reports: bool,
    /// When windows were written, oldest first.
    written: VecDeque<Generation>,
    /// From the first to the last window of the generations that have been kept for long enough.
    expired: Option<(i64, i64)>,
}

/// The windows that were written between two times of the clock, and perhaps more.
#[derive(Clone, Serialize, Deserialize)]
struct Generation {
    since: i64,
    until: i64,
    windows: WindowSet,
}

impl WindowBook {
    /// A window is kept for up to one part in this many longer than was asked.
    const GENERATIONS: i64 = 8;
    /// The ranges in a set that may as well have too many windows.
    pub(in crate::aggregate) const MOST_RANGES: usize = 256;

    /// Notes that these windows have just been written, and are to be kept for `keep`.
    pub(in crate::aggregate) fn note_written(&mut self, windows: &WindowSet, keep: Duration) {
        let (now, length) = (now(), keep.as_millis() as i64 / Self::GENERATIONS);
        match self.written.back_mut().filter(|last| now - last.since < length) {
            Some(last) => {
                last.until = last.until.max(now);
                last.windows.insert_all(windows);
                last.windows.coarsen(Self::MOST_RANGES);
            }
            None => {
                self.written.push_back(Generation {
                    since: now,
                    until: now,
                    windows: windows.clone(),
                });
            }
        }
    }

    /// The closed windows that have not been written for `keep`, and are not forgotten yet.
    pub(in crate::aggregate) fn expire(&mut self, keep: Duration) -> WindowSet {
        let oldest = now() - keep.as_millis() as i64;
        while let Some(old) = self.written.pop_front_if(|first| first.until <= oldest) {
            for range in old.windows.ranges() {
                let (start, end) = self.expired.unwrap_or((range.start, range.end));
                self.expired = Some((start.min(range.start), end.max(range.end)));
            }
        }
        let (start, end) = self.expired.unwrap_or_default();
        let mut due = WindowSet::from(start..end.min(self.open_from.unwrap_or(-FOREVER)));
        due.remove_all(&self.forgotten);
        self.written.iter().for_each(|younger| due.remove_all(&younger.windows));
        due
    }
}
