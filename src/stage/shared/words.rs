//! The options that say what a word is.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use crate::base::{Error, Result};
use crate::read::Decoding;
use crate::topology::Run;
use crate::value::quantity;
use crate::words::{Language, Rules, Splitter, list_entries};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
enum Mode {
    /// By Unicode's word boundaries, normalised, without punctuation
    Unicode,
    /// At white space only, byte for byte as typed
    Whitespace,
}

#[derive(Clone, Debug, Default, PartialEq, clap::Args)]
#[command(next_help_heading = "Words")]
pub struct Words {
    /// What a word is [default: unicode]
    #[arg(long, value_name = "MODE")]
    words: Option<Mode>,

    /// Cut at white space and at each of these characters; words stay as typed
    #[arg(long, value_name = "CHARS", allow_hyphen_values = true)]
    delimiters: Option<String>,

    /// Follow this language's rules, such as en, de or tr; zh cuts Simplified Chinese as jieba does
    #[arg(long, value_name = "CODE")]
    language: Option<Language>,

    /// Keep the terms in this file whole; it has one on each line, or is a dictionary for jieba
    #[arg(long, value_name = "FILE")]
    dictionary: Option<PathBuf>,

    /// Lower-case each word
    #[arg(short, long)]
    ignore_case: bool,

    /// Drop the language's stop words
    #[arg(long, requires = "language")]
    skip_common: bool,

    /// Drop the words in this file, which has one on each line; may be repeated
    #[arg(long, value_name = "FILE")]
    stop_words: Vec<PathBuf>,

    /// Keep only the words in this file
    #[arg(long, value_name = "FILE")]
    only_words: Option<PathBuf>,

    /// Drop words of fewer than N characters
    #[arg(long, value_name = "N")]
    min_length: Option<usize>,

    /// Drop words that have no letter
    #[arg(long)]
    no_numbers: bool,

    /// Reduce words to their Snowball stems, in lower case
    #[arg(long, requires = "language")]
    stem: bool,

    /// Emit runs of N neighbouring words within a line
    #[arg(long, value_name = "N", value_parser = quantity::positive)]
    ngram: Option<usize>,

    #[arg(skip)]
    files: Arc<WordFiles>,
}

/// The text of the files that the options name.
#[derive(Debug, Default, PartialEq)]
struct WordFiles {
    dictionary: Option<String>,
    stop_words: String,
    only_words: Option<String>,
}

impl Words {
    /// Reads the lists and the dictionary.
    pub fn load(&mut self, run: &Run) -> Result<()> {
        let read = |path: &PathBuf| Decoding::read_option_file(path, run);
        self.files = Arc::new(WordFiles {
            dictionary: self.dictionary.as_ref().map(read).transpose()?,
            stop_words: self.stop_words.iter().map(read).collect::<Result<_>>()?,
            only_words: self.only_words.as_ref().map(read).transpose()?,
        });
        Ok(())
    }

    pub fn check(&self) -> Result<()> {
        if self.words == Some(Mode::Unicode) && self.delimiters.is_some() {
            return Err(Error::usage(
                "--delimiters keeps words as typed, so it cannot go with --words unicode",
            ));
        }
        self.rules().check().map_err(Error::Usage)
    }

    pub fn splitter(&self) -> Result<Splitter> {
        self.rules().splitter().map_err(Error::Usage)
    }

    fn rules(&self) -> Rules<'_> {
        let only_at_spaces = (self.words == Some(Mode::Whitespace)).then_some("");
        Rules {
            delimiters: self.delimiters.as_deref().or(only_at_spaces),
            language: self.language,
            // The stemmers know only lower case.
            ignore_case: self.ignore_case || self.stem,
            dictionary: self.files.dictionary.as_deref(),
            stop_words: &self.files.stop_words,
            only_words: self.files.only_words.as_deref(),
            skip_common: self.skip_common,
            min_length: self.min_length.unwrap_or(0),
            no_numbers: self.no_numbers,
            stem: self.stem,
            ngram: self.ngram,
        }
    }

    /// The options that differ from the defaults, each after a space. States hold this text, so
    /// the spelling and the order must never change.
    pub fn describe(&self) -> String {
        let WordFiles { dictionary, stop_words, only_words } = &*self.files;
        let flag = |is_given: bool, option: &str| is_given.then(|| format!(" {option}"));
        let list = |option: &str, entries: BTreeSet<&str>, joint| {
            let checksum = crc32fast::hash(Vec::from_iter(entries).join(joint).as_bytes());
            format!(" {option} (list {checksum:08x})")
        };
        let options = [
            flag(
                self.words == Some(Mode::Whitespace) && self.delimiters.is_none(),
                "--words whitespace",
            ),
            self.delimiters.as_ref().map(|delimiters| format!(" --delimiters {delimiters}")),
            flag(self.ignore_case, "--ignore-case"),
            (!self.stop_words.is_empty())
                .then(|| list("--stop-words", list_entries(stop_words).collect(), "\n")),
            self.ngram.filter(|&ngram| ngram > 1).map(|ngram| format!(" --ngram {ngram}")),
            self.language.map(|language| format!(" --language {language}")),
            dictionary.as_deref().map(|terms| {
                list("--dictionary", self.rules().terms(terms).into_iter().collect(), "\n")
            }),
            flag(self.skip_common, "--skip-common"),
            only_words
                .as_deref()
                .map(|words| list("--only-words", list_entries(words).collect(), "\n")),
            self.min_length
                .filter(|&length| length > 1)
                .map(|length| format!(" --min-length {length}")),
            flag(self.no_numbers, "--no-numbers"),
            flag(self.stem, "--stem"),
        ];
        options.into_iter().flatten().collect()
    }
}
