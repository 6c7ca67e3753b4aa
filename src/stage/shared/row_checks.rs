//! Acts on what expressions find in a stage's rows.

use std::sync::Arc;

use super::first_times::FirstTimes;
use crate::base::Fault;
use crate::check::BadRows;
use crate::expression::Findings;
use crate::table::TableOptions;
use crate::topology::StageBuilder;
use crate::tuple::{Rows, Unit};
use crate::value::time::{is_compact_date, is_day_number};

/// A stage that evaluates expressions calls this from each method of its task.
#[derive(Clone)]
pub struct RowChecks {
    bad_rows: Arc<BadRows>,
    first_times: FirstTimes,
}

impl RowChecks {
    pub fn new(reading: &TableOptions, builder: &StageBuilder) -> Self {
        Self { bad_rows: reading.bad_rows(builder), first_times: FirstTimes::default() }
    }

    /// Gives the rows to leave out, in ascending order, unless they fail the unit.
    pub fn judge(&self, unit: &Unit, rows: &Rows, found: Findings) -> Result<Vec<usize>, Fault> {
        for (field, row, value) in &found.first_times {
            let value = value.of(&rows.data);
            let is_doubtful = is_compact_date(value) || is_day_number(value);
            self.first_times.note(unit, field, rows.place(*row), value, is_doubtful);
        }
        let bad = found.bad.into_iter().map(|(row, cause)| (row, rows.bad(row, cause)));
        let (gone, bad): (Vec<_>, Vec<_>) = bad.unzip();
        self.bad_rows.judge(unit, rows.len() - gone.len(), bad)?;
        Ok(gone)
    }

    pub fn seal(&self, unit: &Unit) -> Result<(), Fault> {
        let doubt =
            self.first_times.seal(unit, |field, format| format!("strptime({field}, '{format}')"));
        self.bad_rows.seal(unit)?;
        Ok(doubt?)
    }

    pub fn abort(&self, unit: &Unit) {
        self.first_times.abort(unit);
        self.bad_rows.abort(unit);
    }
}
