//! What a header leaves in doubt, and the rows after it settle.
//!
//! Only such a header waits for its rows. A check says whether enough of them have come.

use super::{advice, header};

use super::header::{names_in, shown_delimiter};
use crate::base::Cause;
use crate::table::csv::index::Separator;
use crate::table::csv::quotes::{Dialect, Quoting};
use crate::table::options::Quotes;
use crate::table::spec::TableSpec;
use crate::tuple::Field;
use crate::value::number::is_number;

/// The start of what is left of a document.
#[derive(Clone, Copy)]
pub struct Ahead<'a> {
    pub text: &'a [u8],
    pub line: u64,
    /// Whether there is no more to wait for.
    pub is_all: bool,
}

impl Ahead<'_> {
    pub fn after(self, length: usize) -> Self {
        let lines = memchr::memchr_iter(b'\n', &self.text[..length]).count() as u64;
        Self { text: &self.text[length..], line: self.line + lines, ..self }
    }

    pub fn bad(self, problem: impl std::fmt::Display) -> Cause {
        Cause::bad(problem).at(self.line)
    }
}

/// Whether a line holds only white space, separators and empty quotes.
pub fn is_blank(line: &[u8]) -> bool {
    let is_filler = |character: char| character.is_whitespace() || ";,|\"".contains(character);
    line.trim_ascii() != b"\"" && bstr::ByteSlice::chars(line).all(is_filler)
}

/// The length of the record that `text` begins with, if it is all there.
pub fn record_length(text: &[u8], separator: Separator) -> Option<usize> {
    match separator {
        Separator::Delimiter(dialect) => Quoting::new(dialect).record_length(text, &[]),
        Separator::Blanks => memchr::memchr(b'\n', text).map(|at| at + 1),
    }
}

/// Each whole record that is not blank or a comment, with its place.
fn rows<'a>(
    mut ahead: Ahead<'a>,
    separator: Separator,
    spec: &TableSpec,
) -> impl Iterator<Item = (Ahead<'a>, &'a [u8])> {
    std::iter::from_fn(move || {
        loop {
            let (place, is_comment) = (ahead, spec.is_comment(ahead.text));
            let length =
                record_length(ahead.text, if is_comment { Separator::Blanks } else { separator })?;
            let record = &ahead.text[..length - 1];
            ahead = ahead.after(length);
            if !is_comment && !is_blank(record) {
                return Some((place, record));
            }
        }
    })
}

/// A title above a table looks like the header of one column.
pub fn check_one_column(
    header: &[u8],
    ahead: Ahead,
    dialect: Dialect,
    spec: &TableSpec,
) -> Result<bool, Cause> {
    let Some((place, row)) = rows(ahead, Separator::Delimiter(dialect), spec).next() else {
        return Ok(ahead.is_all);
    };
    if is_blank(header)
        || shown_delimiter(row, dialect.quotes).is_none()
        || spec.notation.read(row.trim_ascii()).is_some()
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
        (cells > 1 && is_well_quoted()).then_some(cells)
    };
    let header = &ahead.text[..length - 1];
    let is_outside_quotes = |at| header[at] == dialect.delimiter;
    let mut with_commas = Quoting::new(dialect);
    let is_shown = with_commas.stops(header, b",").any(is_outside_quotes);
    let Some(cells) = cells_in(header).filter(|_| is_shown) else { return Some(false) };
    let mut fitting = 0;
    for (_, row) in rows(ahead.after(length), Separator::Delimiter(dialect), spec).take(ENOUGH) {
        if cells_in(row) != Some(cells) {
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
    let declared = spec.fields.iter().flat_map(|fields| fields.iter().map(|field| &field.name));
    let is_asked_for = |&column: &usize| {
        let field = Field::text(header::unnamed(column));
        spec.named.iter().chain(declared.clone()).any(|name| field.is_called(name))
    };
    let least = (named..cells).rfind(is_asked_for).map_or(named, |column| column + 1);
    if least == cells {
        return Ok(Some(cells));
    }
    let Some((place, row)) = rows(ahead, separator, spec).next() else {
        return Ok(ahead.is_all.then_some(least));
    };
    let values = names_in(row, separator).unwrap_or_default();
    let filled = values.iter().rposition(|value| !value.is_empty()).map_or(0, |last| last + 1);
    if filled <= least || filled > cells {
        return Ok(Some(least));
    }
    // A spreadsheet pads a title with separators, to the width of the table below it.
    let is_header = !values.iter().any(|value| is_number(value.as_bytes()));
    if is_header && (named == 1 || filled > named + 1) && least == named && spec.fields.is_none() {
        return Err(place.bad(format!(
            "this row has {filled} cells of text and the header names {named}; give --skip-lines N \
             to pass over a title, or name `{}` in --select if those columns have no names",
            header::unnamed(filled - 1)
        )));
    }
    Ok(Some(filled))
}
