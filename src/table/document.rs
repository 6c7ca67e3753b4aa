//! One unit of text on its way to the parsers: first its head, then whole records.

use std::sync::Arc;

use super::csv::cells::Misquoted;
use super::csv::index::Separator;
use super::csv::quotes::Quoting;
use super::footer::{Footer, Sorted};
use super::head::advice;
use super::head::rows::{Ahead, record_length};
use super::head::start::{Head, Start, TextOrigin};
use super::json::{self, Envelope, Items};
use super::layout::Layout;
use super::spec::{Syntax, TableSpec};
use crate::base::Cause;
use crate::read::{Boundary, LineEnds, Uncut};
use crate::tuple::{Fields, LINE, Rows, RowsBuilder, Span, Text};

pub enum Document {
    Opening(Unopened),
    Open(Box<Body>),
}

/// The text that has yet to tell the layout.
pub struct Unopened {
    head: Head,
    bytes: Vec<u8>,
    line: u64,
    is_live: bool,
    /// How many bytes left the head undecided.
    too_few: usize,
    /// The advice for comments, if the title looked like one.
    on_comments: Option<String>,
}

pub struct Body {
    layout: Arc<Layout>,
    envelope: Option<Envelope>,
    comments: Option<Comments>,
    uncut: Uncut<RecordEnds>,
    footer: Option<Footer>,
    on_comments: Option<String>,
}

impl Document {
    /// Text that `is_live` may be long in coming.
    pub fn new(spec: Arc<TableSpec>, origin: TextOrigin, is_live: bool) -> Self {
        let head = Head::new(spec, origin);
        Self::Opening(Unopened {
            head,
            bytes: Vec::new(),
            line: 1,
            is_live,
            too_few: 0,
            on_comments: None,
        })
    }

    /// Its layout, once that is known.
    pub fn layout(&self) -> Option<&Arc<Layout>> {
        if let Self::Open(body) = self { Some(&body.layout) } else { None }
    }

    /// The names in its header, if it has failed for lack of a field that a stage names.
    pub fn other_names(&mut self) -> Option<Vec<String>> {
        if let Self::Opening(start) = self { start.head.other_names.take() } else { None }
    }

    /// Adds text, or with `None` its end. Once the layout is known, it gives the whole records so
    /// far. The first time it does so even if there are none, to make the fields known.
    pub fn push(
        &mut self,
        text: Option<Text>,
        limit: usize,
        out: &mut Sorted,
    ) -> Result<(), Cause> {
        let has_ended = text.is_none();
        let start = match (&mut *self, text) {
            (Self::Open(body), Some(text)) => return body.push(text, limit, out),
            (Self::Open(body), None) => return body.finish(out),
            (Self::Opening(start), text) => {
                text.into_iter().for_each(|text| start.add(text));
                start
            }
        };
        let Some(layout) = start.read(has_ended, limit, out)? else {
            return if has_ended { start.finish() } else { Ok(()) };
        };
        let text = Text::new(std::mem::take(&mut start.bytes), start.line);
        let (mut body, empty) = (Body::new(layout, start), Text::new(Vec::new(), start.line));
        let pushed = body.push(text, limit, out);
        let pushed = pushed.and_then(|()| if has_ended { body.finish(out) } else { Ok(()) });
        out.records.extend((out.records.is_empty() && pushed.is_ok()).then_some(empty));
        *self = Self::Open(Box::new(body));
        pushed
    }
}

impl Unopened {
    fn add(&mut self, text: Text) {
        if self.bytes.is_empty() {
            (self.bytes, self.line) = (text.bytes, text.line);
        } else {
            self.bytes.extend(text.bytes);
        }
    }

