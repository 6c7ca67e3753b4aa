//! A table of groups in memory, for one thread at a time.

use super::cells::Cells;
use super::columns::Columns;
use super::group::{Group, Values};
use super::numbers::NumberColumn;
use super::spec::GroupSpec;
use super::summary::Summary;
use crate::base::Result;
use crate::keys::{Entry, Key, KeyTable};
use crate::sys::vector;
use crate::tuple::Span;
use crate::value::number::Decimal;

/// Where there are only counts, each is its key's number in the table. Otherwise that number is
/// one more than the group's index in the columns.
#[derive(Clone)]
pub struct GroupTable {
    pub keys: KeyTable,
    pub figures: GroupFigures,
}

#[derive(Clone, Default)]
pub struct GroupFigures {
    /// Each group's first is its rows.
    cells: Cells,
    /// One for each field of the spec.
    columns: Vec<Columns>,
}

impl GroupTable {
    pub fn new(spec: &GroupSpec) -> Self {
        let mut cells = Cells::default();
        if !spec.fields.is_empty() {
            cells.add_column(&[0]);
        }
        let columns = spec.needs().map(|needs| Columns::new(needs, &mut cells)).collect();
        Self { keys: KeyTable::default(), figures: GroupFigures { cells, columns } }
    }

    pub fn bytes(&self) -> usize {
        let GroupFigures { cells, columns } = &self.figures;
        self.keys.bytes() + cells.bytes() + columns.iter().map(Columns::bytes).sum::<usize>()
    }

    /// Must come between adding rows and visiting groups.
    pub fn deal_values(&mut self) {
        self.figures.columns.iter_mut().for_each(|columns| columns.values.deal());
    }

    /// The group of each item, made if it is new.
    #[inline(always)]
    fn groups_of<T>(
        &mut self,
        items: &[T],
        buffers: &[impl AsRef<[u8]>],
        key_of: impl Fn(&T) -> Key,
    ) -> Vec<u32> {
        let (mut groups, mut known) = (vec![0; items.len()], self.keys.len() as u64);
        let mut unfilled = groups.iter_mut();
        self.keys.update(
            items,
            buffers,
            key_of,
            #[inline(always)]
            |_, number| {
                if *number == 0 {
                    known += 1;
                    *number = known;
                }
                if let Some(group) = unfilled.next() {
                    *group = *number as u32 - 1;
                }
            },
        );
        self.figures.cells.grow(known as usize);
        self.figures.columns.iter_mut().for_each(|columns| columns.grow(known as usize));
        groups
    }

    fn group_of(&mut self, key: &[u8]) -> usize {
        self.groups_of(&[Key::of(key)], &[key], |key| *key)[0] as usize
    }

    /// Adds a row for each key. `numbers` has those of each field, where it needs any.
    pub fn add_rows(&mut self, keys: &[Span], buffer: &[u8], numbers: &[Option<NumberColumn>]) {
        if self.figures.columns.is_empty() {
            return vector::with_best_instructions(
                #[inline(always)]
                || {
                    let add = |_: &Span, count: &mut u64| *count = count.saturating_add(1);
                    self.keys.update(
                        keys,
                        &[buffer],
                        #[inline(always)]
                        |span| Key::new(buffer, *span),
                        add,
                    );
                },
            );
        }
        let groups = self.groups_at(keys, buffer);
        self.add_to_groups(&groups, numbers);
    }

    /// The same, for keys that are all short, where the spec has fields.
    pub fn add_short_rows(&mut self, keys: &[Key], numbers: &[Option<NumberColumn>]) {
        let groups = self.groups_of(keys, &[[]], |key| *key);
        self.add_to_groups(&groups, numbers);
    }

    fn add_to_groups(&mut self, groups: &[u32], numbers: &[Option<NumberColumn>]) {
        let GroupFigures { cells, columns } = &mut self.figures;
        cells.update(0, groups.iter().map(|&group| (group as usize, ())), |_, [rows], ()| {
            *rows += 1
        });
        for (columns, numbers) in columns.iter_mut().zip(numbers) {
            if let Some(numbers) = numbers {
                columns.add(cells, groups, numbers);
            }
        }
    }

    fn groups_at(&mut self, keys: &[Span], buffer: &[u8]) -> Vec<u32> {
        vector::with_best_instructions(
            #[inline(always)]
            || {
                self.groups_of(
                    keys,
                    &[buffer],
                    #[inline(always)]
                    |span| Key::new(buffer, *span),
                )
            },
        )
    }

