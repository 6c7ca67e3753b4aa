//! The hash table that every aggregate spends its time in.
//!
//! It uses open addressing with the key in the slot, so a hit touches one place in memory. Keys
//! come in batches: all are hashed and their slots prefetched before any is looked at, which
//! overlaps the cache misses.

use std::hash::BuildHasher;
use std::sync::LazyLock;

use crate::sys::{random, vector};
use crate::tuple::Span;

/// A key in sixteen bytes.
///
/// One of up to 15 bytes is held whole, padded with zeros, with its length plus one in the top
/// byte. A longer one is a hash, a length and a position in a list of buffers that goes with it.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Key {
    low: u64,
    high: u64,
}

/// A key and its number, in a table or on the way into one.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Entry {
    pub key: Key,
    pub value: u64,
}

const LONG: u64 = 0xFF << 56;
const BATCH: usize = 128;
const DOUBLED_IN_PLACE: usize = if cfg!(test) { 8 } else { 1 << 15 };

/// Unknown to whoever writes the input, so that it cannot be made to collide.
static SEEDS: LazyLock<[u64; 2]> = LazyLock::new(|| [random(), random()]);

/// For each short length, the bits to keep of the two halves, and the length as it is stored.
const MASKS: [[u64; 4]; 16] = {
    let (mut masks, mut length) = ([[0; 4]; 16], 0);
    while length < 16 {
        let kept = (1u128 << (8 * length)) - 1;
        masks[length] = [kept as u64, (kept >> 64) as u64, (length as u64 + 1) << 56, 0];
        length += 1;
    }
    masks
};

impl Key {
    /// The key at `span`. If it is long, its list of buffers is `[buffer]`.
    #[inline(always)]
    pub fn new(buffer: &[u8], span: Span) -> Self {
        let (start, length) = (span.range().start, span.len());
        match buffer.get(start..start + 16).and_then(<[u8]>::first_chunk) {
            Some(bytes) if length < 16 => Self::short(bytes, length),
            _ => Self::long_or_last(span.of(buffer), start),
        }
    }

    /// The key that is all of `bytes`. If it is long, its list of buffers is `[bytes]`.
    pub fn of(bytes: &[u8]) -> Self {
        Self::long_or_last(bytes, 0)
    }

    #[inline(always)]
    fn short(bytes: &[u8; 16], length: usize) -> Self {
        let (bytes, [low, high, mark, _]) = (u128::from_le_bytes(*bytes), MASKS[length]);
        Self { low: bytes as u64 & low, high: (bytes >> 64) as u64 & high | mark }
    }

    #[inline(never)]
    fn long_or_last(key: &[u8], start: usize) -> Self {
        if key.len() < 16 {
            return Self::short(&crate::spill::record::padded(key), key.len());
        }
        let hash = foldhash::fast::FixedState::with_seed(SEEDS[0]).hash_one(key);
        Self { low: hash & !0xFFFF_FFFF | key.len() as u64, high: LONG | start as u64 }
    }

    #[inline(always)]
    fn is_vacant(self) -> bool {
        self.high == 0
    }

    /// Whether it has 16 bytes or more, which lie in a buffer and not in the key itself.
    #[inline(always)]
    pub fn is_long(self) -> bool {
        self.high >= LONG
    }

    #[inline(always)]
    fn hash(self, seeds: [u64; 2]) -> u64 {
        let product = u128::from(self.low ^ seeds[0]) * u128::from(self.high.min(LONG) ^ seeds[1]);
        product as u64 ^ (product >> 64) as u64
    }

    /// Which of `shards` tables it belongs in. Their number is a power of two.
    #[inline]
    pub fn shard(self, shards: usize) -> usize {
        (self.hash(*SEEDS) >> 40) as usize & (shards - 1)
    }

    /// The bytes of a long key.
    #[inline(always)]
    pub fn in_buffers(self, buffers: &[impl AsRef<[u8]>]) -> &[u8] {
        let buffer = buffers[(self.high & !LONG) as usize >> 32].as_ref();
        &buffer[self.high as u32 as usize..][..self.low as u32 as usize]
    }