    /// The layout, if the text so far tells it. What is no record is taken off that text.
    fn read(
        &mut self,
        has_ended: bool,
        limit: usize,
        out: &mut Sorted,
    ) -> Result<Option<Layout>, Cause> {
        // The head reads from the start each time, so it is not asked again for each block.
        let is_due = self.is_live && self.too_few < 1 << 16;
        if !(has_ended || is_due || self.bytes.len() > limit.min(2 * self.too_few)) {
            return Ok(None);
        }
        let mut rest =
            Ahead { text: &self.bytes, line: self.line, is_all: has_ended, is_live: self.is_live };
        let layout = loop {
            // The head sees no more than the limit, however much has come.
            let seen = &rest.text[..rest.text.len().min(limit + 1)];
            let is_all = has_ended || seen.len() > limit;
            match self.head.read(Ahead { text: seen, is_all, ..rest })? {
                Some(Start::NoRecord(length)) => rest = rest.after(length),
                Some(Start::Title(length)) => {
                    out.left_out.push(("title", rest.line));
                    self.on_comments = advice::on_comment(rest.text);
                    rest = rest.after(length);
                }
                Some(Start::Table(layout, length)) => {
                    rest = rest.after(length);
                    break Some(*layout);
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
        (self.line, self.too_few) = (rest.line, rest.text.len());
        self.bytes.drain(..self.bytes.len() - self.too_few);
        Ok(layout)
    }

    /// Checks that a text which has no layout has no record either.
    fn finish(&self) -> Result<(), Cause> {
        match self.bytes.trim_ascii() {
            _ if self.bytes.is_empty() => Ok(()),
            [b'[', ..] => Err(cut_short("a list").at(self.line)),
            _ => Err(open_quote(&self.on_comments).at(self.line)),
        }
    }
}

impl Body {
    fn new(layout: Layout, start: &mut Unopened) -> Self {
        let (ends, layout) = (RecordEnds::new(&layout.syntax), Arc::new(layout));
        let comments = layout.spec.comment.as_ref().map(|mark| Comments {
            mark: mark.clone().into_bytes(),
            lines: Uncut::new(LineEnds),
            ends: ends.clone(),
            is_between_records: true,
        });
        let footer = Footer::new(&layout);
        let (envelope, on_comments) = (start.head.envelope.take(), start.on_comments.take());
        Self { layout, envelope, comments, uncut: Uncut::new(ends), footer, on_comments }
    }

    fn push(&mut self, mut text: Text, limit: usize, out: &mut Sorted) -> Result<(), Cause> {
        if let Some(envelope) = &mut self.envelope {
            text = envelope.push(text, limit)?;
        }
        if let Some(comments) = &mut self.comments {
            let Some(lines) = comments.blank_out(text, limit)? else { return Ok(()) };
            text = lines;
        }
        match (self.uncut.push(text, limit)?, &mut self.footer) {
            (Some(records), Some(footer)) => footer.push(records, out),
            (records, _) => out.records.extend(records),
        }
        Ok(())
    }

    /// Checks that the text has ended between records, and decides on its last rows.
    fn finish(&mut self, out: &mut Sorted) -> Result<(), Cause> {
        match (&self.uncut.boundary, self.uncut.unfinished()) {
            (RecordEnds::Json(_), Some(line)) => return Err(cut_short("an object").at(line)),
            (RecordEnds::Json(items), None) if items.is_in_list() => {
                return Err(cut_short("a list"));
            }
            (_, Some(line)) => return Err(open_quote(&self.on_comments).at(line)),
            (_, None) => {}
        }
        self.envelope.take().map_or(Ok(()), |envelope| envelope.finish(&self.layout.spec))?;
        self.footer.take().map_or(Ok(()), |footer| footer.finish(out))
    }
}

fn open_quote(on_comments: &Option<String>) -> Cause {
    let more = on_comments.as_ref().map_or(String::new(), |advice| format!(", or {advice}"));
    Cause::bad(format!(
        "a quote is left open until the end; close it, double it if it is part of the text, or {}{more}",
        Misquoted::ADVICE
    ))
}

fn cut_short(what: &str) -> Cause {
    Cause::bad(format!("the JSON ends inside {what}, so it is cut short"))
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
