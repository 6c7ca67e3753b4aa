//! One field's figures for all the groups of a table, in flat columns indexed by group.
//!
//! The columns hold integers with the same decimal places, so adding a row is an integer addition.
//! What does not fit goes to a [`Summary`] for that group alone, so nothing is ever rounded.

use foldhash::HashMap;

use super::numbers::{MOST_PLACES, NumberColumn};
use super::spec::Needs;
use super::summary::Summary;
use super::values::ValueList;
use super::wide::Wide;
use crate::tuple::number::Decimal;

/// The least and the greatest of no numbers.
const NO_EXTREMES: [i128; 2] = [i128::MAX, i128::MIN];

/// A column that the field's needs do not call for stays empty.
#[derive(Clone, Default)]
pub struct Columns {
    needs: Needs,
    groups: usize,
    places: u32,
    /// The rows that have no number. It is empty until there is one.
    missing: Vec<u64>,
    sums: Vec<i128>,
    /// With twice the decimal places.
    squares: Vec<Wide>,
    extremes: Vec<[i128; 2]>,
    values: Vec<ValueList>,
    value_count: usize,
    /// It is empty until the values have all been seen.
    distinct: Vec<u64>,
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
    pub fn new(needs: Needs) -> Self {
        Self { needs, ..Self::default() }
    }

    pub fn bytes(&self) -> usize {
        fn held<T>(column: &Vec<T>) -> usize {
            column.capacity() * size_of::<T>()
        }
        let flat = held(&self.missing) + held(&self.sums) + held(&self.squares);
        let flat = flat + held(&self.extremes) + held(&self.values) + held(&self.distinct);
        flat + self.value_count * ValueList::BYTES_EACH
            + self.overflow.0.capacity() * 2 * size_of::<Summary>()
    }

    /// Makes room for this many groups.
    pub fn grow(&mut self, groups: usize) {
        let length = |is_needed: bool| if is_needed { groups } else { 0 };
        self.groups = groups;
        self.sums.resize(length(self.needs.sum), 0);
        self.squares.resize(length(self.needs.squares), Wide::default());
        self.extremes.resize(length(self.needs.extremes), NO_EXTREMES);
        self.values.resize_with(length(self.needs.values), ValueList::default);
    }

    fn add_missing(&mut self, group: usize, rows: u64) {
        if rows > 0 {
            self.missing.resize(self.groups, 0);
            self.missing[group] += rows;
        }
    }

    pub fn add_distinct(&mut self, group: usize, values: u64) {
        if values > 0 {
            self.distinct.resize(self.groups, 0);
            self.distinct[group] += values;
        }
    }

    pub fn add_value(&mut self, group: usize, number: &Decimal, times: u64) {
        (0..times).for_each(|_| self.values[group].push_decimal(number));
        self.value_count += times as usize;
    }

    /// Adds a batch's cells. `groups` has the group of each row.
    #[inline(always)]
    pub fn add(&mut self, groups: &[u32], cells: &NumberColumn) {
        let without_gaps;
        let groups = if cells.gaps.is_empty() {
            groups
        } else {
            without_gaps = self.add_gaps(groups, cells);
            &without_gaps
        };
        let numbers = || groups.iter().zip(&cells.digits).zip(&cells.places);
        if self.needs.values {
            for ((&group, &digits), &places) in numbers() {
                self.values[group as usize].push(digits, places);
            }
            self.value_count += groups.len();
        }
        let least = cells.places.iter().copied().fold(MOST_PLACES, u8::min);
        self.widen(cells.places.iter().copied().fold(0, u8::max).into());
        let own = self.places;
        match own.saturating_sub(least.into()) {
            0 => self.add_integers(groups, cells.digits.iter().map(|&digits| digits.into())),
            // So many more places cannot overflow.
            1..=18 => {
                let powers: [i64; 32] = std::array::from_fn(|more| 10i64.pow(more.min(18) as u32));
                let power = |places: u8| powers[(own as usize - usize::from(places)) % 32];
                let widened = numbers()
                    .map(|((_, &digits), &places)| i128::from(digits) * i128::from(power(places)));
                self.add_integers(groups, widened);
            }
            _ => self.add_checked(groups, cells),
        }
    }

