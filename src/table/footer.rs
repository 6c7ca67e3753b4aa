//! What people put below a table: a row of totals, and notes.
//!
//! Rows that may be such are held back until another row or the end shows what they are. Only a
//! block's last rows are looked at, and nothing is added up unless a row at either end of the table
//! asks for it, so other files pay only for a copy of their start.

use std::sync::Arc;

use super::csv::index::Separator;
use super::csv::quotes::{Dialect, Quoting};
use super::head::rows::{CellContent, Outline, cells, records};
use super::layout::Layout;
use super::options::{Quotes, TotalsRow};
use super::spec::Syntax;
use super::totals::{self, RowsAbove};
use crate::base::Cause;
use crate::check::TotalsLabel;
use crate::read::Boundary;
use crate::tuple::Text;

const MOST_NOTES: usize = 50;

/// What has come of a document's text.
#[derive(Default)]
pub struct Sorted {
    /// Whole records of data.
    pub records: Vec<Text>,
    /// What is no data, such as `title`, and its line.
    pub left_out: Vec<(&'static str, u64)>,
}

/// The end of one table with a delimiter.
pub struct Footer {
    layout: Arc<Layout>,
    dialect: Dialect,
    /// The first column in which a total with no label may begin, as the first row shows. Where rows
    /// have only numbers, the first of those is their key.
    totals_start: Option<usize>,
    held: Vec<LastRow>,
    ends_with_blank: bool,
    above: RowsAbove,
}

struct LastRow {
    text: Text,
    /// Unless it is a note.
    label: Option<TotalsLabel>,
    is_after_blank: bool,
}

impl LastRow {
    fn record(&self) -> &[u8] {
        &self.text.bytes[..self.text.bytes.len() - 1]
    }
}

/// What a record would be, were it the last.
enum RowRole {
    Blank,
    Data,
    Note,
    Totals(TotalsLabel),
}

impl Footer {
    /// `None` for records that have no footer.
    pub fn new(layout: &Arc<Layout>) -> Option<Self> {
        let Syntax::Separated(Separator::Delimiter(dialect)) = layout.syntax else { return None };
        (layout.names.len() > 1 || layout.spec.totals_row == Some(TotalsRow::Drop)).then(|| Self {
            layout: layout.clone(),
            dialect,
            totals_start: None,
            held: Vec::new(),
            ends_with_blank: false,
            above: RowsAbove::new(dialect),
        })
    }

    /// Takes whole records, and gives those that are sure to be data.
    pub fn push(&mut self, mut text: Text, out: &mut Sorted) {
        if self.totals_start.is_none() {
            self.totals_start = records(&text.bytes, self.dialect).find_map(|row| {
                let Outline { filled, start, .. } = Outline::of(row, self.dialect);
                (filled > 0).then(|| if totals::has_key(row, self.dialect) { 0 } else { start + 1 })
            });
        }
        let was_blank = std::mem::take(&mut self.ends_with_blank);
        let mut last: Vec<LastRow> = Vec::new();
        while !text.bytes.is_empty() {
            let start = self.last_start(&text.bytes);
            let is_enough =
                last.len() > MOST_NOTES || last.last().is_some_and(|row| row.label.is_some());
            let role = self.role(&text.bytes[start..text.bytes.len() - 1]);
            if matches!(role, RowRole::Data) || (is_enough && !matches!(role, RowRole::Blank)) {
                break;
            }
            let mut row = Text::new(text.bytes[start..].to_vec(), 0);
            text.bytes.truncate(start);
            text.lines -= row.lines;
            row.line = text.line + text.lines;
            let label = if let RowRole::Totals(label) = role { Some(label) } else { None };
            match (role, last.last_mut()) {
                (RowRole::Blank, Some(next)) => next.is_after_blank = true,
                (RowRole::Blank, None) => self.ends_with_blank = true,
                _ => last.push(LastRow { text: row, label, is_after_blank: false }),
            }
        }
        if !text.bytes.is_empty() {
            self.release(self.held.len(), out);
            self.above.push(&text.bytes, was_blank);
            out.records.push(text);
        } else if let Some(first) = last.last_mut() {
            first.is_after_blank |= was_blank;
        } else {
            self.ends_with_blank |= was_blank;
        }
        self.held.extend(last.into_iter().rev());
        self.release(self.start(), out);
    }

