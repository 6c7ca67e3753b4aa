//! Rows in order, for each unit or for the whole input, in bounded memory.
//!
//! ```text
//! rows ─▶ N × RankRows ─▶ SortUnits ─┬─▶ each unit's rows
//!                                    └─▶ Barrier ─▶ all rows
//! ```

use std::collections::HashMap;

use super::emit::{Barrier, Contribution, Policy, Results};
use super::spec::refuse_running_totals;
use crate::base::{Cause, Error, Fault, Result};
use crate::spill::{Budget, Runs, Sorter, record};
use crate::topology::{Context, Emit, StageBuilder, Task, Work};
use crate::tuple::{
    AckId, Batch, Fields, Picker, Receipt, ResultMode, RowsBuilder, Shape, Span, TOTAL, Unit, Units,
};
use crate::value::rank;

#[derive(Clone)]
pub struct SortSpec {
    pub by: Vec<String>,
    pub reverse: bool,
    pub top: Option<usize>,
    pub total: bool,
}

impl SortSpec {
    /// Whether all units are sorted together. A range of messages is no scope of its own.
    pub fn is_total(&self, input: &Shape) -> bool {
        self.total || input.units == Units::Messages
    }

    pub fn output(&self, input: &Shape) -> Result<Shape> {
        if self.top.is_some() && input.running == ResultMode::Changes {
            return Err(Error::usage(
                "its input is only the totals that have changed, so --top would miss the leaders \
                 that have not; give --top to the stage with --every",
            ));
        }
        if !self.is_total(input) {
            return Ok(input.clone());
        }
        refuse_running_totals(input)?;
        Ok(Shape { one_report: None, ..input.clone().totalled() })
    }

    pub fn build(self, builder: &mut StageBuilder) -> Result<()> {
        let (top, is_total) = (self.top, self.is_total(builder.input));
        builder
            .main(Work::parallel(RankRows { by: Picker::new(self.by), reverse: self.reverse }))?;
        builder.prepare(Work::ordered(SortUnits { top, is_total, rows: 0, units: HashMap::new() }));
        if is_total {
            let policy = SortTotal { top, all: SortedRows::default(), receipts: Vec::new() };
            builder.conclude(Work::actor(Barrier::new(policy, false)));
        }
        Ok(())
    }
}

/// Turns rows into records: a rank, and the cells.
#[derive(Clone)]
struct RankRows {
    by: Picker,
    reverse: bool,
}

/// A batch's fields, and its records one after another.
struct RankedRows(Fields, Vec<u8>);

impl Task for RankRows {
    fn data(&mut self, _: &Unit, batch: Batch, emit: &mut Emit) -> Result<(), Fault> {
        let rows = batch.into_rows()?;
        let columns = self.by.columns(&rows.fields)?;
        let (mut records, mut scratch) = (Vec::with_capacity(rows.data.len() * 3 / 2), Vec::new());
        for row in rows.iter() {
            scratch.clear();
            for &column in columns {
                push_rank(row[column].of(&rows.data), self.reverse, &mut scratch);
            }
            record::put(&mut records, &scratch);
            scratch.clear();
            for cell in row {
                record::put_number(
                    &mut scratch,
                    (cell.len() as u64) << 1 | u64::from(cell.is_json()),
                );
                scratch.extend_from_slice(cell.of(&rows.data));
            }
            record::put(&mut records, &scratch);
        }
        let bytes = records.len();
        Ok(emit(Batch::private(RankedRows(rows.fields, records), bytes))?)
    }
}

/// Numbers come first, then text, then empty cells, whichever way each of those is ordered.
fn push_rank(value: &[u8], reverse: bool, out: &mut Vec<u8>) {
    let class = out.len();
    out.push(0);
    if value.is_empty() {
        out[class] = 2;
    } else if !rank::push_number(value, out) {
        out[class] = 1;
        rank::push_text(value, out);
    }
    if reverse {
        rank::invert(&mut out[class + 1..]);
    }
}

struct SortUnits {
    top: Option<usize>,
    is_total: bool,
    /// The rows so far. Each row's number ends its rank, so ties keep their order.
    rows: u64,
    units: HashMap<AckId, (Fields, Sorter)>,
}

