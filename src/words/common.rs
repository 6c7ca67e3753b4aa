//! A language's stop words, as its texts spell them.

use foldhash::HashSet;
use icu_normalizer::DecomposingNormalizerBorrowed;

use super::language::{Casing, Language};
use super::spelling;

/// The words that `--skip-common` drops, in any letter case.
pub struct CommonWords {
    language: Language,
    keys: HashSet<String>,
}

impl CommonWords {
    pub fn new(language: Language) -> Result<Self, String> {
        let key = |word: &&str| key(language, &spelling::normalise(word.trim()));
        Ok(Self { language, keys: language.stop_words()?.iter().map(key).collect() })
    }

    /// A list has the two halves of `c'est`, and not the whole.
    pub fn contains(&self, word: &str) -> bool {
        let key = key(self.language, word);
        let elides = matches!(self.language.code(), "ca" | "fr" | "it");
        let is_listed = |part: &str| self.keys.contains(part);
        let is_elided = |(head, rest): (&str, &str)| {
            (is_listed(head) || is_listed(&format!("{head}'"))) && is_listed(rest)
        };
        is_listed(&key) || (elides && key.split_once('\'').is_some_and(is_elided))
    }
}

/// What a word has in common with its entry. Three lists have the letters of older character sets.
fn key(language: Language, word: &str) -> String {
    let word = Casing::of(Some(language)).lower(word);
    match language.code() {
        "el" => {
            let letters = DecomposingNormalizerBorrowed::new_nfd().normalize(&word);
            letters.replace('ς', "σ").replace(|c| matches!(c, '\u{300}'..='\u{36F}'), "")
        }
        "hu" => word.replace('ő', "õ").replace('ű', "û"),
        "ro" => word.replace('ș', "ş").replace('ț', "ţ"),
        _ => word,
    }
}
