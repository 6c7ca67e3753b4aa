//! What a header leaves in doubt, and the rows after it settle.
//!
//! Only such a header waits for its rows. A check says whether enough of them have come.

use super::advice;
use super::header::{self, MOST_COLUMNS, names_in, shown_delimiter};
use super::rows::{Ahead, CellContent, Outline, SeenRow, WINDOW, cells, has_figure, is_blank};
use crate::base::Cause;
use crate::table::csv::index::Separator;
use crate::table::csv::quotes::{Dialect, Quoting};
use crate::table::options::Quotes;
use crate::table::spec::TableSpec;
use crate::tuple::Field;

/// A title above a table looks like the header of one column.
pub fn check_one_column(
    header: &[u8],
    ahead: Ahead,
    dialect: Dialect,
    spec: &TableSpec,
) -> Result<bool, Cause> {
    let first = ahead.rows(Separator::Delimiter(dialect), &[], spec).next();
    let Some(SeenRow { record: row, place, .. }) = first else {
        return Ok(ahead.is_all);
    };
    if is_blank(header)
        || shown_delimiter(row, dialect.quotes).is_none()
        || spec.notation.reads(row.trim_ascii())
    {
        return Ok(true);
    }
    let advice = advice::on_comment(row).unwrap_or_else(|| advice::on_first_record(header));
    Err(place.bad(format!(
        "this row has several cells and the header has one; give {advice}, --decimal-comma to read \
         1,5 as a number, or the --delimiter"
    )))
}

/// `Weight, kg;Price, EUR` has more commas than semicolons, and so has a row such as `1,5;19,90`.
/// The header is the first `length` bytes.
pub fn check_commas(
    ahead: Ahead,
    length: usize,
    quotes: Quotes,
    spec: &TableSpec,
) -> Result<bool, Cause> {
    let mut is_settled = true;
    for (delimiter, name, spelling) in
        [(b';', "semicolons", "';'"), (b'\t', "tabs", "tab"), (b'|', "bars", "'|'")]
    {
        match also_fits(ahead, length, Dialect { delimiter, quotes }, spec) {
            Some(false) => {}
            Some(true) => {
                return Err(ahead.bad(format!(
                    "either commas or {name} could separate these cells; give --delimiter {spelling} \
                     or --delimiter ,"
                )));
            }
            None => is_settled = false,
        }
    }
    Ok(is_settled)
}

/// Whether the header and the first rows fit `dialect`, once enough of them have come.
fn also_fits(ahead: Ahead, length: usize, dialect: Dialect, spec: &TableSpec) -> Option<bool> {
    const ENOUGH: usize = 100;
    let cells_in = |record| {
        let cells = Quoting::new(dialect).stops(record, &[]).count() + 1;
        let is_well_quoted =
            || !record.contains(&b'"') || names_in(record, Separator::Delimiter(dialect)).is_ok();
        ((2..=MOST_COLUMNS).contains(&cells) && is_well_quoted()).then_some(cells)
    };
    let header = &ahead.text[..length - 1];
    let is_outside_quotes = |at| header[at] == dialect.delimiter;
    let mut with_commas = Quoting::new(dialect);
    let is_shown = with_commas.stops(header, b",").any(is_outside_quotes);
    let Some(cells) = cells_in(header).filter(|_| is_shown) else { return Some(false) };
    let mut fitting = 0;
    for row in ahead.after(length).rows(Separator::Delimiter(dialect), &[], spec).take(ENOUGH) {
        if cells_in(row.record) != Some(cells) {
            return Some(false);
        }
        fitting += 1;
    }
    (fitting == ENOUGH || ahead.is_all).then_some(fitting > 0)
}

/// How many columns a table has whose header has `cells`, of which the first `named` end with a
/// name. One of the others is a column if the first row fills it, or if a stage names it.
pub fn width(
    named: usize,
    cells: usize,
    ahead: Ahead,
    separator: Separator,
    spec: &TableSpec,
) -> Result<Option<usize>, Cause> {
    let is_asked_for = |&column: &usize| {
        let field = Field::text(header::unnamed(column));
        spec.sought().any(|name| field.is_called(name))
    };
    let least = (named..cells).rfind(is_asked_for).map_or(named, |column| column + 1);
    let (Separator::Delimiter(dialect), true) = (separator, least < cells) else {
        return Ok(Some(cells));
    };
    let Some(SeenRow { record: row, place, .. }) = ahead.rows(separator, &[], spec).next() else {
        return Ok(ahead.is_all.then_some(least));
    };
    let filled = Outline::of(row, dialect).end;
    if filled <= least || filled > cells {
        return Ok(Some(least));
    }
    // A spreadsheet pads a title with separators, to the width of the table below it.
    let is_header = !has_figure(row, dialect);
    if is_header && (named == 1 || filled > named + 1) && least == named && spec.fields.is_none() {
        return Err(place.bad(format!(
            "this row has {filled} cells of text and the header names {named}; give --skip-lines N \
             to pass over a title, or name `{}` in --select if those columns have no names",
            header::unnamed(filled - 1)
        )));
    }
    Ok(Some(filled))
}

