//! Looks through the text of a head, without parsing it, for what could change how a cell is read.
//!
//! It may find what is not there, which only costs a closer look. It misses no decimal comma, no
//! number grouped by dots, no date that begins with its day or its month, and no `$`, `£` or `€`.

use crate::sys::vector::WIDTH;
use crate::sys::vector::{self, Kernel, Vector};
use crate::table::csv::index::Separator;
use crate::table::options::Quotes;
use crate::table::spec::Syntax;

#[derive(Clone, Copy)]
pub struct Skim {
    /// The delimiter, if the table has CSV's quoting.
    delimiter: Option<u8>,
    pub rows_left: usize,
    /// Whether it has any of those, or quoting that cannot be followed at a glance.
    pub is_unusual: bool,
    /// Whether it has something like `1.200`.
    pub has_three_decimals: bool,
}

impl Skim {
    /// It stops after so many `rows`.
    pub fn new(syntax: &Syntax, rows: usize) -> Self {
        let delimiter = match syntax {
            Syntax::Separated(Separator::Delimiter(dialect)) if dialect.quotes == Quotes::Csv => {
                Some(dialect.delimiter)
            }
            _ => None,
        };
        // Such records are not lines.
        let is_unusual = matches!(syntax, Syntax::JsonItems);
        Self { delimiter, rows_left: rows, is_unusual, has_three_decimals: false }
    }

    /// Takes whole records.
    pub fn add(&mut self, text: &[u8]) {
        *self = vector::run(Skimming(*self, text));
    }
}

struct Skimming<'a>(Skim, &'a [u8]);

/// The bytes of one kind among these 64, and among the 64 before.
#[derive(Clone, Copy, Default)]
struct ByteKind {
    now: u64,
    earlier: u64,
}

impl ByteKind {
    #[inline(always)]
    fn then(self, now: u64) -> Self {
        Self { now, earlier: self.now }
    }

    /// The bytes that come so many after one of them.
    #[inline(always)]
    fn after(self, bytes: u32) -> u64 {
        self.now << bytes | self.earlier >> (64 - bytes)
    }
}

impl Kernel for Skimming<'_> {
    type Output = Skim;

    #[inline(always)]
    fn run<V: Vector>(self, vector: V) -> Skim {
        let Self(mut skim, text) = self;
        let [mut digits, mut commas, mut dots, mut joins, mut ends, mut stops, mut signs] =
            [ByteKind::default(); 7];
        (ends.now, stops.now) = (1 << 63, 1 << 63);
        let (mut at, mut in_quotes, mut unusual, mut threes) = (0, 0, 0, 0);
        while at < text.len() && skim.rows_left > 0 && !skim.is_unusual {
            let bytes = vector.load_at(text, at);
            let (line_ends, mut in_cells) = (vector.equal(bytes, b'\n'), vector.equal(bytes, b','));
            let mut quoted = 0;
            if let Some(delimiter) = skim.delimiter {
                let quotes = vector.equal(bytes, b'"');
                let delimiters =
                    if delimiter == b',' { in_cells } else { vector.equal(bytes, delimiter) };
                stops = stops.then(delimiters | line_ends | quotes);
                if quotes | in_quotes != 0 {
                    quoted = vector.parities(quotes) ^ in_quotes;
                    in_quotes = 0u64.wrapping_sub(quoted >> 63);
                    unusual |= quotes & quoted & !stops.after(1);
                }
                in_cells &= quoted | !delimiters;
            }
            (ends, commas) = (ends.then(line_ends & !quoted), commas.then(in_cells));
            digits = digits.then(vector.between(bytes, b'0', b'9'));
            dots = dots.then(vector.equal(bytes, b'.'));
            unusual |= digits.now & commas.after(1) | vector.equal(bytes, b'$');
            // `£` ends with the bytes C2 A3, and `€` with 82 AC.
            signs = signs.then(vector.equal(bytes, 0xC2) | vector.equal(bytes, 0x82));
            if signs.now | signs.earlier != 0 {
                unusual |= signs.after(1) & (vector.equal(bytes, 0xA3) | vector.equal(bytes, 0xAC));
            }
            if dots.now | dots.earlier != 0 {
                let three = dots.after(4) & digits.after(3) & digits.after(2) & digits.after(1);
                unusual |= three & dots.now;
                threes |= three & !digits.now;
            }
            // Two dashes or slashes among digits, but for those that follow a year.
            joins = joins.then(vector.between(bytes, b'-', b'/') & !dots.now);
            if joins.now | joins.earlier != 0 {
                let second = joins.after(1) & digits.after(2) & (joins.after(3) | joins.after(4));
                let has_year_first = digits.after(5) & digits.after(6) & digits.after(7);
                unusual |= second & digits.now & !has_year_first;
            }
            let rows = (ends.now & !ends.after(1)).count_ones() as usize;
            (skim.rows_left, at) = (skim.rows_left.saturating_sub(rows), at + WIDTH);
            skim.is_unusual = unusual != 0;
        }
        skim.has_three_decimals |= threes != 0;
        skim
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::table::csv::quotes::Dialect;

    fn skim(text: &str) -> Skim {
        let dialect = Dialect { delimiter: b',', quotes: Quotes::Csv };
        let mut skim = Skim::new(&Syntax::Separated(Separator::Delimiter(dialect)), 1000);
        skim.add(text.as_bytes());
        skim
    }

    proptest! {
        #![proptest_config(crate::seeded(500))]

        #[test]
        fn a_cell_is_found_wherever_it_lies(before in "([a-z0-9]{1,9},|\"a,\n\",){0,20}") {
            for cell in ["\"19,90\"", "1.200.000", "1/3/26", "13/03/2026", "1-12-2026", "$5", "£5", "5 €", "5\" pipe"] {
                prop_assert!(skim(&format!("{before}{cell}\n")).is_unusual, "{}", cell);
            }
            let clean = skim(&format!("{before}-1.2345,2026-03-01T10:00:00-05:00,7\n\n"));
            prop_assert!(!clean.is_unusual && !clean.has_three_decimals && clean.rows_left == 999);
            let grouped = skim(&format!("{before}1.200\n"));
            prop_assert!(grouped.has_three_decimals);
        }
    }
}
