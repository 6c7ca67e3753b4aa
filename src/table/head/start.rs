//! Reads the start of a document, as far as it takes to know its [`Layout`].
//!
//! Each function sees all the text so far, and gives `None` while more could change its answer. So
//! no answer depends on where blocks end.

use super::first_rows::{Ahead, is_blank};
use super::header::{DELIMITERS, names_in, shown_delimiter};
use super::{advice, first_rows, header};
use crate::base::Cause;
use crate::table::csv::index::Separator;
use crate::table::csv::quotes::{Dialect, Quoting};
use crate::table::json;
use crate::table::json::Opening;
use crate::table::layout::{Header, Layout};
use crate::table::options::Quotes;
use crate::table::spec::{Syntax, TableSpec};
use crate::tuple::{Field, Fields};

/// What has been learned from the lines that were passed over.
pub struct Head {
    lines_to_skip: u64,
    /// From Excel's `sep=;` line.
    stated_delimiter: Option<u8>,
    is_sheet: bool,
}

/// What a text begins with.
pub enum Start {
    /// This many bytes that are no part of the table.
    NoRecord(usize),
    /// The table, which has a header of this many bytes.
    Table(Box<Layout>, usize),
}

impl Head {
    pub fn new(spec: &TableSpec, is_sheet: bool) -> Self {
        Self { lines_to_skip: spec.skip_lines, stated_delimiter: None, is_sheet }
    }

    pub fn read(&mut self, ahead: Ahead, spec: &TableSpec) -> Result<Option<Start>, Cause> {
        let line = memchr::memchr(b'\n', ahead.text).map(|end| &ahead.text[..end]);
        if let Some(line) = line.filter(|line| self.passes_over(line, spec)) {
            return Ok(Some(Start::NoRecord(line.len() + 1)));
        }
        // A list may be one line of any length, so JSON does not wait for a line's end.
        let may_be_json = !self.is_sheet
            && self.stated_delimiter.is_none()
            && self.lines_to_skip == 0
            && matches!(
                spec.syntax,
                None | Some(
                    Syntax::JsonLines | Syntax::JsonItems | Syntax::Separated(Separator::Blanks)
                )
            );
        let opening = match ahead.text.trim_ascii_start() {
            [b'{' | b'[', ..] if may_be_json => json::opening(ahead.text),
            _ => Opening::Other,
        };
        let is_at_blanks = matches!(spec.syntax, Some(Syntax::Separated(_)));
        match (opening, line) {
            (Opening::Unknown, _) if !ahead.is_all => Ok(None),
            (Opening::Items, _) if is_at_blanks && advice::is_json(ahead.text) => {
                Err(ahead.bad(advice::JSON_AT_BLANKS))
            }
            (Opening::EmptyList(end), _) if !is_at_blanks => Ok(Some(Start::NoRecord(end + 1))),
            (Opening::Items | Opening::Unknown, _) if !is_at_blanks => items(ahead, spec),
            (_, None) => Ok(None),
            (_, Some(line)) => self.read_lines(ahead, line, spec),
        }
    }

    fn passes_over(&mut self, line: &[u8], spec: &TableSpec) -> bool {
        if self.lines_to_skip > 0 {
            self.lines_to_skip -= 1;
        } else if let Some(delimiter) = stated_delimiter(line).filter(|_| !self.is_sheet) {
            self.stated_delimiter = Some(delimiter);
        } else {
            return is_blank(line) || spec.is_comment(line);
        }
        true
    }

    fn read_lines(
        &self,
        ahead: Ahead,
        line: &[u8],
        spec: &TableSpec,
    ) -> Result<Option<Start>, Cause> {
        let quotes = spec.quotes.unwrap_or_default();
        let syntax = match (&spec.syntax, self.stated_delimiter) {
            (Some(pattern @ Syntax::Pattern(_)), _) => pattern.clone(),
            _ if self.is_sheet => delimited(b'\t', Quotes::Csv),
            (None | Some(Syntax::Separated(Separator::Delimiter(_))), Some(delimiter)) => {
                delimited(delimiter, quotes)
            }
            (Some(Syntax::JsonItems), _) => return items(ahead, spec),
            (Some(syntax), _) => syntax.clone(),
            (None, _) if line.trim_ascii_start().starts_with(b"{") => Syntax::JsonLines,
            (None, _) => return self.guess_delimiter(ahead, spec),
        };
        let Syntax::Separated(separator) = syntax else {
            let layout = Layout::without_header(spec, syntax, line, false);
            return Ok(Some(Start::Table(Box::new(layout.map_err(|why| ahead.bad(why))?), 0)));
        };
        match first_rows::record_length(ahead.text, separator) {
            Some(length) => self.separated(ahead, length, separator, spec),
            None => Ok(None),
        }
    }

