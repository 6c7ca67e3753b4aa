//! Totals that a label points to, and a last row that has no text at all.

use super::advice::{self, CHOICE};
use super::rows_above::{END_LINES, MOST_KEPT_MIB, RowsAbove, SumRow};
use super::sums::{ColumnSum, Sums, size};
use crate::base::{Shown, excerpt};
use crate::check::TotalsLabel;
use crate::table::csv::quotes::Dialect;
use crate::table::head::rows::{CellContent, Outline, cells, texts};
use crate::tuple::{FILE, LINE, WORD};
use crate::value::number::Decimal;

/// The weakest of a record's labels, unless it has other text.
pub fn label(record: &[u8], dialect: Dialect, names: &[String]) -> Option<TotalsLabel> {
    let mut weakest = None;
    for (column, text) in texts(record, dialect) {
        let Some(name) = names.get(column) else { break };
        // Our own reports count words, lines and files.
        let is_ours = [WORD, LINE, FILE].iter().any(|own| name.eq_ignore_ascii_case(own));
        let label = TotalsLabel::of(text).filter(|_| !is_ours)?;
        weakest = Some(label.min(weakest.unwrap_or(label)));
    }
    weakest.or(Some(TotalsLabel::None))
}

/// Whether the last `row` is to be left out, or else why its file fails.
pub fn is_totals(
    row: &[u8],
    label: TotalsLabel,
    above: &RowsAbove,
    names: &[String],
) -> Result<bool, String> {
    if label == TotalsLabel::Stated {
        return Ok(true);
    }
    let sums = Sums::of(above.rows(), above.dialect, names.len());
    let columns = sums.beside(row);
    let mut evidence =
        columns.iter().filter(|column| column.shown != Decimal::default()).peekable();
    if !above.is_all() {
        // What was kept may be too much already.
        let is_exceeded = |column: &ColumnSum| size(&column.all.sum) > size(&column.shown);
        let is_data = match label {
            TotalsLabel::None => evidence.peek().is_none() || evidence.any(is_exceeded),
            TotalsLabel::Plain => false,
            _ => evidence.all(is_exceeded),
        };
        let problem = format!(
            "the last row may be a total, and a table of more than {MOST_KEPT_MIB} MiB is not added \
             up to see; {CHOICE}"
        );
        return if is_data { Ok(false) } else { Err(problem) };
    }
    let start = Outline::of(row, above.dialect).start;
    if label == TotalsLabel::None {
        let adds_up = |column: &ColumnSum| column.all.comes_to(&column.shown, 0.001);
        return Ok(evidence.peek().is_some() && evidence.all(adds_up) && above.have_keys(start));
    }
    if label < TotalsLabel::Longer {
        // To leave out a closing balance would leave the opening one in.
        let first = above.rows().next().and_then(|row| self::label(row, above.dialect, names));
        let is_balance = label == TotalsLabel::Balance || first > Some(TotalsLabel::None);
        // After a number or a date, it may be the name of an item.
        let leads = texts(row, above.dialect).any(|(column, _)| column == start);
        return Ok(!is_balance && leads && sums.are_in(row, 2));
    }
    if evidence.clone().any(|column| column.all.comes_to(&column.shown, 0.02)) {
        return Ok(true);
    }
    let misfit = match label {
        TotalsLabel::Longer => evidence.find(|column| column.group.comes_to(&column.shown, 0.0)),
        // With nothing above it, nothing is counted twice.
        _ if columns.iter().all(|column| column.all.cells == 0) => None,
        _ => match columns
            .iter()
            .rfind(|column| column.all.cells > 0 && column.all.sum != column.shown)
        {
            None => return Ok(true),
            misfit => misfit,
        },
    };
    misfit.map_or(Ok(false), |ColumnSum { column, cell, shown, all, .. }| {
        // Each level of subtotals adds the total once more.
        let levels = size(&all.sum) / size(shown);
        let (doubt, choice) = if sums.has_groups
            || [2.0, 3.0].iter().any(|it| (levels - it).abs() < 1e-4)
        {
            (" with what may be subtotals;", advice::filter_out(row, above, names))
        } else {
            (", so some may be missing; if they are right and none is a subtotal,", CHOICE.into())
        };
        Err(format!(
            "the last row is labelled as a total and has {} for `{}`, but the rows above it add up \
             to {}{doubt} {choice}",
            excerpt(cell),
            Shown(names[*column].as_bytes()),
            all.sum
        ))
    })
}

/// The first row of a table, or one of its last, if it is labelled and adds up.
pub fn find<'a>(table: &'a RowsAbove, names: &[String]) -> Option<SumRow<'a>> {
    let (dialect, first) = (table.dialect, table.rows().next()?);
    let label = |row: &[u8]| label(row, dialect, names).filter(|&it| it > TotalsLabel::None);
    let labelled = table.lines_upwards().take(END_LINES).filter(|line| label(line).is_some());
    let wordings = Vec::from_iter(labelled.map(|line| texts(line, dialect).next()));
    // One row may equal another by chance, but hardly in an invoice with several kinds of total.
    let is_invoice = wordings.windows(2).any(|pair| pair[0] != pair[1])
        && label(first) <= Some(TotalsLabel::Balance);
    let least = |row: &[u8]| {
        let is_dated =
            || cells(row, dialect).any(|cell| CellContent::of(cell) == CellContent::Date);
        label(row)
            .map(|it| if it == TotalsLabel::Plain || (is_invoice && !is_dated()) { 1 } else { 2 })
    };
    if !wordings.is_empty() {
        let (mut rows, body) = (table.rows(), table.rows().skip(END_LINES).count());
        let mut sums = Sums::of(rows.by_ref().take(body), dialect, names.len());
        for row in rows {
            if least(row).is_some_and(|least| sums.are_in(row, least)) {
                return Some(SumRow::OfRowsAbove(row));
            }
            sums.add(row);
        }
    }
    let least = least(first)?;
    let below = Sums::of(table.rows().skip(1), dialect, names.len());
    below.are_in(first, least).then_some(SumRow::OfRowsBelow(first))
}
