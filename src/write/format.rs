//! Rows as CSV, TSV, JSON Lines or bare lines.

use std::io::{self, Write};
use std::path::Path;

use super::{guard, html};
use crate::sys::files;
use crate::sys::vector::Lanes;
use crate::tuple::{FILE, Fields, Kind, LINE, Rows, RowsBuilder, Span, WORD};
use crate::value::number::Decimal;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// Aligned columns, with a bar beside each count
    Table,
    /// Comma-separated, with a header
    Csv,
    /// Tab-separated, with a header
    Tsv,
    /// One JSON object on each line
    Jsonl,
    /// The values alone: no file, header or quoting
    Lines,
    /// One page for a browser or a mail, with bars or a chart
    Html,
    /// A workbook for Excel, with numbers, dates and text as such
    Xlsx,
    /// A Parquet file, with typed figures
    #[cfg(feature = "parquet")]
    Parquet,
    /// For another tuplekit, with ack ids
    Frames,
}

impl Format {
    /// What a program other than tuplekit gets by default.
    pub fn plain_for(fields: Option<&Fields>) -> Self {
        let mut names =
            fields.into_iter().flat_map(|fields| fields.iter()).map(|field| &*field.name);
        match (names.find(|&name| name != FILE), names.next()) {
            (Some(LINE | WORD), None) => Self::Lines,
            _ => Self::Csv,
        }
    }

    /// Whether it can be written only once all its rows have come, and cannot be added to.
    pub fn is_whole_document(self) -> bool {
        self == Self::Html || self.is_typed()
    }

    /// Whether its values have types, so that it is not text.
    pub fn is_typed(self) -> bool {
        match self {
            #[cfg(feature = "parquet")]
            Self::Parquet => true,
            _ => self == Self::Xlsx,
        }
    }

    /// Whether two reports in this format are of the same result.
    pub fn is_same_report(self, one: &Path, other: &Path) -> io::Result<bool> {
        match self {
            Self::Html => Ok(html::is_same_page(&std::fs::read(one)?, &std::fs::read(other)?)),
            _ => files::same_content(one, other),
        }
    }

    /// That of its reports.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Csv => "csv",
            Self::Tsv => "tsv",
            Self::Jsonl => "jsonl",
            Self::Html => "html",
            Self::Xlsx => "xlsx",
            #[cfg(feature = "parquet")]
            Self::Parquet => "parquet",
            Self::Table | Self::Lines => "txt",
            Self::Frames => "frames",
        }
    }
}

/// All that decides the bytes of plain output.
#[derive(Clone, Copy, Debug)]
pub struct Style {
    pub format: Format,
    /// Whether rows lead with their unit's name, unless they have a `file` column of their own.
    pub per_file: bool,
    pub header: bool,
    pub bom: bool,
    pub guard: bool,
    pub colour: bool,
    /// The width of the terminal that a table must fit.
    pub width: Option<usize>,
    /// The rows that a table shows of each count, unless it shows all.
    pub most_rows: Option<usize>,
}

impl Style {
    /// The defaults: a header and the formula guard, with no colour and no limits.
    pub fn new(format: Format) -> Self {
        Self {
            format,
            per_file: false,
            header: true,
            bom: false,
            guard: true,
            colour: false,
            width: None,
            most_rows: None,
        }
    }

    pub(super) fn adds_file(&self, fields: &Fields) -> bool {
        self.per_file && !fields.has(FILE)
    }

    /// The columns as they are printed.
    pub(super) fn columns(&self, fields: &Fields) -> Vec<String> {
        let file = self.adds_file(fields).then(|| FILE.to_owned());
        file.into_iter().chain(fields.iter().map(|field| field.name.clone())).collect()
    }

    /// Adds the row of names for CSV and TSV, unless it is turned off or there are no fields.
    pub fn write_header(&self, fields: &Fields, out: &mut Vec<u8>) {
        if self.header && matches!(self.format, Format::Csv | Format::Tsv) && !fields.is_empty() {
            let mut names = RowsBuilder::default();
            self.columns(fields).iter().for_each(|name| names.push(name.as_bytes()));
            Separated::new(self).row(&names.cells, &names.data, out);
        }
    }

    /// Writes rows of the unit called `name`. For a table or a whole document, see `Printer`.
    pub fn write_rows(&self, name: &[u8], rows: &Rows, out: &mut Vec<u8>) {
        let name = self.adds_file(&rows.fields).then_some(name);
        out.reserve(
            rows.data.len() + rows.len() * (name.map_or(0, <[u8]>::len) + rows.width() + 1),
        );
        match self.format {
            Format::Jsonl => write_json(name, rows, out),
            Format::Lines => {
                let leads_with_file = rows.width() > 1 && rows.fields[0].name == FILE;
                for row in rows.iter() {
                    for cell in &row[usize::from(leads_with_file)..] {
                        out.extend_from_slice(cell.of(&rows.data));
                        out.push(b'\t');
                    }
                    end_line(out);
                }
            }
            _ => {
                let (separated, mut lead) = (Separated::new(self), Vec::new());
                name.inspect(|name| separated.cell(name, &mut lead));
                for row in rows.iter() {
                    out.extend_from_slice(&lead);
                    separated.row(row, &rows.data, out);
                }
            }
        }
    }
}