    /// A short key as a number that sorts as its bytes do.
    #[inline]
    pub fn sortable(self) -> [u64; 2] {
        [self.low.swap_bytes(), self.high.swap_bytes()]
    }

    /// Shows `visit` the key's bytes, short or long. Only a long key needs `buffers`.
    #[inline]
    pub fn with_bytes<T>(self, buffers: &[impl AsRef<[u8]>], visit: impl FnOnce(&[u8]) -> T) -> T {
        if self.is_long() {
            visit(self.in_buffers(buffers))
        } else {
            with_sortable_key(self.sortable(), visit)
        }
    }
}

/// Undoes [`Key::sortable`]: sixteen bytes, and how many of them are the key.
#[inline]
pub fn short_bytes([first, second]: [u64; 2]) -> ([u8; 16], usize) {
    let bytes = (u128::from(first) << 64 | u128::from(second)).to_be_bytes();
    (bytes, usize::from(bytes[15]) - 1)
}

/// Shows `visit` the bytes of the short key that [`Key::sortable`] made this from.
#[inline]
pub fn with_sortable_key<T>(key: [u64; 2], visit: impl FnOnce(&[u8]) -> T) -> T {
    let (bytes, length) = short_bytes(key);
    visit(&bytes[..length])
}

/// A number for each key.
#[derive(Clone, Default)]
pub struct KeyTable {
    /// None, or a power of two of them, of which some are always vacant.
    slots: Vec<Entry>,
    len: usize,
    long_keys: usize,
    /// The keys that have been looked for, new or not.
    pub lookups: usize,
    /// The bytes of the long keys. A full buffer is left where it is, and a new one begun.
    pub buffers: Vec<Vec<u8>>,
    /// Each table has its own. Otherwise, one table's keys in their order would all land at the
    /// start of a smaller one, in quadratic time.
    seeds: [u64; 2],
}

impl KeyTable {
    /// The number of distinct keys, not of slots.
    pub fn len(&self) -> usize {
        self.len
    }

    /// The memory that it holds, with its vacant slots and the buffers of long keys.
    pub fn bytes(&self) -> usize {
        size_of_val(&self.slots[..]) + self.buffers.iter().map(Vec::capacity).sum::<usize>()
    }

    /// The entries, a few at a time, with their long keys on the way into the cache.
    pub fn entries(&self) -> impl Iterator<Item = impl Iterator<Item = &Entry> + Clone> {
        self.slots.chunks(BATCH).map(|slots| {
            let entries = slots.iter().filter(|slot| !slot.key.is_vacant());
            for entry in entries.clone().filter(|entry| entry.key.is_long()) {
                vector::prefetch_all(entry.key.in_buffers(&self.buffers));
            }
            entries
        })
    }

    /// The entries, and the buffers of the long ones.
    pub fn into_entries(mut self) -> (Vec<Entry>, Vec<Vec<u8>>) {
        compact(&mut self.slots);
        (self.slots, self.buffers)
    }

    /// Calls `change` with each item in turn, and the number of its key, which is 0 if that is new.
    #[inline(always)]
    pub fn update<T>(
        &mut self,
        items: &[T],
        buffers: &[impl AsRef<[u8]>],
        key_of: impl Fn(&T) -> Key,
        mut change: impl FnMut(&T, &mut u64),
    ) {
        if self.slots.is_empty() {
            self.grow(items.len().next_power_of_two().clamp(4, 1 << 12));
        }
        let mut batch = [(Key::default(), 0); BATCH];
        for items in items.chunks(BATCH) {
            self.reserve(items.len());
            let (seeds, shift, slots) = (self.seeds, self.shift(), &self.slots[..]);
            // The slot may end in the next cache line, and where keys are often new, so may the search.
            let reach = size_of::<Entry>() * if self.keys_repeat() { 1 } else { 2 } - 1;
            for (found, item) in batch.iter_mut().zip(items) {
                let key = key_of(item);
                *found = (key, (key.hash(seeds) >> shift) as usize);
                vector::prefetch_from(slots, found.1, reach);
            }
            let batch = &batch[..items.len()];
            if self.slots.len() > 1 << 14 && self.long_keys > self.len / 8 {
                self.prefetch_long_keys(batch);
            }
            for (&(key, place), item) in batch.iter().zip(items) {
                let slot = &mut self.slots[place];
                // A long key's position means nothing in another buffer, so it never matches here.
                if (slot.key.low ^ key.low) | (slot.key.high.min(LONG - 1) ^ key.high) == 0 {
                    change(item, &mut slot.value);
                } else {
                    change(item, self.find_or_insert(place, key, buffers));
                }
            }
        }
    }

