//! One field's figures for all the groups of a table, in flat columns indexed by group.
//!
//! The columns hold integers with the same decimal places, so adding a row is an integer addition.
//! What does not fit goes to a [`Summary`] for that group alone, so nothing is ever rounded.

use std::iter::once;

use foldhash::HashMap;

use super::cells::Cells;
use super::numbers::{MOST_PLACES, NumberColumn};
use super::spec::Needs;
use super::summary::Summary;
use super::values::ValueLists;
use super::wide::Wide;
use crate::value::number::Decimal;

/// The least and the greatest of no numbers.
const NO_EXTREMES: [i128; 2] = [i128::MAX, i128::MIN];

/// Says where the field's figures are among the table's [`Cells`], and holds those that are not.
#[derive(Clone, Default)]
pub struct Columns {
    needs: Needs,
    places: u32,
    sum: Option<usize>,
    /// A [`Wide`], with twice the decimal places.
    squares: Option<usize>,
    extremes: Option<usize>,
    /// The rows that have no number.
    missing: Vec<u64>,
    /// It is empty until the values have all been seen.
    distinct: Vec<u64>,
    pub values: ValueLists,
    overflow: Overflow,
}

/// By group, the sums and the extremes that the columns lack.
#[derive(Clone, Default)]
struct Overflow(HashMap<usize, Summary>);

impl Overflow {
    #[cold]
    fn add(&mut self, group: usize, summary: &Summary) {
        self.0.entry(group).or_default().merge(summary);
    }

    #[cold]
    fn add_sum(&mut self, group: usize, sum: i128, places: u32) {
        self.add(group, &Summary { sum: Decimal::new(sum, places), ..Summary::default() });
    }

    #[cold]
    fn add_squares(&mut self, group: usize, squares: Wide, places: u32) {
        self.add(group, &Summary { squares: squares.to_decimal(2 * places), ..Summary::default() });
    }
}

impl Columns {
    pub fn new(needs: Needs, cells: &mut Cells) -> Self {
        Self {
            needs,
            sum: needs.sum.then(|| cells.add_column(&[0])),
            squares: needs.squares.then(|| cells.add_column(&[0; 2])),
            extremes: needs.extremes.then(|| cells.add_column(&NO_EXTREMES)),
            ..Self::default()
        }
    }

    pub fn bytes(&self) -> usize {
        let counts = (self.missing.capacity() + self.distinct.capacity()) * size_of::<u64>();
        counts + self.values.bytes() + self.overflow.0.capacity() * 2 * size_of::<Summary>()
    }

    pub fn grow(&mut self, groups: usize) {
        if self.needs.values {
            self.values.grow(groups);
        }
    }

    pub fn add_distinct(&mut self, group: usize, values: u64) {
        add_count(&mut self.distinct, group, values);
    }

    /// Adds a batch's numbers. `groups` has the group of each row.
    pub fn add(&mut self, cells: &mut Cells, groups: &[u32], numbers: &NumberColumn) {
        let without_gaps;
        let groups = if numbers.gaps.is_empty() {
            groups
        } else {
            without_gaps = self.add_gaps(cells, groups, numbers);
            &without_gaps
        };
        let NumberColumn { digits, places, .. } = numbers;
        if self.needs.values {
            self.values.extend(groups, digits, places);
        }
        self.widen(cells, places.iter().copied().fold(0, u8::max).into());
        let (own, least) = (self.places, places.iter().copied().fold(MOST_PLACES, u8::min));
        match own.saturating_sub(least.into()) {
            0 => self.add_integers(cells, groups, digits.iter().map(|&digits| digits.into())),
            // So many more places cannot overflow.
            1..=18 => {
                let powers: [i64; 32] = std::array::from_fn(|places| {
                    10i64.pow(own.saturating_sub(places as u32).min(18))
                });
                let widened = digits.iter().zip(places).map(|(&digits, &places)| {
                    i128::from(digits) * i128::from(powers[usize::from(places) % 32])
                });
                self.add_integers(cells, groups, widened);
            }
            _ => self.add_checked(cells, groups, numbers),
        }
    }

