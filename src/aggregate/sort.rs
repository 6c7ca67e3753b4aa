//! Rows in order, for each unit or for the whole input, in bounded memory.
//!
//! ```text
//! rows ─▶ N × RankRows ─▶ SortUnits ─┬─▶ each unit's rows
//!                                    └─▶ Barrier ─▶ all rows
//! ```

use std::sync::Arc;

use super::emit::{Barrier, Contribution, Policy, Results};
use super::spec::refuse_running_totals;
use super::tables::{Dimension, Quantity};
use crate::base::{Cause, Error, Fault, Result};
use crate::check::BadRows;
use crate::spill::{Budget, Runs, Sorter, record};
use crate::topology::{Context, Emit, StageBuilder, Task, Work};
use crate::tuple::{
    Batch, Fields, PerUnit, Picker, Receipt, ResultMode, RowsBuilder, Shape, Span, TOTAL, Unit,
    Units,
};
use crate::value::number::is_error;
use crate::value::{Unreadable, rank};

/// What `sort` is asked for.
#[derive(Clone)]
pub struct SortSpec {
    pub by: Vec<String>,
    pub reverse: bool,
    pub top: Option<usize>,
    pub total: bool,
    /// Whether amounts in several currencies may be put in one order.
    pub any_currency: bool,
}

impl SortSpec {
    /// Whether all units are sorted together. A range of messages is no scope of its own.
    pub fn is_total(&self, input: &Shape) -> bool {
        self.total || input.units == Units::Messages
    }

    /// The shape of the sorted rows. `--top` of totals that give only changes is a usage error.
    pub fn output(&self, input: &Shape) -> Result<Shape> {
        if self.top.is_some() && input.running == ResultMode::Changes {
            return Err(Error::usage(
                "its input is only the totals that have changed, so --top would miss the leaders \
                 that have not; give --top to the stage with --every",
            ));
        }
        let mut output = input.clone();
        output.results.ordered_by = self.by.first().cloned();
        output.results.all_counts &= self.top.is_none();
        output.results.only_leaders |= self.top.is_some();
        if !self.is_total(input) {
            return Ok(output);
        }
        refuse_running_totals(input)?;
        Ok(Shape { one_report: None, ..output.totalled() })
    }

    /// Adds its nodes. A cell that contradicts its column makes one of the `bad_rows`.
    pub fn build(self, builder: &mut StageBuilder, bad_rows: Arc<BadRows>) -> Result<()> {
        let (top, is_total) = (self.top, self.is_total(builder.input));
        let by = Picker::new(self.by.clone());
        builder.main(Work::parallel(RankRows { spec: self, by, bad_rows, columns: None }))?;
        let units = PerUnit::default();
        builder.prepare(Work::ordered(SortUnits { top, is_total, rows: 0, units }));
        if is_total {
            let policy = SortTotal { top, all: SortedRows::default(), receipts: Vec::new() };
            builder.conclude(Work::actor(Barrier::new(policy, false)));
        }
        Ok(())
    }
}

/// The columns of some rows. A record has its cells in the order of their names, so that tables whose
/// columns differ only in order can be sorted together.
#[derive(Clone)]
struct SortedColumns {
    fields: Fields,
    /// The column of each of a record's cells.
    by_name: Arc<[usize]>,
    /// One for each field that is sorted by.
    quantities: Vec<Quantity>,
}

impl SortedColumns {
    fn new(fields: &Fields, by: &[String]) -> Self {
        let mut by_name = Vec::from_iter(0..fields.len());
        by_name.sort_by_cached_key(|&at| (fields[at].name.to_lowercase(), &fields[at].name));
        let quantities = by.iter().map(|name| Quantity::new(name)).collect();
        Self { fields: fields.clone(), by_name: by_name.into(), quantities }
    }

    fn admit(&self, other: &Self) -> Result<(), Cause> {
        let (known, new) = (&self.fields, &other.fields);
        let mut pairs = self.by_name.iter().zip(&*other.by_name);
        if known.len() == new.len() && pairs.all(|(&a, &b)| known[a].is_called(&new[b].name)) {
            return Quantity::admit(&self.quantities, &other.quantities);
        }
        Err(Cause::bad(format!(
            "its columns ({new}) are not those before it ({known}); `map --select` before the sort \
             makes them alike"
        )))
    }

    fn merge(&mut self, other: &Self) -> Result<(), Cause> {
        self.admit(other)?;
        let mut notations = Vec::from_iter(self.fields.iter().map(|field| field.notation));
        for (&own, &theirs) in self.by_name.iter().zip(&*other.by_name) {
            notations[own] = notations[own].mixed(other.fields[theirs].notation);
        }
        self.fields = self.fields.with_notations(notations);
        Quantity::merge(&mut self.quantities, &other.quantities);
        Ok(())
    }
}

/// Turns rows into records: a rank, and the cells.
#[derive(Clone)]
struct RankRows {
    spec: SortSpec,
    by: Picker,
    bad_rows: Arc<BadRows>,
    /// Those of the last batch.
    columns: Option<SortedColumns>,
}

/// A batch's columns, and its records one after another.
struct RankedRows(SortedColumns, Vec<u8>);

