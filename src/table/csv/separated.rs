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
use super::index::{Index, Separator};
use crate::base::Cause;
use crate::table::collector::{Collector, Record, Stretch};
use crate::table::head::header;
use crate::table::options::Quotes;
use crate::tuple::Span;

/// Reads the records of one stretch.
pub fn read(found: &mut Collector, stretch: &Stretch, index: &Index, separator: Separator) {
    let (text, width) = (found.values.text, found.layout.names.len());
    let ends_record = |next: u32| text.get(next as usize - 1) == Some(&b'\n');
    let Index { mut starts, mut odd, .. } = *index;
    let is_lines = stretch.carried.is_none();
    // If there are just enough cells, and each row's last ends a record, then no other does.
    let mut is_regular = is_lines && starts.len() - 1 == index.records * width;
    let mut counted = is_regular.then(|| plain_rows(found, starts, odd, true));
    let uncounted = &starts[1 + counted.unwrap_or(0) * width..];
    is_regular = is_regular && uncounted.chunks_exact(width).all(|row| ends_record(row[width - 1]));
    counted = counted.filter(|_| is_regular);
    let mut lines = 0;
    while starts.len() > 1 && found.failure.is_none() {
        if is_lines {
            let rows = counted.take().unwrap_or_else(|| plain_rows(found, starts, odd, is_regular));
            let run = &starts[..=rows * width];
            match (index.has_padding, index.has_quotes) {
                _ if rows == 0 => {}
                (false, false) => add_run(found, run, rows, |cell| cell),
                (false, true) => add_run(found, run, rows, |cell| unquoted(text, cell)),
                (true, false) => add_run(found, run, rows, |cell| trimmed(text, cell)),
                (true, true) => {
                    add_run(found, run, rows, |cell| unquoted(text, trimmed(text, cell)))
                }
            }
            found.places.extend(stretch.place + lines..stretch.place + lines + rows as u64);
            (starts, lines) = (&starts[rows * width..], lines + rows as u64);
            if starts.len() == 1 {
                break;
            }
        }
        let last = if is_regular {
            Some(width - 1)
        } else {
            starts[1..].iter().position(|&next| ends_record(next))
        };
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

/// How many of the records that begin at `starts` are plain rows, one after another. Where they are
/// `regular`, a row's inner cells are taken not to end a record.
#[inline(never)]
fn plain_rows(found: &Collector, mut starts: &[u32], odd: &[u32], is_regular: bool) -> usize {
    let (text, width) = (found.values.text, found.layout.names.len());
    let Some((probe, other_probes)) = found.layout.probes.split_first() else { return 0 };
    let ends_record = |next: &u32| text[*next as usize - 1] == b'\n';
    let (first_odd, mut rows) = (odd.first().map_or(u32::MAX, |&at| at), 0);
    while let Some(row @ [first, .., next]) = starts.get(..=width) {
        let is_plain = *next <= first_odd
            && ends_record(next)
            && (is_regular || !row[1..width].iter().any(ends_record))
            && (probe.is_value(text, *first as usize) || has_value(other_probes, text, &row[1..]));
        if !is_plain {
            break;
        }
        (starts, rows) = (&starts[width..], rows + 1);
    }
    rows
}

/// Adds the wanted cells of plain rows.
#[inline(never)]
fn add_run(
    found: &mut Collector,
    starts: &[u32],
    rows: usize,
    value: impl Fn(Range<usize>) -> Range<usize>,
) {
    let (width, columns) = (found.layout.names.len(), &found.layout.columns[..]);
    let span = |start: u32, next: u32| {
        let value = value(start as usize..next as usize - 1);
        Span::new(value.start, value.end)
    };
    if columns.iter().copied().eq(0..width) {
        found
            .cells
            .extend(starts.iter().zip(&starts[1..]).map(|(&start, &next)| span(start, next)));
    } else {
        let first = found.cells.len();
        found.cells.resize(first + rows * columns.len(), Span::default());
        let cells = &mut found.cells[first..];
        for (field, &column) in columns.iter().enumerate() {
            for row in 0..rows {
                let cell = row * width + column;
                cells[row * columns.len() + field] = span(starts[cell], starts[cell + 1]);
            }
        }
    }
    if found.layout.is_checked {
        let start = |row: usize| starts[row * width] as usize;
        found.origins.extend((0..rows).map(|row| Span::new(start(row), start(row + 1) - 1)));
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
            let comment = found.layout.spec.comment.as_ref();
            let is_comment =
                |line: &[u8]| comment.is_some_and(|mark| line.starts_with(mark.as_bytes()));
            let least = if found.layout.spec.pads { 0 } else { tabs };
            let mut rows = lines.filter(|line| !line.is_empty() && !is_comment(line));
            rows.all(|line| (least..=tabs).contains(&memchr::memchr_iter(b'\t', line).count()))
        })
    }

    /// Whether it is sure to be a good row.
    fn is_sound(&self, found: &Collector) -> bool {
        let Some(extra @ [first, ..]) = self.starts.get(found.layout.names.len()..) else {
            return false;
        };
        let extra_is_empty = (extra[extra.len() - 1] - first) as usize == extra.len() - 1
            && !found.layout.has_stray_separator(self.starts.len() - 1);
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
    if filled > width || (cells < width && !layout.spec.pads) {
        return Record::Bad(layout.misfit(record, cells, filled));
    }
    values.resize(width, Span::default());
    if header::is_repeated(values.iter().map(|&cell| found.values.value(cell)), &layout.names) {
        return Record::Nothing;
    }
    if layout.has_stray_separator(cells) {
        return Record::Bad(
            "it has one more separator than the other rows, so a cell may have been cut in two"
                .to_owned(),
        );
    }
    found.add_row(&values)
}
