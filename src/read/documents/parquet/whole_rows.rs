//! The rows that a table reader leaves out, and can know only by all their cells: blank ones, and a
//! last row of totals. A file that may have either is sent as text, with every column.

use std::sync::Arc;

use parquet::basic::Type;
use parquet::file::metadata::{ColumnChunkMetaData, RowGroupMetaData};

use super::cursor::ColumnCursor;
use super::schema::{ColumnSource, TableColumn};
use super::storage::StoredFile;
use crate::base::catch_panic;
use crate::check::TotalsLabel;
use crate::value::{Notation, Unreadable};

pub fn are_needed(
    file: &Arc<StoredFile>,
    groups: &[RowGroupMetaData],
    columns: &[TableColumn],
) -> bool {
    let mut filled = groups.iter().filter(|group| group.num_rows() > 0);
    // A folder's name is in every row.
    let has_folder = |column: &TableColumn| matches!(&column.source, ColumnSource::Folder(name) if !name.is_empty());
    columns.len() > 1
        && !columns.iter().any(has_folder)
        && (filled.clone().any(|group| !chunks(group, columns).any(is_never_empty))
            || filled.next_back().is_some_and(|last| may_end_in_totals(file, last, columns)))
}

/// Those of the columns that are not lists.
fn chunks<'a>(
    group: &'a RowGroupMetaData,
    columns: &'a [TableColumn],
) -> impl Iterator<Item = &'a ColumnChunkMetaData> {
    columns.iter().filter_map(|column| match column.source {
        ColumnSource::Leaf(leaf) => group.columns().get(leaf),
        _ => None,
    })
}

fn is_never_empty(chunk: &ColumnChunkMetaData) -> bool {
    let figures = chunk.statistics();
    let has_no_null = chunk.column_descr().max_def_level() == 0
        || figures.is_some_and(|figures| figures.null_count_opt() == Some(0));
    let least = figures.and_then(|figures| figures.min_bytes_opt());
    has_no_null && (chunk.column_type() != Type::BYTE_ARRAY || least.is_some_and(|v| !v.is_empty()))
}

/// Whether the table has keys, and its last row has none but a label. One ordinary key settles it,
/// so this mostly reads one page. Damage is left for whoever needs that column.
fn may_end_in_totals(
    file: &Arc<StoredFile>,
    group: &RowGroupMetaData,
    columns: &[TableColumn],
) -> bool {
    let keys = chunks(group, columns).filter_map(|chunk| ColumnCursor::new(file, chunk).ok());
    let mut keys = keys.filter(|cursor| !cursor.is_bare).peekable();
    keys.peek().is_some()
        && !keys.any(|cursor| {
            let last = catch_panic(|| cursor.last_cell(group.num_rows() as usize).ok());
            last.ok().flatten().is_none_or(|cell| {
                Notation::default().number(&cell) == Err(Unreadable::Other)
                    && TotalsLabel::of(&cell).is_none()
            })
        })
}
