//! One column of a batch, read as numbers.

use crate::spill::record::padded;
use crate::tuple::Rows;
use crate::tuple::number::Decimal;

/// The most decimal places of a number that is held as an integer.
pub const MOST_PLACES: u8 = 24;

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
    #[inline(always)]
    pub fn read(rows: &Rows, column: usize) -> Self {
        let (mut digits, mut places) = (vec![0; rows.len()], vec![0; rows.len()]);
        let (mut read, mut count, data) = (Self::default(), 0, &rows.data[..]);
        for (row, cell) in rows.cells.iter().skip(column).step_by(rows.width()).enumerate() {
            let window = data.get(cell.range().start..).and_then(<[u8]>::first_chunk);
            let number = window.and_then(|window| read_plain(window, cell.len()));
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

/// Enough that eight bytes can be loaded from anywhere in the longest plain number.
const WINDOW: usize = 40;
const POWERS: [u64; 9] = [1, 10, 100, 1000, 10_000, 100_000, 1_000_000, 10_000_000, 100_000_000];

/// Reads a number like `-12.5` from the first `length` bytes.
#[inline(always)]
fn read_plain(window: &[u8; WINDOW], length: usize) -> Option<(i64, u8)> {
    if length.wrapping_sub(1) > usize::from(MOST_PLACES) {
        return None;
    }
    let sign = usize::from(window[0] == b'-');
    let (mut value, mut end) = read_digits(window, sign, length, 0)?;
    let (mut digits, mut places) = (end - sign, 0);
    if end < length && window[end % 32] == b'.' {
        let point = end + 1;
        (value, end) = read_digits(window, point, length, value)?;
        places = end - point;
        digits += places;
    }
    let value = i64::try_from(value).ok()?;
    (end == length && digits > 0).then_some(((value ^ -(sign as i64)) + sign as i64, places as u8))
}

/// Appends the digits from `at` to `value`, eight at a time, and says where they end.
#[inline(always)]
fn read_digits(
    window: &[u8; WINDOW],
    mut at: usize,
    length: usize,
    mut value: u64,
) -> Option<(u64, usize)> {
    const EACH: u64 = u64::MAX / 0xFF;
    loop {
        let word = u64::from_le_bytes(*window[at % 32..].first_chunk()?) ^ (EACH * 0x30);
        let others = (word.wrapping_add(EACH * 0x76) | word) & (EACH * 0x80);
        let count = (others.trailing_zeros() as usize / 8).min(length - at);
        // The digits go to the top, and are then added up in pairs, in fours and in eights.
        let word = word << (32 - 4 * count) << (32 - 4 * count);
        let word = word.wrapping_mul(10 << 8 | 1) >> 8 & 0x00FF_00FF_00FF_00FF;
        let word = word.wrapping_mul(100 << 16 | 1) >> 16 & 0x0000_FFFF_0000_FFFF;
        let word = word.wrapping_mul(10_000 << 32 | 1) >> 32;
        value = value.checked_mul(POWERS[count])?.checked_add(word)?;
        at += count;
        if count < 8 {
            return Some((value, at));
        }
    }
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
                "[-+]?[0-9]{0,21}\\.?[0-9]{0,18}([eE][-+]?[0-9]{1,2})?|[-0-9./:é]{0,9}|-?[0-9]{1,3}",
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
