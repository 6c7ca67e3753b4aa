//! The terms of `--dictionary`, which are found before the text around them is cut.

use std::ops::Range;

use aho_corasick::AhoCorasick;
use bstr::ByteSlice;

use super::chinese::is_han;
use super::{Separators, definition};

pub struct Terms {
    finder: AhoCorasick,
    /// What ends a word, unless Unicode's rules do.
    separators: Option<Separators>,
    pub has_spaces: bool,
}

impl Terms {
    /// The terms are spelt as the text will be.
    pub fn new(terms: &[String], separators: Option<Separators>) -> Result<Self, String> {
        let finder = AhoCorasick::new(terms).map_err(|error| format!("--dictionary: {error}"))?;
        let has_spaces = terms.iter().any(|term| term.contains(char::is_whitespace));
        Ok(Self { finder, separators, has_spaces })
    }

    /// Where terms stand in `text`. Of two that overlap, the earlier wins, and then the longer.
    pub fn find(&self, text: &[u8]) -> Vec<Range<usize>> {
        let all = self.finder.find_overlapping_iter(text).map(|found| found.range());
        let mut terms = Vec::from_iter(all.filter(|term| self.is_whole(text, term)));
        terms.sort_unstable_by_key(|term| (term.start, usize::MAX - term.end));
        let mut end = 0;
        terms.retain(|term| {
            let is_free = term.start >= end;
            if is_free {
                end = term.end;
            }
            is_free
        });
        terms
    }

    fn is_whole(&self, text: &[u8], term: &Range<usize>) -> bool {
        let around = |at: usize| (text[..at].chars().next_back(), text[at..].chars().next());
        let ((before, first), (last, after)) = (around(term.start), around(term.end));
        [(term.start, first, before), (term.end, last, after)].into_iter().all(
            |(at, own, other)| {
                let Some(other) = other.filter(|other| !other.is_whitespace()) else { return true };
                match &self.separators {
                    _ if own.is_some_and(is_written_without_spaces) => true,
                    Some(separators) => separators.contains(other),
                    None if is_written_without_spaces(other) => true,
                    None => !other.is_alphanumeric() && definition::has_boundary(text, at),
                }
            },
        )
    }
}

/// Chinese, Japanese, Thai, Lao, Burmese and Khmer.
fn is_written_without_spaces(c: char) -> bool {
    is_han(c)
        || matches!(c, '\u{3040}'..='\u{30FF}' | '\u{FF66}'..='\u{FF9F}' | '\u{E00}'..='\u{EFF}' | '\u{1000}'..='\u{109F}' | '\u{1780}'..='\u{17FF}')
}
