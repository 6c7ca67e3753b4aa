//! The counters that a task keeps as it works.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

/// One task's figures. They count tuples, except that a source acks and fails units.
#[derive(Default)]
pub struct Meter {
    pub(super) received: AtomicU64,
    pub(super) emitted: AtomicU64,
    pub(super) transferred: AtomicU64,
    pub(super) acked: AtomicU64,
    pub(super) failed: AtomicU64,
    pub(super) busy_nanos: AtomicU64,
}

impl Meter {
    /// Counts tuples that have come to the task. Any thread may call it.
    pub fn receive(&self, tuples: u64) {
        self.received.fetch_add(tuples, Relaxed);
    }

    /// Counts tuples sent on, each of which is also `deliveries_each` transfers.
    pub fn emit(&self, tuples: u64, deliveries_each: u64) {
        self.emitted.fetch_add(tuples, Relaxed);
        self.transferred.fetch_add(tuples * deliveries_each, Relaxed);
    }

    /// Counts acked tuples, or for a source, units.
    pub fn ack(&self, count: u64) {
        self.acked.fetch_add(count, Relaxed);
    }

    /// Counts failed tuples, or for a source, units.
    pub fn fail(&self, count: u64) {
        self.failed.fetch_add(count, Relaxed);
    }

    /// Adds to the time that `--stats` shows as `busy`.
    pub fn work(&self, time: Duration) {
        self.busy_nanos.fetch_add(time.as_nanos() as u64, Relaxed);
    }
}
