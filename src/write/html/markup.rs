//! What tables and charts have in common: how text is escaped, and which columns are numbers.

use bstr::ByteSlice;

use crate::base::Shown;
use crate::tuple::{COUNT, Field, Kind};

const LONGEST_VALUE: usize = 300;

pub fn is_figure(field: &Field) -> bool {
    field.kind != Kind::Text || field.name == COUNT
}

pub fn note(text: &str) -> String {
    format!("<p class=\"note\">{text}</p>\n")
}

/// A value as the text of an element or an attribute, cut short if it is very long.
pub fn escaped(value: &[u8]) -> String {
    let text = match value.char_indices().nth(LONGEST_VALUE) {
        Some((cut, ..)) => format!("{}…", Shown(&value[..cut])),
        None => Shown(value).to_string(),
    };
    quick_xml::escape::escape(text).into_owned()
}
