//! The ordered half of reading a table: each unit's layout, and where its records end.

use std::collections::HashMap;
use std::sync::Arc;

use super::csv::index::Separator;
use super::document::{Document, one_by_one};
use super::head::advice;
use super::head::start::Head;
use super::json;
use super::layout::{Layout, Layouts};
use super::spec::{Syntax, TableSpec};
use crate::base::{Cause, Fault, Result};
use crate::sys::lock;
use crate::topology::{Emit, StageBuilder, Task};
use crate::tuple::{AckId, Batch, Content, Rows, Text, Unit};

/// The task that learns each unit's [`Layout`], and cuts the rest of its text between records.
pub struct Opener {
    spec: Arc<TableSpec>,
    layouts: Layouts,
    limit: usize,
    /// Whether a grouping is to deal the records out one by one.
    as_rows: bool,
    /// Whether a unit that is marked as a sheet still holds its cells.
    has_sheets: bool,
    /// Whether its input is text, so that any rows are cells that come ready cut.
    takes_text: bool,
    /// The column of the text, if it comes as messages.
    message_column: Option<usize>,
    /// The one layout that all messages have, once that is known.
    message_layout: Option<Arc<Layout>>,
    documents: HashMap<AckId, Document>,
}

impl Opener {
    pub fn new(
        spec: Arc<TableSpec>,
        layouts: Layouts,
        builder: &StageBuilder,
        message_column: Option<usize>,
    ) -> Self {
        Self {
            spec,
            layouts,
            limit: builder.run.limits.record,
            as_rows: builder.is_grouped(),
            has_sheets: !builder.input.printed,
            takes_text: builder.input.content == Content::Text,
            message_column,
            message_layout: None,
            documents: HashMap::new(),
        }
    }

    /// Takes a document's next text, or with `None` its end.
    fn document(&mut self, unit: &Unit, text: Option<Text>, emit: &mut Emit) -> Result<(), Fault> {
        let is_sheet = self.has_sheets && unit.is_sheet();
        let new = || Document::Opening(Head::new(&self.spec, is_sheet), Vec::new(), 1);
        let document = self.documents.entry(unit.id()).or_insert_with(new);
        let was_open = matches!(document, Document::Open(_));
        let records = document.push(text, &self.spec, self.limit)?;
        let (Some(records), Document::Open(body)) = (records, document) else { return Ok(()) };
        if !was_open {
            lock(&self.layouts).insert(unit.id(), body.layout.clone());
        }
        Ok(emit(if self.as_rows {
            Batch::Rows(one_by_one(records, &body.layout))
        } else {
            Batch::Text(records)
        })?)
    }

    /// Passes on cells that the file's reader has cut, as Parquet's does. The text before them was
    /// their header, and was all the text that the unit has.
    fn cells(&mut self, unit: &Unit, cells: Rows, emit: &mut Emit) -> Result<(), Fault> {
        self.seal(unit, emit)?;
        Ok(emit(Batch::Rows(cells))?)
    }

    fn messages(
        &mut self,
        unit: &Unit,
        rows: Rows,
        column: usize,
        emit: &mut Emit,
    ) -> Result<(), Fault> {
        let comments = (0..rows.len()).filter(|&row| self.spec.is_comment(rows.value(row, column)));
        let comments = Vec::from_iter(comments);
        let rows = rows.without(&comments);
        if self.message_layout.is_none() {
            self.message_layout = self.layout_of_messages(&rows, column)?.map(Arc::new);
        }
        let Some(layout) = self.message_layout.clone() else { return Ok(()) };
        lock(&self.layouts).insert(unit.id(), layout);
        Ok(emit(Batch::Rows(rows))?)
    }

    fn layout_of_messages(&self, rows: &Rows, column: usize) -> Result<Option<Layout>, Cause> {
        let syntax = self.spec.syntax.clone().unwrap_or(Syntax::JsonLines);
        let messages = (0..rows.len()).map(|row| rows.value(row, column));
        let mut filled = messages.filter(|message| !message.trim_ascii().is_empty()).peekable();
        if filled.peek().is_none() {
            return Ok(None);
        }
        let layout = filled.find_map(|message| {
            let first = match syntax {
                Syntax::JsonItems => &message[json::next_item(message, 0..message.len())?],
                _ => message,
            };
            Layout::without_header(&self.spec, syntax.clone(), first, true).ok()
        });
        let problem = match syntax {
            Syntax::Separated(Separator::Blanks) => advice::JSON_AT_BLANKS,
            Syntax::Logfmt => "it is not logfmt; with --fields, such messages are bad rows",
            _ => {
                "it is not a JSON object, and messages have no header; describe them with \
                 --fields, --from, --def or --regex"
            }
        };
        layout.map(Some).ok_or_else(|| Cause::bad(problem).at(rows.place(0)))
    }
}

impl Task for Opener {
    fn data(&mut self, unit: &Unit, batch: Batch, emit: &mut Emit) -> Result<(), Fault> {
        match (self.message_column, batch) {
            _ if unit.is_hopeless() => Ok(()),
            (_, Batch::Text(text)) => self.document(unit, Some(text), emit),
            (_, Batch::Rows(cells)) if self.takes_text => self.cells(unit, cells, emit),
            (None, lines) => {
                let lines = lines.into_rows()?;
                let text = Text::new(lines.to_lines(), lines.place(0).unwrap_or(1));
                self.document(unit, Some(text), emit)
            }
            (Some(column), messages) => self.messages(unit, messages.into_rows()?, column, emit),
        }
    }

    fn seal(&mut self, unit: &Unit, emit: &mut Emit) -> Result<(), Fault> {
        if !self.documents.contains_key(&unit.id()) {
            return Ok(());
        }
        let ended = self.document(unit, None, emit);
        let document = self.documents.remove(&unit.id());
        ended?;
        Ok(document.map_or(Ok(()), Document::finish)?)
    }

    fn abort(&mut self, unit: &Unit) {
        self.documents.remove(&unit.id());
    }
}
