//! Excel's workbooks, streamed a cell at a time.
//!
//! calamine is not used here, because it keeps all strings in memory, and stops short of each
//! part's checksum.

use super::sheets::Sheets;
use super::values::{self, NumberKind};
use super::xlsx_tables::{SharedStrings, number_kinds, unescape};
use crate::base::Fault;
use crate::read::documents::failures::damaged;
use crate::read::documents::format::FileFormat;
use crate::read::documents::package::Package;
use crate::read::documents::xml::{Tag, Visit, XmlNode};
use crate::read::extraction::Extraction;

pub struct Xlsx;

impl FileFormat<Package> for Xlsx {
    fn recognises(&self, package: &Package) -> bool {
        package.is_office(["spreadsheetml", "ms-excel"])
    }

    fn read(&self, mut package: Package, out: &mut Extraction) -> Result<(), Fault> {
        let book = package.main_part();
        let links = package.relationships(&book)?;
        let (mut listed, mut from_1904, mut awaits_calculation) = (Vec::new(), false, false);
        let is_set = |tag: &Tag, name| matches!(tag.get(name).as_deref(), Some("1" | "true"));
        package.list(&book, |name, tag| match name {
            "workbookPr" => from_1904 |= is_set(&tag, "date1904"),
            "calcPr" => awaits_calculation = is_set(&tag, "fullCalcOnLoad"),
            // A module of macros is listed as a sheet that has no part.
            "sheet" if tag.relationship().is_some_and(|id| id.is_empty()) => {}
            "sheet" => listed.push((
                tag.get("name").unwrap_or_default().into_owned(),
                tag.get("state").is_some_and(|state| state != "visible"),
                tag.relationship().and_then(|id| links.get(&*id)),
            )),
            _ => {}
        })?;
        let part = |kind| links.values().find(|link| link.kind == kind).map(|link| &*link.part);
        Sheets::send(out, |sheets| {
            let mut reader = CellReader {
                strings: SharedStrings::read(&mut package, part("sharedStrings"), sheets)?,
                kinds: number_kinds(&mut package, part("styles"))?,
                from_1904,
                awaits_calculation,
                row: 0,
                column: 0,
                cell: StoredCell::default(),
            };
            for (name, is_hidden, link) in listed {
                if sheets.begin(&unescape(&name), is_hidden)? {
                    let link = link.ok_or_else(|| damaged("a sheet is missing"))?;
                    reader.row = 0;
                    package.walk(&link.part, |node| reader.visit(node, sheets))?;
                }
            }
            Ok(())
        })
    }
}

struct CellReader {
    strings: SharedStrings,
    kinds: Vec<NumberKind>,
    from_1904: bool,
    /// Whether its writer left the formulas to be worked out when it is opened. Such a writer
    /// stores 0 or nothing for each, unless it was told the result.
    awaits_calculation: bool,
    row: u64,
    column: u64,
    cell: StoredCell,
}

