//! Chinese words, by jieba's dictionary.
//!
//! Only runs of Chinese characters go to jieba, so whatever stands among them is cut as it is in
//! any other text. Its hidden Markov model is left out: that guesses at unknown words, and agrees
//! less with texts that people have cut by hand.
//!
//! The dictionary is of Simplified Chinese, so Traditional is cut as it is by default.

use std::ops::RangeInclusive;
use std::sync::LazyLock;

use encoding_rs::{BIG5, Encoding, GBK};
use jieba_rs::Jieba;

/// Whether `c` is a Chinese character, in any of the languages that use them.
pub fn is_han(c: char) -> bool {
    matches!(c, '\u{4E00}'..='\u{9FFF}' | '\u{3400}'..='\u{4DBF}' | '\u{F900}'..='\u{FAFF}' | '\u{20000}'..='\u{3FFFF}')
}

/// Whether `text` has more characters that only Traditional Chinese uses than that only Simplified
/// does. Each script's own character set says which those are: Big5, and GB 2312.
fn is_traditional(text: &str) -> bool {
    static LEANINGS: LazyLock<Vec<i8>> = LazyLock::new(|| {
        let mut leanings = vec![0; 1 << 16];
        let traditional = characters(BIG5, 0xA440..=0xC67E) + &characters(BIG5, 0xC940..=0xF9D5);
        let simplified = characters(GBK, 0xB0A1..=0xF7FE);
        // GB 2312 has these two for names and quotations. In Traditional they are everyday words.
        let traditional = traditional + "於後";
        for (script, leaning) in [(traditional, 1), (simplified, -1)] {
            script.encode_utf16().for_each(|unit| leanings[usize::from(unit)] += leaning);
        }
        leanings
    });
    let leanings = text.chars().filter_map(|c| LEANINGS.get(c as usize));
    leanings.map(|&leaning| i64::from(leaning)).sum::<i64>() > 0
}

/// The Chinese characters that have these codes. In GB 2312, both bytes of a code are high.
fn characters(encoding: &'static Encoding, codes: RangeInclusive<u16>) -> String {
    let least = codes.start().to_be_bytes()[1];
    let codes = codes.map(u16::to_be_bytes).filter(|&[_, second]| second >= least);
    let bytes = Vec::from_iter(codes.flatten());
    encoding.decode_without_bom_handling(&bytes).0.chars().filter(|&c| is_han(c)).collect()
}

/// Adds the words of `text` to `words`, each followed by a space. `other` does so for what is not
/// Simplified Chinese.
pub fn cut(mut text: &str, words: &mut String, other: fn(&str, &mut String)) {
    static JIEBA: LazyLock<Jieba> = LazyLock::new(Jieba::new);
    if is_traditional(text) {
        return other(text, words);
    }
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
