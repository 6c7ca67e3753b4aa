//! Words by Unicode's rules (UAX #29).
//!
//! [`segment`] is the definition. For ASCII the rules come down to a few operations on bit masks,
//! and property tests hold those to the definition.

use std::ops::Range;
use std::sync::LazyLock;

use bstr::ByteSlice;

use icu_segmenter::{WordSegmenter, WordSegmenterBorrowed};

use super::chinese;
use super::memo::Memo;
use super::spelling::normalise;
use crate::sys::simd::{Block, WIDTH};
use crate::sys::vector::{Edges, find_runs};
use crate::tuple::Span;

static ICU: LazyLock<WordSegmenterBorrowed> =
    LazyLock::new(|| WordSegmenter::new_dictionary(Default::default()));

/// The words of `text`, each followed by a space. If it `is_chinese`, jieba cuts what is.
pub fn segment(text: &str, is_chinese: bool) -> String {
    let mut words = String::with_capacity(2 * text.len());
    for chunk in text.split_whitespace().map(normalise) {
        if is_chinese { chinese::cut(&chunk, &mut words, cut) } else { cut(&chunk, &mut words) }
    }
    words
}

fn cut(chunk: &str, words: &mut String) {
    let mut start = 0;
    for end in ICU.segment_str(chunk) {
        let piece = &chunk[std::mem::replace(&mut start, end)..end];
        if piece.chars().any(char::is_alphanumeric) {
            words.extend([piece, " "]);
        }
    }
}

/// Whether a word may end at `at`, as one may not within `don't` or `3.14`.
pub fn has_boundary(text: &[u8], at: usize) -> bool {
    /// The rules look two characters each way, and each of those may carry a mark.
    const REACH: usize = 4;
    let is_near = |&(.., c): &(usize, usize, char)| !c.is_whitespace();
    let before = text[..at].char_indices().rev().take(REACH).take_while(is_near).last();
    let after = text[at..].char_indices().take(REACH).take_while(is_near).last();
    let (start, end) =
        (before.map_or(at, |(start, ..)| start), at + after.map_or(0, |(_, end, _)| end));
    ICU.segment_utf8(&text[start..end]).any(|boundary| start + boundary == at)
}

#[derive(Clone)]
pub struct Segmenter {
    is_chinese: bool,
    memo: Memo,
}

impl Segmenter {
    pub fn new(is_chinese: bool) -> Self {
        Self { is_chinese, memo: Memo::default() }
    }

    /// Words never cross white space, so only the chunks that are not all ASCII go to the library.
    pub fn find(
        &mut self,
        text: &mut Vec<u8>,
        range: Range<usize>,
        words: &mut Vec<Span>,
        edges: &mut Edges,
    ) {
        let Range { mut start, end } = range;
        let is_space = |byte: &u8| matches!(byte, b' ' | b'\t'..=b'\r');
        while let Some(wide) = text[start..end].find_non_ascii_byte().map(|at| start + at) {
            let from =
                text[start..wide].iter().rposition(is_space).map_or(start, |at| start + at + 1);
            let to = text[wide..end].iter().position(is_space).map_or(end, |at| wide + at);
            if from > start + 1 {
                find_in_ascii(text, start..from, words, edges);
            }
            let mut word = text.len();
            let found = self.memo.recall(&text[from..to], |chunk| segment(chunk, self.is_chinese));
            let copied = Span::append(text, found);
            for at in copied.range().filter(|&at| text[at] == b' ') {
                words.push(Span::new(std::mem::replace(&mut word, at + 1), at));
            }
            start = to;
        }
        find_in_ascii(text, start..end, words, edges);
    }
}

/// Letters, digits and `_` always join. `.` and `'` join two letters or two digits, `:` joins
/// two letters, and `,` and `;` join two digits.
fn find_in_ascii(text: &[u8], range: Range<usize>, words: &mut Vec<Span>, edges: &mut Edges) {
    let (first, mut any_underscore) = (words.len(), false);
    let (mut letter_before, mut digit_before) = (0, 0);
    let end = range.end;
    find_runs(
        range,
        words,
        edges,
        Span::new,
        #[inline(always)]
        |at| {
            let block = Block::load(text, at, b' ');
            let inside = if end - at < WIDTH { (1 << (end - at)) - 1 } else { !0 };
            let letters = inside
                & block.mask(|lanes| lanes.between(b'a', b'z').or(lanes.between(b'A', b'Z')));
            let digits = inside & block.mask(|lanes| lanes.between(b'0', b'9'));
            let underscores = block.mask(|lanes| lanes.is(b'_'));
            let points = block.mask(|lanes| lanes.is(b'.').or(lanes.is(b'\'')));
            let next = text[..end].get(at + WIDTH).unwrap_or(&b' ');
            let between = |class: u64, before: u64, after: bool| {
                (class << 1 | before) & (class >> 1 | u64::from(after) << 63)
            };
            let colons = block.mask(|lanes| lanes.is(b':'));
            let mut joiners =
                (points | colons) & between(letters, letter_before, next.is_ascii_alphabetic());
            let in_number = between(digits, digit_before, next.is_ascii_digit());
            if in_number & !digits != 0 {
                joiners |=
                    in_number & (points | block.mask(|lanes| lanes.is(b',').or(lanes.is(b';'))));
            }
            (letter_before, digit_before) = (letters >> 63, digits >> 63);
            any_underscore |= underscores != 0;
            letters | digits | underscores | joiners
        },
    );
    if any_underscore {
        let has_no_letter = |word: &mut Span| word.of(text).iter().all(|&byte| byte == b'_');
        words.extract_if(first.., has_no_letter).for_each(drop);
    }
}
