//! Windows, and the panes that they are made of.
//!
//! Rows are added to panes, the longest stretches that no window's edge falls within. A window is
//! the merge of its panes, so a row is added once however many sliding windows it is in.

use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::str::FromStr;
use std::sync::Arc;

use jiff::tz::TimeZone;

use super::clock::{Clock, now};
use super::frontier::{Frontier, WindowHold};
use super::timeline::{Calendar, MONTH, Timeline, WEEK};
use crate::base::BadRow;
use crate::tuple::Rows;
use crate::value::quantity;

/// What `--window` says. Its text form is part of the state format.
#[derive(Clone, Copy, Debug)]
pub struct WindowLength {
    size: i64,
    /// No longer than `size`.
    slide: i64,
    calendar: Calendar,
}

const CALENDAR_UNITS: [(&str, i64, Calendar); 2] =
    [("w", WEEK, Calendar::Weeks), ("mo", MONTH, Calendar::Months)];

impl FromStr for WindowLength {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        for (unit, length, calendar) in CALENDAR_UNITS {
            if text.contains('/') && text.split('/').any(|part| part.ends_with(unit)) {
                return Err("weeks and months do not slide; 7d/1d is a week that slides by a day");
            }
            if let Some(count) = text.strip_suffix(unit) {
                let count = count.parse::<i64>().ok().filter(|count| (1..=1200).contains(count));
                let size =
                    length * count.ok_or("write whole weeks or months, such as 1w or 3mo")?;
                return Ok(Self { size, slide: size, calendar });
            }
        }
        let (size, slide) = text.split_once('/').unwrap_or((text, text));
        let millis = |text| quantity::period(text).map(|period| period.as_millis() as i64);
        let (size, slide) = (millis(size)?, millis(slide)?);
        if slide > size {
            return Err("a window cannot slide by more than its size");
        }
        Ok(Self { size, slide, calendar: Calendar::for_length(size) })
    }
}

impl Display for WindowLength {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match CALENDAR_UNITS.iter().find(|(.., calendar)| *calendar == self.calendar) {
            Some((unit, length, _)) => write!(f, "{}{unit}", self.size / length),
            None => write!(f, "{}ms/{}ms", self.size, self.slide),
        }
    }
}

/// The windows of an aggregate. Their starts and ends are positions on its timeline.
#[derive(Clone, Debug)]
pub struct Windows {
    pub size: i64,
    pub slide: i64,
    pub clock: Clock,
    pub(in crate::aggregate) timeline: Timeline,
}

/// A batch's rows by pane, and those that have none.
#[derive(Default)]
pub struct PlacedRows {
    pub panes: BTreeMap<i64, Vec<usize>>,
    pub late: Vec<BadRow>,
    pub bad: Vec<BadRow>,
    pub latest: Option<i64>,
    /// Keeps the windows of `panes` open.
    pub hold: Option<WindowHold>,
}

impl Windows {
    pub fn new(length: WindowLength, clock: Clock, zone: Option<TimeZone>) -> Self {
        let WindowLength { size, slide, calendar } = length;
        Self { size, slide, clock, timeline: Timeline { calendar, zone } }
    }

    pub fn pane_length(&self) -> i64 {
        let (mut a, mut b) = (self.size, self.slide);
        while b != 0 {
            (a, b) = (b, a % b);
        }
        a
    }

    /// The start of the first window that ends after `position`.
    pub fn first_ending_after(&self, position: i64) -> i64 {
        ((position - self.size).div_euclid(self.slide) + 1) * self.slide
    }

    pub fn now(&self) -> i64 {
        self.timeline.position(now())
    }

    /// Sorts rows into panes, by the times in `column` or else by the clock. A row is late if any
    /// window that it belongs in has closed, so each row is either in all its windows or reported.
    pub fn place(
        &self,
        rows: &Rows,
        column: Option<usize>,
        frontier: &Arc<Frontier>,
    ) -> PlacedRows {
        let mut placed = column.map(|column| self.by_pane(rows, column)).unwrap_or_default();
        let mut late = BTreeMap::new();
        placed.hold = frontier.hold(|closed| {
            let first_open = self.first_ending_after(closed) - self.slide + self.size;
            if column.is_none() && !rows.is_empty() {
                let now = self.now().max(first_open);
                let pane = now - now.rem_euclid(self.pane_length());
                placed.panes.insert(pane, (0..rows.len()).collect());
            }
            let open = placed.panes.split_off(&first_open);
            late = std::mem::replace(&mut placed.panes, open);
            placed.panes.keys().next().map(|&pane| self.first_ending_after(pane) + self.size)
        });
        for (pane, picked) in late {
            let cause = format!(
                "the window at {} has closed; a longer --lag keeps windows open, and --lag end \
                 until the input ends",
                self.timeline.label(self.first_ending_after(pane))
            );
            placed.late.extend(picked.into_iter().map(|row| rows.bad(row, cause.clone())));
        }
        placed
    }

    fn by_pane(&self, rows: &Rows, column: usize) -> PlacedRows {
        let (mut placed, length) = (PlacedRows::default(), self.pane_length());
        let zone = self.timeline.zone.clone().unwrap_or(TimeZone::UTC);
        // Neighbours often have the same time, which is then read once.
        let mut start = 0;
        while start < rows.len() {
            let value = rows.value(start, column);
            let end = (start + 1..rows.len()).find(|&row| rows.value(row, column) != value);
            let run = start..end.unwrap_or(rows.len());
            start = run.end;
            match self.clock.read(value, &zone) {
                Ok(time) => {
                    placed.latest = placed.latest.max(Some(time));
                    let position = self.timeline.position(time);
                    placed
                        .panes
                        .entry(position - position.rem_euclid(length))
                        .or_default()
                        .extend(run);
                }
                Err(cause) => placed.bad.extend(run.map(|row| rows.bad(row, cause.clone()))),
            }
        }
        placed
    }
}
