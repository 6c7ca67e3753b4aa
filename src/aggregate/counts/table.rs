//! The hash table that counting spends its time in.
//!
//! It uses open addressing with the key in the slot, so a hit touches one place in memory. Keys
//! come in groups: all are hashed and their slots prefetched before any is updated, which overlaps
//! the cache misses.

use std::hash::BuildHasher;
use std::hint::select_unpredictable;
use std::sync::LazyLock;

use crate::sys::{random, simd};
use crate::tuple::Span;

/// A key and its count, in a table or on the way into one.
///
/// A key of up to 15 bytes is held whole, padded with zeros, with its length plus one in the top
/// byte. A longer one is a hash, a length and a position in a buffer that goes with the entry.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Entry {
    low: u64,
    high: u64,
    pub count: u64,
}

const LONG: u64 = 0xFF << 56;
const GROUP: usize = 256;

/// Unknown to whoever writes the input, so that it cannot be made to collide.
static SEEDS: LazyLock<[u64; 3]> = LazyLock::new(|| [random(), random(), random()]);

/// For each length, the bytes to keep of sixteen.
const MASKS: [u128; 16] = {
    let (mut masks, mut length) = ([0; 16], 0);
    while length < 16 {
        masks[length] = (1 << (8 * length)) - 1;
        length += 1;
    }
    masks
};

impl Entry {
    #[inline(always)]
    pub fn new(buffer: &[u8], key: Span, count: u64) -> Self {
        let (start, length) = (key.range().start, key.len());
        let (low, high) = match buffer.get(start..start + 16).and_then(<[u8]>::first_chunk) {
            Some(bytes) if length < 16 => {
                Self::short(u128::from_le_bytes(*bytes) & MASKS[length], length)
            }
            _ => Self::long_or_last(key.of(buffer), start),
        };
        Self { low, high, count }
    }

    #[inline(always)]
    fn short(bytes: u128, length: usize) -> (u64, u64) {
        (bytes as u64, (bytes >> 64) as u64 | (length as u64 + 1) << 56)
    }

    /// A pair comes back in registers. A whole entry would send the usual case through memory too.
    #[inline(never)]
    fn long_or_last(key: &[u8], start: usize) -> (u64, u64) {
        if key.len() < 16 {
            let mut padded = [0; 16];
            padded[..key.len()].copy_from_slice(key);
            return Self::short(u128::from_le_bytes(padded), key.len());
        }
        let hash = foldhash::fast::FixedState::with_seed(SEEDS[2]).hash_one(key);
        (hash << 32 | key.len() as u64, LONG | start as u64)
    }

    #[inline(always)]
    fn is_vacant(&self) -> bool {
        self.high == 0
    }

    #[inline(always)]
    pub fn is_long(&self) -> bool {
        self.high >= LONG
    }

    #[inline(always)]
    fn hash(&self, seeds: &[u64; 3]) -> u64 {
        let high = if self.is_long() { LONG } else { self.high };
        let product = u128::from(self.low ^ seeds[0]) * u128::from(high ^ seeds[1]);
        product as u64 ^ (product >> 64) as u64
    }

    /// Which of `shards` tables the key belongs in.
    pub fn shard(&self, shards: usize) -> usize {
        (self.hash(&SEEDS) >> 24) as usize % shards
    }

    /// Where a long key is in its buffer.
    #[inline(always)]
    pub fn range(&self) -> std::ops::Range<usize> {
        let start = (self.high & !LONG) as usize;
        start..start + self.low as u32 as usize
    }

    /// A short key as a number that sorts as its bytes do.
    pub fn sortable(&self) -> [u64; 2] {
        [self.low.swap_bytes(), self.high.swap_bytes()]
    }

    pub fn with_key<T>(&self, buffer: &[u8], visit: impl FnOnce(&[u8]) -> T) -> T {
        if self.is_long() {
            visit(&buffer[self.range()])
        } else {
            with_sortable_key(self.sortable(), visit)
        }
    }
}

/// Undoes [`Entry::sortable`].
#[inline]
pub fn with_sortable_key<T>([first, second]: [u64; 2], visit: impl FnOnce(&[u8]) -> T) -> T {
    let bytes = (u128::from(first) << 64 | u128::from(second)).to_be_bytes();
    visit(&bytes[..usize::from(bytes[15]) - 1])
}

#[derive(Default)]
pub struct Table {
    /// None, or a power of two of them, of which some are always vacant.
    slots: Vec<Entry>,
    len: usize,
    /// The entries that have been added, new or not.
    pub added: usize,
    /// The bytes of the long keys.
    pub buffer: Vec<u8>,
    /// Each table spreads the hashes in its own way. Otherwise, one table's keys in their order
    /// would all land at the start of a smaller one, in quadratic time.
    multiplier: u64,
}

