//! Cuts records into cells, at a delimiter or at blanks.

use std::cell::RefCell;
use std::ops::Range;

use super::quotes::{Marks, Quoting};
use crate::sys::simd::{Block, Edges, Finder, WIDTH, find_runs};
use crate::tuple::Span;

/// Cells as they are found. Those that differ from their text are rewritten into `extra`, which
/// will be put after that text.
#[derive(Default)]
pub struct Cells {
    pub spans: Vec<Span>,
    pub extra: Vec<u8>,
}

impl Cells {
    /// Adds a value that is not in `text` as it stands.
    pub fn rewritten(&mut self, text: &[u8], value: &[u8]) -> Span {
        let start = text.len() + self.extra.len();
        self.extra.extend_from_slice(value);
        Span::new(start, start + value.len())
    }

    /// Adds the value of a quoted cell.
    fn unquoted(&mut self, text: &[u8], quoted: &[u8]) -> Span {
        thread_local! {
            /// Making one takes as long as reading thousands of cells.
            static READER: RefCell<csv_core::Reader> = RefCell::new(csv_core::Reader::new());
        }
        let start = self.extra.len();
        self.extra.extend_from_slice(quoted);
        let (.., length) = READER.with_borrow_mut(|reader| {
            reader.reset();
            reader.read_field(quoted, &mut self.extra[start..])
        });
        self.extra.truncate(start + length);
        Span::new(text.len() + start, text.len() + self.extra.len())
    }

    #[inline]
    pub fn value<'a>(&'a self, text: &'a [u8], span: Span) -> &'a [u8] {
        let Range { start, end } = span.range();
        text.get(start..end).unwrap_or_else(|| &self.extra[start - text.len()..end - text.len()])
    }
}

/// Where a record ended, and what was amiss in it.
pub struct Record {
    /// The position of its line end.
    pub end: usize,
    /// The line ends inside its quoted cells.
    pub inner_lines: u64,
    pub problem: Option<&'static str>,
}

impl Record {
    pub fn one_line(end: usize) -> Self {
        Self { end, inner_lines: 0, problem: None }
    }
}

#[inline]
pub fn at_blanks(text: &[u8], line: Range<usize>, cells: &mut Cells, edges: &mut Edges) {
    let filled = |at| !Block::load(text, at, b' ').mask(|lanes| lanes.is(b' ').or(lanes.is(b'\t')));
    find_runs(line, &mut cells.spans, edges, Span::new, filled);
}

/// Reads the records of a text that has a delimiter.
///
/// Unquoted cells are trimmed. Quoted ones are spans too, unless they hold doubled quotes, which
/// the csv crate undoes.
pub struct Delimited<'a> {
    text: &'a [u8],
    quoting: Quoting,
    /// The rest of the range that is being read.
    rest: Range<usize>,
    /// The start of the 64 bytes in hand, and those of their marks that lie in `rest`.
    block: usize,
    marks: Marks,
}

impl<'a> Delimited<'a> {
    pub fn new(text: &'a [u8], delimiter: u8) -> Self {
        let quoting = Quoting::new(&[delimiter]);
        Self { text, quoting, rest: 0..0, block: 0, marks: Marks::default() }
    }

    /// Reads the record at the start of `range`.
    #[inline(always)]
    pub fn record(&mut self, range: Range<usize>, cells: &mut Cells) -> Record {
        if range != self.rest {
            self.quoting.restart();
            (self.block, self.marks) = (range.start.wrapping_sub(WIDTH), Marks::default());
        }
        let (text, mut start) = (&self.text[..range.end], range.start);
        // A copy, which can stay in registers.
        let (mut record, mut marks) = (Record::one_line(range.end), self.marks);
        loop {
            let (stop, is_odd) = self.next_stop(text, &mut marks);
            let cell = match text[start..stop] {
                [b'"', .., b'"'] if !is_odd => Span::new(start + 1, stop - 1),
                [b'"' | b' ' | b'\t', ..] | [.., b' ' | b'\t'] => {
                    unusual(self.text, start..stop, cells, &mut record)
                }
                _ => Span::new(start, stop),
            };
            cells.spans.push(cell);
            start = stop + 1;
            if text.get(stop).is_none_or(|&byte| byte == b'\n') {
                (self.rest, self.marks) = (start..range.end, marks);
                return Record { end: stop, ..record };
            }
        }
    }

