//! A row's time, in milliseconds since the epoch.

use std::time::Duration;

use jiff::Timestamp;
use jiff::fmt::strtime;
use jiff::tz::TimeZone;

use crate::tuple::excerpt;
use crate::tuple::number::Decimal;

/// Where a row's time comes from.
#[derive(Clone, Debug)]
pub enum Clock {
    /// The moment at which it is read.
    Arrival,
    Event {
        field: String,
        format: Option<String>,
        lag: Duration,
    },
}

impl Clock {
    /// Refuses a format by which no time could be read, such as one without a year.
    pub fn format(format: &str) -> Result<String, String> {
        let sample = jiff::civil::datetime(2021, 11, 23, 22, 45, 56, 123_456_789)
            .to_zoned_datetime(TimeZone::UTC);
        let written = sample.and_then(|sample| strtime::format(format, &sample));
        let read = written.and_then(|text| by_format(format, text.as_bytes()));
        read.map(|_| format.to_owned()).map_err(|error| error.to_string())
    }

    pub(super) fn read(&self, value: &[u8]) -> Result<i64, String> {
        let Self::Event { field, format, .. } = self else { return Ok(now()) };
        let time = match (format, Decimal::parse(value)) {
            (Some(format), _) => by_format(format, value).ok(),
            (None, Some(seconds)) => seconds
                .times(&Decimal::from(1000))
                .floor()
                .and_then(|time| Timestamp::from_millisecond(time).ok()),
            (None, None) => str::from_utf8(value).ok().and_then(|text| text.parse().ok()),
        };
        time.map(|time| time.as_nanosecond().div_euclid(1_000_000) as i64).ok_or_else(|| {
            let expected = format.as_ref().map_or(
                "epoch seconds or RFC 3339 with an offset (--time-format reads others)".to_owned(),
                |format| format!("a time like {format}"),
            );
            format!("`{field}` is {}, which is not {expected}", excerpt(value))
        })
    }
}

fn by_format(format: &str, value: &[u8]) -> Result<Timestamp, jiff::Error> {
    let parts = strtime::parse(format, value)?;
    parts.to_timestamp().or_else(|_| {
        let zone = parts.iana_time_zone().map_or(Ok(TimeZone::UTC), TimeZone::get)?;
        zone.to_timestamp(parts.to_datetime()?)
    })
}

pub(super) fn now() -> i64 {
    Timestamp::now().as_millisecond()
}
