//! How a cell's stored value is written, whichever format it came from.

use jiff::SignedDuration;
use jiff::civil::{Date, DateTime, Time, date};

const DAY_IN_MILLISECONDS: f64 = 86_400_000.0;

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
pub fn serial_date(days: f64, from_1904: bool) -> String {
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

pub fn span(days: f64) -> SignedDuration {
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
    use super::*;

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
