//! Counts by key.
//!
//! A part counts in a table of its own, of bounded size. When that fills, it is
//! spilled into tables that the part shares with its siblings, one for each range of hashes. So
//! memory follows the keys however many tasks there are, and little is left to merge at the end.

mod ranking;
mod table;

use std::sync::{Arc, Mutex, OnceLock};

use rayon::prelude::*;

pub use ranking::{Ranking, Sort};

use super::{Keyed, Part, RowWriter};
use crate::sys::lock;
use crate::tuple::number::complaint;
use crate::tuple::{BadRow, COUNT, Fault, Field, Fields, Kind, Span};
use table::{Entry, Table};

const SHARDS: usize = 16;
/// The keys, and the bytes of long keys, at which a part's own table is spilled.
const MOST_OWN_KEYS: usize = if cfg!(test) { 40 } else { 750_000 };
const MOST_OWN_BYTES: usize = 16 << 20;

pub struct Counts {
    ranking: Ranking,
    /// Whether a `count` column gives each row's weight.
    weighted: bool,
    own: Table,
    /// Whether keys repeat so seldom that a table of its own would only be a detour.
    bypasses_own: bool,
    shared: Arc<OnceLock<Box<[Mutex<Table>; SHARDS]>>>,
}

impl Counts {
    pub fn new(ranking: Ranking, weighted: bool) -> Self {
        Self {
            ranking,
            weighted,
            own: Table::default(),
            bypasses_own: false,
            shared: Arc::default(),
        }
    }

    fn add_entries<T>(&mut self, items: &[T], buffer: &[u8], entry: impl Fn(&T) -> Entry) {
        if self.bypasses_own && items.len() > SHARDS {
            return self.share(items.iter().map(entry), buffer);
        }
        self.own.add(items, buffer, entry);
        let keys = self.own.len();
        let seldom_repeat = keys > MOST_OWN_KEYS / 8 && self.own.added < keys + keys / 2;
        if seldom_repeat || keys > MOST_OWN_KEYS || self.own.buffer.len() > MOST_OWN_BYTES {
            self.bypasses_own = seldom_repeat;
            self.spill();
        }
    }

    fn spill(&mut self) {
        let (entries, buffer) = std::mem::take(&mut self.own).into_entries();
        entries.chunks(1 << 16).for_each(|entries| self.share(entries.iter().copied(), &buffer));
    }

    /// Adds entries to the shared tables.
    fn share(&self, entries: impl ExactSizeIterator<Item = Entry>, buffer: &[u8]) {
        let mut shares: [Vec<Entry>; SHARDS] =
            std::array::from_fn(|_| Vec::with_capacity(entries.len() / (SHARDS - 2)));
        entries.for_each(|entry| shares[entry.shard(SHARDS)].push(entry));
        // A shard that a sibling is using is put off, so that they do not queue behind each other.
        let mut busy = Vec::new();
        for (shard, share) in self.shared.get_or_init(Box::default).iter().zip(&shares) {
            match shard.try_lock() {
                Ok(mut shard) => shard.add(share, buffer, |entry| *entry),
                Err(_) => busy.push((shard, share)),
            }
        }
        busy.into_iter().for_each(|(shard, share)| lock(shard).add(share, buffer, |entry| *entry));
    }

    fn shard_count(&self, entry: &Entry, buffer: &[u8]) -> Option<u64> {
        lock(&self.shared.get()?[entry.shard(SHARDS)]).get(entry, buffer)
    }

    /// Visits each key once.
    fn each(&self, mut visit: impl FnMut(Entry, &[u8])) {
        for entry in self.own.entries() {
            let spilled = self.shard_count(entry, &self.own.buffer).unwrap_or(0);
            let mut whole = *entry;
            whole.count = whole.count.saturating_add(spilled);
            visit(whole, &self.own.buffer);
        }
        for shard in self.shared.get().into_iter().flat_map(|shards| shards.iter()).map(lock) {
            let unseen =
                shard.entries().filter(|entry| self.own.get(entry, &shard.buffer).is_none());
            unseen.for_each(|entry| visit(*entry, &shard.buffer));
        }
    }
}

impl Part for Counts {
    fn empty(&self) -> Self {
        Self::new(self.ranking, self.weighted)
    }

    fn sibling(&self) -> Self {
        Self { shared: self.shared.clone(), ..self.empty() }
    }

    fn columns(&self) -> Vec<Field> {
        vec![Field::new(COUNT, Kind::Int)]
    }

    fn ranking(&self) -> Option<Ranking> {
        Some(self.ranking)
    }

    fn inputs(&self, fields: &Fields) -> Result<Vec<usize>, String> {
        Ok(if self.weighted { fields.look_up(COUNT)?.into_iter().collect() } else { Vec::new() })
    }

