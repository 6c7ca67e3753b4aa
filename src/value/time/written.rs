//! Dates as people write them, each with or without a time of day and a zone.

use std::io::Write;

use jiff::civil::{Date, Time};
use jiff::tz::{Offset, TimeZone};
use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use super::epoch::from_seconds;
use crate::value::Unreadable;
use crate::value::number::Decimal;

/// What comes first in a column's dates like `01/03/2026`, as far as is known.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum DateOrder {
    #[default]
    Unshown,
    /// Nothing has shown it, and a date with two readings has been met.
    InDoubt,
    DayFirst,
    MonthFirst,
}

impl DateOrder {
    /// That of a column which holds the cells of both.
    pub fn mixed(self, other: Self) -> Self {
        match (self, other) {
            (Self::Unshown, order) | (order, Self::Unshown) => order,
            _ if self == other => self,
            _ => Self::InDoubt,
        }
    }
}

/// How much a time says.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Precision {
    Day,
    /// A time of day, in no zone.
    Local,
    Zoned,
}

impl Precision {
    /// The ISO spelling of epoch seconds, in UTC, which says as much as this.
    pub fn spell(self, seconds: &[u8]) -> Option<String> {
        let time = from_seconds(&Decimal::parse(seconds)?)?;
        let local = Offset::UTC.to_datetime(time);
        Some(match self {
            Self::Day => local.date().to_string(),
            Self::Local => local.to_string(),
            Self::Zoned => time.to_string(),
        })
    }
}

/// A date, taken apart.
pub struct WrittenTime<'a> {
    day: Day,
    /// With whether it has seconds.
    time: Option<(Time, bool)>,
    zone: WrittenZone<'a>,
}

enum Day {
    Certain(Date),
    /// What it is if the day comes first, and if the month does. With dots, the day does unless its
    /// column says otherwise.
    Either {
        readings: [Option<Date>; 2],
        has_dots: bool,
    },
}

enum WrittenZone<'a> {
    None,
    Offset(Offset),
    Abbreviation(&'a str),
}

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];
const WEEKDAYS: [&str; 7] =
    ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];

impl<'a> WrittenTime<'a> {
    /// The date and the rest of a cell that has the shape of ISO 8601, and so sorts as it stands.
    #[inline]
    pub fn split_iso(cell: &[u8]) -> Option<(&[u8], &[u8])> {
        let (date, rest) = cell.split_first_chunk::<10>()?;
        let is_date =
            matches!(date, [b'0'..=b'9', _, _, b'0'..=b'9', b'-', _, _, b'-', _, b'0'..=b'9']);
        let is_time = matches!(rest, [] | [b'T' | b' ', _, _, b':', .., b'0'..=b'9' | b'Z']);
        (is_date && is_time).then_some((date, rest))
    }

    /// Takes a date in any spelling but `1.2.26`, which may be a version.
    pub fn parse(cell: &'a [u8]) -> Option<Self> {
        let is_dotted = || cell.iter().all(|byte| matches!(byte, b'0'..=b'9' | b'.'));
        if cell.len() < "01.02.26".len() && is_dotted() { None } else { Self::expected(cell) }
    }

    /// Takes a date in any spelling, where nothing else will do.
    pub fn expected(cell: &'a [u8]) -> Option<Self> {
        // No date is shorter than `1/3/26`, and none much longer than RFC 2822's.
        let may_be_date = (6..=64).contains(&cell.len())
            && (cell[0].is_ascii_digit() || b"adfjmnostw".contains(&cell[0].to_ascii_lowercase()))
            && !matches!(cell.last(), Some(b'a'..=b'l' | b'n'..=b'z'))
            && !cell.iter().take(10).all(u8::is_ascii_alphanumeric);
        let text = may_be_date.then(|| str::from_utf8(cell).ok())??;
        let mut rest = Unparsed(text);
        if rest.name(&WEEKDAYS).is_some() {
            rest.skip(", ");
        }
        let day = rest.day()?;
        if rest.0.is_empty() {
            return Some(Self { day, time: None, zone: WrittenZone::None });
        }
        rest.skip(", T:");
        rest.take("at ");
        let (time, zone) = (Some(rest.time()?), rest.zone()?);
        Some(Self { day, time, zone })
    }

