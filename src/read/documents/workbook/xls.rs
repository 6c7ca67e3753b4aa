//! Excel's workbooks from before 2007, through calamine.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufReader, Read};

use calamine::{Data, Reader, SheetType, SheetVisible, Xls, XlsError};

use super::sheets::Sheets;
use super::values::{self, NumberKind};
use crate::base::{Cause, Fault};
use crate::read::documents::failures::{damaged, locked};
use crate::read::extraction::Extraction;
use crate::read::read_failure;

const BEGINNING: u16 = 0x0809;
const PASSWORD: u16 = 0x002F;
const SHEET: u16 = 0x0085;
const FORMAT: u16 = 0x041E;
const STYLE: u16 = 0x00E0;
const RUN_OF_NUMBERS: u16 = 0x00BD;
/// The records that give a cell a value. Each begins with its row, its column and its style.
const CELLS: [u16; 8] = [0x0006, RUN_OF_NUMBERS, 0x00D6, 0x00FD, 0x0203, 0x0204, 0x0205, 0x027E];
const MOST_CELLS: u64 = 4_000_000;

/// What the library does not tell of a workbook: what its formats make of its numbers.
#[derive(Default)]
pub struct XlsFormats {
    /// Whether it is from 1997 or later.
    has_unicode: bool,
    custom: HashMap<u64, NumberKind>,
    styles: Vec<NumberKind>,
    /// The sheets' numbers, by where their records begin.
    sheets: HashMap<u64, usize>,
    sheet: usize,
    /// By sheet, row and column, those that are no plain amounts.
    cells: HashMap<(usize, u16, u16), NumberKind>,
}

impl XlsFormats {
    /// The library keeps every place in the rectangle round a sheet's cells, so two far corners
    /// would take a gigabyte. This measures those rectangles on its way.
    pub fn read(records: impl Read) -> Result<Self, Fault> {
        let (mut records, mut body) = (BufReader::new(records), Vec::new());
        let (mut formats, mut offset) = (Self::default(), 0);
        let (mut earlier_sheets, mut height, mut width) = (0, 0, 0);
        loop {
            let kind = match next_record(&mut records, &mut body) {
                Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => return Ok(formats),
                read => read.map_err(|error| read_failure(&error))?,
            };
            if kind == PASSWORD {
                return Err(locked());
            } else if kind == BEGINNING {
                (earlier_sheets, height, width) = (earlier_sheets + height * width, 0, 0);
            } else if CELLS.contains(&kind) {
                let last = if kind == RUN_OF_NUMBERS { body.len().saturating_sub(2) } else { 2 };
                height = height.max(number(&body, 0) + 1);
                width = width.max(number(&body, last) + 1);
            }
            formats.note(kind, &body, offset);
            offset += 4 + body.len() as u64;
            let listed = formats.cells.len().max(formats.styles.len()).max(formats.sheets.len());
            if (earlier_sheets + height * width).max(listed as u64) > MOST_CELLS {
                return Err(Cause::bad(format!(
                    "its sheets span more than {MOST_CELLS} cells, which is the limit for xls; \
                     save it as xlsx"
                ))
                .into());
            }
        }
    }

