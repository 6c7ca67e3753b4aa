//! Rows into messages, in parallel.

use std::sync::Arc;

use crate::base::{Cause, Fault};
use crate::check::BadRows;
use crate::topology::{Emit, Task};
use crate::tuple::{Batch, Field, Fields, LINE, Rows, RowsBuilder, Unit};
use crate::write::{Format, Style};

/// How a tuple is spelt in a message.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum MessageFormat {
    /// Comma-separated values, with no header
    Csv,
    /// Tab-separated values, with no header
    Tsv,
    /// A JSON object
    Jsonl,
    /// The values alone: no file or quoting
    Lines,
}

/// The task that goes before a [`KafkaSink`](super::KafkaSink). Each row that it makes is a
/// message's key and value.
#[derive(Clone)]
pub struct MessageEncoder {
    pub format: Option<MessageFormat>,
    pub key: Option<String>,
    /// Whether units are files, whose names then lead each row.
    pub per_file: bool,
    /// The most bytes that a key and a value may have together.
    pub limit: usize,
    pub bad_rows: Arc<BadRows>,
}

/// Where a message's key or value comes from.
#[derive(Clone, Copy)]
enum Origin {
    Nothing,
    Column(usize),
    Row(Style),
}

impl MessageEncoder {
    fn key_origin(&self, fields: &Fields) -> Result<Origin, Cause> {
        Ok(match &self.key {
            None => Origin::Nothing,
            Some(name) => Origin::Column(fields.find(name).map_err(Cause::bad)?),
        })
    }

    fn value_origin(&self, fields: &Fields, key: Origin) -> Origin {
        let format = match (self.format, key) {
            // A line and its key are a message as `kafka --with key` read it.
            (None, Origin::Column(1)) if fields.len() == 2 && fields[0].name == LINE => {
                return Origin::Column(0);
            }
            (None, _) if Format::plain_for(Some(fields)) == Format::Lines => Format::Lines,
            (None | Some(MessageFormat::Jsonl), _) => Format::Jsonl,
            (Some(MessageFormat::Csv), _) => Format::Csv,
            (Some(MessageFormat::Tsv), _) => Format::Tsv,
            (Some(MessageFormat::Lines), _) => Format::Lines,
        };
        if format == Format::Lines && fields.len() == 1 {
            return Origin::Column(0);
        }
        // Programs read messages, and would take a spreadsheet's guard for part of the value.
        Origin::Row(Style { per_file: self.per_file, guard: false, ..Style::new(format) })
    }
}

/// Gives one row's bytes at a time.
struct Speller<'a> {
    name: &'a [u8],
    rows: &'a Rows,
    origin: Origin,
    one_row: Rows,
    text: Vec<u8>,
}

impl<'a> Speller<'a> {
    fn new(unit: &'a Unit, rows: &'a Rows, origin: Origin) -> Self {
        Self { name: &unit.label().name, rows, origin, one_row: rows.pick(&[]), text: Vec::new() }
    }

    fn spell(&mut self, row: usize) -> &[u8] {
        match self.origin {
            Origin::Nothing => &[],

            Origin::Column(column) => self.rows.value(row, column),
            Origin::Row(style) => {
                self.one_row.cells.clear();
                self.one_row.cells.extend_from_slice(self.rows.row(row));
                self.text.clear();
                style.write_rows(self.name, &self.one_row, &mut self.text);
                self.text.strip_suffix(b"\n").unwrap_or(&self.text)
            }
        }
    }
}

impl Task for MessageEncoder {
    fn data(&mut self, unit: &Unit, batch: Batch, emit: &mut Emit) -> Result<(), Fault> {
        let rows = batch.into_rows()?;
        let key = self.key_origin(&rows.fields)?;
        let mut keys = Speller::new(unit, &rows, key);
        let mut values = Speller::new(unit, &rows, self.value_origin(&rows.fields, key));
        let (mut messages, mut bad) = (RowsBuilder::default(), Vec::new());
        for row in 0..rows.len() {
            let (key, value) = (keys.spell(row), values.spell(row));
            let size = key.len() + value.len();
            if size > self.limit {
                let cause =
                    format!("a message of {size} bytes is too long for `message.max.bytes`");
                bad.push(rows.bad(row, cause));
            } else {
                messages.push(key);
                messages.push(value);
            }
        }
        self.bad_rows.judge(unit, rows.len() - bad.len(), bad)?;
        let fields = ["key", "value"].map(Field::text).into_iter().collect();
        Ok(emit(Batch::Rows(messages.finish(&fields)))?)
    }

    fn seal(&mut self, unit: &Unit, _: &mut Emit) -> Result<(), Fault> {
        self.bad_rows.seal(unit)
    }
}