    /// The order of a column that had only this date.
    pub fn shows(&self) -> DateOrder {
        match self.day {
            Day::Either { readings, has_dots: false } => match readings {
                [Some(_), None] => DateOrder::DayFirst,
                [None, Some(_)] => DateOrder::MonthFirst,
                [one, other] if one != other => DateOrder::InDoubt,
                _ => DateOrder::Unshown,
            },
            _ => DateOrder::Unshown,
        }
    }

    /// How much it says.
    pub fn precision(&self) -> Precision {
        match (self.time, &self.zone) {
            (None, _) => Precision::Day,
            (_, WrittenZone::None) => Precision::Local,
            _ => Precision::Zoned,
        }
    }

    /// The abbreviation of its zone, if it has one that does not stand for UTC.
    pub fn abbreviation(&self) -> Option<&'a str> {
        if let WrittenZone::Abbreviation(name) = self.zone { Some(name) } else { None }
    }

    fn date(&self, order: DateOrder) -> Result<Date, Unreadable> {
        let (readings, has_dots) = match self.day {
            Day::Certain(date) => return Ok(date),
            Day::Either { readings, has_dots } => (readings, has_dots),
        };
        match (order, readings) {
            (DateOrder::MonthFirst, [_, date]) => date.ok_or(Unreadable::Contradicts),
            (_, [date, _]) if has_dots => date.ok_or(Unreadable::Other),
            (DateOrder::DayFirst, [date, _]) => date.ok_or(Unreadable::Contradicts),
            (_, [Some(one), Some(other)]) if one != other => Err(Unreadable::InDoubt),
            (_, [one, other]) => one.or(other).ok_or(Unreadable::Other),
        }
    }

    /// The moment that it stands for, in `zone` unless it says otherwise.
    pub fn timestamp(&self, order: DateOrder, zone: &TimeZone) -> Result<Timestamp, Unreadable> {
        let local =
            self.date(order)?.to_datetime(self.time.map_or(Time::midnight(), |time| time.0));
        let in_zone = || zone.to_timestamp(local).ok();
        let time = match self.zone {
            WrittenZone::None => in_zone(),
            WrittenZone::Offset(offset) => offset.to_timestamp(local).ok(),
            WrittenZone::Abbreviation(name) => {
                let offset = in_zone().and_then(|near| offset_called(name, zone, near));
                offset.ok_or(Unreadable::UnknownZone)?.to_timestamp(local).ok()
            }
        };
        time.ok_or(Unreadable::Other)
    }

    /// Adds its ISO spelling, which says no more than it does.
    pub fn write_iso(&self, order: DateOrder, out: &mut Vec<u8>) -> Result<(), Unreadable> {
        if self.abbreviation().is_some() {
            return Err(Unreadable::UnknownZone);
        }
        // Writing to a vector cannot fail.
        let _ = write!(out, "{}", self.date(order)?);
        let _ = match self.time {
            Some((time, true)) => write!(out, "T{time}"),
            Some((time, false)) => write!(out, "T{:02}:{:02}", time.hour(), time.minute()),
            None => Ok(()),
        };
        if let WrittenZone::Offset(offset) = self.zone {
            let (sign, minutes) =
                (if offset.is_negative() { '-' } else { '+' }, offset.seconds().abs() / 60);
            let _ = match minutes {
                0 => write!(out, "Z"),
                _ => write!(out, "{sign}{:02}:{:02}", minutes / 60, minutes % 60),
            };
        }
        Ok(())
    }
}

