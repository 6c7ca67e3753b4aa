//! Maps times to positions, so that local days and calendar months all have one length.
//!
//! A position is what the zone's clocks show. When they go forward it leaps, and while they repeat
//! an hour it stands still, so it never runs backwards.

use jiff::civil::DateTime;
use jiff::tz::{AmbiguousOffset, Offset, TimeZone};
use jiff::{SignedDuration, Timestamp};

const HOUR: i64 = 3_600_000;
pub const DAY: i64 = 24 * HOUR;
pub const WEEK: i64 = 7 * DAY;
/// Every month is given the room of the longest.
pub const MONTH: i64 = 31 * DAY;

/// What windows are counted in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Calendar {
    /// Up to an hour. These keep their true length, so a repeated hour has windows of its own.
    Minutes,
    Days,
    /// From Monday.
    Weeks,
    Months,
}

impl Calendar {
    pub fn for_length(length: i64) -> Self {
        if length <= HOUR { Self::Minutes } else { Self::Days }
    }
}

#[derive(Clone, Debug)]
pub struct Timeline {
    pub calendar: Calendar,
    /// Without one, times are in UTC and labels end in `Z`.
    pub zone: Option<TimeZone>,
}

/// The epoch fell on a Thursday.
const SINCE_MONDAY: i64 = 3 * DAY;

impl Timeline {
    pub fn position(&self, time: i64) -> i64 {
        let local = self.zone.as_ref().map_or(time, |zone| self.local(zone, time));
        match self.calendar {
            Calendar::Minutes | Calendar::Days => local,
            Calendar::Weeks => local + SINCE_MONDAY,
            Calendar::Months => {
                let date = civil(local).date();
                let months = (i64::from(date.year()) - 1970) * 12 + i64::from(date.month()) - 1;
                months * MONTH + (i64::from(date.day()) - 1) * DAY + local.rem_euclid(DAY)
            }
        }
    }

    fn shift(&self, zone: &TimeZone, time: i64) -> i64 {
        let offset = i64::from(zone.to_offset(timestamp(time)).seconds()) * 1000;
        if self.calendar == Calendar::Minutes { offset.rem_euclid(HOUR) } else { offset }
    }

    fn local(&self, zone: &TimeZone, time: i64) -> i64 {
        let local = time + self.shift(zone, time);
        // No zone has ever set its clocks back by more than a day.
        if self.shift(zone, time - DAY) <= local - time {
            return local;
        }
        let change = zone.preceding(timestamp(time + 1)).next();
        let before = change.map_or(time, |change| change.timestamp().as_millisecond() - 1);
        local.max(before + self.shift(zone, before))
    }

    /// The first time at or after the position at which a window starts.
    pub fn time(&self, start: i64) -> i64 {
        let local = match self.calendar {
            Calendar::Minutes | Calendar::Days => start,
            Calendar::Weeks => start - SINCE_MONDAY,
            Calendar::Months => {
                let months = jiff::Span::new().try_months(start.div_euclid(MONTH));
                let first = months.and_then(|months| civil(0).checked_add(months));
                first.map_or(start, |first| first.duration_since(civil(0)).as_millis() as i64)
            }
        };
        let Some(zone) = &self.zone else { return local };
        if self.calendar == Calendar::Minutes {
            return local - self.shift(zone, local - self.shift(zone, local));
        }
        let at = |offset: Offset| local - i64::from(offset.seconds()) * 1000;
        match zone.to_ambiguous_timestamp(civil(local)).offset() {
            AmbiguousOffset::Unambiguous { offset }
            | AmbiguousOffset::Fold { before: offset, .. } => at(offset),
            AmbiguousOffset::Gap { after, .. } => {
                let change = zone.following(timestamp(at(after))).next();
                change.map_or(at(after), |change| change.timestamp().as_millisecond())
            }
        }
    }

    /// The start of a window in RFC 3339.
    pub fn label(&self, start: i64) -> String {
        let time = self.time(start);
        match (Timestamp::from_millisecond(time), &self.zone) {
            (Ok(time), Some(zone)) => time.display_with_offset(zone.to_offset(time)).to_string(),
            (Ok(time), None) => time.to_string(),
            (Err(_), _) => time.to_string(),
        }
    }
}

fn timestamp(time: i64) -> Timestamp {
    let extreme = if time < 0 { Timestamp::MIN } else { Timestamp::MAX };
    Timestamp::from_millisecond(time).unwrap_or(extreme)
}

fn civil(local: i64) -> DateTime {
    let epoch = Offset::UTC.to_datetime(Timestamp::UNIX_EPOCH);
    epoch.saturating_add(SignedDuration::from_millis(local))
}
