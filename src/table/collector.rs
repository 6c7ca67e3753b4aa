//! One batch's rows as they are found, whatever their syntax.

use std::ops::Range;

use super::csv::cells::Rewritten;
use super::json::Value;
use super::layout::Layout;
use crate::base::{BadRow, Cause};
use crate::tuple::Span;

/// A part of a batch's text that holds whole records: lines of a file, or one message.
pub struct Stretch<'a> {
    pub range: Range<usize>,
    /// The line of its first record, or the message's offset.
    pub place: u64,
    /// For a message, its other values, which its records keep.
    pub carried: Option<&'a [Span]>,
}

impl Stretch<'_> {
    /// The place of what follows this many of its line ends.
    pub fn place_after(&self, lines: u64) -> u64 {
        if self.carried.is_some() { self.place } else { self.place + lines }
    }
}

/// What a record turns out to be.
pub enum Record {
    /// A row, whose values have been added.
    Row,
    /// A blank line, or the header again.
    Nothing,
    Bad(String),
}

pub struct Collector<'a> {
    pub layout: &'a Layout,
    pub values: Rewritten<'a>,
    /// Row after row, one for each of the layout's fields.
    pub cells: Vec<Span>,
    pub places: Vec<u64>,
    /// Each row's text, if its values have yet to be checked.
    pub origins: Vec<Span>,
    pub bad: Vec<BadRow>,
    /// What fails the unit even if bad rows are skipped. Nothing after it is read.
    pub failure: Option<Cause>,
}

impl<'a> Collector<'a> {
    pub fn new(layout: &'a Layout, text: &'a [u8], rows: usize) -> Self {
        Self {
            layout,
            values: Rewritten::new(text),
            // Wide rows are long, however many blank lines there are.
            cells: Vec::with_capacity((rows * layout.columns.len()).min(text.len())),
            places: Vec::with_capacity(rows),
            origins: Vec::new(),
            bad: Vec::new(),
            failure: None,
        }
    }

    /// Adds the values that are wanted among all of a record's.
    #[inline]
    pub fn add_row(&mut self, all: &[Span]) -> Record {
        self.cells.extend(self.layout.columns.iter().map(|&column| all[column]));
        Record::Row
    }

    /// Adds one value of a record that names them, which may lack it.
    #[inline(always)]
    pub fn add_value(&mut self, value: Option<Value>) {
        let (text, value) = (self.values.text, value.unwrap_or(Value::typed(0..0)));
        let span = if value.is_escaped {
            self.values.add(|out| value.write(text, out))
        } else {
            value.span
        };
        self.cells.push(span);
    }

    /// Ends the record that lies at `range`, after this many line ends of its stretch.
    #[inline(always)]
    pub fn end(&mut self, record: Record, range: Range<usize>, stretch: &Stretch, lines: u64) {
        let place = stretch.place_after(lines);
        match record {
            Record::Row => {
                if let Some(carried) = stretch.carried {
                    self.cells.extend_from_slice(carried);
                }
                if self.layout.is_checked {
                    self.origins.push(Span::new(range.start, range.end));
                }
                self.places.push(place);
            }
            Record::Nothing => {}
            Record::Bad(cause) => {
                let text = self.values.text[range].to_vec();
                self.bad.push(BadRow { place: Some(place), cause, text });
            }
        }
    }

    /// Gives `read` each line that is not blank. A message is one line, whatever it holds.
    #[inline]
    pub fn each_line(
        &mut self,
        stretch: &Stretch,
        mut read: impl FnMut(&mut Self, Range<usize>, u64) -> Record,
    ) {
        let (text, Range { mut start, end }) = (self.values.text, stretch.range.clone());
        let searched = if stretch.carried.is_some() { &[] } else { &text[start..end] };
        let line_ends = memchr::memchr_iter(b'\n', searched).map(|at| stretch.range.start + at);
        for (lines, line_end) in (0..).zip(line_ends.chain([end])) {
            if start < line_end && !text[start..line_end].iter().all(u8::is_ascii_whitespace) {
                let record = read(self, start..line_end, stretch.place_after(lines));
                self.end(record, start..line_end, stretch, lines);
            }
            start = line_end + 1;
        }
    }
}
