//! Cuts records into cells, at a delimiter or at blanks.

use std::ops::Range;

use crate::sys::simd::{Block, Edges, Finder, find_runs};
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

/// A function that reads the record at the start of a range of `text`.
///
/// Unquoted cells are trimmed. Quoted ones are spans too, unless they hold doubled quotes, which
/// the csv crate undoes.
pub fn at_delimiter(text: &[u8], delimiter: u8) -> impl FnMut(Range<usize>, &mut Cells) -> Record {
    let mut stops =
        Finder::new(move |block| block.mask(|lanes| lanes.is(delimiter).or(lanes.is(b'\n'))));
    let mut quotes = Finder::new(|block| block.mask(|lanes| lanes.is(b'"')));
    let mut unquoter = None;
    let is_blank = move |byte: u8| matches!(byte, b' ' | b'\t') && byte != delimiter;
    move |Range { start: mut at, end }, cells| {
        let mut record = Record::one_line(end);
        loop {
            while at < end && is_blank(text[at]) {
                at += 1;
            }
            let mut stop = stops.next(text, at, end);
            if at < end && text[at] == b'"' {
                let mut close = quotes.next(text, at + 1, end);
                let is_simple = close + 1 >= end || text[close + 1] != b'"';
                while close + 1 < end && text[close + 1] == b'"' {
                    close = quotes.next(text, close + 2, end);
                }
                if close == end {
                    return Record { problem: Some("a quote is left open"), ..record };
                }
                let cell = if is_simple {
                    Span::new(at + 1, close)
                } else {
                    let unquoter = unquoter.get_or_insert_with(csv_core::Reader::new);
                    cells.rewritten(text, &unquote(unquoter, &text[at..=close]))
                };
                cells.spans.push(cell);
                while stop < close {
                    record.inner_lines += u64::from(text[stop] == b'\n');
                    stop = stops.next(text, stop + 1, end);
                }
                if !text[close + 1..stop].iter().all(|&byte| is_blank(byte)) {
                    record.problem = Some(
                        "text follows a closing quote, so a quote may be missing or not doubled",
                    );
                }
            } else {
                let mut last = stop;
                while last > at && is_blank(text[last - 1]) {
                    last -= 1;
                }
                cells.spans.push(Span::new(at, last));
            }
            if stop == end || text[stop] == b'\n' {
                return Record { end: stop, ..record };
            }
            at = stop + 1;
        }
    }
}

fn unquote(reader: &mut csv_core::Reader, quoted: &[u8]) -> Vec<u8> {
    let mut value = vec![0; quoted.len()];
    reader.reset();
    let (.., length) = reader.read_field(quoted, &mut value);
    value.truncate(length);
    value
}

#[cfg(test)]
mod tests {
    use super::super::quotes::RecordEnds;
    use super::*;
    use proptest::prelude::*;

    fn read(text: &[u8]) -> (Vec<Vec<Vec<u8>>>, Vec<usize>) {
        let (mut next, mut at) = (at_delimiter(text, b','), 0);
        let (mut rows, mut ends) = (Vec::new(), Vec::new());
        while at < text.len() {
            let mut cells = Cells::default();
            at = next(at..text.len(), &mut cells).end + 1;
            rows.push(cells.spans.iter().map(|&span| cells.value(text, span).to_vec()).collect());
            ends.extend((at <= text.len()).then_some(at));
        }
        (rows, ends)
    }

    proptest! {
        #![proptest_config(crate::seeded(1000))]

        #[test]
        fn what_the_csv_crate_writes_is_read_back(
            rows in prop::collection::vec(prop::collection::vec("[a\",\n]{0,40}", 3), 1..6),
        ) {
            let mut writer = csv::Writer::from_writer(Vec::new());
            rows.iter().for_each(|row| writer.write_record(row).unwrap());
            let bytes = |row: Vec<String>| Vec::from_iter(row.into_iter().map(Vec::from));
            let expected = Vec::from_iter(rows.into_iter().map(bytes));
            prop_assert_eq!(read(&writer.into_inner().unwrap()).0, expected);
        }

        #[test]
        fn the_cutter_and_the_reader_agree_on_where_records_end(
            text in "[a\", \n]{0,200}\n",
            cut in 0..200usize,
        ) {
            let (head, tail) = text.as_bytes().split_at(cut.min(text.len()));
            let mut finder = RecordEnds::new(b",");
            let mut ends = finder.all(head);
            ends.extend(finder.all(tail).iter().map(|end| end + head.len()));
            prop_assert_eq!(ends, read(text.as_bytes()).1);
        }
    }
}
