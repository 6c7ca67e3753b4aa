//! Reads the start of a document, as far as it takes to know its [`Layout`].
//!
//! Each function sees all the text so far, and gives `None` while more could change its answer. So
//! no answer depends on where blocks end.

use std::sync::Arc;

use super::header::{DELIMITERS, MOST_COLUMNS, names_in, shown_delimiter};
use super::rows::{Ahead, SeenRow, WINDOW, cells, has_figure, is_blank, record_length};
use super::{advice, doubts, header, title};
use crate::base::Cause;
use crate::table::csv::index::Separator;
use crate::table::csv::quotes::{Dialect, Quoting};
use crate::table::json::{self, Envelope, Opening, Wrapping};
use crate::table::layout::{Header, Layout};
use crate::table::options::Quotes;
use crate::table::spec::{Syntax, TableSpec};
use crate::tuple::SumFormulas;

/// What has been learned from the lines that were passed over.
pub struct Head {
    spec: Arc<TableSpec>,
    lines_to_skip: u64,
    /// From Excel's `sep=;` line.
    stated_delimiter: Option<u8>,
    is_sheet: bool,
    origin: TextOrigin,
    may_have_title: bool,
    /// The object around the records, if they lie in one.
    pub envelope: Option<Envelope>,
    /// The names in the header, if it was refused for lack of a field that a stage names. A row
    /// further down that has those fields is taken for the header.
    pub other_names: Option<Vec<String>>,
}

/// What made a text, where that settles how it is written.
#[derive(PartialEq, Eq)]
pub enum TextOrigin {
    /// Cells between tabs, with plain numbers, and the formulas of its columns.
    Workbook(Vec<(usize, SumFormulas)>),
    /// Cells between tabs, as somebody typed them.
    TypedSheet,
    Other,
}

/// What a text begins with.
pub enum Start {
    /// This many bytes that say nothing.
    NoRecord(usize),
    /// This many bytes above the header.
    Title(usize),
    /// The table, which has a header of this many bytes.
    Table(Box<Layout>, usize),
}

impl Head {
    pub fn new(spec: Arc<TableSpec>, origin: TextOrigin) -> Self {
        Self {
            lines_to_skip: spec.skip_lines.unwrap_or(0),
            stated_delimiter: None,
            is_sheet: origin != TextOrigin::Other,
            origin,
            may_have_title: spec.skip_lines.is_none(),
            envelope: None,
            other_names: None,
            spec,
        }
    }