#[derive(Default)]
struct StoredCell {
    storage: Storage,
    kind: NumberKind,
    value: String,
    in_value: bool,
    in_formula: bool,
    has_formula: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Storage {
    #[default]
    Number,
    SharedString,
    /// Text that is in the cell: typed, the result of a formula, or an error such as `#N/A`.
    Text,
    Boolean,
    IsoDate,
}

impl CellReader {
    fn visit(&mut self, node: XmlNode, sheets: &mut Sheets) -> Result<Visit, Fault> {
        match node {
            XmlNode::Start("worksheet" | "sheetData" | "r" | "mergeCells", _) => {}
            XmlNode::Start("mergeCell", tag) => {
                let range = tag.get("ref").unwrap_or_default();
                let (first, last) = range.split_once(':').unwrap_or_default();
                if let [Some(column), Some(top), Some(bottom)] =
                    [column_of(first), row_of(first), row_of(last)]
                {
                    sheets.merge(column, top, bottom)?;
                }
            }
            // Some writers give an inline string as a value too.
            XmlNode::Start("is", _) => self.cell.value.clear(),
            XmlNode::Start("row", tag) => {
                let stated = tag.get("r").and_then(|row| row.parse::<u64>().ok()?.checked_sub(1));
                (self.row, self.column) = (stated.unwrap_or(self.row), 0);
            }
            XmlNode::Start("c", tag) => self.begin_cell(&tag),
            XmlNode::Start("v" | "t", _) => self.cell.in_value = true,
            XmlNode::Start("f", _) => (self.cell.in_formula, self.cell.has_formula) = (true, true),
            XmlNode::Start(..) => return Ok(Visit::Skip),
            XmlNode::Text(run) if self.cell.in_formula => {
                sheets.formula(run, self.row, self.column)
            }
            XmlNode::End("f") => self.cell.in_formula = false,
            XmlNode::Text(run) if self.cell.in_value => {
                self.cell.value += run;
                sheets.check_length(self.cell.value.len())?;
            }
            XmlNode::End("v" | "t") => self.cell.in_value = false,
            XmlNode::End("c") => {
                self.end_cell(sheets)?;
                self.column = self.column.saturating_add(1);
            }
            XmlNode::End("row") => {
                sheets.end_row(self.row, 1)?;
                self.row = self.row.saturating_add(1);
            }
            XmlNode::Text(_) | XmlNode::End(_) => {}
        }
        Ok(Visit::Next)
    }

    fn begin_cell(&mut self, tag: &Tag) {
        self.column = tag.get("r").and_then(|place| column_of(&place)).unwrap_or(self.column);
        let style = tag.get("s").and_then(|style| style.parse().ok()).unwrap_or(0);
        self.cell.kind = self.kinds.get::<usize>(style).copied().unwrap_or_default();
        self.cell.storage = match tag.get("t").as_deref() {
            None | Some("n") => Storage::Number,
            Some("s") => Storage::SharedString,
            Some("b") => Storage::Boolean,
            Some("d") => Storage::IsoDate,
            Some(_) => Storage::Text,
        };
        self.cell.has_formula = false;
        self.cell.value.clear();
    }

    fn end_cell(&mut self, sheets: &mut Sheets) -> Result<(), Fault> {
        let StoredCell { storage, kind, value, has_formula, .. } = &self.cell;
        let has_no_result = match value.trim() {
            "" => self.awaits_calculation || *storage != Storage::Text,
            "0" => self.awaits_calculation && *storage == Storage::Number,
            _ => false,
        };
        let text = match storage {
            _ if *has_formula && has_no_result => {
                return Err(sheets.uncalculated(self.row, self.column));
            }
            Storage::Text => unescape(value),
            _ if value.is_empty() => return Ok(()),
            Storage::SharedString => self.strings.get(value)?.into(),
            Storage::Boolean => values::boolean(matches!(value.trim(), "1" | "true")).into(),
            Storage::IsoDate => values::iso_date(value).into(),
            Storage::Number => match (value.trim().parse(), kind) {
                // A whole number is left as it is stored, since it may have more digits than fit.
                (_, NumberKind::Amount(_)) if !value.contains(['.', 'e', 'E']) => {
                    value.trim().into()
                }
                (Ok(number), kind) => kind.write(number, self.from_1904).into(),
                (Err(_), _) => value.trim().into(),
            },
        };
        match storage {
            Storage::Number => sheets.number(self.column, &text, kind.symbols()),
            _ => sheets.text(self.column, &text),
        }
    }
}

/// 0 for `A1`.
fn row_of(place: &str) -> Option<u64> {
    place.trim_start_matches(char::is_alphabetic).parse::<u64>().ok()?.checked_sub(1)
}

/// 0 for `A1`, and 26 for `AA1`.
fn column_of(place: &str) -> Option<u64> {
    let letters = place.bytes().take_while(u8::is_ascii_alphabetic);
    let digits = letters.map(|letter| u64::from(letter.to_ascii_uppercase() - b'A') + 1);
    digits.fold(0, |sum: u64, digit| sum.saturating_mul(26).saturating_add(digit)).checked_sub(1)
}