impl Table {
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.slots.iter().filter(|slot| !slot.is_vacant())
    }

    /// The entries, and the buffer of the long ones.
    pub fn into_entries(mut self) -> (Vec<Entry>, Vec<u8>) {
        compact(&mut self.slots);
        (self.slots, self.buffer)
    }

    /// Adds the counts of `items`, whose long keys are in `buffer`. Counts stop at the maximum.
    #[inline]
    pub fn add<T>(&mut self, items: &[T], buffer: &[u8], entry: impl Fn(&T) -> Entry) {
        if items.len() == 1 {
            return self.add_groups::<T, 1>(items, buffer, entry);
        }
        self.add_groups::<T, GROUP>(items, buffer, entry);
    }

    fn add_groups<T, const N: usize>(
        &mut self,
        items: &[T],
        buffer: &[u8],
        entry: impl Fn(&T) -> Entry,
    ) {
        let seeds = *SEEDS;
        let (mut group, mut misses) = ([(Entry::default(), 0); N], [0; N]);
        for items in items.chunks(N) {
            self.reserve(items.len());
            let (multiplier, shift) = (self.multiplier, self.shift());
            let slots = &mut self.slots[..];
            let Some(mask) = slots.len().checked_sub(1) else { return };
            for (place, item) in group.iter_mut().zip(items) {
                let entry = entry(item);
                let home = (entry.hash(&seeds).wrapping_mul(multiplier) >> shift) as usize;
                // A slot may straddle two cache lines.
                simd::prefetch(&slots[home & mask].low);
                simd::prefetch(&slots[home & mask].count);
                *place = (entry, home);
            }
            // Whether a key is in its first slot cannot be predicted, so no branch depends on it.
            let mut missed = 0;
            for (index, (entry, home)) in group[..items.len()].iter().enumerate() {
                let slot = &mut slots[home & mask];
                let hits = (slot.low == entry.low) & (slot.high == entry.high) & !entry.is_long();
                slot.count = slot.count.saturating_add(select_unpredictable(hits, entry.count, 0));
                misses[missed % N] = index;
                missed += usize::from(!hits);
            }
            let misses = misses[..missed].iter().map(|index| &group[index % N]);
            for (entry, home) in misses.clone() {
                simd::prefetch(&slots[(home + 2) & mask].count);
                let slot = &slots[home & mask];
                if slot.is_long() && slot.low == entry.low {
                    simd::prefetch_all(&self.buffer[slot.range()]);
                }
            }
            for (entry, home) in misses {
                let slot = &mut slots[find(slots, &self.buffer, *home, entry, buffer) & mask];
                if slot.is_vacant() {
                    *slot = *entry;
                    self.len += 1;
                    if entry.is_long() {
                        slot.high = LONG | store(&mut self.buffer, &buffer[entry.range()]) as u64;
                    }
                } else {
                    slot.count = slot.count.saturating_add(entry.count);
                }
            }
        }
    }

    /// The count of a key, whose bytes are in `buffer` if it is long.
    pub fn get(&self, entry: &Entry, buffer: &[u8]) -> Option<u64> {
        let home = (!self.slots.is_empty()).then(|| self.home(entry))?;
        let slot = &self.slots[find(&self.slots, &self.buffer, home, entry, buffer)];
        (!slot.is_vacant()).then_some(slot.count)
    }

    fn shift(&self) -> u32 {
        u64::BITS - self.slots.len().trailing_zeros()
    }

    fn home(&self, entry: &Entry) -> usize {
        (entry.hash(&SEEDS).wrapping_mul(self.multiplier) >> self.shift()) as usize
    }

    /// A small table whose keys repeat is kept sparse, so that a key is nearly always in its first
    /// slot. Others are bound by memory instead.
    #[inline]
    fn reserve(&mut self, more: usize) {
        self.added += more;
        let eighths = if self.slots.len() < 1 << 18 && self.added > 4 * self.len { 3 } else { 6 };
        if (self.len + more) * 8 > self.slots.len() * eighths {
            self.grow((2 * self.slots.len()).max(4 * more.next_power_of_two()));
        }
    }

    #[inline(never)]
    fn grow(&mut self, size: usize) {
        let mut old = std::mem::replace(&mut self.slots, vec![Entry::default(); size]);
        if old.is_empty() {
            self.multiplier = random() | 1;
        }
        compact(&mut old);
        // Frequent keys go first, and so get their first slots.
        let is_frequent = |entry: &&Entry| entry.count >= 8;
        for entry in
            old.iter().filter(is_frequent).chain(old.iter().filter(|entry| !is_frequent(entry)))
        {
            let mut index = self.home(entry);
            while !self.slots[index].is_vacant() {
                index = (index + 1) & (size - 1);
            }
            self.slots[index] = *entry;
        }
    }
}

/// The slot that has the key, or the vacant one where it belongs.
#[inline(always)]
fn find(
    slots: &[Entry],
    own_buffer: &[u8],
    mut index: usize,
    entry: &Entry,
    buffer: &[u8],
) -> usize {
    loop {
        let slot = &slots[index];
        let is_same = || match entry.is_long() {
            true => slot.is_long() && own_buffer[slot.range()] == buffer[entry.range()],
            false => slot.high == entry.high,
        };
        if slot.is_vacant() || (slot.low == entry.low && is_same()) {
            return index;
        }
        index = (index + 1) & (slots.len() - 1);
    }
}

/// Adds a key to `buffer`, and gives its position.
#[inline]
fn store(buffer: &mut Vec<u8>, key: &[u8]) -> usize {
    // Room that is never touched costs nothing, while each move is a copy into fresh pages.
    if buffer.capacity() - buffer.len() < key.len() && buffer.len() > 256 << 10 {
        buffer.reserve((16 << 20).max(key.len()));
    }
    buffer.extend_from_slice(key);
    buffer.len() - key.len()
}

/// Removes the vacant slots, with no branch to mispredict.
fn compact(slots: &mut Vec<Entry>) {
    let mut kept = 0;
    for index in 0..slots.len() {
        let slot = slots[index];
        slots[kept] = slot;
        kept += usize::from(!slot.is_vacant());
    }
    slots.truncate(kept);
}
