//! One unit of text on its way to the parsers: first its head, then whole records.

use std::sync::Arc;

use super::csv::cells::Misquoted;
use super::csv::index::Separator;
use super::csv::quotes::Quoting;
use super::head::first_rows::{Ahead, record_length};
use super::head::start::{Head, Start};
use super::json;
use super::json::Items;
use super::layout::Layout;
use super::spec::{Syntax, TableSpec};
use crate::base::Cause;
use crate::read::{Boundary, LineEnds, Uncut};
use crate::tuple::{Fields, LINE, Rows, RowsBuilder, Span, Text};

pub enum Document {
    /// With the text that has yet to tell the layout, and the number of its first line.
    Opening(Head, Vec<u8>, u64),
    Open(Body),
}

pub struct Body {
    pub layout: Arc<Layout>,
    comments: Option<Comments>,
    uncut: Uncut<RecordEnds>,
}

impl Document {
    /// Adds text, or with `None` its end. Once the layout is known, it gives the whole records so
    /// far. The first time it does so even if there are none, to make the fields known.
    pub fn push(
        &mut self,
        text: Option<Text>,
        spec: &TableSpec,
        limit: usize,
    ) -> Result<Option<Text>, Cause> {
        let (head, bytes, line) = match self {
            Self::Open(body) => return text.map_or(Ok(None), |text| body.push(text, limit)),
            Self::Opening(head, bytes, line) => (head, bytes, line),
        };
        let has_ended = text.is_none();
        if let Some(text) = text {
            *line = if bytes.is_empty() { text.line } else { *line };
            bytes.extend(text.bytes);
        }
        let mut rest = Ahead { text: bytes, line: *line, is_all: has_ended };
        let layout = loop {
            // The head sees no more than the limit, however much has come.
            let seen = &rest.text[..rest.text.len().min(limit + 1)];
            let is_all = has_ended || seen.len() > limit;
            match head.read(Ahead { text: seen, line: rest.line, is_all }, spec)? {
                Some(Start::NoRecord(length)) => rest = rest.after(length),
                Some(Start::Table(layout, length)) => {
                    rest = rest.after(length);
                    break Some(layout);
                }
                None if seen.len() > limit => {
                    return Err(rest.bad(format!(
                        "a quote is left open, or the first record is longer than {limit} bytes; \
                         raise --max-record if that is right"
                    )));
                }
                None => break None,
            }
        };
        let used = bytes.len() - rest.text.len();
        *line = rest.line;
        bytes.drain(..used);
        let Some(layout) = layout else { return Ok(None) };
        let text = Text::new(std::mem::take(bytes), *line);
        let (mut body, empty) = (Body::new(*layout, spec), Text::new(Vec::new(), *line));
        let records = body.push(text, limit)?;
        *self = Self::Open(body);
        Ok(records.or(Some(empty)))
    }

    /// Checks that the text has ended between records.
    pub fn finish(self) -> Result<(), Cause> {
        let open_quote = || {
            Cause::bad(format!(
                "a quote is left open until the end; close it, double it if it is part of the \
                 text, or {}",
                Misquoted::ADVICE
            ))
        };
        let cut_short =
            |what| Cause::bad(format!("the JSON ends inside {what}, so it is cut short"));
        match self {
            Self::Opening(_, bytes, _) if bytes.is_empty() => Ok(()),
            Self::Opening(_, bytes, line) if bytes.trim_ascii().starts_with(b"[") => {
                Err(cut_short("a list").at(line))
            }
            Self::Opening(.., line) => Err(open_quote().at(line)),
            Self::Open(Body { uncut, .. }) => match (&uncut.boundary, uncut.unfinished()) {
                (RecordEnds::Json(_), Some(line)) => Err(cut_short("an object").at(line)),
                (RecordEnds::Json(items), None) if items.is_in_list() => Err(cut_short("a list")),
                (_, Some(line)) => Err(open_quote().at(line)),
                (_, None) => Ok(()),
            },
        }
    }
}