    /// Adds the cells that are empty or long, and gives the groups of the others.
    fn add_gaps(&mut self, cells: &mut Cells, groups: &[u32], numbers: &NumberColumn) -> Vec<u32> {
        let mut others = groups.to_vec();
        for &row in &numbers.gaps {
            add_count(&mut self.missing, groups[row] as usize, 1);
            others[row] = u32::MAX;
        }
        for (row, number) in &numbers.long {
            let group = groups[*row] as usize;
            self.missing[group] -= 1;
            self.add_summary(cells, group, 1, &Summary::of(number, self.needs));
            if self.needs.values {
                self.values.add(group, number, 1);
            }
        }
        // Which cells are empty cannot be predicted, so no branch depends on it.
        let mut kept = 0;
        for row in 0..others.len() {
            others[kept] = others[row];
            kept += usize::from(others[row] != u32::MAX);
        }
        others.truncate(kept);
        others
    }

    fn add_checked(&mut self, cells: &mut Cells, groups: &[u32], numbers: &NumberColumn) {
        let (mut fitting, mut integers) =
            (Vec::with_capacity(groups.len()), Vec::with_capacity(groups.len()));
        for ((&group, &digits), &places) in groups.iter().zip(&numbers.digits).zip(&numbers.places)
        {
            let (digits, places) = (i128::from(digits), u32::from(places));
            if let Some(integer) = Decimal::widened(digits, self.places - places) {
                fitting.push(group);
                integers.push(integer);
            } else {
                let number = Decimal::new(digits, places);
                self.overflow.add(group as usize, &Summary::of(&number, self.needs));
            }
        }
        self.add_integers(cells, &fitting, integers.iter().copied());
    }

    fn add_integers(
        &mut self,
        cells: &mut Cells,
        groups: &[u32],
        integers: impl Iterator<Item = i128> + Clone,
    ) {
        let numbers = groups.iter().map(|&group| group as usize).zip(integers);
        let square = |number: i128| Wide::product(number.unsigned_abs(), number.unsigned_abs());
        self.add_sums(cells, numbers.clone());
        self.add_squares(cells, numbers.clone().map(|(group, number)| (group, square(number))));
        self.add_extremes(cells, numbers.map(|(group, number)| (group, [number; 2])));
    }

    #[inline(never)]
    fn add_sums(&mut self, cells: &mut Cells, more: impl Iterator<Item = (usize, i128)>) {
        let Some(column) = self.sum else { return };
        cells.update(column, more, |group, [sum], more| {
            *sum = sum.checked_add(more).unwrap_or_else(|| {
                self.overflow.add_sum(group, *sum, self.places);
                more
            });
        });
    }

    #[inline(never)]
    fn add_squares(&mut self, cells: &mut Cells, more: impl Iterator<Item = (usize, Wide)>) {
        let Some(column) = self.squares else { return };
        cells.update(column, more, |group, squares, more| {
            let sum = Wide::from_cells(*squares).checked_add(more).unwrap_or_else(|| {
                self.overflow.add_squares(group, Wide::from_cells(*squares), self.places);
                more
            });
            *squares = sum.to_cells();
        });
    }

    #[inline(never)]
    fn add_extremes(&mut self, cells: &mut Cells, more: impl Iterator<Item = (usize, [i128; 2])>) {
        let Some(column) = self.extremes else { return };
        // A new extreme is rare, so most rows write nothing.
        cells.update(column, more, |_, [least, greatest], [low, high]| {
            if low < *least || high > *greatest {
                (*least, *greatest) = (low.min(*least), high.max(*greatest));
            }
        });
    }

    /// Gives the columns at least this many decimal places.
    fn widen(&mut self, cells: &mut Cells, places: u32) {
        let (own, overflow) = (self.places, &mut self.overflow);
        if places <= own {
            return;
        }
        let (more, all) = (places - own, (0..cells.groups()).map(|group| (group, ())));
        if let Some(column) = self.sum {
            cells.update(column, all.clone(), |group, [sum], ()| {
                *sum = Decimal::widened(*sum, more).unwrap_or_else(|| {
                    overflow.add_sum(group, *sum, own);
                    0
                });
            });
        }
        if let Some(column) = self.squares {
            cells.update(column, all.clone(), |group, cells, ()| {
                let (squares, factor) = (Wide::from_cells(*cells), 10u128.pow(more));
                let widened = squares.checked_mul(factor).and_then(|once| once.checked_mul(factor));
                *cells = widened.map(Wide::to_cells).unwrap_or_else(|| {
                    overflow.add_squares(group, squares, own);
                    [0; 2]
                });
            });
        }
        if let Some(column) = self.extremes {
            cells.update(column, all, |group, pair: &mut [i128; 2], ()| {
                let widened = Decimal::widened(pair[0], more).zip(Decimal::widened(pair[1], more));
                *pair = widened.map(Into::into).unwrap_or_else(|| {
                    if let extremes @ Some(_) = to_extremes(*pair, own) {
                        overflow.add(group, &Summary { extremes, ..Summary::default() });
                    }
                    NO_EXTREMES
                });
            });
        }
        self.places = places;
    }