/// Whether a text is a year, or begins as `2026-03` does, so that dates can be held against it.
pub fn begins_as_iso(text: &[u8]) -> bool {
    let is_year = text.get(..4).is_some_and(|year| year.iter().all(u8::is_ascii_digit));
    is_year && matches!(text[4..], [] | [b'-', ..])
}

/// Whether a text is a year, a month such as `2026-03`, or begins with a date in ISO's spelling.
pub fn is_iso_prefix(text: &[u8]) -> bool {
    let fits =
        |(byte, shape): (&u8, &u8)| byte == shape || (*shape == b'0' && byte.is_ascii_digit());
    matches!(text.len(), 4 | 7 | 10..) && text.iter().zip(b"0000-00-00").all(fits)
}

/// The year and the month of a text such as `Jan 2026`.
pub(super) fn named_month(text: &str) -> Option<(i16, i8)> {
    let mut rest = Unparsed(text);
    let month = rest.name(&MONTHS)?;
    rest.skip(", -");
    if rest.0.len() == 4 { Some((rest.year()?, month)) } else { None }
}

/// A time of day that stands alone, such as `9:30 PM`.
pub(super) fn time_of_day(text: &str) -> Option<Time> {
    let mut rest = Unparsed(text);
    rest.time().filter(|_| rest.0.is_empty()).map(|(time, _)| time)
}

/// The offset that a zone calls by this abbreviation, then or within half a year.
fn offset_called(name: &str, zone: &TimeZone, near: Timestamp) -> Option<Offset> {
    [0, 1, -1, 91, -91, 182].into_iter().find_map(|days| {
        let then = near.checked_add(SignedDuration::from_hours(24 * days)).ok()?;
        let info = zone.to_offset_info(then);
        (info.abbreviation() == name).then(|| info.offset())
    })
}

/// What is left of a cell.
struct Unparsed<'a>(&'a str);

impl<'a> Unparsed<'a> {
    fn take(&mut self, start: &str) -> bool {
        self.0.strip_prefix(start).map(|rest| self.0 = rest).is_some()
    }

    fn skip(&mut self, any_of: &str) {
        self.0 = self.0.trim_start_matches(|c| any_of.contains(c));
    }