    fn guess_delimiter(&self, ahead: Ahead, spec: &TableSpec) -> Result<Option<Start>, Cause> {
        let quotes = spec.quotes.unwrap_or_default();
        let quoting = Quoting::new(Dialect { delimiter: b',', quotes });
        let Some(length) = quoting.record_length(ahead.text, DELIMITERS) else { return Ok(None) };
        let (first, rows) = (&ahead.text[..length - 1], ahead.after(length));
        let shown = shown_delimiter(first, quotes);
        let otherwise = if spec.notation.has_comma() { b';' } else { b',' };
        let dialect = Dialect { delimiter: shown.unwrap_or(otherwise), quotes };
        let is_settled = match shown {
            None => first_rows::check_one_column(first, rows, dialect, spec)?,
            Some(b',') => first_rows::check_commas(ahead, length, quotes, spec)?,
            Some(_) => true,
        };
        if !is_settled {
            return Ok(None);
        }
        self.separated(ahead, length, Separator::Delimiter(dialect), spec)
    }

    /// The first record is `length` bytes long. It is a header, unless it lacks a declared field.
    fn separated(
        &self,
        ahead: Ahead,
        length: usize,
        separator: Separator,
        spec: &TableSpec,
    ) -> Result<Option<Start>, Cause> {
        let (first, syntax) = (&ahead.text[..length - 1], Syntax::Separated(separator));
        let mut names = names_in(first, separator).map_err(|problem| ahead.bad(problem.cause()))?;
        let cells = names.len();
        let Some(last_named) = names.iter().rposition(|name| !name.is_empty()) else {
            return Ok(Some(Start::NoRecord(length)));
        };
        let width = first_rows::width(last_named + 1, cells, ahead.after(length), separator, spec)?;
        let Some(width) = width else { return Ok(None) };
        names.truncate(width);
        for (column, name) in names.iter_mut().enumerate().filter(|(_, name)| name.is_empty()) {
            *name = header::unnamed(column);
        }

        let own: Fields = names.iter().map(Field::text).collect();
        let advice = advice::on_first_record(first);
        let mut layout = match &spec.fields {
            None => {
                if let Some(problem) = spec.named.iter().find_map(|name| own.find(name).err()) {
                    let is_missing = !spec.named.iter().all(|name| own.has(name));
                    let advice =
                        if is_missing { format!(" (give {advice})") } else { String::new() };
                    return Err(Cause::bad(problem + &advice));
                }
                Layout {
                    header: Some(Header { cells, advice }),
                    ..Layout::of_fields(spec, syntax, &own)
                }
            }
            Some(fields) => match fields.iter().map(|field| own.find(&field.name).ok()).collect() {
                Some::<Vec<_>>(columns) => Layout {
                    header: Some(Header { cells, advice }),
                    ..Layout::new(spec, syntax, names, fields, &columns)
                },
                None => Layout::without_header(spec, syntax, first, false)
                    .map_err(|why| ahead.bad(why))?,
            },
        };
        let has_tabs = matches!(separator, Separator::Delimiter(Dialect { delimiter: b'\t', .. }));
        if has_tabs && spec.quotes.is_none() && !self.is_sheet {
            let cells = if layout.header.is_some() { cells } else { layout.names.len() };
            layout.tabs_in_unquoted_row = Some(cells - 1);
        }
        layout.is_sheet = self.is_sheet;
        let length = if layout.header.is_some() { length } else { 0 };
        Ok(Some(Start::Table(Box::new(layout), length)))
    }
}

fn delimited(delimiter: u8, quotes: Quotes) -> Syntax {
    Syntax::Separated(Separator::Delimiter(Dialect { delimiter, quotes }))
}

fn items(ahead: Ahead, spec: &TableSpec) -> Result<Option<Start>, Cause> {
    let first = json::next_item(ahead.text, 0..ahead.text.len());
    let Some(first) = first.filter(|first| first.end < ahead.text.len() || ahead.is_all) else {
        return Ok(None);
    };
    let layout = Layout::without_header(spec, Syntax::JsonItems, &ahead.text[first.clone()], false);
    let layout = layout.map_err(|problem| ahead.after(first.start).bad(problem))?;
    Ok(Some(Start::Table(Box::new(layout), 0)))
}

/// The delimiter that Excel's `sep=;` line names.
fn stated_delimiter(line: &[u8]) -> Option<u8> {
    let line = line.strip_prefix(b"\"").unwrap_or(line);
    let (&delimiter, rest) = line.get(4..)?.split_first()?;
    let is_all = rest.iter().all(|&byte| byte == delimiter || byte == b'"' || byte == b' ');
    (line[..4].eq_ignore_ascii_case(b"sep=") && is_all && delimiter.is_ascii()).then_some(delimiter)
}
