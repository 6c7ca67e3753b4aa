//! Words by Unicode's rules (UAX #29), as the library finds them.
//!
//! [`segment`] is the definition. Most characters play a simple part in it, which [`CharClass`]
//! learns by asking, so that no table here can fall out of step with the library's.

use std::sync::LazyLock;
use std::sync::atomic::{AtomicU8, Ordering};

use bstr::ByteSlice;
use icu_segmenter::{WordSegmenter, WordSegmenterBorrowed};

use super::chinese;
use super::spelling::normalise;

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

/// The part that a character beyond ASCII plays in words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CharClass {
    /// That of `a`.
    Letter = 1,
    /// That of `-`.
    Break,
    /// It is in no word, but may join the letters or digits on both sides of it.
    Joiner,
    /// A common Chinese character.
    Han,
    Other,
}

impl CharClass {
    /// The class and the length of the character that `text` begins with, which is not ASCII.
    #[inline(always)]
    pub fn at(text: &[u8]) -> (Self, usize) {
        static KNOWN: [AtomicU8; 1 << 16] = [const { AtomicU8::new(0) }; 1 << 16];
        let bits = |byte: u8| usize::from(byte & 0x3F);
        let (code, length) = match *text {
            [lead @ 0xC2..=0xDF, last, ..] => (bits(lead) << 6 | bits(last), 2),
            [lead @ 0xE0..=0xEF, middle, last, ..] => {
                (bits(lead & 0xF) << 12 | bits(middle) << 6 | bits(last), 3)
            }
            _ => return (Self::Other, 1),
        };
        let class = match KNOWN[code].load(Ordering::Relaxed) {
            0 => Self::learn(code as u32, &KNOWN[code]),
            1 => Self::Letter,
            2 => Self::Break,
            3 => Self::Joiner,
            4 => Self::Han,
            _ => Self::Other,
        };
        (class, length)
    }

    #[cold]
    fn learn(code: u32, known: &AtomicU8) -> Self {
        let class = char::from_u32(code).map_or(Self::Other, Self::of);
        known.store(class as u8, Ordering::Relaxed);
        class
    }

    fn of(c: char) -> Self {
        // In these patterns `#` stands for the character.
        let give = |cases: &[(&str, &str)]| {
            let spelt = |pattern: &str| pattern.replace('#', c.encode_utf8(&mut [0; 4]));
            cases.iter().all(|(text, words)| segment(&spelt(text), false) == spelt(words))
        };
        match c {
            '\u{4E00}'..='\u{9FFF}' => Self::Han,
            // Scripts that are cut by a dictionary, and letters that compose with the one before.
            '\u{E00}'..='\u{EFF}'
            | '\u{1000}'..='\u{109F}'
            | '\u{1100}'..='\u{11FF}'
            | '\u{1780}'..='\u{1AAF}'
            | '\u{3040}'..='\u{4DFF}'
            | '\u{A9E0}'..='\u{AADF}' => Self::Other,
            _ if give(&[("#' -#", "# # "), ("a#1_#:a.#", "a#1_#:a.# "), ("中#", "中 # ")]) => {
                Self::Letter
            }
            _ if !give(&[("a# #a 1#", "a a 1 "), ("中#国", "中 国 ")]) => Self::Other,
            _ if give(&[("a#a 1#1 _#a", "a a 1 1 a ")]) => Self::Break,
            _ => Self::Joiner,
        }
    }
}
