//! Words as Word and LibreOffice count them, which is the number that a client sees.
//!
//! A word is whatever lies between white space and long dashes, and each Chinese or Japanese
//! character is a word of its own. No option changes that.

use super::chinese::is_han;

/// The count of some text that begins and ends between words.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct OfficeCount {
    pub words: usize,
    /// The Chinese and Japanese characters, which are among the words.
    pub asian: usize,
}

impl OfficeCount {
    /// `text` is in NFC, so that a kana and its voicing mark are one character.
    pub fn of(text: &str) -> Self {
        let (mut count, mut in_word) = (Self::default(), false);
        for c in text.chars().filter(|&c| !is_variation_selector(c)) {
            let was_in_word = std::mem::take(&mut in_word);
            if c.is_whitespace() || matches!(c, '–' | '—') {
                continue;
            }
            in_word = !is_asian(c);
            count.asian += usize::from(!in_word);
            count.words += usize::from(!in_word || !was_in_word);
        }
        count
    }

    /// The same for ASCII, in a form that the compiler turns into vector code.
    pub fn of_ascii(text: &[u8]) -> Self {
        let is_space = |byte: u8| (byte == b' ') | (byte.wrapping_sub(b'\t') < 5);
        let Some((&first, rest)) = text.split_first() else { return Self::default() };
        let starts = text.iter().zip(rest).filter(|&(&a, &b)| is_space(a) & !is_space(b)).count();
        Self { words: starts + usize::from(!is_space(first)), asian: 0 }
    }
}

/// Han, kana and bopomofo, with the punctuation and the wide forms that are set among them. Korean
/// has spaces, and Word counts it by them.
fn is_asian(c: char) -> bool {
    let is_hangul = matches!(c, '\u{3130}'..='\u{318F}' | '\u{FFA0}'..='\u{FFDC}');
    let is_among_them =
        matches!(c, '\u{2E80}'..='\u{33FF}' | '\u{FE30}'..='\u{FE4F}' | '\u{FF00}'..='\u{FFEF}');
    is_han(c) || (is_among_them && !is_hangul)
}

/// It chooses a form of the character before it, and is not seen.
fn is_variation_selector(c: char) -> bool {
    matches!(c, '\u{FE00}'..='\u{FE0F}' | '\u{E0100}'..='\u{E01EF}')
}
