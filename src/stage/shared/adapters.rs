//! The small steps that bring a stream into the form that a stage takes.

use std::sync::Arc;

use crate::base::{Fault, Result};
use crate::check::{BadRows, not_text};
use crate::read::{Cutter, LineEnds, cut_prose};
use crate::table::TableOptions;
use crate::topology::{Emit, StageBuilder, Task, Work};
use crate::tuple::{Batch, FILE, Field, Fields, LINE, Rows, Shape, Span, Unit};

/// A step that runs as part of the stage that needs it, and that `--explain` does not list.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Adapter {
    /// Makes bad rows of the messages that are not text. It is left to the first stage that reads
    /// them, so that its `--bad-rows` covers those too.
    CheckMessages,
    /// Makes text into one row for each line.
    CutLines,
    /// Makes text into one row for each line of its prose.
    CutProse,
    /// Puts the unit's name in front of rows that have no `file`.
    NameFile,
}

impl Adapter {
    /// The shape that the stage will see, once this step has been put before it.
    pub fn output(&self, input: &Shape) -> Shape {
        input.with_rows(match self {
            Self::CheckMessages | Self::CutLines | Self::CutProse => input.visible_fields(),
            Self::NameFile => input.fields.as_ref().map(with_file),
        })
    }

    /// `reading` says what becomes of bad rows.
    pub fn build(self, builder: &mut StageBuilder, reading: &TableOptions) {
        match self {
            Self::CheckMessages => {
                builder.prepare(Work::parallel(CheckMessages(reading.bad_rows(builder))));
            }
            Self::CutLines => {
                builder.prepare(Work::ordered(Cutter::new(LineEnds, builder.run.limits.record)));
                builder.prepare(Work::parallel(IntoLines(Fields::single(LINE))));
            }
            Self::CutProse => {
                builder.prepare(cut_prose(LineEnds, builder.run));
                builder.prepare(Work::parallel(IntoLines(Fields::single(LINE))));
            }
            Self::NameFile => builder.prepare(Work::parallel(NameFile)),
        }
    }
}

#[derive(Clone)]
struct IntoLines(Fields);

impl Task for IntoLines {
    fn data(&mut self, _: &Unit, batch: Batch, emit: &mut Emit) -> Result<(), Fault> {
        Ok(emit(Batch::Rows(batch.into_text()?.into_lines(&self.0)))?)
    }
}

fn with_file(fields: &Fields) -> Fields {
    std::iter::once(Field::text(FILE)).chain(fields.iter().cloned()).collect()
}

#[derive(Clone)]
struct NameFile;

impl Task for NameFile {
    fn data(&mut self, unit: &Unit, batch: Batch, emit: &mut Emit) -> Result<(), Fault> {
        let mut rows = batch.into_rows()?;
        if !rows.fields.has(FILE) {
            let name = Span::append(Arc::make_mut(&mut rows.data), &unit.label().name);
            let cells = rows
                .iter()
                .flat_map(|row| std::iter::once(name).chain(row.iter().copied()))
                .collect();
            rows = Rows { fields: with_file(&rows.fields), cells, ..rows };
        }
        Ok(rows.in_bounded_pieces().try_for_each(|piece| emit(Batch::Rows(piece)))?)
    }
}

#[derive(Clone)]
struct CheckMessages(Arc<BadRows>);

/// Whether the whole buffer is text, and is cut between characters. One check of it costs far less
/// than one of each value.
fn is_all_text(rows: &Rows) -> bool {
    let first = rows.cells.iter().map(|cell| cell.range().start).min().unwrap_or(0);
    let is_boundary = |at: usize| rows.data.get(at).is_none_or(|byte| byte & 0xC0 != 0x80);
    not_text(&rows.data[first..], 0).is_none()
        && rows
            .cells
            .iter()
            .map(|cell| cell.range())
            .all(|at| is_boundary(at.start) && is_boundary(at.end))
}

impl Task for CheckMessages {
    fn data(&mut self, unit: &Unit, batch: Batch, emit: &mut Emit) -> Result<(), Fault> {
        let rows = batch.into_rows()?;
        let problem = |row| {
            let (column, (_, problem)) = (0..rows.width())
                .find_map(|column| Some((column, not_text(rows.value(row, column), 0)?)))?;
            let field = if column == 0 {
                String::new()
            } else {
                format!("in `{}`, ", rows.fields[column].name)
            };
            Some((row, rows.bad(row, field + &problem)))
        };
        let suspects = if is_all_text(&rows) { 0..0 } else { 0..rows.len() };
        let (gone, bad): (Vec<_>, Vec<_>) = suspects.filter_map(problem).unzip();
        self.0.judge(unit, rows.len() - gone.len(), bad)?;
        Ok(emit(Batch::Rows(rows.without(&gone)))?)
    }

    fn seal(&mut self, unit: &Unit, _: &mut Emit) -> Result<(), Fault> {
        self.0.seal(unit)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tuple::RowsBuilder;

    #[test]
    fn halves_of_a_character_in_two_messages_are_not_text() {
        let rows = |values: [&[u8]; 2]| {
            let mut rows = RowsBuilder::default();
            values.iter().for_each(|value| rows.push(value));
            rows.finish(&Fields::single(LINE))
        };
        assert!(is_all_text(&rows([b"caf", b"\xC3\xA9"])));
        assert!(!is_all_text(&rows([b"caf\xC3", b"\xA9"])));
    }
}
