//! The choices that decide what a word is, with the files that they name already read.

use std::sync::Arc;

use foldhash::HashSet;
use snowball_stemmers_rs::Algorithm;

use super::common::CommonWords;
use super::language::{Casing, Language};
use super::sieve::{Choices, Sieve};
use super::terms::Terms;
use super::unicode::Segmenter;
use super::{Separators, Splitter, lists, spelling};

/// Everything that makes a [`Splitter`]. The default is Unicode's words, and all of them.
#[derive(Default)]
pub struct Rules<'a> {
    /// With these, text is cut at white space and at each, and words stay as typed.
    pub delimiters: Option<&'a str>,
    pub language: Option<Language>,
    pub ignore_case: bool,
    pub dictionary: Option<&'a str>,
    pub stop_words: &'a str,
    pub only_words: Option<&'a str>,
    pub skip_common: bool,
    pub min_length: usize,
    pub no_numbers: bool,
    pub stem: bool,
    pub ngram: Option<usize>,
}

impl Rules<'_> {
    /// Checks that the language has what is asked of it.
    pub fn check(&self) -> Result<(), String> {
        self.common_words().and(self.stemmer()).map(drop)
    }

    fn common_words(&self) -> Result<Option<CommonWords>, String> {
        self.language.filter(|_| self.skip_common).map(CommonWords::new).transpose()
    }

    fn stemmer(&self) -> Result<Option<Algorithm>, String> {
        self.language.filter(|_| self.stem).map(Language::stemmer).transpose()
    }

    fn is_chinese(&self) -> bool {
        self.language.is_some_and(Language::is_chinese)
    }

    /// The terms in a dictionary, as they are written there.
    pub fn terms<'a>(&self, dictionary: &'a str) -> Vec<&'a str> {
        lists::terms(dictionary, self.is_chinese())
    }

    /// Prepares the rules for splitting text. The error is a message for the user.
    pub fn splitter(&self) -> Result<Splitter, String> {
        let casing = Casing::of(self.language);
        let separators = Separators::new(self.delimiters.unwrap_or_default());
        let segmenter = self.delimiters.is_none().then(|| Segmenter::new(self.is_chinese()));
        let spelt = |word: &str| {
            let word = if segmenter.is_some() { spelling::normalise(word) } else { word.into() };
            if self.ignore_case { casing.lower(&word) } else { word }
        };
        let terms = self.terms(self.dictionary.unwrap_or_default());
        let terms = Vec::from_iter(terms.into_iter().map(spelt).filter(|term| !term.is_empty()));
        let finder = (!terms.is_empty())
            .then(|| Terms::new(&terms, self.delimiters.map(Separators::new)))
            .transpose()?;
        let list = |list| HashSet::from_iter(lists::entries(list).map(spelt));
        let sieve = Sieve::new(Choices {
            stop_words: list(self.stop_words),
            common: self.common_words()?,
            only: self.only_words.map(list),
            min_length: self.min_length,
            needs_letter: self.no_numbers,
            stemmer: self.stemmer()?,
            terms: terms.into_iter().collect(),
        });
        Ok(Splitter {
            separators,
            segmenter,
            terms: finder.map(Arc::new),
            lower_case: self.ignore_case.then(|| (casing, Default::default())),
            sieve,
            ngram: self.ngram.unwrap_or(1),
            edges: Default::default(),
        })
    }
}
