//! The options that say what a word is.

use std::path::PathBuf;

use crate::read::Decoding;
use crate::topology::Run;
use crate::tuple::{Error, Result, quantity};
use crate::words::{Separators, Splitter};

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

    /// Lower-case each word
    #[arg(short, long)]
    ignore_case: bool,

    /// Drop the words in this file, which has one on each line
    #[arg(long, value_name = "FILE")]
    stop_words: Option<PathBuf>,

    /// Emit runs of N neighbouring words within a line
    #[arg(long, value_name = "N", value_parser = quantity::positive)]
    ngram: Option<usize>,

    #[arg(skip)]
    stop_list: String,
}

impl Words {
    /// Reads the list of stop words.
    pub fn load(&mut self, run: &Run) -> Result<()> {
        if let Some(path) = &self.stop_words {
            self.stop_list = Decoding::read_option_file(path, run)?;
        }
        Ok(())
    }

    pub fn check(&self) -> Result<()> {
        if self.words == Some(Mode::Unicode) && self.delimiters.is_some() {
            return Err(Error::usage(
                "--delimiters keeps words as typed, so it cannot go with --words unicode",
            ));
        }
        Ok(())
    }

    pub fn splitter(&self) -> Splitter {
        let splitter = match (self.words, &self.delimiters) {
            (None | Some(Mode::Unicode), None) => Splitter::unicode(),
            (_, delimiters) => {
                Splitter::at(Separators::new(delimiters.as_deref().unwrap_or_default()))
            }
        };
        splitter
            .ignoring_case(self.ignore_case)
            .without(&self.stop_list)
            .in_runs_of(self.ngram.unwrap_or(1))
    }

    /// The options that differ from the defaults, for a state to remember.
    pub fn describe(&self) -> String {
        let stop_words: std::collections::BTreeSet<_> = self.stop_list.split_whitespace().collect();
        let checksum = crc32fast::hash(Vec::from_iter(stop_words).join(" ").as_bytes());
        let options = [
            (self.words == Some(Mode::Whitespace) && self.delimiters.is_none())
                .then(|| " --words whitespace".to_owned()),
            self.delimiters.as_ref().map(|delimiters| format!(" --delimiters {delimiters}")),
            self.ignore_case.then(|| " --ignore-case".to_owned()),
            self.stop_words.as_ref().map(|_| format!(" --stop-words (list {checksum:08x})")),
            self.ngram.filter(|&ngram| ngram > 1).map(|ngram| format!(" --ngram {ngram}")),
        ];
        options.into_iter().flatten().collect()
    }
}