/// A table that has no header would lose its first row. Years may be names, though, as the stage
/// shows by naming one, and pandas calls its columns 0, 1, 2.
pub fn check_has_names(header: SeenRow, dialect: Dialect, spec: &TableSpec) -> Result<(), Cause> {
    let names = || cells(header.record, dialect);
    let is_figure = |(column, name): (usize, &[u8])| {
        CellContent::of(name).is_figure() || (column > 0 && name.is_empty())
    };
    let counts = || names().zip(0..).all(|(name, number)| name == format!("{number}").as_bytes());
    let is_named = |name: &[u8]| spec.named.iter().any(|named| named.as_bytes() == name);
    if !names().enumerate().all(is_figure) || counts() || names().any(is_named) {
        return Ok(());
    }
    Err(header.place.bad(format!(
        "the first row has only numbers or dates, so it may be no header; name the columns with {}, \
         by that row's own cells if it is one",
        advice::on_fields(dialect)
    )))
}

/// The lower row of a header would be counted as data. `below` is what follows the upper.
pub fn check_one_row(
    header: SeenRow,
    below: Ahead,
    dialect: Dialect,
    spec: &TableSpec,
) -> Result<bool, Cause> {
    let outline = Outline::of(header.record, dialect);
    if outline.start + outline.filled == outline.cells {
        return Ok(true);
    }
    let mut rows = below.rows(Separator::Delimiter(dialect), &[], spec);
    let Some(second) = rows.next() else { return Ok(below.is_all) };
    if !fills_gaps(header.record, second.record, dialect) {
        return Ok(true);
    }
    let Some(third) = rows.next() else { return Ok(below.is_all) };
    if !has_two_rows([header.record, second.record, third.record], dialect) {
        return Ok(true);
    }
    Err(second.place.bad(format!(
        "the header has two rows; pass over both with --skip-lines {}, and name the columns with {}",
        third.place.line - 1,
        advice::on_fields(dialect)
    )))
}

/// Whether the upper row has gaps after its first name, and the lower has a value in each.
fn fills_gaps(upper: &[u8], lower: &[u8], dialect: Dialect) -> bool {
    let pairs = cells(upper, dialect).zip(cells(lower, dialect));
    let pairs = pairs.take(Outline::of(lower, dialect).end).skip_while(|pair| pair.0.is_empty());
    let mut gaps = pairs.filter(|(name, _)| name.is_empty()).peekable();
    gaps.peek().is_some() && gaps.all(|(_, value)| !value.is_empty())
}

/// Whether the first two of these rows are one header: the second fills the gaps of the first, and
/// adds nothing to the names of the columns in which the third has text or a date.
pub fn has_two_rows([upper, lower, data]: [&[u8]; 3], dialect: Dialect) -> bool {
    let columns = cells(upper, dialect).zip(cells(lower, dialect)).zip(cells(data, dialect));
    let is_key = |value| matches!(CellContent::of(value), CellContent::Text | CellContent::Date);
    let mut keys = columns.filter(|&(_, value)| is_key(value)).map(|(names, _)| names).peekable();
    // A workbook repeats a name that is merged down.
    fills_gaps(upper, lower, dialect)
        && keys.peek().is_some()
        && keys.all(|(upper, lower)| lower.is_empty() || lower == upper)
}

/// The cells that a row has, once that is known: the header's, unless all the first rows end with
/// more separators.
pub fn usual_cells(
    header: usize,
    rows: Ahead,
    dialect: Dialect,
    spec: &TableSpec,
) -> Option<usize> {
    let (mut least, mut seen) = (None, 0);
    for row in rows.rows(Separator::Delimiter(dialect), &[], spec).take(WINDOW) {
        let cells = Quoting::new(dialect).stops(row.record, &[]).count() + 1;
        if cells == header {
            return Some(header);
        } else if cells > header {
            least = Some(cells.min(least.unwrap_or(cells)));
        }
        seen += 1;
    }
    let is_enough = rows.is_all || seen == WINDOW || (rows.is_live && seen > 1);
    is_enough.then_some(least.unwrap_or(header))
}
