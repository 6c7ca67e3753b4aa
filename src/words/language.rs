//! What is known of each language: its stop words, its stemmer and its casing.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::fmt::{self, Display};
use std::str::FromStr;

use icu_casemap::CaseMapper;
use icu_locale_core::{LanguageIdentifier, langid};
use snowball_stemmers_rs::Algorithm::{self, *};

/// Snowball's stemmers, by ISO 639-1 code. The crate's others are not those that Snowball released.
const STEMMERS: &[(&str, Algorithm)] = &[
    ("ar", Arabic),
    ("ca", Catalan),
    ("da", Danish),
    ("de", German),
    ("el", Greek),
    ("en", English),
    ("eo", Esperanto),
    ("es", Spanish),
    ("et", Estonian),
    ("eu", Basque),
    ("fi", Finnish),
    ("fr", French),
    ("ga", Irish),
    ("hi", Hindi),
    ("hu", Hungarian),
    ("hy", Armenian),
    ("id", Indonesian),
    ("it", Italian),
    ("lt", Lithuanian),
    ("ne", Nepali),
    ("nl", Dutch),
    ("no", Norwegian),
    ("pl", Polish),
    ("pt", Portuguese),
    ("ro", Romanian),
    ("ru", Russian),
    ("sr", Serbian),
    ("sv", Swedish),
    ("ta", Tamil),
    ("tr", Turkish),
    ("yi", Yiddish),
];

/// A language that has a stop list or a stemmer. It is parsed from the text of `--language`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Language(&'static str);

fn with_stemmers() -> impl Iterator<Item = &'static str> {
    STEMMERS.iter().map(|(code, _)| *code)
}

fn with_lists() -> impl Iterator<Item = &'static str> {
    stop_words::available_languages().iter().copied().filter(|code| code.len() == 2)
}

fn listed(codes: impl Iterator<Item = &'static str>) -> String {
    Vec::from_iter(BTreeSet::from_iter(codes)).join(" ")
}

impl FromStr for Language {
    type Err = String;

    /// A region or a script, as in `pt-BR` and `zh_CN`, makes no difference.
    fn from_str(tag: &str) -> Result<Self, String> {
        let code = tag.split(['-', '_']).next().unwrap_or(tag).to_ascii_lowercase();
        let code = if code == "nb" || code == "nn" { "no" } else { &code };
        let known = || with_stemmers().chain(with_lists());
        known().find(|known| *known == code).map(Self).ok_or_else(|| {
            let known = listed(known());
            format!("the languages with rules of their own are {known}; any other is cut without --language")
        })
    }
}

impl Display for Language {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.0)
    }
}

impl Language {
    /// As `--language` takes it, such as `en`.
    pub fn code(self) -> &'static str {
        self.0
    }

    pub fn is_chinese(self) -> bool {
        self.0 == "zh"
    }

    pub fn stop_words(self) -> Result<&'static [&'static str], String> {
        stop_words::lookup(self.0).ok_or_else(|| {
            let others = listed(with_lists());
            format!("--skip-common has no list for {self}, only for {others}; give your own with --stop-words")
        })
    }

    pub fn stemmer(self) -> Result<Algorithm, String> {
        let found = STEMMERS.iter().find(|(code, _)| *code == self.0);
        found.map(|(_, algorithm)| *algorithm).ok_or_else(|| {
            format!("--stem has no stemmer for {self}, only for {}", listed(with_stemmers()))
        })
    }
}

/// How letters are made lower case.
#[derive(Clone, PartialEq, Eq)]
pub enum Casing {
    Unicode,
    /// That of a language with its own rules for the dot on `i`.
    Local(LanguageIdentifier),
}

impl Casing {
    pub fn of(language: Option<Language>) -> Self {
        match language {
            Some(Language("tr" | "az")) => Self::Local(langid!("tr")),
            Some(Language("lt")) => Self::Local(langid!("lt")),
            _ => Self::Unicode,
        }
    }

    pub fn lower(&self, text: &str) -> String {
        match self {
            Self::Unicode => text.to_lowercase(),
            Self::Local(language) => {
                Cow::into_owned(CaseMapper::new().lowercase_to_string(text, language))
            }
        }
    }
}
