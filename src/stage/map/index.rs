//! Finds a lookup table's entry by its key.
//!
//! An entry is its key's values and then its other values, each with its length in front. They lie
//! together, so a match in a large table costs one trip to memory.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;
use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use icu_normalizer::ComposingNormalizerBorrowed;

use crate::spill::record;
use crate::tuple::Rows;

#[derive(Default)]
pub struct KeyIndex {
    entries: Vec<u8>,
    /// Where each entry starts.
    starts: HashTable<u32>,
    hasher: RandomState,
}

impl KeyIndex {
    /// Adds a row as an entry, unless its key is there already.
    pub fn insert(&mut self, rows: &Rows, row: usize, keys: &[usize], others: &[usize]) -> bool {
        let start = self.entries.len();
        put_key(&mut self.entries, rows, row, keys);
        let (entries, key) = (&self.entries, &self.entries[start..]);
        let rehash = |&start: &u32| {
            let (entry, mut rest) = (&entries[start as usize..], &entries[start as usize..]);
            keys.iter().for_each(|_| _ = record::take(&mut rest));
            self.hasher.hash_one(&entry[..entry.len() - rest.len()])
        };
        let is_same = |&other: &u32| entries[other as usize..].starts_with(key);
        let Entry::Vacant(place) = self.starts.entry(self.hasher.hash_one(key), is_same, rehash)
        else {
            return false;
        };
        place.insert(start as u32);
        others.iter().for_each(|&column| record::put(&mut self.entries, rows.value(row, column)));
        true
    }

    /// The values that one batch takes from it must fit in the batch's buffer.
    pub fn is_full(&self) -> bool {
        self.entries.len() > 1 << 30
    }

    pub fn bytes(&self) -> usize {
        self.entries.len() + self.starts.allocation_size()
    }

    /// For each row, the bytes that begin with the other values of its entry.
    pub fn find_all(&self, rows: &Rows, keys: &[usize]) -> Vec<Option<&[u8]>> {
        // The keys are hashed first, so that the processor can overlap the lookups that follow.
        let mut packed = Vec::new();
        let hashed = Vec::from_iter((0..rows.len()).map(|row| {
            let start = packed.len();
            put_key(&mut packed, rows, row, keys);
            (start..packed.len(), self.hasher.hash_one(&packed[start..]))
        }));
        let found = hashed.into_iter().map(|(key, hash)| {
            let mut candidates = self.starts.iter_hash(hash);
            candidates.find_map(|&start| {
                self.entries[start as usize..].strip_prefix(&packed[key.clone()])
            })
        });
        found.collect()
    }
}

/// A table's values are in NFC, but lines and words as typed may not be.
#[inline]
fn put_key(out: &mut Vec<u8>, rows: &Rows, row: usize, keys: &[usize]) {
    let nfc = ComposingNormalizerBorrowed::new_nfc();
    for value in keys.iter().map(|&column| rows.value(row, column)) {
        if value.is_ascii() || nfc.is_normalized_utf8(value) {
            record::put(out, value);
        } else {
            record::put(out, nfc.normalize_utf8(value).as_bytes());
        }
    }
}
