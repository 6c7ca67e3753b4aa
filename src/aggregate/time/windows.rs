//! Windows, and the panes that they are made of.
//!
//! Rows are added to panes, the longest stretches that no window's edge falls within. A window is
//! the merge of its panes, so a row is added once however many sliding windows it is in.

use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::ops::Range;
use std::str::FromStr;
use std::sync::Arc;
use std::time::Duration;

use jiff::tz::TimeZone;

use super::book::WindowBook;
use super::clock::{Clock, Lag, now};
use super::frontier::{Frontier, WindowHold};
use super::timeline::{Calendar, DAY, MONTH, Timeline, WEEK};
use super::window_set::WindowSet;
use crate::base::{BadRow, Cause};
use crate::tuple::{Flow, Rows, Shape};
use crate::value::{Unreadable, quantity};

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

impl WindowLength {
    /// As a user would write it, for messages.
    pub fn as_typed(self) -> String {
        let typed = |millis: i64| {
            let units = [("d", DAY), ("h", 3_600_000), ("m", 60_000), ("s", 1000)];
            let whole = units.into_iter().find(|(_, length)| millis % length == 0);
            let (unit, length) = whole.unwrap_or(("ms", 1));
            format!("{}{unit}", millis / length)
        };
        match self.to_string() {
            stored if !stored.contains('/') => stored,
            _ if self.size == self.slide => typed(self.size),
            _ => format!("{}/{}", typed(self.size), typed(self.slide)),
        }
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
    /// What `--forget` says.
    pub forget: Option<Duration>,
    /// Whether files may be taken back, so that any window may change and none is forgotten.
    pub are_kept_by_a_ledger: bool,
    pub(in crate::aggregate) timeline: Timeline,
}

/// A batch's rows by pane, and those that have none.
#[derive(Default)]
pub struct PlacedRows {
    pub panes: BTreeMap<i64, Vec<usize>>,
    /// Those for a window that takes no more rows.
    pub refused: Vec<BadRow>,
    pub bad: Vec<BadRow>,
    /// The latest time that can be believed.
    pub latest: Option<i64>,
    /// Keeps the windows of `panes` from closing, and from being forgotten.
    pub hold: Option<WindowHold>,
}

impl Windows {
    /// Windows with no time set for forgetting them, and no ledger to keep them.
    pub fn new(length: WindowLength, clock: Clock, zone: Option<TimeZone>) -> Self {
        let WindowLength { size, slide, calendar } = length;
        let timeline = Timeline { calendar, zone };
        Self { size, slide, clock, forget: None, are_kept_by_a_ledger: false, timeline }
    }

    /// How long a closed window is kept after it was last written.
    pub fn time_to_forget(&self) -> Duration {
        let usual = match self.clock {
            // No row is ever late for the moment at which it is read.
            Clock::Arrival if !self.are_kept_by_a_ledger => 0,
            _ => WEEK.max(100 * self.size),
        };
        self.forget.unwrap_or(Duration::from_millis(usual as u64))
    }

    /// Whether a window takes no more rows once it has closed.
    pub fn are_final(&self) -> bool {
        self.time_to_forget().is_zero()
    }

    /// Whether a run on this input closes the windows that its time passes.
    pub fn may_close(&self, input: &Shape) -> bool {
        match self.clock {
            Clock::Arrival => true,
            Clock::Event { lag: Some(Lag::UntilInputEnds), .. } => false,
            // Finite input may come in any order, and so may the next run's, unless the user knows better.
            Clock::Event { lag, .. } => {
                input.flow != Flow::Finite
                    || self.forget.is_some()
                    || (input.source.ordered && lag.is_some())
            }
        }
    }

    /// Whether none is written before the input ends, so that a run writes none twice.
    pub fn wait_for_the_end(&self, flow: Flow) -> bool {
        flow == Flow::Finite || self.lag_until_the_end()
    }

