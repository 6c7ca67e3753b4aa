//! What a word is.
//!
//! Words are spans of the text that they were found in. Only one that has to be rewritten, by
//! normalising or lower-casing or joining, is copied, to the end of that text.

mod memo;
mod separators;
mod unicode;

use std::ops::Range;
use std::sync::Arc;

use foldhash::HashSet;

pub use separators::Separators;

use crate::sys::simd::Edges;
use crate::tuple::Span;
use memo::Memo;
use unicode::Segmenter;

/// Cuts text into words. Each task has its own, because it remembers and has scratch space.
#[derive(Clone)]
pub struct Splitter {
    separators: Separators,
    segmenter: Option<Segmenter>,
    lower_case: Option<Memo>,
    stop_words: Arc<HashSet<Vec<u8>>>,
    ngram: usize,
    edges: Edges,
}

impl Splitter {
    /// Cuts at Unicode's word boundaries, and normalises.
    pub fn unicode() -> Self {
        Self { segmenter: Some(Segmenter::default()), ..Self::at(Separators::new("")) }
    }

    /// Cuts at separators only, and leaves the words as typed.
    pub fn at(separators: Separators) -> Self {
        let (stop_words, edges) = Default::default();
        Self { separators, segmenter: None, lower_case: None, stop_words, ngram: 1, edges }
    }

    pub fn ignoring_case(self, ignore: bool) -> Self {
        Self { lower_case: ignore.then(Memo::default), ..self }
    }

    /// Drops the words of `list`, which has one on each line. Call it after `ignoring_case`.
    pub fn without(self, list: &str) -> Self {
        let words = list.lines().map(str::trim).filter(|word| !word.is_empty()).map(|word| {
            let word =
                if self.segmenter.is_some() { unicode::normalise(word) } else { word.into() };
            if self.lower_case.is_some() { word.to_lowercase() } else { word }.into_bytes()
        });
        Self { stop_words: Arc::new(words.collect()), ..self }
    }

    pub fn in_runs_of(self, ngram: usize) -> Self {
        Self { ngram, ..self }
    }

    /// Where text may be cut without changing its words, unless only at line ends.
    pub fn separators(&self) -> Option<&Separators> {
        (self.ngram == 1).then_some(&self.separators)
    }

    /// The words of `text`, which is changed and extended as they need.
    pub fn split(&mut self, text: &mut Vec<u8>) -> Vec<Span> {
        let mut words = Vec::with_capacity(text.len() / 4);
        if self.ngram > 1 {
            self.find_ngrams(text, &mut words);
            return words;
        }
        self.find_words(text, 0..text.len(), &mut words);
        if !self.stop_words.is_empty() {
            words.retain(|word| !self.stop_words.contains(word.of(text)));
        }
        words
    }

    fn find_words(&mut self, text: &mut Vec<u8>, range: Range<usize>, words: &mut Vec<Span>) {
        let rewritten = text.len();
        match &mut self.segmenter {
            Some(segmenter) => segmenter.find(text, range.clone(), words, &mut self.edges),
            None => self.separators.find(text, range.clone(), words, &mut self.edges),
        }
        let Some(memo) = &mut self.lower_case else { return };
        text[range.clone()].make_ascii_lowercase();
        text[rewritten..].make_ascii_lowercase();
        if !text[range].is_ascii() {
            for word in words {
                if !word.of(text).is_ascii() {
                    *word = Span::append(text, memo.recall(word.of(text), str::to_lowercase));
                }
            }
        }
    }

    fn find_ngrams(&mut self, text: &mut Vec<u8>, ngrams: &mut Vec<Span>) {
        let (mut start, end, mut words) = (0, text.len(), Vec::new());
        while start < end {
            let line_end = memchr::memchr(b'\n', &text[start..end]).map_or(end, |at| start + at);
            words.clear();
            self.find_words(text, start..line_end, &mut words);
            start = line_end + 1;
            // Each stretch between stop words is copied once, and its runs overlap in the copy.
            let mut starts = Vec::new();
            for word in &words {
                if self.stop_words.contains(word.of(text)) {
                    starts.clear();
                    continue;
                }
                text.push(b' ');
                starts.push(text.len());
                text.extend_from_within(word.range());
                if let Some(first) = starts.len().checked_sub(self.ngram) {
                    ngrams.push(Span::new(starts[first], text.len()));
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    fn words(mut splitter: Splitter, text: &str) -> Vec<String> {
        let mut buffer = text.as_bytes().to_vec();
        let spans = splitter.split(&mut buffer);
        spans.iter().map(|span| String::from_utf8(span.of(&buffer).to_vec()).unwrap()).collect()
    }

    fn by_the_library(text: &str) -> Vec<String> {
        unicode::segment(text).split_terminator(' ').map(String::from).collect()
    }

    #[test]
    fn every_ascii_character_between_every_kind_of_neighbour_is_cut_as_the_library_cuts_it() {
        for middle in (1..128).map(char::from) {
            for (left, right) in
                ["a", "1", "_", "."].iter().flat_map(|a| ["Z", "9", "_", "'"].map(|b| (a, b)))
            {
                let text = format!("{left}{middle}{right}");
                assert_eq!(words(Splitter::unicode(), &text), by_the_library(&text), "{text:?}");
            }
        }
    }

    proptest! {
        #![proptest_config(crate::seeded(300))]

        #[test]
        fn unicode_words_are_those_of_the_library(
            text in "[abZ019_.,;:'\"@ \n-]{0,150}([ab1. é’\u{301}\u{a0}中国]{0,9}[ab1_.' \
                ]{0,70}){0,3}",
        ) {
            prop_assert_eq!(words(Splitter::unicode(), &text), by_the_library(&text));
        }

        #[test]
        fn separators_cut_as_the_standard_library_cuts(
            text in "[aAÉ,，. \
                \t\n\u{b}\u{1c}\u{85}\u{a0}\u{1680}\u{2003}\u{200b}\u{3000}’😀]{0,200}(a ){0,700}",
            delimiters in "[,，A😀]{0,3}",
            ignore_case: bool,
        ) {
            let expected: Vec<String> = text
                .split(|c: char| c.is_whitespace() || delimiters.contains(c))
                .filter(|word| !word.is_empty())
                .map(|word| if ignore_case { word.to_lowercase() } else { word.to_owned() })
                .collect();
            let splitter = Splitter::at(Separators::new(&delimiters)).ignoring_case(ignore_case);
            prop_assert_eq!(words(splitter, &text), expected);
        }
    }
}