    fn note(&mut self, kind: u16, body: &[u8], offset: u64) {
        let number = |at| number(body, at);
        match kind {
            BEGINNING if offset == 0 => self.has_unicode = number(0) >= 0x0600,
            BEGINNING => self.sheet = self.sheets.get(&offset).copied().unwrap_or(self.sheet),
            SHEET => drop(self.sheets.insert(number(0) | number(2) << 16, self.sheets.len())),
            FORMAT => {
                let code = body.get(if self.has_unicode { 5 } else { 3 }..).unwrap_or_default();
                let code = if self.has_unicode && number(4) & 1 == 1 {
                    let units = code.as_chunks().0.iter().map(|&unit| u16::from_le_bytes(unit));
                    String::from_utf16_lossy(&Vec::from_iter(units))
                } else {
                    code.iter().copied().map(char::from).collect()
                };
                self.custom.insert(number(0), NumberKind::of_code(&code));
            }
            STYLE => {
                let custom = self.custom.get(&number(2)).copied();
                self.styles.push(custom.unwrap_or(NumberKind::built_in(number(2) as u32)));
            }
            _ if CELLS.contains(&kind) => {
                let count =
                    if kind == RUN_OF_NUMBERS { body.len().saturating_sub(6) / 6 } else { 1 };
                for index in 0..count {
                    let style = self.styles.get(number(4 + 6 * index) as usize);
                    if let Some(&style) = style.filter(|&&style| style != NumberKind::default()) {
                        let column = (number(2) + index as u64) as u16;
                        self.cells.insert((self.sheet, number(0) as u16, column), style);
                    }
                }
            }
            _ => {}
        }
    }
}

/// The two bytes at `at`, or else 0.
fn number(body: &[u8], at: usize) -> u64 {
    let bytes = body.get(at..).and_then(<[u8]>::first_chunk);
    bytes.map_or(0, |bytes| u64::from(u16::from_le_bytes(*bytes)))
}

fn next_record(records: &mut impl Read, body: &mut Vec<u8>) -> io::Result<u16> {
    let mut header = [[0; 2]; 2];
    records.read_exact(header.as_flattened_mut())?;
    let [kind, length] = header.map(u16::from_le_bytes);
    body.resize(length.into(), 0);
    records.read_exact(body).map(|()| kind)
}

/// Sends the sheets of the workbook whose `formats` have been read.
pub fn read_xls(mut file: &File, formats: &XlsFormats, out: &mut Extraction) -> Result<(), Fault> {
    io::Seek::rewind(&mut file).map_err(|error| read_failure(&error))?;
    let mut book = Xls::new(BufReader::new(file)).map_err(|error| match error {
        XlsError::Password => locked(),
        other => damaged(other),
    })?;
    let from_1904 = book.has_1904_epoch();
    Sheets::send(out, |sheets| {
        for (index, sheet) in book.sheets_metadata().to_vec().into_iter().enumerate() {
            let is_hidden = sheet.visible != SheetVisible::Visible;
            if sheet.typ != SheetType::WorkSheet || !sheets.begin(&sheet.name, is_hidden)? {
                continue;
            }
            for merged in book.merge_cells_by_sheet_name(&sheet.name).map_err(damaged)? {
                sheets.merge(merged.start.1.into(), merged.start.0.into(), merged.end.0.into())?;
            }
            let range = book.worksheet_range(&sheet.name).map_err(damaged)?;
            let formulas = book.worksheet_formula(&sheet.name).map_err(damaged)?;
            let (top, left) = range.start().unwrap_or_default();
            for (row, cells) in (u64::from(top)..).zip(range.rows()) {
                for (column, cell) in (u64::from(left)..).zip(cells) {
                    let kind = formats.cells.get(&(index, row as u16, column as u16));
                    let kind = kind.copied().unwrap_or_default();
                    match cell {
                        Data::Empty => {}
                        Data::String(text) => sheets.text(column, text)?,
                        _ => sheets.number(column, &text(cell, kind, from_1904), kind.symbols())?,
                    }
                    if let Some(formula) = formulas.get_value((row as u32, column as u32)) {
                        sheets.formula(formula, row, column);
                    }
                }
                sheets.end_row(row, 1)?;
            }
        }
        Ok(())
    })
}

fn text(cell: &Data, kind: NumberKind, from_1904: bool) -> String {
    match cell {
        Data::Int(value) => kind.write(*value as f64, from_1904),
        Data::Float(value) => kind.write(*value, from_1904),
        Data::DateTime(value) => kind.write(value.as_f64(), from_1904),
        Data::Bool(value) => values::boolean(*value).to_owned(),
        other => other.to_string(),
    }
}
