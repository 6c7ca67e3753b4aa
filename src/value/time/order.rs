//! Times as bytes that are ordered as the times are.

use std::io::Write;

use jiff::fmt::temporal::{DateTimeParser, DateTimePrinter};
use jiff::tz::{Offset, TimeZone};

use super::written::{DateOrder, WrittenTime, named_month, time_of_day};

/// What a clock would show of an ISO spelling: no offset, and none of the zeros that end its time. So
/// a date equals its midnight.
#[inline]
pub fn by_the_clock(iso: &[u8]) -> &[u8] {
    let Some((date, time)) = iso.split_at_checked("2026-03-01".len()) else { return iso };
    let clock = time.iter().take_while(|byte| !matches!(byte, b'Z' | b'+' | b'-')).count();
    let last = time[..clock].iter().rposition(|byte| !matches!(byte, b'T' | b':' | b'.' | b'0'));
    &iso[..date.len() + last.map_or(0, |last| last + 1)]
}

/// If the ISO spelling that `iso` has from `start` on has an offset, makes it bytes that sort as
/// instants do, and says so. They are the time in UTC and then `+`, which sorts before any fraction.
#[inline]
pub fn make_instant(iso: &mut Vec<u8>, start: usize) -> bool {
    match iso.get(start + "2026-03-01T10:00".len()..).unwrap_or_default() {
        [b':', _, _, b'Z'] | [b':', _, _, b'.', .., b'1'..=b'9', b'Z'] => drop(iso.pop()),
        rest if rest.iter().any(|byte| matches!(byte, b'Z' | b'+' | b'-')) => {
            let text = &iso[start..];
            let written =
                || WrittenTime::parse(text)?.timestamp(DateOrder::Unshown, &TimeZone::UTC).ok();
            let Some(time) = DateTimeParser::new().parse_timestamp(text).ok().or_else(written)
            else {
                return false;
            };
            iso.truncate(start);
            // Writing to a vector cannot fail.
            let _ =
                DateTimePrinter::new().print_datetime(&Offset::UTC.to_datetime(time), &mut *iso);
        }
        _ => return false,
    }
    iso.push(b'+');
    true
}

/// Adds bytes that order a time which is no date, and says whether the cell is one: a time of day or
/// a duration, such as `9:30 PM` or `36:00`, or a month, such as `Jan 2026`.
#[inline]
pub fn write_dateless(cell: &[u8], out: &mut Vec<u8>) -> bool {
    let digits = cell.iter().take(7).take_while(|byte| byte.is_ascii_digit()).count();
    match (digits, &cell[digits..]) {
        (1..=6, [b':', _, b'0'..=b'9', ..]) => write_hours(cell, digits, out).is_some(),
        (0, [_, _, _, .., b' ' | b'-', b'1' | b'2', _, _, b'0'..=b'9']) => {
            let month = str::from_utf8(cell).ok().and_then(named_month);
            month.is_some_and(|(year, month)| write!(out, "{year}-{month:02}").is_ok())
        }
        _ => false,
    }
}

fn write_hours(cell: &[u8], digits: usize, out: &mut Vec<u8>) -> Option<()> {
    let text = str::from_utf8(cell).ok()?;
    let (hours, time) = match time_of_day(text) {
        Some(time) => (time.hour().into(), time),
        None => {
            (text[..digits].parse::<i32>().ok()?, time_of_day(&format!("0{}", &text[digits..]))?)
        }
    };
    let (minute, second, fraction) = (time.minute(), time.second(), time.subsec_nanosecond());
    write!(out, "{hours:06}:{minute:02}:{second:02}.{fraction:09}").ok()
}
