//! Brings parsed values into the form that later stages expect.

use icu_normalizer::ComposingNormalizerBorrowed;

use super::csv::index::Separator;
use super::layout::Layout;
use super::notation::{Amount, Notation};
use super::spec::{Syntax, TableSpec};
use crate::base::excerpt;
use crate::sys::simd::{WIDTH, ones};
use crate::sys::vector::{Kernel, Vector};
use crate::sys::{lock, vector};
use crate::tuple::{RowsBuilder, Span};
use crate::value::number::is_number;
use crate::write::guard;

/// Removes formula guards, empties nulls, rewrites numbers and composes accents. Rows are `width`
/// wide, and begin with the layout's fields. It gives the rows that it refuses, with the cause.
pub fn tidy(
    rows: &mut RowsBuilder,
    width: usize,
    layout: &Layout,
    spec: &TableSpec,
) -> Vec<(usize, String)> {
    let Untidy { may_have_guards, may_compose } = vector::run(Inspecting(&rows.data));
    let unguards =
        may_have_guards && matches!(layout.syntax, Syntax::Separated(Separator::Delimiter(_)));
    let rewrites =
        Vec::from_iter(layout.fields.iter().map(|field| spec.notation.applies_to(field)));
    let mut refused = Vec::new();
    if !(unguards || may_compose || rewrites.contains(&true)) && spec.nulls.is_empty() {
        return refused;
    }
    let nfc = ComposingNormalizerBorrowed::new_nfc();
    for (index, row) in rows.cells.chunks_exact_mut(width).enumerate() {
        for (column, (cell, &rewrites)) in row.iter_mut().zip(&rewrites).enumerate() {
            if unguards && guard::is_present(cell.of(&rows.data)) {
                *cell = Span::new(cell.range().start + 1, cell.range().end);
            }
            let value = cell.of(&rows.data);
            if spec.nulls.iter().any(|null| null.as_bytes() == value) {
                *cell = Span::default();
                continue;
            }
            let number =
                if rewrites { number(value, column, layout, &spec.notation) } else { Ok(None) };
            let composed = || {
                (may_compose && !value.is_ascii() && !nfc.is_normalized_utf8(value))
                    .then(|| nfc.normalize_utf8(value).into_owned())
            };
            match number.map(|number| number.or_else(composed)) {
                Ok(None) => {}
                Ok(Some(tidied)) => *cell = Span::append(&mut rows.data, tidied.as_bytes()),
                Err(problem) => {
                    let (name, value) = (&layout.fields[column].name, excerpt(value));
                    refused.push((index, format!("`{name}` is {value}, {problem}")));
                }
            }
        }
    }
    refused
}

/// The value in plain notation, if it is a number and is not so already.
fn number(
    value: &[u8],
    column: usize,
    layout: &Layout,
    notation: &Notation,
) -> Result<Option<String>, String> {
    let is_plain = is_number(value);
    if is_plain && (layout.is_sheet || notation.has_point() || !value.contains(&b'.')) {
        return Ok(None);
    }
    if notation.is_code(&layout.fields[column], value) {
        return Ok(None);
    }
    match notation.read(value) {
        None if is_plain => Err("which has a decimal point in spite of --decimal-comma \
                                 (--fields can declare it text)"
            .to_owned()),
        None => Ok(None),
        Some(Amount { plain, currency: None }) => Ok(Some(plain)),
        Some(Amount { plain, currency: Some(currency) }) => {
            let mut currencies = lock(&layout.currencies);
            let first = currencies[column].get_or_insert_with(|| currency.to_owned());
            if *first == currency {
                return Ok(Some(plain));
            }
            Err(format!(
                "and an earlier amount is in {first} (to keep one, pipe from `filter --to csv`)"
            ))
        }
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
            if apostrophes | high == 0 {
                continue;
            }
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