    /// Where the next cell ends, and whether it has anything odd.
    #[inline(always)]
    fn next_stop(&mut self, text: &[u8], marks: &mut Marks) -> (usize, bool) {
        let mut is_odd = false;
        while marks.stops == 0 {
            is_odd |= marks.odd != 0;
            self.block = self.block.wrapping_add(WIDTH);
            if self.block >= text.len() {
                return (text.len(), true);
            }
            *marks = self.quoting.mark(text, self.block);
        }
        let Marks { stops, odd, .. } = *marks;
        let passed = stops ^ (stops - 1);
        (marks.stops, marks.odd) = (stops & !passed, odd & !passed);
        (self.block + stops.trailing_zeros() as usize, is_odd || odd & passed != 0)
    }
}

#[inline(always)]
fn quotes_and_line_ends(block: &Block) -> u64 {
    block.mask(|lanes| lanes.is(b'"').or(lanes.is(b'\n')))
}

/// The value of a cell that has blanks around it, or quotes that may be more than a plain pair.
fn unusual(text: &[u8], cell: Range<usize>, cells: &mut Cells, record: &mut Record) -> Span {
    let is_filled = |byte: &u8| !matches!(byte, b' ' | b'\t');
    let start =
        text[cell.clone()].iter().position(is_filled).map_or(cell.end, |at| cell.start + at);
    let end = text[start..cell.end].iter().rposition(is_filled).map_or(start, |at| start + at + 1);
    let [b'"', inside @ ..] = &text[start..end] else { return Span::new(start, end) };

    let (from, mut marks) = (start + 1, Finder::new(quotes_and_line_ends));
    let mut next_quote = |mut at| loop {
        at = marks.next(text, from + at, end) - from;
        match inside.get(at)? {
            b'"' => return Some(at),
            _ => (record.inner_lines, at) = (record.inner_lines + 1, at + 1),
        }
    };
    let mut close = next_quote(0);
    let first = close;
    while let Some(at) = close.filter(|at| inside.get(at + 1) == Some(&b'"')) {
        close = next_quote(at + 2);
    }
    match close {
        None => record.problem = Some("a quote is left open"),
        Some(at) if at + 1 < inside.len() => {
            record.problem =
                Some("text follows a closing quote, so a quote may be missing or not doubled");
        }
        Some(_) if close == first => return Span::new(start + 1, end - 1),
        Some(_) => return cells.unquoted(text, &text[start..end]),
    }
    Span::default()
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    fn read(text: &[u8]) -> Vec<Result<Vec<String>, &'static str>> {
        let (mut reader, mut at, mut rows) = (Delimited::new(text, b','), 0, Vec::new());
        while at < text.len() {
            let mut cells = Cells::default();
            let record = reader.record(at..text.len(), &mut cells);
            let value = |&span| String::from_utf8_lossy(cells.value(text, span)).into_owned();
            rows.push(record.problem.map_or(Ok(cells.spans.iter().map(value).collect()), Err));
            at = record.end + 1;
        }
        rows
    }

    #[test]
    fn blanks_and_stray_quotes_are_read_wherever_a_block_ends() {
        for lead in (0..70).map(|length| "x".repeat(length)) {
            let text = format!("{lead}, \"a,\" ,\t5\" disk ,\"\"\"\",  \n\"a\"b\",c\n\"d\"\"");
            let [good, followed, open] = &read(text.as_bytes())[..] else { panic!("{text}") };
            assert_eq!(good.as_ref().unwrap(), &[&lead, "a,", "5\" disk", "\"", ""]);
            assert!(followed.as_ref().unwrap_err().starts_with("text follows a closing quote"));
            assert_eq!(open, &Err("a quote is left open"));
        }
    }

    proptest! {
        #![proptest_config(crate::seeded(1000))]

        #[test]
        fn what_the_csv_crate_writes_is_read_back(
            rows in prop::collection::vec(prop::collection::vec("[a\",\n]{0,40}", 3), 1..6),
        ) {
            let mut writer = csv::Writer::from_writer(Vec::new());
            rows.iter().for_each(|row| writer.write_record(row).unwrap());
            let expected = Vec::from_iter(rows.into_iter().map(Ok));
            prop_assert_eq!(read(&writer.into_inner().unwrap()), expected);
        }
    }
}