impl Body {
    fn new(layout: Layout, spec: &TableSpec) -> Self {
        let ends = RecordEnds::new(&layout.syntax);
        let comments = spec.comment.as_ref().map(|mark| Comments {
            mark: mark.clone().into_bytes(),
            lines: Uncut::new(LineEnds),
            ends: ends.clone(),
            is_between_records: true,
        });
        Self { layout: Arc::new(layout), comments, uncut: Uncut::new(ends) }
    }

    fn push(&mut self, text: Text, limit: usize) -> Result<Option<Text>, Cause> {
        let text = match &mut self.comments {
            Some(comments) => comments.blank_out(text, limit)?,
            None => Some(text),
        };
        text.map_or(Ok(None), |text| self.uncut.push(text, limit))
    }
}

/// Knows where records end.
#[derive(Clone)]
enum RecordEnds {
    Lines,
    Quoted(Quoting),
    Json(Items),
}

impl RecordEnds {
    fn new(syntax: &Syntax) -> Self {
        match *syntax {
            Syntax::Separated(Separator::Delimiter(dialect)) => Self::Quoted(Quoting::new(dialect)),
            Syntax::JsonItems => Self::Json(Items::default()),
            _ => Self::Lines,
        }
    }
}

impl Boundary for RecordEnds {
    fn piece(&self) -> &'static str {
        match self {
            Self::Lines => "a record",
            Self::Quoted(quoting) => quoting.piece(),
            Self::Json(items) => items.piece(),
        }
    }

    fn last_cut(&mut self, bytes: &[u8]) -> Option<usize> {
        match self {
            Self::Lines => LineEnds.last_cut(bytes),
            Self::Quoted(quoting) => quoting.last_cut(bytes),
            Self::Json(items) => items.last_cut(bytes),
        }
    }
}

/// Makes blank lines of comments, so that their quotes mean nothing and lines keep their numbers.
struct Comments {
    mark: Vec<u8>,
    lines: Uncut<LineEnds>,
    /// A line in a quoted cell is no comment.
    ends: RecordEnds,
    is_between_records: bool,
}

impl Comments {
    fn blank_out(&mut self, text: Text, limit: usize) -> Result<Option<Text>, Cause> {
        let Some(mut text) = self.lines.push(text, limit)? else { return Ok(None) };
        let (bytes, mut followed, mut from) = (&mut text.bytes[..], 0, 0);
        while let Some(found) = memchr::memchr(self.mark[0], &bytes[from..]) {
            let start = from + found;
            from = memchr::memchr(b'\n', &bytes[start..]).map_or(bytes.len(), |end| start + end);
            if (start == 0 || bytes[start - 1] == b'\n') && bytes[start..].starts_with(&self.mark) {
                self.follow(&bytes[followed..start]);
                followed = start;
                if self.is_between_records {
                    bytes[start..from].fill(b' ');
                }
            }
        }
        self.follow(&bytes[followed..]);
        Ok(Some(text))
    }

    fn follow(&mut self, lines: &[u8]) {
        if let (RecordEnds::Quoted(quoting), [_, ..]) = (&mut self.ends, lines) {
            self.is_between_records = quoting.last_cut(lines) == Some(lines.len());
        }
    }
}

/// Whole records as a row each, for a grouping to deal out.
pub fn one_by_one(records: Text, layout: &Layout) -> Rows {
    let mut rows = RowsBuilder::over(records.bytes);
    let text = &rows.data[..];
    let next = |start: usize| match layout.syntax {
        Syntax::JsonItems => json::next_item(text, start..text.len()).map(|item| (item.end, item)),
        ref other => {
            let separator =
                if let Syntax::Separated(own) = other { *own } else { Separator::Blanks };
            let end = start + record_length(&text[start..], separator)?;
            Some((end, start..end - 1))
        }
    };
    let (mut from, mut counted, mut line) = (0, 0, records.line);
    while let Some((end, record)) = next(from) {
        line += memchr::memchr_iter(b'\n', &text[counted..record.start]).count() as u64;
        rows.cells.push(Span::new(record.start, record.end));
        rows.places.push(line);
        (from, counted) = (end, record.start);
    }
    rows.finish(&Fields::single(LINE))
}
