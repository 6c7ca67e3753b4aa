//! Totals and subtotals that are told by their gaps: cells that their neighbours fill.
//!
//! The rows with those gaps cut the table into groups. Each group must add up to its row, and with
//! so many digits that chance is ruled out. In other tables the first group ends the search.

use bstr::ByteSlice;

use super::rows_above::{END_LINES, RowsAbove, SumRow};
use super::sums::{MARKS, RoundedSum, read, size};
use crate::check::TotalsLabel;
use crate::table::csv::quotes::Dialect;
use crate::table::head::rows::{CellContent, cells, fills};
use crate::value::number::{Decimal, DecimalMark};

/// The evidence that is asked for: digits of sums, without the zeros around them, and rows added.
const LEAST_DIGITS: usize = 4;
const LEAST_ROWS: usize = 3;
/// A sum that has grown to this many times its total is not expected to come back.
const MOST_EXCESS: f64 = 20.0;

/// A row at either end of a table that adds up the group beside it, as all rows like it do.
pub fn find(table: &RowsAbove) -> Option<SumRow<'_>> {
    let last = outermost_total(|| table.lines_upwards(), table.dialect).map(SumRow::OfRowsAbove);
    last.or_else(|| outermost_total(|| table.rows(), table.dialect).map(SumRow::OfRowsBelow))
}

/// A total among the first `rows`. Those before it, such as a grand total, have its gaps too.
fn outermost_total<'a, Rows: Iterator<Item = &'a [u8]>>(
    rows: impl Fn() -> Rows,
    dialect: Dialect,
) -> Option<&'a [u8]> {
    let cut = |row| Vec::from_iter(cells(row, dialect));
    let mut gaps = Vec::from_iter(0..cut(rows().next()?).len());
    for (skipped, row) in rows().take(END_LINES).enumerate() {
        let total = cut(row);
        gaps.retain(|&column| !fills(&total, column));
        if gaps.is_empty() {
            break;
        }
        if do_groups_add_up(total, rows().skip(skipped + 1).map(cut), &gaps) {
            return Some(row);
        }
    }
    None
}

/// Whether `total`, and each of `rows` that has its gaps, adds up the rows that follow it.
fn do_groups_add_up<'a>(
    mut total: Vec<&'a [u8]>,
    rows: impl Iterator<Item = Vec<&'a [u8]>>,
    gaps: &[usize],
) -> bool {
    let mut rows = rows.peekable();
    let Some(next) = rows.peek().filter(|next| !has_own_key(&total, next)) else { return false };
    let gaps = Vec::from_iter(gaps.iter().filter(|&&column| fills(next, column)));
    let is_data = |row: &Vec<&[u8]>| gaps.iter().any(|&&column| fills(row, column));
    let columns = (0..total.len()).filter(|_| !gaps.is_empty());
    let mut suspects =
        Vec::from_iter(columns.flat_map(|column| MARKS.map(|mark| Suspect::new(column, mark))));
    suspects.retain(|it| {
        it.number_in(next).is_some() && it.number_in(&total).is_some_and(|sum| size(&sum) > 0.0)
    });
    let mut added = 0;
    while !suspects.is_empty() {
        suspects.iter_mut().for_each(|suspect| suspect.begin(&total));
        while let Some(row) = rows.next_if(|row| !suspects.is_empty() && is_data(row)) {
            suspects.retain_mut(|suspect| suspect.add(&row));
            added += 1;
        }
        suspects.retain_mut(Suspect::adds_up);
        let Some(row) = rows.next() else { break };
        total = row;
    }
    let digits =
        |mark| suspects.iter().filter(|it| it.mark == mark).map(|it| it.digits).sum::<usize>();
    added >= LEAST_ROWS && MARKS.into_iter().any(|mark| digits(mark) >= LEAST_DIGITS)
}

/// Whether a row has a word or a date of its own where its neighbour has another, as a payment has
/// beside the invoices that it settles. A total has only its group's, or else a label.
fn has_own_key(row: &[&[u8]], neighbour: &[&[u8]]) -> bool {
    let is_key = |cell: &[u8]| match CellContent::of(cell) {
        CellContent::Text => cell.chars().any(char::is_alphabetic),
        content => content == CellContent::Date,
    };
    let is_own = |(column, cell): (usize, &&[u8])| {
        fills(neighbour, column) && neighbour[column] != *cell && is_key(cell)
    };
    row.iter().enumerate().any(is_own) && !row.iter().any(|cell| TotalsLabel::is_in(cell))
}

/// A column that has added up in every group so far, under one reading of points and commas.
struct Suspect {
    column: usize,
    mark: DecimalMark,
    /// Of the groups that have ended.
    digits: usize,
    shown: Decimal,
    group: RoundedSum,
}

impl Suspect {
    fn new(column: usize, mark: DecimalMark) -> Self {
        Self { column, mark, digits: 0, shown: Decimal::default(), group: RoundedSum::default() }
    }

    fn number_in(&self, row: &[&[u8]]) -> Option<Decimal> {
        read(row.get(self.column)?, self.mark)
    }

    fn begin(&mut self, total: &[&[u8]]) {
        (self.shown, self.group) =
            (self.number_in(total).unwrap_or_default(), RoundedSum::default());
    }

    /// Says whether the group may still add up.
    fn add(&mut self, row: &[&[u8]]) -> bool {
        self.number_in(row).iter().for_each(|number| self.group.add(number));
        size(&self.group.sum) <= MOST_EXCESS * size(&self.shown)
    }

    /// Ends the group. It is empty beside a total of subtotals, and one row is no evidence.
    fn adds_up(&mut self) -> bool {
        if self.group.cells > 1 {
            self.digits += self.shown.to_string().replace(['-', '.'], "").trim_matches('0').len();
        }
        self.group.cells == 0 || self.group.comes_to(&self.shown, 0.0001)
    }
}
