//! Says why a value is not a number, and which option would read it.

use super::money::Money;
use super::syntax::{MOST_DIGITS, is_integer, is_number};
use crate::base::excerpt;

/// What programs and people write for a missing value, in lower case.
const NO_VALUE: &[&str] = &[
    "na", "n/a", "#n/a", "n.a.", "nan", "null", "none", "nil", "\\n", "-", "--", "–", "—", "?", ".",
];

/// Says that a value is not `what` it should be, with the option that would read it if one would.
pub fn complaint(field: &str, value: &[u8], what: &str) -> String {
    let (text, shown) = (String::from_utf8_lossy(value), excerpt(value));
    if is_out_of_range(&text) {
        return format!(
            "`{field}` is {shown}, which is past the limit for a number: {MOST_DIGITS} digits, and \
             an exponent from -{MOST_DIGITS} to {MOST_DIGITS}"
        );
    }
    let advice = advice(&text).map_or(String::new(), |advice| format!(" (give {advice})"));
    format!("`{field}` is {shown}, which is not {what}{advice}")
}

/// Whether only its length or its exponent keeps the text from being a number.
fn is_out_of_range(text: &str) -> bool {
    // A double is written in the same way, with no limits, but may also be `NaN` or `inf`.
    let is_double = text.parse::<f64>().is_ok() && text.contains(|c: char| c.is_ascii_digit());
    is_double && !is_number(text.as_bytes())
}

fn advice(text: &str) -> Option<String> {
    if is_number(text.as_bytes()) {
        return None;
    }
    if NO_VALUE.contains(&text.to_lowercase().as_str()) {
        return Some(format!("--null '{text}' if it stands for no value"));
    }
    if let Some(marks) = advice_on_marks(text) {
        return Some(marks.to_owned());
    }
    let Money { digits, .. } = Money::split(text)?;
    if is_number(digits.as_bytes()) {
        return Some("--money if it is an amount".to_owned());
    }
    advice_on_marks(digits).map(|marks| format!("--money if it is an amount, with {marks}"))
}

fn advice_on_marks(text: &str) -> Option<&'static str> {
    let digits = text.replace([',', '.', ' ', '\'', '’', '\u{A0}', '\u{202F}'], "");
    let is_spaced = text.contains([' ', '\'', '’', '\u{A0}', '\u{202F}']);
    is_integer(digits.as_bytes()).then_some(match (text.contains(','), is_spaced) {
        (true, true) => {
            "--decimal-comma, and --thousands with the character that groups its digits"
        }
        (true, false) => {
            "--decimal-comma if the comma marks decimals, or --thousands , if it groups digits"
        }
        (false, _) => "--thousands with the character that groups its digits",
    })
}
