//! Acts on what expressions find in a stage's rows.

use std::collections::HashMap;
use std::sync::Arc;

use super::row_note::RowNote;
use crate::base::{Cause, Fault};
use crate::check::BadRows;
use crate::expression::Findings;
use crate::table::TableOptions;
use crate::topology::StageBuilder;
use crate::tuple::{PerUnit, Rows, Unit};
use crate::value::number::Currency;

/// A stage that evaluates expressions calls this from each method of its task.
#[derive(Clone)]
pub struct RowChecks {
    bad_rows: Arc<BadRows>,
    empty_terms: Arc<RowNote>,
    any_currency: bool,
    /// That of the first amount in each field whose head showed none.
    currencies: PerUnit<HashMap<String, Currency>>,
}

impl RowChecks {
    /// With `any_currency`, arithmetic may meet amounts in several.
    pub fn new(reading: &TableOptions, any_currency: bool, builder: &StageBuilder) -> Self {
        let what = "had no value, since + or - met an empty cell (coalesce(x, 0) takes that for 0)";
        let empty_terms = RowNote::new(what.to_owned(), builder);
        Self {
            bad_rows: reading.bad_rows(builder),
            empty_terms,
            any_currency,
            currencies: PerUnit::default(),
        }
    }

    /// Gives the rows to leave out, in ascending order, unless they fail the unit.
    pub fn judge(&self, unit: &Unit, rows: &Rows, found: Findings) -> Result<Vec<usize>, Fault> {
        let clash = found.new_currencies.into_iter().find_map(|((field, own), row)| {
            let first = self
                .currencies
                .with(unit, HashMap::new, |known| *known.entry(field.clone()).or_insert(own));
            (first != own).then(|| (row, first.clash(own, &field)))
        });
        let other_currency = found.other_currency.or(clash).filter(|_| !self.any_currency);
        if let Some((row, problem)) = found.doubt.into_iter().chain(other_currency).min() {
            return Err(Cause::bad(problem).at(rows.place(row)).into());
        }
        let given = found.figures.into_iter().filter(|&column| column < rows.width());
        self.bad_rows.judge_notation(unit, rows, given)?;
        let empty = found.empty_terms.into_iter().filter(|row| !found.bad.contains_key(row));
        self.empty_terms.add(unit, rows, &[], &Vec::from_iter(empty));
        let bad = found.bad.into_iter().map(|(row, cause)| (row, rows.bad(row, cause)));
        let (gone, bad): (Vec<_>, Vec<_>) = bad.unzip();
        self.bad_rows.judge(unit, rows.len() - gone.len(), bad)?;
        Ok(gone)
    }

    /// Reports on a unit that has ended.
    pub fn seal(&self, unit: &Unit) -> Result<(), Fault> {
        self.bad_rows.seal(unit)?;
        self.empty_terms.seal(unit);
        Ok(())
    }
}
