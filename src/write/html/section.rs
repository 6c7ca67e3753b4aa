//! One table of a page, with its bars and totals, and a chart above windows.

use std::cmp::Ordering;

use super::chart::Chart;
use super::context::PageContext;
use super::figure::{counted, rounded};
use super::markup::{escaped, note};
use super::sum::PageSum;
use crate::tuple::{COUNT, Field, Fields, Kind, Rows, WINDOW};
use crate::value::number::Decimal;
use crate::write::figures::{adds_up, is_computed, is_figure};

/// With this many a page stays near what a mail program shows, about 100 kB, unless values are long.
pub const MOST_ROWS: usize = 500;
/// A value with more bytes than this may be broken anywhere, to fit a narrow screen.
const LONG: usize = 20;

pub struct PageSection {
    file: Option<Vec<u8>>,
    pub fields: Fields,
    /// The leading rows.
    rows: Vec<Vec<PageCell>>,
    pub count: u64,
    /// For each column that adds up, the sum of all its rows.
    pub sums: Vec<Option<PageSum>>,
    chart: Option<Chart>,
}

struct PageCell {
    /// As HTML text.
    text: String,
    number: Option<Decimal>,
}

impl PageSection {
    pub fn new(file: Option<Vec<u8>>, fields: &Fields) -> Self {
        let sum = |field| adds_up(field).then(PageSum::default);
        let sums = fields.iter().map(sum).collect();
        Self { file, fields: fields.clone(), rows: Vec::new(), count: 0, sums, chart: None }
    }

    pub fn is_for(&self, file: Option<&[u8]>, fields: &Fields) -> bool {
        self.file.as_deref() == file && self.fields == *fields
    }

    /// Unless the section `is_shown`, the rows are only counted and added up.
    pub fn push(&mut self, rows: &Rows, is_shown: bool) {
        let read =
            |row, column: usize| rows.fields[column].notation.number(rows.value(row, column));
        for (column, slot) in self.sums.iter_mut().enumerate() {
            *slot = slot.take().and_then(|sum| sum.with_column(rows, column));
        }
        let is_first = self.count == 0;
        self.count += rows.len() as u64;
        if !is_shown {
            return;
        }
        for row in (0..rows.len()).take(MOST_ROWS - self.rows.len()) {
            let cell = |column| PageCell {
                text: escaped(rows.value(row, column)),
                number: read(row, column).ok().flatten().map(|amount| amount.value),
            };
            self.rows.push((0..rows.width()).map(cell).collect());
        }
        self.chart = match self.chart.take() {
            None if is_first => Chart::of(rows),
            earlier => earlier.and_then(|chart| Some(chart.followed_by(Chart::of(rows)?))),
        };
    }

    pub fn render(&self, most_rows: usize, has_header: bool, about: &PageContext) -> String {
        let mut html = String::new();
        if let Some(file) = &self.file {
            html += &format!("<h2>{}</h2>\n", escaped(file));
        }
        if self.rows.is_empty() {
            return html + &note("No rows.");
        }
        if let Some(chart) = &self.chart {
            html += &chart.render(&self.fields, self.count);
        }
        let shown = &self.rows[..self.rows.len().min(most_rows)];
        html += &self.table(shown, has_header, about);
        if let left_out @ 1.. = self.count - shown.len() as u64 {
            let (all, left_out) = (counted(self.count, "row"), counted(left_out, "row"));
            html += &note(&format!("The first {} of {all}; {left_out} left out.", shown.len()));
        }
        html
    }

    /// The column that the rows are ordered by. Where a key orders them, it is one that adds up.
    fn column_with_bars(&self, ordered_by: Option<&str>) -> Option<usize> {
        let is_ordered = |column: usize, against: Ordering| {
            let numbers = Vec::from_iter(self.rows.iter().flat_map(|row| &row[column].number));
            numbers.first() != numbers.last()
                && numbers.windows(2).all(|pair| pair[0].cmp(pair[1]) != against)
        };
        let find = |test: &dyn Fn(usize, &Field) -> bool| {
            (0..self.fields.len()).find(|&column| test(column, &self.fields[column]))
        };
        let is_named = |column, field: &Field| {
            ordered_by.is_some_and(|name| field.is_called(name))
                && (is_ordered(column, Ordering::Less) || is_ordered(column, Ordering::Greater))
        };
        find(&is_named)
            .or_else(|| find(&|_, field| field.name == COUNT))
            .or_else(|| find(&|_, field| adds_up(field)))
    }

