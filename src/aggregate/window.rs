//! Windows of time, in milliseconds since the epoch.
//!
//! Rows are added to panes, the longest stretches that no window's edge falls within. A window is
//! the merge of its panes, so a row is added once however many sliding windows it is in.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex};

use jiff::Timestamp;

use super::clock::{Clock, now};
use super::tally::Tally;
use crate::sys::lock;
use crate::tuple::{BadRow, Identity, Rows, Unit};

#[derive(Clone, Debug)]
pub struct Windows {
    pub size: i64,
    /// No longer than `size`.
    pub slide: i64,
    pub clock: Clock,
}

/// A batch's rows by pane, and those that have none.
#[derive(Default)]
pub(super) struct Sorted {
    pub panes: BTreeMap<i64, Vec<usize>>,
    pub late: Vec<BadRow>,
    pub bad: Vec<BadRow>,
}

impl Windows {
    pub fn time_field(&self) -> Option<&str> {
        if let Clock::Event { field, .. } = &self.clock { Some(field) } else { None }
    }

    fn pane_length(&self) -> i64 {
        let (mut a, mut b) = (self.size, self.slide);
        while b != 0 {
            (a, b) = (b, a % b);
        }
        a
    }

    /// The start of the first window that ends after `time`.
    pub(super) fn first_ending_after(&self, time: i64) -> i64 {
        ((time - self.size).div_euclid(self.slide) + 1) * self.slide
    }

    /// Sorts rows into panes. A row is late if any window that it belongs in has closed, so each
    /// row is either in all its windows or reported. The others keep their windows open, through
    /// `tally`, until that is in the total.
    pub(super) fn sort<P>(
        &self,
        rows: &Rows,
        column: Option<usize>,
        frontier: &Arc<Frontier>,
        tally: &mut Tally<P>,
    ) -> Sorted {
        let (mut sorted, length) = (Sorted::default(), self.pane_length());
        let mut previous = None;
        for row in 0..rows.len() * usize::from(column.is_some()) {
            let value = rows.value(row, column.unwrap_or(0));
            match previous
                .filter(|&(text, _)| text == value)
                .map_or_else(|| self.clock.read(value), |(_, time)| Ok(time))
            {
                Ok(time) => {
                    (previous, tally.latest) = (Some((value, time)), tally.latest.max(Some(time)));
                    sorted.panes.entry(time - time.rem_euclid(length)).or_default().push(row);
                }
                Err(cause) => sorted.bad.push(rows.bad(row, cause)),
            }
        }
        let mut edge = lock(&frontier.0);
        let first_open = self.first_ending_after(edge.closed) - self.slide + self.size;
        if column.is_none() && !rows.is_empty() {
            let now = now().max(first_open);
            sorted.panes.insert(now - now.rem_euclid(length), (0..rows.len()).collect());
        }
        let open = sorted.panes.split_off(&first_open);
        let late = std::mem::replace(&mut sorted.panes, open);
        let pin = sorted
            .panes
            .keys()
            .next()
            .map(|&pane| edge.pin(self.first_ending_after(pane) + self.size, frontier));
        drop(edge);
        tally.pin = WindowHold::earlier(tally.pin.take(), pin);
        for (pane, picked) in late {
            let cause = format!(
                "the window at {} has closed; a longer --lag keeps windows open",
                label(self.first_ending_after(pane))
            );
            sorted.late.extend(picked.into_iter().map(|row| rows.bad(row, cause.clone())));
        }
        sorted
    }
}

/// A window's start in RFC 3339.
pub(super) fn label(start: i64) -> String {
    Timestamp::from_millisecond(start).map_or_else(|_| start.to_string(), |time| time.to_string())
}

/// How far windows have closed, agreed between the tasks that judge rows and the total.
#[derive(Default)]
pub(super) struct Frontier(Mutex<FrontierState>);

struct FrontierState {
    /// Windows that end at or before this are closed.
    closed: i64,
    /// The ends of windows for which rows are on their way, and how many tallies have such rows.
    pins: BTreeMap<i64, usize>,
}

impl Default for FrontierState {
    fn default() -> Self {
        Self { closed: -Frontier::FOREVER, pins: BTreeMap::new() }
    }
}

