//! The first line of a log as its header. Each range of a log's lines comes with that line, so a
//! run can begin anywhere in it.

use std::sync::Arc;

use super::csv::index::Separator;
use super::csv::quotes::Dialect;
use super::head::{advice, header};
use super::layout::{Header, Layout};
use super::spec::{Syntax, TableSpec};
use crate::base::Cause;
use crate::tuple::{Rows, Unit};

/// The layout of the last header that was seen, which most logs of one job share.
#[derive(Default)]
pub struct LogHeaders(Option<(String, Arc<Layout>)>);

impl LogHeaders {
    /// If the lines in `column` are under a header, takes that out of `rows` and gives their layout.
    pub fn layout(
        &mut self,
        spec: &Arc<TableSpec>,
        unit: &Unit,
        rows: &mut Rows,
        column: usize,
    ) -> Result<Option<Arc<Layout>>, Cause> {
        let is_open = spec.is_delimited() || spec.syntax.is_none() && !spec.named.is_empty();
        if !is_open || spec.fields.is_some() {
            return Ok(None);
        }
        // What a command has printed for the lines has no offsets, and is no longer they.
        let Some(first) = unit.facts().first_line.filter(|_| rows.place(0).is_some()) else {
            let has_none = spec.is_delimited() && !rows.is_empty();
            let problem = "it has no header, so name its fields with --fields or --def";
            return if has_none { Err(Cause::bad(problem).at(rows.place(0))) } else { Ok(None) };
        };
        let layout = match self.0.take_if(|(known, _)| *known == first) {
            Some((_, layout)) => layout,
            None => match read(spec, first.as_bytes()) {
                Ok(layout) => Arc::new(layout),
                // A log of JSON may begin with a banner.
                Err(_) if spec.syntax.is_none() && has_json(rows, column) => return Ok(None),
                Err(problem) => return Err(Cause::bad(problem)),
            },
        };
        let is_after_a_mark = rows.place(0) == Some(3) && rows.value(0, column) == first.as_bytes();
        if rows.place(0) == Some(0) || is_after_a_mark {
            *rows = rows.clone().without(&[0]);
        }
        Ok(Some(self.0.insert((first, layout)).1.clone()))
    }
}

fn has_json(rows: &Rows, column: usize) -> bool {
    (0..rows.len()).any(|row| rows.value(row, column).trim_ascii_start().starts_with(b"{"))
}

fn read(spec: &Arc<TableSpec>, first: &[u8]) -> Result<Layout, String> {
    let quotes = spec.quotes.unwrap_or_default();
    let separator = match spec.syntax {
        Some(Syntax::Separated(separator)) => separator,
        _ => {
            let delimiter = header::shown_delimiter(first, quotes).unwrap_or(b',');
            Separator::Delimiter(Dialect { delimiter, quotes })
        }
    };
    let advise = |problem: String| {
        format!(
            "its first line was read as a header: {problem}; if it is none, describe the lines \
             with --fields, --from, --def or --regex"
        )
    };
    let mut names = header::names_in(first, separator)
        .map_err(|problem| advise(problem.cause().to_string()))?;
    for (column, name) in names.iter_mut().enumerate().filter(|(_, name)| name.is_empty()) {
        *name = header::unnamed(column);
    }
    let (fields, cells) = (spec.fields_of(&names), names.len());
    spec.named.iter().try_for_each(|name| fields.find(name).map(drop)).map_err(advise)?;
    let layout =
        Layout::new(spec, Syntax::Separated(separator), names, &fields, &Vec::from_iter(0..cells));
    Ok(Layout { header: Some(Header { cells, advice: advice::on_first_record(first) }), ..layout })
}
