//! One partition's progress.
//!
//! Progress is kept by ranges, not by counting messages, so offsets that hold no message
//! (compaction, transaction markers) cannot leave a hole that stalls a commit.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

#[derive(Default)]
pub struct Offsets {
    /// Where reading has got to. It outlasts a rebalance, so that a partition which comes back is
    /// not read twice in one run.
    pub read: Option<i64>,
    /// The end of the last range since the partition was assigned. The next one starts there, over
    /// any gap, so that a state can join them and stays small.
    pub sent: Option<i64>,
    /// The first offset of each range that is not acked.
    pub unacked: BTreeSet<i64>,
    /// What the group is known to have.
    pub committed: Option<i64>,
    /// The last commit that was sent off, and when.
    pub offered: Option<(i64, Instant)>,
    pub is_assigned: bool,
}

impl Offsets {
    /// Whether a commit is worth sending: it is new, or the last one may have been lost.
    pub fn is_due(&self, offset: i64) -> bool {
        self.offered
            .is_none_or(|(last, time)| last != offset || time.elapsed() > Duration::from_secs(5))
    }

    /// Whether the group is not yet known to have the last commit.
    pub fn is_unconfirmed(&self) -> bool {
        self.is_assigned && self.offered.map(|(offset, _)| offset) > self.committed
    }

    /// The offset to commit, if that is ours to do and would be news.
    pub fn to_commit(&self) -> Option<i64> {
        // A range may begin with a gap that a commit has already passed.
        let offered = self.offered.map(|(offset, _)| offset);
        let acked = self.unacked.first().copied().or(self.read).max(offered);
        acked.filter(|_| self.is_assigned && acked > self.committed)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_acked_prefix_of_an_assigned_partition_is_committed() {
        let mut offsets = Offsets {
            read: Some(90),
            sent: Some(90),
            unacked: [10, 40].into(),
            committed: Some(10),
            offered: None,
            is_assigned: true,
        };
        offsets.unacked.remove(&40);
        assert_eq!(offsets.to_commit(), None);
        offsets.unacked.remove(&10);
        assert_eq!(offsets.to_commit(), Some(90));
        offsets.is_assigned = false;
        assert_eq!(offsets.to_commit(), None);
    }
}