    pub fn read(&mut self, ahead: Ahead) -> Result<Option<Start>, Cause> {
        let spec = &self.spec.clone();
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
        let may_wrap = matches!(spec.syntax, None | Some(Syntax::JsonItems))
            && ahead.text.trim_ascii_start().starts_with(b"{")
            && opening != Opening::Other
            && (opening != Opening::Unknown || ahead.is_all);
        match if may_wrap { Wrapping::of(ahead, spec) } else { Wrapping::None } {
            Wrapping::Unknown => return Ok(None),
            Wrapping::Empty => return Ok(Some(Start::NoRecord(ahead.text.len()))),
            Wrapping::List(start) => {
                self.envelope = Some(Envelope::new(&ahead.text[..start]));
                return items(ahead, start, spec);
            }
            Wrapping::Either(key) => return Err(ahead.bad(Wrapping::choice(&key, spec))),
            Wrapping::None => {}
        }
        match (opening, line) {
            (Opening::Unknown, _) if !ahead.is_all => Ok(None),
            (Opening::Items, _) if is_at_blanks && advice::is_json(ahead.text) => {
                Err(ahead.bad(advice::JSON_AT_BLANKS))
            }
            (Opening::EmptyList(end), _) if !is_at_blanks => Ok(Some(Start::NoRecord(end + 1))),
            (Opening::Items | Opening::Unknown, _) if !is_at_blanks => items(ahead, 0, spec),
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
        &mut self,
        ahead: Ahead,
        line: &[u8],
        spec: &Arc<TableSpec>,
    ) -> Result<Option<Start>, Cause> {
        let quotes = spec.quotes.unwrap_or_default();
        let syntax = match (&spec.syntax, self.stated_delimiter) {
            (Some(pattern @ Syntax::Pattern(_)), _) => pattern.clone(),
            _ if self.is_sheet => delimited(b'\t', Quotes::Csv),
            (None | Some(Syntax::Separated(Separator::Delimiter(_))), Some(delimiter)) => {
                delimited(delimiter, quotes)
            }
            (Some(Syntax::JsonItems), _) => return items(ahead, 0, spec),
            (Some(syntax), _) => syntax.clone(),
            (None, _) if line.trim_ascii_start().starts_with(b"{") => Syntax::JsonLines,
            (None, _) => return self.guess_delimiter(ahead, spec),
        };
        let Syntax::Separated(separator) = syntax else {
            let layout = Layout::without_header(spec, syntax, line, false);
            return Ok(Some(Start::Table(Box::new(layout.map_err(|why| ahead.bad(why))?), 0)));
        };
        let Some(length) = record_length(ahead.text, separator) else { return Ok(None) };
        check_width(ahead, length, separator)?;
        if let Separator::Delimiter(Dialect { delimiter, quotes }) = separator {
            match self.title(ahead, Some(delimiter), quotes) {
                Some(0) => {}
                title => return Ok(title.map(Start::Title)),
            }
        }
        self.separated(ahead, length, separator, spec)
    }

    /// The length of any title, once that is known.
    fn title(&mut self, ahead: Ahead, delimiter: Option<u8>, quotes: Quotes) -> Option<usize> {
        if !self.may_have_title {
            return Some(0);
        }
        title::length(ahead, delimiter, quotes, &self.spec).inspect(|_| self.may_have_title = false)
    }

    fn guess_delimiter(
        &mut self,
        ahead: Ahead,
        spec: &Arc<TableSpec>,
    ) -> Result<Option<Start>, Cause> {
        let quotes = spec.quotes.unwrap_or_default();
        let quoting = Quoting::new(Dialect { delimiter: b',', quotes });
        let Some(length) = quoting.record_length(ahead.text, DELIMITERS) else { return Ok(None) };
        let (first, rows) = (&ahead.text[..length - 1], ahead.after(length));
        let shown = shown_delimiter(first, quotes);
        let otherwise = if spec.notation.has_comma() { b';' } else { b',' };
        let dialect = Dialect { delimiter: shown.unwrap_or(otherwise), quotes };
        check_width(ahead, length, Separator::Delimiter(dialect))?;
        match self.title(ahead, None, quotes) {
            Some(0) => {}
            title => return Ok(title.map(Start::Title)),
        }
        let is_settled = match shown {
            None => doubts::check_one_column(first, rows, dialect, spec)?,
            Some(b',') => doubts::check_commas(ahead, length, quotes, spec)?,
            Some(_) => true,
        };
        if !is_settled {
            return Ok(None);
        }
        self.separated(ahead, length, Separator::Delimiter(dialect), spec)
    }

    /// The first record is `length` bytes long. It is a header, unless it lacks a declared field.
    fn separated(
        &mut self,
        ahead: Ahead,
        length: usize,
        separator: Separator,
        spec: &Arc<TableSpec>,
    ) -> Result<Option<Start>, Cause> {
        let (first, below) = (&ahead.text[..length - 1], ahead.after(length));
        let mut names = names_in(first, separator).map_err(|problem| ahead.bad(problem.cause()))?;
        let cells = names.len();
        let Some(last_named) = names.iter().rposition(|name| !name.is_empty()) else {
            return Ok(Some(Start::NoRecord(length)));
        };
        let width = doubts::width(last_named + 1, cells, below, separator, spec);
        let Some(width) = width.transpose() else { return Ok(None) };
        names.truncate(*width.as_ref().unwrap_or(&(last_named + 1)));
        for (column, name) in names.iter_mut().enumerate().filter(|(_, name)| name.is_empty()) {
            *name = header::unnamed(column);
        }

        let own = spec.fields_of(&names);
        if let (None, Separator::Delimiter(dialect)) = (&spec.fields, separator) {
            let header = SeenRow { record: first, place: ahead, is_after_blank: false };
            let is_lacking = !spec.named.iter().all(|name| own.has(name));
            let rows = || ahead.rows(separator, DELIMITERS, spec).take(WINDOW);
            let later = is_lacking.then(|| self.later_header(rows(), dialect)).flatten();
            if is_lacking && self.is_sheet && !ahead.is_all && rows().count() < WINDOW {
                return Ok(None);
            }
            let (line, later_names) = later.unzip();
            self.other_names = is_lacking.then(|| later_names.unwrap_or_else(|| names.clone()));
            doubts::check_has_names(header, dialect, spec)?;
            if !doubts::check_one_row(header, below, dialect, spec)? {
                return Ok(None);
            }
            if let Some(problem) = spec.named.iter().find_map(|name| own.find(name).err()) {
                let skip =
                    line.map(|line| format!("--skip-lines {} to pass over a title", line - 1));
                let fields = (is_lacking && has_figure(first, dialect))
                    .then(|| format!("{} if it has no header", advice::on_fields(dialect)));
                let format = advice::on_format(first).filter(|_| is_lacking && !self.is_sheet);
                let advice = format.or(skip).or(fields);
                let advice = advice.map_or(String::new(), |advice| format!(" (give {advice})"));
                return Err(Cause::bad(problem + &advice));
            }
        }
        width?;

        let syntax = Syntax::Separated(separator);
        let header = Some(Header { cells, advice: advice::on_first_record(first) });
        let fields = spec.fields.as_ref().unwrap_or(&own);
        let columns = match &spec.fields {
            None => Some(Vec::from_iter(0..own.len())),
            Some(fields) => fields.iter().map(|field| own.find(&field.name).ok()).collect(),
        };
        let mut layout = match columns {
            Some(columns) => {
                Layout { header, ..Layout::new(spec, syntax, names, fields, &columns) }
            }
            None => {
                Layout::without_header(spec, syntax, first, false).map_err(|why| ahead.bad(why))?
            }
        };
        let (cells, rows) = match layout.header {
            Some(_) => (cells, below),
            None => (layout.names.len(), ahead),
        };
        if let Separator::Delimiter(dialect) = separator {
            layout.usual_cells = doubts::usual_cells(cells, rows, dialect, spec);
            if layout.usual_cells.is_none() {
                return Ok(None);
            }
        }
        let has_tabs = matches!(separator, Separator::Delimiter(Dialect { delimiter: b'\t', .. }));
        if has_tabs && spec.quotes.is_none() && !self.is_sheet {
            layout.tabs_in_unquoted_row = Some(cells - 1);
        }
        if let TextOrigin::Workbook(columns) = &self.origin {
            let sums = super::formulas::of_table(columns, (&layout.names, ahead.line), &spec.named);
            (layout.is_sheet, layout.sums) = (true, sums);
        }
        Ok(Some(Start::Table(Box::new(layout), ahead.text.len() - rows.text.len())))
    }

    /// The line and the names of a row below the first that has the fields which a stage names.
    fn later_header<'a>(
        &self,
        rows: impl Iterator<Item = SeenRow<'a>>,
        dialect: Dialect,
    ) -> Option<(u64, Vec<String>)> {
        rows.skip(1).find_map(|row| {
            let shown = shown_delimiter(row.record, dialect.quotes).filter(|_| !self.is_sheet);
            let dialect = Dialect { delimiter: shown.unwrap_or(dialect.delimiter), ..dialect };
            let names = Vec::from_iter(cells(row.record, dialect).map(header::clean_name));
            self.spec.is_named_in(&names).then_some((row.place.line, names))
        })
    }
}

