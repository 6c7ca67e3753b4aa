//! What is wrong with an expression, and where.

use std::fmt::Display;

use sqlparser::tokenizer::Location;
use unicode_width::UnicodeWidthStr;

use crate::base::Shown;

#[derive(Debug)]
pub struct Mistake {
    message: String,
    /// Lines and characters count from 1. Line 0 is the end of the text.
    place: Location,
}

impl Mistake {
    pub fn at(place: Location, message: impl Display) -> Self {
        Self { message: message.to_string(), place }
    }

    /// The message, over the part of `source` that it is about and a mark under the place.
    pub fn shown_in(&self, source: &str) -> String {
        const AROUND: usize = 36;
        let (line, column) = match (self.place.line as usize).checked_sub(1) {
            Some(line) => (source.split('\n').nth(line), self.place.column.saturating_sub(1)),
            None => (source.trim_end().split('\n').next_back(), u64::MAX),
        };
        let line = Vec::from_iter(line.unwrap_or_default().chars());
        let (before, after) = line.split_at(line.len().min(column as usize));
        let shown = |part: &[char]| Shown(String::from_iter(part).as_bytes()).to_string();
        let dots = |part: &[char]| if part.len() > AROUND { "…" } else { "" };
        let before =
            dots(before).to_owned() + &shown(&before[before.len().saturating_sub(AROUND)..]);
        let after = shown(&after[..after.len().min(AROUND)]) + dots(after);
        format!("{}\n  {before}{after}\n  {}^", self.message, " ".repeat(before.width()))
    }
}
