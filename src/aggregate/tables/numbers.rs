//! One column of a batch, read as numbers.

use crate::spill::record::padded;
use crate::sys::simd::{self, DigitReader};
use crate::tuple::{Rows, Span};
pub use crate::value::number::MOST_PLACES;
use crate::value::number::{Decimal, read_plain};

/// The cells of a column. Those that fit are `digits / 10^places`.
#[derive(Default)]
pub struct NumberColumn {
    pub digits: Vec<i64>,
    pub places: Vec<u8>,
    /// The rows whose cells are not in those two lists, in order.
    pub gaps: Vec<usize>,
    /// Those of them that hold a number too long to fit. The others are empty, or in `bad`.
    pub long: Vec<(usize, Decimal)>,
    /// Those of them that hold something else.
    pub bad: Vec<usize>,
}

impl NumberColumn {
    pub fn read(rows: &Rows, column: usize) -> Self {
        simd::with_best_instructions(
            #[inline(always)]
            || Self::read_with(DigitReader::detect(), rows, column),
        )
    }

    #[inline(always)]
    fn read_with(reader: Option<DigitReader>, rows: &Rows, column: usize) -> Self {
        let (mut digits, mut places) = (vec![0; rows.len()], vec![0; rows.len()]);
        let (mut read, mut count, data) = (Self::default(), 0, &rows.data[..]);
        for (row, cells) in rows.iter().enumerate() {
            let cell = cells[column];
            let number = match (reader, data.get(..cell.range().end).and_then(<[u8]>::last_chunk)) {
                (Some(reader), Some(window)) if cell.len() <= 16 => reader.read(window, cell.len()),
                _ => read_long(data, cell),
            };
            if let Some(number) = number.or_else(|| read.other(row, cell.of(data))) {
                (digits[count], places[count]) = number;
                count += 1;
            }
        }
        digits.truncate(count);
        places.truncate(count);
        Self { digits, places, ..read }
    }

    #[inline(never)]
    fn other(&mut self, row: usize, text: &[u8]) -> Option<(i64, u8)> {
        if !text.is_empty() {
            if let Some(number) = read_with_exponent(text) {
                return Some(number);
            }
            match Decimal::parse(text) {
                Some(number) => self.long.push((row, number)),
                None => self.bad.push(row),
            }
        }
        self.gaps.push(row);
        None
    }
}

#[inline(never)]
fn read_long(data: &[u8], cell: Span) -> Option<(i64, u8)> {
    read_plain(data[cell.range().start..].first_chunk()?, cell.len())
}

fn read_with_exponent(text: &[u8]) -> Option<(i64, u8)> {
    let length = text.iter().position(|byte| byte | 0x20 == b'e').unwrap_or(text.len());
    let exponent: i8 = match text.get(length + 1..) {
        Some(exponent) => str::from_utf8(exponent).ok()?.parse().ok()?,
        None => 0,
    };
    let (digits, places) = read_plain(&padded(text), length)?;
    match i32::from(places) - i32::from(exponent) {
        zeros @ ..0 => Some((digits.checked_mul(10i64.checked_pow(zeros.unsigned_abs())?)?, 0)),
        places => (places <= MOST_PLACES.into()).then_some((digits, places as u8)),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::tuple::{Fields, RowsBuilder};

    proptest! {
        #![proptest_config(crate::seeded(1000))]

        #[test]
        fn a_column_holds_what_the_general_parser_reads(
            cells in prop::collection::vec(
                "[-+]?[0-9]{0,21}\\.?[0-9]{0,18}([eE][-+]?[0-9]{1,2})?|[-0-9./:é]{0,9}|-?[0-9]{0,9}\\.?[0-9]{0,8}",
                0..12,
            ),
        ) {
            let mut rows = RowsBuilder::default();
            cells.iter().for_each(|cell| rows.push(cell.as_bytes()));
            let column = NumberColumn::read(&rows.finish(&Fields::single("n")), 0);
            let mut fitting = column.digits.iter().zip(&column.places);
            for (row, cell) in cells.iter().enumerate() {
                let read = if column.gaps.contains(&row) {
                    column.long.iter().find(|(at, _)| *at == row).map(|(_, number)| number.clone())
                } else {
                    fitting.next().map(|(&digits, &places)| Decimal::new(digits.into(), places.into()))
                };
                prop_assert_eq!(column.bad.contains(&row), read.is_none() && !cell.is_empty());
                prop_assert_eq!(read, Decimal::parse(cell.as_bytes()));
            }
        }
    }
}
