//! Takes a text through each step that makes its words.

use std::ops::Range;
use std::sync::Arc;

use super::case::lower_in_place;
use super::language::Casing;
use super::memo::Memo;
use super::separators::Separators;
use super::sieve::Sieve;
use super::spelling;
use super::terms::Terms;
use super::unicode::Segmenter;
use crate::sys::vector::Edges;
use crate::tuple::Span;

/// Cuts text into words, by the [`Rules`](super::Rules) that made it. Each task has its own clone, because it
/// remembers and has scratch space.
#[derive(Clone)]
pub struct Splitter {
    pub(super) separators: Separators,
    pub(super) segmenter: Option<Segmenter>,
    pub(super) terms: Option<Arc<Terms>>,
    pub(super) lower_case: Option<(Casing, Memo)>,
    pub(super) sieve: Option<Sieve>,
    pub(super) ngram: usize,
    pub(super) edges: Edges,
}

impl Splitter {
    /// Where text may be cut without changing its words, unless only at line ends.
    pub fn separators(&self) -> Option<Separators> {
        match &self.terms {
            _ if self.ngram > 1 => None,
            Some(terms) => (!terms.has_spaces).then(|| Separators::new("")),
            None => Some(self.separators.clone()),
        }
    }

    /// The words of `text`, which is changed and extended as they need.
    pub fn split(&mut self, text: &mut Vec<u8>) -> Vec<Span> {
        if self.segmenter.is_some() {
            spelling::remove_colours(text);
        }
        if self.terms.is_some() {
            self.spell_as_terms(text);
        }
        let mut words = Vec::with_capacity(text.len() / 4);
        if self.ngram > 1 {
            self.find_ngrams(text, &mut words);
            return words;
        }
        self.find_words(text, 0..text.len(), &mut words);
        if self.sieve.is_some() {
            remove_empty(&mut words);
        }
        words
    }

    /// Terms are looked for in the text as a whole, so all of it is first spelt as they are.
    fn spell_as_terms(&self, text: &mut Vec<u8>) {
        if self.segmenter.is_some() && !text.is_ascii() {
            *text = spelling::normalise(&String::from_utf8_lossy(text)).into_bytes();
        }
        if let Some((casing, _)) = &self.lower_case {
            *text = casing.lower(&String::from_utf8_lossy(text)).into_bytes();
        }
    }

    /// Puts the words of `range` in `words`, which is empty. One that is dropped is an empty span.
    fn find_words(&mut self, text: &mut Vec<u8>, range: Range<usize>, words: &mut Vec<Span>) {
        let rewritten = text.len();
        if let Some(terms) = self.terms.as_ref().map(|terms| terms.find(&text[range.clone()])) {
            let mut start = range.start;
            for term in terms {
                self.cut(text, start..range.start + term.start, words);
                start = range.start + term.end;
                words.push(Span::new(start - term.len(), start));
            }
            self.cut(text, start..range.end, words);
        } else {
            self.cut(text, range.clone(), words);
            self.lower(text, range, rewritten, words);
        }
        if let Some(sieve) = &mut self.sieve {
            sieve.sift(text, words);
        }
    }

    fn cut(&mut self, text: &mut Vec<u8>, range: Range<usize>, words: &mut Vec<Span>) {
        match &mut self.segmenter {
            Some(segmenter) => segmenter.find(text, range, words, &mut self.edges),
            None => self.separators.find(text, range, words, &mut self.edges),
        }
    }