    fn table(&self, rows: &[Vec<PageCell>], has_header: bool, about: &PageContext) -> String {
        let bars = self.column_with_bars(about.results.ordered_by.as_deref());
        let size = |row: &[PageCell]| {
            let size = row[bars?].number.as_ref()?.to_string().parse::<f64>().ok();
            size.filter(|size| size.is_finite() && *size != 0.0)
        };
        let highest = rows.iter().filter_map(|row| size(row)).map(f64::abs).fold(0.0, f64::max);
        let columns = Vec::from_iter((0..self.fields.len()).map(|column| self.look(column, bars)));
        // A bar stands beside its figure.
        let line = |tag: &str, cell: &dyn Fn(usize) -> String, bar: &str| {
            let mut html = "<tr>".to_owned();
            for (column, look) in columns.iter().enumerate() {
                let text = cell(column);
                html += &format!("<{tag}{}>{text}</{tag}>", look.class(&text));
                if bars == Some(column) {
                    html += &format!("<{tag} class=\"bar\">{bar}</{tag}>");
                }
            }
            html + "</tr>\n"
        };
        let mut html = "<div class=\"rows\"><table>\n".to_owned();
        if has_header {
            let names = line("th", &|column| escaped(self.fields[column].name.as_bytes()), "");
            html += &format!("<thead>{names}</thead>\n");
        }
        for row in rows {
            let bar = size(row).map_or(String::new(), |size| bar(size / highest));
            html += &line("td", &|column| columns[column].show(&row[column]), &bar);
        }
        if self.count > 1 && self.sums.iter().any(Option::is_some) {
            let total = |column: usize| match (&self.sums[column], &columns[column]) {
                (Some(sum), &Look::Figure { has_fractions }) => rounded(&sum.value, has_fractions),
                _ if column == 0 => format!("Total of {}", counted(self.count, "row")),
                _ => String::new(),
            };
            html += &format!("<tfoot>{}</tfoot>\n", line("th", &total, ""));
        }
        html + "</table></div>\n"
    }

    fn look(&self, column: usize, bars: Option<usize>) -> Look {
        let field = &self.fields[column];
        let numbers = || self.rows.iter().flat_map(|row| &row[column].number);
        // Numbers before a figure are its key, and are not rounded into each other.
        let is_key = self.fields[column..].iter().any(is_computed);
        if is_computed(field) || (field.kind == Kind::Float && !is_key) {
            Look::Figure { has_fractions: numbers().any(|number| number.to_string().contains('.')) }
        } else if is_figure(field) || bars == Some(column) {
            Look::Number
        } else if field.name == WINDOW {
            Look::Time
        } else {
            Look::Text
        }
    }
}

/// How a column is shown.
enum Look {
    Text,
    Time,
    /// As it was written, since it may be a year or an id.
    Number,
    Figure {
        has_fractions: bool,
    },
}

impl Look {
    fn show(&self, cell: &PageCell) -> String {
        match (self, &cell.number) {
            (&Self::Figure { has_fractions }, Some(number)) => rounded(number, has_fractions),
            _ => cell.text.clone(),
        }
    }

    fn class(&self, text: &str) -> &'static str {
        match self {
            Self::Number | Self::Figure { .. } => " class=\"number\"",
            Self::Time => " class=\"time\"",
            Self::Text if text.len() > LONG => " class=\"long\"",
            Self::Text => "",
        }
    }
}

/// Its style is inline, since some mail programs drop a style sheet. It is a border, since
/// printers drop backgrounds.
fn bar(share: f64) -> String {
    let (width, colour) = (100.0 * share.abs(), if share < 0.0 { "#d55e00" } else { "#0072b2" });
    format!("<div style=\"width:{width:.1}%;border-top:12px solid {colour}\"></div>")
}

/// A title for rows with these fields, such as "count by word".
pub fn describe(fields: &Fields) -> String {
    let names =
        |fields: &[Field]| Vec::from_iter(fields.iter().map(|field| &*field.name)).join(", ");
    let figures = fields.iter().rev().take_while(|field| is_figure(field)).count();
    match fields.split_at(fields.len() - figures) {
        (keys @ [_, ..], [_, _, _, _, ..]) => format!("Figures by {}", names(keys)),
        (keys @ [_, ..], figures @ [_, ..]) => format!("{} by {}", names(figures), names(keys)),
        _ => names(fields),
    }
}
