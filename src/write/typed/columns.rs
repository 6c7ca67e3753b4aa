//! What the values of a column have in common.

use jiff::civil::DateTime;
use jiff::fmt::temporal::Pieces;
use jiff::tz::Offset;
use unicode_width::UnicodeWidthStr;

use crate::tuple::{Field, Kind};
use crate::value::number::{Amount, Currency, DecimalMark};
use crate::value::time::WrittenTime;
use crate::value::{Notation, StoredType};

/// Each fact holds for all the values so far. Empty cells do not count.
pub struct ColumnFacts {
    pub field: Field,
    /// On a screen, and in UTF-16, by which Excel limits a cell.
    pub width: usize,
    pub length: usize,
    /// Unless some value is no number.
    pub numbers: Option<NumberFacts>,
    /// Unless some value is no date.
    pub times: Option<TimeFacts>,
    /// The type that all its files give it.
    pub stored: Option<StoredType>,
}

#[derive(Clone, Copy, Default)]
pub struct NumberFacts {
    /// The most digits before the point, and after it.
    pub whole: usize,
    pub places: usize,
    pub places_shown: usize,
    /// The fewest that any shows, unless none shows any.
    fewest_places: Option<usize>,
    /// Whether one has a fraction that ends in a zero.
    is_padded: bool,
    /// The currency, and whether they are percentages.
    pub mark: Option<(Option<Currency>, bool)>,
    /// Whether one is written as a code is (`007`, `+49`, `1e5`), or their marks differ.
    pub has_code: bool,
    /// Whether one has a comma or stands among decimal commas, and so may be misread as text.
    pub has_commas: bool,
    pub exceeds_integer: bool,
    pub exceeds_double: bool,
}

#[derive(Clone, Copy, Default)]
pub struct TimeFacts {
    pub has_clock: bool,
    pub has_fraction: bool,
    pub has_offset: bool,
    pub lacks_offset: bool,
    /// Whether one has an offset other than zero.
    pub has_zone: bool,
    pub has_nanoseconds: bool,
}

impl ColumnFacts {
    pub fn new(field: Field) -> Self {
        let (numbers, times) = (Some(NumberFacts::default()), Some(TimeFacts::default()));
        Self { field, width: 0, length: 0, numbers, times, stored: None }
    }

    /// A later table has the column too, perhaps under another type.
    pub fn also_declared(&mut self, kind: Kind) {
        self.field.kind = match (self.field.kind, kind) {
            (Kind::Text, _) | (_, Kind::Text) => Kind::Text,
            (Kind::Int, Kind::Int) => Kind::Int,
            _ => Kind::Float,
        };
    }

    /// Gives the value as a plain number or an ISO time, if the column may still be of those, and
    /// else nothing.
    pub fn add(&mut self, value: &str, notation: &Notation) -> String {
        self.stored =
            notation.stored.filter(|_| self.length == 0 || self.stored == notation.stored);
        if value.is_empty() {
            return String::new();
        }
        if value.len() > self.width.min(self.length) {
            self.width = self.width.max(value.lines().map(str::width).max().unwrap_or(0));
            self.length = self.length.max(value.encode_utf16().count());
        }
        if let Some(facts) = self.numbers {
            match notation.number(value.as_bytes()) {
                Ok(Some(amount)) => {
                    let plain = amount.value.to_string();
                    let mut facts = facts.with(value, &amount, &plain);
                    facts.has_commas |=
                        notation.decimals == DecimalMark::Comma || value.contains(',');
                    (self.numbers, self.times) = (Some(facts), None);
                    return plain;
                }
                // Such as `NA`.
                Ok(None) => return String::new(),
                Err(_) => self.numbers = None,
            }
        }
        let mut iso = Vec::new();
        let time = self.times.and_then(|_| WrittenTime::parse(value.as_bytes()));
        let is_written = time.is_some_and(|time| time.write_iso(notation.dates, &mut iso).is_ok());
        let iso = String::from_utf8(iso).ok().filter(|_| is_written).unwrap_or_default();
        self.times = self.times.and_then(|facts| facts.with(&iso));
        iso
    }
}

impl NumberFacts {
    /// Whether they may be the numbers of sections, as `1.1` and `1.10` are.
    pub fn may_be_sections(&self) -> bool {
        self.is_padded && self.fewest_places < Some(self.places_shown)
    }

    fn with(self, written: &str, amount: &Amount, plain: &str) -> Self {
        let digits = plain.trim_start_matches('-');
        let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
        let is_code =
            matches!(written.as_bytes(), [b'+', ..] | [b'0', b'0'..=b'9', ..] | [.., b'.'])
                || (written.bytes().all(|byte| byte.is_ascii_alphanumeric()) && written != plain);
        let mark = (amount.currency, amount.is_percent);
        // Zeros may end a fraction, and are then part of how the column is shown.
        let shown = written.split_once('.').filter(|_| written.starts_with(plain));
        let shown =
            shown.map_or(0, |(_, places)| places.bytes().take_while(u8::is_ascii_digit).count());
        Self {
            whole: self.whole.max(whole.trim_start_matches('0').len()),
            places: self.places.max(fraction.len()),
            places_shown: self.places_shown.max(shown).max(fraction.len()),
            fewest_places: self.fewest_places.into_iter().chain((shown > 0).then_some(shown)).min(),
            is_padded: self.is_padded || shown > fraction.len(),
            mark: Some(mark),
            has_code: self.has_code || is_code || self.mark.is_some_and(|other| other != mark),
            has_commas: self.has_commas,
            exceeds_integer: self.exceeds_integer || plain.parse::<i64>().is_err(),
            exceeds_double: self.exceeds_double || exact_double(plain).is_none(),
        }
    }
}

impl TimeFacts {
    fn with(self, value: &str) -> Option<Self> {
        let (time, offset) = clock_time(value)?;
        Some(Self {
            has_clock: self.has_clock || value.len() > "2026-01-01".len(),
            has_fraction: self.has_fraction || time.subsec_nanosecond() != 0,
            has_offset: self.has_offset || offset.is_some(),
            lacks_offset: self.lacks_offset || offset.is_none(),
            has_zone: self.has_zone || offset.is_some_and(|offset| offset != Offset::UTC),
            has_nanoseconds: self.has_nanoseconds || time.nanosecond() != 0,
        })
    }
}

/// The double that gives a plain number back.
pub fn exact_double(plain: &str) -> Option<f64> {
    plain.parse().ok().filter(|double: &f64| plain.len() <= 15 || double.to_string() == plain)
}

/// An ISO 8601 date or time as its clock shows it, and that clock's offset.
pub fn clock_time(iso: &str) -> Option<(DateTime, Option<Offset>)> {
    let pieces = Pieces::parse(iso).ok()?;
    Some((pieces.date().to_datetime(pieces.time().unwrap_or_default()), pieces.to_numeric_offset()))
}
