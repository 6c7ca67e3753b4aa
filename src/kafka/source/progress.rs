//! One partition's progress: where reading begins, how far it has got, and what may be committed.
//!
//! Progress is kept by ranges, not by counting messages, so offsets that hold no message
//! (compaction, transaction markers) cannot leave a hole that stalls a commit.

use std::collections::BTreeMap;
use std::fmt;

use super::range::Partition;
use super::spec::FirstOffset;
use crate::tuple::{Lineage, RowsBuilder};

/// What the cluster says of a partition when it is assigned.
#[derive(Clone, Default)]
pub struct PartitionFacts {
    pub topic_id: Option<String>,
    /// The group's offset, and the id of the topic that it was committed for.
    pub commit: Option<(i64, Option<String>)>,
    /// The offsets that it holds. They are unknown while it has no leader.
    pub held: Option<std::ops::Range<i64>>,
}

/// Why reading cannot go on from where it had got to.
#[derive(Debug, PartialEq)]
pub enum Discontinuity {
    Deleted(std::ops::Range<i64>),
    MadeAgain,
    PastTheEnd { position: i64, end: i64 },
}

impl fmt::Display for Discontinuity {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Deleted(gone) => write!(
                f,
                "lost {} messages: offsets {} to {} were deleted before they were committed",
                gone.end - gone.start,
                gone.start,
                gone.end - 1
            ),
            Self::MadeAgain => f.write_str("the topic has been deleted and made again"),
            Self::PastTheEnd { position, end } => write!(
                f,
                "the group is at offset {position}, past the end at {end}, so the topic has been \
                 made again or cut short"
            ),
        }
    }
}

pub type Partitions = foldhash::HashMap<Partition, PartitionProgress>;

#[derive(Default)]
pub struct PartitionProgress {
    pub log: Lineage,
    /// Goes up whenever offsets begin to mean other messages, so that late acks can be told apart.
    pub generation: u32,
    /// The partition's end when the run began, if that was needed.
    pub end: Option<i64>,
    /// Where reading has got to. It outlasts a rebalance, so that a partition which comes back is
    /// not read twice in one run.
    pub read: Option<i64>,
    /// The messages that are in no range yet.
    pub rows: RowsBuilder,
    /// The end of the last range. The next one starts there, over any gap, so that a state can
    /// join them and stays small.
    next_start: Option<i64>,
    /// The start and end of each range that is not acked.
    unacked: BTreeMap<i64, i64>,
    /// What the group is known to have.
    pub committed: Option<i64>,
    /// The commit that is on its way.
    pub offered: Option<i64>,
    pub is_assigned: bool,
}

impl PartitionProgress {
    pub fn new(topic_id: Option<String>, end: Option<i64>) -> Self {
        Self { log: Lineage { id: topic_id, rewound_from: None }, end, ..Self::default() }
    }

    /// Takes the partition on, and sets `read` to where fetching must begin.
    pub fn assign(&mut self, survey: PartitionFacts, start: FirstOffset) -> Option<Discontinuity> {
        let PartitionFacts { topic_id, commit, held } = survey;
        let is_other = |id: &Option<String>| id.is_some() && topic_id.is_some() && *id != topic_id;
        let (low, end) = (held.as_ref().map(|held| held.start), held.map(|held| held.end));
        let committed = commit.as_ref().filter(|(_, id)| !is_other(id)).map(|(offset, _)| *offset);
        let is_past = |offset: &i64| end.is_some_and(|end| *offset > end);

        // While this run has a position of its own, a stale commit is one that it has yet to replace.
        let position = self.read.or(committed);
        let mut found = if is_other(&self.log.id) || (commit.is_some() && position.is_none()) {
            Some(Discontinuity::MadeAgain)
        } else {
            position
                .filter(is_past)
                .zip(end)
                .map(|(position, end)| Discontinuity::PastTheEnd { position, end })
        };
        if let Some(found) = &found {
            *self = Self { generation: self.generation + 1, ..Self::new(None, end) };
            if let Discontinuity::PastTheEnd { position, .. } = found {
                self.log.rewound_from = Some(*position as u64);
            }
        }
        self.committed = committed.filter(|offset| !is_past(offset));
        self.read = self.read.max(self.committed);
        match (self.read, low) {
            (Some(read), Some(low)) if read < low => {
                found.get_or_insert(Discontinuity::Deleted(read..low));
                self.read = Some(low);
            }
            (Some(_), _) => {}
            (None, _) if start == FirstOffset::Latest && found.is_none() => {
                self.read = self.end.max(low)
            }
            (None, _) => self.read = low,
        }
        (self.log.id, self.next_start, self.is_assigned) = (topic_id, self.read, true);
        found
    }

