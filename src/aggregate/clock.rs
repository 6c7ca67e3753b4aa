//! A row's time, in milliseconds since the epoch.

use std::time::Duration;

use jiff::Timestamp;
use jiff::tz::TimeZone;

use crate::tuple::time::TimeFormat;

/// Where a row's time comes from.
#[derive(Clone, Debug)]
pub enum Clock {
    /// The moment at which it is read.
    Arrival,
    Event {
        field: String,
        format: Option<TimeFormat>,
        lag: Duration,
    },
}

impl Clock {
    pub(super) fn read(&self, value: &[u8]) -> Result<i64, String> {
        let Self::Event { field, format, .. } = self else { return Ok(now()) };
        let format = format.as_ref().unwrap_or(&TimeFormat::Usual);
        match format.read(value, &TimeZone::UTC) {
            Some(time) => Ok(time.as_nanosecond().div_euclid(1_000_000) as i64),
            None => Err(format.complaint(field, value, "--time-format")),
        }
    }
}

pub(super) fn now() -> i64 {
    Timestamp::now().as_millisecond()
}
