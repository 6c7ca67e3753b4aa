//! What becomes of each word once it is found: it is dropped, or kept, or stemmed.
//!
//! [`Choices::outcome`] is the definition. Text repeats its words, so a [`Sieve`] works each out
//! once, and after that a word costs one lookup.

use std::sync::Arc;

use foldhash::HashSet;
use snowball_stemmers_rs::{Algorithm, Stemmer};

use super::common::CommonWords;
use super::memo::Memo;
use super::short_words::{ShortWord, ShortWords};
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
    short: ShortWords,
    /// Longer words, and those whose stems end in other letters.
    others: Memo,
}

impl Sieve {
    /// There is none if every word would pass unchanged.
    pub fn new(choices: Choices) -> Option<Self> {
        (!choices.change_nothing()).then(|| Self {
            choices: Arc::new(choices),
            short: ShortWords::default(),
            others: Memo::default(),
        })
    }

    /// Replaces each word with its outcome, which may be added to `text`. A dropped word becomes empty.
    pub fn sift(&mut self, text: &mut Vec<u8>, words: &mut [Span]) {
        // Any word can now be read as sixteen bytes, with no branch on its length.
        text.extend([0; 16]);
        // The slots of a batch are all asked for before any is read, so their cache misses overlap.
        let mut batch = [(ShortWord::default(), 0); 64];
        for words in words.chunks_mut(batch.len()) {
            for (sought, &word) in batch.iter_mut().zip(&*words) {
                // A long word is sought as the empty one, which is never known.
                let short = ShortWord::at(text, word).unwrap_or_default();
                *sought = (short, self.short.prefetch(short));
            }
            for (&(short, hash), word) in batch.iter().zip(words) {
                *word = match self.short.kept(short, hash) {
                    Some(kept) => Span::new(word.range().start, word.range().start + kept),
                    None => self.sift_other(text, *word),
                };
            }
        }
    }

    #[inline(never)]
    fn sift_other(&mut self, text: &mut Vec<u8>, word: Span) -> Span {
        if let Some(outcome) = self.others.known(word.of(text)) {
            return Span::append(text, outcome);
        }
        let outcome = self.choices.outcome(&String::from_utf8_lossy(word.of(text)));
        match ShortWord::at(text, word).filter(|_| word.of(text).starts_with(outcome.as_bytes())) {
            Some(short) => self.short.insert(short, outcome.len()),
            None => _ = self.others.recall(word.of(text), |_| outcome.clone()),
        }
        Span::append(text, outcome.as_bytes())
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
