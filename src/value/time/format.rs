//! A cell as a moment, by the usual spellings or by a format that the user gives.

use std::str::FromStr;

use jiff::civil::{Date, Time};
use jiff::fmt::strtime::{self, BrokenDownTime};
use jiff::fmt::temporal::Pieces;
use jiff::tz::{Offset, TimeZone};
use jiff::{SignedDuration, Timestamp};

use super::epoch::{from_seconds, since_epoch};
use super::written::WrittenTime;
use crate::base::excerpt;
use crate::value::Unreadable;
use crate::value::notation::Notation;
use crate::value::number::{Decimal, Rounding, is_integer};

/// The formats that count from the epoch, each with the nanoseconds in its unit.
const EPOCHS: [(&str, i64); 3] = [("epoch-ms", 1_000_000), ("epoch-us", 1000), ("epoch-ns", 1)];

/// How times are written. It is parsed from the text of `--time-format`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum TimeFormat {
    /// Epoch seconds, or a date in any spelling, with or without a time of day and a zone.
    #[default]
    Usual,
    /// A count since the epoch, of units of this many nanoseconds.
    Epoch(i64),
    /// A spreadsheet's count of days, in the caller's zone.
    Excel,
    /// A strftime format.
    Pattern(String),
}

impl FromStr for TimeFormat {
    type Err = String;

    /// Refuses a format by which no time could be read, such as one without a date.
    fn from_str(format: &str) -> Result<Self, String> {
        if let Some(&(_, unit)) = EPOCHS.iter().find(|(name, _)| *name == format) {
            return Ok(Self::Epoch(unit));
        }
        if format == "excel" {
            return Ok(Self::Excel);
        }
        if !format.contains('%') {
            return Err("give a strftime format, such as '%d/%m/%Y %H:%M', or excel, epoch-ms, \
                        epoch-us or epoch-ns"
                .to_owned());
        }
        let sample = jiff::civil::datetime(2021, 11, 23, 22, 45, 56, 123_456_789)
            .to_zoned_datetime(TimeZone::UTC);
        let written = sample.and_then(|sample| strtime::format(format, &sample));
        let read = written.and_then(|text| by_pattern(format, text.as_bytes(), &TimeZone::UTC));
        read.map(|_| Self::Pattern(format.to_owned())).map_err(|error| error.to_string())
    }
}

impl TimeFormat {
    /// The time that `value` stands for, in `zone` unless it says otherwise.
    pub fn read(
        &self,
        value: &[u8],
        notation: &Notation,
        zone: &TimeZone,
    ) -> Result<Timestamp, Unreadable> {
        let count = || match value.iter().all(u8::is_ascii_digit) {
            true => Decimal::parse(value).ok_or(Unreadable::Other),
            false => Ok(notation.number(value)?.ok_or(Unreadable::Other)?.value),
        };
        let time = match self {
            Self::Usual if !notation.counts_seconds && is_date_or_seconds(value) => {
                return Err(Unreadable::InDoubt);
            }
            Self::Usual => match Decimal::parse(value) {
                Some(seconds) => from_seconds(&seconds),
                None => match iso_8601(value, zone).ok_or_else(|| WrittenTime::expected(value)) {
                    Ok(time) => Some(time),
                    Err(Some(written)) => return written.timestamp(notation.dates, zone),
                    Err(None) => from_seconds(&count()?),
                },
            },
            Self::Epoch(unit) => since_epoch(&count()?, *unit),
            Self::Excel => since_1900(&count()?, zone),
            Self::Pattern(format) => {
                by_pattern(format, value, zone).ok().filter(|_| !lacks_century(format, value))
            }
        };
        time.ok_or(Unreadable::Other)
    }

    /// Says why `field` could not be read. `remedy` is how its user gives a format.
    pub fn complaint(
        &self,
        (field, notation): (&str, &Notation),
        value: &[u8],
        why: Unreadable,
        remedy: impl Fn(&str) -> String,
    ) -> String {
        let shown = excerpt(value);
        let expected = match self {
            Self::Usual if is_date_or_seconds(value) => {
                let date = remedy(if is_compact_date(value) { "%Y%m%d" } else { "excel" });
                return format!(
                    "`{field}` is {shown}, which may be a date or epoch seconds; give {date} for a \
                     date, or {} for seconds",
                    remedy("%s")
                );
            }
            _ if why != Unreadable::Other => {
                return notation.complaint(field, value, why, "a time");
            }
            Self::Usual => {
                let format = match value.len() {
                    _ if !is_integer(value) => "FORMAT",
                    ..=13 => "epoch-ms",
                    14 => "%Y%m%d%H%M%S",
                    15..=17 => "epoch-us",
                    _ => "epoch-ns",
                };
                format!("epoch seconds or a date such as 2026-02-26 (give {})", remedy(format))
            }
            Self::Excel => "a spreadsheet's number for a day since March 1900".to_owned(),
            Self::Pattern(format) if lacks_century(format, value) => {
                format!("a time like {format} (%y reads a year of two digits)")
            }
            Self::Epoch(_) => "a time counted from the epoch in that unit".to_owned(),
            Self::Pattern(format) => format!("a time like {format}"),
        };
        format!("`{field}` is {shown}, which is not {expected}")
    }
}

