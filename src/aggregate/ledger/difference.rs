//! Figures less those that are taken back.
//!
//! Counts, sums and lists of values are subtracted. A least or greatest value cannot be: if it may
//! have gone, its key is *in doubt*, and the parts that are left must be searched.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use foldhash::HashMap;

use super::encoding::{decode, each_payload, each_record};
use crate::aggregate::tables::{GroupRecord, Summary, VisitRecord};
use crate::base::Result;
use crate::sys::lock;
use crate::value::number::Decimal;

/// The groups that something is taken from. All that is taken must come before what is added.
#[derive(Default)]
pub struct Difference {
    /// Several threads may add at once.
    groups: HashMap<Vec<u8>, Mutex<GroupDifference>>,
}

#[derive(Default)]
struct GroupDifference {
    added: GroupSum,
    taken: GroupSum,
    /// What the search has found for a key in doubt.
    found: Option<GroupSum>,
    /// How often each value that is taken is left, by field.
    numbers: BTreeMap<(usize, Decimal), i128>,
    distinct: BTreeMap<usize, HashMap<Vec<u8>, i128>>,
}

#[derive(Default)]
struct GroupSum {
    rows: u128,
    summaries: Vec<Summary>,
}

impl GroupSum {
    fn add(&mut self, rows: u64, summaries: &[Summary]) {
        self.rows += u128::from(rows);
        if self.summaries.is_empty() {
            self.summaries = summaries.to_vec();
            return;
        }
        self.summaries.iter_mut().zip(summaries).for_each(|(own, other)| own.merge(other));
    }

    fn has_extremes_of(&self, other: &Self) -> bool {
        self.summaries.iter().zip(&other.summaries).all(|(a, b)| a.extremes == b.extremes)
    }
}

impl GroupDifference {
    /// Adds a record if anything is taken from it, and says whether it did.
    #[inline]
    fn add(&mut self, record: GroupRecord) -> bool {
        let (left, times) = match record {
            GroupRecord::Figures { rows, summaries } => {
                self.added.add(rows, summaries);
                return true;
            }
            GroupRecord::Number { field, number, times } => {
                (self.numbers.get_mut(&(field, number.clone())), times)
            }
            GroupRecord::Distinct { field, value, times } => {
                (self.distinct.get_mut(&field).and_then(|values| values.get_mut(value)), times)
            }
        };
        left.map(|left| *left += i128::from(times)).is_some()
    }

    /// Whether the search has shown that it has lost none.
    fn has_its_extremes(&self) -> bool {
        self.found.as_ref().is_some_and(|found| found.has_extremes_of(&self.added))
    }

    fn may_have_lost_an_extreme(&self) -> bool {
        self.added.summaries.iter().zip(&self.taken.summaries).any(|(added, taken)| {
            let both = added.extremes.as_ref().zip(taken.extremes.as_ref());
            both.is_some_and(|(added, taken)| added.0 == taken.0 || added.1 == taken.1)
        })
    }

    fn summaries(&self) -> Vec<Summary> {
        let left = self.added.summaries.iter().zip(&self.taken.summaries).enumerate();
        let left = left.map(|(field, (added, taken))| Summary {
            numbers: added.numbers.saturating_sub(taken.numbers),
            sum: added.sum.minus(&taken.sum),
            squares: added.squares.minus(&taken.squares),
            ..self.found.as_ref().map_or(added, |found| &found.summaries[field]).clone()
        });
        left.collect()
    }
}

/// The groups that are in doubt. Several threads may search for them at once.
pub struct Doubts<'a> {
    groups: HashMap<&'a [u8], &'a Mutex<GroupDifference>>,
    /// Those that have not turned out to have lost no extreme.
    left: AtomicUsize,
}

impl Doubts<'_> {
    /// Whether the search can end.
    pub fn are_settled(&self) -> bool {
        self.left.load(Ordering::Relaxed) == 0
    }

    /// Looks through a chunk that is still counted.
    pub fn search(&self, chunk: &[u8]) -> Result<()> {
        each_payload(chunk, |key, payload| {
            let Some(mut group) = self.groups.get(key).map(|group| lock(group)) else {
                return Ok(());
            };
            each_record(payload, |record| {
                if let GroupRecord::Figures { rows, summaries } = record
                    && !group.has_its_extremes()
                {
                    group.found.get_or_insert_default().add(rows, summaries);
                    if group.has_its_extremes() {
                        self.left.fetch_sub(1, Ordering::Relaxed);
                    }
                }
                Ok(())
            })
        })
    }
}

