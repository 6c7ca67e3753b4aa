//! Brings parsed values into the form that later stages expect.

use icu_normalizer::ComposingNormalizerBorrowed;

use super::Reading;
use crate::tuple::number::is_number;
use crate::tuple::{Error, Field, Fields, Kind, Result, RowsBuilder, Span, excerpt};
use crate::write::guard;

/// How the input writes numbers.
pub struct Notation {
    point: u8,
    /// The marks that may group digits.
    thousands: Vec<char>,
    /// Which fields hold numbers beside those declared so. Where nothing says, any field may.
    numbers: Option<Vec<String>>,
}

impl Notation {
    pub fn new(reading: &Reading) -> Result<Self> {
        let Reading { decimal_comma, thousands, .. } = *reading;
        let point = if decimal_comma { b',' } else { b'.' };
        let thousands = match thousands.or(decimal_comma.then_some('.')) {
            Some(mark) if mark == char::from(point) || mark.is_ascii_digit() => {
                return Err(Error::usage(format!(
                    "--thousands cannot be `{mark}`; for 1.234,5 give --decimal-comma"
                )));
            }
            // Spreadsheets group with spaces that do not break, which look the same.
            Some(' ') => vec![' ', '\u{A0}', '\u{202F}'],
            Some('\'') => vec!['\'', '’'],
            mark => mark.into_iter().collect(),
        };
        let numbers = reading.numbers.clone().or((!reading.fields.is_empty()).then(Vec::new));
        Ok(Self { point, thousands, numbers })
    }

    fn applies_to(&self, field: &Field) -> bool {
        let is_used_so = self
            .numbers
            .as_ref()
            .is_none_or(|names| names.iter().any(|name| field.is_called(name)));
        !self.thousands.is_empty() && (field.kind != Kind::Text || is_used_so)
    }

    pub fn has_comma(&self) -> bool {
        self.point == b',' || self.thousands.contains(&',')
    }

    /// The value in plain notation, if it is a number in this one. Groups must have three digits.
    pub fn rewrite(&self, value: &[u8]) -> Option<String> {
        let value = str::from_utf8(value).ok().filter(|_| !self.thousands.is_empty())?;
        let (whole, fraction) =
            value.split_once(char::from(self.point)).map_or((value, None), |(a, b)| (a, Some(b)));
        let groups: Vec<&str> = whole.split(&self.thousands[..]).collect();
        let lead = groups[0].trim_start_matches(['-', '+']);
        let is_grouped = (1..=3).contains(&lead.len())
            && !lead.starts_with('0')
            && groups[1..].iter().all(|group| group.len() == 3);
        let plain = groups.concat()
            + if fraction.is_some() { "." } else { "" }
            + fraction.unwrap_or_default();
        ((groups.len() == 1 || is_grouped) && is_number(plain.as_bytes())).then_some(plain)
    }
}

/// Removes formula guards, rewrites numbers and composes accents. Only the first `own` values of
/// a row are the table's. It gives the rows that have a number in another notation, with the cause.
pub fn tidy(
    rows: &mut RowsBuilder,
    fields: &Fields,
    own: usize,
    notation: &Notation,
    guarded: bool,
) -> Vec<(usize, String)> {
    let nfc = ComposingNormalizerBorrowed::new_nfc();
    let unguards = guarded && memchr::memchr(b'\'', &rows.data).is_some();
    let composes = !rows.data.is_ascii() && !nfc.is_normalized_utf8(&rows.data);
    let rewrites: Vec<bool> =
        fields[..own].iter().map(|field| notation.applies_to(field)).collect();
    let mut bad: Vec<(usize, String)> = Vec::new();
    if !(unguards || composes || rewrites.contains(&true)) {
        return bad;
    }
    for (index, row) in rows.cells.chunks_exact_mut(fields.len()).enumerate() {
        for ((cell, field), &rewrites) in row.iter_mut().zip(fields.iter()).zip(&rewrites) {
            if unguards && guard::is_present(cell.of(&rows.data)) {
                *cell = Span::new(cell.range().start + 1, cell.range().end);
            }
            let value = cell.of(&rows.data);
            let number = if rewrites { notation.rewrite(value) } else { None };
            if rewrites && number.is_none() && is_number(value) {
                let problem = "which has a decimal point in spite of --decimal-comma \
                               (--fields can declare it text)";
                bad.push((index, format!("`{}` is {}, {problem}", field.name, excerpt(value))));
            }
            let composed = || {
                (composes && !nfc.is_normalized_utf8(value))
                    .then(|| nfc.normalize_utf8(value).into_owned())
            };
            if let Some(tidied) = number.or_else(composed) {
                *cell = Span::append(&mut rows.data, tidied.as_bytes());
            }
        }
    }
    bad
}
