//! The rows that are kept, in case one asks for them to be added up.

use crate::table::csv::quotes::Dialect;
use crate::table::head::rows::{CellContent, Outline, cells, is_blank, records};

/// How much of a table is kept to be added up.
pub const MOST_KEPT_MIB: usize = 16;

/// How many lines at an end may be a total and what goes with it, such as tax.
pub const END_LINES: usize = 10;

/// A row that adds up its neighbours.
#[derive(Clone, Copy)]
pub enum SumRow<'a> {
    OfRowsAbove(&'a [u8]),
    OfRowsBelow(&'a [u8]),
}

/// Whether a record has text or a date, which says what its numbers are of.
pub fn has_key(record: &[u8], dialect: Dialect) -> bool {
    cells(record, dialect)
        .any(|cell| matches!(CellContent::of(cell), CellContent::Text | CellContent::Date))
}

/// The start of a table's data.
pub struct RowsAbove {
    pub(super) dialect: Dialect,
    /// Each has whole records, but for the one that reached the limit.
    blocks: Vec<Vec<u8>>,
    /// The bytes that were offered.
    length: usize,
    has_blank_between_blocks: bool,
}

impl RowsAbove {
    pub fn new(dialect: Dialect) -> Self {
        Self { dialect, blocks: Vec::new(), length: 0, has_blank_between_blocks: false }
    }

    pub fn push(&mut self, records: &[u8], is_after_blank: bool) {
        let room = (MOST_KEPT_MIB << 20).saturating_sub(self.length);
        self.has_blank_between_blocks |= is_after_blank && self.length > 0 && room > 0;
        self.length = self.length.saturating_add(records.len());
        let kept = &records[..room.min(records.len())];
        match self.blocks.last_mut() {
            Some(last) if last.len() + kept.len() <= 4096 => last.extend(kept),
            _ if kept.is_empty() => {}
            _ => self.blocks.push(kept.to_vec()),
        }
    }

    pub(super) fn is_all(&self) -> bool {
        self.length <= MOST_KEPT_MIB << 20
    }

    fn records(&self) -> impl Iterator<Item = &[u8]> {
        self.blocks.iter().flat_map(|block| records(block, self.dialect))
    }

    pub(super) fn rows(&self) -> impl Iterator<Item = &[u8]> {
        self.records().filter(|row| !is_blank(row))
    }

    /// From the last row up. One that has a line end in a cell comes in pieces, which add up nothing.
    pub(super) fn lines_upwards(&self) -> impl Iterator<Item = &[u8]> {
        let lines = self.blocks.iter().rev().flat_map(|block| block.rsplit(|&byte| byte == b'\n'));
        lines.filter(|line| !is_blank(line))
    }

    /// Whether two or more rows have a key: text, a date, or any value before this `column`.
    pub(super) fn have_keys(&self, column: usize) -> bool {
        self.rows().filter(|row| has_key(row, self.dialect)).nth(1).is_some()
            || (self.rows().nth(1).is_some()
                && self.rows().all(|row| Outline::of(row, self.dialect).start < column))
    }

    /// Whether empty rows lie between the data.
    pub fn has_gaps(&self) -> bool {
        let blanks = self.records().map(|row| cells(row, self.dialect).all(<[u8]>::is_empty));
        self.has_blank_between_blocks || blanks.skip_while(|&is_blank| is_blank).any(|blank| blank)
    }
}
