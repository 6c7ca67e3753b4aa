//! Collects a workbook's cells, and sends each sheet as tab-separated text.
//!
//! Rows wait in a spool, since a sheet's width and the number of sheets are known only at the end.
//! Only cells that have a value count: the size that a sheet claims is never looked at.

use std::collections::BTreeMap;
use std::mem::take;

use super::formulas::{ColumnSums, FigureOf, column_name};
use crate::base::{Cause, Fault, excerpt};
use crate::read::documents::failures::{damaged, too_long};
use crate::read::extraction::{Extraction, TextWriter};
use crate::spill::{Budget, Records, Spool};
use crate::tuple::SheetPlace;
use crate::value::number::{DecimalMark, WrittenNumber};
use crate::value::{Notation, Symbols};

/// No spreadsheet program has more.
const MOST_COLUMNS: u64 = 1 << 14;
const MOST_ROWS: u64 = 1 << 24;
const MOST_SHEETS: usize = 10_000;
const LONGEST_NAME: usize = 1024;
/// For `--sheet`. No spreadsheet program allows it in a name.
const ALL: &str = "*";
const MOST_MERGES: usize = 1 << 21;

pub struct Sheets<'a, 'b> {
    out: &'a mut Extraction<'b>,
    /// For each row, its number, the times that it occurs and its cells; and then its text.
    spool: Spool,
    sheets: Vec<SheetSize>,
    merges: usize,
    row: Vec<u8>,
    /// The cells in `row`, empty ones included.
    columns: u64,
    /// Whether `row` has a number, and what its formulas show, by column.
    has_number: bool,
    figures: BTreeMap<usize, FigureOf>,
}

#[derive(Default)]
struct SheetSize {
    name: String,
    width: u64,
    /// The rows up to the last that has a value.
    height: u64,
    spooled_rows: u64,
    merges: Vec<MergedRange>,
    sums: ColumnSums,
    /// By column.
    symbols: BTreeMap<usize, Symbols>,
}

/// A cell that covers those below it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct MergedRange {
    top: u64,
    bottom: u64,
    column: u64,
}

impl<'a, 'b> Sheets<'a, 'b> {
    /// Sends the sheets that `read` gives.
    pub fn send(
        out: &'a mut Extraction<'b>,
        read: impl FnOnce(&mut Self) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        let (spool, (sheets, row)) = (Spool::new(Budget::process()), Default::default());
        let mut sheets = Self {
            out,
            spool,
            sheets,
            merges: 0,
            row,
            columns: 0,
            has_number: false,
            figures: BTreeMap::new(),
        };
        read(&mut sheets)?;
        sheets.finish()
    }

    /// Begins the next sheet, and says whether its cells are wanted.
    pub fn begin(&mut self, name: &str, is_hidden: bool) -> Result<bool, Fault> {
        if self.sheets.len() == MOST_SHEETS {
            return Err(past_limit(MOST_SHEETS, "sheets"));
        }
        if name.len() > LONGEST_NAME {
            return Err(damaged(format_args!("a sheet's name has more than {LONGEST_NAME} bytes")));
        }
        self.sheets.push(SheetSize { name: name.to_owned(), ..SheetSize::default() });
        Ok(match self.out.rules.sheet.as_deref() {
            Some(chosen) if chosen != ALL => is_named(name, chosen),
            _ => !is_hidden && !self.out.excludes(name.as_ref()),
        })
    }

    /// Adds a text to the row in hand. Columns count from 0, and must come in order.
    ///
    /// One that is like `1.200` is quoted, which tells it from a stored 1.234.
    pub fn text(&mut self, column: u64, value: &str) -> Result<(), Fault> {
        self.cell(column, value, may_be_grouped(value.as_bytes()))
    }

    /// Adds a stored number in the same way, with the `symbols` that its format shows.
    pub fn number(&mut self, column: u64, value: &str, symbols: Symbols) -> Result<(), Fault> {
        self.cell(column, value, false)?;
        self.has_number |= !value.is_empty();
        if let Some(sheet) = self.sheets.last_mut().filter(|_| !symbols.are_none()) {
            let so_far = sheet.symbols.entry(column as usize).or_default();
            *so_far = so_far.and(symbols);
        }
        Ok(())
    }

