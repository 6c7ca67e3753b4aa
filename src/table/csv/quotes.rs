//! Tells the delimiters and line ends that end a cell from those inside quotes.
//!
//! A quote opens a cell only at the cell's start, blanks aside. Anywhere else outside quotes it is
//! an ordinary character, as in `5" disk`.

use crate::read::Boundary;
use crate::sys::vector;
use crate::sys::vector::{Baseline, Kernel, Vector};
use crate::sys::vector::{WIDTH, ones};
use crate::table::options::Quotes;

/// How cells are separated and quoted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dialect {
    pub delimiter: u8,
    pub quotes: Quotes,
}

/// Follows the quotes through one text, from the start of a record.
#[derive(Clone, Copy)]
pub struct Quoting {
    dialect: Dialect,
    // What the bytes so far mean for the next one. Each is 0 or 1, and so the mask of that byte.
    /// Whether the cell in hand has had nothing but blanks.
    may_open: u64,
    is_quoted: u64,
    /// Whether a quote has just closed the cell, unless another follows.
    has_closed: u64,
    /// Whether a backslash has just escaped the next byte.
    is_escaped: u64,
}

/// Some of 64 bytes, as bit masks.
#[derive(Clone, Copy)]
pub struct Marks {
    /// Those that end a cell.
    pub stops: u64,
    /// Those that end a record too.
    pub record_ends: u64,
    /// Spaces and tabs outside quotes that are no stops.
    pub blanks: u64,
    /// Those that make a cell more than its text between quotes: a line end in it, a backslash that
    /// escapes, and whatever follows a closing quote without being a stop.
    pub odd: u64,
}

impl Quoting {
    pub fn new(dialect: Dialect) -> Self {
        Self { dialect, may_open: 1, is_quoted: 0, has_closed: 0, is_escaped: 0 }
    }

    pub fn is_quoted(&self) -> bool {
        self.is_quoted == 1
    }

    /// Marks the first 64 bytes of `text`, or all if there are fewer, but at least one. They follow
    /// those marked last. The bytes in `others` end a cell as the delimiter does.
    #[inline(always)]
    pub fn mark<V: Vector>(&mut self, vector: V, text: &[u8], others: &[u8]) -> Marks {
        let (bytes, last) = (vector.load_at(text, 0), WIDTH.min(text.len()) - 1);
        let present = !0 >> (WIDTH - 1 - last);
        let mut line_ends = vector.equal(bytes, b'\n');
        let mut stops = line_ends | vector.equal(bytes, self.dialect.delimiter) & present;
        for &delimiter in others {
            stops |= vector.equal(bytes, delimiter);
        }
        let mut blanks = (vector.equal(bytes, b' ') | vector.equal(bytes, b'\t')) & !stops;
        let (mut quotes, mut escapes) = (vector.equal(bytes, b'"'), 0);
        match self.dialect.quotes {
            Quotes::Csv => {}
            Quotes::None => quotes = 0,
            Quotes::Backslash => {
                escapes = escaping(vector.equal(bytes, b'\\') & !self.is_escaped);
                let plain = !((escapes << 1 | self.is_escaped) & present);
                self.is_escaped = escapes >> last & 1;
                (line_ends, stops) = (line_ends & plain, stops & plain);
                (blanks, quotes) = (blanks & plain, quotes & plain);
            }
        }

        // Adding carries the bit at a cell's start over its blanks, to its first character.
        let (carried, overflows) = (stops << 1 | self.may_open).overflowing_add(blanks);
        self.may_open = u64::from(overflows) | stops >> 63;
        let firsts = carried & !blanks;
        let mut quoted = vector.parities(quotes) ^ self.is_quoted.wrapping_neg();
        loop {
            let closing = quotes & !quoted;
            let after_closing = closing << 1 | self.has_closed;
            let ordinary = quotes & quoted & !(firsts | after_closing);
            if ordinary == 0 {
                (self.is_quoted, self.has_closed) = (quoted >> 63, closing >> last & 1);
                return Marks {
                    stops: stops & !quoted,
                    record_ends: line_ends & !quoted,
                    blanks: blanks & !quoted & present,
                    odd: line_ends & quoted | after_closing & present & !stops | escapes,
                };
            }
            // Only the first is sure to be ordinary, since the rest depend on it.
            let first = ordinary & ordinary.wrapping_neg();
            (quotes, quoted) = (quotes ^ first, quoted ^ first.wrapping_neg());
        }
    }

    /// The position of each byte that ends a cell, where those in `others` do so too.
    pub fn stops(&mut self, text: &[u8], others: &[u8]) -> impl Iterator<Item = usize> {
        (0..text.len()).step_by(WIDTH).flat_map(move |at| {
            ones(self.mark(Baseline, &text[at..], others).stops).map(move |bit| at + bit)
        })
    }

