//! One spelling for words that look the same.

use std::borrow::Cow;
use std::sync::LazyLock;

use icu_normalizer::ComposingNormalizerBorrowed;
use regex::bytes::Regex;

/// The text in NFC, with what cannot be seen left out and ligatures spelt out.
pub fn normalise(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '’' => plain.push('\''),
            // The soft hyphen, word joiners and direction marks.
            '\u{AD}' | '\u{2060}' | '\u{FEFF}' => {}
            '\u{61C}'
            | '\u{200E}'
            | '\u{200F}'
            | '\u{202A}'..='\u{202E}'
            | '\u{2066}'..='\u{2069}' => {}
            // After a Latin, Greek or Cyrillic letter, these joiners only advise on ligatures.
            '\u{200C}' | '\u{200D}'
                if plain.chars().next_back().is_none_or(|last| last < '\u{530}') => {}
            'ﬀ' => plain += "ff",
            'ﬁ' => plain += "fi",
            'ﬂ' => plain += "fl",
            'ﬃ' => plain += "ffi",
            'ﬄ' => plain += "ffl",
            'ﬅ' | 'ﬆ' => plain += "st",
            'Ĳ' => plain += "IJ",
            'ĳ' => plain += "ij",
            _ => plain.push(c),
        }
    }
    match ComposingNormalizerBorrowed::new_nfc().normalize(&plain) {
        Cow::Owned(composed) => composed,
        Cow::Borrowed(_) => plain,
    }
}

/// Takes out a terminal's colour codes, and those that `grep` and `tput` write beside them.
pub fn remove_colours(text: &mut Vec<u8>) {
    static CODE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"\x1B(\[[0-9;:?]*[A-Za-z]|\(B)").expect("the pattern is valid")
    });
    if memchr::memchr(0x1B, text).is_some() {
        *text = CODE.replace_all(text, b"").into_owned();
    }
}