    fn cell(&mut self, column: u64, value: &str, needs_quotes: bool) -> Result<(), Fault> {
        if value.is_empty() {
            return Ok(());
        }
        if !(self.columns..MOST_COLUMNS).contains(&column) {
            return Err(damaged("a cell is out of order, or outside any sheet"));
        }
        let tabs = column + 1 - self.columns.max(1);
        self.row.resize(self.row.len() + tabs as usize, b'\t');
        self.columns = column + 1;
        if value.contains(['\t', '\n', '\r', '"']) || needs_quotes {
            self.row.extend(format!("\"{}\"", value.replace('"', "\"\"")).bytes());
        } else {
            self.row.extend(value.bytes());
        }
        self.check_length(self.row.len())
    }

    /// Notes the formula of a cell in the row in hand.
    pub fn formula(&mut self, formula: &str, row: u64, column: u64) {
        let figure = FigureOf::formula(formula, row, column).filter(|_| column < MOST_COLUMNS);
        self.figures.extend(figure.map(|figure| (column as usize, figure)));
    }

    /// Notes that the cell at `top` covers its column down to `bottom`.
    pub fn merge(&mut self, column: u64, top: u64, bottom: u64) -> Result<(), Fault> {
        if let Some(sheet) = self.sheets.last_mut().filter(|_| bottom > top) {
            sheet.merges.push(MergedRange { top, bottom, column });
            self.merges += 1;
        }
        if self.merges > MOST_MERGES {
            Err(past_limit(MOST_MERGES, "merged cells"))
        } else {
            Ok(())
        }
    }

    pub fn check_length(&self, bytes: usize) -> Result<(), Fault> {
        let limit = self.out.run.limits.record;
        if bytes > limit { Err(too_long(limit)) } else { Ok(()) }
    }

    /// Ends the row in hand, which stands for `times` rows from `row` on.
    pub fn end_row(&mut self, row: u64, times: u64) -> Result<(), Fault> {
        let columns = take(&mut self.columns);
        let (has_number, figures) = (take(&mut self.has_number), take(&mut self.figures));
        let Some(sheet) = self.sheets.last_mut().filter(|_| columns > 0) else {
            self.row.clear();
            return Ok(());
        };
        if row < sheet.height || row.saturating_add(times) > MOST_ROWS {
            return Err(damaged("a row is out of order, or outside any sheet"));
        }
        self.out.allowance.spend(times * self.row.len() as u64)?;
        (sheet.width, sheet.height) = (sheet.width.max(columns), row + times);
        sheet.spooled_rows += 1;
        if has_number {
            sheet.sums.add_row(row + 1, figures);
        }
        self.spool.push([row, times, columns].map(u64::to_le_bytes).as_flattened(), &self.row)?;
        self.row.clear();
        Ok(())
    }

    /// The failure for a formula that no program has worked out.
    pub fn uncalculated(&self, row: u64, column: u64) -> Fault {
        let sheet = self.sheets.last().map_or("", |sheet| &sheet.name);
        Cause::bad(format!(
            "the formula in cell {}{} of the sheet {} has no stored result; open the workbook in \
             a spreadsheet program and save it",
            column_name(column),
            row.saturating_add(1),
            excerpt(sheet.as_bytes())
        ))
        .into()
    }

    fn finish(self) -> Result<(), Fault> {
        let Self { out, spool, sheets, .. } = self;
        if let Some(chosen) = out.rules.sheet.as_deref().filter(|&chosen| chosen != ALL)
            && !sheets.iter().any(|sheet| is_named(&sheet.name, chosen))
        {
            let names = Vec::from_iter(sheets.iter().take(20).map(|sheet| &*sheet.name));
            let problem =
                format!("it has no sheet `{chosen}`; its sheets are {}", names.join(", "));
            return Err(Cause::bad(problem).into());
        }
        let mut spool = spool.into_records();
        let filled = Vec::from_iter(sheets.iter().enumerate().filter(|(_, sheet)| sheet.width > 0));
        if let [(_, only)] = filled[..] {
            return only.send(&mut spool, out);
        }
        let (last, is_chosen) = (filled.last().map(|last| last.0), out.rules.sheet.is_some());
        filled.into_iter().try_for_each(|(index, sheet)| {
            let place = SheetPlace { is_last: Some(index) == last, is_chosen };
            out.within(index, sheet.name.as_bytes(), |out| {
                out.learn(move |facts| facts.sheet = Some(place))?;
                sheet.send(&mut spool, out)
            })
        })
    }
}

