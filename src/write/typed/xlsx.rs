//! One sheet for Excel. Every cell is a stored value, so none can be a formula.

use std::collections::HashMap;
use std::io::{self, Write};

use jiff::civil::datetime;
use rust_xlsxwriter::{
    DocProperties, ExcelDateTime, Format as CellFormat, Workbook, Worksheet, XlsxError,
};
use unicode_width::UnicodeWidthStr;

use super::columns::{ColumnFacts, NumberFacts, clock_time, exact_double};
use super::table::{TypedCell, TypedTable};
use crate::base::{Cause, Error, Result, catch_panic, excerpt};
use crate::spill::{disk_error, temporary_folder};
use crate::tuple::{FILE, LINE, WINDOW, WORD};
use crate::value::StoredType;
use crate::write::figures::{is_computed, is_figure, is_inexact};

const MOST_ROWS: u64 = 1 << 20;
const MOST_COLUMNS: usize = 1 << 14;
const LONGEST_CELL: usize = 32_767;
/// Excel shows the later digits of a number as zeros.
const MOST_DIGITS: usize = 15;
/// In characters. A filter's button takes some of a heading's room.
const WIDEST: usize = 60;
const BUTTON: usize = 3;
const GENERAL: &str = "General";
/// Rows past this many cells go through a temporary file.
const MOST_CELLS_IN_MEMORY: u64 = 100_000;

pub fn check_room(table: &TypedTable, has_header: bool) -> Result<(), Cause> {
    let long = table.columns.iter().find(|column| column.length > LONGEST_CELL);
    let problem = match long {
        _ if table.rows + u64::from(has_header) > MOST_ROWS => {
            "a sheet holds 1,048,576 rows, and the result has more".to_owned()
        }
        _ if table.columns.len() > MOST_COLUMNS => {
            "a sheet holds 16,384 columns, and the result has more".to_owned()
        }
        Some(ColumnFacts { field, .. }) => {
            let name = excerpt(field.name.as_bytes());
            format!("a cell holds 32,767 characters, and a value of {name} has more")
        }
        None => return Ok(()),
    };
    Err(Cause::bad(problem + "; choose another --to, such as csv"))
}

pub fn write(table: TypedTable, has_header: bool, out: impl Write + Send) -> Result<()> {
    // The library panics when it cannot write its temporary file, as on a full disk.
    catch_panic(|| write_sheet(table, has_header, out)).unwrap_or_else(|panic| {
        match panic
            .split_once("Os { code: ")
            .and_then(|(_, rest)| rest.split(',').next()?.parse().ok())
        {
            Some(code) => Err(disk_error(io::Error::from_raw_os_error(code))),
            None => Err(Error::Stopped(panic)),
        }
    })
}

fn write_sheet(table: TypedTable, has_header: bool, out: impl Write + Send) -> Result<()> {
    let mut workbook = Workbook::new();
    // With no time of its own, a replay gives the same bytes.
    let created = ExcelDateTime::from_ymd(2000, 1, 1).map_err(failure)?;
    workbook.set_properties(&DocProperties::new().set_creation_datetime(&created));
    let sheet = if table.rows * table.columns.len() as u64 > MOST_CELLS_IN_MEMORY {
        workbook.set_tempdir(temporary_folder()).map_err(failure)?;
        workbook.add_worksheet_with_constant_memory().map_err(failure)?
    } else {
        workbook.add_worksheet()
    };
    let keys = table.columns.iter().position(|column| is_computed(&column.field)).unwrap_or(0);
    let columns = table.columns.iter().enumerate();
    let mut columns = Vec::from_iter(columns.map(|(at, facts)| SheetColumn::new(facts, at < keys)));
    lay_out(sheet, &table, &columns, has_header).map_err(failure)?;
    let mut row = u32::from(has_header);
    table.each_row(|cells| {
        for ((index, column), cell) in (0..).zip(&mut columns).zip(cells) {
            column.write(sheet, (row, index), cell).map_err(failure)?;
        }
        row += 1;
        Ok(())
    })?;
    workbook.save_to_writer(out).map_err(failure)
}

fn lay_out(
    sheet: &mut Worksheet,
    table: &TypedTable,
    columns: &[SheetColumn],
    has_header: bool,
) -> Result<(), XlsxError> {
    let bold = CellFormat::new().set_bold();
    for ((index, column), ColumnFacts { field, .. }) in (0..).zip(columns).zip(&table.columns) {
        let width = column.width.max(field.name.width() + BUTTON).min(WIDEST);
        sheet.set_column_width(index, (width + 2) as f64)?;
        if has_header {
            sheet.write_string_with_format(0, index, &field.name, &bold)?;
        }
    }
    if has_header && !columns.is_empty() {
        sheet.set_freeze_panes(1, 0)?.set_repeat_rows(0, 0)?;
        sheet.autofilter(0, 0, table.rows as u32, (columns.len() - 1) as u16)?;
    }
    Ok(())
}

struct SheetColumn {
    cells: SheetCells,
    width: usize,
}

