//! Tuples in bulk: one buffer of bytes, and a span of it for each value.
//!
//! Spans may skip, share and reorder bytes. So cutting text into words or cells, dropping rows
//! and picking columns all leave the buffer as it is.

use std::ops::Range;
use std::sync::Arc;

use super::Fields;
use crate::base::{BadRow, Cause};
use crate::value::number::{Decimal, DecimalMark, packed};
use crate::value::{Notation, Unreadable};

/// Where a value lies in its buffer. Buffers stay below 2 GiB, which leaves a bit for a flag.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    start: u32,
    end: u32,
}

impl Span {
    const JSON: u32 = 1 << 31;
    pub const SPARE: usize = 16;

    /// From byte `start` up to, but not including, `end`. Both must be below 2 GiB.
    #[inline(always)]
    pub fn new(start: usize, end: usize) -> Self {
        Self { start: start as u32, end: end as u32 }
    }

    /// Adds `value` to `buffer`, and gives its place there.
    #[inline]
    pub fn append(buffer: &mut Vec<u8>, value: &[u8]) -> Self {
        let start = buffer.len();
        buffer.extend_from_slice(value);
        Self::new(start, buffer.len())
    }

    /// Marks the value as JSON other than a string, as it was read or a child process emitted it.
    #[inline(always)]
    pub fn json(self, is_json: bool) -> Self {
        Self { end: self.end | if is_json { Self::JSON } else { 0 }, ..self }
    }

    /// Whether the value is JSON other than a string, and so is written to JSON without quotes.
    #[inline(always)]
    pub fn is_json(self) -> bool {
        self.end & Self::JSON != 0
    }

    /// How it is read in a column with this notation. A number of JSON is plain in any column.
    pub fn notation(self, column: &Notation) -> Notation {
        if self.is_json() { Notation { decimals: DecimalMark::Point, ..*column } } else { *column }
    }

    /// The value's byte offsets in its buffer, without the flag.
    #[inline(always)]
    pub fn range(self) -> Range<usize> {
        self.start as usize..(self.end & !Self::JSON) as usize
    }

    /// The value's length in bytes.
    #[inline(always)]
    pub fn len(self) -> usize {
        ((self.end & !Self::JSON) - self.start) as usize
    }

    /// The value's bytes. `buffer` must be the one that the span was made for.
    #[inline(always)]
    pub fn of(self, buffer: &[u8]) -> &[u8] {
        &buffer[self.range()]
    }

    /// Copies the value to the start of `room`, and may overwrite the [`Span::SPARE`] bytes after it.
    #[inline(always)]
    pub fn copy(self, buffer: &[u8], room: &mut [u8]) {
        /// Out of line, or the compiler would make one call to `memcpy` of both kinds of copy.
        #[inline(never)]
        fn exactly(value: &[u8], room: &mut [u8]) {
            room[..value.len()].copy_from_slice(value);
        }
        // A copy of fixed size is a single instruction.
        let start = self.range().start;
        let from = buffer.get(start..start + Self::SPARE).and_then(<[u8]>::first_chunk);
        match (from, room.first_chunk_mut::<{ Self::SPARE }>()) {
            (Some(from), Some(to)) if self.len() <= Self::SPARE => *to = *from,
            _ => exactly(self.of(buffer), room),
        }
    }
}

/// The last step that a batch took through the graph. Tasks are numbered across the topology.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Hop {
    /// Which of the receiving stage's inputs it came by.
    pub input: usize,
    /// The task that emitted it, where that is a child process.
    pub from: Option<usize>,
    /// The task that must get it, where a grouping has chosen one.
    pub to: Option<usize>,
}

/// A batch of tuples. Read a value with [`Rows::value`], and make new rows with a [`RowsBuilder`].
#[derive(Clone, Debug)]
pub struct Rows {
    pub fields: Fields,
    pub data: Arc<Vec<u8>>,
    /// Row after row, one for each field.
    pub cells: Vec<Span>,
    /// Each row's line or offset in its unit. Empty where rows have none.
    pub places: Vec<u64>,
    pub hop: Hop,
}

impl Rows {
    /// The number of cells in each row.
    pub fn width(&self) -> usize {
        self.fields.len()
    }

    /// The number of rows, which is 0 if there are no fields.
    pub fn len(&self) -> usize {
        self.cells.len().checked_div(self.width()).unwrap_or(0)
    }

    /// Whether there are no rows. There may still be fields.
    pub fn is_empty(&self) -> bool {
        self.cells.is_empty()
    }

    /// One span of `data` for each field. Rows count from 0 in each batch.
    #[inline]
    pub fn row(&self, row: usize) -> &[Span] {
        &self.cells[row * self.width()..][..self.width()]
    }

    /// Each row in order, as [`Rows::row`] gives it.
    pub fn iter(&self) -> impl Iterator<Item = &[Span]> {
        self.cells.chunks_exact(self.width().max(1))
    }

    /// One cell's bytes. It panics if the cell lies past the end of the batch.
    #[inline]
    pub fn value(&self, row: usize, column: usize) -> &[u8] {
        self.cells[row * self.width() + column].of(&self.data)
    }

