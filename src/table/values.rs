//! Brings parsed values into the form that later stages expect.

use std::ops::Range;

use icu_normalizer::ComposingNormalizerBorrowed;
use serde::de::IgnoredAny;

use super::csv::index::Separator;
use super::layout::Layout;
use super::notation::Objection;
use super::spec::Syntax;
use crate::sys::vector;
use crate::sys::vector::{Kernel, Vector};
use crate::sys::vector::{WIDTH, ones};
use crate::tuple::{Fields, RowsBuilder, Span};
use crate::value::number::{DecimalMark, is_number};
use crate::write::guard;

/// Removes formula guards, empties nulls, rewrites numbers and composes accents. The rows' `fields`
/// begin with the layout's. It gives the rows that it refuses, with the cause.
pub fn tidy(rows: &mut RowsBuilder, fields: &Fields, layout: &Layout) -> Vec<(usize, Objection)> {
    let (spec, own) = (&layout.spec, &fields[..layout.fields.len()]);
    let Untidy { may_have_guards, may_compose } = vector::run(Inspecting(&rows.data));
    // A workbook or a Parquet file stores a text as it is.
    let unguards = may_have_guards
        && !layout.is_sheet
        && matches!(layout.syntax, Syntax::Separated(Separator::Delimiter(_)));
    let rewrites = Vec::from_iter(own.iter().map(|field| spec.notation.rewrites(field)));
    let mut refused = Vec::new();
    if !(unguards || may_compose || rewrites.contains(&true)) && spec.nulls.is_empty() {
        return refused;
    }
    let nfc = ComposingNormalizerBorrowed::new_nfc();
    for (index, row) in rows.cells.chunks_exact_mut(fields.len()).enumerate() {
        for ((cell, field), &rewrites) in row.iter_mut().zip(own).zip(&rewrites) {
            if unguards {
                *cell = unguarded(*cell, &rows.data);
            }
            let value = cell.of(&rows.data);
            if spec.nulls.iter().any(|null| null.as_bytes() == value) {
                *cell = Span::default();
                continue;
            }
            if may_compose && !value.is_ascii() && !nfc.is_normalized_utf8(value) {
                let composed = nfc.normalize_utf8(value).into_owned();
                *cell = Span::append(&mut rows.data, composed.as_bytes()).json(cell.is_json());
            }
            if rewrites && let Err(objection) = spec.notation.rewrite(cell, &mut rows.data, field) {
                refused.push((index, objection));
            }
        }
    }
    refused
}

/// Whether a cell of a sheet is a number as the workbook stores it. Text like `1.200` is quoted.
pub fn is_stored_number(cell: Span, data: &[u8]) -> bool {
    data[..cell.range().start].last() != Some(&b'"') && is_number(cell.of(data))
}

/// A stored number has a decimal point whatever the texts in its column have, as JSON's numbers do.
pub fn mark_stored_numbers(rows: &mut RowsBuilder, fields: &Fields) {
    for (column, field) in fields.iter().enumerate() {
        let mark = field.notation.decimals;
        if mark.is_like_plain() {
            continue;
        }
        for cell in rows.cells.iter_mut().skip(column).step_by(fields.len()) {
            let value = cell.of(&rows.data);
            let would_be_misread = match mark {
                DecimalMark::Comma => value.contains(&b'.'),
                _ => matches!(value, [.., b'.', _, _, _]),
            };
            let is_json = || serde_json::from_slice::<IgnoredAny>(value).is_ok();
            *cell = cell.json(would_be_misread && is_stored_number(*cell, &rows.data) && is_json());
        }
    }
}

/// A cell without what keeps a spreadsheet from changing it: our `'`, or the `="` and `"` around 007.
fn unguarded(cell: Span, data: &[u8]) -> Span {
    let Range { start, end } = cell.range();
    match cell.of(data) {
        [b'=', b'"', text @ .., b'"'] if !text.contains(&b'"') => Span::new(start + 2, end - 1),
        value if guard::is_present(value) => Span::new(start + 1, end),
        _ => cell,
    }
}

/// What any value in a text may need. Most texts show at a glance that none needs anything.
#[derive(Debug, Default, PartialEq, Eq)]
struct Untidy {
    may_have_guards: bool,
    may_compose: bool,
}

#[derive(Clone)]
struct Inspecting<'a>(&'a [u8]);

impl Kernel for Inspecting<'_> {
    type Output = Untidy;

    #[inline(always)]
    fn run<V: Vector>(self, vector: V) -> Untidy {
        let (Self(text), mut untidy) = (self, Untidy::default());
        for at in (0..text.len()).step_by(WIDTH) {
            let bytes = vector.load_at(text, at);
            let (apostrophes, high) =
                (vector.equal(bytes, b'\''), vector.between(bytes, 0xCC, 0xFF));
            let equals = vector.equal(bytes, b'=');
            if apostrophes | high | equals == 0 {
                continue;
            }
            let is_quote_next = text.get(at + WIDTH) == Some(&b'"');
            let before_quotes = vector.equal(bytes, b'"') >> 1 | u64::from(is_quote_next) << 63;
            untidy.may_have_guards |= equals & before_quotes != 0;
            // Nothing below U+0300 changes in NFC, nor does Cyrillic's main part, nor most of Han.
            let stable = vector.between(bytes, 0xD0, 0xD1) | vector.between(bytes, 0xE4, 0xE9);
            untidy.may_compose |= high & !stable != 0;
            for bit in ones(apostrophes) {
                let next = text.get(at + bit + 1);
                untidy.may_have_guards |= next.is_some_and(|&next| guard::may_begin(next));
            }
        }
        untidy
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_not_inspected_never_changes_in_nfc() {
        let is_passed = |character: &char| {
            !vector::run(Inspecting(character.encode_utf8(&mut [0; 4]).as_bytes())).may_compose
        };
        let passed = Vec::from_iter(('\0'..'\u{FFFF}').filter(is_passed));
        assert!(passed.len() > 20_000);
        let nfc = ComposingNormalizerBorrowed::new_nfc();

        for before in ['a', 'е', '\u{2FF}'] {
            let text = String::from_iter(passed.iter().flat_map(|&character| [before, character]));
            assert!(nfc.is_normalized(&text));
        }
    }
}
