//! Words as whatever lies between white space and chosen delimiters.

use std::ops::Range;

use bstr::ByteSlice;

use crate::sys::vector::{Classifier, Edges, Vector, WIDTH, find_runs, ones};
use crate::tuple::Span;

/// Unicode white space, and any further characters.
#[derive(Clone)]
pub struct Separators {
    ascii: Vec<u8>,
    others: Vec<char>,
}

impl Separators {
    /// Each character of `delimiters` parts words, as white space always does.
    pub fn new(delimiters: &str) -> Self {
        let ascii = delimiters.bytes().filter(u8::is_ascii).collect();
        Self { ascii, others: delimiters.chars().filter(|c| !c.is_ascii()).collect() }
    }

    pub(super) fn contains(&self, c: char) -> bool {
        c.is_whitespace()
            || self.others.contains(&c)
            || (c.is_ascii() && self.ascii.contains(&(c as u8)))
    }

    /// The position just after the last separator.
    pub fn last_end(&self, text: &[u8]) -> Option<usize> {
        text.char_indices().rev().find(|&(.., c)| self.contains(c)).map(|(_, end, _)| end)
    }

    pub(super) fn find(
        &self,
        text: &[u8],
        range: Range<usize>,
        words: &mut Vec<Span>,
        edges: &mut Edges,
    ) {
        find_runs(
            range,
            words,
            edges,
            Span::new,
            &mut BetweenSeparators { separators: self, text, spilled: 0 },
        );
    }

    /// The bytes of the separators among the characters that begin at `leads`.
    #[inline(never)]
    fn wide_separators(&self, leads: u64, text: &[u8]) -> u128 {
        ones(leads).fold(0, |bits, at| match bstr::decode_utf8(&text[at..]) {
            (Some(c), length) if self.contains(c) => bits | ((1 << length) - 1) << at,
            _ => bits,
        })
    }
}

struct BetweenSeparators<'a> {
    separators: &'a Separators,
    text: &'a [u8],
    /// The bits of a wide separator that lie in the next block.
    spilled: u64,
}

impl Classifier for BetweenSeparators<'_> {
    #[inline(always)]
    fn mask<V: Vector>(&mut self, vector: V, at: usize) -> u64 {
        let bytes = vector.load_at(self.text, at);
        let mut bits = vector.equal(bytes, b' ')
            | vector.between(bytes, b'\t', b'\r')
            | std::mem::take(&mut self.spilled);
        for &delimiter in &self.separators.ascii {
            bits |= vector.equal(bytes, delimiter);
        }
        // All white space beyond ASCII begins with one of these four bytes.
        let mut leads = vector.equal(bytes, 0xC2) | vector.between(bytes, 0xE1, 0xE3);
        for other in &self.separators.others {
            leads |= vector.equal(bytes, other.encode_utf8(&mut [0; 4]).as_bytes()[0]);
        }
        if leads != 0 {
            let wide = self.separators.wide_separators(leads, &self.text[at..]);
            (bits, self.spilled) = (bits | wide as u64, (wide >> WIDTH) as u64);
        }
        !bits
    }
}
