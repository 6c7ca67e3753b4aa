//! What to do about a row that would count others twice.

use super::rows_above::{RowsAbove, SumRow};
use crate::base::{Shown, excerpt};
use crate::check::TotalsLabel;
use crate::table::head::rows::{cells, fills, texts};

pub const CHOICE: &str =
    "give --totals-row drop to leave it out, or --totals-row keep if it is data";
const FILTER: &str =
    "give --totals-row keep, and unless it is data, leave out each such row with `filter`";

/// The message for a row of `table` that adds up its neighbours.
pub fn counts_twice(total: SumRow, table: &RowsAbove, names: &[String]) -> String {
    let (row, side) = match total {
        SumRow::OfRowsAbove(row) => (row, "above"),
        SumRow::OfRowsBelow(row) => (row, "below"),
    };
    let (shown, advice) = (excerpt(row.trim_ascii()), filter_out(row, table, names));
    format!("the row {shown} adds up the rows {side} it, which would count twice; {advice}")
}

/// The message for a sheet with a formula in this `row` that adds up some of its data.
pub fn subtotal_by_formula(row: u64) -> String {
    format!("a formula in row {row} adds up rows above it, which would count twice; {FILTER}")
}

/// How to leave out `total` and the rows like it.
pub fn filter_out(total: &[u8], table: &RowsAbove, names: &[String]) -> String {
    let example = |(column, cell): (usize, &[u8]), remark: &str| {
        let condition = format!("{} != {}", Shown(names.get(column)?.as_bytes()), Shown(cell));
        let condition = shlex::try_quote(condition.trim_end()).ok()?;
        Some(format!("{FILTER}, as in --where {condition}{remark}"))
    };
    let label = || texts(total, table.dialect).find(|(_, text)| TotalsLabel::of(text).is_some());
    let by_gap = telling_gap(total, table).and_then(|gap| example(gap, ""));
    by_gap.or_else(|| example(label()?, " for this one")).unwrap_or(FILTER.into())
}

/// The first void cell of `total` whose column every row of data fills.
fn telling_gap<'a>(total: &'a [u8], table: &RowsAbove) -> Option<(usize, &'a [u8])> {
    let cut = |row| Vec::from_iter(cells(row, table.dialect));
    let own = Vec::from_iter(cells(total, table.dialect));
    let gaps = Vec::from_iter((0..own.len()).filter(|&column| !fills(&own, column)));
    let mut data = table.rows().map(cut).filter(|row| {
        gaps.iter().any(|&gap| fills(row, gap)) && !row.iter().any(|cell| TotalsLabel::is_in(cell))
    });
    let first = data.next()?;
    let mut telling = Vec::from_iter(gaps.iter().copied().filter(|&gap| fills(&first, gap)));
    data.for_each(|row| telling.retain(|&gap| fills(&row, gap)));
    telling.first().map(|&gap| (gap, own[gap]))
}