    #[inline(never)]
    fn prefetch_long_keys(&self, batch: &[(Key, usize)]) {
        for &(key, place) in batch {
            let mut nearby = self.slots[place..].iter().take(3).map(|slot| slot.key);
            if let Some(found) = nearby.find(|found| found.is_long() && found.low == key.low) {
                vector::prefetch_all(found.in_buffers(&self.buffers));
            }
        }
    }

    #[inline(never)]
    fn find_or_insert(
        &mut self,
        home: usize,
        mut key: Key,
        buffers: &[impl AsRef<[u8]>],
    ) -> &mut u64 {
        let place = self.find(home, key, buffers);
        if self.slots[place].key.is_vacant() {
            if key.is_long() {
                key.high = LONG | self.store(key.in_buffers(buffers));
                self.long_keys += 1;
            }
            self.slots[place].key = key;
            self.len += 1;
        }
        &mut self.slots[place].value
    }

    /// The value of the key with these bytes, or `None` if it was never added.
    pub fn get(&self, bytes: &[u8]) -> Option<u64> {
        let key = Key::of(bytes);
        let home = (!self.slots.is_empty()).then(|| self.home(key))?;
        let slot = &self.slots[self.find(home, key, &[bytes])];
        (!slot.key.is_vacant()).then_some(slot.value)
    }

    /// The slot that has the key, or the vacant one where it belongs.
    #[inline(always)]
    fn find(&self, mut place: usize, key: Key, buffers: &[impl AsRef<[u8]>]) -> usize {
        loop {
            let found = self.slots[place].key;
            let is_same = || {
                if key.is_long() {
                    found.is_long() && found.in_buffers(&self.buffers) == key.in_buffers(buffers)
                } else {
                    found.high == key.high
                }
            };
            if found.is_vacant() || (found.low == key.low && is_same()) {
                return place;
            }
            place = (place + 1) & (self.slots.len() - 1);
        }
    }

    /// Keeps a long key, and gives its position.
    #[inline]
    fn store(&mut self, key: &[u8]) -> u64 {
        let last = self.buffers.last();
        if last.is_none_or(|buffer| buffer.capacity() - buffer.len() < key.len()) {
            let size = last.map_or(1 << 9, |buffer| (4 * buffer.capacity()).min(2 << 20));
            self.buffers.push(Vec::with_capacity(size.max(key.len())));
        }
        let last = self.buffers.len() - 1;
        (last << 32 | Span::append(&mut self.buffers[last], key).range().start) as u64
    }

    fn shift(&self) -> u32 {
        u64::BITS - self.slots.len().trailing_zeros()
    }

    fn home(&self, key: Key) -> usize {
        (key.hash(self.seeds) >> self.shift()) as usize
    }

    fn keys_repeat(&self) -> bool {
        self.lookups > 4 * self.len
    }

    /// The slots that it will need with `more` keys.
    ///
    /// A table whose keys repeat is kept sparse, so that a key is nearly always in its first slot.
    /// Others are bound by memory instead.
    #[inline]
    fn slots_for(&self, more: usize) -> usize {
        let sixteenths = match self.slots.len() {
            _ if !self.keys_repeat() => 12,
            ..0x4000 if self.lookups > 1 << 16 => 1,
            ..0x20000 => 4,
            0x20000..0x100000 => 8,
            _ => 12,
        };
        let needed = (self.len + more) * 16;
        if needed <= self.slots.len() * sixteenths {
            return self.slots.len();
        }
        (2 * self.slots.len()).max((needed / 12 + 1).next_power_of_two())
    }

