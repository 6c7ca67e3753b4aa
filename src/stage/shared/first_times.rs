//! Refuses a file whose times begin with one like 20240301.
//!
//! That is a date, and as epoch seconds it is also a moment in 1970. In an expression, so is a
//! spreadsheet's day number, such as 46052. Only a unit's first time is
//! held against it, since seconds that count from zero pass through such values honestly.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex};

use crate::base::{Cause, Fault, excerpt};
use crate::sys::lock;
use crate::topology::{Emit, Task};
use crate::tuple::{AckId, Batch, Unit};
use crate::value::time::is_compact_date;

/// The earliest time so far in each field of each unit. A stage's tasks share it, since they see a
/// unit's batches in any order.
#[derive(Clone, Default)]
pub struct FirstTimes(Arc<Mutex<HashMap<AckId, BTreeMap<String, FirstTime>>>>);

struct FirstTime {
    place: Option<u64>,
    /// The value, if it is ambiguous.
    doubtful: Option<Vec<u8>>,
}

impl FirstTimes {
    /// Takes the first time that a batch has in `field`.
    pub fn note(
        &self,
        unit: &Unit,
        field: &str,
        place: Option<u64>,
        value: &[u8],
        is_doubtful: bool,
    ) {
        let doubtful = is_doubtful.then(|| value.to_vec());
        let mut units = lock(&self.0);
        let fields = units.entry(unit.id()).or_default();
        // Among rows that have no place, any batch may be the first.
        let is_first =
            |known: &FirstTime| place < known.place || (place == known.place && doubtful.is_some());
        if fields.get(field).is_none_or(is_first) {
            fields.insert(field.to_owned(), FirstTime { place, doubtful });
        }
    }

    /// `remedy` says how to give a format for a field.
    pub fn seal(&self, unit: &Unit, remedy: impl Fn(&str, &str) -> String) -> Result<(), Cause> {
        for (field, FirstTime { place, doubtful }) in
            lock(&self.0).remove(&unit.id()).unwrap_or_default()
        {
            if let Some(value) = doubtful {
                let date = if is_compact_date(&value) {
                    remedy(&field, "%Y%m%d")
                } else {
                    format!("({field} - 25569) * 86400")
                };
                let (value, seconds) = (excerpt(&value), remedy(&field, "%s"));
                let problem = format!(
                    "`{field}` is {value}, which may be a date or epoch seconds; give {date} for a \
                     date, or {seconds} for seconds"
                );
                return Err(Cause::bad(problem).at(place));
            }
        }
        Ok(())
    }

    pub fn abort(&self, unit: &Unit) {
        lock(&self.0).remove(&unit.id());
    }
}

/// Passes rows on unchanged, and checks the field that `--time` names.
#[derive(Clone)]
pub struct CheckFirstTime {
    field: String,
    times: FirstTimes,
}

impl CheckFirstTime {
    pub fn new(field: &str) -> Self {
        Self { field: field.to_owned(), times: FirstTimes::default() }
    }
}

impl Task for CheckFirstTime {
    fn data(&mut self, unit: &Unit, batch: Batch, emit: &mut Emit) -> Result<(), Fault> {
        let rows = batch.into_rows()?;
        if let Ok(Some(column)) = rows.fields.look_up(&self.field)
            && let Some(row) = (0..rows.len()).find(|&row| !rows.value(row, column).is_empty())
        {
            let value = rows.value(row, column);
            self.times.note(unit, &self.field, rows.place(row), value, is_compact_date(value));
        }
        Ok(emit(Batch::Rows(rows))?)
    }

    fn seal(&mut self, unit: &Unit, _: &mut Emit) -> Result<(), Fault> {
        Ok(self.times.seal(unit, |_, format| format!("--time-format {format}"))?)
    }

    fn abort(&mut self, unit: &Unit) {
        self.times.abort(unit);
    }
}
