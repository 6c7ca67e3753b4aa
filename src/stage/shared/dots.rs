//! Refuses a number like `1.200` that an earlier stage has left as it was written.
//!
//! `filter --decimal-comma` rewrites only the fields that it compares. In any other, `1,5` is no
//! number to a later stage, which says so, but `1.200` would be taken for 1.2.

use crate::base::{Cause, Fault, excerpt};
use crate::topology::{Emit, Task};
use crate::tuple::{Batch, Field, Kind, Unit};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CheckDots {
    /// The fields that are to be used as numbers.
    pub numbers: Vec<String>,
    /// The fields that are in plain notation.
    pub plain: Vec<String>,
}

impl Task for CheckDots {
    fn data(&mut self, _: &Unit, batch: Batch, emit: &mut Emit) -> Result<(), Fault> {
        let rows = batch.into_rows()?;
        let is_in =
            |field: &Field, names: &[String]| names.iter().any(|name| field.is_called(name));
        let suspects = Vec::from_iter(rows.fields.iter().enumerate().filter(|(_, field)| {
            field.kind == Kind::Text && is_in(field, &self.numbers) && !is_in(field, &self.plain)
        }));
        for row in 0..rows.len() {
            let mut cells =
                suspects.iter().map(|&(column, field)| (field, rows.value(row, column)));
            if let Some((field, value)) = cells.find(|(_, value)| has_one_group(value)) {
                let problem = format!(
                    "`{}` is {}, and the stage that read the table rewrote only the numbers that it \
                     used; give its --decimal-comma or --thousands to a `scheme` before it",
                    field.name,
                    excerpt(value)
                );
                return Err(Cause::bad(problem).at(rows.place(row)).into());
            }
        }
        Ok(emit(Batch::Rows(rows))?)
    }
}

fn has_one_group(value: &[u8]) -> bool {
    let unsigned = value.strip_prefix(b"-").or(value.strip_prefix(b"+")).unwrap_or(value);
    let [lead @ .., b'.', a, b, c] = unsigned else { return false };
    matches!(lead, [b'1'..=b'9', ..])
        && lead.len() <= 3
        && lead.iter().chain([a, b, c]).all(u8::is_ascii_digit)
}
