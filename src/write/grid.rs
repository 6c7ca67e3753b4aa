//! The aligned table that a terminal gets.
//!
//! On a terminal the columns are laid out once, to fit its width, and later rows keep to them. Only
//! a number that outgrows its column brings a new layout, under a new header. Elsewhere nothing is
//! cut, and columns grow as they must.

use unicode_width::UnicodeWidthStr;

use super::Style;
use super::fit::{ColumnNeed, ELLIPSIS, GAP, elide, fit_columns, wrap};
use crate::base::{Shown, plural};
use crate::tuple::{COUNT, FILE, Fields, Kind, Rows, WINDOW};

const WIDEST_BAR: usize = 24;
/// Off a terminal, a value that is wider than this pushes its own row out of line, not every row.
const WIDEST: usize = 60;
/// The least width of text and of a number where more rows may come.
const ROOMY: (usize, usize) = (20, 8);
/// The last column's text goes on in the next line, unless it is narrower than this.
const NARROWEST_WRAPPED: usize = 16;

/// Gathers rows until they are rendered.
pub struct Grid {
    style: Style,
    header: Vec<String>,
    /// The widest value of each column so far.
    needs: Vec<ColumnNeed>,
    has_bars: bool,
    /// The unit whose rows came last, and its highest count so far.
    scale: (Vec<u8>, u64),
    /// The file and window of the count in hand, and its rows so far, whether shown or not.
    count: (Vec<Vec<u8>>, usize),
    rows: Vec<GridRow>,
    layout: Option<GridLayout>,
}

struct GridRow {
    cells: Vec<String>,
    count: u64,
    /// The count that would get a whole bar.
    highest: u64,
    /// If this is above 0, it is no row, and stands for so many that are left out.
    left_out: usize,
}

struct GridLayout {
    /// `None` for a column that there is no room for.
    widths: Vec<Option<usize>>,
    bar: usize,
}

impl Grid {
    pub fn new(style: Style, fields: &Fields) -> Self {
        let header: Vec<_> =
            style.columns(fields).iter().map(|name| Shown(name.as_bytes()).to_string()).collect();
        let kinds = fields.iter().map(|field| field.kind != Kind::Text);
        let numeric = std::iter::repeat_n(false, header.len() - fields.len()).chain(kinds);
        let needs = header.iter().zip(numeric);
        Self {
            style,
            needs: needs
                .map(|(name, is_numeric)| ColumnNeed {
                    width: name.width(),
                    is_numeric,
                    may_be_cut: !is_numeric && name != WINDOW,
                })
                .collect(),
            has_bars: fields.last().is_some_and(|field| field.name == COUNT),
            header,
            scale: (Vec::new(), 0),
            count: Default::default(),
            rows: Vec::new(),
            layout: None,
        }
    }

    pub fn len(&self) -> usize {
        self.rows.len()
    }

    pub fn push(&mut self, name: &[u8], rows: &Rows) {
        let has_bars = self.has_bars;
        let count = |row| -> u64 {
            let value = has_bars.then(|| str::from_utf8(rows.value(row, rows.width() - 1)).ok());
            value.flatten().and_then(|value| value.parse().ok()).unwrap_or(0)
        };
        let earlier = if self.scale.0 == name { self.scale.1 } else { 1 };
        let highest = (0..rows.len()).map(count).fold(earlier.max(1), u64::max);
        self.scale = (name.to_vec(), highest);
        let name = self.style.adds_file(&rows.fields).then_some(name);
        let widest = if self.style.width.is_some() { usize::MAX } else { WIDEST };
        let is_scope = |&column: &usize| [FILE, WINDOW].contains(&&*rows.fields[column].name);
        let scope = Vec::from_iter((0..rows.width()).filter(is_scope));
        // Where the file or the window is all of the key, its counts are one list.
        let has_keys = rows.fields.get(scope.len()).is_some_and(|field| field.name != COUNT);
        for (index, row) in rows.iter().enumerate() {
            if let Some(most) = self.style.most_rows {
                let scope =
                    scope.iter().filter(|_| has_keys).map(|&column| rows.value(index, column));
                if !name.into_iter().chain(scope.clone()).eq(self.count.0.iter().map(Vec::as_slice))
                {
                    self.end_count();
                    self.count.0 = name.into_iter().chain(scope).map(Vec::from).collect();
                }
                self.count.1 += 1;
                if self.count.1 > most {
                    continue;
                }
            }
            let values = name.into_iter().chain(row.iter().map(|cell| cell.of(&rows.data)));
            let cells: Vec<_> = values.map(|value| Shown(value).to_string()).collect();
            for (need, cell) in self.needs.iter_mut().zip(&cells) {
                need.width = cell.width().min(widest).max(need.width);
            }
            self.rows.push(GridRow { cells, count: count(index), highest, left_out: 0 });
        }
    }