impl SheetSize {
    fn send(&self, spool: &mut Records, out: &mut Extraction) -> Result<(), Fault> {
        let (sums, symbols) = (self.sums.by_column(), Vec::from_iter(self.symbols.clone()));
        out.learn(move |facts| (facts.sums, facts.symbols) = (sums, symbols))?;
        out.mark_as_sheet()?;
        let (mut writer, mut row, mut next) = (out.writer(), Vec::new(), 0);
        let mut merged = MergedCells::new(&self.merges);
        for _ in 0..self.spooled_rows {
            spool.advance()?;
            let (header, _) = spool.key().as_chunks();
            let [first, times, columns] = [0, 1, 2].map(|at| u64::from_le_bytes(header[at]));
            row.clear();
            row.extend(spool.payload());
            row.resize(row.len() + (self.width - columns) as usize, b'\t');
            row.push(b'\n');
            (next..first).try_for_each(|_| writer.write(b"\n"))?;
            next = first + times;
            (first..next).try_for_each(|number| merged.write(number, &row, &mut writer))?;
        }
        writer.finish()
    }
}

/// Repeats the text of cells that are merged down, in the rows that have values of their own.
///
/// A repeat is quoted and has a space before it, as no other cell has. So a table has it as a value,
/// and a count of words can leave it out. A number is not repeated, since it would be added again.
struct MergedCells {
    /// Those that begin further down, the first last.
    waiting: Vec<MergedRange>,
    /// By column, the last row that is covered and the repeat.
    open: BTreeMap<u64, (u64, Vec<u8>)>,
}

impl MergedCells {
    fn new(merges: &[MergedRange]) -> Self {
        let mut waiting = merges.to_vec();
        waiting.sort_unstable_by(|a, b| b.cmp(a));
        Self { waiting, open: BTreeMap::new() }
    }

    fn write(&mut self, number: u64, row: &[u8], writer: &mut TextWriter) -> Result<(), Fault> {
        self.open.retain(|_, (bottom, _)| *bottom >= number);
        if self.open.is_empty() && self.waiting.last().is_none_or(|next| next.top > number) {
            return writer.write(row);
        }
        let mut is_quoted = false;
        let cells = Vec::from_iter(row[..row.len() - 1].split(|&byte| {
            is_quoted ^= byte == b'"';
            byte == b'\t' && !is_quoted
        }));
        for (column, &cell) in (0..).zip(&cells) {
            let repeat = self.open.get(&column).filter(|_| cell.is_empty());
            writer.write(repeat.map_or(cell, |(_, repeat)| repeat))?;
            writer.write(if column + 1 < cells.len() as u64 { b"\t" } else { b"\n" })?;
        }
        while let Some(merge) = self.waiting.pop_if(|next| next.top <= number) {
            let cell = cells.get(merge.column as usize).filter(|_| merge.top == number);
            let repeat = match cell.copied().unwrap_or_default() {
                [] => continue,
                [b'"', amount @ .., b'"'] if is_amount(amount) => continue,
                quoted @ [b'"', ..] => [b" ", quoted].concat(),
                code @ [b'0', b'0'..=b'9', ..] => [b" \"", code, b"\""].concat(),
                amount if is_amount(amount) => continue,
                text => [b" \"", text, b"\""].concat(),
            };
            self.open.insert(merge.column, (merge.bottom, repeat));
        }
        Ok(())
    }
}

/// Whether a text is like `1.200`, whose dot may group digits.
pub fn may_be_grouped(text: &[u8]) -> bool {
    matches!(text, [.., b'.', _, _, _])
        && WrittenNumber::split(text, None).and_then(|it| it.shows()) == Some(DecimalMark::Assumed)
}

/// Whether a cell is a number in any notation.
fn is_amount(cell: &[u8]) -> bool {
    Notation::default().number_or_text(cell) != Ok(None)
}

pub fn past_limit(limit: usize, what: &str) -> Fault {
    Cause::bad(format!("it has more than {limit} {what}, which is the limit; split it")).into()
}

fn is_named(name: &str, chosen: &str) -> bool {
    name.to_lowercase() == chosen.to_lowercase()
}
