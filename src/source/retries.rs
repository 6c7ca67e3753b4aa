//! When a source sends a failed unit again, and when it gives up.

use std::time::{Duration, Instant};

use crate::base::{Cause, Remedy};
use crate::topology::Feed;
use crate::tuple::Unit;

/// Whatever a source needs to send a unit, with the attempts at it that have failed.
pub struct Attempt<T> {
    pub input: T,
    pub failures: u32,
}

impl<T> Attempt<T> {
    /// An attempt with no failures behind it.
    pub fn first(input: T) -> Self {
        Self { input, failures: 0 }
    }
}

/// The failed units that wait for their next attempt, after a pause that doubles each time.
pub struct Retries<T> {
    most: u32,
    waiting: Vec<(Instant, Attempt<T>)>,
}

impl<T> Default for Retries<T> {
    fn default() -> Self {
        Self::new(3)
    }
}

impl<T> Retries<T> {
    /// Allows each unit `most` attempts after its first.
    pub fn new(most: u32) -> Self {
        Self { most, waiting: Vec::new() }
    }

    /// Queues a unit that has failed, and reports that. One that has failed for good comes back as
    /// the error, unreported.
    pub fn schedule(
        &mut self,
        mut attempt: Attempt<T>,
        unit: &Unit,
        cause: &Cause,
        feed: &Feed,
    ) -> Result<(), Attempt<T>> {
        attempt.failures += u32::from(cause.remedy != Remedy::Resend);
        if !matches!(cause.remedy, Remedy::Retry | Remedy::Resend) || attempt.failures > self.most {
            return Err(attempt);
        }
        feed.note_replay(unit, cause);
        self.postpone(Duration::from_millis(100 << attempt.failures.min(8)), attempt);
        Ok(())
    }

    /// Queues a unit with no attempt counted against it.
    pub fn postpone(&mut self, pause: Duration, attempt: Attempt<T>) {
        self.waiting.push((Instant::now() + pause, attempt));
    }

    /// Of the units whose pause is over, the one that failed first.
    pub fn next_due(&mut self) -> Option<Attempt<T>> {
        let due = self.waiting.iter().position(|(time, _)| *time <= Instant::now())?;
        Some(self.waiting.remove(due).1)
    }

    /// How long until a unit is due, if any is waiting.
    pub fn pause(&self) -> Option<Duration> {
        let due = self.waiting.iter().map(|(time, _)| *time).min()?;
        Some(due.saturating_duration_since(Instant::now()))
    }

    /// Whether no unit waits to be sent again, now or later.
    pub fn is_empty(&self) -> bool {
        self.waiting.is_empty()
    }
}