    /// The length of the record that `text` begins with, if it is all there.
    pub fn record_length(mut self, text: &[u8], others: &[u8]) -> Option<usize> {
        self.stops(text, others).find(|&at| text[at] == b'\n').map(|at| at + 1)
    }

    /// A late place in `text` that is sure to be outside quotes, and the state there.
    fn shortcut(&self, text: &[u8]) -> Option<(usize, Self)> {
        let Dialect { delimiter, quotes } = self.dialect;
        let (line_end, fresh) = (memchr::memrchr(b'\n', text)?, Self::new(self.dialect));
        let mut earlier = match quotes {
            Quotes::None => return Some((line_end, fresh)),
            Quotes::Backslash => return None,
            Quotes::Csv => memchr::memrchr_iter(b'"', &text[..line_end]).take(100).peekable(),
        };
        if earlier.peek().is_none() {
            return (!self.is_quoted()).then_some((line_end, fresh));
        }
        // A lone quote after an ordinary character either closes a cell or is ordinary itself.
        let is_ordinary = |byte| byte != delimiter && !b"\" \t\n".contains(&byte);
        let at = earlier.find(|&at| at > 0 && is_ordinary(text[at - 1]) && text[at + 1] != b'"')?;
        Some((at + 1, Self { may_open: 0, ..fresh }))
    }
}

/// The backslashes that are not escaped themselves.
#[inline(always)]
fn escaping(mut backslashes: u64) -> u64 {
    let mut escapes = 0;
    while backslashes != 0 {
        let first = backslashes & backslashes.wrapping_neg();
        escapes |= first;
        backslashes &= !(first | first << 1);
    }
    escapes
}

impl Boundary for Quoting {
    fn piece(&self) -> &'static str {
        if self.is_quoted() { "a quote is left open, or its record" } else { "a record" }
    }

    /// This runs on the source's thread, so it follows the quotes of only the last rows if it can.
    fn last_cut(&mut self, bytes: &[u8]) -> Option<usize> {
        if let Some((from, quoting)) = self.shortcut(bytes)
            && let (Some(cut), after) = vector::run(LastRecordEnd(quoting, &bytes[from..]))
        {
            *self = after;
            return Some(from + cut);
        }
        let (cut, after) = vector::run(LastRecordEnd(*self, bytes));
        *self = after;
        cut
    }
}

struct LastRecordEnd<'a>(Quoting, &'a [u8]);

impl Kernel for LastRecordEnd<'_> {
    type Output = (Option<usize>, Quoting);

    #[inline(always)]
    fn run<V: Vector>(self, vector: V) -> Self::Output {
        let (Self(mut quoting, text), mut last) = (self, (0, 0));
        for at in (0..text.len()).step_by(WIDTH) {
            let ends = quoting.mark(vector, &text[at..], &[]).record_ends;
            last = std::hint::select_unpredictable(ends == 0, last, (at, ends));
        }
        (last.1.checked_ilog2().map(|bit| last.0 + bit as usize + 1), quoting)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    fn stops_byte_by_byte(text: &[u8], Dialect { delimiter, quotes }: Dialect) -> Vec<usize> {
        let (mut may_open, mut is_quoted, mut stops) = (true, false, Vec::new());
        let mut bytes = text.iter().enumerate();
        while let Some((at, &byte)) = bytes.next() {
            if byte == b'\\' && quotes == Quotes::Backslash {
                bytes.next();
                may_open = false;
            } else if byte == b'"' && quotes != Quotes::None && (may_open || is_quoted) {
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
        #![proptest_config(crate::seeded(4000))]

        #[test]
        fn the_masks_find_the_stops_that_a_loop_finds_wherever_the_text_is_cut(
            text in "[a, \n]{0,70}[a\", \t\n\\\\]{0,150} {0,70}[a\", \n]{0,50}",
            delimiter in prop::sample::select(&b", \t"[..]),
            quotes in prop::sample::select(&[Quotes::Csv, Quotes::None, Quotes::Backslash][..]),
            cut in 0..270usize,
        ) {
            let (text, dialect) = (text.as_bytes(), Dialect { delimiter, quotes });
            let (head, tail) = text.split_at(cut.min(text.len()));
            let mut quoting = Quoting::new(dialect);
            let mut stops = Vec::from_iter(quoting.stops(head, &[]));
            stops.extend(quoting.stops(tail, &[]).map(|at| head.len() + at));
            let expected = stops_byte_by_byte(text, dialect);
            prop_assert_eq!(&stops, &expected);

            let last = expected.into_iter().rfind(|&at| text[at] == b'\n');
            let mut quoting = Quoting::new(dialect);
            let in_head = quoting.last_cut(head);
            let cut = quoting.last_cut(tail).map(|at| head.len() + at).or(in_head);
            prop_assert_eq!(cut, last.map(|at| at + 1));
        }
    }
}