    /// Whether there are offsets left that `--once` is to read.
    pub fn is_behind(&self) -> bool {
        self.read.unwrap_or(0) < self.end.unwrap_or(0)
    }

    /// Notes that there is nothing more to read before `offset`.
    pub fn reach(&mut self, offset: i64) {
        self.read = self.read.max(Some(offset));
    }

    /// Makes the gathered messages a range, which now awaits its ack.
    pub fn take_range(&mut self) -> Option<(std::ops::Range<i64>, RowsBuilder)> {
        let (first, end) =
            (*self.rows.places.first()? as i64, *self.rows.places.last()? as i64 + 1);
        let start = self.next_start.replace(end).unwrap_or(first);
        self.unacked.insert(start, end);
        Some((start..end, std::mem::take(&mut self.rows)))
    }

    /// Takes the ack of a range, or of a piece that was cut from one.
    pub fn ack(&mut self, piece: std::ops::Range<i64>) {
        let Some((&start, &end)) = self.unacked.range(..=piece.start).next_back() else { return };
        self.unacked.remove(&start);
        let rest = [(start, piece.start), (piece.end, end)];
        self.unacked.extend(rest.into_iter().filter(|(start, end)| start < end));
        self.log.rewound_from = None;
    }

    /// The offset before which everything has been acked.
    pub fn acked(&self) -> Option<i64> {
        let gathered = self.rows.places.first().map(|&offset| offset as i64);
        self.unacked.keys().next().copied().or(gathered).or(self.read)
    }

    /// The offset to commit, if it would be news.
    pub fn to_commit(&self) -> Option<i64> {
        let acked = self.acked();
        // A commit past the end is the only sign of a rewind. It stays until an ack shows that no
        // state objects.
        acked.filter(|_| acked > self.committed && self.log.rewound_from.is_none())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn survey(commit: Option<(i64, &str)>, held: std::ops::Range<i64>) -> PartitionFacts {
        let commit = commit.map(|(offset, id)| (offset, Some(id.to_owned())));
        PartitionFacts { topic_id: Some("new".into()), commit, held: Some(held) }
    }

    fn read(progress: &mut PartitionProgress, offsets: std::ops::Range<i64>) {
        progress.rows.places.extend(offsets.clone().map(|offset| offset as u64));
        progress.reach(offsets.end);
    }

    #[test]
    fn start_applies_only_where_nothing_is_committed() {
        for (commit, begin, found) in [
            (None, 20, None),
            (Some((15, "new")), 15, None),
            (Some((20, "new")), 20, None),
            (Some((4, "new")), 10, Some(Discontinuity::Deleted(4..10))),
            (Some((15, "old")), 10, Some(Discontinuity::MadeAgain)),
            (Some((21, "new")), 10, Some(Discontinuity::PastTheEnd { position: 21, end: 20 })),
        ] {
            let mut progress = PartitionProgress::new(Some("new".into()), Some(20));
            assert_eq!(progress.assign(survey(commit, 10..20), FirstOffset::Latest), found);
            assert_eq!(progress.read, Some(begin), "{commit:?}");
            // A rebalance neither repeats the news nor moves the position.
            assert_eq!(progress.assign(survey(commit, 10..20), FirstOffset::Latest), None);
            assert_eq!(progress.read, Some(begin), "{commit:?}");
        }
    }

    #[test]
    fn only_the_acked_prefix_is_committed() {
        let mut progress = PartitionProgress::default();
        progress.assign(survey(Some((10, "new")), 0..99), FirstOffset::Earliest);
        for offsets in [10..40, 45..90] {
            read(&mut progress, offsets);
            progress.take_range();
        }
        read(&mut progress, 92..95);
        for (piece, commit) in [(20..40, None), (10..20, Some(40)), (40..90, Some(92))] {
            progress.ack(piece);
            assert_eq!(progress.to_commit(), commit);
        }
    }

    #[test]
    fn a_rewind_is_committed_only_after_an_ack() {
        let mut progress = PartitionProgress::default();
        progress.assign(survey(Some((50, "new")), 0..5), FirstOffset::Earliest);
        read(&mut progress, 0..5);
        progress.take_range();
        assert_eq!(progress.to_commit(), None);
        progress.ack(0..5);
        assert_eq!(progress.to_commit(), Some(5));
    }
}