/// Spreadsheets count a 29 February 1900, so their numbers agree with the calendar only after it.
fn since_1900(days: &Decimal, zone: &TimeZone) -> Option<Timestamp> {
    const DAY: i64 = 86_400_000;
    // A double holds the time of day only to about a microsecond.
    let millis = days.times(&DAY.into()).round(0, Rounding::Nearest).floor()?;
    let millis = SignedDuration::from_millis(Some(millis).filter(|&millis| millis >= 61 * DAY)?);
    zone.to_timestamp(jiff::civil::datetime(1899, 12, 30, 0, 0, 0, 0).checked_add(millis).ok()?)
        .ok()
}

/// Whether `%Y` would take `26` for the year 26.
fn lacks_century(format: &str, value: &[u8]) -> bool {
    let mut numbers = value.split(|byte| !byte.is_ascii_digit());
    (format.contains("%Y") || format.contains("%F"))
        && !numbers.any(|digits| digits.len() >= 4 && digits[0] != b'0')
        && strtime::parse(format, value)
            .is_ok_and(|parts| parts.year().is_some_and(|year| year < 100))
}

fn iso_8601(value: &[u8], zone: &TimeZone) -> Option<Timestamp> {
    let pieces = Pieces::parse(value).ok()?;
    let local = pieces.date().to_datetime(pieces.time().unwrap_or(Time::midnight()));
    match pieces.to_numeric_offset() {
        Some(offset) => offset.to_timestamp(local).ok(),
        None => pieces.to_time_zone().ok()?.as_ref().unwrap_or(zone).to_timestamp(local).ok(),
    }
}

fn by_pattern(format: &str, value: &[u8], zone: &TimeZone) -> Result<Timestamp, jiff::Error> {
    let mut parts = strtime::parse(format, value)?;
    match (parts.year(), parts.month(), parts.day(), parts.hour()) {
        (None, Some(_), Some(_), _) => return in_latest_year(parts, zone, Timestamp::now()),
        (Some(_), Some(_), None, None) if parts.weekday().is_none() => parts.set_day(Some(1))?,
        _ => {}
    }
    resolve(&parts, zone)
}

fn resolve(parts: &BrokenDownTime, zone: &TimeZone) -> Result<Timestamp, jiff::Error> {
    if parts.offset().is_some() || parts.timestamp().is_some() {
        return parts.to_timestamp();
    }
    match parts.iana_time_zone() {
        Some(name) => TimeZone::get(name)?.to_timestamp(parts.to_datetime()?),
        None => zone.to_timestamp(parts.to_datetime()?),
    }
}

/// The latest such time that is not in the future anywhere on Earth. A log that is written in the
/// east and read as UTC would otherwise have its last hours put a year back.
fn in_latest_year(
    mut parts: BrokenDownTime,
    zone: &TimeZone,
    now: Timestamp,
) -> Result<Timestamp, jiff::Error> {
    /// 29 February falls on the same weekday again within this many years.
    const CYCLE: i16 = 28;
    const FARTHEST_EAST: i64 = 14 * 3600;
    let limit = Timestamp::from_second(now.as_second() + FARTHEST_EAST)?;
    let latest = Offset::MAX.to_datetime(limit).year();
    for year in (latest - CYCLE..=latest).rev() {
        parts.set_year(Some(year))?;
        if let Some(time) = resolve(&parts, zone).ok().filter(|&time| time <= limit) {
            return Ok(time);
        }
    }
    resolve(&parts, zone)
}

/// Whether a value could be a date as well as a count of seconds.
pub fn is_date_or_seconds(value: &[u8]) -> bool {
    is_compact_date(value) || is_day_number(value)
}

