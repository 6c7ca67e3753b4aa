//! How a cell's stored value is written, whichever format it came from.

use jiff::SignedDuration;
use jiff::civil::{Date, DateTime, Time, date};

use crate::value::Symbols;

const DAY_IN_MILLISECONDS: f64 = 86_400_000.0;

/// What a number means. Only its format tells a date from an amount.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NumberKind {
    Amount(Symbols),
    /// A code such as `00501`, which zeros fill to this many digits.
    Padded(u8),
    Date,
    Duration,
}

impl Default for NumberKind {
    fn default() -> Self {
        Self::Amount(Symbols::default())
    }
}

impl NumberKind {
    /// The kind of a format that Excel knows by its number. The currency of 5 to 8 is the reader's.
    pub fn built_in(id: u32) -> Self {
        match id {
            9 | 10 => Self::Amount(Symbols::new("", true)),
            14..=22 | 27..=36 | 45 | 47 | 50..=58 | 71..=78 | 80 | 81 => Self::Date,
            46 | 79 => Self::Duration,
            _ => Self::default(),
        }
    }

    /// By the first letter that is neither quoted, escaped nor part of a colour or a locale.
    pub fn of_code(code: &str) -> Self {
        if let (Ok(digits @ 2..), "") = (code.len().try_into(), code.trim_matches('0')) {
            return Self::Padded(digits);
        }
        let mut letters = code.chars().map(|letter| letter.to_ascii_lowercase());
        while let Some(letter) = letters.next() {
            match letter {
                '\\' | '_' | '*' => drop(letters.next()),
                '"' => drop(letters.find(|&letter| letter == '"')),
                '[' => {
                    let inside: String = letters.by_ref().take_while(|&end| end != ']').collect();
                    if !inside.is_empty() && inside.chars().all(|unit| "hms".contains(unit)) {
                        return Self::Duration;
                    }
                }
                'd' | 'm' | 'y' | 'h' | 's' => return Self::Date,
                // No date is written with an `n`, and `General` is.
                'n' | ';' | '0' | '#' | '?' | '@' => break,
                _ => {}
            }
        }
        Self::Amount(symbols_in(code))
    }

    pub fn symbols(self) -> Symbols {
        if let Self::Amount(symbols) = self { symbols } else { Symbols::default() }
    }

    /// The cell's text.
    pub fn write(self, value: f64, from_1904: bool) -> String {
        match self {
            Self::Padded(digits) if value >= 0.0 && value.fract() == 0.0 => {
                format!("{:0>1$}", number(value), digits.into())
            }
            Self::Amount(_) | Self::Padded(_) => number(value),
            Self::Date => serial_date(value, from_1904),
            Self::Duration => duration(span(value)),
        }
    }
}

/// Those with which a format's `code` shows a positive number.
fn symbols_in(code: &str) -> Symbols {
    let code = code.replace("General", "0");
    let (mut letters, mut shown, mut has_percent) = (code.chars(), String::new(), false);
    while let Some(letter) = letters.next() {
        match letter {
            ';' => break,
            '%' => has_percent = true,
            '#' | '?' => shown.push('0'),
            '_' | '*' => drop(letters.next()),
            '\\' => shown.extend(letters.next()),
            '"' => shown.extend(letters.by_ref().take_while(|&end| end != '"')),
            // As in `[$€-407]`, where a locale follows.
            '[' => {
                let inside: String = letters.by_ref().take_while(|&end| end != ']').collect();
                shown.extend(inside.strip_prefix('$').and_then(|name| name.split('-').next()));
            }
            _ => shown.push(letter),
        }
    }
    Symbols::new(&shown, has_percent)
}

/// To the 15 digits that spreadsheets work to, so that 0.1 + 0.2 is 0.3. Whole numbers keep all.
pub fn number(value: f64) -> String {
    let text = value.to_string();
    if text.len() <= 15 || (value.fract() == 0.0 && value.abs() < 1e21) {
        return text;
    }
    let rounded: f64 = format!("{value:.14e}").parse().unwrap_or(value);
    if (1e-9..1e21).contains(&rounded.abs()) { rounded.to_string() } else { format!("{rounded:e}") }
}

pub fn boolean(value: bool) -> &'static str {
    if value { "TRUE" } else { "FALSE" }
}