impl FrontierState {
    fn pin(&mut self, end: i64, frontier: &Arc<Frontier>) -> WindowHold {
        *self.pins.entry(end).or_default() += 1;
        WindowHold { frontier: frontier.clone(), end }
    }
}

impl Frontier {
    /// Later than any time, with room to add to it.
    pub const FOREVER: i64 = i64::MAX / 4;

    /// Closes windows up to `time`, as far as none is pinned, and gives how far they are closed.
    pub fn advance(&self, time: i64) -> i64 {
        let mut edge = lock(&self.0);
        edge.closed =
            edge.pins.keys().next().map_or(time, |&end| time.min(end - 1)).max(edge.closed);
        edge.closed
    }
}

pub struct WindowHold {
    frontier: Arc<Frontier>,
    end: i64,
}

impl WindowHold {
    pub fn earlier(a: Option<Self>, b: Option<Self>) -> Option<Self> {
        a.into_iter().chain(b).min_by_key(|pin| pin.end)
    }
}

impl Drop for WindowHold {
    fn drop(&mut self) {
        let pins = &mut lock(&self.frontier.0).pins;
        if let Some(others) = pins.remove(&self.end).filter(|&count| count > 1) {
            pins.insert(self.end, others - 1);
        }
    }
}

/// The time up to which input is taken to be complete.
///
/// Kafka's partitions are read in turns, so one runs ahead of another while a backlog is read. The
/// slowest partition that is still delivering sets the pace. Silence is measured in the total's
/// ticks, so that a time in which it was blocked on its reader is not held against a partition.
#[derive(Default)]
pub(super) struct Watermark {
    /// For each partition, its latest time and the tick at which it stops counting as delivering.
    partitions: HashMap<String, (i64, u64)>,
    ticks: u64,
    /// After a silence, nothing closes before this tick: the other partitions have yet to speak.
    roll_call: u64,
}

impl Watermark {
    /// Two seconds of ticks.
    const PATIENCE: u64 = 10;

    pub fn tick(&mut self) {
        self.ticks += 1;
    }

    pub fn observe(&mut self, unit: &Unit, time: i64) {
        let until = self.ticks + Self::PATIENCE;
        let mut partition = String::new();
        if let Some(Identity::Range { partition: name, .. }) = &unit.label().identity {
            partition.clone_from(name);
            if self.slowest_delivering().is_none() {
                self.roll_call = until;
            }
        }
        let known = self.partitions.entry(partition).or_insert((time, until));
        *known = (time.max(known.0), until);
    }

    fn slowest_delivering(&self) -> Option<i64> {
        self.partitions
            .values()
            .filter(|(_, until)| self.ticks < *until)
            .map(|(time, _)| *time)
            .min()
    }

    pub fn get(&self, clock: &Clock) -> Option<i64> {
        let Clock::Event { lag, .. } = clock else { return Some(now()) };
        let fastest = || self.partitions.values().map(|(time, _)| *time).max();
        let latest = self.slowest_delivering().or_else(fastest)?;
        (self.ticks >= self.roll_call).then(|| latest - lag.as_millis() as i64)
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::tuple::Label;

    fn deliver(watermark: &mut Watermark, partition: &str, time: i64) {
        let identity = Some(Identity::Range { partition: partition.into(), start: 0, end: 1 });
        let receipt = Unit::open(Label { identity, ..Label::default() }, 0, |_, _| {});
        watermark.observe(receipt.unit(), time);
        receipt.ack();
    }

    fn after(watermark: &mut Watermark, ticks: u64) -> Option<i64> {
        (0..ticks).for_each(|_| watermark.tick());
        watermark.get(&Clock::Event { field: "t".into(), format: None, lag: Duration::ZERO })
    }

    #[test]
    fn the_first_partition_to_deliver_does_not_make_the_others_late() {
        let watermark = &mut Watermark::default();
        // The second round is the end of an outage.
        for base in [0, 1000] {
            deliver(watermark, "a", base + 900);
            assert_eq!(after(watermark, Watermark::PATIENCE - 1), None);
            deliver(watermark, "b", base + 100);
            assert_eq!(after(watermark, 1), Some(base + 100));
            assert_eq!(after(watermark, Watermark::PATIENCE), Some(base + 900));
        }
    }
}
