//! What became of the short words that have been seen, in a table whose slots can be prefetched.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;

use crate::sys::simd;
use crate::tuple::Span;

/// A word of up to 15 bytes whose outcome is a start of it: all of it, its stem, or nothing. After
/// the word come zeros, then four bits for its length and four for that of the outcome.
#[derive(Clone, Copy, Default)]
pub struct ShortWord(u128);

impl ShortWord {
    /// The word at `span`, with no outcome yet. `text` has sixteen bytes from there on.
    #[inline(always)]
    pub fn at(text: &[u8], span: Span) -> Option<Self> {
        let bytes = u128::from_le_bytes(*text.get(span.range().start..)?.first_chunk()?);
        let length = span.len();
        (length < 16).then(|| Self(bytes & ((1 << (8 * length)) - 1) | (length as u128) << 120))
    }

    #[inline(always)]
    fn word(self) -> u128 {
        self.0 & u128::MAX >> 4
    }

    #[inline(always)]
    fn is_vacant(self) -> bool {
        self.0 == 0
    }
}

#[derive(Clone)]
pub struct ShortWords {
    /// A power of two of them, of which half or more are vacant.
    slots: Vec<ShortWord>,
    len: usize,
    hasher: RandomState,
}

impl Default for ShortWords {
    fn default() -> Self {
        Self { slots: vec![ShortWord::default(); 1 << 10], len: 0, hasher: RandomState::default() }
    }
}

impl ShortWords {
    /// 16 MiB. When these are half full, all is forgotten.
    const MOST_SLOTS: usize = if cfg!(test) { 1 << 11 } else { 1 << 20 };

    /// Starts loading the word's slot, and gives its hash.
    #[inline(always)]
    pub fn prefetch(&self, word: ShortWord) -> usize {
        let hash = self.hasher.hash_one(word.word()) as usize;
        simd::prefetch_at(&self.slots, hash & (self.slots.len() - 1));
        hash
    }

    /// How many of the word's bytes are kept, if that is known.
    #[inline(always)]
    pub fn kept(&self, word: ShortWord, hash: usize) -> Option<usize> {
        let found = self.slots[self.place(word, hash)];
        (!found.is_vacant()).then_some((found.0 >> 124) as usize)
    }

    pub fn insert(&mut self, word: ShortWord, kept: usize) {
        if self.len == Self::MOST_SLOTS / 2 {
            self.slots.fill(ShortWord::default());
            self.len = 0;
        } else if self.len == self.slots.len() / 2 {
            let doubled = vec![ShortWord::default(); 2 * self.slots.len()];
            let known = std::mem::replace(&mut self.slots, doubled);
            known.into_iter().filter(|known| !known.is_vacant()).for_each(|known| self.put(known));
        }
        self.put(ShortWord(word.0 | (kept as u128) << 124));
        self.len += 1;
    }

    fn put(&mut self, word: ShortWord) {
        let place = self.place(word, self.prefetch(word));
        self.slots[place] = word;
    }

    /// The slot that has the word, or the vacant one where it belongs.
    #[inline(always)]
    fn place(&self, word: ShortWord, mut place: usize) -> usize {
        loop {
            place &= self.slots.len() - 1;
            let found = self.slots[place];
            if found.word() == word.word() || found.is_vacant() {
                return place;
            }
            place += 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_is_known_as_the_table_grows_and_until_it_is_full() {
        let word = |number: usize| {
            let text = format!("{number:<16}");
            ShortWord::at(text.as_bytes(), Span::new(0, text.trim_end().len())).unwrap()
        };
        let kept = |table: &ShortWords, n| table.kept(word(n), table.prefetch(word(n)));
        let (mut table, most) = (ShortWords::default(), ShortWords::MOST_SLOTS / 2);
        (0..most).for_each(|number| table.insert(word(number), number % 2));
        assert!((0..most).all(|number| kept(&table, number) == Some(number % 2)));
        assert_eq!(kept(&table, most), None);

        table.insert(word(most), 3);
        assert_eq!((kept(&table, 0), kept(&table, most)), (None, Some(3)));
    }
}
