//! The sums of a table's columns, before its notation is known.

use std::cmp::Reverse;

use crate::check::TotalsLabel;
use crate::table::csv::quotes::Dialect;
use crate::table::head::rows::cells;
use crate::value::number::{Decimal, DecimalMark, WrittenNumber};

/// The readings that are tried, since the row is judged before its file's notation is known.
pub const MARKS: [DecimalMark; 2] = [DecimalMark::Point, DecimalMark::Comma];

pub fn read(cell: &[u8], mark: DecimalMark) -> Option<Decimal> {
    Some(WrittenNumber::split(cell, None)?.read(mark).ok()?.value)
}

/// One number of a row and its column's sums, under one reading of points and commas.
pub struct ColumnSum<'a> {
    pub column: usize,
    pub cell: &'a [u8],
    pub shown: Decimal,
    pub all: &'a RoundedSum,
    pub group: &'a RoundedSum,
}

/// The sums of some rows, for each column and each of the [`MARKS`].
pub struct Sums {
    dialect: Dialect,
    columns: Vec<[Reading; 2]>,
    /// Whether a row was labelled.
    pub has_groups: bool,
}

#[derive(Default)]
struct Reading {
    all: RoundedSum,
    /// Of the rows since the last that was labelled, if one was: what a subtotal would show.
    group: RoundedSum,
}

impl Sums {
    pub fn of<'a>(rows: impl Iterator<Item = &'a [u8]>, dialect: Dialect, width: usize) -> Self {
        let columns = (0..width).map(|_| Default::default()).collect();
        let mut sums = Self { dialect, columns, has_groups: false };
        rows.for_each(|row| sums.add(row));
        sums
    }

    pub fn add(&mut self, row: &[u8]) {
        let is_labelled = cells(row, self.dialect)
            .any(|cell| !cell.first().is_some_and(u8::is_ascii_digit) && TotalsLabel::is_in(cell));
        self.has_groups |= is_labelled;
        for (cell, readings) in cells(row, self.dialect).zip(&mut self.columns) {
            for (Reading { all, group }, mark) in readings.iter_mut().zip(MARKS) {
                let number = read(cell, mark);
                number.iter().for_each(|number| all.add(number));
                if is_labelled {
                    *group = RoundedSum::default();
                } else if let Some(number) = number.filter(|_| self.has_groups) {
                    group.add(&number);
                }
            }
        }
    }

    /// Each number of `row`, under the reading that reads more cells, or else one that fits.
    pub fn beside<'a>(&'a self, row: &'a [u8]) -> Vec<ColumnSum<'a>> {
        let columns = cells(row, self.dialect).zip(&self.columns).enumerate();
        let best = columns.filter_map(|(column, (cell, readings))| {
            let sums = readings.iter().zip(MARKS).filter_map(|(Reading { all, group }, mark)| {
                Some(ColumnSum { column, cell, shown: read(cell, mark)?, all, group })
            });
            sums.min_by_key(|sum| (Reverse(sum.all.cells), !sum.all.comes_to(&sum.shown, 0.02)))
        });
        best.collect()
    }

    /// Whether `row` has the sum of `least` or more numbers. A sum of one digit is too often chance,
    /// as in a column that counts 1, 2, 3, unless all of the row's numbers are sums.
    pub fn are_in(&self, row: &[u8], least: u64) -> bool {
        let mut numbers = self.beside(row);
        numbers.retain(|it| it.shown != Decimal::default());
        let adds_up = |it: &ColumnSum| it.all.comes_to(&it.shown, 0.02);
        let do_all = numbers.iter().all(adds_up);
        let is_evidence = |it: &ColumnSum| it.all.cells >= least && adds_up(it);
        numbers.iter().any(|it| is_evidence(it) && (do_all || size(&it.shown) >= 10.0))
    }
}

/// A sum of numbers that may have been rounded for show.
#[derive(Default)]
pub struct RoundedSum {
    pub sum: Decimal,
    pub cells: u64,
    /// The most digits that any has after its point.
    places: u32,
}

impl RoundedSum {
    pub fn add(&mut self, number: &Decimal) {
        self.sum.add(number);
        (self.cells, self.places) = (self.cells + 1, self.places.max(places(number)));
    }

    /// Whether rounding explains any difference from `total`, and that is at most this `share` of
    /// it. Whole numbers are taken to be exact.
    pub fn comes_to(&self, total: &Decimal, share: f64) -> bool {
        let half_digit = |places: u32| 0.500_001 * 0.1f64.powf(places.into());
        let rounded = if self.places == 0 { 0.0 } else { self.cells as f64 };
        let rounding = half_digit(places(total)) + rounded * half_digit(self.places);
        size(&self.sum.minus(total)) <= rounding.min(share * size(total))
    }
}

fn places(number: &Decimal) -> u32 {
    number.parts().map_or(0, |(_, places)| places)
}

/// How far a number is from zero, roughly.
pub fn size(number: &Decimal) -> f64 {
    number.to_double().abs()
}
