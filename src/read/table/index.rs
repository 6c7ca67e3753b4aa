//! Finds where every cell of a text ends, in one pass that has no branch for a cell.

use std::ops::Range;

use super::quotes::{Dialect, Marks, Quoting};
use crate::sys::simd::WIDTH;
use crate::sys::vector::{self, Kernel, Vector};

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
        let Self { buffers: IndexBuffers { starts, odd }, text, from, separator } = self;
        let mut quoting = match separator {
            Separator::Delimiter(dialect) => Some(Quoting::new(dialect)),
            Separator::Blanks => None,
        };
        room(starts, 0)[0] = from as u32;
        let (mut cells, mut odds, mut records) = (1, 0, 0);
        let (mut after_stop, mut after_blank, mut padding) = (1, 0, 0);
        for at in (from..text.len()).step_by(WIDTH) {
            let marks = match &mut quoting {
                Some(quoting) => quoting.mark(vector, text, at, &[]),
                None => mark_blanks(vector, text, at, after_stop),
            };
            vector.write_positions(marks.stops, at as u32 + 1, room(starts, cells));
            cells += marks.stops.count_ones() as usize;
            records += marks.record_ends.count_ones() as usize;
            if marks.odd != 0 {
                vector.write_positions(marks.odd, at as u32, room(odd, odds));
                odds += marks.odd.count_ones() as usize;
            }
            let blanks = marks.blanks & !0 >> WIDTH.saturating_sub(text.len() - at);
            padding |= blanks & (marks.stops << 1 | after_stop);
            padding |= marks.stops & (blanks << 1 | after_blank);
            (after_stop, after_blank) = (marks.stops >> 63, blanks >> 63);
        }
        if starts[cells - 1] as usize != text.len() || text.last() != Some(&b'\n') {
            room(starts, cells)[0] = text.len() as u32 + 1;
            (cells, records) = (cells + 1, records + 1);
            padding |= u64::from(matches!(text, [.., b' ' | b'\t']));
        }
        Index {
            starts: &starts[..cells],
            odd: &odd[..odds],
            records,
            has_quotes: quoting.is_some_and(|quoting| quoting.has_met_quote),
            has_padding: padding != 0,
            is_open: quoting.is_some_and(|quoting| quoting.is_quoted),
        }
    }
}

#[inline(always)]
fn mark_blanks<V: Vector>(vector: V, text: &[u8], at: usize, after_stop: u64) -> Marks {
    let (bytes, present) = (vector.load_at(text, at), !0 >> WIDTH.saturating_sub(text.len() - at));
    let record_ends = vector.equal(bytes, b'\n');
    let stops = (record_ends | vector.equal(bytes, b' ') | vector.equal(bytes, b'\t')) & present;
    Marks { stops, record_ends, blanks: 0, odd: stops & (stops << 1 | after_stop) }
}

/// The 64 slots from `at`, for which the buffer grows if it must.
#[inline(always)]
fn room(buffer: &mut Vec<u32>, at: usize) -> &mut [u32; WIDTH] {
    if buffer.len() < at + WIDTH {
        grow(buffer, at);
    }
    &mut buffer[at..at + WIDTH].as_chunks_mut().0[0]
}

#[cold]
fn grow(buffer: &mut Vec<u32>, at: usize) {
    buffer.resize(at + at / 4 + 4 * WIDTH, 0);
}