    /// The `words` lie in `range`, or from `rewritten` on.
    fn lower(
        &mut self,
        text: &mut Vec<u8>,
        range: Range<usize>,
        rewritten: usize,
        words: &mut [Span],
    ) {
        let Some((casing, memo)) = &mut self.lower_case else { return };
        let is_usual = *casing == Casing::Unicode;
        if is_usual && lower_in_place(&mut text[range]) & lower_in_place(&mut text[rewritten..]) {
            return;
        }
        for word in words {
            if !is_usual || !word.of(text).is_ascii() {
                *word = Span::append(text, memo.recall(word.of(text), |word| casing.lower(word)));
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
            // Each stretch between dropped words is copied once, and its runs overlap in the copy.
            let mut starts = Vec::new();
            for word in &words {
                if word.len() == 0 {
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

/// Whether a word is a stop word cannot be predicted, so this has no branch on it, as `retain` has.
fn remove_empty(words: &mut Vec<Span>) {
    let mut kept = 0;
    for index in 0..words.len() {
        let word = words[index];
        words[kept] = word;
        kept += usize::from(word.len() > 0);
    }
    words.truncate(kept);
}

#[cfg(test)]
mod tests {
    use crate::words::{Rules, definition};
    use proptest::prelude::*;

    fn words(rules: Rules, text: &str) -> Vec<String> {
        let mut splitter = rules.splitter().unwrap();
        let mut buffer = text.as_bytes().to_vec();
        let spans = splitter.split(&mut buffer);
        spans.iter().map(|span| String::from_utf8(span.of(&buffer).to_vec()).unwrap()).collect()
    }

    fn by_the_library(text: &str) -> Vec<String> {
        definition::segment(text, false).split_terminator(' ').map(String::from).collect()
    }

    #[test]
    fn every_ascii_character_between_every_kind_of_neighbour_is_cut_as_the_library_cuts_it() {
        for middle in (1..128).map(char::from) {
            for (left, right) in
                ["a", "1", "_", "."].iter().flat_map(|a| ["Z", "9", "_", "'"].map(|b| (a, b)))
            {
                let text = format!("{left}{middle}{right}");
                assert_eq!(words(Rules::default(), &text), by_the_library(&text), "{text:?}");
            }
        }
    }

    #[test]
    fn every_other_character_is_cut_as_the_library_cuts_it() {
        // One in seven of the thousands of ideographs and syllables.
        let is_tried = |c: &char| !('\u{3400}'..'\u{D7A0}').contains(c) || u32::from(*c) % 7 == 0;
        let mut splitter = Rules::default().splitter().unwrap();
        for c in ('\u{80}'..='\u{FFFF}').filter(is_tried) {
            let text = format!("a{c}{c}'1,{c}.{c}_ 中{c}国 1{c}1");
            let mut buffer = text.clone().into_bytes();
            let spans = splitter.split(&mut buffer);
            let found =
                Vec::from_iter(spans.iter().map(|span| String::from_utf8_lossy(span.of(&buffer))));
            assert_eq!(found, by_the_library(&text), "{c:?}");
        }
    }

    #[test]
    fn every_character_is_lowered_as_the_standard_library_lowers_it() {
        for c in '\u{80}'..'\u{1F000}' {
            let mut text = format!("A{c}").into_bytes();
            let is_complete = super::lower_in_place(&mut text);
            let text = String::from_utf8(text).unwrap();
            let lowered = if is_complete { text } else { text.to_lowercase() };
            assert_eq!(lowered, format!("A{c}").to_lowercase());
        }
    }

    proptest! {
        #![proptest_config(crate::seeded(300))]

        #[test]
        fn unicode_words_are_those_of_the_library(
            text in "[abZ019_.,;:'\"@ \n-]{0,150}([ab1. é’\u{301}\u{a0}中国]{0,9}[ab1_.' \
                ]{0,70}){0,3}",
        ) {
            prop_assert_eq!(words(Rules::default(), &text), by_the_library(&text));
        }

        #[test]
        fn so_they_are_in_any_script_and_in_lower_case(
            text in "([aZ1_.,:' -]|[а-яЁЖѢ]{1,9}|[äÖßİ]|[αΣςῼ]|[אב\"]|[«—…\u{a0}’，：\u{ad}\u{301}]|한국|ไทย|かカ|😀){0,120}",
            ignore_case: bool,
        ) {
            let lower = |word: String| if ignore_case { word.to_lowercase() } else { word };
            let expected = Vec::from_iter(by_the_library(&text).into_iter().map(lower));
            prop_assert_eq!(words(Rules { ignore_case, ..Rules::default() }, &text), expected);
        }

        #[test]
        fn so_they_are_in_chinese(
            text in "(中|华|人民|共和国|大学|生|一|不|可思议|[一-鿿]|[a1_.，。：“ ]){0,60}",
        ) {
            prop_assert!(crate::words::han::HanCutter::new().is_some());
            prop_assert_eq!(words(Rules::default(), &text), by_the_library(&text));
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
            let rules = Rules { delimiters: Some(&delimiters), ignore_case, ..Rules::default() };
            prop_assert_eq!(words(rules, &text), expected);
        }

        #[test]
        fn terms_that_are_words_anyway_change_nothing(
            text in "(a|b|A|ab|1|_|[.,:' \n-]|é|É|e\u{301}|’|\u{ad}){0,80}",
            delimiters in prop::option::of("[,.]{0,2}"),
            ignore_case: bool,
        ) {
            let rules = |dictionary| {
                Rules { dictionary, delimiters: delimiters.as_deref(), ignore_case, ..Rules::default() }
            };
            prop_assert_eq!(words(rules(Some("a\nab\né\n1")), &text), words(rules(None), &text));
        }
    }
}