/// A date, a time or both, from Excel's count of days.
fn serial_date(days: f64, from_1904: bool) -> String {
    let epoch: Date = if from_1904 {
        date(1904, 1, 1)
    } else if (0.0..60.0).contains(&days) {
        // Excel counts a 29 February 1900, which there never was.
        date(1899, 12, 31)
    } else {
        date(1899, 12, 30)
    };
    match epoch.to_datetime(Time::midnight()).checked_add(span(days)) {
        _ if (0.0..1.0).contains(&days) => duration(span(days)),
        Ok(moment) => date_and_time(moment),
        Err(_) => number(days),
    }
}

fn span(days: f64) -> SignedDuration {
    SignedDuration::from_millis((days * DAY_IN_MILLISECONDS).round() as i64)
}

pub fn iso_date(text: &str) -> String {
    text.parse().map_or_else(|_| text.to_owned(), date_and_time)
}

fn date_and_time(moment: DateTime) -> String {
    if moment.time() == Time::midnight() { moment.date().to_string() } else { moment.to_string() }
}

/// Hours, minutes and seconds. The hours may pass 24.
pub fn duration(span: SignedDuration) -> String {
    let sign = if span.is_negative() { "-" } else { "" };
    let milliseconds = (span.as_micros().unsigned_abs() + 500) / 1000;
    let (seconds, fraction) = (milliseconds / 1000, format!(".{:03}", milliseconds % 1000));
    let fraction = fraction.trim_end_matches('0').trim_end_matches('.');
    format!("{sign}{:02}:{:02}:{:02}{fraction}", seconds / 3600, seconds / 60 % 60, seconds % 60)
}

#[cfg(test)]
mod tests {
    use super::NumberKind::{Date, Duration, Padded};
    use super::*;

    #[test]
    fn a_format_is_a_date_only_by_its_own_letters() {
        let amount = NumberKind::default();
        for (code, kind) in [
            ("General m", amount),
            ("00000", Padded(5)),
            ("0", amount),
            ("[Red]0.00", amount),
            (r#""days" 0"#, amount),
            (r"\d0.00E+00", amount),
            ("[$-409]d-mmm-yy;@", Date),
            ("H:MM AM/PM", Date),
            ("[h]:mm", Duration),
        ] {
            assert_eq!(NumberKind::of_code(code), kind, "{code}");
        }
    }

    #[test]
    fn a_format_shows_its_currency_in_any_of_excels_ways() {
        for (code, currency, has_percent) in [
            (r#"_("$"* #,##0.00_);_("$"* \(#,##0.00\);_("$"* "-"??_)"#, "$", false),
            (r"[$$-409]#,##0.00;[Red]\-[$$-409]#,##0.00", "$", false),
            (r"#,##0.00\ [$€-407]", "€", false),
            (r"[$EUR]\ #,##0", "€", false),
            (r"\£0.00", "£", false),
            (r#"General" CHF""#, "CHF", false),
            ("[$-409]0.00", "", false),
            (r#"0" kg""#, "", false),
            (r#"0"%""#, "", false),
            ("[Blue]0.0%", "", true),
        ] {
            let currency = (!currency.is_empty()).then(|| currency.to_owned().into());
            let expected = Symbols { currency, has_percent };
            assert_eq!(NumberKind::of_code(code).symbols(), expected, "{code}");
        }
    }

    #[test]
    fn numbers_are_those_that_a_spreadsheet_shows_at_full_width() {
        let values = [0.1 + 0.2, 1.0 / 3.0, -12.5, 9_007_199_254_740_992.0, 1.5e300, 2e-20];
        let expected =
            ["0.3", "0.333333333333333", "-12.5", "9007199254740992", "1.5e300", "2e-20"];
        assert_eq!(values.map(number), expected);
    }

    #[test]
    fn days_are_counted_as_excel_counts_them() {
        let dates = [1.0, 59.0, 61.0, 45352.5, 0.75, 1e9].map(|days| serial_date(days, false));
        let expected = [
            "1900-01-01",
            "1900-02-28",
            "1900-03-01",
            "2024-03-01T12:00:00",
            "18:00:00",
            "1000000000",
        ];
        assert_eq!(dates, expected);
        assert_eq!(serial_date(1.0, true), "1904-01-02");
        assert_eq!(duration(span(-1.5)), "-36:00:00");
    }
}
