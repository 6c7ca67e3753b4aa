//! Windows as line charts: one for each figure, with a line for each of the leading keys.
//!
//! The drawing stretches with the page, and its labels keep their size.

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;

use super::figure::grouped;
use super::markup::{escaped, note};
use crate::tuple::{Fields, Rows, WINDOW};
use crate::write::figures::is_figure;

const MOST_ROWS: usize = 100_000;
const MOST_FIGURES: usize = 4;
/// From the Okabe-Ito palette, which the colour-blind can tell apart.
const COLOURS: [&str; 6] = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"];
/// The drawing's own units. One of its height is a pixel.
const WIDTH: f64 = 600.0;
const HEIGHT: f64 = 180.0;
/// The room for labels above and below it.
const MARGIN: f64 = 20.0;

/// The rows of a result whose first column is a window.
pub struct Chart {
    /// Each row's time in milliseconds, and its values as HTML text.
    rows: Vec<(i64, Vec<String>)>,
}

/// For each key, its row at each time.
type Lines<'a> = BTreeMap<&'a [String], BTreeMap<i64, &'a [String]>>;

impl Chart {
    /// Nothing, unless these rows are windows.
    pub fn of(rows: &Rows) -> Option<Self> {
        rows.fields.first().filter(|field| field.name == WINDOW)?;
        rows.fields.last().filter(|field| is_figure(field))?;
        let timed = rows.iter().take(MOST_ROWS).map(|row| {
            let start: Timestamp = str::from_utf8(row[0].of(&rows.data)).ok()?.parse().ok()?;
            let values = row.iter().map(|cell| escaped(cell.of(&rows.data)));
            Some((start.as_millisecond(), values.collect()))
        });
        Some(Self { rows: timed.collect::<Option<_>>()? })
    }

    pub fn followed_by(mut self, more: Self) -> Self {
        self.rows.extend(more.rows.into_iter().take(MOST_ROWS - self.rows.len()));
        self
    }

    /// Nothing, for a single window. `total` is the number of rows, charted or not.
    pub fn render(&self, fields: &Fields, total: u64) -> String {
        let Some(axis) = TimeAxis::of(&self.rows) else { return String::new() };
        let (first_figure, lines) = self.lines(fields);
        let mut html = String::new();
        for column in (first_figure..fields.len()).take(MOST_FIGURES) {
            let name = escaped(fields[column].name.as_bytes());
            let leaders = leaders(&lines, column);
            html += &format!("<figure><figcaption>{name}</figcaption>\n");
            html += &drawing(&name, &axis, &leaders);
            if first_figure > 1 {
                html += &legend(&leaders, lines.len());
            }
            html += "</figure>\n";
        }
        if total > self.rows.len() as u64 {
            html += &note(&format!("Only the first {} rows are charted.", self.rows.len()));
        }
        html
    }

    /// Where the figures begin, and the rows by the key that lies before them. A key may be a
    /// number too, which shows in that the rows of a window differ only there.
    fn lines(&self, fields: &Fields) -> (usize, Lines<'_>) {
        let last_key = fields.iter().rposition(|field| !is_figure(field));
        let mut first_figure = last_key.unwrap_or(0) + 1;
        loop {
            let (mut lines, mut is_unique) = (Lines::new(), true);
            for (time, row) in &self.rows {
                let line = lines.entry(&row[1..first_figure]).or_default();
                is_unique &= line.insert(*time, row).is_none();
            }
            if is_unique || first_figure + 1 >= fields.len() {
                return (first_figure, lines);
            }
            first_figure += 1;
        }
    }
}

