//! Finds where every cell of a text ends, in one pass that has no branch for a cell.

use std::ops::Range;

use super::quotes::{Dialect, Marks, Quoting};
use crate::sys::vector;
use crate::sys::vector::WIDTH;
use crate::sys::vector::{Kernel, Vector};
use crate::table::options::Quotes;

/// What separates cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Separator {
    Delimiter(Dialect),
    /// Runs of spaces and tabs. Each blank is a stop, and one that ends an empty cell is odd.
    Blanks,
}

/// Room for an [`Index`], which a task keeps from batch to batch.
#[derive(Clone, Default)]
pub struct IndexBuffers {
    starts: Vec<u32>,
    odd: Vec<u32>,
}

/// Where the cells of some whole records lie.
#[derive(Debug, PartialEq, Eq)]
pub struct Index<'a> {
    /// Where each cell starts, and then where one more would. A cell ends a byte before the next.
    pub starts: &'a [u32],
    /// The position of each odd byte (see [`Marks`]).
    pub odd: &'a [u32],
    pub records: usize,
    pub has_quotes: bool,
    /// Whether any cell has blanks around it.
    pub has_padding: bool,
    /// Whether the text ends inside quotes, as a message may.
    pub is_open: bool,
}

impl IndexBuffers {
    /// Indexes a part of `text`. Its end is the end of a record, with or without a line end.
    pub fn index(&mut self, text: &[u8], part: Range<usize>, separator: Separator) -> Index<'_> {
        vector::run(Indexing {
            buffers: self,
            text: &text[..part.end],
            from: part.start,
            separator,
        })
    }
}

struct Indexing<'a, 'b> {
    buffers: &'a mut IndexBuffers,
    text: &'b [u8],
    from: usize,
    separator: Separator,
}

impl<'a> Kernel for Indexing<'a, '_> {
    type Output = Index<'a>;

    #[inline(always)]
    fn run<V: Vector>(self, vector: V) -> Index<'a> {
        let Self { buffers, text, from, separator } = self;
        room(&mut buffers.starts, 0)[0] = from as u32;
        let mut found = Indexer { cells: 1, after_stop: 1, ..Indexer::default() };
        let (mut has_quotes, mut is_open) = (false, false);
        match separator {
            Separator::Blanks => {
                for (at, bytes) in (from..).step_by(WIDTH).zip(text[from..].chunks(WIDTH)) {
                    found.add(vector, buffers, at, mark_blanks(vector, bytes, found.after_stop));
                }
            }
            Separator::Delimiter(dialect) => {
                if dialect.quotes != Quotes::Backslash {
                    found.until_quote(vector, buffers, text, dialect.delimiter);
                }
                // Quotes are followed from the start of the cell in hand.
                let from = buffers.starts[found.cells - 1] as usize;
                (found.after_stop, found.after_blank) = (1, 0);
                has_quotes = dialect.quotes != Quotes::None && text[from..].contains(&b'"');
                // The usual style gets a copy of the loop that has nothing of the others.
                is_open = if dialect.quotes == Quotes::Csv {
                    found.quoted(vector, buffers, text, Dialect { quotes: Quotes::Csv, ..dialect })
                } else {
                    found.quoted(vector, buffers, text, dialect)
                };
            }
        }
        let Indexer { mut cells, odds, mut records, padding, .. } = found;
        if buffers.starts[cells - 1] as usize != text.len() || text.last() != Some(&b'\n') {
            room(&mut buffers.starts, cells)[0] = text.len() as u32 + 1;
            (cells, records) = (cells + 1, records + 1);
        }
        let has_padding = padding != 0 || matches!(text, [.., b' ' | b'\t']);
        let (starts, odd) = (&buffers.starts[..cells], &buffers.odd[..odds]);
        Index { starts, odd, records, has_quotes, has_padding, is_open }
    }
}

/// How much has been written to the buffers, and what the last byte was.
#[derive(Default)]
struct Indexer {
    cells: usize,
    odds: usize,
    records: usize,
    /// Any bit that is set stands for a blank next to a stop.
    padding: u64,
    after_stop: u64,
    after_blank: u64,
}

impl Indexer {
    /// Goes on for as long as there are 64 bytes with no quote.
    #[inline(always)]
    fn until_quote<V: Vector>(
        &mut self,
        vector: V,
        buffers: &mut IndexBuffers,
        text: &[u8],
        delimiter: u8,
    ) {
        let mut at = buffers.starts[0] as usize;
        for bytes in text[at..].as_chunks().0 {
            let bytes = vector.load(bytes);
            if vector.equal(bytes, b'"') != 0 {
                break;
            }
            let record_ends = vector.equal(bytes, b'\n');
            let stops = record_ends | vector.equal(bytes, delimiter);
            let blanks = (vector.equal(bytes, b' ') | vector.equal(bytes, b'\t')) & !stops;
            self.add(vector, buffers, at, Marks { stops, record_ends, blanks, odd: 0 });
            at += WIDTH;
        }
    }

    /// Goes on to the end, and says whether that is inside quotes.
    #[inline(always)]
    fn quoted<V: Vector>(
        &mut self,
        vector: V,
        buffers: &mut IndexBuffers,
        text: &[u8],
        dialect: Dialect,
    ) -> bool {
        let (mut at, mut quoting) =
            (buffers.starts[self.cells - 1] as usize, Quoting::new(dialect));
        let (whole, rest) = text[at..].as_chunks::<WIDTH>();
        for bytes in whole {
            self.add(vector, buffers, at, quoting.mark(vector, bytes, &[]));
            at += WIDTH;
        }
        if !rest.is_empty() {
            self.add(vector, buffers, at, quoting.mark(vector, rest, &[]));
        }
        quoting.is_quoted()
    }

    #[inline(always)]
    fn add<V: Vector>(&mut self, vector: V, buffers: &mut IndexBuffers, at: usize, marks: Marks) {
        let Marks { stops, record_ends, blanks, odd } = marks;
        vector.write_positions(stops, at as u32 + 1, room(&mut buffers.starts, self.cells));
        self.cells += stops.count_ones() as usize;
        self.records += record_ends.count_ones() as usize;
        if odd != 0 {
            vector.write_positions(odd, at as u32, room(&mut buffers.odd, self.odds));
            self.odds += odd.count_ones() as usize;
        }
        self.padding |= blanks & (stops << 1 | self.after_stop);
        self.padding |= stops & (blanks << 1 | self.after_blank);
        (self.after_stop, self.after_blank) = (stops >> 63, blanks >> 63);
    }
}

#[inline(always)]
fn mark_blanks<V: Vector>(vector: V, text: &[u8], after_stop: u64) -> Marks {
    let (bytes, present) = (vector.load_at(text, 0), !0 >> (WIDTH - text.len()));
    let record_ends = vector.equal(bytes, b'\n');
    let stops = (record_ends | vector.equal(bytes, b' ') | vector.equal(bytes, b'\t')) & present;
    Marks { stops, record_ends, blanks: 0, odd: stops & (stops << 1 | after_stop) }
}

/// The 64 slots from `at`, for which the buffer grows if it must.
#[inline(always)]
fn room(buffer: &mut Vec<u32>, at: usize) -> &mut [u32; WIDTH] {
    while buffer.len().saturating_sub(at) < WIDTH {
        grow(buffer);
    }
    &mut buffer[at..][..WIDTH].as_chunks_mut().0[0]
}

#[cold]
#[inline(never)]
fn grow(buffer: &mut Vec<u32>) {
    buffer.resize(buffer.len() + buffer.len() / 4 + 4 * WIDTH, 0);
}
