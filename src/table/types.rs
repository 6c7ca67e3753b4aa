//! Checks values against their fields' declared types. Bit masks clear the usual ones.

use std::ops::Range;

use super::notation::{NotationOptions, Objection};
use crate::sys::vector;
use crate::sys::vector::{Kernel, Vector};
use crate::sys::vector::{Lanes, WIDTH};
use crate::tuple::{Field, Fields, Kind, RowsBuilder, Span};
use crate::value::Unreadable;
use crate::value::number::{complaint, in_ascii, is_integer, is_number};

/// The rows that have a value which is not of its field's type, each with the cause. A number in
/// another spelling is made plain, since JSON output and child processes get it as it stands.
/// In `spaced` rows, the values lie in their order with only blanks between them.
pub fn mistyped(
    rows: &mut RowsBuilder,
    fields: &Fields,
    options: &NotationOptions,
    spaced: bool,
) -> Vec<(usize, Objection)> {
    let (data, mut unusual, mut end) = (&rows.data[..], Vec::new(), 0);
    let non_integers = spaced.then(|| vector::run(MarkingNonIntegers(data)));
    let runs = fields.chunk_by(|a, b| a.kind == b.kind).map(|run| {
        end += run.len();
        (end - run.len()..end, run[0].kind)
    });
    let runs = Vec::from_iter(runs.filter(|(_, kind)| *kind != Kind::Text));
    for (index, row) in rows.cells.chunks_exact(fields.len()).enumerate() {
        for (columns, kind) in &runs {
            let cells = &row[columns.clone()];
            if let (Some(others), Kind::Int, [first, .., last]) = (&non_integers, kind, cells)
                && others.are_absent(first.range().start..last.range().end)
            {
                continue;
            }
            for (column, cell) in columns.clone().zip(cells) {
                if !is_plain(data, *cell, *kind) && cell.len() > 0 {
                    unusual.push((index, column));
                }
            }
        }
    }
    let objections = unusual.into_iter().filter_map(|(row, column)| {
        let cell = &mut rows.cells[row * fields.len() + column];
        Some((row, make_plain(cell, &mut rows.data, &fields[column], options).err()?))
    });
    objections.collect()
}

fn make_plain(
    cell: &mut Span,
    data: &mut Vec<u8>,
    field: &Field,
    options: &NotationOptions,
) -> Result<(), Objection> {
    let typed = *cell;
    if !is_number(typed.of(data)) {
        options.rewrite(cell, data, field)?;
    } else if !typed.of(data).is_ascii() {
        let number = in_ascii(typed.of(data)).into_owned();
        *cell = Span::append(data, &number);
    }
    if field.kind == Kind::Int && cell.len() > 0 && !is_integer(cell.of(data)) {
        return Err((Unreadable::Other, complaint(&field.name, typed.of(data), "an integer")));
    }
    Ok(())
}

/// A bit for each byte of a text that is no part of an integer, nor a blank between two.
struct NonIntegers(Vec<u8>);

impl NonIntegers {
    #[inline(always)]
    fn are_absent(&self, Range { mut start, end }: Range<usize>) -> bool {
        /// As many as are left of 64 once they are shifted into place.
        const AT_ONCE: usize = 56;
        let mut found = 0;
        while let Some(bytes) =
            self.0.get(start / 8..).and_then(<[u8]>::first_chunk).filter(|_| start < end)
        {
            let bits = u64::from_le_bytes(*bytes) >> (start % 8);
            found |= bits & ((1 << AT_ONCE.min(end - start)) - 1);
            start += AT_ONCE;
        }
        found == 0 && start >= end
    }
}

struct MarkingNonIntegers<'a>(&'a [u8]);

impl Kernel for MarkingNonIntegers<'_> {
    type Output = NonIntegers;

    #[inline(always)]
    fn run<V: Vector>(self, vector: V) -> NonIntegers {
        let (Self(text), mut after_blank) = (self, 1);
        let mut masks = vec![[0; 8]; text.len().div_ceil(WIDTH) + 1];
        for (at, mask) in (0..text.len()).step_by(WIDTH).zip(&mut masks) {
            let bytes = vector.load_at(text, at);
            let digits = vector.between(bytes, b'0', b'9');
            let blanks = vector.equal(bytes, b' ') | vector.between(bytes, b'\t', b'\n');
            let signs = vector.equal(bytes, b'-') & (blanks << 1 | after_blank) & digits >> 1;
            // Digits enough to pass the limit on a number's length would fill these 64 bytes.
            let others = if blanks == 0 { !0 } else { !(digits | blanks | signs) };
            (*mask, after_blank) = (others.to_le_bytes(), blanks >> 63);
        }
        NonIntegers(masks.into_flattened())
    }
}

/// Whether a short value is only digits, after any minus and around any point. Bit masks show that
/// without a branch for each byte.
#[inline(always)]
fn is_plain(data: &[u8], cell: Span, kind: Kind) -> bool {
    const FIRST: [u16; 17] = {
        let (mut masks, mut length) = ([0; 17], 1);
        while length <= 16 {
            masks[length] = u16::MAX >> (16 - length);
            length += 1;
        }
        masks
    };
    let start = cell.range().start;
    let bytes = data.get(start..start + 16).and_then(<[u8]>::first_chunk);
    let (Some(bytes), Some(&inside)) = (bytes, FIRST.get(cell.len())) else { return false };
    let lanes = Lanes::load(bytes);
    let digits = lanes.between(b'0', b'9').bits() & inside;
    let points = if kind == Kind::Float { lanes.is(b'.').bits() } else { 0 };
    let allowed = digits | u16::from(bytes[0] == b'-') | points & points.wrapping_neg();
    digits != 0 && inside & !allowed == 0
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::seeded(2000))]

        #[test]
        fn the_masks_refuse_what_the_plain_checks_refuse(
            values in prop::collection::vec("[-.e07]{1,3}|(-?[0-9]{1,18}){1,2}|-?[0-9]{1,9}", 1..9),
            is_int: bool,
            spaced: bool,
        ) {
            let mut rows = RowsBuilder::default();
            for value in &values {
                rows.push(value.as_bytes());
                rows.data.extend(spaced.then_some(b' '));
            }
            let field = Field::new("n", if is_int { Kind::Int } else { Kind::Float });
            let options = NotationOptions::new(&Default::default()).unwrap();
            let (cells, mut data) = (rows.cells.clone(), rows.data.clone());
            let objections = cells.into_iter().filter_map(|mut cell| make_plain(&mut cell, &mut data, &field, &options).err());
            let expected = Vec::from_iter(objections.map(|why| (0, why)));
            prop_assert_eq!(mistyped(&mut rows, &vec![field; values.len()].into(), &options, spaced), expected);
        }
    }
}