/// The seconds of a duration such as `36:00:00`, `1h 30m` or `PT90S`.
pub fn duration(value: &[u8]) -> Option<Decimal> {
    let span: jiff::Span = str::from_utf8(value).ok()?.parse().ok()?;
    let duration = span.to_duration(jiff::SpanRelativeTo::days_are_24_hours()).ok()?;
    Some(Decimal::new(duration.as_nanos(), 9))
}

/// Whether a value is both a date, such as 20240301, and a count of seconds that ends in 1970.
fn is_compact_date(value: &[u8]) -> bool {
    value.len() == 8
        && value.iter().all(u8::is_ascii_digit)
        && Date::strptime("%Y%m%d", value).is_ok_and(|date| (1900..=2099).contains(&date.year()))
}

/// Whether a value is both a spreadsheet's number for a day of 1954 to 2064, and a count of seconds.
fn is_day_number(value: &[u8]) -> bool {
    matches!(value, [b'2'..=b'5', _, _, _, _] | [b'2'..=b'5', _, _, _, _, b'.' | b',', ..])
        && value[..5].iter().all(u8::is_ascii_digit)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::value::time::epoch::SECOND;
    use proptest::prelude::*;

    fn read(format: &str, value: &str) -> Option<String> {
        let format = if format.is_empty() { TimeFormat::Usual } else { format.parse().unwrap() };
        let zone = TimeZone::fixed(jiff::tz::offset(2));
        format.read(value.as_bytes(), &Notation::default(), &zone).ok().map(|time| time.to_string())
    }

    #[test]
    fn the_zone_applies_only_to_times_without_an_offset() {
        for (format, value, expected) in [
            ("", "2026-02-26", "2026-02-25T22:00:00Z"),
            ("", "2026-02-26 10:30:00.5", "2026-02-26T08:30:00.5Z"),
            ("", "2026-02-26T10:30:00-01:00", "2026-02-26T11:30:00Z"),
            ("", "-0.25", "1969-12-31T23:59:59.75Z"),
            ("", "1.5e3", "1970-01-01T00:25:00Z"),
            ("epoch-ms", "1500.5", "1970-01-01T00:00:01.5005Z"),
            ("epoch-us", "-1", "1969-12-31T23:59:59.999999Z"),
            ("epoch-ns", "1772064000000000001", "2026-02-26T00:00:00.000000001Z"),
            ("%s", "20240301", "1970-08-23T06:18:21Z"),
            ("%Y-%m", "2026-02", "2026-01-31T22:00:00Z"),
            ("%d/%b/%Y:%T %z", "26/Feb/2026:10:30:00 +0000", "2026-02-26T10:30:00Z"),
        ] {
            assert_eq!(read(format, value).as_deref(), Some(expected), "{value}");
        }
        for value in ["", ".", "2026-02-30", "1772064000000", "10:30", "01/02/2026"] {
            assert_eq!(read("", value), None, "{value}");
        }
    }

    #[test]
    fn a_missing_year_is_the_latest_that_is_not_in_the_future() {
        let now = "2026-12-31T20:00:00Z".parse().unwrap();
        for (value, year) in [
            ("Dec 31 19", "2026"),
            ("Jan 1 05", "2027"),
            ("Jan 2 05", "2026"),
            ("Feb 29 00", "2024"),
        ] {
            let parts = strtime::parse("%b %d %H", value).unwrap();
            let time = in_latest_year(parts, &TimeZone::UTC, now).unwrap().to_string();
            assert!(time.starts_with(year), "{value}: {time}");
        }
    }

    #[test]
    fn only_real_dates_of_two_centuries_are_compact_dates() {
        let values = ["19000101", "20991231", "18991231", "21000101", "20240230", "2024031"];
        let found = values.map(|value| is_compact_date(value.as_bytes()));
        assert_eq!(found, [true, true, false, false, false, false]);
    }

    proptest! {
        #![proptest_config(crate::seeded(1000))]

        #[test]
        fn short_counts_agree_with_exact_arithmetic(
            value in "[0-9]{0,20}(\\.[0-9]{0,12})?",
            unit in prop::sample::select(vec![1, 1000, 1_000_000, SECOND]),
        ) {
            // Trailing zeros keep it off the short path.
            let Some(count) = Decimal::parse(value.as_bytes()) else { return Ok(()) };
            let padded = count.times(&Decimal::new(10_000_000_000, 10));
            prop_assert_eq!(since_epoch(&count, unit), since_epoch(&padded, unit));
        }
    }
}
