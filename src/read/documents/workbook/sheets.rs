//! Collects a workbook's cells, and sends each sheet as tab-separated text.
//!
//! Rows wait in a spool, since a sheet's width and the number of sheets are known only at the end.
//! Only cells that have a value count: the size that a sheet claims is never looked at.

use std::io::{self, BufReader, BufWriter, Read, Seek, Write};

use tempfile::SpooledTempFile;

use crate::base::{Cause, Fault, excerpt};
use crate::read::documents::failures::{damaged, too_long};
use crate::read::extraction::Extraction;
use crate::read::failures::spool_failure;

/// No spreadsheet program has more.
const MOST_COLUMNS: u64 = 1 << 14;
const MOST_ROWS: u64 = 1 << 24;
const MOST_SHEETS: usize = 10_000;
const LONGEST_NAME: usize = 1024;
const SPOOL_MEMORY: usize = 8 << 20;

pub struct Sheets<'a, 'b> {
    out: &'a mut Extraction<'b>,
    /// For each row, its [`RowHeader`] and its text.
    spool: BufWriter<SpooledTempFile>,
    sheets: Vec<SheetSize>,
    row: Vec<u8>,
    /// The cells in `row`, empty ones included.
    columns: u64,
}

#[derive(Default)]
struct SheetSize {
    name: String,
    width: u64,
    /// The rows up to the last that has a value.
    height: u64,
    spooled_rows: u64,
}

/// The empty rows before it, the times that it occurs, its cells and its bytes.
type RowHeader = [u64; 4];

impl<'a, 'b> Sheets<'a, 'b> {
    /// Sends the sheets that `read` gives.
    pub fn send(
        out: &'a mut Extraction<'b>,
        read: impl FnOnce(&mut Self) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        let spool = BufWriter::new(SpooledTempFile::new(SPOOL_MEMORY));
        let mut sheets = Self { out, spool, sheets: Vec::new(), row: Vec::new(), columns: 0 };
        read(&mut sheets)?;
        sheets.finish()
    }

    /// Begins the next sheet, and says whether its cells are wanted.
    pub fn begin(&mut self, name: &str, is_hidden: bool) -> Result<bool, Fault> {
        if self.sheets.len() == MOST_SHEETS || name.len() > LONGEST_NAME {
            return Err(damaged("it has too many sheets, or too long a name for one"));
        }
        self.sheets.push(SheetSize { name: name.to_owned(), ..SheetSize::default() });
        Ok(match self.out.rules.sheet.as_deref() {
            Some(chosen) => is_named(name, chosen),
            None => !is_hidden && !self.out.excludes(name.as_ref()),
        })
    }

    /// Adds to the row in hand. Columns count from 0, and must come in order.
    pub fn cell(&mut self, column: u64, value: &str) -> Result<(), Fault> {
        if value.is_empty() {
            return Ok(());
        }
        if !(self.columns..MOST_COLUMNS).contains(&column) {
            return Err(damaged("a cell is out of order, or outside any sheet"));
        }
        let tabs = column + 1 - self.columns.max(1);
        self.row.resize(self.row.len() + tabs as usize, b'\t');
        self.columns = column + 1;
        if value.contains(['\t', '\n', '\r', '"']) {
            self.row.extend(format!("\"{}\"", value.replace('"', "\"\"")).bytes());
        } else {
            self.row.extend(value.bytes());
        }
        self.check_length(self.row.len())
    }

    pub fn check_length(&self, bytes: usize) -> Result<(), Fault> {
        let limit = self.out.run.limits.record;
        if bytes > limit { Err(too_long(limit)) } else { Ok(()) }
    }

    /// Ends the row in hand, which stands for `times` rows from `row` on.
    pub fn end_row(&mut self, row: u64, times: u64) -> Result<(), Fault> {
        let columns = std::mem::take(&mut self.columns);
        let Some(sheet) = self.sheets.last_mut().filter(|_| columns > 0) else {
            self.row.clear();
            return Ok(());
        };
        if row < sheet.height || row.saturating_add(times) > MOST_ROWS {
            return Err(damaged("a row is out of order, or outside any sheet"));
        }
        let header: RowHeader = [row - sheet.height, times, columns, self.row.len() as u64];
        self.out.allowance.spend(times * self.row.len() as u64)?;
        (sheet.width, sheet.height) = (sheet.width.max(columns), row + times);
        sheet.spooled_rows += 1;
        self.spool.write_all(header.map(u64::to_le_bytes).as_flattened()).map_err(spool_failure)?;
        self.spool.write_all(&self.row).map_err(spool_failure)?;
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
        if let Some(chosen) = out.rules.sheet.as_deref()
            && !sheets.iter().any(|sheet| is_named(&sheet.name, chosen))
        {
            let names = Vec::from_iter(sheets.iter().take(20).map(|sheet| &*sheet.name));
            let problem =
                format!("it has no sheet `{chosen}`; its sheets are {}", names.join(", "));
            return Err(Cause::bad(problem).into());
        }
        let mut spool = spool.into_inner().map_err(|error| spool_failure(error.into_error()))?;
        spool.rewind().map_err(spool_failure)?;
        let mut spool = BufReader::new(spool);
        let filled = Vec::from_iter(sheets.iter().enumerate().filter(|(_, sheet)| sheet.width > 0));
        if let [(_, only)] = filled[..] {
            return only.send(&mut spool, out);
        }
        filled.into_iter().try_for_each(|(index, sheet)| {
            out.within(index, sheet.name.as_bytes(), |out| sheet.send(&mut spool, out))
        })
    }
}

impl SheetSize {
    fn send(&self, spool: &mut impl Read, out: &mut Extraction) -> Result<(), Fault> {
        out.mark_as_sheet()?;
        let (mut writer, mut row) = (out.writer(), Vec::new());
        for _ in 0..self.spooled_rows {
            let [empty_rows, times, columns, _] =
                read_row(spool, &mut row).map_err(spool_failure)?;
            row.resize(row.len() + (self.width - columns) as usize, b'\t');
            row.push(b'\n');
            (0..empty_rows).try_for_each(|_| writer.write(b"\n"))?;
            (0..times).try_for_each(|_| writer.write(&row))?;
        }
        writer.finish()
    }
}

fn read_row(spool: &mut impl Read, row: &mut Vec<u8>) -> io::Result<RowHeader> {
    let mut header = [[0; 8]; 4];
    spool.read_exact(header.as_flattened_mut())?;
    let header @ [.., bytes] = header.map(u64::from_le_bytes);
    row.resize(bytes as usize, 0);
    spool.read_exact(row).map(|()| header)
}

fn is_named(name: &str, chosen: &str) -> bool {
    name.to_lowercase() == chosen.to_lowercase()
}

/// A for 0, and AA for 26.
fn column_name(column: u64) -> String {
    let before = (column / 26).checked_sub(1).map(column_name).unwrap_or_default();
    format!("{before}{}", char::from(b'A' + (column % 26) as u8))
}
