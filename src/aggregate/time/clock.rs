//! Where a row's time comes from.

use std::str::FromStr;
use std::time::Duration;

use jiff::Timestamp;
use jiff::tz::TimeZone;

use crate::value::time::TimeFormat;
use crate::value::{Notation, Unreadable, quantity};

#[derive(Clone, Debug)]
pub enum Clock {
    /// The moment at which it is read.
    Arrival,
    Event {
        field: String,
        format: TimeFormat,
        lag: Option<Lag>,
    },
}

/// How long a window stays open after its end.
#[derive(Clone, Copy, Debug)]
pub enum Lag {
    /// In the rows' own time.
    For(Duration),
    UntilInputEnds,
}

impl FromStr for Lag {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        if text == "end" {
            return Ok(Self::UntilInputEnds);
        }
        let lag = quantity::duration(text).map(Self::For);
        lag.map_err(|_| "write a duration as 500ms, 5s, 1m, 2h or 1d; or `end`")
    }
}

impl Clock {
    /// The field that holds a row's time, or `None` if the time is not in the row.
    pub fn field(&self) -> Option<&str> {
        if let Self::Event { field, .. } = self { Some(field) } else { None }
    }

    /// The time in a cell. One with no offset is in `zone`.
    pub(super) fn read(
        &self,
        value: &[u8],
        notation: &Notation,
        zone: &TimeZone,
    ) -> Result<i64, (Unreadable, String)> {
        let Self::Event { field, format, .. } = self else { return Ok(now()) };
        let remedy = |format: &str| format!("--time-format {format}");
        match format.read(value, notation, zone) {
            Ok(time) => Ok(time.as_nanosecond().div_euclid(1_000_000) as i64),
            Err(why) => Err((why, format.complaint((field, notation), value, why, remedy))),
        }
    }
}

pub(super) fn now() -> i64 {
    Timestamp::now().as_millisecond()
}