    /// Notes how many rows of the count in hand were left out.
    pub fn end_count(&mut self) {
        let (_, rows) = std::mem::take(&mut self.count);
        if let left_out @ 1.. = rows.saturating_sub(self.style.most_rows.unwrap_or(rows)) {
            self.rows.push(GridRow { cells: Vec::new(), count: 0, highest: 1, left_out });
        }
    }

    /// Writes the rows that have gathered. Unless they are the last, it leaves room for later ones.
    pub fn render(&mut self, is_last: bool, out: &mut Vec<u8>) {
        let (layout, is_new) = match (self.layout.take(), self.style.width) {
            (earlier, None) => {
                let widths = self.needs.iter().map(|need| Some(need.width)).collect();
                (GridLayout { widths, bar: WIDEST_BAR }, earlier.is_none())
            }
            (Some(layout), _) if self.has_room_for_numbers(&layout) => (layout, false),
            (_, Some(width)) => (self.lay_out(width, is_last), true),
        };
        let mut text = String::new();
        if is_new && self.style.header && !self.header.is_empty() {
            text += &self.paint("1", &self.line(&layout, &self.header));
            text.push('\n');
        }
        for GridRow { cells, count, highest, left_out } in std::mem::take(&mut self.rows) {
            if left_out > 0 {
                let more = plural(left_out as u64, "more row");
                let note = format!("{ELLIPSIS} {more}; --to table shows them all");
                text += &self
                    .paint("2", &wrap(&note, self.style.width.unwrap_or(note.len())).join("\n"));
                text.push('\n');
                continue;
            }
            text += &self.line(&layout, &cells);
            let eighths =
                (u128::from(count) * 8 * layout.bar as u128).div_ceil(highest.into()) as usize;
            if eighths > 0 {
                let rest = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8];
                text += "  ";
                text += &self.paint("36", &("█".repeat(eighths / 8) + rest));
            }
            text.push('\n');
        }
        self.layout = Some(layout);
        out.extend_from_slice(text.as_bytes());
    }

    fn has_room_for_numbers(&self, layout: &GridLayout) -> bool {
        let mut columns = self.needs.iter().zip(&layout.widths);
        columns
            .all(|(need, width)| need.may_be_cut || width.is_none_or(|width| need.width <= width))
    }

    fn lay_out(&self, screen: usize, is_last: bool) -> GridLayout {
        let room = screen - if self.has_bars { (screen / 8).min(WIDEST_BAR + GAP) } else { 0 };
        let mut widths = fit_columns(&self.needs, room);
        if !is_last {
            let roomy = Vec::from_iter(self.needs.iter().enumerate().map(|(column, need)| {
                let is_open_ended = column + 1 == self.needs.len() && !self.has_bars;
                let text = if is_open_ended { room } else { ROOMY.0 };
                ColumnNeed {
                    width: need.width.max(if need.is_numeric { ROOMY.1 } else { text }),
                    ..*need
                }
            }));
            let roomy = fit_columns(&roomy, room);
            if !roomy.contains(&None) {
                widths = roomy;
            }
        }
        let ellipsis = widths.contains(&None).then(|| ELLIPSIS.width());
        let taken: usize = widths.iter().flatten().chain(&ellipsis).map(|width| width + GAP).sum();
        GridLayout { widths, bar: screen.saturating_sub(taken).min(WIDEST_BAR) }
    }

    fn line(&self, layout: &GridLayout, cells: &[String]) -> String {
        let mut line = String::new();
        let mut columns = cells.iter().zip(&self.needs).zip(&layout.widths).peekable();
        while let Some(((cell, need), width)) = columns.next() {
            let Some(width) = *width else {
                while columns.next_if(|(_, width)| width.is_none()).is_some() {}
                line.extend([ELLIPSIS, &" ".repeat(GAP)]);
                continue;
            };
            let is_wrapped = columns.peek().is_none() && width >= NARROWEST_WRAPPED;
            let cell = if self.style.width.is_none() || cell.width() <= width {
                cell
            } else if is_wrapped {
                &wrap(cell, width).join(&format!("\n{}", " ".repeat(line.width())))
            } else {
                &elide(cell, width)
            };
            let padding = " ".repeat(width.saturating_sub(cell.width()));
            line.extend(if need.is_numeric { [&*padding, cell] } else { [cell, &*padding] });
            line += &" ".repeat(GAP);
        }
        line.trim_end().to_owned()
    }

    fn paint(&self, code: &str, text: &str) -> String {
        if self.style.colour { format!("\x1b[{code}m{text}\x1b[0m") } else { text.to_owned() }
    }
}
