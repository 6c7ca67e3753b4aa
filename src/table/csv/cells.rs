//! The value of one cell: trimmed, and with its quotes and escapes undone.

use std::ops::Range;

use crate::table::options::Quotes;
use crate::tuple::Span;

/// The values of a batch that differ from their text. They will be put after that text.
pub struct Rewritten<'a> {
    pub text: &'a [u8],
    pub extra: Vec<u8>,
}

/// What is wrong with a cell's quotes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Misquoted {
    Open,
    Followed,
}

impl Misquoted {
    /// The ways to read a file that is not quoted as CSV is.
    pub const ADVICE: &str = "give --quotes backslash if the file writes a quote as \\\", or \
        --quotes none if its quotes are ordinary characters";

    pub fn cause(self) -> String {
        let problem = match self {
            Self::Open => "a quote is left open",
            Self::Followed => {
                "text follows a closing quote, so a quote may be missing or not doubled"
            }
        };
        format!("{problem} ({})", Self::ADVICE)
    }
}

impl<'a> Rewritten<'a> {
    pub fn new(text: &'a [u8]) -> Self {
        Self { text, extra: Vec::new() }
    }

    /// Adds the value that `write` appends.
    pub fn add(&mut self, write: impl FnOnce(&mut Vec<u8>)) -> Span {
        let start = self.extra.len();
        write(&mut self.extra);
        Span::new(self.text.len() + start, self.text.len() + self.extra.len())
    }

    pub fn value(&self, span: Span) -> &[u8] {
        let (Range { start, end }, length) = (span.range(), self.text.len());
        self.text.get(start..end).unwrap_or_else(|| &self.extra[start - length..end - length])
    }

    /// The value of any cell.
    pub fn cell(&mut self, cell: Range<usize>, quotes: Quotes) -> Result<Span, Misquoted> {
        let Range { start, end } = trimmed(self.text, cell);
        let text = self.text;
        match (quotes, &text[start..end]) {
            (Quotes::Backslash, b"\\N") => Ok(Span::default()),
            (Quotes::Backslash, cell) if cell.contains(&b'\\') => self.unescaped(cell),
            (Quotes::Csv | Quotes::Backslash, [b'"', inside @ ..]) => {
                match memchr::memchr(b'"', inside) {
                    Some(at) if at + 1 == inside.len() => Ok(Span::new(start + 1, end - 1)),
                    _ => self.undoubled(inside),
                }
            }
            _ => Ok(Span::new(start, end)),
        }
    }

    /// `rest` is what follows an opening quote.
    fn undoubled(&mut self, mut rest: &[u8]) -> Result<Span, Misquoted> {
        let mut problem = Some(Misquoted::Open);
        let span = self.add(|value| {
            while let Some(at) = memchr::memchr(b'"', rest) {
                value.extend_from_slice(&rest[..at]);
                let [b'"', after @ ..] = &rest[at + 1..] else {
                    problem = (at + 1 < rest.len()).then_some(Misquoted::Followed);
                    break;
                };
                value.push(b'"');
                rest = after;
            }
        });
        problem.map_or(Ok(span), Err)
    }

    fn unescaped(&mut self, cell: &[u8]) -> Result<Span, Misquoted> {
        let is_quoted = cell.starts_with(b"\"");
        let mut rest = &cell[usize::from(is_quoted)..];
        let mut problem = is_quoted.then_some(Misquoted::Open);
        let span = self.add(|value| {
            loop {
                let (meant, length): (&[u8], _) = match rest {
                    [] => break,
                    [b'\\', b'n', ..] => (b"\n", 2),
                    [b'\\', b'r', ..] => (b"\r", 2),
                    [b'\\', b't', ..] => (b"\t", 2),
                    // Text has no NUL, so its escape stays.
                    [b'\\', b'0', ..] => (&rest[..2], 2),
                    [b'\\', _, ..] => (&rest[1..2], 2),
                    [b'"', b'"', ..] if is_quoted => (b"\"", 2),
                    [b'"', after @ ..] if is_quoted => {
                        problem = (!after.is_empty()).then_some(Misquoted::Followed);
                        break;
                    }
                    _ => (&rest[..1], 1),
                };
                value.extend_from_slice(meant);
                rest = &rest[length..];
            }
        });
        problem.map_or(Ok(span), Err)
    }
}

/// A cell without the spaces and tabs around it.
#[inline(always)]
pub fn trimmed(text: &[u8], Range { mut start, mut end }: Range<usize>) -> Range<usize> {
    while start < end && matches!(text[start], b' ' | b'\t') {
        start += 1;
    }
    while start < end && matches!(text[end - 1], b' ' | b'\t') {
        end -= 1;
    }
    start..end
}
