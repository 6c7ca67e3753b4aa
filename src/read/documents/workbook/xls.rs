//! Excel's workbooks from before 2007, through calamine.

use std::fs::File;
use std::io::{self, BufReader, Read};

use calamine::{Data, Reader, SheetType, SheetVisible, Xls, XlsError};

use super::sheets::Sheets;
use super::values;
use crate::base::{Cause, Fault};
use crate::read::documents::failures::{damaged, locked};
use crate::read::extraction::Extraction;
use crate::read::read_failure;

const BEGINNING: u16 = 0x0809;
const PASSWORD: u16 = 0x002F;
const RUN_OF_NUMBERS: u16 = 0x00BD;
/// The records that give a cell a value. Each begins with its row and its column.
const CELLS: [u16; 8] = [0x0006, RUN_OF_NUMBERS, 0x00D6, 0x00FD, 0x0203, 0x0204, 0x0205, 0x027E];
const MOST_CELLS: u64 = 4_000_000;

/// The library keeps every place in the rectangle round a sheet's cells, so two far corners would
/// take a gigabyte. This measures those rectangles first.
pub fn check_xls(records: impl Read) -> Result<(), Fault> {
    let (mut records, mut body) = (BufReader::new(records), Vec::new());
    let (mut earlier_sheets, mut height, mut width) = (0, 0, 0);
    loop {
        let kind = match next_record(&mut records, &mut body) {
            Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => return Ok(()),
            read => read.map_err(|error| read_failure(&error))?,
        };
        let number = |at: usize| {
            let bytes = body.get(at..).and_then(<[u8]>::first_chunk);
            bytes.map_or(0, |bytes| u64::from(u16::from_le_bytes(*bytes)))
        };
        if kind == PASSWORD {
            return Err(locked());
        } else if kind == BEGINNING {
            (earlier_sheets, height, width) = (earlier_sheets + height * width, 0, 0);
        } else if CELLS.contains(&kind) {
            let last = if kind == RUN_OF_NUMBERS { body.len().saturating_sub(2) } else { 2 };
            (height, width) = (height.max(number(0) + 1), width.max(number(last) + 1));
        }
        if earlier_sheets + height * width > MOST_CELLS {
            return Err(Cause::bad(format!(
                "its sheets span more than {MOST_CELLS} cells, which is the limit for xls; save it \
                 as xlsx"
            ))
            .into());
        }
    }
}

fn next_record(records: &mut impl Read, body: &mut Vec<u8>) -> io::Result<u16> {
    let mut header = [[0; 2]; 2];
    records.read_exact(header.as_flattened_mut())?;
    let [kind, length] = header.map(u16::from_le_bytes);
    body.resize(length.into(), 0);
    records.read_exact(body).map(|()| kind)
}

pub fn read_xls(mut file: &File, out: &mut Extraction) -> Result<(), Fault> {
    io::Seek::rewind(&mut file).map_err(|error| read_failure(&error))?;
    let mut book = Xls::new(BufReader::new(file)).map_err(|error| match error {
        XlsError::Password => locked(),
        other => damaged(other),
    })?;
    let from_1904 = book.has_1904_epoch();
    Sheets::send(out, |sheets| {
        for sheet in book.sheets_metadata().to_vec() {
            let is_hidden = sheet.visible != SheetVisible::Visible;
            if sheet.typ != SheetType::WorkSheet || !sheets.begin(&sheet.name, is_hidden)? {
                continue;
            }
            let range = book.worksheet_range(&sheet.name).map_err(damaged)?;
            let (top, left) = range.start().unwrap_or_default();
            for (row, cells) in (top.into()..).zip(range.rows()) {
                for (column, cell) in (left.into()..).zip(cells) {
                    sheets.cell(column, &text(cell, from_1904))?;
                }
                sheets.end_row(row, 1)?;
            }
        }
        Ok(())
    })
}

fn text(cell: &Data, from_1904: bool) -> String {
    match cell {
        Data::Float(value) => values::number(*value),
        Data::Bool(value) => values::boolean(*value).to_owned(),
        Data::DateTime(days) if days.is_duration() => values::duration(values::span(days.as_f64())),
        Data::DateTime(days) => values::serial_date(days.as_f64(), from_1904),
        other => other.to_string(),
    }
}
