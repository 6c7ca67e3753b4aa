//! Rows from records whose cells lie between delimiters or blanks.
//!
//! An [`Index`] has every cell's place. A record then costs what it needs, and is held to the same
//! rules on each path:
//!
//! 1. Runs of plain rows are a loop that copies the places of the wanted cells.
//! 2. A row with doubled quotes, line breaks or a trailing separator has its wanted cells undone.
//! 3. Anything else has all its cells undone, and may be blank, the header again, or bad.

use std::ops::Range;

use super::cells::{Misquoted, trimmed};
use super::collector::{Collector, Record, Stretch};
use super::header;
use super::index::{Index, Separator};
use super::options::Quotes;
use crate::tuple::{Cause, Span};

/// Reads the records of one stretch.
pub fn read(found: &mut Collector, stretch: &Stretch, index: &Index, separator: Separator) {
    let (text, width) = (found.values.text, found.layout.names.len());
    let ends_record = |next: u32| text.get(next as usize - 1) == Some(&b'\n');
    let Index { mut starts, mut odd, .. } = *index;
    let is_lines = stretch.carried.is_none();
    let is_regular = is_lines
        && starts.len() - 1 == index.records * width
        && starts[1..].chunks_exact(width).all(|row| ends_record(row[width - 1]));
    let mut lines = 0;
    while starts.len() > 1 && found.failure.is_none() {
        if is_lines {
            let run = Run { starts, is_regular, before: odd.first().map_or(u32::MAX, |&at| at) };
            let rows = match (index.has_padding, index.has_quotes) {
                (false, false) => run.read(found, |cell| cell),
                (false, true) => run.read(found, |cell| unquoted(text, cell)),
                (true, false) => run.read(found, |cell| trimmed(text, cell)),
                (true, true) => run.read(found, |cell| unquoted(text, trimmed(text, cell))),
            };
            found.places.extend(stretch.place + lines..stretch.place + lines + rows as u64);
            (starts, lines) = (&starts[rows * width..], lines + rows as u64);
            if starts.len() == 1 {
                break;
            }
        }
        let last = starts[1..].iter().position(|&next| ends_record(next));
        let cells = last.map_or(starts.len() - 1, |last| last + 1);
        let odds = odd.iter().take_while(|&&at| at < starts[cells]).count();
        let record =
            IndexedRecord { text, starts: &starts[..=cells], odd: &odd[..odds], separator };
        (starts, odd) = (&starts[cells..], &odd[odds..]);

        let line_ends = record.inner_line_ends();
        if line_ends > 0 && record.could_be_lines(found) {
            let problem = "a quoted cell spans lines that could each be a row; give --quotes none \
                           if quotes are ordinary characters, or --quotes csv if it is one cell";
            found.failure = Some(Cause::bad(problem).at(stretch.place_after(lines)));
            return;
        }
        if !index.is_open && record.is_sound(found) {
            let row = record.read_wanted(found);
            found.end(row, record.range(), stretch, lines);
        } else {
            match record.values(found) {
                Ok(values) => {
                    let row = fit(found, values, &text[record.range()]);
                    found.end(row, record.range(), stretch, lines);
                }
                Err(problem) => record.reject_each_line(found, problem, stretch, lines),
            }
        }
        lines += 1 + line_ends;
    }
}

/// A cell that has no odd byte, without its quotes.
#[inline(always)]
fn unquoted(text: &[u8], cell: Range<usize>) -> Range<usize> {
    let quotes = usize::from(text.get(cell.start) == Some(&b'"'));
    cell.start + quotes..cell.end - quotes
}

/// The records from here on, of which the first few may be plain rows.
struct Run<'a> {
    starts: &'a [u32],
    /// Whether every record is known to have the right number of cells.
    is_regular: bool,
    /// Where the next odd byte is.
    before: u32,
}

impl Run<'_> {
    /// Adds the plain rows, and says how many there were.
    #[inline(never)]
    fn read(&self, found: &mut Collector, value: impl Fn(Range<usize>) -> Range<usize>) -> usize {
        let Self { mut starts, is_regular, before } = *self;
        let (text, layout) = (found.values.text, found.layout);
        let (width, columns, is_checked) =
            (layout.names.len(), &layout.columns[..], layout.is_checked);
        let Some((probe, other_probes)) = layout.probes.split_first() else { return 0 };
        let ends_record = |next: &u32| text[*next as usize - 1] == b'\n';
        // In a local, its length can stay in a register.
        let (mut cells, mut rows) = (std::mem::take(&mut found.cells), 0);
        while let Some(row) = starts.get(..=width) {
            let is_plain = row[width] <= before
                && (is_regular || row[1..].iter().position(ends_record) == Some(width - 1))
                && (probe.is_value(text, row[0] as usize)
                    || has_value(other_probes, text, &row[1..]));
            if !is_plain {
                break;
            }
            cells.extend(columns.iter().map(|&column| {
                let value = value(row[column] as usize..row[column + 1] as usize - 1);
                Span::new(value.start, value.end)
            }));
            if is_checked {
                found.origins.push(Span::new(row[0] as usize, row[width] as usize - 1));
            }
            (starts, rows) = (&starts[width..], rows + 1);
        }
        found.cells = cells;
        rows
    }
}