impl Difference {
    pub fn take(&mut self, chunk: &[u8]) -> Result<()> {
        decode(chunk, &mut |key, record| {
            let mut group = lock(self.groups.entry(key.to_vec()).or_default());
            match record {
                GroupRecord::Figures { rows, summaries } => group.taken.add(rows, summaries),
                GroupRecord::Number { field, number, times } => {
                    *group.numbers.entry((field, number.clone())).or_default() -= i128::from(times);
                }
                GroupRecord::Distinct { field, value, times } => {
                    let values = group.distinct.entry(field).or_default();
                    *values.entry(value.to_vec()).or_default() -= i128::from(times);
                }
            }
            Ok(())
        })
    }

    /// Adds a chunk. Its records from which nothing is taken go straight on to `untouched`.
    pub fn add(&self, chunk: &[u8], untouched: &mut VisitRecord) -> Result<()> {
        each_payload(chunk, |key, payload| {
            let mut group = self.groups.get(key).map(lock);
            each_record(payload, |record| {
                let is_added = group.as_mut().is_some_and(|group| group.add(record));
                if is_added { Ok(()) } else { untouched(key, record) }
            })
        })
    }

    /// The keys that subtraction does not settle. Where counts `may_be_zero`, a key with none left
    /// may still be in another file.
    pub fn doubts(&self, may_be_zero: bool) -> Doubts<'_> {
        let is_in_doubt = |group: &GroupDifference| {
            if group.added.rows == group.taken.rows {
                may_be_zero
            } else {
                group.may_have_lost_an_extreme()
            }
        };
        let doubtful = self.groups.iter().filter(|(_, group)| is_in_doubt(&lock(group)));
        let groups = HashMap::from_iter(doubtful.map(|(key, group)| (&key[..], group)));
        Doubts { left: groups.len().into(), groups }
    }

    /// Gives what is left of the groups that something was taken from.
    pub fn finish(self, visit: &mut VisitRecord) -> Result<()> {
        for (key, group) in &self.groups {
            let group = lock(group);
            let rows = group.added.rows.saturating_sub(group.taken.rows);
            if rows == 0 && group.found.is_none() {
                continue;
            }
            let rows = rows.try_into().unwrap_or(u64::MAX);
            visit(key, GroupRecord::Figures { rows, summaries: &group.summaries() })?;
            let left = |times: &i128| u64::try_from(*times).ok().filter(|&times| times > 0);
            for ((field, number), times) in &group.numbers {
                let Some(times) = left(times) else { continue };
                visit(key, GroupRecord::Number { field: *field, number, times })?;
            }
            for (&field, values) in &group.distinct {
                for (value, times) in values {
                    let Some(times) = left(times) else { continue };
                    visit(key, GroupRecord::Distinct { field, value, times })?;
                }
            }
        }
        Ok(())
    }

    /// Whether two lists of chunks add up to the same figures.
    pub fn are_same<'a>(
        mut old: impl Iterator<Item = &'a [u8]>,
        mut new: impl Iterator<Item = &'a [u8]>,
    ) -> Result<bool> {
        let (mut difference, mut has_more) = (Self::default(), false);
        old.try_for_each(|chunk| difference.take(chunk))?;
        new.try_for_each(|chunk| {
            difference.add(chunk, &mut |_, _| {
                has_more = true;
                Ok(())
            })
        })?;
        let is_even = |group: &GroupDifference| {
            let mut values = group.distinct.values().flat_map(HashMap::values);
            let mut summaries = group.added.summaries.iter().zip(&group.taken.summaries);
            group.added.rows == group.taken.rows
                && summaries.all(|(a, b)| {
                    (a.numbers, &a.sum, &a.squares) == (b.numbers, &b.sum, &b.squares)
                })
                && group.added.has_extremes_of(&group.taken)
                && group.numbers.values().all(|&times| times == 0)
                && values.all(|&times| times == 0)
        };
        Ok(!has_more && difference.groups.values().all(|group| is_even(&lock(group))))
    }
}
