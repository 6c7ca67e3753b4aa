//! What becomes of each word once it is found: it is dropped, or kept, or stemmed.
//!
//! [`Choices::outcome`] is the definition. Text repeats its words, so a [`Sieve`] works each out
//! once, and after that a word costs one lookup.

use std::sync::Arc;

use foldhash::HashSet;
use hashbrown::HashMap;
use snowball_stemmers_rs::{Algorithm, Stemmer};

use super::language::Casing;
use super::memo::Memo;
use crate::tuple::Span;

/// The options that drop or change words. The lists are spelt as the text will be.
pub struct Choices {
    pub stop_words: HashSet<String>,
    /// The language's stop words in lower case. They are dropped in any case.
    pub common: HashSet<String>,
    pub casing: Casing,
    pub only: Option<HashSet<String>>,
    pub min_length: usize,
    pub needs_letter: bool,
    pub stemmer: Option<Algorithm>,
    /// What is never stemmed.
    pub terms: HashSet<String>,
}

impl Choices {
    fn change_nothing(&self) -> bool {
        let lists_none =
            self.stop_words.is_empty() && self.common.is_empty() && self.only.is_none();
        lists_none && self.min_length <= 1 && !self.needs_letter && self.stemmer.is_none()
    }

    /// What is counted for `word`. It is empty if the word is dropped.
    fn outcome(&self, word: &str) -> String {
        let is_dropped = self.stop_words.contains(word)
            || (!self.common.is_empty() && self.common.contains(&self.casing.lower(word)))
            || self.only.as_ref().is_some_and(|only| !only.contains(word))
            || word.chars().count() < self.min_length
            || (self.needs_letter && !word.contains(char::is_alphabetic));
        if is_dropped {
            return String::new();
        }
        /// A stemmer may take time that is quadratic in the length, and no word is this long.
        const LONGEST_STEMMED: usize = 1000;
        let stemmer =
            self.stemmer.filter(|_| word.len() <= LONGEST_STEMMED && !self.terms.contains(word));
        let stem = stemmer.map(|algorithm| Stemmer::create(algorithm).stem(word));
        stem.filter(|stem| !stem.is_empty()).unwrap_or(word.into()).into_owned()
    }
}

/// A word of up to 15 bytes, then zeros, and its length in the last byte.
type Short = [u8; 16];

#[derive(Clone)]
pub struct Sieve {
    choices: Arc<Choices>,
    short: HashMap<u128, Short>,
    long: Memo,
}

impl Sieve {
    const LONGEST_SHORT: usize = size_of::<Short>() - 1;
    /// What a table of 17 MiB holds.
    const MOST: usize = 7 << 16;

    /// There is none if every word would pass unchanged.
    pub fn new(choices: Choices) -> Option<Self> {
        let (short, long) = Default::default();
        (!choices.change_nothing()).then(|| Self { choices: Arc::new(choices), short, long })
    }

    /// Replaces each word with its outcome, which is added to `text`. A dropped word becomes empty.
    pub fn sift(&mut self, text: &mut Vec<u8>, words: &mut [Span]) {
        // Any word can now be read as sixteen bytes, with no branch on its length.
        text.extend(Short::default());
        for word in words {
            let (start, outcome_start) = (word.range().start, text.len());
            let known = text[start..].first_chunk().filter(|_| word.len() <= Self::LONGEST_SHORT);
            let key = known.map(|bytes| key(*bytes, word.len()));
            match key.and_then(|key| self.short.get(&key)) {
                Some(outcome) => {
                    text.extend_from_slice(outcome);
                    text.truncate(outcome_start + usize::from(outcome[Self::LONGEST_SHORT]));
                }
                None => self.sift_unknown(text, *word, key),
            }
            *word = Span::new(outcome_start, text.len());
        }
    }

    #[inline(never)]
    fn sift_unknown(&mut self, text: &mut Vec<u8>, word: Span, key: Option<u128>) {
        let Some(key) = key else {
            let outcome = self.long.recall(word.of(text), |word| self.choices.outcome(word));
            return text.extend_from_slice(outcome);
        };
        let outcome = self.choices.outcome(&String::from_utf8_lossy(word.of(text)));
        text.extend_from_slice(outcome.as_bytes());
        if outcome.len() <= Self::LONGEST_SHORT {
            if self.short.len() == Self::MOST {
                self.short.clear();
            }
            let mut short = Short::default();
            short[..outcome.len()].copy_from_slice(outcome.as_bytes());
            short[Self::LONGEST_SHORT] = outcome.len() as u8;
            self.short.insert(key, short);
        }
    }
}

/// The first `length` of `bytes`, as a [`Short`] in a number.
#[inline(always)]
fn key(bytes: Short, length: usize) -> u128 {
    let bits = 8 * length as u32;
    u128::from_le_bytes(bytes) & ((1 << bits) - 1) | (length as u128) << (8 * Sieve::LONGEST_SHORT)
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::seeded(200))]

        #[test]
        fn remembered_outcomes_are_those_of_the_definition(
            words in prop::collection::vec("(a|\0|é|happy|1){1,4}(ing|ly|s|nationalisations)?", 0..60),
        ) {
            let mut sieve = Sieve::new(Choices {
                stop_words: ["aa".to_owned()].into_iter().collect(),
                common: HashSet::default(),
                casing: Casing::Unicode,
                only: None,
                min_length: 2,
                needs_letter: true,
                stemmer: Some(Algorithm::English),
                terms: HashSet::default(),
            })
            .unwrap();
            for _ in 0..2 {
                let mut text = Vec::new();
                let mut spans = Vec::from_iter(words.iter().map(|word| Span::append(&mut text, word.as_bytes())));
                sieve.sift(&mut text, &mut spans);
                for (word, span) in words.iter().zip(spans) {
                    prop_assert_eq!(span.of(&text), sieve.choices.outcome(word).into_bytes());
                }
            }
        }
    }
}