/// Turns the separator after the last cell into a line end.
#[inline]
fn end_line(out: &mut [u8]) {
    if let Some(last) = out.last_mut() {
        *last = b'\n';
    }
}

struct Separated {
    separator: u8,
    guard: bool,
    rules: csv_core::Writer,
}

impl Separated {
    fn new(style: &Style) -> Self {
        let separator = if style.format == Format::Tsv { b'\t' } else { b',' };
        let rules = csv_core::WriterBuilder::new().delimiter(separator).build();
        Self { separator, guard: style.guard, rules }
    }

    #[inline]
    fn row(&self, cells: &[Span], data: &[u8], out: &mut Vec<u8>) {
        let start = out.len();
        for &cell in cells {
            match data[cell.range().start..].first_chunk() {
                // A short value with nothing odd in it is checked and copied sixteen bytes at once.
                Some(bytes) if cell.len() < 16 && self.is_plain(bytes, cell.len()) => {
                    out.extend_from_slice(bytes);
                    out.truncate(out.len() - 16 + cell.len());
                    out.push(self.separator);
                }
                _ => self.cell(cell.of(data), out),
            }
        }
        if out.len() == start + 1 && out[..start].last().is_none_or(|&byte| byte == b'\n') {
            // A lone empty cell would look like a blank line.
            out.splice(start..start, *b"\"\"");
        }
        end_line(out);
    }

    #[inline]
    fn is_plain(&self, bytes: &[u8; 16], length: usize) -> bool {
        let lanes = Lanes::load(bytes);
        let odd = lanes.between(0, b'"').or(lanes.is(self.separator)).bits();
        odd.trailing_zeros() as usize >= length && !guard::may_begin(bytes[0])
    }

    /// Writes a cell and the separator after it.
    fn cell(&self, value: &[u8], out: &mut Vec<u8>) {
        let guarded = self.guard && guard::is_needed(value);
        // Readers trim unquoted cells, so blanks at either end need quotes to survive.
        let padded = matches!(value, [b' ' | b'\t', ..] | [.., b' ' | b'\t']);
        let is_long_and_plain = value.len() > 32
            && memchr::memchr3(self.separator, b'"', b'\n', value)
                .or_else(|| memchr::memchr(b'\r', value))
                .is_none();
        if padded || (!is_long_and_plain && self.rules.should_quote(value)) {
            out.extend_from_slice(if guarded { b"\"'" } else { b"\"" });
            let start = out.len();
            out.resize(start + 2 * value.len(), 0);
            let (.., written) = csv_core::quote(value, &mut out[start..], b'"', b'\\', true);
            out.truncate(start + written);
            out.push(b'"');
        } else {
            if guarded {
                out.push(b'\'');
            }
            out.extend_from_slice(value);
        }
        out.push(self.separator);
    }
}

fn write_json(name: Option<&[u8]>, rows: &Rows, out: &mut Vec<u8>) {
    let mut lead = b"{".to_vec();
    if let Some(name) = name {
        lead.extend_from_slice(b"\"file\":");
        write_json_string(name, &mut lead);
        lead.push(b',');
    }
    for row in rows.iter() {
        out.extend_from_slice(&lead);
        for (field, &cell) in rows.fields.iter().zip(row) {
            write_json_string(field.name.as_bytes(), out);
            out.push(b':');
            write_json_value(field.kind, cell, &rows.data, out);
            out.push(b',');
        }
        out.pop();
        out.extend_from_slice(b"}\n");
    }
}

/// Writes a value as JSON: a number if its field is declared so, what a child emitted as it was,
/// and else a string.
pub fn write_json_value(kind: Kind, cell: Span, data: &[u8], out: &mut Vec<u8>) {
    let value = cell.of(data);
    if kind == Kind::Text && !cell.is_json() {
        write_json_string(value, out);
    } else if value.is_empty() {
        out.extend_from_slice(b"null");
    } else {
        let is_valid = serde_json::from_slice::<serde::de::IgnoredAny>(value).is_ok();
        match Decimal::parse(value) {
            // `007` and `.5` are numbers, but not as JSON writes them.
            Some(number) if !is_valid => drop(write!(out, "{number}")),
            number if is_valid && (number.is_some() || cell.is_json()) => {
                out.extend_from_slice(value)
            }
            _ => write_json_string(value, out),
        }
    }
}

fn write_json_string(value: &[u8], out: &mut Vec<u8>) {
    // Only a file's name can be other than UTF-8. Its stray bytes are spelt out, to keep names
    // apart.
    let spelt = || crate::base::Shown(value).to_string().into();
    let text: std::borrow::Cow<str> = str::from_utf8(value).map_or_else(|_| spelt(), Into::into);
    // Writing to a vector cannot fail.
    let _ = serde_json::to_writer(out, &text);
}
