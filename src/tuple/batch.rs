//! What stages exchange.

use std::any::Any;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Field, Fields, Rows, RowsBuilder, Span};
use crate::base::{Error, Result};

#[derive(Clone)]
pub enum Batch {
    Text(Text),
    Rows(Rows),
    /// Something that one step of a stage made for the next, and about how many bytes it holds.
    Private(Arc<dyn Any + Send + Sync>, usize),
}

impl Batch {
    /// Wraps a value for the stage's next step. `bytes` is about how much memory it holds.
    pub fn private<T: Any + Send + Sync>(value: T, bytes: usize) -> Self {
        Self::Private(Arc::new(value), bytes)
    }

    /// The tuples in it, as a user counts them.
    pub fn tuples(&self) -> u64 {
        match self {
            Self::Text(text) => text.lines,
            Self::Rows(rows) => rows.len() as u64,
            Self::Private(..) => 0,
        }
    }

    /// About how much memory it holds.
    pub fn bytes(&self) -> usize {
        match self {
            Self::Text(text) => text.bytes.len(),
            Self::Rows(rows) => rows.data.len() + size_of_val(&rows.cells[..]),
            Self::Private(_, bytes) => *bytes,
        }
    }

    /// Any other kind of batch is a bug in the plan, and stops the run.
    pub fn into_text(self) -> Result<Text> {
        match self {
            Self::Text(text) => Ok(text),
            _ => Err(misplanned()),
        }
    }

    /// Any other kind of batch is a bug in the plan, and stops the run.
    pub fn into_rows(self) -> Result<Rows> {
        match self {
            Self::Rows(rows) => Ok(rows),
            _ => Err(misplanned()),
        }
    }

    /// Undoes [`Batch::private`]. Another type, or a batch that is still shared, stops the run.
    pub fn into_private<T: Any + Send + Sync>(self) -> Result<T> {
        match self {
            Self::Private(value, _) => value.downcast().ok().and_then(Arc::into_inner),
            _ => None,
        }
        .ok_or_else(misplanned)
    }
}

fn misplanned() -> Error {
    Error::stopped("got a kind of batch that it was not planned for; this is a bug in tuplekit")
}

/// A block of a unit's text: valid UTF-8 with no NUL, in which every line ends with LF.
///
/// As a source sends it, it may begin and end anywhere between two characters.
#[derive(Clone, Debug)]
pub struct Text {
    pub bytes: Vec<u8>,
    /// The number of the line in which it begins.
    pub line: u64,
    /// The line ends in it.
    pub lines: u64,
    /// All blocks of a unit have the same, as its source sends them. What a program prints is plain.
    pub form: TextForm,
    /// The words that a word processor counts beside these, in the bullets and numbers of lists.
    pub labels: u64,
}

/// What a text is written in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum TextForm {
    #[default]
    Plain,
    /// A workbook's cells, with tabs between them.
    Sheet,
    /// The source of a file whose words are those of its prose.
    Markup(Markup),
}

impl TextForm {
    /// `None` for plain text and for a sheet, which have no markup to remove.
    pub fn markup(self) -> Option<Markup> {
        if let Self::Markup(markup) = self { Some(markup) } else { None }
    }
}

/// The languages whose source is text, and is not the text that their reader sees.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Markup {
    Html,
    Xhtml,
    Markdown,
    SubRip,
    WebVtt,
    SubStation,
    Rtf,
    Mail,
    Mailbox,
    /// MHTML: a page and what it loads, packed as a mail is.
    SavedPage,
    Gettext,
    Xml,
}

impl Text {
    /// Plain text that begins in line number `line`. It scans `bytes` to count the line ends.
    pub fn new(bytes: Vec<u8>, line: u64) -> Self {
        let lines = memchr::memchr_iter(b'\n', &bytes).count() as u64;
        Self { bytes, line, lines, form: TextForm::Plain, labels: 0 }
    }

    /// One row for each line. The text must end where a line does.
    pub fn into_lines(self, fields: &Fields) -> Rows {
        let mut rows = RowsBuilder::over(self.bytes);
        rows.cells.reserve(self.lines as usize);
        let mut start = 0;
        for end in memchr::memchr_iter(b'\n', &rows.data) {
            rows.cells.push(Span::new(start, end));
            start = end + 1;
        }
        rows.places.extend(self.line..self.line + self.lines);
        if self.form != TextForm::Sheet {
            return rows.finish(fields);
        }
        rows.finish(&fields.iter().map(|line| Field { is_sheet: true, ..line.clone() }).collect())
    }
}
