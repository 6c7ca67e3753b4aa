//! What people put below a table: a row of totals, and notes.
//!
//! Rows that may be such are held back until another row or the end shows what they are. Only a
//! block's last rows are looked at, and nothing is added up unless the very last asks for it, so
//! other files pay only for a copy of their start.

use std::sync::Arc;

use super::csv::index::Separator;
use super::csv::quotes::{Dialect, Quoting};
use super::head::rows::{CellContent, Outline, cells, has_figure, records};
use super::layout::Layout;
use super::options::{Quotes, TotalsRow};
use super::spec::Syntax;
use super::totals::{self, RowsAbove};
use crate::base::Cause;
use crate::check::TotalsLabel;
use crate::read::Boundary;
use crate::tuple::{FILE, LINE, Text, WORD};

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
    /// Whether the rows have more than numbers, as the first shows.
    has_keys: Option<bool>,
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
            has_keys: None,
            held: Vec::new(),
            ends_with_blank: false,
            above: RowsAbove::new(dialect),
        })
    }

    /// Takes whole records, and gives those that are sure to be data.
    pub fn push(&mut self, mut text: Text, out: &mut Sorted) {
        if self.has_keys.is_none() {
            self.has_keys = records(&text.bytes, self.dialect).find_map(|row| {
                let is_filled = Outline::of(row, self.dialect).filled > 0;
                is_filled.then(|| totals::has_key(row, self.dialect))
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
        if let Some(LastRow { text, label: Some(label), .. }) = self.held.first() {
            let row = &text.bytes[..text.bytes.len() - 1];
            has_totals = totals::is_totals(row, *label, &self.above, &self.layout.names)
                .map_err(|problem| Cause::bad(problem).at(text.line))?;
            if has_totals {
                out.left_out.push(("totals row", self.held.remove(0).text.line));
            } else {
                self.release(1, out);
                self.release(self.start(), out);
            }
        }
        if !has_totals && !self.held.is_empty() && self.above.has_gaps() {
            self.release(self.held.len(), out);
        }
        out.left_out.extend(self.held.iter().map(|note| ("note", note.text.line)));
        Ok(())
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
        let is_text = |cell: &[u8]| CellContent::of(cell) == CellContent::Text;
        match self.layout.spec.totals_row {
            _ if outline.filled == 0 => return RowRole::Blank,
            _ if outline.filled == 1 && !has_figure(record, self.dialect) => return RowRole::Note,
            Some(TotalsRow::Keep) => return RowRole::Data,
            Some(TotalsRow::Drop) => return RowRole::Totals(TotalsLabel::Stated),
            None => {}
        }
        // The weakest of its texts decides. Our own reports count words, lines and files.
        let texts = cells(record, self.dialect).zip(&self.layout.names);
        let mut labels = texts.filter(|(cell, _)| is_text(cell)).map(|(text, name)| {
            let is_ours = [WORD, LINE, FILE].iter().any(|own| name.eq_ignore_ascii_case(own));
            TotalsLabel::of(text).filter(|_| !is_ours)
        });
        let label = match labels.try_fold(None, |weakest: Option<TotalsLabel>, label| {
            label.map(|label| Some(weakest.map_or(label, |weakest| weakest.min(label))))
        }) {
            None => return RowRole::Data,
            Some(Some(label)) => label,
            Some(None) if self.has_keys == Some(false) => return RowRole::Data,
            Some(None) if totals::has_key(record, self.dialect) => return RowRole::Data,
            Some(None) => TotalsLabel::None,
        };
        let has_number = contents().any(|content| content == CellContent::Number);
        if has_number { RowRole::Totals(label) } else { RowRole::Data }
    }
}
