//! Groups into the rows of a result, and those into their order, in bounded memory.
//!
//! Counts go highest first and then by key, or by key alone. Statistics go by key, after their first
//! figure if only the leaders are shown, and a column of
//! the key goes by value if it holds only numbers and missing values.

use super::composite::{self, KeyKinds};
use super::group::Group;
use super::spec::{Figure, GroupSpec, Ranking, Sort};
use crate::base::{Cause, Fault, Result};
use crate::spill::{MergedRuns, Runs, Sorter, record};
use crate::value::number::Decimal;
use crate::value::rank;

/// Takes the rows of a result.
pub trait RowOutput {
    fn write<'a>(&mut self, key: &[u8], figures: impl Iterator<Item = &'a [u8]>) -> Result<()>;

    /// The same, for a count whose key is the first so many of sixteen bytes.
    fn write_count(&mut self, (key, length): ([u8; 16], usize), count: u64) -> Result<()> {
        self.write(&key[..length], std::iter::once(itoa::Buffer::new().format(count).as_bytes()))
    }
}

pub(super) fn overflow() -> Fault {
    Cause::bad("a count does not fit in 64 bits").into()
}

/// Takes groups in any order, and makes each a record.
///
/// Its rank is its key with some bytes put in, such as the count before it. Its payload says where
/// those are, as lengths to keep and to skip in turn, and goes on with its figures.
pub struct ResultSorter<'a> {
    spec: &'a GroupSpec,
    /// For each column of the key, whether it goes by value. Empty if none does.
    by_value: Vec<bool>,
    sorter: Sorter,
    rank: Vec<u8>,
    /// The lengths to keep and to skip.
    lengths: Vec<u8>,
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
        let sorter = Sorter::new(spec.budget).keeping(spec.top());
        let (rank, lengths, row, cell, picked) = Default::default();
        Self { spec, by_value, sorter, rank, lengths, row, cell, picked }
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
        self.pick(&mut group)?;
        if let (Some(_), Some(first)) = (self.spec.leaders, self.spec.figures.first()) {
            self.write_figure(first, &group);
            // A group that lacks the figure comes last.
            self.rank.push(u8::from(self.cell.is_empty()));
            if let Some(figure) =
                Decimal::from_written(&self.cell).or_else(|| Decimal::parse(&self.cell))
            {
                rank::push_decimal(&figure, &mut self.rank);
                rank::invert(&mut self.rank[1..]);
            }
        }
        self.rank_key(group.key);
        if !self.sorter.wants(&self.rank) {
            return Ok(());
        }
        self.row.clear();
        record::put(&mut self.row, &self.lengths);
        for figure in &self.spec.figures {
            self.write_figure(figure, &group);
            record::put(&mut self.row, &self.cell);
        }
        Ok(self.sorter.push(&self.rank, &self.row)?)
    }

    /// Puts one figure of the group in hand in `cell`.
    #[inline]
    fn write_figure(&mut self, figure: &Figure, group: &Group) {
        self.cell.clear();
        let Figure::Of(statistic, name) = figure else {
            return self.cell.extend(itoa::Buffer::new().format(group.rows).as_bytes());
        };
        let field = self.spec.field(name);
        let at = |rank| {
            let found = self.picked.iter().find(|(place, _)| *place == (field, rank));
            found.map(|(_, number)| number)
        };
        group.summaries[field].write(statistic, at, &mut self.cell);
    }

    fn rank_key(&mut self, key: &[u8]) {
        let (rank, lengths) = (&mut self.rank, &mut self.lengths);
        lengths.clear();
        let mut note = |kept: usize, skipped: usize| {
            record::put_number(lengths, kept as u64);
            record::put_number(lengths, skipped as u64);
        };
        if !rank.is_empty() {
            note(0, rank.len());
        }
        // A missing value has no number, and so comes first. Equal numbers go by their text.
        let (mut copied, mut start) = (0, 0);
        for (value, &by_value) in composite::encoded_values(key).zip(&self.by_value) {
            if by_value {
                rank.extend_from_slice(&key[copied..start]);
                let before = rank.len();
                rank::push_number(value, rank);
                note(start - copied, rank.len() - before);
                copied = start;
            }
            start += value.len() + 1;
        }
        rank.extend_from_slice(&key[copied..]);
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
    let Ranking { top, sort, .. } = spec.ranking.or(spec.leaders).unwrap_or_default();
    let (mut wanted, mut key) = (top.unwrap_or(usize::MAX), Vec::new());
    if top.is_some() && sort == Sort::Key {
        let (mut by_key, mut row) = (Sorter::new(spec.budget), Vec::new());
        rows.take(wanted, |rank, mut figures| {
            let key = key_in(rank, &mut figures, &mut key);
            row.clear();
            record::put(&mut row, &[]);
            row.extend_from_slice(figures);
            by_key.push(key, &row)
        })?;
        (rows, wanted) = (by_key.into_runs()?.merge()?, usize::MAX);
    }
    Ok(rows.take(wanted, |rank, mut figures| {
        out.write(key_in(rank, &mut figures, &mut key), record::strings(figures))
    })?)
}

/// Takes the lengths off the front of `payload`, and gives the key that they find in `rank`.
#[inline]
fn key_in<'a>(mut rank: &'a [u8], payload: &mut &[u8], scratch: &'a mut Vec<u8>) -> &'a [u8] {
    let mut lengths = record::take(payload).unwrap_or_default();
    scratch.clear();
    while let Some((kept, skipped)) =
        record::take_number(&mut lengths).zip(record::take_number(&mut lengths))
    {
        scratch.extend_from_slice(rank.split_off(..kept as usize).unwrap_or_default());
        rank = rank.get(skipped as usize..).unwrap_or_default();
    }
    if scratch.is_empty() {
        return rank;
    }
    scratch.extend_from_slice(rank);
    scratch
}