    /// Adds one to the different values that `field` has in the group of each key.
    pub fn add_distinct(&mut self, field: usize, keys: &[Span], buffer: &[u8]) {
        for group in self.groups_at(keys, buffer) {
            self.figures.columns[field].add_distinct(group as usize, 1);
        }
    }

    /// Moves in these entries of another table, with their figures. Counts stop at the maximum.
    pub fn absorb(
        &mut self,
        entries: &[Entry],
        buffers: &[impl AsRef<[u8]>],
        from: &mut GroupFigures,
    ) {
        if self.figures.columns.is_empty() {
            let add = |entry: &Entry, count: &mut u64| *count = count.saturating_add(entry.value);
            return self.keys.update(entries, buffers, |entry| entry.key, add);
        }
        let groups = self.groups_of(entries, buffers, |entry| entry.key);
        let pair = |(&group, entry): (&u32, &Entry)| (group as usize, entry.value as usize - 1);
        let pairs: Vec<_> = groups.iter().zip(entries).map(pair).collect();
        let GroupFigures { cells, columns } = &mut self.figures;
        cells.update(0, pairs.iter().copied(), |_, [rows], at| {
            *rows += from.cells.get::<1>(0, at)[0]
        });
        for (own, other) in columns.iter_mut().zip(&mut from.columns) {
            own.absorb(cells, &pairs, (other, &mut from.cells));
        }
    }

    pub fn absorb_all(&mut self, mut other: Self) {
        if self.keys.len() < other.keys.len() {
            std::mem::swap(self, &mut other);
        }
        let (entries, buffers) = other.keys.into_entries();
        entries
            .chunks(1 << 14)
            .for_each(|entries| self.absorb(entries, &buffers, &mut other.figures));
    }

    pub fn add_figures(&mut self, key: &[u8], rows: u64, summaries: &[Summary]) {
        if self.figures.columns.is_empty() {
            let entry = Entry { key: Key::of(key), value: rows };
            return self.absorb(&[entry], &[key], &mut GroupFigures::default());
        }
        let group = self.group_of(key);
        let GroupFigures { cells, columns } = &mut self.figures;
        cells.update(0, std::iter::once((group, rows)), |_, [own], rows| *own += i128::from(rows));
        for (columns, summary) in columns.iter_mut().zip(summaries) {
            columns.add_summary(cells, group, rows, summary);
        }
    }

    /// Adds numbers to one group, each so many times.
    pub fn add_values(&mut self, key: &[u8], field: usize, numbers: &[(Decimal, u64)]) {
        let group = self.group_of(key);
        let values = &mut self.figures.columns[field].values;
        numbers.iter().for_each(|(number, times)| values.add(group, number, *times));
    }

    /// Visits every group, in no order.
    pub fn each<E>(&self, mut visit: impl FnMut(Group) -> Result<(), E>) -> Result<(), E> {
        let mut summaries = Vec::new();
        self.keys.entries().try_for_each(|mut entries| {
            entries.clone().for_each(|entry| self.figures.prefetch(entry.value));
            entries.try_for_each(|entry| {
                entry.key.with_bytes(&self.keys.buffers, |key| {
                    self.figures.visit(key, entry.value, &mut summaries, &mut visit)
                })
            })
        })
    }
}

impl GroupFigures {
    /// Starts loading the figures that [`GroupFigures::visit`] will need.
    #[inline]
    pub fn prefetch(&self, number: u64) {
        if !self.columns.is_empty() {
            self.cells.prefetch(number as usize - 1);
        }
    }

    /// Visits the group whose key has this `number` in the table. `summaries` is scratch space.
    #[inline]
    pub fn visit<T>(
        &self,
        key: &[u8],
        number: u64,
        summaries: &mut Vec<Summary>,
        visit: impl FnOnce(Group) -> T,
    ) -> T {
        let group = (number as usize).wrapping_sub(1);
        let rows =
            if self.columns.is_empty() { number } else { self.cells.get::<1>(0, group)[0] as u64 };
        summaries.clear();
        summaries
            .extend(self.columns.iter().map(|columns| columns.summary(&self.cells, group, rows)));
        visit(Group { key, rows, summaries, values: &mut ListedValues(&self.columns, group) })
    }
}

struct ListedValues<'a>(&'a [Columns], usize);

impl Values for ListedValues<'_> {
    fn each(
        &mut self,
        field: usize,
        _: u64,
        visit: &mut dyn FnMut(&Decimal, u64) -> Result<()>,
    ) -> Result<()> {
        self.0[field].values.of(self.1).each(visit)
    }

    fn at(&mut self, field: usize, _: u64, ranks: &[u64]) -> Result<Vec<Decimal>> {
        Ok(self.0[field].values.of(self.1).at(ranks))
    }
}
