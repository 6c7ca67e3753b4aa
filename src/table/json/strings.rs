//! Values as they stand in a record, and the escapes of JSON's strings.

use std::io::Write;
use std::ops::Range;

use crate::table::find::first_of;
use crate::tuple::Span;

/// A value as it stands in its record.
#[derive(Clone, Copy, Default)]
pub struct Value {
    pub span: Span,
    /// Whether it has escapes, as JSON writes them.
    pub is_escaped: bool,
}

impl Value {
    #[inline(always)]
    pub fn plain(range: Range<usize>) -> Self {
        Self { span: Span::new(range.start, range.end), is_escaped: false }
    }

    /// One that is not a string, and is to be written as JSON as it stands.
    #[inline(always)]
    pub fn typed(range: Range<usize>) -> Self {
        Self { span: Span::new(range.start, range.end).json(true), is_escaped: false }
    }

    pub fn write(self, text: &[u8], out: &mut Vec<u8>) {
        if self.is_escaped {
            unescape(self.span.of(text), out);
        } else {
            out.extend_from_slice(self.span.of(text));
        }
    }
}

/// The position of the next quote, backslash or control character, or the end of `part`.
#[inline(always)]
pub fn next_special(text: &[u8], part: Range<usize>) -> usize {
    first_of(text, part, |lanes| lanes.is(b'"').or(lanes.is(b'\\')).or(lanes.between(0, 0x1F)))
}

/// Appends the text of a string, given without its quotes.
///
/// What is no character stays an escape, which keeps different values apart. JavaScript writes half
/// of a surrogate pair when it cuts text inside an emoji.
fn unescape(mut rest: &[u8], out: &mut Vec<u8>) {
    while let Some(at) = memchr::memchr(b'\\', rest) {
        out.extend_from_slice(&rest[..at]);
        rest = &rest[at..];
        let (meant, length) = match rest.get(1) {
            Some(b'b') => ('\u{8}', 2),
            Some(b'f') => ('\u{C}', 2),
            Some(b'n') => ('\n', 2),
            Some(b'r') => ('\r', 2),
            Some(b't') => ('\t', 2),
            Some(&byte @ (b'"' | b'\\' | b'/')) => (char::from(byte), 2),
            _ => match char::decode_utf16(rest.chunks(6).map_while(code_unit)).next() {
                Some(Ok(character)) => (character, 6 * character.len_utf16()),
                Some(Err(half)) => {
                    let _ = write!(out, "\\u{:x}", half.unpaired_surrogate());
                    rest = &rest[6..];
                    continue;
                }
                None => ('\\', 1),
            },
        };
        out.extend_from_slice(meant.encode_utf8(&mut [0; 4]).as_bytes());
        rest = &rest[length..];
    }
    out.extend_from_slice(rest);
}

/// The value of an escape such as `\u00e9`.
fn code_unit(escape: &[u8]) -> Option<u16> {
    let digits = escape.strip_prefix(b"\\u").filter(|digits| digits.len() == 4)?;
    let add = |unit: u16, &digit| Some(unit << 4 | char::from(digit).to_digit(16)? as u16);
    digits.iter().try_fold(0, add)
}
