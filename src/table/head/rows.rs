//! A look at a few rows, by one who does not yet know what they are. Nothing here is checked: the
//! parsers do that.

use super::header::MOST_COLUMNS;
use crate::base::Cause;
use crate::table::csv::index::Separator;
use crate::table::csv::quotes::{Dialect, Quoting};
use crate::table::options::Quotes;
use crate::table::spec::TableSpec;
use crate::value::number::{Money, WrittenNumber, is_missing};
use crate::value::time::WrittenTime;

/// The rows that are looked at: a title of 50, the header, and a few more.
pub const WINDOW: usize = 56;

/// The start of what is left of a document.
#[derive(Clone, Copy)]
pub struct Ahead<'a> {
    pub text: &'a [u8],
    pub line: u64,
    /// Whether there is no more to wait for.
    pub is_all: bool,
    /// Whether more may be long in coming, so that only a doubt is worth waiting for.
    pub is_live: bool,
}

/// One whole record that is neither blank nor a comment.
#[derive(Clone, Copy)]
pub struct SeenRow<'a> {
    /// Without its line end.
    pub record: &'a [u8],
    pub place: Ahead<'a>,
    pub is_after_blank: bool,
}

impl<'a> Ahead<'a> {
    pub fn after(self, length: usize) -> Self {
        let lines = memchr::memchr_iter(b'\n', &self.text[..length]).count() as u64;
        Self { text: &self.text[length..], line: self.line + lines, ..self }
    }

    pub fn bad(self, problem: impl std::fmt::Display) -> Cause {
        Cause::bad(problem).at(self.line)
    }

    /// Its rows. The bytes in `others` may separate cells too.
    pub fn rows(
        mut self,
        separator: Separator,
        others: &[u8],
        spec: &TableSpec,
    ) -> impl Iterator<Item = SeenRow<'a>> {
        std::iter::from_fn(move || {
            let mut is_after_blank = false;
            loop {
                let (place, is_comment) = (self, spec.is_comment(self.text));
                let length = match separator {
                    Separator::Delimiter(dialect) if !is_comment => {
                        Quoting::new(dialect).record_length(self.text, others)?
                    }
                    _ => record_length(self.text, Separator::Blanks)?,
                };
                let record = &self.text[..length - 1];
                self = self.after(length);
                if is_blank(record) {
                    is_after_blank = true;
                } else if !is_comment {
                    return Some(SeenRow { record, place, is_after_blank });
                }
            }
        })
    }
}

/// Whether a line holds only white space, separators and empty quotes.
pub fn is_blank(line: &[u8]) -> bool {
    let is_filler = |character: char| character.is_whitespace() || ";,|\"".contains(character);
    line.trim_ascii() != b"\"" && bstr::ByteSlice::chars(line).all(is_filler)
}

/// The length of the record that `text` begins with, if it is all there.
pub fn record_length(text: &[u8], separator: Separator) -> Option<usize> {
    match separator {
        Separator::Delimiter(dialect) => Quoting::new(dialect).record_length(text, &[]),
        Separator::Blanks => memchr::memchr(b'\n', text).map(|at| at + 1),
    }
}

/// Each whole record of a text, without its line end.
pub fn records(mut text: &[u8], dialect: Dialect) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let record = text.split_off(..record_length(text, Separator::Delimiter(dialect))?)?;
        Some(&record[..record.len() - 1])
    })
}

/// The cells of one record, without the blanks and quotes around them. Those past the limit are one.
pub fn cells(record: &[u8], dialect: Dialect) -> impl Iterator<Item = &[u8]> {
    let mut start = 0;
    let stops = Vec::from_iter(Quoting::new(dialect).stops(record, &[]).take(MOST_COLUMNS));
    stops.into_iter().chain([record.len()]).map(move |stop| {
        match record[std::mem::replace(&mut start, stop + 1)..stop].trim_ascii() {
            [b'"', inside @ .., b'"'] if dialect.quotes != Quotes::None => inside.trim_ascii(),
            cell => cell,
        }
    })
}

/// What a cell holds, in whichever notation.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum CellContent {
    Empty,
    Number,
    Date,
    /// What says nothing of its row: a dash, `NA` or a currency.
    Mark,
    Text,
}

impl CellContent {
    pub fn of(cell: &[u8]) -> Self {
        let has_digit = !cell.is_ascii() || cell.iter().any(u8::is_ascii_digit);
        // `CAD100` is a name.
        let is_number = || {
            WrittenNumber::split(cell, None).is_some_and(|number| {
                number.shows().is_some()
                    && (number.currency.is_none() || !cell.iter().all(u8::is_ascii_alphanumeric))
            })
        };
        let is_currency = || {
            let amount = format!("{} 1", String::from_utf8_lossy(cell));
            Money::split(&amount)
                .is_some_and(|money| money.currency.is_some() && money.digits == "1")
        };
        match cell {
            [] => Self::Empty,
            _ if has_digit && is_number() => Self::Number,
            _ if has_digit && WrittenTime::parse(cell).is_some() => Self::Date,
            _ if is_void(cell) || (cell.len() <= 4 && is_currency()) => Self::Mark,
            _ => Self::Text,
        }
    }

    /// Whether it is a number or a date, as a name seldom is.
    pub fn is_figure(self) -> bool {
        matches!(self, Self::Number | Self::Date)
    }
}

/// Whether a record has a number or a date.
pub fn has_figure(record: &[u8], dialect: Dialect) -> bool {
    cells(record, dialect).any(|cell| CellContent::of(cell).is_figure())
}

/// The cells of a record that hold text, with their columns.
pub fn texts(record: &[u8], dialect: Dialect) -> impl Iterator<Item = (usize, &[u8])> {
    cells(record, dialect)
        .enumerate()
        .filter(|(_, cell)| CellContent::of(cell) == CellContent::Text)
}

/// Whether a cell is empty, or says as much with a dash or `NULL`.
fn is_void(cell: &[u8]) -> bool {
    is_missing(cell) || !bstr::ByteSlice::chars(cell).any(char::is_alphanumeric)
}

/// Whether a row's cells have one in this column that is not void.
pub fn fills(row: &[&[u8]], column: usize) -> bool {
    row.get(column).is_some_and(|cell| !is_void(cell))
}

/// Which of a record's cells have a value.
#[derive(Clone, Copy, Default)]
pub struct Outline {
    pub cells: usize,
    pub filled: usize,
    /// The column of the first value, and the one after the last.
    pub start: usize,
    pub end: usize,
}

impl Outline {
    pub fn of(record: &[u8], dialect: Dialect) -> Self {
        cells(record, dialect).fold(Self::default(), |so_far, cell| match cell {
            [] => Self { cells: so_far.cells + 1, ..so_far },
            _ => Self {
                cells: so_far.cells + 1,
                filled: so_far.filled + 1,
                start: if so_far.filled == 0 { so_far.cells } else { so_far.start },
                end: so_far.cells + 1,
            },
        })
    }

    /// The columns from its first value to its last.
    pub fn span(self) -> usize {
        self.end - self.start
    }
}
