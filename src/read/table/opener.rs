//! The ordered half of reading a table: the header, and where records end.

use std::collections::HashMap;
use std::sync::Arc;

use super::Layouts;
use super::layout::{DELIMITERS, Layout, Syntax, TableSpec, shown_delimiter};
use super::quotes::Quoting;
use crate::read::cut::Uncut;
use crate::sys::lock;
use crate::topology::{Emit, StageBuilder, Task};
use crate::tuple::{
    AckId, Batch, Cause, Fault, Fields, LINE, Result, Rows, RowsBuilder, Span, Text, Unit,
};

pub struct Opener {
    spec: Arc<TableSpec>,
    layouts: Layouts,
    limit: usize,
    /// Whether a grouping is to deal the records out one by one.
    as_rows: bool,
    /// For messages: their column, and the one layout that they all have, once that is known.
    messages: Option<(usize, Option<Arc<Layout>>)>,
    documents: HashMap<AckId, Document>,
}

/// One unit, as far as it has been read.
struct Document {
    uncut: Uncut<Quoting>,
    /// Whole lines that come before the layout is known, and the number of the first.
    head: Text,
    lines_to_skip: u64,
    stated_delimiter: Option<u8>,
    layout: Option<Arc<Layout>>,
    /// Whether the first row has yet to bear out a header that showed no delimiter.
    header_unconfirmed: bool,
}

impl Opener {
    pub fn new(
        spec: Arc<TableSpec>,
        layouts: Layouts,
        builder: &StageBuilder,
        is_document: bool,
        line: usize,
    ) -> Self {
        let messages = (!is_document).then_some((line, None));
        let (limit, as_rows) = (builder.run.limits.record, builder.is_grouped());
        Self { spec, layouts, limit, as_rows, messages, documents: HashMap::new() }
    }

    fn document(&mut self, unit: &Unit, mut text: Text, emit: &mut Emit) -> Result<(), Fault> {
        let document = self.documents.entry(unit.id()).or_insert_with(|| Document::new(&self.spec));
        let is_first = document.layout.is_none();
        if is_first {
            let Some(body) = document.open(text, &self.spec, self.limit)? else { return Ok(()) };
            text = body;
        }
        let Some(layout) = document.layout.clone() else { return Ok(()) };
        if is_first {
            lock(&self.layouts).insert(unit.id(), layout.clone());
        }
        // The first batch goes even if it is empty, to make the fields known.
        let empty = is_first.then(|| Text::new(Vec::new(), text.line));
        let Some(records) = document.uncut.push(text, self.limit)?.or(empty) else { return Ok(()) };
        document.try_header(&records, &self.spec)?;
        Ok(emit(if self.as_rows {
            Batch::Rows(one_by_one(records, &layout))
        } else {
            Batch::Text(records)
        })?)
    }

    fn message_layout(&self, rows: &Rows, column: usize) -> Result<Option<Layout>, Cause> {
        let syntax = self.spec.syntax.clone().unwrap_or(Syntax::Json);
        let messages = (0..rows.len()).map(|row| rows.value(row, column));
        let mut filled = messages.filter(|message| !message.trim_ascii().is_empty()).peekable();
        if filled.peek().is_none() {
            return Ok(None);
        }
        let layout =
            filled.find_map(|message| self.spec.without_header(syntax.clone(), message).ok());
        let problem = "it is not a JSON object, and messages have no header; describe them with \
                       --fields, --def or --regex";
        layout.map(Some).ok_or_else(|| Cause::bad(problem).at(rows.place(0)))
    }
}

impl Task for Opener {
    fn data(&mut self, unit: &Unit, batch: Batch, emit: &mut Emit) -> Result<(), Fault> {
        match (self.messages.clone(), batch) {
            _ if unit.is_hopeless() => Ok(()),
            (_, Batch::Text(text)) => self.document(unit, text, emit),
            (None, lines) => {
                let lines = lines.into_rows()?;
                self.document(unit, Text::new(lines.to_lines(), lines.place(0).unwrap_or(1)), emit)
            }
            (Some((column, mut layout)), messages) => {
                let messages = messages.into_rows()?;
                if layout.is_none() {
                    layout = self.message_layout(&messages, column)?.map(Arc::new);
                    self.messages = Some((column, layout.clone()));
                }
                let Some(layout) = layout else { return Ok(()) };
                lock(&self.layouts).insert(unit.id(), layout);
                Ok(emit(Batch::Rows(messages))?)
            }
        }
    }

    fn seal(&mut self, unit: &Unit, _: &mut Emit) -> Result<(), Fault> {
        let Some(Document { uncut, head, .. }) = self.documents.remove(&unit.id()) else {
            return Ok(());
        };
        match uncut.unfinished().or((!head.bytes.is_empty()).then_some(head.line)) {
            Some(line) => Err(Cause::bad(
                "a quote is left open until the end; close it, or double it if it is part of the \
                 text",
            )
            .at(line)
            .into()),
            None => Ok(()),
        }
    }

