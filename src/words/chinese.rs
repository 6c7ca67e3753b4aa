//! Chinese words, by jieba's dictionary.
//!
//! Only runs of Chinese characters go to jieba, so whatever stands among them is cut as it is in
//! any other text. Its hidden Markov model is left out: that guesses at unknown words, and agrees
//! less with texts that people have cut by hand.

use std::sync::LazyLock;

use jieba_rs::Jieba;

pub fn is_han(c: char) -> bool {
    matches!(c, '\u{4E00}'..='\u{9FFF}' | '\u{3400}'..='\u{4DBF}' | '\u{F900}'..='\u{FAFF}' | '\u{20000}'..='\u{3FFFF}')
}

/// Adds the words of `text` to `words`, each followed by a space. `other` does so for what is not
/// Chinese.
pub fn cut(mut text: &str, words: &mut String, other: fn(&str, &mut String)) {
    static JIEBA: LazyLock<Jieba> = LazyLock::new(Jieba::new);
    while !text.is_empty() {
        let (before, rest) = text.split_at(text.find(is_han).unwrap_or(text.len()));
        let (han, rest) = rest.split_at(rest.find(|c| !is_han(c)).unwrap_or(rest.len()));
        if before.contains(char::is_alphanumeric) {
            other(before, words);
        }
        if !han.is_empty() {
            words.extend(JIEBA.cut(han, false).iter().flat_map(|token| [token.word, " "]));
        }
        text = rest;
    }
}
