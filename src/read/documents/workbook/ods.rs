//! OpenDocument spreadsheets, streamed a cell at a time.
//!
//! Rows and cells may say that they repeat a million times, which costs nothing if they are empty.

use std::collections::HashSet;

use super::sheets::Sheets;
use super::values;
use crate::base::Fault;
use crate::read::documents::format::FileFormat;
use crate::read::documents::open_document::{CONTENT, MEDIA_TYPE, check_unlocked, spaces};
use crate::read::documents::package::Package;
use crate::read::documents::xml::{Tag, Visit, XmlNode};
use crate::read::extraction::Extraction;
use crate::value::Symbols;

pub struct Ods;

impl FileFormat<Package> for Ods {
    fn recognises(&self, package: &Package) -> bool {
        package.media_type().strip_prefix(MEDIA_TYPE).is_some_and(|kind| kind.starts_with("spread"))
    }

    fn read(&self, mut package: Package, out: &mut Extraction) -> Result<(), Fault> {
        check_unlocked(&mut package)?;
        let mut reader = OdsReader::default();
        Sheets::send(out, |sheets| package.walk(CONTENT, |node| reader.visit(node, sheets)))
    }
}

#[derive(Default)]
struct OdsReader {
    /// The style in hand, and the styles that hide a sheet.
    style: String,
    hiding_styles: HashSet<String>,
    row: u64,
    row_repeats: u64,
    column: u64,
    cell: Option<TableCell>,
}

struct TableCell {
    repeats: u64,
    has_formula: bool,
    is_text: bool,
    is_percentage: bool,
    /// The value, if the tag has it. Otherwise it is the text that is shown.
    stored: Option<String>,
    shown: Option<String>,
    in_paragraph: bool,
}

impl OdsReader {
    fn visit(&mut self, node: XmlNode, sheets: &mut Sheets) -> Result<Visit, Fault> {
        match (node, &mut self.cell) {
            (XmlNode::End("table-cell" | "covered-table-cell"), _) => self.end_cell(sheets)?,
            (node, Some(cell)) => {
                let visit = cell.visit(node);
                sheets.check_length(cell.shown.as_ref().map_or(0, String::len))?;
                return Ok(visit);
            }
            (XmlNode::Start(name, tag), None) => return self.start(name, &tag, sheets),
            (XmlNode::End("table-row"), None) => {
                sheets.end_row(self.row, self.row_repeats)?;
                self.row = self.row.saturating_add(self.row_repeats);
            }
            _ => {}
        }
        Ok(Visit::Next)
    }

    fn start(&mut self, name: &str, tag: &Tag, sheets: &mut Sheets) -> Result<Visit, Fault> {
        match name {
            "style" => self.style = tag.get("name").unwrap_or_default().into_owned(),
            "table-properties" if tag.get("display").is_some_and(|shown| shown == "false") => {
                self.hiding_styles.insert(std::mem::take(&mut self.style));
                sheets.check_length(self.hiding_styles.len() << 10)?;
            }
            "table" => {
                let style = tag.get("style-name");
                let is_hidden = style.is_some_and(|style| self.hiding_styles.contains(&*style));
                self.row = 0;
                if !sheets.begin(&tag.get("name").unwrap_or_default(), is_hidden)? {
                    return Ok(Visit::Skip);
                }
            }
            "table-row" => {
                (self.row_repeats, self.column) = (repeats(tag, "number-rows-repeated"), 0);
            }
            "table-cell" | "covered-table-cell" => {
                let below = repeats(tag, "number-rows-spanned").saturating_sub(1);
                sheets.merge(self.column, self.row, self.row.saturating_add(below))?;
                sheets.formula(&tag.get("formula").unwrap_or_default(), self.row, self.column);
                self.cell = Some(TableCell::new(tag));
            }
            "tracked-changes" | "shapes" | "dde-links" => return Ok(Visit::Skip),
            _ => {}
        }
        Ok(Visit::Next)
    }

    fn end_cell(&mut self, sheets: &mut Sheets) -> Result<(), Fault> {
        let Some(cell) = self.cell.take() else { return Ok(()) };
        let mut columns = self.column..self.column.saturating_add(cell.repeats);
        self.column = columns.end;
        let is_as_shown = cell.is_as_shown();
        let symbols = Symbols::new(cell.shown.as_deref().unwrap_or_default(), cell.is_percentage);
        match cell.stored.filter(|_| !is_as_shown).or(cell.shown) {
            None if cell.has_formula => Err(sheets.uncalculated(self.row, columns.start)),
            Some(value) if !value.is_empty() => columns.try_for_each(|column| {
                if cell.is_text {
                    sheets.text(column, &value)
                } else {
                    sheets.number(column, &value, symbols)
                }
            }),
            _ => Ok(()),
        }
    }
}

impl TableCell {
    fn new(tag: &Tag) -> Self {
        let kind = tag.get("value-type");
        let is_text = kind.as_ref().is_some_and(|kind| kind == "string");
        Self {
            is_text,
            is_percentage: kind.as_ref().is_some_and(|kind| kind == "percentage"),
            repeats: repeats(tag, "number-columns-repeated"),
            has_formula: tag.get("formula").is_some(),
            stored: kind.as_ref().and_then(|kind| stored_value(kind, tag)),
            shown: is_text.then(String::new),
            in_paragraph: false,
        }
    }

    /// Whether the number that is stored only stands for what is shown: a truth value, a formula's
    /// error, or a code such as `00501`.
    fn is_as_shown(&self) -> bool {
        let (Some(stored), Some(shown)) = (&self.stored, &self.shown) else { return false };
        // A column that is too narrow shows `###`.
        let is_error = shown.starts_with("Err:")
            || shown.strip_prefix('#').is_some_and(|name| name.starts_with(char::is_alphabetic));
        matches!((&**stored, &**shown), ("1", "TRUE") | ("0", "FALSE"))
            || (self.has_formula && is_error)
            || shown.strip_suffix(stored).is_some_and(|lead| lead.trim_matches('0').is_empty())
    }

    fn visit(&mut self, node: XmlNode) -> Visit {
        let mut show = |text: &str| self.shown.get_or_insert_default().push_str(text);
        match node {
            XmlNode::Start("p" | "h", _) => {
                let shown = self.shown.get_or_insert_default();
                if !shown.is_empty() {
                    shown.push('\n');
                }
                self.in_paragraph = true;
            }
            XmlNode::End("p" | "h") => self.in_paragraph = false,
            // Comments and drawings are anchored in cells.
            XmlNode::Start(..) if !self.in_paragraph => return Visit::Skip,
            XmlNode::Start("s", tag) => show(&spaces(&tag)),
            XmlNode::Start("tab", _) => show("\t"),
            XmlNode::Start("line-break", _) => show("\n"),
            XmlNode::Text(run) if self.in_paragraph => show(run),
            _ => {}
        }
        Visit::Next
    }
}

fn stored_value(kind: &str, tag: &Tag) -> Option<String> {
    Some(match kind {
        "float" | "percentage" | "currency" => values::number(tag.get("value")?.parse().ok()?),
        "date" => values::iso_date(&tag.get("date-value")?),
        "time" => values::duration(tag.get("time-value")?.parse().ok()?),
        "boolean" => values::boolean(tag.get("boolean-value")? == "true").to_owned(),
        _ => tag.get("string-value").filter(|value| !value.is_empty())?.into_owned(),
    })
}

fn repeats(tag: &Tag, name: &str) -> u64 {
    tag.get(name).and_then(|count| count.parse().ok()).unwrap_or(1)
}
