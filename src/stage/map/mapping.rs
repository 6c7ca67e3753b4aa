//! What `map` does to each batch.
//!
//! The rows are widened once, to hold every field that is added. The lookup and each expression
//! then fill their columns in place.

use std::sync::Arc;

use super::lookup::Lookup;
use crate::base::{Cause, Fault};
use crate::expression::{Assignment, Findings};
use crate::stage::shared::{RowChecks, RowNote};
use crate::topology::{Emit, Task};
use crate::tuple::{Batch, Field, Fields, Rows, Span, Unit};
use crate::value::Notation;

#[derive(Clone)]
pub struct Changes {
    pub lookup: Option<Arc<Lookup>>,
    pub sets: Vec<Assignment>,
    pub select: Vec<String>,
    /// Whether what is computed from amounts is in no currency of theirs.
    pub any_currency: bool,
    /// The fields that only go into the next stage's statistics, and so need not be text.
    pub only_summarized: Vec<String>,
}

/// The columns that [`Changes`] work on, in rows with certain fields.
#[derive(Clone)]
pub struct MapColumns {
    input: Fields,
    /// The input's fields, and after them all that are added.
    widened: Fields,
    pub output: Fields,
    keys: Vec<usize>,
    sets: Vec<SetColumns>,
    /// The widened fields before any assignment.
    before: Fields,
    selected: Vec<usize>,
}

/// The columns that one assignment reads and writes.
#[derive(Clone)]
struct SetColumns {
    read: Vec<usize>,
    written: usize,
    notation: Notation,
    /// Whether nothing reads what it writes as text.
    may_pack: bool,
}

impl Changes {
    pub fn bind(&self, input: &Fields) -> Result<MapColumns, String> {
        let find = |fields: &Fields, names: &[String]| -> Result<Vec<usize>, String> {
            names.iter().map(|name| fields.find(name)).collect()
        };
        let (mut widened, mut keys, mut sets) =
            (input.clone(), Vec::new(), Vec::<SetColumns>::new());
        if let Some(lookup) = &self.lookup {
            keys = find(input, &lookup.on)?;
            lookup.check_beside(input)?;
            widened = input.iter().chain(lookup.fields.iter()).cloned().collect();
        }
        let before = widened.clone();
        for Assignment { name, expression } in &self.sets {
            let read = find(&widened, expression.fields())?;
            let mut notation = expression.notation(&widened, &read);
            notation.implies_currency &= !self.any_currency;
            notation.stored = None;
            let field = Field { notation, ..Field::new(name, expression.kind(&widened, &read)) };
            let mut fields = widened.to_vec();
            let written = widened.look_up(name)?.unwrap_or(fields.len());
            match fields.get_mut(written) {
                Some(replaced) => *replaced = field,
                None => fields.push(field),
            }
            for earlier in &mut sets {
                earlier.may_pack &= !read.contains(&earlier.written);
            }
            let may_pack = self.only_summarized.iter().any(|summarized| summarized == name);
            sets.push(SetColumns { read, written, notation, may_pack });
            widened = fields.into();
        }
        let before = widened.with_notations(before.iter().map(|field| field.notation));
        let selected = find(&widened, &self.select)?;
        let output = if selected.is_empty() {
            widened.clone()
        } else {
            let named = self.select.iter().zip(&selected);
            Fields::declared(named.map(|(name, &column)| widened[column].renamed(name)).collect())?
        };
        Ok(MapColumns { input: input.clone(), widened, output, keys, sets, before, selected })
    }
}

#[derive(Clone)]
pub struct Mapping {
    changes: Changes,
    checks: RowChecks,
    unmatched: Option<Arc<RowNote>>,
    /// Those for the last batch. The fields may differ from file to file.
    columns: Option<Arc<MapColumns>>,
}

impl Mapping {
    /// Added values can share their bytes. Past this size in all, a batch goes on in pieces.
    const MOST_ADDED: usize = 4 << 20;

    pub fn new(changes: Changes, checks: RowChecks, unmatched: Option<Arc<RowNote>>) -> Self {
        Self { changes, checks, unmatched, columns: None }
    }

    fn columns(&mut self, fields: &Fields) -> Result<Arc<MapColumns>, Cause> {
        if let Some(columns) =
            self.columns.as_ref().filter(|columns| columns.input.are_written_as(fields))
        {
            return Ok(columns.clone());
        }
        let columns = self.changes.bind(fields).map_err(Cause::bad)?;
        Ok(self.columns.insert(Arc::new(columns)).clone())
    }
}

impl Task for Mapping {
    fn data(&mut self, unit: &Unit, batch: Batch, emit: &mut Emit) -> Result<(), Fault> {
        let mut rows = batch.into_rows()?;
        let columns = self.columns(&rows.fields)?;
        let (given, width) = (widen(&mut rows, &columns.before), columns.widened.len());
        let (mut found, mut added) = (Findings::default(), 0);
        if let (Some(lookup), Some(unmatched)) = (&self.changes.lookup, &self.unmatched) {
            unit.restrict(lookup.readers);
            let missed = lookup.fill(&mut rows, &columns.keys, columns.input.len(), &mut added);
            unmatched.add(unit, &rows, &columns.keys, &missed);
        }
        for (set, SetColumns { read, written, notation, may_pack }) in
            self.changes.sets.iter().zip(&columns.sets)
        {
            let packed = may_pack
                .then(|| set.expression.packed_values(&mut rows, read, &mut found))
                .flatten();
            let values =
                packed.unwrap_or_else(|| set.expression.values(&mut rows, read, &mut found));
            for (row, value) in rows.cells.chunks_exact_mut(width).zip(values) {
                row[*written] = value;
                added += value.len();
            }
            let earlier = rows.fields[..*written].iter().map(|field| field.notation);
            rows.fields = rows.fields.with_notations(earlier.chain([*notation]));
        }
        // A row is rejected as it came.
        let mut rows = Rows { fields: columns.input.clone(), ..rows };
        let cells = std::mem::replace(&mut rows.cells, given);
        let bad = self.checks.judge(unit, &rows, found)?;
        rows = Rows { fields: columns.widened.clone(), cells, ..rows }.without(&bad);
        if !columns.selected.is_empty() {
            rows = rows.project(&columns.selected, columns.output.clone());
        }
        if added <= Self::MOST_ADDED {
            return Ok(emit(Batch::Rows(rows))?);
        }
        Ok(rows.in_bounded_pieces().try_for_each(|piece| emit(Batch::Rows(piece)))?)
    }

    fn seal(&mut self, unit: &Unit, _: &mut Emit) -> Result<(), Fault> {
        self.checks.seal(unit)?;
        self.unmatched.iter().for_each(|unmatched| unmatched.seal(unit));
        Ok(())
    }
}

/// Gives `rows` these fields, of which the new ones are empty. It returns the cells that they had.
fn widen(rows: &mut Rows, fields: &Fields) -> Vec<Span> {
    let (narrow, mut cells) = (rows.width(), vec![Span::default(); rows.len() * fields.len()]);
    for column in 0..narrow {
        let from = rows.cells.iter().skip(column).step_by(narrow);
        cells.chunks_exact_mut(fields.len()).zip(from).for_each(|(row, cell)| row[column] = *cell);
    }
    rows.fields = fields.clone();
    std::mem::replace(&mut rows.cells, cells)
}