    /// Decides on the rows that are held.
    pub fn finish(mut self, out: &mut Sorted) -> Result<(), Cause> {
        let mut has_totals = false;
        if let Some(last @ &LastRow { label: Some(label), is_after_blank, .. }) = self.held.first()
        {
            // A row that is set apart is no `Total Energies`.
            let is_plain = label == TotalsLabel::Longer && is_after_blank && !self.above.has_gaps();
            let label = if is_plain { TotalsLabel::Plain } else { label };
            has_totals = totals::is_totals(last.record(), label, &self.above, &self.layout.names)
                .map_err(|problem| Cause::bad(problem).at(last.text.line))?;
            if has_totals {
                out.left_out.push(("totals row", self.held.remove(0).text.line));
            } else {
                self.release(1, out);
            }
            // A short row is a bad one, unless it is set apart.
            let cells = |row: &LastRow| Outline::of(row.record(), self.dialect).cells;
            let (attached, width) = (self.start(), self.layout.names.len());
            if !has_totals || self.held[..attached].iter().any(|row| cells(row) < width) {
                self.release(attached, out);
            }
        }
        if !has_totals && !self.held.is_empty() && self.above.has_gaps() {
            self.release(self.held.len(), out);
        }
        out.left_out.extend(self.held.iter().map(|note| ("note", note.text.line)));
        if self.layout.spec.totals_row.is_some() {
            return Ok(());
        }
        if !has_totals {
            totals::check_ends(&self.above, &self.layout.names).map_err(Cause::bad)?;
        }
        let subtotal = self.layout.sums.inner_row.map(totals::subtotal_by_formula);
        subtotal.map_or(Ok(()), |problem| Err(Cause::bad(problem)))
    }

    /// The first of the held rows that may be no data: a row of totals, or a note after a blank.
    fn start(&self) -> usize {
        let notes = self.held.iter().rev().take(MOST_NOTES).take_while(|row| row.label.is_none());
        let (rows, notes) = self.held.split_at(self.held.len() - notes.count());
        let set_apart = notes.iter().position(|note| note.is_after_blank).unwrap_or(notes.len());
        match rows.last().and_then(|row| row.label) {
            Some(label) if label != TotalsLabel::None || set_apart == 0 => rows.len() - 1,
            _ => rows.len() + set_apart,
        }
    }

    fn release(&mut self, rows: usize, out: &mut Sorted) {
        for LastRow { text, is_after_blank, .. } in self.held.drain(..rows) {
            self.above.push(&text.bytes, is_after_blank);
            match out.records.last_mut() {
                Some(before) if before.line + before.lines == text.line => {
                    before.bytes.extend(text.bytes);
                    before.lines += text.lines;
                }
                _ => out.records.push(text),
            }
        }
    }

    /// Where the last of some whole records begins.
    fn last_start(&self, records: &[u8]) -> usize {
        let records = &records[..records.len() - 1];
        let start = memchr::memrchr(b'\n', records).map_or(0, |end| end + 1);
        // A line that ends outside quotes, and has none but in pairs, began outside them too.
        let is_whole = records[start..].split(|&byte| byte != b'"').all(|run| run.len() % 2 == 0);
        let is_escaped = self.dialect.quotes == Quotes::Backslash
            && records[start.saturating_sub(2)..].contains(&b'\\');
        if is_whole && !is_escaped {
            return start;
        }
        Quoting::new(self.dialect).last_cut(records).unwrap_or(0)
    }

    fn role(&self, record: &[u8]) -> RowRole {
        let outline = Outline::of(record, self.dialect);
        let contents = || cells(record, self.dialect).map(CellContent::of);
        match self.layout.spec.totals_row {
            _ if outline.filled == 0 => return RowRole::Blank,
            _ if outline.filled == 1 && cells(record, self.dialect).all(may_be_note) => {
                return RowRole::Note;
            }
            Some(TotalsRow::Keep) => return RowRole::Data,
            Some(TotalsRow::Drop) => return RowRole::Totals(TotalsLabel::Stated),
            None => {}
        }
        let label = match totals::label(record, self.dialect, &self.layout.names) {
            _ if self.layout.sums.end_it => TotalsLabel::Plain,
            Some(TotalsLabel::None)
                if Some(outline.start) < self.totals_start
                    || totals::has_key(record, self.dialect) =>
            {
                return RowRole::Data;
            }
            Some(label) => label,
            None => return RowRole::Data,
        };
        let has_number = contents().any(|content| content == CellContent::Number);
        if has_number { RowRole::Totals(label) } else { RowRole::Data }
    }
}

/// A date with words in it is the time of printing.
fn may_be_note(cell: &[u8]) -> bool {
    match CellContent::of(cell) {
        CellContent::Number => false,
        CellContent::Date => cell.contains(&b':') && cell.iter().any(u8::is_ascii_lowercase),
        _ => true,
    }
}