    fn abort(&mut self, unit: &Unit) {
        self.documents.remove(&unit.id());
    }
}

impl Document {
    fn new(spec: &TableSpec) -> Self {
        Self {
            uncut: Uncut::new(Quoting::new(&[])),
            head: Text::new(Vec::new(), 1),
            lines_to_skip: spec.skip_lines,
            stated_delimiter: None,
            layout: None,
            header_unconfirmed: false,
        }
    }

    /// Reads on towards the first record. Once that has told the layout, it gives the text after
    /// any header.
    fn open(&mut self, text: Text, spec: &TableSpec, limit: usize) -> Result<Option<Text>, Cause> {
        if self.head.bytes.is_empty() {
            self.head.line = text.line;
        }
        self.head.bytes.extend(text.bytes);
        let mut start = 0;
        let first = loop {
            let rest = &self.head.bytes[start..];
            let Some(length) = memchr::memchr(b'\n', rest) else { break None };
            match rest[..length].trim_ascii() {
                _ if self.lines_to_skip > 0 => self.lines_to_skip -= 1,
                line if line.iter().all(|byte| b"\t;,|\" ".contains(byte)) && line != b"\"" => {}
                _ => match stated_delimiter(&rest[..length]) {
                    Some(delimiter) => self.stated_delimiter = Some(delimiter),
                    None => break first_record(rest, spec),
                },
            }
            start += length + 1;
            self.head.line += 1;
        };
        self.head.bytes.drain(..start);
        let Some(length) = first.filter(|&length| length <= limit + 1) else {
            if self.head.bytes.len() <= limit {
                return Ok(None);
            }
            let problem = format!(
                "a quote is left open, or the first record is longer than {limit} bytes; \
                 raise --max-record if that is right"
            );
            return Err(Cause::bad(problem).at(self.head.line));
        };
        let Text { mut bytes, mut line, .. } =
            std::mem::replace(&mut self.head, Text::new(Vec::new(), 1));
        let layout = spec
            .layout(&bytes[..length - 1], self.stated_delimiter)
            .map_err(|problem| Cause::bad(problem).at(line))?;
        if layout.has_header {
            line += bytes.drain(..length).filter(|&byte| byte == b'\n').count() as u64;
        }
        (self.uncut, self.header_unconfirmed) =
            (Uncut::new(layout.syntax.quoting()), layout.is_doubtful);
        self.layout = Some(Arc::new(layout));
        Ok(Some(Text::new(bytes, line)))
    }

    /// A title above a table looks like the header of one column, until the next row is seen.
    fn try_header(&mut self, records: &Text, spec: &TableSpec) -> Result<(), Cause> {
        let mut lines = (records.line..).zip(records.bytes.split(|&byte| byte == b'\n'));
        let Some((line, row)) = self
            .header_unconfirmed
            .then(|| lines.find(|(_, row)| !row.trim_ascii().is_empty()))
            .flatten()
        else {
            return Ok(());
        };
        self.header_unconfirmed = false;
        if shown_delimiter(row).is_none() || spec.notation.rewrite(row.trim_ascii()).is_some() {
            return Ok(());
        }
        let problem = "this row has several cells and the header has one; pass over a title with \
                       --skip-lines N, read 1,5 with --decimal-comma, or give the --delimiter";
        Err(Cause::bad(problem).at(line))
    }
}

/// The delimiter that Excel's `sep=;` line names.
fn stated_delimiter(line: &[u8]) -> Option<u8> {
    let line = line.strip_prefix(b"\"").unwrap_or(line);
    let (&delimiter, rest) = line.get(4..)?.split_first()?;
    let is_all = rest.iter().all(|&byte| byte == delimiter || byte == b'"' || byte == b' ');
    (line[..4].eq_ignore_ascii_case(b"sep=") && is_all && delimiter.is_ascii()).then_some(delimiter)
}

/// The length of the record that `text` begins with, if it is all there.
fn first_record(text: &[u8], spec: &TableSpec) -> Option<usize> {
    let mut quoting = match &spec.syntax {
        Some(syntax) => syntax.quoting(),
        None if text.trim_ascii_start().starts_with(b"{") => Quoting::new(&[]),
        None => Quoting::new(DELIMITERS),
    };
    let mut length = 0;
    text.split_inclusive(|&byte| byte == b'\n').find_map(|line| {
        length += line.len();
        (!quoting.record_ends(line).is_empty()).then_some(length)
    })
}

fn one_by_one(records: Text, layout: &Layout) -> Rows {
    let mut rows = RowsBuilder::over(records.bytes);
    let (mut start, mut line) = (0, records.line);
    for end in layout.syntax.quoting().record_ends(&rows.data) {
        rows.cells.push(Span::new(start, end - 1));
        rows.places.push(line);
        line += memchr::memchr_iter(b'\n', &rows.data[start..end]).count() as u64;
        start = end;
    }
    rows.finish(&Fields::single(LINE))
}