    /// Adds the cells that are empty or long, and gives the groups of the others.
    fn add_gaps(&mut self, groups: &[u32], cells: &NumberColumn) -> Vec<u32> {
        let mut others = groups.to_vec();
        for &row in &cells.gaps {
            self.add_missing(groups[row] as usize, 1);
            others[row] = u32::MAX;
        }
        for (row, number) in &cells.long {
            let group = groups[*row] as usize;
            self.missing[group] -= 1;
            self.add_summary(group, 1, &Summary::of(number, self.needs));
            if self.needs.values {
                self.add_value(group, number, 1);
            }
        }
        others.retain(|&group| group != u32::MAX);
        others
    }

    fn add_checked(&mut self, groups: &[u32], cells: &NumberColumn) {
        let (mut fitting, mut integers) = (Vec::new(), Vec::new());
        for ((&group, &digits), &places) in groups.iter().zip(&cells.digits).zip(&cells.places) {
            let (digits, places) = (i128::from(digits), u32::from(places));
            if let Some(integer) = Decimal::widened(digits, self.places - places) {
                fitting.push(group);
                integers.push(integer);
            } else {
                let number = Decimal::new(digits, places);
                self.overflow.add(group as usize, &Summary::of(&number, self.needs));
            }
        }
        self.add_integers(&fitting, integers.iter().copied());
    }

    #[inline(always)]
    fn add_integers(&mut self, groups: &[u32], integers: impl Iterator<Item = i128> + Clone) {
        let numbers = groups.iter().map(|&group| group as usize).zip(integers);
        if self.needs.sum {
            self.add_sums(numbers.clone());
        }
        if self.needs.squares {
            let square = |number: i128| Wide::product(number.unsigned_abs(), number.unsigned_abs());
            self.add_squares(numbers.clone().map(|(group, number)| (group, square(number))));
        }
        if self.needs.extremes {
            self.add_extremes(numbers.map(|(group, number)| (group, [number; 2])));
        }
    }

    #[inline(always)]
    fn add_sums(&mut self, more: impl Iterator<Item = (usize, i128)>) {
        let sums = &mut self.sums[..];
        for (group, more) in more {
            match sums[group].checked_add(more) {
                Some(sum) => sums[group] = sum,
                None => self.overflow.add_sum(
                    group,
                    std::mem::replace(&mut sums[group], more),
                    self.places,
                ),
            }
        }
    }

    #[inline(always)]
    fn add_squares(&mut self, more: impl Iterator<Item = (usize, Wide)>) {
        let squares = &mut self.squares[..];
        for (group, more) in more {
            match squares[group].checked_add(more) {
                Some(sum) => squares[group] = sum,
                None => self.overflow.add_squares(
                    group,
                    std::mem::replace(&mut squares[group], more),
                    self.places,
                ),
            }
        }
    }

    #[inline(always)]
    fn add_extremes(&mut self, more: impl Iterator<Item = (usize, [i128; 2])>) {
        let extremes = &mut self.extremes[..];
        for (group, [low, high]) in more {
            let [least, greatest] = &mut extremes[group];
            (*least, *greatest) = (low.min(*least), high.max(*greatest));
        }
    }

    /// Gives the columns at least this many decimal places.
    fn widen(&mut self, places: u32) {
        let own = self.places;
        if places <= own {
            return;
        }
        let (more, overflow) = (places - own, &mut self.overflow);
        for (group, sum) in self.sums.iter_mut().enumerate() {
            *sum = Decimal::widened(*sum, more).unwrap_or_else(|| {
                overflow.add_sum(group, *sum, own);
                0
            });
        }
        let factor = 10u128.pow(more);
        for (group, squares) in self.squares.iter_mut().enumerate() {
            let widened = squares.checked_mul(factor).and_then(|once| once.checked_mul(factor));
            *squares = widened.unwrap_or_else(|| {
                overflow.add_squares(group, *squares, own);
                Wide::default()
            });
        }
        for (group, pair) in self.extremes.iter_mut().enumerate() {
            let widened = Decimal::widened(pair[0], more).zip(Decimal::widened(pair[1], more));
            *pair = widened.map(Into::into).unwrap_or_else(|| {
                if let extremes @ Some(_) = to_extremes(*pair, own) {
                    overflow.add(group, &Summary { extremes, ..Summary::default() });
                }
                NO_EXTREMES
            });
        }
        self.places = places;
    }