    /// The row's line or offset in its unit. `None` where rows have none.
    pub fn place(&self, row: usize) -> Option<u64> {
        self.places.get(row).copied()
    }

    /// These rows, in this order.
    pub fn pick(&self, rows: &[usize]) -> Self {
        let mut cells = Vec::with_capacity(rows.len() * self.width());
        for &row in rows {
            self.row(row).iter().for_each(|&cell| cells.push(cell));
        }
        let places = rows.iter().filter_map(|&row| self.place(row)).collect();
        Self { fields: self.fields.clone(), data: self.data.clone(), cells, places, hop: self.hop }
    }

    /// The rows in pieces whose values add up to about a mebibyte. Spans can share bytes, so a small
    /// batch may stand for gigabytes, which a later stage would spell out all at once.
    pub fn in_bounded_pieces(&self) -> impl Iterator<Item = Self> {
        const MOST: usize = 1 << 20;
        let mut next = Some(0);
        std::iter::from_fn(move || {
            let (start, mut bytes) = (next?, 0);
            let mut end = start;
            while end < self.len() && bytes < MOST {
                bytes += self.row(end).iter().map(|cell| cell.len()).sum::<usize>();
                end += 1;
            }
            next = (end < self.len()).then_some(end);
            Some(Self {
                fields: self.fields.clone(),
                data: self.data.clone(),
                cells: self.cells[start * self.width()..end * self.width()].to_vec(),
                places: self.places.get(start..end).unwrap_or_default().to_vec(),
                hop: self.hop,
            })
        })
    }

    /// All but these rows, which are in ascending order.
    pub fn without(self, gone: &[usize]) -> Self {
        if gone.is_empty() {
            return self;
        }
        let kept: Vec<usize> =
            (0..self.len()).filter(|row| gone.binary_search(row).is_err()).collect();
        self.pick(&kept)
    }

    /// These columns, in this order, under the names in `fields`.
    pub fn project(self, columns: &[usize], fields: Fields) -> Self {
        let mut cells = Vec::with_capacity(self.len() * columns.len());
        for row in self.iter() {
            cells.extend(columns.iter().map(|&column| row[column]));
        }
        Self { fields, cells, ..self }
    }

    /// The values as text, one on each line.
    pub fn to_lines(&self) -> Vec<u8> {
        let mut text = Vec::with_capacity(self.data.len() + self.cells.len());
        // Lines that still lie as they were read are copied together.
        let are_joined = |a: &Span, b: &Span| {
            b.range().start == a.range().end + 1 && self.data[a.range().end] == b'\n'
        };
        for run in self.cells.chunk_by(are_joined) {
            text.extend_from_slice(
                &self.data[run[0].range().start..run[run.len() - 1].range().end],
            );
            text.push(b'\n');
        }
        text
    }

    /// The row as a bad one, since its cell in the field that the user calls `name` is not `what` it
    /// should be. A cell in doubt fails the unit.
    pub fn refuse(
        &self,
        (row, column): (usize, usize),
        name: &str,
        why: Unreadable,
        what: &str,
    ) -> Result<BadRow, Cause> {
        let cause =
            self.fields[column].notation.complaint(name, self.value(row, column), why, what);
        match why {
            Unreadable::InDoubt => Err(Cause::bad(cause).at(self.place(row))),
            _ => Ok(self.bad(row, cause)),
        }
    }

    /// The row as a bad one, its values joined by tabs.
    pub fn bad(&self, row: usize, cause: String) -> BadRow {
        let values = self.row(row).iter().map(|cell| cell.of(&self.data));
        let values = Vec::from_iter(values.map(|value| match packed::unpack(value) {
            Some((digits, places)) => Decimal::new(digits.into(), places.into()).to_string().into(),
            None => value.to_vec(),
        }));
        BadRow { place: self.place(row), cause, text: values.join(&b'\t') }
    }
}

/// [`Rows`] in the making.
#[derive(Default)]
pub struct RowsBuilder {
    pub data: Vec<u8>,
    pub cells: Vec<Span>,
    pub places: Vec<u64>,
}

impl RowsBuilder {
    /// The size in bytes at which a batch is worth sending.
    const FULL: usize = 128 << 10;

    /// Starts from a buffer that already holds values.
    pub fn over(data: Vec<u8>) -> Self {
        Self { data, ..Self::default() }
    }

    /// Copies in the next cell. Cells go row after row, one for each field.
    #[inline]
    pub fn push(&mut self, value: &[u8]) {
        self.cells.push(Span::append(&mut self.data, value));
    }

    /// Whether it holds enough to be sent as a batch. More can still be pushed.
    pub fn is_full(&self) -> bool {
        self.data.len() + self.cells.len() >= Self::FULL
    }

    /// Takes the rows so far, and leaves the builder empty.
    pub fn finish(&mut self, fields: &Fields) -> Rows {
        let Self { data, cells, places } = std::mem::take(self);
        Rows { fields: fields.clone(), data: Arc::new(data), cells, places, hop: Hop::default() }
    }
}
