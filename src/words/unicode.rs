//! Finds the words of [`segment`] without asking it, wherever that can be done.
//!
//! For alphabets the rules come down to a few operations on bit masks. Words never cross white
//! space, so only a chunk with some other character is then cut again. Property tests hold all of
//! this to the definition.

use std::ops::Range;

use super::definition::{CharClass, segment};
use super::han::HanCutter;
use super::memo::Memo;
use crate::sys::vector::{Classifier, Edges, Vector, WIDTH, find_runs, ones};
use crate::tuple::Span;

#[derive(Clone)]
pub struct Segmenter {
    is_chinese: bool,
    han: Option<HanCutter>,
    memo: Memo,
}

impl Segmenter {
    pub fn new(is_chinese: bool) -> Self {
        Self { is_chinese, han: HanCutter::new().filter(|_| !is_chinese), memo: Memo::default() }
    }

    pub fn find(
        &mut self,
        text: &mut Vec<u8>,
        range: Range<usize>,
        words: &mut Vec<Span>,
        edges: &mut Edges,
    ) {
        let first = words.len();
        let mut alphabets = Alphabets::new(&text[..range.end]);
        find_runs(range.clone(), words, edges, Span::new, &mut alphabets);
        let Alphabets { has_underscores, hard_chunks, .. } = alphabets;
        if has_underscores {
            let has_no_letter = |word: &mut Span| word.of(text).iter().all(|&byte| byte == b'_');
            words.extract_if(first.., has_no_letter).for_each(drop);
        }
        if hard_chunks.is_empty() {
            return;
        }
        let found = words.split_off(first);
        let mut found = &found[..];
        for hard in hard_chunks {
            let before = text[range.start..hard.start].iter().rposition(is_space);
            let chunk = range.start + before.map_or(0, |at| at + 1)..hard.end;
            let count_before = |words: &[Span], end| {
                words.iter().take_while(|word| word.range().start < end).count()
            };
            let (before, rest) = found.split_at(count_before(found, chunk.start));
            words.extend_from_slice(before);
            found = &rest[count_before(rest, chunk.end)..];
            self.cut_chunk(text, chunk, words);
        }
        words.extend_from_slice(found);
    }

    /// Runs of Chinese characters are cut apart from the rest, unless a mark might belong to one.
    fn cut_chunk(&mut self, text: &mut Vec<u8>, chunk: Range<usize>, words: &mut Vec<Span>) {
        let (first, length, mut start) = (words.len(), text.len(), chunk.start);
        while start < chunk.end {
            let (end, kind) = next_run(&text[..chunk.end], start);
            match (kind, &mut self.han) {
                (RunKind::Han, Some(han)) => han.cut(text, start..end, words),
                (RunKind::NoWords, _) => {}
                (RunKind::Words, _) => self.recall(text, start..end, words),
                (RunKind::Han | RunKind::Unknown, _) => {
                    words.truncate(first);
                    text.truncate(length);
                    return self.recall(text, chunk, words);
                }
            }
            start = end;
        }
    }

