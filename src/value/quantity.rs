//! Durations, sizes and counts as they are written on a command line.

use std::time::Duration;

/// Splits `1.5s` into its number and its unit, and gives the number times that unit's worth.
fn scaled(text: &str, worth: impl Fn(&str) -> Option<u64>) -> Option<u64> {
    let (number, unit) =
        text.split_at(text.find(|c: char| c.is_alphabetic()).unwrap_or(text.len()));
    let number = super::number::Decimal::parse(number.trim().as_bytes())?;
    number.times(&i64::try_from(worth(unit)?).ok()?.into()).floor()?.try_into().ok()
}

/// `500ms`, `5s`, `1m`, `2h` or `1d`. A bare number is seconds.
pub fn duration(text: &str) -> Result<Duration, &'static str> {
    const CENTURY: u64 = 36_525 * 86_400_000;
    let millis = scaled(text, |unit| match unit {
        "ms" => Some(1),
        "s" | "" => Some(1000),
        "m" => Some(60_000),
        "h" => Some(3_600_000),
        "d" => Some(86_400_000),
        _ => None,
    });
    millis
        .filter(|&millis| millis <= CENTURY)
        .map(Duration::from_millis)
        .ok_or("write a duration as 500ms, 5s, 1m, 2h or 1d")
}

/// A duration that is not zero.
pub fn period(text: &str) -> Result<Duration, &'static str> {
    Some(duration(text)?).filter(|period| !period.is_zero()).ok_or("it must be at least 1ms")
}

/// `4096`, `64K`, `32MiB` or `1G`, in powers of 1024.
fn bytes(text: &str) -> Option<usize> {
    let bytes = scaled(text, |unit| {
        match unit.to_ascii_uppercase().trim_end_matches('B').trim_end_matches('I') {
            "" => Some(1),
            "K" => Some(1 << 10),
            "M" => Some(1 << 20),
            "G" => Some(1 << 30),
            "T" => Some(1 << 40),
            _ => None,
        }
    });
    bytes?.try_into().ok()
}

/// The size of a record. A batch holds one and its rewritten form, and must stay below 2 GiB.
pub fn size(text: &str) -> Result<usize, &'static str> {
    bytes(text)
        .filter(|bytes| (1..=512 << 20).contains(bytes))
        .ok_or("write a size from 1 to 512M, such as 4096, 64K or 32M")
}

/// A limit on memory. One below a mebibyte is more likely to lack its unit than to be meant.
pub fn memory(text: &str) -> Result<usize, &'static str> {
    bytes(text)
        .filter(|&bytes| bytes >= 1 << 20)
        .ok_or("write a size of 1M or more, such as 256M or 4G")
}

/// A whole number from 1 up.
pub fn positive(text: &str) -> Result<usize, &'static str> {
    text.parse().ok().filter(|&count| count > 0).ok_or("it must be a whole number, 1 or more")
}

/// `KEY=VALUE`.
pub fn setting(text: &str) -> Result<(String, String), &'static str> {
    let pair = text.split_once('=').filter(|(key, _)| !key.trim().is_empty());
    pair.map(|(key, value)| (key.trim().to_owned(), value.to_owned()))
        .ok_or("it needs a name, then `=`")
}
