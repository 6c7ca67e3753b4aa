//! Which units a state includes, so that one that is replayed is not added again.

use redb::{ReadTransaction, ReadableTable, TableDefinition, WriteTransaction};

use crate::tuple::Identity;

/// The identities of the files that are included.
const FILES: TableDefinition<&str, ()> = TableDefinition::new("files");
/// A partition and the start of a range of it that is included; to the end of that range.
const RANGES: TableDefinition<(&str, u64), u64> = TableDefinition::new("ranges");

/// How a unit stands to those that are included.
#[derive(PartialEq)]
pub enum Inclusion {
    New,
    Included,
    /// Included on one side of this offset, and not on the other.
    Overlaps(u64),
}

#[derive(Default)]
pub struct IncludedUnits {
    /// The files that are recorded and not yet saved. The others are looked up in the database.
    files: foldhash::HashSet<String>,
    /// All included ranges, by partition, in order and with neighbours joined.
    ranges: foldhash::HashMap<String, Vec<(u64, u64)>>,
}

impl IncludedUnits {
    pub fn create(write: &WriteTransaction) -> Result<(), redb::Error> {
        write.open_table(FILES)?;
        write.open_table(RANGES)?;
        Ok(())
    }

    pub fn load(read: &ReadTransaction) -> Result<Self, redb::Error> {
        let mut included = Self::default();
        for entry in read.open_table(RANGES)?.iter()? {
            let (key, end) = entry?;
            let (partition, start) = key.value();
            included.ranges.entry(partition.to_owned()).or_default().push((start, end.value()));
        }
        Ok(included)
    }

    pub fn inclusion(
        &self,
        read: &ReadTransaction,
        identity: &Identity,
    ) -> Result<Inclusion, redb::Error> {
        match identity {
            Identity::File(file) => {
                let is_known =
                    self.files.contains(file) || read.open_table(FILES)?.get(&**file)?.is_some();
                Ok(if is_known { Inclusion::Included } else { Inclusion::New })
            }
            Identity::Range { partition, start, end, .. } => {
                let mut included = self.ranges.get(partition).into_iter().flatten();
                Ok(match included.find(|(from, to)| from < end && start < to) {
                    None => Inclusion::New,
                    Some(&(from, _)) if *start < from => Inclusion::Overlaps(from),
                    Some(&(_, to)) if to < *end => Inclusion::Overlaps(to),
                    Some(_) => Inclusion::Included,
                })
            }
        }
    }

    /// Where the last included range of a partition ends.
    pub fn end_of(&self, partition: &str) -> u64 {
        self.ranges.get(partition).and_then(|ranges| ranges.last()).map_or(0, |(_, end)| *end)
    }

    /// Notes a new unit for the next save.
    pub fn record(&mut self, identity: &Identity) {
        match identity {
            Identity::File(file) => drop(self.files.insert(file.clone())),
            Identity::Range { partition, start, end, .. } => {
                let ranges = self.ranges.entry(partition.clone()).or_default();
                ranges.insert(ranges.partition_point(|(from, _)| from < start), (*start, *end));
                ranges.dedup_by(|next, range| {
                    let touches = range.1 == next.0;
                    range.1 = if touches { next.1 } else { range.1 };
                    touches
                });
            }
        }
    }

    /// If the transaction then fails, so does the run.
    pub fn save(&mut self, write: &WriteTransaction) -> Result<(), redb::Error> {
        let (mut files, mut ranges) = (write.open_table(FILES)?, write.open_table(RANGES)?);
        for file in self.files.drain() {
            files.insert(&*file, ())?;
        }
        ranges.retain(|_, _| false)?;
        for (partition, included) in &self.ranges {
            for &(start, end) in included {
                ranges.insert((&**partition, start), end)?;
            }
        }
        Ok(())
    }
}
