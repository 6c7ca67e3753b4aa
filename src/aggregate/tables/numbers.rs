//! One column of a batch, read as numbers.

use jiff::tz::TimeZone;

use super::quantity::Dimension;
use crate::sys::vector;
use crate::tuple::{Rows, Span};
pub use crate::value::number::MOST_PLACES;
use crate::value::number::{Decimal, DecimalMark, PlainReader, packed, read_grouped};
use crate::value::time::{Precision, WrittenTime};
use crate::value::{Notation, Unreadable};

/// The cells of a column. Those that fit are `digits / 10^places`.
#[derive(Default)]
pub struct NumberColumn {
    pub digits: Vec<i64>,
    pub places: Vec<u8>,
    /// The rows whose cells are not in those two lists, in order.
    pub gaps: Vec<usize>,
    /// Those of them that hold a number too long to fit. The others are empty, or in `bad`.
    pub long: Vec<(usize, Decimal)>,
    /// Those of them that hold something else, each with the reason.
    pub bad: Vec<(usize, Unreadable)>,
    /// What the cells that are no plain numbers hold, each with its row, where that changes.
    dimensions: Vec<(usize, Dimension)>,
    /// How many of them are times.
    times: usize,
    /// Whether any cell is neither empty nor a plain number.
    has_others: bool,
}

impl NumberColumn {
    /// With a `zone`, whose abbreviations they may have, times are read too, as epoch seconds.
    pub fn read(rows: &Rows, column: usize, zone: Option<&TimeZone>) -> Self {
        if let Some(packed) = Self::of_packed(rows, column) {
            return packed;
        }
        let mark = rows.fields[column].notation.decimals;
        vector::with_best_instructions(
            #[inline(always)]
            || match mark.is_like_plain() {
                // With a constant, the usual loop has no test of the mark.
                true => Self::read_with(PlainReader::wide(DecimalMark::Point), rows, column, zone),
                false => Self::read_with(PlainReader::wide(mark), rows, column, zone),
            },
        )
    }

    /// A column that the stage before has computed, and packed.
    fn of_packed(rows: &Rows, column: usize) -> Option<Self> {
        let cells = || rows.iter().map(|row| row[column].of(&rows.data));
        packed::unpack(cells().find(|cell| !cell.is_empty())?)?;
        let (mut digits, mut places) = (vec![0; rows.len()], vec![0; rows.len()]);
        let (mut gaps, mut count) = (Vec::new(), 0);
        for (row, cell) in cells().enumerate() {
            if cell.is_empty() {
                gaps.push(row);
            } else {
                (digits[count], places[count]) = packed::unpack(cell)?;
                count += 1;
            }
        }
        digits.truncate(count);
        places.truncate(count);
        Some(Self { digits, places, gaps, ..Self::default() })
    }

    /// What its cells hold, each with a row where that is known.
    pub fn held(&self) -> impl Iterator<Item = (Option<usize>, Dimension)> {
        let has_numbers = self.digits.len() + self.long.len() > self.times;
        let marked = self.dimensions.iter().map(|&(row, dimension)| (Some(row), dimension));
        has_numbers.then_some((None, Dimension::Number)).into_iter().chain(marked)
    }

    /// Whether each cell is empty or a plain integer, which shows nothing of a notation.
    pub fn has_only_integers(&self) -> bool {
        !self.has_others && self.places.iter().fold(0, |all, places| all | places) == 0
    }

    #[inline(always)]
    fn read_with(reader: PlainReader, rows: &Rows, column: usize, zone: Option<&TimeZone>) -> Self {
        let (mut digits, mut places) = (vec![0; rows.len()], vec![0; rows.len()]);
        let (mut read, mut count, data) = (Self::default(), 0, &rows.data[..]);
        let notation = &rows.fields[column].notation;
        for (row, cells) in rows.iter().enumerate() {
            let cell = cells[column];
            let number = reader.read(data, cell.range());
            if let Some(number) = number.or_else(|| read.other(row, cell, data, (notation, zone))) {
                (digits[count], places[count]) = number;
                count += 1;
            }
        }
        digits.truncate(count);
        places.truncate(count);
        Self { digits, places, ..read }
    }

    #[inline(never)]
    fn other(
        &mut self,
        row: usize,
        cell: Span,
        data: &[u8],
        (notation, zone): (&Notation, Option<&TimeZone>),
    ) -> Option<(i64, u8)> {
        if cell.len() > 0 {
            self.has_others = true;
            let mark = if cell.is_json() { DecimalMark::Unshown } else { notation.decimals };
            if let grouped @ Some(_) = read_grouped(cell.of(data), mark) {
                return grouped;
            }
            let read = match cell.notation(notation).number(cell.of(data)) {
                Ok(amount) => Ok(amount.map(|it| (it.value, it.currency.map(Dimension::Amount)))),
                Err(Unreadable::Other) => time(cell.of(data), notation, zone).map(Some),
                Err(why) => Err(why),
            };
            match read {
                Ok(Some((number, dimension))) => {
                    self.times += usize::from(matches!(dimension, Some(Dimension::Time(_))));
                    let is_new =
                        |&new: &Dimension| self.dimensions.last().is_none_or(|last| last.1 != new);
                    self.dimensions.extend(dimension.filter(is_new).map(|new| (row, new)));
                    if let short @ Some(_) = number.short() {
                        return short;
                    }
                    self.long.push((row, number));
                }
                Ok(None) => {}
                Err(why) => self.bad.push((row, why)),
            }
        }
        self.gaps.push(row);
        None
    }
}

/// A time with no zone stays as its clock shows it, as if it were in UTC.
fn time(
    cell: &[u8],
    notation: &Notation,
    zone: Option<&TimeZone>,
) -> Result<(Decimal, Option<Dimension>), Unreadable> {
    let (zone, written) = zone
        .and_then(|zone| Some((zone, WrittenTime::expected(cell)?)))
        .ok_or(Unreadable::Other)?;
    let (precision, utc) = (written.precision(), TimeZone::UTC);
    let time = written
        .timestamp(notation.dates, if precision == Precision::Zoned { zone } else { &utc })?;
    let seconds = match time.subsec_nanosecond() {
        0 => time.as_second().into(),
        _ => Decimal::new(time.as_nanosecond(), 9),
    };
    Ok((seconds, Some(Dimension::Time(precision))))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::tuple::{Fields, RowsBuilder};

    proptest! {
        #![proptest_config(crate::seeded(1000))]

        #[test]
        fn a_column_holds_what_the_general_parser_reads(
            cells in prop::collection::vec(
                "[-+]?[0-9]{0,21}\\.?[0-9]{0,18}([eE][-+]?[0-9]{1,2})?|[+]?[0-9./:é]{0,6}|-?[0-9]{0,9}\\.?[0-9]{0,8}",
                0..12,
            ),
        ) {
            let mut rows = RowsBuilder::default();
            cells.iter().for_each(|cell| rows.push(cell.as_bytes()));
            let column = NumberColumn::read(&rows.finish(&Fields::single("n")), 0, None);
            let mut fitting = column.digits.iter().zip(&column.places);
            for (row, cell) in cells.iter().enumerate() {
                let read = if column.gaps.contains(&row) {
                    column.long.iter().find(|(at, _)| *at == row).map(|(_, number)| number.clone())
                } else {
                    fitting.next().map(|(&digits, &places)| Decimal::new(digits.into(), places.into()))
                };
                prop_assert_eq!(column.bad.iter().any(|bad| bad.0 == row), read.is_none() && !cell.is_empty());
                prop_assert_eq!(read, Decimal::parse(cell.as_bytes()));
            }
        }
    }
}
