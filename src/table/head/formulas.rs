//! Which of a sheet's formulas say something of the table that a stage reads.

use super::header::unnamed;
use crate::tuple::{Field, SumFormulas};

/// Those of the `columns` below a header with these `names`, which is on this `line`.
///
/// A column with no name parts a table from another at its side, whose totals stand beside data.
/// What other sheets lend to a column matters only where the stage has `named` it.
pub fn of_table(
    columns: &[(usize, SumFormulas)],
    (names, line): (&[String], u64),
    named: &[String],
) -> SumFormulas {
    let is_named =
        |column: usize| named.iter().any(|name| Field::text(&names[column]).is_called(name));
    let all = Vec::from_iter(0..names.len());
    let tables = all.split(|&column| names[column] == unnamed(column) && !is_named(column));
    let mut tables = tables.filter(|table| !table.is_empty());
    let read = tables.clone().filter(|table| table.iter().any(|&column| is_named(column)));
    let mut read = Vec::from_iter(read.flatten());
    if read.is_empty() {
        read.extend(tables.next().unwrap_or_default());
    }

    let below = |row: Option<u64>| row.filter(|&row| row > line);
    let own = columns.iter().filter(|(column, _)| read.binary_search(&column).is_ok());
    own.fold(SumFormulas::default(), |table, &(column, sums)| SumFormulas {
        end_it: table.end_it || sums.end_it,
        inner_row: table.inner_row.max(below(sums.inner_row)),
        borrowing_row: table
            .borrowing_row
            .max(below(sums.borrowing_row).filter(|_| is_named(column))),
    })
}
