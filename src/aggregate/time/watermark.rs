//! The time up to which input is taken to be complete.

use std::collections::HashMap;

use crate::tuple::{Identity, Unit};

/// Logs and Kafka's partitions are read in turns, so one runs ahead of another while a backlog is
/// read. The slowest that is still delivering sets the pace. Silence is measured in the total's
/// ticks, so that a time in which it was blocked on its reader is not held against a partition.
#[derive(Default)]
pub struct Watermark {
    /// For each partition that is delivering, its latest time and the tick at which it stops counting.
    partitions: HashMap<String, (i64, u64)>,
    fastest: Option<i64>,
    ticks: u64,
    /// After a silence, nothing closes before this tick: the other partitions have yet to speak.
    roll_call: u64,
}

impl Watermark {
    /// Two seconds of ticks.
    const PATIENCE: u64 = 10;

    pub fn tick(&mut self) {
        self.ticks += 1;
        self.partitions.retain(|_, (_, until)| self.ticks < *until);
    }

    /// Notes the latest time in a unit.
    pub fn observe(&mut self, unit: &Unit, time: i64) {
        self.fastest = self.fastest.max(Some(time));
        let Some(Identity::Range { partition, .. }) = &unit.label().identity else { return };
        let until = self.ticks + Self::PATIENCE;
        if self.partitions.is_empty() {
            self.roll_call = until;
        }
        let known = self.partitions.entry(partition.clone()).or_insert((time, until));
        *known = (time.max(known.0), until);
    }

    /// The latest time of all, for when no partition has more to deliver.
    pub fn fastest(&self) -> Option<i64> {
        self.fastest
    }

    pub fn get(&self) -> Option<i64> {
        let slowest = self.partitions.values().map(|(time, _)| *time).min();
        slowest.or(self.fastest).filter(|_| self.ticks >= self.roll_call)
    }
}

#[cfg(test)]
mod tests {

    use super::*;
    use crate::tuple::Label;

    fn deliver(watermark: &mut Watermark, partition: &str, time: i64) {
        let identity = Some(Identity::Range {
            partition: partition.into(),
            start: 0,
            end: 1,
            log: Default::default(),
        });
        let receipt = Unit::open(Label { identity, ..Label::default() }, 0, |_, _| {});
        watermark.observe(receipt.unit(), time);
        receipt.ack();
    }

    fn after(watermark: &mut Watermark, ticks: u64) -> Option<i64> {
        (0..ticks).for_each(|_| watermark.tick());
        watermark.get()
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