impl Task for SortUnits {
    fn data(&mut self, unit: &Unit, batch: Batch, _: &mut Emit) -> Result<(), Fault> {
        let RankedRows(fields, records) = batch.into_private()?;
        let new = || (fields.clone(), Sorter::new(Budget::process()).keeping(self.top));
        let (known, sorter) = self.units.entry(unit.id()).or_insert_with(new);
        check_columns(known, &fields)?;
        let (mut strings, mut rank) = (record::strings(&records), Vec::new());
        while let Some((first, cells)) = strings.next().zip(strings.next()) {
            first.clone_into(&mut rank);
            rank::push_count(self.rows, &mut rank);
            self.rows += 1;
            sorter.push(&rank, cells)?;
        }
        Ok(())
    }

    fn seal(&mut self, unit: &Unit, emit: &mut Emit) -> Result<(), Fault> {
        let Some((fields, sorter)) = self.units.remove(&unit.id()) else { return Ok(()) };
        let rows = SortedRows(Some((fields, sorter.into_runs()?)));
        if self.is_total {
            return Ok(emit(Batch::private(rows, 16 << 10))?);
        }
        Ok(rows.write(self.top, emit)?)
    }

    fn abort(&mut self, unit: &Unit) {
        self.units.remove(&unit.id());
    }
}

fn check_columns(known: &Fields, other: &Fields) -> Result<(), Cause> {
    if known.len() == other.len()
        && known.iter().zip(other.iter()).all(|(a, b)| a.is_called(&b.name))
    {
        return Ok(());
    }
    Err(Cause::bad(format!(
        "its columns ({other}) are not those before it ({known}); `map --select` before the sort \
         makes them alike"
    )))
}

#[derive(Default)]
struct SortedRows(Option<(Fields, Runs)>);

impl SortedRows {
    fn write(self, top: Option<usize>, emit: &mut Emit) -> Result<()> {
        let Some((fields, runs)) = self.0 else { return Ok(()) };
        let mut rows = RowsBuilder::default();
        runs.merge()?.take(top.unwrap_or(usize::MAX), |_, mut cells| {
            let end = rows.data.len() + cells.len();
            rows.data.extend_from_slice(cells);
            while let Some(mark) = record::take_number(&mut cells) {
                let (start, length) = (end - cells.len(), mark as usize >> 1);
                rows.cells.push(Span::new(start, start + length).json(mark & 1 == 1));
                cells = &cells[length..];
            }
            if rows.is_full() { emit(Batch::Rows(rows.finish(&fields))) } else { Ok(()) }
        })?;
        emit(Batch::Rows(rows.finish(&fields)))
    }
}

impl Contribution for SortedRows {
    fn has_columns(&self) -> bool {
        self.0.is_some()
    }

    fn admit(&self, other: &Self) -> Result<(), Cause> {
        let both = self.0.as_ref().zip(other.0.as_ref());
        both.map_or(Ok(()), |((known, _), (other, _))| check_columns(known, other))
    }

    fn merge(&mut self, other: Self) -> Result<(), Fault> {
        self.admit(&other)?;
        match (&mut self.0, other.0) {
            (Some((_, runs)), Some((_, more))) => runs.append(more)?,
            (Some(_), None) => {}
            (None, other) => self.0 = other,
        }
        Ok(())
    }
}

struct SortTotal {
    top: Option<usize>,
    all: SortedRows,
    receipts: Vec<Receipt>,
}

impl Policy for SortTotal {
    type Input = SortedRows;

    fn check(&self, _: &Context, _: &Unit, input: &SortedRows) -> Result<(), Fault> {
        Ok(self.all.admit(input)?)
    }

    fn add(&mut self, _: &Unit, input: SortedRows, receipts: Vec<Receipt>) -> Result<(), Fault> {
        self.receipts.extend(receipts);
        self.all.merge(input)
    }

    fn end(&mut self, results: &mut Results) -> Result<()> {
        let (all, receipts) = (std::mem::take(&mut self.all), std::mem::take(&mut self.receipts));
        if receipts.is_empty() {
            return Ok(());
        }
        results.send(TOTAL, receipts, |emit| Ok(all.write(self.top, emit)?)).map(drop)
    }
}