/// Refuses a first record of `length` bytes that has too many cells, before any of them is kept.
fn check_width(ahead: Ahead, length: usize, separator: Separator) -> Result<(), Cause> {
    let record = &ahead.text[..length];
    let is_too_wide = length > MOST_COLUMNS
        && match separator {
            Separator::Delimiter(dialect) => {
                Quoting::new(dialect).stops(record, &[]).nth(MOST_COLUMNS).is_some()
            }
            Separator::Blanks => {
                let cells = record.split(u8::is_ascii_whitespace).filter(|cell| !cell.is_empty());
                cells.count() > MOST_COLUMNS
            }
        };
    if is_too_wide { Err(ahead.bad(header::too_many_columns())) } else { Ok(()) }
}

fn delimited(delimiter: u8, quotes: Quotes) -> Syntax {
    Syntax::Separated(Separator::Delimiter(Dialect { delimiter, quotes }))
}

/// JSON objects that begin at `start`.
fn items(ahead: Ahead, start: usize, spec: &Arc<TableSpec>) -> Result<Option<Start>, Cause> {
    let first = json::next_item(ahead.text, start..ahead.text.len());
    let Some(first) = first.filter(|first| first.end < ahead.text.len() || ahead.is_all) else {
        return Ok(None);
    };
    let layout = Layout::without_header(spec, Syntax::JsonItems, &ahead.text[first.clone()], false);
    let layout = layout.map_err(|problem| ahead.after(first.start).bad(problem))?;
    Ok(Some(Start::Table(Box::new(layout), start)))
}

/// The delimiter that Excel's `sep=;` line names.
fn stated_delimiter(line: &[u8]) -> Option<u8> {
    let line = line.strip_prefix(b"\"").unwrap_or(line);
    let (&delimiter, rest) = line.get(4..)?.split_first()?;
    let is_all = rest.iter().all(|&byte| byte == delimiter || byte == b'"' || byte == b' ');
    (line[..4].eq_ignore_ascii_case(b"sep=") && is_all && delimiter.is_ascii()).then_some(delimiter)
}
