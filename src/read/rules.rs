//! What the user has said about reading files.

use std::sync::atomic::Ordering;

use super::Decoding;
use super::markup::MarkupChoice;
use crate::base::NameGlob;
use crate::child::process::Converters;
use crate::topology::Run;
use crate::tuple::Profile;

/// The options, checked.
pub struct ReadingRules {
    pub decoding: Decoding,
    pub markup: Option<MarkupChoice>,
    pub sheet: Option<String>,
    pub converters: Converters,
    pub exclude: Vec<NameGlob>,
    /// Whether scanned pages and pictures are passed over, and do not fail their file.
    pub skips_scans: bool,
    /// What travels with the files that are read by these rules.
    pub profile: Option<Profile>,
}

impl ReadingRules {
    /// Whether markup is to be taken off as a file is read.
    pub fn strips_markup(&self, run: &Run) -> bool {
        self.markup.map_or_else(
            || run.only_words_are_taken.load(Ordering::SeqCst),
            |choice| choice == MarkupChoice::Strip,
        )
    }
}
