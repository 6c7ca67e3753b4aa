//! The bullets and numbers that a word processor puts before the items of lists, and before
//! headings. They are no part of the text, but it counts them as words.

use std::collections::HashMap;

use super::styles::{LONGEST_NAME, MOST_STYLES};
use crate::words::OfficeCount;

/// The words in the label of each level of each list, as their definitions are read in turn.
#[derive(Default)]
pub struct ListLabels {
    words: HashMap<(String, u8), u64>,
    current: String,
}

impl ListLabels {
    /// The levels that are set from now on are of this list.
    pub fn begin(&mut self, list: &str) {
        self.current = list.chars().take(LONGEST_NAME).collect();
    }

    /// `label` is any one of the level's labels, since all have as many words.
    pub fn set(&mut self, level: u8, label: &str) {
        if self.words.len() < MOST_STYLES {
            self.words.insert((self.current.clone(), level), OfficeCount::of(label).words as u64);
        }
    }

    /// The words in a level's labels, if it is defined.
    pub fn words(&self, list: &str, level: u8) -> Option<u64> {
        self.words.get(&(list.to_owned(), level)).copied()
    }
}
