//! The aligned table that a terminal gets.

use std::fmt::Write;

use unicode_width::UnicodeWidthStr;

use super::Style;
use crate::tuple::{COUNT, Fields, Kind, Rows, Shown};

const BAR_WIDTH: u64 = 24;
/// One value that is wider than this pushes its own row out of line, rather than every row.
const WIDEST: usize = 60;

/// Gathers rows until they are rendered. Columns only ever grow, so later rows mostly line up.
pub struct Grid {
    style: Style,
    header: Vec<String>,
    numeric: Vec<bool>,
    widths: Vec<usize>,
    count_column: Option<usize>,
    /// The unit whose rows came last, and its highest count so far.
    scale: (Vec<u8>, u64),
    rows: Vec<(Vec<String>, u64)>,
    header_due: bool,
}

impl Grid {
    pub fn new(style: Style, fields: &Fields) -> Self {
        let header: Vec<_> =
            style.columns(fields).iter().map(|name| Shown(name.as_bytes()).to_string()).collect();
        let added = header.len() - fields.len();
        let kinds = fields.iter().map(|field| field.kind != Kind::Text);
        Self {
            style,
            numeric: std::iter::repeat_n(false, added).chain(kinds).collect(),
            widths: header.iter().map(|name| name.width()).collect(),
            count_column: fields
                .last()
                .filter(|field| field.name == COUNT)
                .map(|_| header.len() - 1),
            header,
            scale: (Vec::new(), 0),
            rows: Vec::new(),
            header_due: style.header,
        }
    }

    pub fn len(&self) -> usize {
        self.rows.len()
    }

    pub fn push(&mut self, name: &[u8], rows: &Rows) {
        let count = |row| -> u64 {
            let value = self
                .count_column
                .and_then(|_| str::from_utf8(rows.value(row, rows.width() - 1)).ok());
            value.and_then(|value| value.parse().ok()).unwrap_or(0)
        };
        let earlier = if self.scale.0 == name { self.scale.1 } else { 1 };
        let highest = (0..rows.len()).map(count).fold(earlier.max(1), u64::max);
        self.scale = (name.to_vec(), highest);
        let name = self.style.adds_file(&rows.fields).then_some(name);
        for (index, row) in rows.iter().enumerate() {
            let values = name.into_iter().chain(row.iter().map(|cell| cell.of(&rows.data)));
            let cells: Vec<_> = values.map(|value| Shown(value).to_string()).collect();
            for (width, cell) in self.widths.iter_mut().zip(&cells) {
                *width = cell.width().min(WIDEST).max(*width);
            }
            let eighths =
                (u128::from(count(index)) * u128::from(8 * BAR_WIDTH)).div_ceil(highest.into());
            self.rows.push((cells, eighths as u64));
        }
    }

    pub fn render(&mut self, out: &mut Vec<u8>) {
        let mut text = String::new();
        if std::mem::take(&mut self.header_due) && !self.header.is_empty() {
            let _ = writeln!(text, "{}", self.paint("1", &self.line(&self.header)));
        }
        for (cells, eighths) in std::mem::take(&mut self.rows) {
            text += &self.line(&cells);
            if eighths > 0 {
                let rest = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths as usize % 8];
                let _ = write!(
                    text,
                    "  {}",
                    self.paint("36", &("█".repeat(eighths as usize / 8) + rest))
                );
            }
            text.push('\n');
        }
        out.extend_from_slice(text.as_bytes());
    }

    fn line(&self, cells: &[String]) -> String {
        let padded =
            cells.iter().zip(&self.widths).zip(&self.numeric).map(|((cell, width), &numeric)| {
                let padding = " ".repeat(width.saturating_sub(cell.width()));
                if numeric { padding + cell } else { format!("{cell}{padding}") }
            });
        padded.collect::<Vec<_>>().join("  ").trim_end().to_owned()
    }

    fn paint(&self, code: &str, text: &str) -> String {
        if self.style.colour { format!("\x1b[{code}m{text}\x1b[0m") } else { text.to_owned() }
    }
}
