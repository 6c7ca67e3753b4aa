//! What becomes of each word once it is found: it is dropped, or kept, or stemmed.
//!
//! [`Choices::outcome`] is the definition. Text repeats its words, so a [`Sieve`] works each out
//! once, and after that a word costs one lookup.

use std::sync::Arc;

use foldhash::HashSet;
use snowball_stemmers_rs::{Algorithm, Stemmer};

use super::common::CommonWords;
use crate::keys::{Key, KeyTable};
use crate::sys::vector::with_best_instructions;
use crate::tuple::Span;

/// The options that drop or change words. The lists are spelt as the text will be.
pub struct Choices {
    pub stop_words: HashSet<String>,
    pub common: Option<CommonWords>,
    pub only: Option<HashSet<String>>,
    pub min_length: usize,
    pub needs_letter: bool,
    pub stemmer: Option<Algorithm>,
    /// What is never stemmed.
    pub terms: HashSet<String>,
}

impl Choices {
    fn change_nothing(&self) -> bool {
        let lists_none = self.stop_words.is_empty() && self.common.is_none() && self.only.is_none();
        lists_none && self.min_length <= 1 && !self.needs_letter && self.stemmer.is_none()
    }

    /// A word's number in a [`Sieve`].
    #[cold]
    fn learn(&self, word: &[u8], respelt: &mut Vec<u8>) -> u64 {
        let outcome = self.outcome(&String::from_utf8_lossy(word));
        let place = (!word.starts_with(outcome.as_bytes()))
            .then(|| Span::append(respelt, outcome.as_bytes()).range().start + 1);
        (place.unwrap_or(0) << 32 | (outcome.len() + 1)) as u64
    }

    /// What is counted for `word`. It is empty if the word is dropped.
    fn outcome(&self, word: &str) -> String {
        let is_dropped = self.stop_words.contains(word)
            || self.common.as_ref().is_some_and(|common| common.contains(word))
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

#[derive(Clone)]
pub struct Sieve {
    choices: Arc<Choices>,
    /// For each word, one more than the length of its outcome. Where that is not how the word
    /// begins, the high half is one more than its place in `respelt`.
    known: KeyTable,
    respelt: Vec<u8>,
}

impl Sieve {
    /// Past this, all is forgotten.
    const MOST_BYTES: usize = 32 << 20;

    /// There is none if every word would pass unchanged.
    pub fn new(choices: Choices) -> Option<Self> {
        let (known, respelt) = Default::default();
        (!choices.change_nothing()).then(|| Self { choices: Arc::new(choices), known, respelt })
    }

    /// Replaces each word with its outcome, which may be added to `text`. A dropped word becomes empty.
    pub fn sift(&mut self, text: &mut Vec<u8>, words: &mut Vec<Span>) {
        if self.known.bytes() > Self::MOST_BYTES {
            (self.known, self.respelt) = Default::default();
        }
        let Self { choices, known, respelt } = self;
        let (mut outcomes, mut added) = (vec![Span::default(); words.len()], Vec::new());
        let (mut unfilled, source) = (outcomes.iter_mut(), &text[..]);
        with_best_instructions(
            #[inline(always)]
            || {
                known.update(
                    words,
                    &[source],
                    #[inline(always)]
                    |word| Key::new(source, *word),
                    #[inline(always)]
                    |word, known| {
                        if *known == 0 {
                            *known = choices.learn(word.of(source), respelt);
                        }
                        let (mut start, length) = (word.range().start, *known as u32 as usize - 1);
                        if let Some(place) = ((*known >> 32) as usize).checked_sub(1) {
                            start = source.len() + added.len();
                            added.extend_from_slice(&respelt[place..place + length]);
                        }
                        if let Some(outcome) = unfilled.next() {
                            *outcome = Span::new(start, start + length);
                        }
                    },
                );
            },
        );
        text.extend(added);
        *words = outcomes;
    }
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
                common: None,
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