/// Whether one of the cells that begin at `starts` is sure to be a value.
fn has_value(probes: &[header::Probe], text: &[u8], starts: &[u32]) -> bool {
    let mut cells = probes.iter().zip(starts.windows(2));
    cells.any(|(probe, cell)| cell[1] - cell[0] > 1 && probe.is_value(text, cell[0] as usize))
}

/// One record's part of an [`Index`].
struct IndexedRecord<'a> {
    text: &'a [u8],
    starts: &'a [u32],
    odd: &'a [u32],
    separator: Separator,
}

impl IndexedRecord<'_> {
    fn range(&self) -> Range<usize> {
        self.starts[0] as usize..self.starts[self.starts.len() - 1] as usize - 1
    }

    fn cell(&self, column: usize) -> Range<usize> {
        self.starts[column] as usize..self.starts[column + 1] as usize - 1
    }

    fn quotes(&self) -> Quotes {
        match self.separator {
            Separator::Delimiter(dialect) => dialect.quotes,
            Separator::Blanks => Quotes::None,
        }
    }

    fn inner_line_ends(&self) -> u64 {
        let count = match self.quotes() {
            Quotes::None => 0,
            Quotes::Csv => self.odd.iter().filter(|&&at| self.text[at as usize] == b'\n').count(),
            Quotes::Backslash => memchr::memchr_iter(b'\n', &self.text[self.range()]).count(),
        };
        count as u64
    }

    /// Many programs write tabs with no quoting, so two stray quotes can make one row of many.
    fn could_be_lines(&self, found: &Collector) -> bool {
        found.layout.tabs_in_unquoted_row.is_some_and(|tabs| {
            let lines = self.text[self.range()].split(|&byte| byte == b'\n');
            let mut filled = lines.filter(|line| !line.is_empty());
            filled.all(|line| memchr::memchr_iter(b'\t', line).count() == tabs)
        })
    }

    /// Whether it is sure to be a good row.
    fn is_sound(&self, found: &Collector) -> bool {
        let Some(extra @ [first, ..]) = self.starts.get(found.layout.names.len()..) else {
            return false;
        };
        let extra_is_empty = (extra[extra.len() - 1] - first) as usize == extra.len() - 1;
        let is_harmless = |&at: &u32| matches!(self.text[at as usize], b'"' | b'\n');
        let is_well_quoted = match self.separator {
            Separator::Delimiter(_) => self.odd.iter().all(is_harmless),
            // A blank at the end of a message makes an empty cell with no stop of its own.
            Separator::Blanks => {
                self.odd.is_empty() && !self.cell(self.starts.len() - 2).is_empty()
            }
        };
        extra_is_empty && is_well_quoted && has_value(&found.layout.probes, self.text, self.starts)
    }

    fn read_wanted(&self, found: &mut Collector) -> Record {
        for &column in &found.layout.columns {
            let value = found.values.cell(self.cell(column), self.quotes());
            debug_assert!(value.is_ok(), "the index marks every fault in quoting as odd");
            found.cells.push(value.unwrap_or_default());
        }
        Record::Row
    }

    fn values(&self, found: &mut Collector) -> Result<Vec<Span>, Misquoted> {
        let cells = (0..self.starts.len() - 1).map(|column| self.cell(column));
        let cells = cells.filter(|cell| !(self.separator == Separator::Blanks && cell.is_empty()));
        let mut values = Vec::with_capacity(self.starts.len());
        for cell in cells {
            values.push(found.values.cell(cell, self.quotes())?);
        }
        Ok(values)
    }

    /// Where quotes are broken, nothing tells how many rows the lines were meant to be. So that no
    /// row is skipped uncounted, each is a bad one.
    fn reject_each_line(
        &self,
        found: &mut Collector,
        problem: Misquoted,
        stretch: &Stretch,
        lines: u64,
    ) {
        let place = stretch.place_after(lines);
        let record = Stretch { range: self.range(), place, carried: stretch.carried };
        found.each_line(&record, |_, _, line| {
            Record::Bad(if line == place {
                problem.cause()
            } else {
                format!("it lies within the broken quotes of line {place}")
            })
        });
    }
}

/// Checks all the values of a record against the header.
fn fit(found: &mut Collector, mut values: Vec<Span>, record: &[u8]) -> Record {
    let layout = found.layout;
    let (width, cells) = (layout.names.len(), values.len());
    let filled = values.iter().rposition(|cell| cell.len() > 0).map_or(0, |last| last + 1);
    // In a table of one column, quotes tell an empty value from a blank line.
    let is_empty_value = width == 1 && cells == 1 && !record.trim_ascii().is_empty();
    let is_sep_line = record.len() <= 7 && record.to_ascii_lowercase().starts_with(b"sep=");
    let is_white = || bstr::ByteSlice::trim_with(record, char::is_whitespace).is_empty();
    if (filled == 0 && !is_empty_value) || (cells != width && (is_sep_line || is_white())) {
        return Record::Nothing;
    }
    if filled > width || (cells < width && !layout.pads) {
        return Record::Bad(layout.misfit(record, cells, filled));
    }
    values.resize(width, Span::default());
    if header::is_repeated(values.iter().map(|&cell| found.values.value(cell)), &layout.names) {
        return Record::Nothing;
    }
    found.add_row(&values)
}
