//! One table of a page, with a bar beside each count and a chart above windows.

use super::chart::Chart;
use super::markup::{escaped, is_figure, note};
use crate::base::plural;
use crate::tuple::{COUNT, Field, Fields, Rows, WINDOW};

/// With this many a page stays near what a mail program shows, about 100 kB, unless values are long.
pub const MOST_ROWS: usize = 500;
/// A value with more bytes than this may be broken anywhere, to fit a narrow screen.
const LONG: usize = 20;

pub struct Section {
    file: Option<Vec<u8>>,
    pub fields: Fields,
    /// The leading rows, as HTML text.
    rows: Vec<Vec<String>>,
    pub total: u64,
    chart: Option<Chart>,
}

impl Section {
    pub fn new(file: Option<Vec<u8>>, rows: &Rows) -> Self {
        let leading = rows.iter().take(MOST_ROWS);
        Self {
            file,
            fields: rows.fields.clone(),
            rows: leading
                .map(|row| row.iter().map(|cell| escaped(cell.of(&rows.data))).collect())
                .collect(),
            total: rows.len() as u64,
            chart: Chart::of(rows),
        }
    }

    pub fn is_continued_by(&self, next: &Self) -> bool {
        self.file == next.file && self.fields == next.fields
    }

    pub fn append(&mut self, next: Self) {
        self.rows.extend(next.rows.into_iter().take(MOST_ROWS - self.rows.len()));
        self.total += next.total;
        self.chart = self.chart.take().zip(next.chart).map(|(chart, more)| chart.followed_by(more));
    }

    pub fn render(&self, most_rows: usize, has_header: bool) -> String {
        let mut html = String::new();
        if let Some(file) = &self.file {
            html += &format!("<h2>{}</h2>\n", escaped(file));
        }
        if self.rows.is_empty() {
            return html + &note("No rows.");
        }
        if let Some(chart) = &self.chart {
            html += &chart.render(&self.fields, self.total);
        }
        let shown = &self.rows[..self.rows.len().min(most_rows)];
        html += &self.table(shown, has_header);
        if let left_out @ 1.. = self.total - shown.len() as u64 {
            let all = plural(self.total, "row");
            html += &note(&format!("The first {} of {all}; {left_out} left out.", shown.len()));
        }
        html
    }

    fn table(&self, rows: &[Vec<String>], has_header: bool) -> String {
        let counts = self.fields.iter().position(|field| field.name == COUNT);
        let has_bars = counts.is_some();
        let count = |row: &[String]| {
            let count = counts.and_then(|column| row[column].parse::<f64>().ok());
            count.filter(|count| count.is_finite() && *count > 0.0)
        };
        let highest = rows.iter().filter_map(|row| count(row)).fold(0.0, f64::max);
        let mut html = "<div class=\"rows\"><table>\n".to_owned();
        if has_header {
            html += "<thead><tr>";
            for field in self.fields.iter() {
                let name = escaped(field.name.as_bytes());
                html += &format!("<th{}>{name}</th>", class(field, &name));
            }
            html += if has_bars { "<th></th></tr></thead>\n" } else { "</tr></thead>\n" };
        }
        for row in rows {
            html += "<tr>";
            for (field, value) in self.fields.iter().zip(row) {
                html += &format!("<td{}>{value}</td>", class(field, value));
            }
            if has_bars {
                html += &format!(
                    "<td class=\"bar\">{}</td>",
                    count(row).map_or(String::new(), |count| bar(count / highest))
                );
            }
            html += "</tr>\n";
        }
        html + "</table></div>\n"
    }
}

/// Its style is inline, since some mail programs drop a style sheet.
fn bar(share: f64) -> String {
    format!("<div style=\"width:{:.1}%;height:12px;background:#0072b2\"></div>", 100.0 * share)
}

fn class(field: &Field, value: &str) -> &'static str {
    if is_figure(field) {
        " class=\"number\""
    } else if field.name == WINDOW {
        " class=\"time\""
    } else if value.len() > LONG {
        " class=\"long\""
    } else {
        ""
    }
}

/// A title for rows with these fields, such as "count by word".
pub fn describe(fields: &Fields) -> String {
    let names =
        |fields: &[Field]| Vec::from_iter(fields.iter().map(|field| &*field.name)).join(", ");
    let figures = fields.iter().rev().take_while(|field| is_figure(field)).count();
    match fields.split_at(fields.len() - figures) {
        (keys @ [_, ..], figures @ [_, ..]) => format!("{} by {}", names(figures), names(keys)),
        _ => names(fields),
    }
}
