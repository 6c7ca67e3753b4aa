//! Says why a value is not a number, and which option would read it.

use super::syntax::{MOST_DIGITS, is_number};
use crate::base::excerpt;

/// What some write for a missing value, and others mean something by, in lower case.
const NO_VALUE: &[&str] = &["#n/a", "n.a.", "nil", "-", "--", "–", "—", "?", "."];

/// Says that a value is not `what` it should be, with the option that would read it if one would.
pub fn complaint(field: &str, value: &[u8], what: &str) -> String {
    let (text, shown) = (String::from_utf8_lossy(value), excerpt(value));
    if is_out_of_range(&text) {
        return format!(
            "`{field}` is {shown}, which is past the limit for a number: {MOST_DIGITS} digits, and \
             an exponent from -{MOST_DIGITS} to {MOST_DIGITS}"
        );
    }
    let advice = advice(field, &text).map_or(String::new(), |advice| format!(" (give {advice})"));
    format!("`{field}` is {shown}, which is not {what}{advice}")
}

/// Whether only its length or its exponent keeps the text from being a number.
fn is_out_of_range(text: &str) -> bool {
    // A double is written in the same way, with no limits, but may also be `NaN` or `inf`.
    let is_double = text.parse::<f64>().is_ok() && text.contains(|c: char| c.is_ascii_digit());
    is_double && !is_number(text.as_bytes())
}

fn advice(field: &str, text: &str) -> Option<String> {
    if NO_VALUE.contains(&text.to_lowercase().as_str()) {
        return Some(format!("--null '{text}' if it stands for no value"));
    }
    let is_digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    let parts = text.trim_start_matches('-').split([':', '.']);
    match text.matches(':').count() {
        _ if !parts.into_iter().all(is_digits) => None,
        1 => Some(format!(
            "`map` the expression seconds({field} || ':00') for hours and minutes, or \
             seconds('0:' || {field}) for minutes and seconds"
        )),
        2 => Some(format!("`map` the expression seconds({field}) if it is a duration")),
        _ => None,
    }
}
