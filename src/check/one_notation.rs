//! Keeps one column of one file to one notation, where its head has shown none.
//!
//! Each later cell is read as what it can only be. Which of two such cells comes first depends on
//! threads, so neither is a bad row: they fail their unit together.

use std::collections::HashMap;

use crate::base::{Cause, excerpt};
use crate::tuple::{Kind, PerUnit, Rows, Span, Unit};
use crate::value::number::{DecimalMark, PlainReader};
use crate::value::time::{DateOrder, WrittenTime};
use crate::value::{Evidence, Notation, StoredType};

/// Each way is beside the one that it contradicts.
const WAYS: [&str; 4] = ["--decimal-point", "--decimal-comma", "--day-first", "--month-first"];

/// For each field of each unit, a cell that is written in each of the [`WAYS`].
#[derive(Default)]
pub struct OneNotation(PerUnit<HashMap<String, [Option<String>; 4]>>);

impl OneNotation {
    /// Takes more cells of a column that is used as numbers or dates.
    pub fn check(&self, unit: &Unit, rows: &Rows, column: usize) -> Result<(), Cause> {
        let name = &rows.fields[column].name;
        for (way, row) in first_rows(rows, column).into_iter().enumerate() {
            let Some(row) = row else { continue };
            let cell = excerpt(rows.value(row, column)).to_string();
            let other = self.0.with(unit, HashMap::new, |fields| {
                let cells = fields.entry(name.clone()).or_default();
                cells[way].get_or_insert_with(|| cell.clone());
                cells[way ^ 1].clone()
            });
            if let Some(other) = other {
                let problem = format!(
                    "`{name}` has both {other} and {cell}, and the first rows do not show which way \
                     is right; give {} or {} where the table is read",
                    WAYS[way ^ 1],
                    WAYS[way]
                );
                return Err(Cause::bad(problem).at(rows.place(row)));
            }
        }
        Ok(())
    }
}

/// The first row with each of the [`WAYS`] that the column's notation leaves open.
fn first_rows(rows: &Rows, column: usize) -> [Option<usize>; 4] {
    let (field, mut first) = (&rows.fields[column], [None; 4]);
    let Notation { decimals, dates, has_numbers, stored, .. } = field.notation;
    let seeks_marks = matches!(decimals, DecimalMark::Unshown | DecimalMark::Suspect);
    let seeks_dates = dates == DateOrder::Unshown && !has_numbers;
    let is_typed =
        field.kind != Kind::Text || stored.is_some_and(|stored| stored != StoredType::Text);
    if is_typed || !(seeks_marks || seeks_dates) {
        return first;
    }
    for (row, cells) in rows.iter().enumerate() {
        let span = cells[column];
        if !may_show(span, &rows.data, seeks_dates) {
            continue;
        }
        let cell = span.of(&rows.data);
        let is_plain = || PlainReader::new(DecimalMark::Point).read(&rows.data, span.range());
        let is_words = matches!(cell, [b'A'..=b'Z' | b'a'..=b'z', .., b'A'..=b'Z' | b'a'..=b'z']);
        let is_settled = first[0].is_some() || !seeks_marks;
        if is_words
            || WrittenTime::split_iso(cell).is_some()
            || (is_settled && is_plain().is_some())
        {
            continue;
        }
        let mut evidence = Evidence::new(Notation::default());
        evidence.see(cell, span.is_json());
        let way = match evidence.notation(false) {
            Notation { decimals: DecimalMark::Point | DecimalMark::Assumed, .. } if seeks_marks => {
                0
            }
            Notation { decimals: DecimalMark::Comma, .. } if seeks_marks => 1,
            Notation { dates: DateOrder::DayFirst, .. } if seeks_dates => 2,
            Notation { dates: DateOrder::MonthFirst, .. } if seeks_dates => 3,
            _ => continue,
        };
        first[way].get_or_insert(row);
    }
    first
}

/// Whether a cell may have `,` or `.`, or for dates `-` or `/`. These four differ only in their last
/// two bits, so a short cell is tested all at once.
#[inline(always)]
fn may_show(cell: Span, data: &[u8], seeks_dates: bool) -> bool {
    const EACH: u128 = u128::MAX / 0xFF;
    let bits = if seeks_dates { 0xFC } else { 0xFD };
    let Some(window) = data[cell.range().start..].first_chunk().filter(|_| cell.len() <= 16) else {
        return true;
    };
    let bytes = u128::from_le_bytes(*window).unbounded_shl(128 - 8 * cell.len() as u32);
    let differences = (bytes & (EACH * bits)) ^ (EACH * u128::from(b','));
    differences.wrapping_sub(EACH) & !differences & (EACH * 0x80) != 0
}
