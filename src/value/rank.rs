//! Values as bytes that sort as the values do. No rank begins with another, so ranks can be joined
//! to sort by one value after another, and inverted to sort the other way.

use super::number::{Currency, Decimal, PlainReader, read_grouped, write_plain};
use super::time::{make_instant, write_dateless};
use super::{Notation, Unreadable};

/// What a cell was ranked as.
pub enum RankedAs {
    Number,
    Amount(Currency),
    /// Text, a date, or nothing.
    Other,
}

/// Adds a cell of a column with this notation. The first byte puts numbers first, then text and dates,
/// then empty cells, and stays as it is when the order is turned around.
#[inline]
pub fn push_cell(
    cell: &[u8],
    notation: &Notation,
    rank: &mut Vec<u8>,
) -> Result<RankedAs, Unreadable> {
    let class = rank.len();
    rank.push(if cell.is_empty() { 2 } else { 0 });
    if cell.is_empty() {
        return Ok(RankedAs::Other);
    }
    if !cell[0].is_ascii_alphabetic()
        && notation.decimals.is_like_plain()
        && push_number(cell, rank)
    {
        return Ok(RankedAs::Number);
    }
    if let Some(ranked) = push_written(cell, notation, rank)? {
        return Ok(ranked);
    }
    rank[class] = 1;
    if notation.iso_time(cell, rank)? && rank[class + 1..].iter().all(|&byte| byte > 1) {
        make_instant(rank, class + 1);
        rank.push(0);
    } else {
        rank.truncate(class + 1);
        if write_dateless(cell, rank) { rank.push(0) } else { push_text(cell, rank) }
    }
    Ok(RankedAs::Other)
}

/// Adds a number in any notation, if the cell is one.
fn push_written(
    cell: &[u8],
    notation: &Notation,
    rank: &mut Vec<u8>,
) -> Result<Option<RankedAs>, Unreadable> {
    let mark = notation.decimals;
    if mark.is_known()
        && let Some((digits, places)) =
            PlainReader::new(mark).read(cell, 0..cell.len()).or_else(|| read_grouped(cell, mark))
    {
        let start = rank.len();
        write_plain(digits, places, rank);
        let (mut text, length) = ([0; 32], rank.len() - start);
        text[..length].copy_from_slice(&rank[start..]);
        rank.truncate(start);
        push_plain(&text[..length], rank);
        return Ok(Some(RankedAs::Number));
    }
    Ok(notation.number_or_text(cell)?.map(|amount| {
        push_decimal(&amount.value, rank);
        amount.currency.map_or(RankedAs::Number, RankedAs::Amount)
    }))
}

/// Adds text, which sorts by its bytes. A zero ends it, and bytes 0 and 1 within it are escaped.
#[inline]
pub fn push_text(value: &[u8], rank: &mut Vec<u8>) {
    if value.iter().fold(true, |plain, &byte| plain & (byte > 1)) {
        rank.extend_from_slice(value);
    } else {
        for &byte in value {
            if byte > 1 { rank.push(byte) } else { rank.extend([1, byte + 1]) }
        }
    }
    rank.push(0);
}

/// Adds a number, which sorts by its value, unless `value` is none. Equal numbers get equal ranks,
/// and no rank begins with a zero byte.
pub fn push_number(value: &[u8], rank: &mut Vec<u8>) -> bool {
    let (_, whole, fraction) = parts(value);
    let is_short = !whole.is_empty() && value.len() < 40;
    if is_short && whole.iter().chain(fraction).all(u8::is_ascii_digit) {
        push_plain(value, rank);
        return true;
    }
    Decimal::parse(value).map(|number| push_decimal(&number, rank)).is_some()
}

/// Adds a number that has been read.
pub fn push_decimal(number: &Decimal, rank: &mut Vec<u8>) {
    let mut text = Vec::new();
    number.write(&mut text);
    push_plain(&text, rank);
}

/// The sign, the whole part and the fraction of a number like `-12.5`.
fn parts(text: &[u8]) -> (bool, &[u8], &[u8]) {
    let unsigned = text.strip_prefix(b"-").unwrap_or(text);
    let point = unsigned.iter().position(|&byte| byte == b'.').unwrap_or(unsigned.len());
    (unsigned.len() < text.len(), &unsigned[..point], unsigned.get(point + 1..).unwrap_or_default())
}

/// The sign and the place of the first digit, then the digits that matter, two to a byte.
fn push_plain(text: &[u8], rank: &mut Vec<u8>) {
    let (negative, whole, fraction) = parts(text);
    let digits = || whole.iter().chain(fraction);
    let leading = digits().take_while(|&&digit| digit == b'0').count();
    let trailing = digits().rev().take_while(|&&digit| digit == b'0').count();
    let Some(significant) = (whole.len() + fraction.len()).checked_sub(leading + trailing) else {
        return rank.push(0x80);
    };
    let start = rank.len();
    let magnitude = whole.len() as i32 - leading as i32;
    rank.extend(((0xC000 + magnitude) as u16).to_be_bytes());
    let mut digits = digits().skip(leading).take(significant).map(|digit| digit - b'0');
    while let Some(first) = digits.next() {
        rank.push(1 + 10 * first + digits.next().unwrap_or(0));
    }
    rank.push(0);
    if negative {
        invert(&mut rank[start..]);
    }
}

/// Turns the order of ranks around.
pub fn invert(rank: &mut [u8]) {
    rank.iter_mut().for_each(|byte| *byte = !*byte);
}

/// Adds a whole number in as few bytes as it needs.
#[inline]
pub fn push_count(count: u64, rank: &mut Vec<u8>) {
    let zeros = count.leading_zeros() as usize / 8;
    rank.push((8 - zeros) as u8);
    rank.extend_from_slice(&count.to_be_bytes()[zeros..]);
}

#[cfg(test)]
mod tests {
    use proptest::array::uniform2;
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded(3000))]

        #[test]
        fn numbers_rank_by_value(texts in uniform2("[-+]?[019]{1,3}(\\.[019]{0,3})?(e-?[0-3])?")) {
            let ranks = texts.each_ref().map(|text| {
                let mut rank = Vec::new();
                assert!(push_number(text.as_bytes(), &mut rank));
                rank
            });
            let [a, b] = texts.map(|text| Decimal::parse(text.as_bytes()).unwrap());
            prop_assert_eq!(ranks[0].cmp(&ranks[1]), a.cmp(&b));
            prop_assert!(a == b || !ranks[0].starts_with(&ranks[1]));
        }
    }
}