struct TimeAxis<'a> {
    /// The first and the last window, with their labels.
    ends: [(i64, &'a str); 2],
    /// The least time between two windows.
    step: i64,
}

impl<'a> TimeAxis<'a> {
    fn of(rows: &'a [(i64, Vec<String>)]) -> Option<Self> {
        let times = BTreeSet::from_iter(rows.iter().map(|(time, row)| (*time, &*row[0])));
        let steps = times.iter().zip(times.iter().skip(1)).map(|(a, b)| b.0 - a.0);
        let step = steps.filter(|&step| step > 0).min()?;
        Some(Self { ends: [*times.first()?, *times.last()?], step })
    }

    fn x(&self, time: i64) -> i64 {
        let [(first, _), (last, _)] = self.ends;
        (WIDTH * (time - first) as f64 / (last - first) as f64).round() as i64
    }

    /// Whether no window is missing between the two. Months and local days differ in length.
    fn are_neighbours(&self, earlier: i64, later: i64) -> bool {
        later - earlier < self.step + self.step / 2 + 1
    }
}

struct Series {
    label: String,
    points: Vec<(i64, f64)>,
}

/// The keys with the greatest sums in a column, as many as there are colours.
fn leaders(lines: &Lines, column: usize) -> Vec<Series> {
    let number = |row: &[String]| row[column].parse::<f64>().ok().filter(|value| value.is_finite());
    let mut all = Vec::from_iter(lines.iter().map(|(key, rows)| {
        let points =
            Vec::from_iter(rows.iter().filter_map(|(time, row)| Some((*time, number(row)?))));
        let weight: f64 = points.iter().map(|(_, value)| value.abs()).sum();
        (weight, Series { label: key.join(", "), points })
    }));
    all.sort_by(|a, b| b.0.total_cmp(&a.0));
    all.into_iter().take(COLOURS.len()).map(|(_, series)| series).collect()
}

fn drawing(name: &str, axis: &TimeAxis, leaders: &[Series]) -> String {
    let values = leaders.iter().flat_map(|series| &series.points).map(|(_, value)| *value);
    let marks = ValueAxis::of(values);
    let mut svg = format!(
        "<svg width=\"100%\" height=\"{}\" role=\"img\" aria-label=\"{name} over time\">\n",
        HEIGHT + 2.0 * MARGIN
    );
    // The labels are drawn last, so that no line crosses them out.
    let mut labels = String::new();
    for (value, label) in marks.ticks() {
        let y = MARGIN + marks.y(value);
        svg += &format!("<line x2=\"100%\" y1=\"{y:.0}\" y2=\"{y:.0}\" stroke=\"#d9dee3\"/>");
        labels += &format!("<text y=\"{:.0}\">{label}</text>", y - 4.0);
    }
    svg += &format!(
        "\n<svg y=\"{MARGIN}\" width=\"100%\" height=\"{HEIGHT}\" viewBox=\"0 0 {WIDTH} {HEIGHT}\" \
         preserveAspectRatio=\"none\" fill=\"none\" stroke-linecap=\"round\" stroke-linejoin=\"round\">\n"
    );
    for (series, colour) in leaders.iter().zip(COLOURS).rev() {
        let (line, dots) = paths(axis, &marks, &series.points);
        for (path, width) in [(line, 2), (dots, 6)].iter().filter(|(path, _)| !path.is_empty()) {
            svg += &format!(
                "<path stroke=\"{colour}\" stroke-width=\"{width}\" \
                 vector-effect=\"non-scaling-stroke\" d=\"{path}\"/>\n"
            );
        }
    }
    // With their offsets, the two would meet on a narrow screen.
    let [first, last] =
        axis.ends.map(|(_, time)| time.get(.."2026-01-01T00:00:00".len()).unwrap_or(time));
    let y = HEIGHT + 2.0 * MARGIN - 3.0;
    svg + &format!(
        "</svg>\n{labels}\n<text y=\"{y}\">{first}</text>\
         <text x=\"100%\" y=\"{y}\" text-anchor=\"end\">{last}</text>\n</svg>\n"
    )
}

/// The line through the points, which is broken where a window has no row, and dots for those that
/// stand alone. Points at one place on the axis give their highest and lowest, so a spike shows.
fn paths(axis: &TimeAxis, marks: &ValueAxis, points: &[(i64, f64)]) -> (String, String) {
    let (mut line, mut dots) = (String::new(), String::new());
    let is_joined = |a: &(i64, f64), b: &(i64, f64)| {
        axis.are_neighbours(a.0, b.0) || axis.x(b.0) - axis.x(a.0) <= 1
    };
    for run in points.chunk_by(is_joined) {
        let mut corners = Vec::new();
        for together in run.chunk_by(|a, b| axis.x(a.0) == axis.x(b.0)) {
            let heights = together.iter().map(|(_, value)| marks.y(*value).round() as i64);
            let ends = heights.clone().min().into_iter().chain(heights.max());
            corners.extend(ends.map(|y| format!("{} {y}", axis.x(together[0].0))));
        }
        corners.dedup();
        match &corners[..] {
            [alone] => dots += &format!("M{alone}h.01"),
            _ => line += &format!("M{}", corners.join(" ")),
        }
    }
    (line, dots)
}

/// Round numbers that span the values and zero.
struct ValueAxis {
    step: f64,
    /// In steps.
    lowest: f64,
    highest: f64,
}

impl ValueAxis {
    fn of(values: impl Iterator<Item = f64>) -> Self {
        let (low, high) =
            values.fold((0.0, 0.0), |(low, high), value| (value.min(low), value.max(high)));
        let least_step = if high > low { high / 5.0 - low / 5.0 } else { 1.0 };
        let power = 10_f64.powf(least_step.log10().floor());
        let mut steps = [1.0, 2.0, 5.0].into_iter().map(|times| times * power);
        let step = steps.find(|&step| step >= least_step).unwrap_or(10.0 * power);
        let lowest = (low / step).floor();
        Self { step, lowest, highest: (high / step).ceil().max(lowest + 1.0) }
    }

    fn y(&self, value: f64) -> f64 {
        HEIGHT * (self.highest - value / self.step) / (self.highest - self.lowest)
    }

    fn ticks(&self) -> impl Iterator<Item = (f64, String)> {
        let decimals = (-self.step.log10().floor()).clamp(0.0, 20.0) as usize;
        (self.lowest as i8..=self.highest as i8).map(move |steps| {
            let value = f64::from(steps) * self.step;
            let label = match decimals {
                0 if value < 0.0 => format!("-{}", grouped(&format!("{:.0}", -value))),
                0 => grouped(&format!("{value:.0}")),
                _ => format!("{value:.decimals$}"),
            };
            (value, label)
        })
    }
}

fn legend(leaders: &[Series], keys: usize) -> String {
    let mut html = "<p class=\"legend\">".to_owned();
    for (Series { label, .. }, colour) in leaders.iter().zip(COLOURS) {
        html += &format!("<span><b style=\"color:{colour}\">●</b> <bdi>{label}</bdi></span> ");
    }
    if keys > leaders.len() {
        html +=
            &format!("<span class=\"note\">and {} more, not drawn</span>", keys - leaders.len());
    }
    html + "</p>\n"
}