impl Task for RankRows {
    fn data(&mut self, unit: &Unit, batch: Batch, emit: &mut Emit) -> Result<(), Fault> {
        let rows = batch.into_rows()?;
        let (spec, by) = (&self.spec, self.by.columns(&rows.fields)?);
        self.columns.take_if(|known| !known.fields.are_written_as(&rows.fields));
        let mut columns =
            self.columns.get_or_insert_with(|| SortedColumns::new(&rows.fields, &spec.by)).clone();
        let (mut records, mut scratch) = (Vec::with_capacity(rows.data.len() * 3 / 2), Vec::new());
        let (mut bad, mut last_held) = (Vec::new(), vec![Dimension::Nothing; by.len()]);
        'rows: for (index, row) in rows.iter().enumerate() {
            scratch.clear();
            for (key, &column) in by.iter().enumerate() {
                let (cell, start) = (row[column], scratch.len());
                let notation = cell.notation(&rows.fields[column].notation);
                let held = match rank::push_cell(cell.of(&rows.data), &notation, &mut scratch) {
                    Ok(rank::RankedAs::Other)
                        if notation.has_numbers && is_error(cell.of(&rows.data)) =>
                    {
                        let why = Unreadable::Other;
                        bad.push(rows.refuse((index, column), &spec.by[key], why, "a number")?);
                        continue 'rows;
                    }
                    Ok(rank::RankedAs::Other) => last_held[key],
                    Ok(rank::RankedAs::Number) => Dimension::Number,
                    Ok(rank::RankedAs::Amount(currency)) => Dimension::Amount(currency),
                    Err(why) => {
                        bad.push(rows.refuse((index, column), &spec.by[key], why, "a value")?);
                        continue 'rows;
                    }
                };
                if std::mem::replace(&mut last_held[key], held) != held {
                    let held = [(Some(index), held)];
                    columns.quantities[key].add_column((&rows, column), held, spec.any_currency)?;
                }
                if spec.reverse {
                    rank::invert(&mut scratch[start + 1..]);
                }
            }
            record::put(&mut records, &scratch);
            scratch.clear();
            for cell in columns.by_name.iter().map(|&column| row[column]) {
                let mark = (cell.len() as u64) << 1 | u64::from(cell.is_json());
                record::put_number(&mut scratch, mark);
                scratch.extend_from_slice(cell.of(&rows.data));
            }
            record::put(&mut records, &scratch);
        }
        self.bad_rows.judge_notation(unit, &rows, by.iter().copied())?;
        self.bad_rows.judge(unit, rows.len() - bad.len(), bad)?;
        let bytes = records.len();
        Ok(emit(Batch::private(RankedRows(columns, records), bytes))?)
    }

    fn seal(&mut self, unit: &Unit, _: &mut Emit) -> Result<(), Fault> {
        self.bad_rows.seal(unit)
    }
}

struct SortUnits {
    top: Option<usize>,
    is_total: bool,
    /// The rows so far. Each row's number ends its rank, so ties keep their order.
    rows: u64,
    units: PerUnit<(SortedColumns, Sorter)>,
}

impl Task for SortUnits {
    fn data(&mut self, unit: &Unit, batch: Batch, _: &mut Emit) -> Result<(), Fault> {
        let RankedRows(columns, records) = batch.into_private()?;
        let new = || (columns.clone(), Sorter::new(Budget::process()).keeping(self.top));
        self.units.with(unit, new, |(known, sorter)| {
            known.merge(&columns)?;
            let (mut strings, mut rank) = (record::strings(&records), Vec::new());
            while let Some((first, cells)) = strings.next().zip(strings.next()) {
                first.clone_into(&mut rank);
                rank::push_count(self.rows, &mut rank);
                self.rows += 1;
                sorter.push(&rank, cells)?;
            }
            Ok(())
        })
    }

    fn seal(&mut self, unit: &Unit, emit: &mut Emit) -> Result<(), Fault> {
        let Some((columns, sorter)) = self.units.take(unit) else { return Ok(()) };
        let rows = SortedRows(Some((columns, sorter.into_runs()?)));
        if self.is_total {
            return Ok(emit(Batch::private(rows, 16 << 10))?);
        }
        Ok(rows.write(self.top, emit)?)
    }

    /// A failed unit may be kept for a while, and its rows need not be.
    fn abort(&mut self, unit: &Unit) {
        self.units.take(unit);
    }
}

#[derive(Default)]
struct SortedRows(Option<(SortedColumns, Runs)>);

impl SortedRows {
    fn write(self, top: Option<usize>, emit: &mut Emit) -> Result<()> {
        let Some((SortedColumns { fields, by_name, .. }, runs)) = self.0 else { return Ok(()) };
        let mut rows = RowsBuilder::default();
        runs.merge()?.take(top.unwrap_or(usize::MAX), |_, mut cells| {
            let (first, end) = (rows.cells.len(), rows.data.len() + cells.len());
            rows.data.extend_from_slice(cells);
            rows.cells.resize(first + by_name.len(), Span::default());
            for &column in &*by_name {
                let mark = record::take_number(&mut cells).unwrap_or_default();
                let (start, length) = (end - cells.len(), mark as usize >> 1);
                rows.cells[first + column] = Span::new(start, start + length).json(mark & 1 == 1);
                cells = &cells[length..];
            }
            if rows.is_full() { emit(Batch::Rows(rows.finish(&fields))) } else { Ok(()) }
        })?;
        emit(Batch::Rows(rows.finish(&fields)))
    }
}

impl Contribution for SortedRows {
    fn admit(&self, other: &Self) -> Result<(), Cause> {
        let both = self.0.as_ref().zip(other.0.as_ref());
        both.map_or(Ok(()), |((known, _), (other, _))| known.admit(other))
    }

    fn merge(&mut self, other: Self) -> Result<(), Fault> {
        match (&mut self.0, other.0) {
            (Some((known, runs)), Some((columns, more))) => {
                known.merge(&columns)?;
                runs.append(more)?;
            }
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
