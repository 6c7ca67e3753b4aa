//! Reads and writes the usual numbers, such as `-12.5`, many digits at a time.

use std::ops::Range;

use super::syntax::MOST_PLACES;
use super::written::DecimalMark;
use crate::sys::vector::DigitReader;

/// Enough that eight bytes can be loaded from anywhere in the longest plain number.
const WINDOW: usize = 40;
const POWERS: [u64; 9] = [1, 10, 100, 1000, 10_000, 100_000, 1_000_000, 10_000_000, 100_000_000];

/// Reads the cells of one column that are only digits, after any minus and around its decimal mark.
/// For any other cell, its caller asks [`Notation`](crate::value::Notation).
#[derive(Clone, Copy)]
pub struct PlainReader {
    digits: Option<DigitReader>,
    mark: DecimalMark,
}

impl PlainReader {
    /// One for use anywhere.
    #[inline(always)]
    pub fn new(mark: DecimalMark) -> Self {
        Self { digits: None, mark }
    }

    /// A faster one, for use within [`crate::sys::vector::with_best_instructions`].
    #[inline(always)]
    pub fn wide(mark: DecimalMark) -> Self {
        Self { digits: DigitReader::detect(), mark }
    }

    /// The digits and the decimal places of the cell that lies at `cell` in `data`.
    #[inline(always)]
    pub fn read(self, data: &[u8], cell: Range<usize>) -> Option<(i64, u8)> {
        let has_comma = self.mark == DecimalMark::Comma;
        let number = match (self.digits, data.get(..cell.end).and_then(<[u8]>::last_chunk)) {
            (Some(digits), Some(window)) if cell.len() <= 16 && has_comma => {
                digits.read(&with_marks_swapped(window), cell.len())
            }
            (Some(digits), Some(window)) if cell.len() <= 16 => digits.read(window, cell.len()),
            _ => read_long(&data[cell.start..], cell.len(), has_comma),
        }?;
        let may_be_grouped = matches!(self.mark, DecimalMark::Suspect | DecimalMark::InDoubt);
        (!may_be_grouped || number.1 != 3).then_some(number)
    }
}

/// Reads a cell such as `1.234,50`, which is only digits in groups of three, in a column whose mark
/// is known. It spares most grouped numbers the general way.
#[inline]
pub fn read_grouped(cell: &[u8], mark: DecimalMark) -> Option<(i64, u8)> {
    let (point, separator) = match mark {
        DecimalMark::Point => (b'.', b','),
        DecimalMark::Comma => (b',', b'.'),
        _ => return None,
    };
    let body = cell.strip_prefix(b"-").unwrap_or(cell);
    let append = |value: i64, digits: &[u8]| {
        let add = |value, digit: &u8| {
            digit.is_ascii_digit().then(|| value * 10 + i64::from(digit - b'0'))
        };
        digits.iter().try_fold(value, add)
    };
    let lead = body.iter().take(4).position(|&byte| byte == separator)?;
    if lead == 0 || body[0] == b'0' || body.len() > 18 {
        return None;
    }
    let (mut value, mut rest) = (append(0, &body[..lead])?, &body[lead..]);
    while let Some((group, after)) = rest.split_first_chunk::<4>().filter(|it| it.0[0] == separator)
    {
        (value, rest) = (append(value, &group[1..])?, after);
    }
    let fraction = match rest {
        [] => rest,
        [first, _, ..] if *first == point => &rest[1..],
        _ => return None,
    };
    let value = append(value, fraction)?;
    Some((if body.len() < cell.len() { -value } else { value }, fraction.len() as u8))
}

/// A comma and a point differ in one bit.
#[inline(always)]
fn with_marks_swapped<const N: usize>(window: &[u8; N]) -> [u8; N] {
    let mut swapped = *window;
    for byte in &mut swapped {
        *byte ^= u8::from(*byte | 2 == b'.') << 1;
    }
    swapped
}

#[inline(never)]
fn read_long(rest: &[u8], length: usize, has_comma: bool) -> Option<(i64, u8)> {
    let read = |window| match has_comma {
        true => read_plain(&with_marks_swapped(window), length),
        false => read_plain(window, length),
    };
    if let Some(window) = rest.first_chunk() {
        return read(window);
    }
    let mut padded = [0; WINDOW];
    padded[..rest.len()].copy_from_slice(rest);
    read(&padded)
}

/// Reads a number like `-12.5` from the first `length` bytes, eight digits at a time.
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

/// Adds the number `digits / 10^places` as [`Decimal::write`](super::Decimal::write) does.
#[inline(always)]
pub fn write_plain(digits: i64, places: u8, out: &mut Vec<u8>) {
    const EIGHT: u64 = POWERS[8];
    let (size, places) = (digits.unsigned_abs(), usize::from(places));
    if size >= EIGHT * EIGHT || places > 15 {
        return super::Decimal::new(digits.into(), places as u32).write(out);
    }
    // Sixteen digits, a byte each, of which the first is the lowest byte.
    let all = u128::from(spread(size / EIGHT)) | u128::from(spread(size % EIGHT)) << 64;
    let (point, sign) = (16 - places, usize::from(digits < 0));
    let first = (all.trailing_zeros() as usize / 8).min(point - 1);
    let fraction = places.saturating_sub(all.leading_zeros() as usize / 8);
    let from =
        |at: usize| (all | (u128::MAX / 0xFF * 0x30)).unbounded_shr(8 * at as u32).to_le_bytes();
    // Copies of a fixed length need no call, and each overwrites the excess of the one before.
    let (start, end) = (out.len(), sign + point - first);
    out.extend_from_slice(&[b'-'; 34]);
    let text = &mut out[start..];
    text[sign..][..16].copy_from_slice(&from(first));
    text[end] = b'.';
    text[end + 1..][..16].copy_from_slice(&from(point));
    out.truncate(start + end + fraction + usize::from(fraction > 0));
}

/// The eight digits of a number, by halving it into fours, pairs and ones.
#[inline(always)]
fn spread(number: u64) -> u64 {
    let fours = (number / 10_000) | (number % 10_000) << 32;
    let high = (fours * 10_486) >> 20 & 0x0000_007F_0000_007F;
    let pairs = high | (fours - high * 100) << 16;
    let high = (pairs * 103) >> 10 & 0x000F_000F_000F_000F;
    high | (pairs - high * 10) << 8
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::value::number::Decimal;

    proptest! {
        #![proptest_config(crate::seeded(5000))]

        #[test]
        fn the_quick_readers_agree_with_the_general_one(cell in "-?[019]{0,4}([.,][019]{2,4}){0,3}", has_comma: bool) {
            let decimals = if has_comma { DecimalMark::Comma } else { DecimalMark::Point };
            let general = crate::value::Notation { decimals, ..Default::default() }.number(cell.as_bytes());
            let plain = PlainReader::new(decimals).read(cell.as_bytes(), 0..cell.len());
            if let Some(quick) = plain.or(read_grouped(cell.as_bytes(), decimals)) {
                prop_assert_eq!(general.unwrap().unwrap().value.short(), Some(quick));
            }
        }

        #[test]
        fn the_quick_writer_agrees_with_the_general_one(digits in "-?[0-9]{1,12}0{0,6}", places in 0..20u8) {
            let (digits, mut written) = (digits.parse::<i64>().unwrap(), Vec::new());
            write_plain(digits, places, &mut written);
            let expected = Decimal::new(digits.into(), places.into()).to_string();
            prop_assert_eq!(String::from_utf8(written).unwrap(), expected);
        }
    }
}
