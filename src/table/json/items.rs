//! Finds the records in JSON that has not one on each line: a list, or objects over several lines.
//!
//! An item is an object, or a run of anything else, which will be a bad row. Between items are
//! white space, commas and the brackets of lists. Only one item need be in memory.

use std::ops::Range;

use super::strings::next_special;
use super::walk::{Walk, ignore};
use crate::read::Boundary;

/// Follows strings and braces through a text, from a place between items.
#[derive(Clone, Default)]
pub struct Items {
    /// The objects that are open.
    depth: usize,
    /// The lists that are open around the items.
    lists: usize,
    is_in_string: bool,
    is_escaped: bool,
}

fn is_between_items(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\n' | b'\r' | b',' | b'[' | b']')
}

impl Items {
    pub fn is_in_list(&self) -> bool {
        self.lists > 0
    }

    /// Where the list that it began with ends, if it does in `text`, which follows the text before.
    pub fn list_end(&mut self, text: &[u8]) -> Option<usize> {
        let mut at = self.next_cut(text, 0)?;
        while self.is_in_list() {
            at = self.next_cut(text, at)?;
        }
        Some(at)
    }

    /// Reads on from `at`, to the next place that no item straddles.
    fn next_cut(&mut self, text: &[u8], mut at: usize) -> Option<usize> {
        loop {
            if self.is_in_string && !self.is_escaped {
                at = next_special(text, at..text.len());
            }
            let byte = *text.get(at)?;
            at += 1;
            match byte {
                _ if std::mem::take(&mut self.is_escaped) => {}
                // No string has a line end, so damage to one goes no further than its line.
                b'"' | b'\n' if self.is_in_string => self.is_in_string = false,
                _ if self.is_in_string => self.is_escaped = byte == b'\\',
                b'"' => self.is_in_string = true,
                b'{' => self.depth += 1,
                b'}' if self.depth > 1 => self.depth -= 1,
                b'}' => {
                    self.depth = 0;
                    return Some(at);
                }
                _ if self.depth == 0 && is_between_items(byte) => {
                    self.lists += usize::from(byte == b'[');
                    self.lists -= usize::from(byte == b']' && self.lists > 0);
                    return Some(at);
                }
                _ => {}
            }
        }
    }
}

impl Boundary for Items {
    fn piece(&self) -> &'static str {
        "a JSON object"
    }

    fn last_cut(&mut self, bytes: &[u8]) -> Option<usize> {
        std::iter::successors(self.next_cut(bytes, 0), |&at| self.next_cut(bytes, at)).last()
    }
}

/// The first item in a part of `text` that begins between items. One that is cut has all the rest.
pub fn next_item(text: &[u8], part: Range<usize>) -> Option<Range<usize>> {
    let text = &text[..part.end];
    let start = part.start + text[part].iter().position(|&byte| !is_between_items(byte))?;
    let cut = Items::default().next_cut(text, start);
    Some(start..cut.map_or(text.len(), |end| end - usize::from(is_between_items(text[end - 1]))))
}

/// How a document begins.
#[derive(Debug, PartialEq, Eq)]
pub enum Opening {
    /// Only more of it can tell.
    Unknown,
    /// With an object on one line.
    Line,
    /// With a list, or with an object that has not a line to itself.
    Items,
    /// With a list of no items, whose last line ends here.
    EmptyList(usize),
    Other,
}

pub fn opening(text: &[u8]) -> Opening {
    let rest = text.trim_ascii_start();
    let (is_list, object) = match rest {
        [b'[', inside @ ..] => (true, inside.trim_ascii_start()),
        _ => (false, rest),
    };
    let start = text.len() - object.len();
    let next_in_line = |at: usize| (at..text.len()).find(|&at| !matches!(text[at], b' ' | b'\t'));
    match object.first() {
        None => Opening::Unknown,
        Some(b']') if is_list => match next_in_line(start + 1) {
            None => Opening::Unknown,
            Some(at) if text[at] == b'\n' => Opening::EmptyList(at),
            Some(_) => Opening::Other,
        },
        Some(b'{') => {
            let mut path = Vec::new();
            let mut walk = Walk::new(text, start..text.len(), &mut path, ignore);
            let (outcome, end) = (walk.record(), walk.at);
            match next_in_line(end).map(|at| text[at]) {
                None => Opening::Unknown,
                _ if is_list => Opening::Items,
                // A damaged first line must not make one record of the lines after it.
                _ if outcome.is_err() && !is_indented(object) => Opening::Other,
                Some(b',' | b'{') => Opening::Items,
                _ if outcome.is_err() || text[start..end].contains(&b'\n') => Opening::Items,
                _ => Opening::Line,
            }
        }
        Some(_) if is_list && text[..start].contains(&b'\n') => Opening::Items,
        Some(_) => Opening::Other,
    }
}

/// Whether an object begins as a pretty printer's does.
fn is_indented(object: &[u8]) -> bool {
    object.starts_with(b"{\n ") || object.starts_with(b"{\n\t")
}
