//! The columns of records that name their own values, as JSON and logfmt do.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use foldhash::HashMap;

/// The keys that are one unit's columns.
#[derive(Clone, Default)]
pub struct Keys {
    pub spellings: Vec<String>,
    pub exact: HashMap<Vec<u8>, usize>,
    /// By lower case. None where that is the name of several columns.
    pub folded: HashMap<Vec<u8>, Option<usize>>,
    /// The columns that the first record lacks, and whether a later one has had each.
    pub sought: Vec<(usize, Arc<AtomicBool>)>,
}

impl Keys {
    pub fn new(spellings: Vec<String>, sought: Range<usize>) -> Self {
        let mut keys = Self::default();
        for (column, name) in spellings.iter().enumerate() {
            keys.exact.insert(name.clone().into(), column);
            let mut folded = Vec::new();
            fold(name.as_bytes(), &mut folded);
            keys.folded.entry(folded).and_modify(|only| *only = None).or_insert(Some(column));
        }
        let sought = sought.map(|column| (column, Arc::default())).collect();
        Self { spellings, sought, ..keys }
    }

    /// The first column that no record has had, and how many columns the first record had.
    pub fn missing(&self) -> Option<(usize, usize)> {
        let missing = self.sought.iter().find(|(_, is_found)| !is_found.load(Ordering::Relaxed));
        missing.map(|(column, _)| (*column, self.sought[0].0))
    }
}

/// Writes a key in lower case.
pub fn fold(key: &[u8], out: &mut Vec<u8>) {
    out.clear();
    if key.is_ascii() {
        out.extend(key.iter().map(u8::to_ascii_lowercase));
    } else {
        let lower = String::from_utf8_lossy(key);
        out.extend(String::from_iter(lower.chars().flat_map(char::to_lowercase)).bytes());
    }
}
