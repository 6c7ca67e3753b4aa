//! `--record-start`: records of several lines, such as a message and its stack trace.

use std::str::FromStr;

use regex::bytes::Regex;

use crate::base::{Cause, Fault};
use crate::read::{Cutter, LineEnds};
use crate::topology::{Emit, StageBuilder, Task, Work};
use crate::tuple::{Batch, Fields, LINE, PerUnit, RowsBuilder, Shape, Span, Unit};

/// What the first line of a record matches. Any other line belongs to the record before it.
#[derive(Clone, Debug)]
pub struct RecordStart(Regex);

impl FromStr for RecordStart {
    type Err = regex::Error;

    fn from_str(pattern: &str) -> Result<Self, Self::Err> {
        Regex::new(pattern).map(Self)
    }
}

impl RecordStart {
    /// Whether a line, without its end, begins a record.
    pub fn matches(&self, line: &[u8]) -> bool {
        self.0.is_match(line)
    }
}

// An option of whichever stage reads the bytes. A doc comment here would become each command's help.
#[derive(Clone, Default, clap::Args)]
pub struct RecordOptions {
    /// A line that does not match this regular expression belongs to the record before it
    #[arg(id = "record_start", long = "record-start", value_name = "RE", help_heading = "Input")]
    #[arg(allow_hyphen_values = true)]
    pub start: Option<RecordStart>,
}

impl RecordOptions {
    /// What becomes of a source's text: with a start, each record is one `line`.
    pub fn output(&self, text: Shape) -> Shape {
        match self.start {
            Some(_) => Shape { whole_records: true, ..text.with_rows(Fields::single(LINE)) },
            None => text,
        }
    }

    /// Adds the tasks that make it so, after the source.
    pub fn build(self, builder: &mut StageBuilder) {
        let Some(start) = self.start else { return };
        let limit = builder.run.limits.record;
        builder.prepare(Work::ordered(Cutter::new(LineEnds, limit)));
        builder.prepare(Work::ordered(RecordJoiner { start, limit, open: PerUnit::default() }));
    }
}

/// Takes whole lines, and keeps each unit's last record until the next begins.
struct RecordJoiner {
    start: RecordStart,
    limit: usize,
    open: PerUnit<OpenRecord>,
}

#[derive(Default)]
struct OpenRecord {
    /// Whole lines.
    bytes: Vec<u8>,
    line: u64,
}

impl OpenRecord {
    fn move_to(&mut self, rows: &mut RowsBuilder) {
        if let Some((_, record)) = self.bytes.split_last() {
            rows.cells.push(Span::append(&mut rows.data, record));
            rows.places.push(self.line);
        }
        self.bytes.clear();
    }
}

fn send(mut rows: RowsBuilder, emit: &mut Emit) -> Result<(), Fault> {
    if rows.cells.is_empty() {
        return Ok(());
    }
    Ok(emit(Batch::Rows(rows.finish(&Fields::single(LINE))))?)
}

impl Task for RecordJoiner {
    fn data(&mut self, unit: &Unit, batch: Batch, emit: &mut Emit) -> Result<(), Fault> {
        let (text, mut rows) = (batch.into_text()?, RowsBuilder::default());
        rows.data.reserve(text.bytes.len());
        self.open.with(unit, OpenRecord::default, |open| {
            for (number, line) in
                (text.line..).zip(text.bytes.split_inclusive(|&byte| byte == b'\n'))
            {
                if open.bytes.is_empty() || self.start.matches(&line[..line.len() - 1]) {
                    open.move_to(&mut rows);
                    open.line = number;
                }
                open.bytes.extend_from_slice(line);
                if open.bytes.len() > self.limit + 1 {
                    let problem = format!(
                        "a record is longer than {} bytes; check --record-start, or raise \
                         --max-record if that is right",
                        self.limit
                    );
                    return Err(Cause::bad(problem).at(std::mem::take(open).line));
                }
            }
            Ok(())
        })?;
        send(rows, emit)
    }

    fn seal(&mut self, unit: &Unit, emit: &mut Emit) -> Result<(), Fault> {
        let mut rows = RowsBuilder::default();
        self.open.take(unit).unwrap_or_default().move_to(&mut rows);
        send(rows, emit)
    }
}
