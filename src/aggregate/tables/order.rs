//! Groups into the rows of a result, and those into their order, in bounded memory.
//!
//! Counts go highest first and then by key, or by key alone. Statistics go by key, and a column of
//! the key goes by value if it holds only numbers and missing values.

use super::composite::{self, KeyKinds};
use super::group::Group;
use super::spec::{Figure, GroupSpec, Ranking, Sort};
use crate::spill::{MergedRuns, Runs, Sorter, rank, record};
use crate::tuple::number::Decimal;
use crate::tuple::{Cause, Fault, Result};

/// Takes the rows of a result.
pub trait RowOutput {
    fn write<'a>(&mut self, key: &[u8], figures: impl Iterator<Item = &'a [u8]>) -> Result<()>;
}

pub(super) fn overflow() -> Fault {
    Cause::bad("a count does not fit in 64 bits").into()
}

/// Takes groups in any order. Each becomes a record: its rank, and its key followed by its figures.
pub struct ResultSorter<'a> {
    spec: &'a GroupSpec,
    /// For each column of the key, whether it goes by value. Empty if none does.
    by_value: Vec<bool>,
    sorter: Sorter,
    rank: Vec<u8>,
    row: Vec<u8>,
    cell: Vec<u8>,
    /// The numbers that the percentiles of the group in hand lie between, by field and rank.
    picked: Vec<((usize, u64), Decimal)>,
}

impl<'a> ResultSorter<'a> {
    pub fn new(spec: &'a GroupSpec, width: usize, kinds: &KeyKinds) -> Self {
        let mut by_value = kinds.numeric_columns(width);
        if spec.ranking.is_some() || !by_value.contains(&true) {
            by_value.clear();
        }
        let sorter = Sorter::new(spec.budget).keeping(spec.ranking.and_then(|ranking| ranking.top));
        let (rank, row, cell, picked) = Default::default();
        Self { spec, by_value, sorter, rank, row, cell, picked }
    }

    pub fn push(&mut self, mut group: Group) -> Result<(), Fault> {
        self.rank.clear();
        if let Some(Ranking { top, min_count, sort }) = self.spec.ranking {
            match group.rows {
                u64::MAX => return Err(overflow()),
                rows if rows < min_count => return Ok(()),
                rows if top.is_some() || sort == Sort::Count => {
                    rank::push_count(rows, &mut self.rank);
                    rank::invert(&mut self.rank);
                }
                _ => {}
            }
        }
        self.rank_key(group.key);
        if !self.sorter.wants(&self.rank) {
            return Ok(());
        }
        self.pick(&mut group)?;
        self.row.clear();
        record::put(&mut self.row, group.key);
        for figure in &self.spec.figures {
            self.cell.clear();
            match figure {
                Figure::Count => {
                    self.cell.extend(itoa::Buffer::new().format(group.rows).as_bytes())
                }
                Figure::Of(statistic, name) => {
                    let field = self.spec.field(name);
                    let at = |rank| {
                        let found = self.picked.iter().find(|(place, _)| *place == (field, rank));
                        found.map(|(_, number)| number)
                    };
                    group.summaries[field].write(statistic, at, &mut self.cell);
                }
            }
            record::put(&mut self.row, &self.cell);
        }
        Ok(self.sorter.push(&self.rank, &self.row)?)
    }

    fn rank_key(&mut self, key: &[u8]) {
        if self.by_value.is_empty() {
            return self.rank.extend_from_slice(key);
        }
        for (value, &by_value) in composite::encoded_values(key).zip(&self.by_value) {
            // A missing value has no number, and so its zero comes first. Equal numbers go by text.
            if by_value {
                rank::push_number(value, &mut self.rank);
            }
            self.rank.extend_from_slice(value);
            self.rank.push(0);
        }
    }

    fn pick(&mut self, group: &mut Group) -> Result<()> {
        self.picked.clear();
        for field in self.spec.fields_with_values() {
            let summary = &group.summaries[field];
            let ranks = self.spec.figures.iter().filter_map(|figure| match figure {
                Figure::Of(statistic, name) if self.spec.field(name) == field => {
                    summary.ranks(statistic)
                }
                _ => None,
            });
            let mut ranks: Vec<u64> = ranks.flatten().collect();
            ranks.sort_unstable();
            ranks.dedup();
            let numbers = group.values.at(field, summary.numbers, &ranks)?;
            self.picked.extend(ranks.iter().map(|&rank| (field, rank)).zip(numbers));
        }
        Ok(())
    }

    pub fn into_runs(self) -> Result<Runs> {
        self.sorter.into_runs()
    }
}

/// Writes the rows that [`ResultSorter`]s have made.
pub fn write_sorted(
    spec: &GroupSpec,
    mut rows: MergedRuns,
    out: &mut impl RowOutput,
) -> Result<(), Fault> {
    let Ranking { top, sort, .. } = spec.ranking.unwrap_or_default();
    let mut wanted = top.unwrap_or(usize::MAX);
    if top.is_some() && sort == Sort::Key {
        let mut by_key = Sorter::new(spec.budget);
        rows.take(wanted, |_, row| {
            by_key.push(record::strings(row).next().unwrap_or_default(), row)
        })?;
        (rows, wanted) = (by_key.into_runs()?.merge()?, usize::MAX);
    }
    Ok(rows.take(wanted, |_, row| {
        let mut cells = record::strings(row);
        out.write(cells.next().unwrap_or_default(), cells)
    })?)
}