    /// The bytes that `more` keys could make it ask for.
    pub fn growth(&self, more: usize) -> usize {
        Some(self.slots_for(more)).filter(|&slots| slots > self.slots.len()).unwrap_or(0)
            * size_of::<Entry>()
    }

    /// Makes an empty table as large as it will need to be for this many keys.
    pub fn expect(&mut self, keys: usize) {
        self.grow((keys * 16 / 12).next_power_of_two().max(4));
    }

    #[inline]
    fn reserve(&mut self, more: usize) {
        let slots = self.slots_for(more);
        if slots > self.slots.len() {
            self.grow(slots);
        }
        self.lookups += more;
    }

    #[inline(never)]
    fn grow(&mut self, size: usize) {
        if self.len > 0 && self.slots.len() >= DOUBLED_IN_PLACE && size == 2 * self.slots.len() {
            return self.double();
        }
        let mut old = std::mem::replace(&mut self.slots, vec![Entry::default(); size]);
        if self.len == 0 {
            self.seeds = [random(), random()];
        }
        compact(&mut old);
        old.into_iter().for_each(|entry| self.put(entry));
    }

    /// Keeps the pages that it has, since the kernel must clear each new one.
    ///
    /// A key's new home is about twice as far on, so going backwards, slots are vacated before they
    /// are needed. The few keys near either end, for which that is not so, go last.
    fn double(&mut self) {
        let (size, mut last) = (self.slots.len(), Vec::new());
        self.slots.reserve_exact(size);
        self.slots.resize(2 * size, Entry::default());
        for index in (0..size).rev() {
            let entry = std::mem::take(&mut self.slots[index]);
            if !entry.key.is_vacant() {
                let home = self.home(entry.key);
                last.extend(if home < index { Some(entry) } else { self.put_from(home, entry) });
            }
        }
        last.into_iter().for_each(|entry| self.put(entry));
    }

    fn put(&mut self, entry: Entry) {
        if let Some(entry) = self.put_from(self.home(entry.key), entry) {
            self.put_from(0, entry);
        }
    }

    /// Puts a new entry in the first vacant slot from `place` on, or gives one back at the end.
    #[inline]
    fn put_from(&mut self, place: usize, mut entry: Entry) -> Option<Entry> {
        // Where the numbers are counts, this gives frequent keys their first slots.
        let is_frequent = |entry: &Entry| entry.value >= 8;
        for slot in &mut self.slots[place..] {
            if slot.key.is_vacant() {
                *slot = entry;
                return None;
            }
            if is_frequent(&entry) && !is_frequent(slot) {
                std::mem::swap(slot, &mut entry);
            }
        }
        Some(entry)
    }
}

/// Removes the vacant slots, with no branch to mispredict.
fn compact(slots: &mut Vec<Entry>) {
    let mut kept = 0;
    for index in 0..slots.len() {
        let slot = slots[index];
        slots[kept] = slot;
        kept += usize::from(!slot.key.is_vacant());
    }
    slots.truncate(kept);
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::seeded(200))]

        #[test]
        fn a_growing_table_counts_as_a_map_does(keys in prop::collection::vec("[ab]{0,3}|[a-z]{1,18}", 0..400)) {
            let (mut table, mut expected) = (KeyTable::default(), BTreeMap::new());
            for key in keys.iter().map(String::as_bytes) {
                table.update(&[Key::of(key)], &[key], |key| *key, |_, count| *count += 1);
                *expected.entry(key).or_insert(0) += 1;
            }
            prop_assert_eq!(table.len(), expected.len());
            for (key, count) in expected {
                prop_assert_eq!(table.get(key), Some(count));
            }
        }
    }
}
