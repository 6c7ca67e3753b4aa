//! Times that are counted from 1970.

use jiff::Timestamp;

use crate::value::number::Decimal;

/// In nanoseconds.
pub const SECOND: i64 = 1_000_000_000;

pub fn from_seconds(seconds: &Decimal) -> Option<Timestamp> {
    since_epoch(seconds, SECOND)
}

/// `unit` is the nanoseconds in one of what is counted.
#[inline]
pub fn since_epoch(count: &Decimal, unit: i64) -> Option<Timestamp> {
    let (seconds, nanoseconds) = match count.short() {
        Some((count, places @ ..=9)) if unit % 10i64.pow(places.into()) == 0 => {
            let step = unit / 10i64.pow(places.into());
            (count.div_euclid(SECOND / step), count.rem_euclid(SECOND / step) * step)
        }
        _ => {
            let all = count.times(&unit.into());
            let seconds = all.clone().shifted(9).floor()?;
            (seconds, all.minus(&Decimal::from(seconds).times(&SECOND.into())).floor()?)
        }
    };
    Timestamp::new(seconds, nanoseconds as i32).ok()
}
