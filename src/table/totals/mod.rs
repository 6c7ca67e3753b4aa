//! Whether a row at either end of a table is the total of others, and so would count them twice.

mod advice;
mod labelled;
mod rows_above;
mod sums;
mod unlabelled;

pub use advice::subtotal_by_formula;
pub use labelled::{is_totals, label};
pub use rows_above::{RowsAbove, has_key};

/// Fails a whole `table` in which a row adds up others, and cannot simply be left out.
pub fn check_ends(table: &RowsAbove, names: &[String]) -> Result<(), String> {
    if !table.is_all() {
        return Ok(());
    }
    let found = labelled::find(table, names).or_else(|| unlabelled::find(table));
    found.map_or(Ok(()), |total| Err(advice::counts_twice(total, table, names)))
}
