//! Numbers as a person reads them: grouped in thousands, and rounded.

use crate::value::number::Decimal;

/// The places of a rounded number, unless it would then show fewer digits than this.
const PLACES: usize = 2;
const LEAST_DIGITS: usize = 3;

/// `1 file`, `2,500 files`.
pub fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(&count.to_string()), if count == 1 { "" } else { "s" })
}

/// The number as markup, with its exact value as a tip if rounding changes it. Unless it is in a
/// column that `has_fractions`, a whole number has no places.
pub fn rounded(number: &Decimal, has_fractions: bool) -> String {
    let exact = number.to_string();
    let (sign, size) = exact.split_at(exact.starts_with('-').into());
    let (whole, fraction) = size.split_once('.').unwrap_or((size, ""));
    let zeros = fraction.bytes().take_while(|&digit| digit == b'0').count();
    let places = match (whole, fraction) {
        (_, "") if !has_fractions => 0,
        ("0", _) => (zeros + LEAST_DIGITS).min(fraction.len()).max(PLACES),
        _ => PLACES,
    };
    // Halves go up, as on an invoice.
    let raised =
        Decimal::parse(size.as_bytes()).map(|size| size.plus(&Decimal::new(5, places as u32 + 1)));
    let Some(raised) = raised.map(|raised| raised.to_string()) else { return exact };
    let (whole, digits) = raised.split_once('.').unwrap_or((&raised, ""));
    let shown = format!("{sign}{}.{digits:0<places$.places$}", grouped(whole));
    let shown = shown.trim_end_matches('.');
    if fraction.len() > places {
        format!("<span title=\"{exact}\">{shown}</span>")
    } else {
        shown.to_owned()
    }
}

/// The digits in groups of three.
pub fn grouped(digits: &str) -> String {
    let groups = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy);
    Vec::from_iter(groups).join(",")
}