    /// Whether `--lag end` is given.
    pub fn lag_until_the_end(&self) -> bool {
        matches!(self.clock, Clock::Event { lag: Some(Lag::UntilInputEnds), .. })
    }

    pub fn pane_length(&self) -> i64 {
        let (mut a, mut b) = (self.size, self.slide);
        while b != 0 {
            (a, b) = (b, a % b);
        }
        a
    }

    /// The numbers of the windows that `position` is in.
    pub fn at(&self, position: i64) -> Range<i64> {
        (position - self.size).div_euclid(self.slide) + 1..position.div_euclid(self.slide) + 1
    }

    pub fn start(&self, number: i64) -> i64 {
        number.saturating_mul(self.slide)
    }

    /// The positions that are in these windows and in no other.
    pub fn only_in(&self, numbers: Range<i64>) -> Range<i64> {
        self.start(numbers.start - 1).saturating_add(self.size)..self.start(numbers.end)
    }

    pub fn now(&self) -> i64 {
        self.timeline.position(now())
    }

    /// Sorts rows into panes, by the times in `column` or else by the clock. A row is refused if any
    /// of its windows is, so each row is either in all its windows or reported.
    pub fn place(
        &self,
        rows: &Rows,
        column: Option<usize>,
        frontier: &Arc<Frontier>,
    ) -> Result<PlacedRows, Cause> {
        let placed = column.map(|column| self.by_pane(rows, column));
        let mut placed = placed.transpose()?.unwrap_or_default();
        let mut too_late = Vec::new();
        placed.hold = Some(frontier.hold(|open_from, refused| {
            if column.is_none() && !rows.is_empty() {
                let now = self.now().max(self.only_in(open_from..open_from).start);
                let pane = now - now.rem_euclid(self.pane_length());
                placed.panes.insert(pane, (0..rows.len()).collect());
            }
            let mut windows = WindowSet::default();
            placed.panes.retain(|&pane, picked| {
                let gone = refused.first_in(self.at(pane));
                match gone {
                    Some(number) => too_late.push((number, std::mem::take(picked))),
                    None => windows.insert(self.at(pane)),
                }
                gone.is_none()
            });
            windows.coarsen(WindowBook::MOST_RANGES);
            windows
        }));
        for (number, picked) in too_late {
            let cause = format!(
                "the window at {} is closed and forgotten (--forget says how long one is kept for \
                 late rows)",
                self.timeline.label(self.start(number))
            );
            placed.refused.extend(picked.into_iter().map(|row| rows.bad(row, cause.clone())));
        }
        Ok(placed)
    }

    fn by_pane(&self, rows: &Rows, column: usize) -> Result<PlacedRows, Cause> {
        let (mut placed, length) = (PlacedRows::default(), self.pane_length());
        let zone = self.timeline.zone.clone().unwrap_or(TimeZone::UTC);
        // A mistyped year must not close every window before it.
        let believable = now() + DAY;
        // Neighbours often have the same time, which is then read once.
        let mut start = 0;
        while start < rows.len() {
            let value = rows.value(start, column);
            let end = (start + 1..rows.len()).find(|&row| rows.value(row, column) != value);
            let run = start..end.unwrap_or(rows.len());
            start = run.end;
            let notation = rows.row(run.start)[column].notation(&rows.fields[column].notation);
            match self.clock.read(value, &notation, &zone) {
                Ok(time) => {
                    placed.latest =
                        placed.latest.max(Some(time).filter(|time| *time <= believable));
                    let position = self.timeline.position(time);
                    placed
                        .panes
                        .entry(position - position.rem_euclid(length))
                        .or_default()
                        .extend(run);
                }
                Err((Unreadable::InDoubt, cause)) => {
                    return Err(Cause::bad(cause).at(rows.place(run.start)));
                }
                Err((_, cause)) => placed.bad.extend(run.map(|row| rows.bad(row, cause.clone()))),
            }
        }
        Ok(placed)
    }
}
