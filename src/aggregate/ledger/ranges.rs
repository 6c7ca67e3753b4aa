//! Which ranges of logs and partitions a state includes, so that a replay is not added again.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::tuple::Lineage;

/// How a range stands to those that are included.
#[derive(PartialEq)]
pub enum Inclusion {
    New,
    Included,
    /// Included on one side of this offset, and not on the other.
    Overlaps(u64),
}

/// Its JSON form is part of the state format.
#[derive(Default, Serialize, Deserialize)]
pub struct IncludedRanges {
    /// By partition, in order and with neighbours joined.
    pub ranges: BTreeMap<String, Vec<(u64, u64)>>,
    /// The id of each partition's log. A topic that is made again begins again at offset 0, and the
    /// saved ranges would swallow its messages. A partition with none takes that of its next range.
    pub logs: BTreeMap<String, String>,
}

impl IncludedRanges {
    /// Refuses a log other than the one that it has ranges of. The error goes on from "the state in
    /// FOLDER".
    pub fn inclusion(
        &self,
        partition: &str,
        (start, end): (u64, u64),
        log: &Lineage,
    ) -> Result<Inclusion, String> {
        let included = self.ranges.get(partition).map_or(&[][..], Vec::as_slice);
        let last = included.last().map_or(0, |(_, end)| *end);
        let is_other = self.logs.get(partition).zip(log.id.as_ref()).is_some_and(|(a, b)| a != b);
        if is_other || log.rewound_from.is_some_and(|position| position <= last) {
            return Err(format!(
                "has counted another `{partition}`: the topic has been made again or cut short, \
                 or this is another cluster. Its new messages would pass for counted ones, so \
                 name a new folder"
            ));
        }
        Ok(match included.iter().find(|&&(from, to)| from < end && start < to) {
            None => Inclusion::New,
            Some(&(from, _)) if start < from => Inclusion::Overlaps(from),
            Some(&(_, to)) if to < end => Inclusion::Overlaps(to),
            Some(_) => Inclusion::Included,
        })
    }

    /// Includes a range that is new.
    pub fn record(&mut self, partition: &str, (start, end): (u64, u64), log: &Lineage) {
        let ranges = self.ranges.entry(partition.to_owned()).or_default();
        ranges.insert(ranges.partition_point(|&(from, _)| from < start), (start, end));
        ranges.dedup_by(|next, range| {
            let touches = range.1 == next.0;
            range.1 = if touches { next.1 } else { range.1 };
            touches
        });
        self.logs.extend(log.id.clone().map(|id| (partition.to_owned(), id)));
    }
}