    /// Moves in figures from `other`. Each pair is a group here and its counterpart there.
    pub fn absorb(
        &mut self,
        cells: &mut Cells,
        pairs: &[(usize, usize)],
        (other, other_cells): (&mut Self, &mut Cells),
    ) {
        self.widen(cells, other.places);
        other.widen(other_cells, self.places);
        let Self { sum, squares, extremes, .. } = *self;
        let (each, from) = (pairs.iter().copied(), &*other_cells);
        self.add_sums(
            cells,
            each.clone().filter_map(|(to, at)| Some((to, from.get::<1>(sum?, at)[0]))),
        );
        let wide = |(to, at)| Some((to, Wide::from_cells(from.get(squares?, at))));
        self.add_squares(cells, each.clone().filter_map(wide));
        self.add_extremes(
            cells,
            each.clone().filter_map(|(to, at)| Some((to, from.get(extremes?, at)))),
        );
        if self.needs.values {
            self.values.absorb(pairs, &mut other.values);
        }
        for (to, at) in each {
            add_count(&mut self.missing, to, count(&other.missing, at));
            add_count(&mut self.distinct, to, count(&other.distinct, at));
            if let Some(summary) = other.overflow.0.get(&at) {
                self.overflow.add(to, summary);
            }
        }
    }

    /// Adds the figures of `rows` rows, apart from their values.
    pub fn add_summary(&mut self, cells: &mut Cells, group: usize, rows: u64, summary: &Summary) {
        if self.needs.numbers() {
            add_count(&mut self.missing, group, rows.saturating_sub(summary.numbers));
        }
        self.add_distinct(group, summary.distinct);
        let extremes = summary.extremes.iter().flat_map(|(least, greatest)| [least, greatest]);
        let places = extremes.chain([&summary.sum]).filter_map(|number| Some(number.parts()?.1));
        self.widen(cells, places.filter(|&places| places <= MOST_PLACES.into()).max().unwrap_or(0));
        let at = |number: &Decimal, wanted: u32| {
            let (digits, places) = number.parts()?;
            Decimal::widened(digits, wanted.checked_sub(places)?)
        };
        let own = self.places;
        let extremes = summary.extremes.as_ref().map_or(Some(NO_EXTREMES), |(least, greatest)| {
            Some([at(least, own)?, at(greatest, own)?])
        });
        let (Some(sum), Some(squares), Some(extremes)) =
            (at(&summary.sum, own), at(&summary.squares, 2 * own), extremes)
        else {
            return self.overflow.add(group, summary);
        };
        self.add_sums(cells, once((group, sum)));
        self.add_squares(cells, once((group, Wide::from_cells([squares, 0]))));
        self.add_extremes(cells, once((group, extremes)));
    }

    /// The figures of a group that has `rows` rows.
    pub fn summary(&self, cells: &Cells, group: usize, rows: u64) -> Summary {
        let places = self.places;
        let sum = self.sum.map(|column| Decimal::new(cells.get::<1>(column, group)[0], places));
        let squares = self.squares.map(|column| Wide::from_cells(cells.get(column, group)));
        let mut summary = Summary {
            sum: sum.unwrap_or_default(),
            squares: squares.map(|squares| squares.to_decimal(2 * places)).unwrap_or_default(),
            extremes: self
                .extremes
                .and_then(|column| to_extremes(cells.get(column, group), places)),
            ..Summary::default()
        };
        if let Some(more) = self.overflow.0.get(&group) {
            summary.merge(more);
        }
        summary.numbers = if self.needs.numbers() { rows - count(&self.missing, group) } else { 0 };
        summary.distinct = count(&self.distinct, group);
        summary
    }
}

/// Adds to a list of counts that is only as long as its last count that is not zero.
#[inline]
fn add_count(counts: &mut Vec<u64>, group: usize, more: u64) {
    if more > 0 {
        counts.resize(counts.len().max(group + 1), 0);
        counts[group] += more;
    }
}

fn count(counts: &[u64], group: usize) -> u64 {
    counts.get(group).copied().unwrap_or(0)
}

fn to_extremes([least, greatest]: [i128; 2], places: u32) -> Option<(Decimal, Decimal)> {
    (least <= greatest).then(|| (Decimal::new(least, places), Decimal::new(greatest, places)))
}
