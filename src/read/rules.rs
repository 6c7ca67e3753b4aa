//! What the user has said about reading files.

use std::sync::atomic::{AtomicBool, Ordering};

use super::Decoding;
use super::markup::{Markup, MarkupChoice};
use crate::base::NameGlob;
use crate::child::process::Converters;

/// The options, checked.
pub struct ReadingRules {
    pub decoding: Decoding,
    pub markup: Option<MarkupChoice>,
    pub sheet: Option<String>,
    pub converters: Converters,
    pub exclude: Vec<NameGlob>,
    /// Whether a note has been given on markup that cannot be stripped, and on markup that can.
    pub noted: [AtomicBool; 2],
}

impl ReadingRules {
    pub fn is_first_note_on(&self, markup: Markup) -> bool {
        !self.noted[usize::from(markup.can_be_stripped())].swap(true, Ordering::Relaxed)
    }
}