    fn add(&mut self, keyed: &Keyed) -> Vec<BadRow> {
        let (buffer, mut bad) = (keyed.buffer, Vec::new());
        let &[column] = keyed.inputs else {
            self.add_entries(keyed.keys, buffer, |&key| Entry::new(buffer, key, 1));
            return bad;
        };
        let mut entries = Vec::with_capacity(keyed.keys.len());
        for (row, &key) in keyed.keys.iter().enumerate() {
            let value = keyed.rows.value(row, column);
            match weight(value) {
                Some(count) => entries.push(Entry::new(buffer, key, count)),
                None if value.is_empty() => {}
                None => bad.push(keyed.rows.bad(row, complaint(COUNT, value, "a count"))),
            }
        }
        self.add_entries(&entries, buffer, |entry| *entry);
        bad
    }

    fn merge(&mut self, mut other: Self) {
        if self.shared.get().is_none() && other.shared.get().is_some() {
            self.shared = other.shared.clone();
        }
        if let (Some(mine), Some(theirs)) = (self.shared.get(), other.shared.get())
            && !Arc::ptr_eq(&self.shared, &other.shared)
        {
            mine.par_iter().zip(&theirs[..]).for_each(|(mine, theirs)| {
                let (entries, buffer) = std::mem::take(&mut *lock(theirs)).into_entries();
                lock(mine).add(&entries, &buffer, |entry| *entry);
            });
        }
        if self.own.len() < other.own.len() {
            std::mem::swap(&mut self.own, &mut other.own);
        }
        let (entries, buffer) = other.own.into_entries();
        self.add_entries(&entries, &buffer, |entry| *entry);
    }

    fn export(&self, only: Option<&Self>, visit: &mut dyn FnMut(&[u8], &[u8])) {
        only.unwrap_or(self).each(|entry, buffer| {
            let looked_up = || {
                self.own
                    .get(&entry, buffer)
                    .into_iter()
                    .chain(self.shard_count(&entry, buffer))
                    .reduce(u64::saturating_add)
            };
            if let Some(count) = only.map_or(Some(entry.count), |_| looked_up()) {
                entry.with_key(buffer, |key| visit(key, &count.to_le_bytes()));
            }
        });
    }

    fn import(&mut self, key: &[u8], figures: &[u8]) -> Option<()> {
        let entry =
            Entry::new(key, Span::new(0, key.len()), u64::from_le_bytes(figures.try_into().ok()?));
        self.add_entries(&[entry], key, |entry| *entry);
        Some(())
    }

    fn write(mut self, writer: &mut RowWriter) -> Result<(), Fault> {
        if self.shared.get().is_none() {
            return self.ranking.write(vec![self.own], writer);
        }
        self.spill();
        let shards = self.shared.get().into_iter().flat_map(|shards| shards.iter());
        self.ranking.write(shards.map(|shard| std::mem::take(&mut *lock(shard))).collect(), writer)
    }
}

/// A count as a report has it, or as a spreadsheet saved it again: `12` or `12.00`.
fn weight(value: &[u8]) -> Option<u64> {
    let value = str::from_utf8(value).ok()?;
    // `1.000` may be a thousand.
    value
        .parse()
        .ok()
        .or_else(|| value.strip_suffix(".0").or(value.strip_suffix(".00"))?.parse().ok())
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::super::tally::collect;
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::seeded(100))]

        #[test]
        fn parts_that_spill_and_merge_rank_as_a_plain_map_does(
            keys in prop::collection::vec(("(x{14}|y{20})?[\0ab]{0,4}", 0..3usize), 0..600),
            top in prop::option::of(1..30usize),
            min_count in 0..3u64,
            by_key: bool,
        ) {
            let sort = if by_key { Sort::Key } else { Sort::Count };
            let first = Counts::new(Ranking { top, min_count, sort }, false);
            let mut parts = [first.sibling(), first.empty(), first];
            let mut plain = BTreeMap::<&str, u64>::new();
            for (key, part) in &keys {
                parts[*part].import(key.as_bytes(), &1u64.to_le_bytes()).unwrap();
                *plain.entry(key).or_default() += 1;
            }
            let [mut merged, stranger, sibling] = parts;
            merged.merge(sibling);
            merged.merge(stranger);

            let mut expected = Vec::from_iter(plain);
            expected.retain(|(_, count)| *count >= min_count);
            expected.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
            expected.truncate(top.unwrap_or(usize::MAX));
            if by_key {
                expected.sort();
            }
            let row = |(key, count): (&str, u64)| vec![key.to_owned(), count.to_string()];
            let expected = Vec::from_iter(expected.into_iter().map(row));
            prop_assert_eq!(&collect(merged.copy(None)), &expected);
            prop_assert_eq!(&collect(merged), &expected);
        }
    }
}