    fn run(&mut self, of: fn(&u8) -> bool) -> &'a str {
        let run;
        (run, self.0) = self.0.split_at(self.0.bytes().take_while(of).count());
        run
    }

    /// A number of one or two digits.
    fn small(&mut self) -> Option<i8> {
        Some(self.run(u8::is_ascii_digit)).filter(|digits| digits.len() <= 2)?.parse().ok()
    }

    fn year(&mut self) -> Option<i16> {
        let digits = self.run(u8::is_ascii_digit);
        match (digits.len(), digits.parse().ok()?) {
            (2, year @ 69..) => Some(1900 + year),
            (2, year) => Some(2000 + year),
            (4, year @ 1000..) => Some(year),
            _ => None,
        }
    }

    /// Takes one of `names`, or three letters or more of it, and gives its number from 1.
    fn name(&mut self, names: &[&str]) -> Option<i8> {
        let word = Unparsed(self.0).run(u8::is_ascii_alphabetic);
        let begins = |name: &&str| {
            word.len() >= 3
                && name.get(..word.len()).is_some_and(|it| it.eq_ignore_ascii_case(word))
        };
        let index = names.iter().position(begins)?;
        self.0 = &self.0[word.len()..];
        self.take(".");
        Some(index as i8 + 1)
    }

    fn day_of_month(&mut self) -> Option<i8> {
        let day = self.small();
        ["st", "nd", "rd", "th"].into_iter().any(|ending| self.take(ending));
        day
    }

    fn day(&mut self) -> Option<Day> {
        let certain = |year, month, day| Date::new(year, month, day).ok().map(Day::Certain);
        let digits = Unparsed(self.0).run(u8::is_ascii_digit).len();
        if digits == 0 {
            let month = self.name(&MONTHS)?;
            self.skip(" -");
            let day = self.day_of_month()?;
            self.skip(", -");
            return certain(self.year()?, month, day);
        }
        if digits == 4 {
            let year = self.year()?;
            let marks = [["-", "-", ""], ["/", "/", ""], [".", ".", ""], ["年", "月", "日"]];
            let [_, second, last] = marks.into_iter().find(|[first, ..]| self.take(first))?;
            let month = self.small().filter(|_| self.take(second))?;
            return certain(year, month, self.small().filter(|_| self.take(last))?);
        }
        let first = self.day_of_month()?;
        let mark = [". ", ".", "/", "-", " "].into_iter().find(|mark| self.take(mark))?;
        if let Some(month) = self.name(&MONTHS) {
            self.skip(", -/");
            return certain(self.year()?, month, first);
        }
        let second = self.small().filter(|_| mark != " " && self.take(mark))?;
        let has_century = Unparsed(self.0).run(u8::is_ascii_digit).len() == 4;
        // `26-03-01` may begin with its year.
        if !(has_century || mark == "/" || mark == ".") {
            return None;
        }
        let year = self.year()?;
        let readings = [Date::new(year, second, first).ok(), Date::new(year, first, second).ok()];
        (readings != [None; 2]).then_some(Day::Either { readings, has_dots: mark.starts_with('.') })
    }

    fn time(&mut self) -> Option<(Time, bool)> {
        let mut hour = self.small()?;
        let minute = if self.take(":") { Some(self.small()?) } else { None };
        let second = if self.take(":") { Some(self.small()?) } else { None };
        let mut nanoseconds = 0;
        if second.is_some() && (self.take(".") || self.take(",")) {
            let digits = Some(self.run(u8::is_ascii_digit)).filter(|digits| digits.len() <= 9)?;
            nanoseconds = digits.parse::<i32>().ok()? * 10i32.pow(9 - digits.len() as u32);
        }
        self.skip(" \u{A0}\u{202F}");
        let halves = [["AM", "am", "a.m."], ["PM", "pm", "p.m."]];
        match halves.iter().position(|spellings| spellings.iter().any(|half| self.take(half))) {
            Some(half) if (1..=12).contains(&hour) => hour = hour % 12 + 12 * half as i8,
            None if minute.is_some() => {}
            _ => return None,
        }
        let time = Time::new(hour, minute.unwrap_or(0), second.unwrap_or(0), nanoseconds).ok()?;
        Some((time, second.is_some()))
    }

    /// Takes all that is left.
    fn zone(&mut self) -> Option<WrittenZone<'a>> {
        self.skip(" ");
        let name = self.run(u8::is_ascii_uppercase);
        let is_utc = ["Z", "UT", "UTC", "GMT"].contains(&name);
        let sign = match self.0.as_bytes() {
            [] if is_utc => return Some(WrittenZone::Offset(Offset::UTC)),
            [] if name.is_empty() => return Some(WrittenZone::None),
            [] => return Some(WrittenZone::Abbreviation(name)),
            [b'+', ..] if is_utc || name.is_empty() => 1,
            [b'-', ..] if is_utc || name.is_empty() => -1,
            _ => return None,
        };
        self.0 = &self.0[1..];
        let digits = self.run(u8::is_ascii_digit);
        let (hours, minutes) = match (digits.len(), digits.parse::<i32>().ok()?) {
            (4, both) => (both / 100, both % 100),
            (1 | 2, hours) if self.take(":") => (hours, self.small()?.into()),
            (1 | 2, hours) => (hours, 0),
            _ => return None,
        };
        // A name may follow, as in mail's `+0200 (CEST)` and Go's `+0000 UTC`.
        self.skip(" (");
        self.run(u8::is_ascii_uppercase);
        self.take(")");
        let offset = Offset::from_seconds(sign * (hours * 60 + minutes) * 60).ok()?;
        (self.0.is_empty() && minutes < 60).then_some(WrittenZone::Offset(offset))
    }
}
