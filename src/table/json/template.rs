//! Reads a line that differs from an earlier record only in its values, as most lines do.
//!
//! All that lies between two values (punctuation, white space and keys) is compared as one piece.
//! If every piece is the same and every value is valid, so is the record, and its keys mean the same.

use std::ops::Range;

use super::strings::Value;
use super::walk::{Walk, ignore};

/// A valid record of the same batch, with its values cut out.
#[derive(Default)]
pub struct Template {
    /// What comes before each value, and last what follows them all.
    pieces: Vec<Literal>,
    /// The values of the line that was read last.
    pub values: Vec<Value>,
}

struct Literal {
    range: Range<usize>,
    /// Its first 16 bytes, and which of those it has.
    head: u128,
    mask: u128,
}

impl Template {
    /// Takes the record at `record` as the model. `values` are where those stand in it, in order.
    pub fn learn(&mut self, text: &[u8], record: Range<usize>, values: &[Range<usize>]) {
        let starts = std::iter::once(record.start).chain(values.iter().map(|value| value.end));
        let ends = values.iter().map(|value| value.start).chain([record.end]);
        self.pieces.clear();
        self.pieces.extend(starts.zip(ends).map(|(start, end)| {
            let (length, mut head) = (16.min(end - start), [0; 16]);
            head[..length].copy_from_slice(&text[start..start + length]);
            let mask = u128::MAX.unbounded_shr(128 - 8 * length as u32);
            Literal { range: start..end, head: u128::from_le_bytes(head), mask }
        }));
        self.values.resize(values.len(), Value::default());
    }

    /// Reads the line that `rest` begins with, if it fits, and gives the position of its end.
    #[inline]
    pub fn read(&mut self, text: &[u8], rest: Range<usize>) -> Option<usize> {
        let (last, pieces) = self.pieces.split_last()?;
        let (mut path, mut at) = (Vec::new(), rest.start);
        for (piece, value) in pieces.iter().zip(&mut self.values) {
            let start = piece.end_if_at(text, at)?;
            let first = *text.get(start)?;
            let mut walk = Walk::new(text, start..rest.end, &mut path, ignore);
            *value = walk.value().ok()?;
            at = walk.at;
            // The walk would pass over line ends.
            if first <= b' ' || (first == b'[' && text[start..at].contains(&b'\n')) {
                return None;
            }
        }
        let end = last.end_if_at(text, at)?;
        (end == rest.end || (end < rest.end && text[end] == b'\n')).then_some(end)
    }
}

impl Literal {
    /// Where it ends, if it stands at `at`.
    #[inline(always)]
    fn end_if_at(&self, text: &[u8], at: usize) -> Option<usize> {
        let end = at + (self.range.end - self.range.start);
        let is_same = match text.get(at..at + 16).and_then(<[u8]>::first_chunk) {
            Some(head) if end <= at + 16 => u128::from_le_bytes(*head) & self.mask == self.head,
            _ => text.get(at..end)? == &text[self.range.clone()],
        };
        is_same.then_some(end)
    }
}