    /// Adds the library's words, as it spells them.
    fn recall(&mut self, text: &mut Vec<u8>, part: Range<usize>, words: &mut Vec<Span>) {
        let mut word = text.len();
        let found = self.memo.recall(&text[part], |part| segment(part, self.is_chinese));
        for at in Span::append(text, found).range().filter(|&at| text[at] == b' ') {
            words.push(Span::new(std::mem::replace(&mut word, at + 1), at));
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum RunKind {
    Han,
    NoWords,
    Words,
    Unknown,
}

/// The end of the run of Chinese characters, or of others, that begins at `start`.
fn next_run(text: &[u8], start: usize) -> (usize, RunKind) {
    let (mut end, mut kind) = (start, RunKind::NoWords);
    while let Some(&byte) = text.get(end) {
        let (class, length) = match byte {
            _ if byte.is_ascii_alphanumeric() || byte == b'_' => (CharClass::Letter, 1),
            ..0x80 => (CharClass::Break, 1),
            _ => CharClass::at(&text[end..]),
        };
        kind = match class {
            CharClass::Other => return (end, RunKind::Unknown),
            _ if end > start && (class == CharClass::Han) != (kind == RunKind::Han) => break,
            CharClass::Han => RunKind::Han,
            CharClass::Letter => RunKind::Words,
            CharClass::Break | CharClass::Joiner => kind,
        };
        end += length;
    }
    (end, kind)
}

fn is_space(byte: &u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

/// Letters, digits and `_` always join. `.` and `'` join two letters or two digits, `:` joins
/// two letters, and `,` and `;` join two digits.
struct Alphabets<'a> {
    text: &'a [u8],
    /// Whether the byte before the block is of a letter, and whether it is a digit.
    before: (u64, u64),
    /// The bits of a wide letter that lie in the next block.
    spilled: u64,
    has_underscores: bool,
    /// For each chunk that these rules do not cover: from its first such character to its end.
    hard_chunks: Vec<Range<usize>>,
}

impl<'a> Alphabets<'a> {
    fn new(text: &'a [u8]) -> Self {
        Self { text, before: (0, 0), spilled: 0, has_underscores: false, hard_chunks: Vec::new() }
    }

    /// The bytes of the letters among the characters that begin at `leads` in the block at `at`.
    #[inline(never)]
    fn wide_letters(&mut self, at: usize, mut leads: u64) -> u128 {
        let mut letters = 0u128;
        loop {
            let settled = self.hard_chunks.last().map_or(0, |chunk| chunk.end.saturating_sub(at));
            leads &= u64::MAX.unbounded_shl(settled.min(WIDTH) as u32);
            let is_hard = |&bit: &usize| match CharClass::at(&self.text[at + bit..]) {
                (CharClass::Letter, length) => {
                    letters |= ((1 << length) - 1) << bit;
                    false
                }
                (class, _) => class != CharClass::Break,
            };
            let Some(start) = ones(leads).find(is_hard).map(|bit| at + bit) else { return letters };
            let length = self.text[start..].iter().position(is_space);
            self.hard_chunks.push(start..length.map_or(self.text.len(), |length| start + length));
        }
    }

    fn is_letter_at(&self, at: usize) -> bool {
        match self.text.get(at..) {
            Some(rest @ [0xC0..=0xFF, ..]) => CharClass::at(rest).0 == CharClass::Letter,
            rest => rest.and_then(<[u8]>::first).is_some_and(u8::is_ascii_alphabetic),
        }
    }
}

impl Classifier for Alphabets<'_> {
    #[inline(always)]
    fn mask<V: Vector>(&mut self, vector: V, at: usize) -> u64 {
        let bytes = vector.load_at(self.text, at);
        let mut letters = vector.between(bytes, b'a', b'z')
            | vector.between(bytes, b'A', b'Z')
            | std::mem::take(&mut self.spilled);
        let leads = vector.between(bytes, 0xC0, 0xFF);
        if leads != 0 {
            // U+0400 to U+047F, which have all of Russian, are all letters.
            let cyrillic = vector.between(bytes, 0xD0, 0xD1);
            let mut wide = u128::from(cyrillic) * 0b11;
            if leads != cyrillic {
                wide |= self.wide_letters(at, leads & !cyrillic);
            }
            (letters, self.spilled) = (letters | wide as u64, (wide >> WIDTH) as u64);
        }
        let (digits, underscores) = (vector.between(bytes, b'0', b'9'), vector.equal(bytes, b'_'));
        let points = vector.equal(bytes, b'.') | vector.equal(bytes, b'\'');
        let in_word = (points | vector.equal(bytes, b':')) & (letters << 1 | self.before.0);
        let is_letter_next = in_word >> 63 != 0 && self.is_letter_at(at + WIDTH);
        let mut joiners = in_word & (letters >> 1 | u64::from(is_letter_next) << 63);
        let is_digit_next = self.text.get(at + WIDTH).is_some_and(u8::is_ascii_digit);
        let in_number =
            (digits << 1 | self.before.1) & (digits >> 1 | u64::from(is_digit_next) << 63);
        joiners |= in_number & (points | vector.equal(bytes, b',') | vector.equal(bytes, b';'));
        self.before = (letters >> 63, digits >> 63);
        self.has_underscores |= underscores != 0;
        letters | digits | underscores | joiners
    }
}
