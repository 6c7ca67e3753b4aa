//! What counts as a number: an optional sign, digits with an optional point, and an optional
//! exponent. The minus may be U+2212, and any of it may be full-width. `NaN` and `inf` are not numbers.

use std::borrow::Cow;

/// Exact sums cost digits, so a number's length and exponent are bounded, well past a double's.
pub const MOST_DIGITS: usize = 1000;

/// The most decimal places of a number that is held as an integer.
pub const MOST_PLACES: u8 = 24;

/// The pieces of a number as it was typed.
pub struct NumberParts<'a> {
    pub negative: bool,
    pub whole: &'a [u8],
    pub fraction: &'a [u8],
    pub exponent: i32,
}

impl<'a> NumberParts<'a> {
    pub fn parse(text: &'a [u8]) -> Option<Self> {
        let digits =
            |text: &'a [u8]| text.split_at(text.iter().take_while(|b| b.is_ascii_digit()).count());
        let (whole, rest) = digits(unsigned(text));
        let (fraction, rest) = rest.strip_prefix(b".").map_or((&rest[..0], rest), digits);
        let exponent: i32 = match rest {
            [] => 0,
            [b'e' | b'E', exponent @ ..] => str::from_utf8(exponent).ok()?.parse().ok()?,
            _ => return None,
        };
        let fits = (1..=MOST_DIGITS).contains(&(whole.len() + fraction.len()))
            && exponent.unsigned_abs() as usize <= MOST_DIGITS;
        fits.then(|| Self { negative: text[0] == b'-', whole, fraction, exponent })
    }
}

#[inline(always)]
pub fn unsigned(text: &[u8]) -> &[u8] {
    match text {
        [b'-' | b'+', rest @ ..] => rest,
        _ => text,
    }
}

/// The text with ASCII in place of a typographic minus, and of full-width digits, signs and marks.
pub fn in_ascii(text: &[u8]) -> Cow<'_, [u8]> {
    let narrow = |character| match character {
        '−' => '-',
        '＋'..='９' => char::from((u32::from(character) - 0xFEE0) as u8),
        other => other,
    };
    // Only these bytes begin such a character.
    if !text.iter().any(|byte| matches!(byte, 0xE2 | 0xEF)) {
        return text.into();
    }
    String::from_iter(String::from_utf8_lossy(text).chars().map(narrow)).into_bytes().into()
}

/// Whether the text is a plain number.
pub fn is_number(text: &[u8]) -> bool {
    NumberParts::parse(text).is_some()
        || (!text.is_ascii() && NumberParts::parse(&in_ascii(text)).is_some())
}

/// Whether it is only digits, after any sign.
pub fn is_integer(text: &[u8]) -> bool {
    let text = in_ascii(text);
    let digits = unsigned(&text);
    (1..=MOST_DIGITS).contains(&digits.len()) && digits.iter().all(u8::is_ascii_digit)
}
