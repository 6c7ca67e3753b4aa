//! The columns of one row group, side by side as batches of rows.

use std::sync::Arc;

use parquet::file::metadata::RowGroupMetaData;

use super::cell_run::CellRun;
use super::cursor::{ColumnCursor, RUN};
use super::lists::ListCursor;
use super::schema::{ColumnSource, TableColumn};
use super::storage::StoredFile;
use crate::base::Fault;
use crate::read::documents::failures::{damaged, too_long};
use crate::topology::Limits;
use crate::tuple::{Fields, Rows, RowsBuilder, Span};

/// What all the row groups of a file are read with.
pub struct RowGroupDecoder {
    pub file: Arc<StoredFile>,
    /// The columns to read, and a field for each.
    pub columns: Vec<TableColumn>,
    pub fields: Fields,
    pub limits: Limits,
}

enum CellSupply<'a> {
    Leaf(Box<ColumnCursor>),
    List(ListCursor<'a>),
    Folder(CellRun),
}

impl CellSupply<'_> {
    /// A run that has an unused cell, unless the column has ended.
    fn run(&mut self) -> Result<Option<&mut CellRun>, Fault> {
        Ok(match self {
            Self::Leaf(leaf) => leaf.fill()?.then_some(&mut leaf.run),
            Self::List(list) => list.fill()?.then_some(&mut list.run),
            Self::Folder(run) => {
                run.used = 0;
                Some(run)
            }
        })
    }
}

impl RowGroupDecoder {
    /// The fewest bytes that reading the groups can unpack, by what the footer says.
    pub fn least_size(&self, groups: &[RowGroupMetaData]) -> u64 {
        let leaves = self.columns.iter().flat_map(|column| match &column.source {
            ColumnSource::Leaf(leaf) => *leaf..*leaf + 1,
            ColumnSource::List(list) => list.leaves.clone(),
            ColumnSource::Folder(_) => 0..0,
        });
        let size = |group: &RowGroupMetaData| {
            let chunks = leaves.clone().filter_map(|leaf| group.columns().get(leaf));
            let pages = chunks.map(|chunk| chunk.uncompressed_size().max(0) as u64);
            let cells = (group.num_rows().max(0) as u64).saturating_mul(self.columns.len() as u64);
            pages.fold(0, u64::saturating_add).max(cells)
        };
        groups.iter().map(size).fold(0, u64::saturating_add)
    }

    /// Gives `take` the group's rows, of which the first is on this `line`.
    pub fn each_batch(
        &self,
        group: &RowGroupMetaData,
        mut line: u64,
        take: &mut dyn FnMut(Rows) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        let uneven = || damaged("a column does not have as many rows as the footer says");
        let mut left = usize::try_from(group.num_rows()).map_err(|_| uneven())?;
        if left == 0 && group.columns().iter().all(|chunk| chunk.num_values() == 0) {
            return Ok(());
        }
        let supplies = self.columns.iter().map(|column| self.supply(group, &column.source));
        let mut supplies = supplies.collect::<Result<Vec<_>, _>>()?;
        let (width, mut batch) = (supplies.len(), RowsBuilder::default());
        while left > 0 {
            let runs = supplies.iter_mut().map(|supply| supply.run()?.ok_or_else(uneven));
            let runs = runs.collect::<Result<Vec<_>, _>>()?;
            if runs.iter().any(|run| run.longest > self.limits.record) {
                return Err(too_long(self.limits.record));
            }
            let row_size: usize = runs.iter().map(|run| run.longest + size_of::<Span>()).sum();
            let most = (self.limits.block / row_size).clamp(1, left);
            if batch.cells.is_empty() {
                let rows = (most + RUN).min(2 * most).min(left);
                batch.cells.reserve(rows * width);
                batch.places.reserve(rows);
                batch.data.reserve(rows * (row_size - 4 * width));
            }
            let count = runs.iter().map(|run| run.rest().len()).fold(most, usize::min);
            let first = batch.cells.len();
            batch.cells.resize(first + count * width, Span::default());
            for (column, run) in runs.into_iter().enumerate() {
                let slots = batch.cells[first + column..].iter_mut().step_by(width);
                run.move_to(count, slots, &mut batch.data);
            }
            batch.places.extend(line..line + count as u64);
            (line, left) = (line + count as u64, left - count);
            if left == 0 || batch.places.len() >= most {
                take(batch.finish(&self.fields))?;
            }
        }
        for supply in supplies.iter_mut().filter(|supply| !matches!(supply, CellSupply::Folder(_)))
        {
            supply.run()?.map_or(Ok(()), |_| Err(uneven()))?;
        }
        Ok(())
    }

    fn supply<'a>(
        &self,
        group: &RowGroupMetaData,
        source: &'a ColumnSource,
    ) -> Result<CellSupply<'a>, Fault> {
        let cursor = |leaf: usize| {
            let chunk = group.columns().get(leaf).ok_or_else(|| damaged("a column is missing"))?;
            ColumnCursor::new(&self.file, chunk)
        };
        Ok(match source {
            ColumnSource::Leaf(leaf) => CellSupply::Leaf(Box::new(cursor(*leaf)?)),
            ColumnSource::List(list) => CellSupply::List(ListCursor {
                run: CellRun::default(),
                leaves: list.leaves.clone().map(cursor).collect::<Result<_, _>>()?,
                limits: self.limits,
                list,
            }),
            ColumnSource::Folder(value) => CellSupply::Folder(CellRun {
                text: value.clone().into(),
                cells: vec![Span::new(0, value.len()); RUN],
                used: 0,
                longest: value.len(),
            }),
        })
    }
}
