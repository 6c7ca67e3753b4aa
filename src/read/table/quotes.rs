//! Tells the delimiters and line ends that end a cell from those inside quotes.
//!
//! A quote opens a cell only at the cell's start, blanks aside. Anywhere else outside quotes it is
//! an ordinary character, as in `5" disk`.

use crate::read::Boundary;
use crate::sys::simd::{Block, WIDTH, ones};

/// Follows the quotes through one text, from the start of a record.
#[derive(Clone)]
pub struct Quoting {
    /// None for a format that has no quoting either.
    delimiters: Vec<u8>,
    before: Before,
}

/// What the bytes so far mean for the next one.
#[derive(Clone, Copy, Default)]
struct Before {
    /// Whether the cell has had anything but blanks.
    has_begun: bool,
    is_quoted: bool,
    /// Whether a quote has just closed the cell, unless another follows.
    has_closed: bool,
}

/// Some of 64 bytes, as bit masks.
#[derive(Clone, Copy, Default)]
pub struct Marks {
    /// Those that end a cell.
    pub stops: u64,
    /// Those that end a record too.
    pub record_ends: u64,
    /// Those that make a quoted cell more than its text: a line end in it, and whatever follows a
    /// closing quote without being a stop.
    pub odd: u64,
}

impl Quoting {
    pub fn new(delimiters: &[u8]) -> Self {
        Self { delimiters: delimiters.to_vec(), before: Before::default() }
    }

    /// Goes back to the start of a record.
    pub fn restart(&mut self) {
        self.before = Before::default();
    }

    /// Marks the bytes from `at`, of which there is at least one. They follow those marked last.
    #[inline(always)]
    pub fn mark(&mut self, bytes: &[u8], at: usize) -> Marks {
        let (block, last) = (Block::load(bytes, at, b' '), WIDTH.min(bytes.len() - at) - 1);
        let of = |byte| block.mask(|lanes| lanes.is(byte));
        let (present, line_ends) = (!0 >> (WIDTH - 1 - last), of(b'\n'));
        let stops = present & self.delimiters.iter().fold(line_ends, |bits, &byte| bits | of(byte));
        let blanks = block.mask(|lanes| lanes.is(b' ').or(lanes.is(b'\t'))) & !stops;
        let Before { has_begun, is_quoted, has_closed } = self.before;

        // Adding carries the bit at a cell's start over its blanks, to its first character.
        let (carried, overflows) = (stops << 1 | u64::from(!has_begun)).overflowing_add(blanks);
        let firsts = carried & !blanks;
        let mut quotes = if self.delimiters.is_empty() { 0 } else { of(b'"') };
        loop {
            let quoted = parities(quotes) ^ u64::from(is_quoted).wrapping_neg();
            let closing = quotes & !quoted;
            let after_closing = closing << 1 | u64::from(has_closed);
            let ordinary = quotes & quoted & !(firsts | after_closing);
            if ordinary == 0 {
                self.before = Before {
                    has_begun: !overflows && stops >> 63 == 0,
                    is_quoted: quoted >> 63 == 1,
                    has_closed: closing >> last & 1 == 1,
                };
                return Marks {
                    stops: stops & !quoted,
                    record_ends: line_ends & !quoted,
                    odd: line_ends & quoted | after_closing & present & !stops,
                };
            }
            // Only the first is sure to be ordinary, since the rest depend on it.
            quotes ^= 1 << ordinary.trailing_zeros();
        }
    }

    /// The position of each byte that ends a cell.
    pub fn stops(&mut self, bytes: &[u8]) -> impl Iterator<Item = usize> {
        let blocks = (0..bytes.len()).step_by(WIDTH);
        blocks.flat_map(move |at| ones(self.mark(bytes, at).stops).map(move |bit| at + bit))
    }

    /// The position after each record.
    pub fn record_ends(&mut self, bytes: &[u8]) -> Vec<usize> {
        self.stops(bytes).filter(|&at| bytes[at] == b'\n').map(|at| at + 1).collect()
    }
}

/// For each bit, whether an odd number are set up to and including it.
#[inline(always)]
fn parities(bits: u64) -> u64 {
    [1, 2, 4, 8, 16, 32].iter().fold(bits, |bits, shift| bits ^ bits << shift)
}

impl Boundary for Quoting {
    fn piece(&self) -> &'static str {
        if self.before.is_quoted { "a quote is left open, or its record" } else { "a record" }
    }

    fn last_cut(&mut self, bytes: &[u8]) -> Option<usize> {
        if self.delimiters.is_empty() {
            return memchr::memrchr(b'\n', bytes).map(|at| at + 1);
        }
        let mut last = (0, 0);
        for at in (0..bytes.len()).step_by(WIDTH) {
            let ends = self.mark(bytes, at).record_ends;
            last = std::hint::select_unpredictable(ends == 0, last, (at, ends));
        }
        last.1.checked_ilog2().map(|bit| last.0 + bit as usize + 1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    fn stops_byte_by_byte(text: &[u8], delimiter: u8) -> Vec<usize> {
        let (mut may_open, mut is_quoted, mut stops) = (true, false, Vec::new());
        for (at, &byte) in text.iter().enumerate() {
            if byte == b'"' && (may_open || is_quoted) {
                (may_open, is_quoted) = (true, !is_quoted);
            } else if !is_quoted && (byte == delimiter || byte == b'\n') {
                stops.push(at);
                may_open = true;
            } else {
                may_open &= matches!(byte, b' ' | b'\t') && !text[..at].ends_with(b"\"");
            }
        }
        stops
    }

    proptest! {
        #![proptest_config(crate::seeded(2000))]

        #[test]
        fn the_masks_find_the_stops_that_a_loop_finds_wherever_the_text_is_cut(
            text in "[a\", \t\n]{0,150} {0,70}[a\", \n]{0,50}",
            delimiter in prop::sample::select(&b", \t"[..]),
            cut in 0..270usize,
        ) {
            let (head, tail) = text.as_bytes().split_at(cut.min(text.len()));
            let mut quoting = Quoting::new(&[delimiter]);
            let mut stops = Vec::from_iter(quoting.stops(head));
            stops.extend(quoting.stops(tail).map(|at| head.len() + at));
            let expected = stops_byte_by_byte(text.as_bytes(), delimiter);
            prop_assert_eq!(&stops, &expected);

            let last = expected.into_iter().rfind(|&at| text.as_bytes()[at] == b'\n');
            let cut = Quoting::new(&[delimiter]).last_cut(text.as_bytes());
            prop_assert_eq!(cut, last.map(|at| at + 1));
        }
    }
}
