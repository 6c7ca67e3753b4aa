//! Users' text as part of a page.

use bstr::ByteSlice;

use crate::base::Shown;

const LONGEST_VALUE: usize = 300;

pub fn note(text: &str) -> String {
    format!("<p class=\"note\">{text}</p>\n")
}

/// A value as the text of an element or an attribute, cut short if it is very long.
pub fn escaped(value: &[u8]) -> String {
    match value.char_indices().nth(LONGEST_VALUE) {
        Some((cut, ..)) => escaped_whole(&value[..cut]) + "…",
        None => escaped_whole(value),
    }
}

pub fn escaped_whole(text: impl AsRef<[u8]>) -> String {
    quick_xml::escape::escape(Shown(text.as_ref()).to_string()).into_owned()
}
