//! Words as whatever lies between white space and chosen delimiters.

use std::ops::Range;

use bstr::ByteSlice;

use crate::sys::simd::{Block, Lanes, WIDTH, ones};
use crate::sys::vector::{Edges, find_runs};
use crate::tuple::Span;

/// Unicode white space, and any further characters.
#[derive(Clone)]
pub struct Separators {
    ascii: Vec<u8>,
    others: Vec<char>,
}

#[inline(always)]
fn ascii_space(lanes: Lanes) -> Lanes {
    lanes.is(b' ').or(lanes.between(b'\t', b'\r'))
}

impl Separators {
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
        // The bits of a wide separator that lie in the next block.
        let mut spilled = 0;
        find_runs(
            range,
            words,
            edges,
            Span::new,
            #[inline(always)]
            |at| {
                let block = Block::load(text, at, b' ');
                let mut bits = block.mask(ascii_space) | std::mem::take(&mut spilled);
                for &delimiter in &self.ascii {
                    bits |= block.mask(|lanes| lanes.is(delimiter));
                }
                if block.non_ascii() != 0 {
                    let wide = self.wide_separators(&block, &text[at..]);
                    (bits, spilled) = (bits | wide as u64, (wide >> WIDTH) as u64);
                }
                !bits
            },
        );
    }

    /// The bytes of the separators beyond ASCII that begin in `block`.
    #[inline(never)]
    fn wide_separators(&self, block: &Block, text: &[u8]) -> u128 {
        // All white space beyond ASCII begins with one of these four bytes.
        let mut leads = block.mask(|lanes| lanes.is(0xC2).or(lanes.between(0xE1, 0xE3)));
        for other in &self.others {
            let lead = other.encode_utf8(&mut [0; 4]).as_bytes()[0];
            leads |= block.mask(|lanes| lanes.is(lead));
        }
        ones(leads).fold(0, |bits, at| match bstr::decode_utf8(&text[at..]) {
            (Some(c), length) if self.contains(c) => bits | ((1 << length) - 1) << at,
            _ => bits,
        })
    }
}
