//! Puts the values of a record that names them in their columns.
//!
//! Within a record a key spelt exactly as a column's name wins. Otherwise letter case is ignored.

use std::sync::atomic::Ordering;

use super::collector::{Collector, Record};
use super::json::Value;
use super::keys::{Keys, fold};
use crate::base::excerpt;

/// What a record has given a column.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Given {
    Nothing,
    OtherCase,
    /// Two values, unless the exact spelling is yet to come.
    OtherCases,
    Exact,
}

/// Puts the values of one record after another in their columns.
pub struct NamedValues<'a> {
    keys: &'a Keys,
    /// Each column's value, and how many the record had before that.
    values: Vec<(Value, usize)>,
    seen: usize,
    given: Vec<Given>,
    /// Records mostly have their keys in one order, so this column is tried first.
    expected: usize,
    has_other_cases: bool,
    repeated: Option<String>,
    folded: Vec<u8>,
    place: u64,
    /// The keys with a value that are no column's, each with its first place, if those are wanted.
    pub unknown: Option<Vec<(Vec<u8>, u64)>>,
    /// Whether this record has such a key that was not noted, since it is empty here.
    pub may_note_more: bool,
}

impl<'a> NamedValues<'a> {
    pub const MOST_UNKNOWN: usize = 100;

    pub fn new(keys: &'a Keys, notes_unknown: bool) -> Self {
        Self {
            keys,
            values: vec![(Value::default(), 0); keys.spellings.len()],
            seen: 0,
            may_note_more: false,
            given: vec![Given::Nothing; keys.spellings.len()],
            expected: 0,
            has_other_cases: false,
            repeated: None,
            folded: Vec::new(),
            place: 0,
            unknown: notes_unknown.then(Vec::new),
        }
    }

    #[inline]
    pub fn begin(&mut self, place: u64) {
        self.given.fill(Given::Nothing);
        (self.seen, self.may_note_more) = (0, false);
        (self.expected, self.has_other_cases, self.repeated, self.place) = (0, false, None, place);
    }

    #[inline(always)]
    pub fn put(&mut self, key: &[u8], value: Value) {
        let column = self.expected;
        if self.keys.spellings.get(column).is_some_and(|name| name.as_bytes() == key)
            && self.given[column] == Given::Nothing
        {
            (self.values[column], self.given[column]) = ((value, self.seen), Given::Exact);
            self.expected += 1;
        } else {
            self.put_out_of_turn(key, value);
        }
        self.seen += 1;
    }

    /// Which of the record's values a column has, if any.
    pub fn source(&self, column: usize) -> Option<usize> {
        (self.given[column] != Given::Nothing).then_some(self.values[column].1)
    }

    fn put_out_of_turn(&mut self, key: &[u8], value: Value) {
        let (column, given) = match self.keys.exact.get(key) {
            Some(&column) => (Some(column), Given::Exact),
            None => {
                fold(key, &mut self.folded);
                match self.keys.folded.get(&self.folded) {
                    Some(&column) => (column, Given::OtherCase),
                    None => return self.note_unknown(key, value),
                }
            }
        };
        match (column.map(|column| (column, self.given[column])), given) {
            (None, _) | (Some((_, Given::Exact)), Given::Exact) => {
                self.repeated = Some(excerpt(key))
            }
            (Some((column, Given::Nothing)), _) | (Some((column, _)), Given::Exact) => {
                (self.values[column], self.given[column]) = ((value, self.seen), given);
                self.expected = column + 1;
            }
            (Some((_, Given::Exact)), _) => self.note_unknown(key, value),
            (Some((column, _)), _) => {
                (self.given[column], self.has_other_cases) = (Given::OtherCases, true);
            }
        }
    }

    fn note_unknown(&mut self, key: &[u8], value: Value) {
        if let Some(unknown) = &mut self.unknown
            && unknown.len() < Self::MOST_UNKNOWN
            && unknown.iter().all(|(known, _)| known != key)
        {
            if value.span.len() > 0 {
                unknown.push((key.to_vec(), self.place));
            } else {
                self.may_note_more = true;
            }
        }
    }

    /// Ends a record that was read to its end, or else has this problem.
    #[inline]
    pub fn finish(&mut self, read: Result<(), String>, found: &mut Collector) -> Record {
        if let Err(problem) = read {
            return Record::Bad(problem);
        }
        if self.has_other_cases
            && let Some(column) = self.given.iter().position(|&given| given == Given::OtherCases)
        {
            self.repeated = Some(excerpt(self.keys.spellings[column].as_bytes()));
        }
        if let Some(key) = &self.repeated {
            return Record::Bad(format!("it has the key {key} twice"));
        }
        for (column, is_found) in &self.keys.sought {
            if self.given[*column] != Given::Nothing && !is_found.load(Ordering::Relaxed) {
                is_found.store(true, Ordering::Relaxed);
            }
        }
        for &column in &found.layout.columns {
            found.add_value(self.source(column).map(|_| self.values[column].0));
        }
        Record::Row
    }
}