enum SheetCells {
    Text,
    Numbers {
        format: CellFormat,
        is_inexact: bool,
    },
    /// Excel knows no zones. A window is as its clock showed it, with the offset in its format.
    /// Any other column that has offsets stays text.
    Times {
        pattern: &'static str,
        formats: HashMap<i32, CellFormat>,
    },
}

impl SheetColumn {
    /// A column with no declared type holds numbers or times only if every value is one, so that
    /// `123` stays a code beside `007`.
    fn new(facts: &ColumnFacts, is_key: bool) -> Self {
        let ColumnFacts { field, width, .. } = facts;
        let is_text = facts.stored.map_or([FILE, LINE, WORD].contains(&&*field.name), |stored| {
            stored == StoredType::Text
        });
        let are_amounts = |all: &NumberFacts| {
            let are_codes = all.has_code || (is_key && all.may_be_sections());
            !are_codes && !all.exceeds_double && all.whole <= MOST_DIGITS
        };
        let (cells, width) = match (facts.numbers, facts.times) {
            _ if is_text && !is_figure(field) => (SheetCells::Text, *width),
            (None, Some(times)) if !times.has_zone || field.name == WINDOW => {
                let pattern = match (times.has_clock, times.has_fraction) {
                    (false, _) => "yyyy-mm-dd",
                    (true, false) => "yyyy-mm-dd hh:mm:ss",
                    (true, true) => "yyyy-mm-dd hh:mm:ss.000",
                };
                let width = pattern.len() + if times.has_offset { " +01:00".len() } else { 0 };
                (SheetCells::Times { pattern, formats: HashMap::new() }, width)
            }
            (Some(numbers), _) if is_figure(field) || are_amounts(&numbers) => {
                let is_inexact = is_inexact(field);
                let pattern =
                    if is_inexact { GENERAL.to_owned() } else { number_pattern(&numbers) };
                let digits = numbers.whole.max(1) + numbers.places_shown;
                let width = if pattern == GENERAL { 12 } else { digits + 2 + pattern.len() / 2 };
                let format = CellFormat::new().set_num_format(pattern);
                (SheetCells::Numbers { format, is_inexact }, width.max(numbers.whole + 1))
            }
            _ => (SheetCells::Text, *width),
        };
        Self { cells, width }
    }

    fn write(
        &mut self,
        sheet: &mut Worksheet,
        (row, column): (u32, u16),
        &TypedCell { written, plain }: &TypedCell,
    ) -> Result<(), XlsxError> {
        let typed = match &mut self.cells {
            _ if written.is_empty() => return Ok(()),
            SheetCells::Text => None,
            SheetCells::Numbers { format, is_inexact } => {
                let is_shown_whole = |number: &f64| number.abs() < 10_f64.powi(MOST_DIGITS as i32);
                let exact = || exact_double(plain).filter(is_shown_whole);
                let near = || plain.parse().ok().filter(|number: &f64| number.is_finite());
                if *is_inexact { near() } else { exact() }.map(|number| (number, &*format))
            }
            SheetCells::Times { pattern, formats } => clock_time(plain)
                // Excel has no earlier dates, or counts them wrong.
                .filter(|(time, _)| *time >= datetime(1900, 3, 1, 0, 0, 0, 0))
                .map(|(time, offset)| {
                    let seconds = offset.map_or(0, |offset| offset.seconds());
                    let format =
                        formats.entry(seconds).or_insert_with(|| with_offset(pattern, seconds));
                    let since = time.duration_since(datetime(1899, 12, 30, 0, 0, 0, 0));
                    (since.as_secs_f64() / 86_400.0, &*format)
                }),
        };
        match typed {
            Some((number, format)) => sheet.write_number_with_format(row, column, number, format),
            // XML cannot hold these two, and the library would write them as they are.
            None => sheet.write_string(
                row,
                column,
                written.replace(['\u{FFFE}', '\u{FFFF}'], "\u{FFFD}"),
            ),
        }
        .map(drop)
    }
}

fn number_pattern(numbers: &NumberFacts) -> String {
    let fixed = |places| format!("0.{}", "0".repeat(places)).trim_end_matches('.').to_owned();
    match (numbers.mark.filter(|_| !numbers.has_code).unwrap_or_default(), numbers.places_shown) {
        ((Some(currency), _), places) => {
            format!("#,##{}\" {currency}\"", fixed(places.clamp(2, 9)))
        }
        ((_, true), _) => fixed(numbers.places.saturating_sub(2).min(9)) + "%",
        // The general format would show twelve digits as 1.23457E+11.
        (_, places @ ..=6) => fixed(places),
        _ => GENERAL.to_owned(),
    }
}

fn with_offset(pattern: &str, seconds: i32) -> CellFormat {
    let (sign, minutes) = (if seconds < 0 { '-' } else { '+' }, seconds.abs() / 60);
    CellFormat::new().set_num_format(match seconds {
        0 => pattern.to_owned(),
        _ => format!("{pattern}\" {sign}{:02}:{:02}\"", minutes / 60, minutes % 60),
    })
}

fn failure(error: XlsxError) -> Error {
    Error::stopped(format!("cannot write the workbook: {error}"))
}