    /// Moves in figures from `other`. Each pair is a group here and its counterpart there.
    pub fn absorb(&mut self, pairs: &[(usize, usize)], other: &mut Self) {
        self.widen(other.places);
        other.widen(self.places);
        fn moved<T: Copy>(
            pairs: &[(usize, usize)],
            column: &[T],
        ) -> impl Iterator<Item = (usize, T)> {
            let pairs = if column.is_empty() { &[] } else { pairs };
            pairs.iter().filter_map(|&(to, from)| Some((to, *column.get(from)?)))
        }
        self.add_sums(moved(pairs, &other.sums));
        self.add_squares(moved(pairs, &other.squares));
        self.add_extremes(moved(pairs, &other.extremes));
        moved(pairs, &other.missing).for_each(|(group, rows)| self.add_missing(group, rows));
        moved(pairs, &other.distinct).for_each(|(group, values)| self.add_distinct(group, values));
        for &(to, from) in pairs {
            if let Some(values) = other.values.get_mut(from) {
                self.value_count += values.len();
                self.values[to].append(std::mem::take(values));
            }
            if let Some(summary) = other.overflow.0.get(&from) {
                self.overflow.add(to, summary);
            }
        }
    }

    /// Adds the figures of `rows` rows, apart from their values.
    pub fn add_summary(&mut self, group: usize, rows: u64, summary: &Summary) {
        if self.needs.numbers() {
            self.add_missing(group, rows.saturating_sub(summary.numbers));
        }
        self.add_distinct(group, summary.distinct);
        let extremes = summary.extremes.iter().flat_map(|(least, greatest)| [least, greatest]);
        let places = extremes.chain([&summary.sum]).filter_map(|number| Some(number.parts()?.1));
        self.widen(places.filter(|&places| places <= MOST_PLACES.into()).max().unwrap_or(0));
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
        let squares = Wide::product(squares.unsigned_abs(), 1);
        self.add_sums(self.needs.sum.then_some((group, sum)).into_iter());
        self.add_squares(self.needs.squares.then_some((group, squares)).into_iter());
        self.add_extremes(self.needs.extremes.then_some((group, extremes)).into_iter());
    }

    /// The figures of a group that has `rows` rows.
    pub fn summary(&self, group: usize, rows: u64) -> Summary {
        let squares = self.squares.get(group).map(|squares| squares.to_decimal(2 * self.places));
        let mut summary = Summary {
            sum: self
                .sums
                .get(group)
                .map(|&sum| Decimal::new(sum, self.places))
                .unwrap_or_default(),
            squares: squares.unwrap_or_default(),
            extremes: self.extremes.get(group).and_then(|&pair| to_extremes(pair, self.places)),
            ..Summary::default()
        };
        if let Some(more) = self.overflow.0.get(&group) {
            summary.merge(more);
        }
        let counted = |column: &[u64]| column.get(group).copied().unwrap_or(0);
        let numbers = if self.needs.numbers() { rows - counted(&self.missing) } else { 0 };
        Summary { numbers, distinct: counted(&self.distinct), ..summary }
    }

    pub fn values(&self, group: usize) -> &ValueList {
        &self.values[group]
    }
}

fn to_extremes([least, greatest]: [i128; 2], places: u32) -> Option<(Decimal, Decimal)> {
    (least <= greatest).then(|| (Decimal::new(least, places), Decimal::new(greatest, places)))
}
