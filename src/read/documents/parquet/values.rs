//! Stored values as text: numbers exact and plain, and times in RFC 3339.

use std::io::Write;

use bstr::ByteSlice;
use jiff::SignedDuration;
use jiff::civil::{DateTime, Time, datetime};
use num_bigint::BigInt;
use parquet::basic::{ConvertedType, LogicalType, TimeUnit, Type as Physical};
use parquet::data_type::Int96;
use parquet::schema::types::ColumnDescriptor;

use crate::base::{Cause, Fault};
use crate::check::not_text;
use crate::read::documents::failures::damaged;
use crate::value::StoredType;

const EPOCH: DateTime = datetime(1970, 1, 1, 0, 0, 0, 0);
/// The most places of a decimal, and the most bytes. Neither limits any real writer's.
const LONGEST_DECIMAL: usize = 400;

/// What a column's stored values stand for.
#[derive(Clone, Copy, PartialEq)]
pub enum Meaning {
    /// A signed number or a truth value, or else bytes of an unknown kind.
    AsStored,
    Unsigned,
    Decimal {
        places: usize,
    },
    Date,
    Time {
        per_second: i64,
    },
    Timestamp {
        per_second: i64,
        is_utc: bool,
    },
    Text,
    Uuid,
    Float16,
    Interval,
}

impl Meaning {
    pub fn of(column: &ColumnDescriptor) -> Result<Self, Fault> {
        use ConvertedType as Older;
        let per_second = |unit: &TimeUnit| match unit {
            TimeUnit::MILLIS => 1_000,
            TimeUnit::MICROS => 1_000_000,
            TimeUnit::NANOS => 1_000_000_000,
        };
        Ok(match (column.logical_type_ref(), column.converted_type()) {
            (Some(LogicalType::Timestamp(time)), _) => Self::Timestamp {
                per_second: per_second(&time.unit),
                is_utc: time.is_adjusted_to_u_t_c,
            },
            (Some(LogicalType::Time(time)), _) => Self::Time { per_second: per_second(&time.unit) },
            (Some(LogicalType::Uuid), _) => Self::Uuid,
            (Some(LogicalType::Float16), _) => Self::Float16,
            (_, Older::DECIMAL) => match usize::try_from(column.type_scale()) {
                Ok(places @ ..=LONGEST_DECIMAL) => Self::Decimal { places },
                _ => return Err(damaged("a decimal has an impossible number of places")),
            },
            (_, Older::UINT_8 | Older::UINT_16 | Older::UINT_32 | Older::UINT_64) => Self::Unsigned,
            (_, Older::UTF8 | Older::ENUM | Older::JSON) => Self::Text,
            (_, Older::DATE) => Self::Date,
            (_, Older::TIME_MILLIS) => Self::Time { per_second: 1_000 },
            (_, Older::TIME_MICROS) => Self::Time { per_second: 1_000_000 },
            (_, Older::TIMESTAMP_MILLIS) => Self::Timestamp { per_second: 1_000, is_utc: true },
            (_, Older::TIMESTAMP_MICROS) => Self::Timestamp { per_second: 1_000_000, is_utc: true },
            (_, Older::INTERVAL) => Self::Interval,
            _ => Self::AsStored,
        })
    }

    /// The type of values that are `stored` so, if it is one that can be written again.
    pub fn stored_type(self, stored: Physical) -> Option<StoredType> {
        Some(match (self, stored) {
            (Self::Text, _) => StoredType::Text,
            (Self::Decimal { .. }, _) => StoredType::Decimal,
            (_, Physical::BOOLEAN) => StoredType::Boolean,
            (Self::Date, _) => StoredType::Date,
            (Self::Timestamp { .. }, _) | (_, Physical::INT96) => StoredType::Timestamp,
            (Self::Float16, _) | (_, Physical::FLOAT | Physical::DOUBLE) => StoredType::Double,
            (Self::AsStored | Self::Unsigned, Physical::INT32 | Physical::INT64) => {
                StoredType::Integer
            }
            _ => return None,
        })
    }

    /// Whether values that are `stored` so are numbers or truth values, and not text.
    pub fn is_bare(self, stored: Physical) -> bool {
        match self {
            Self::AsStored => !matches!(
                stored,
                Physical::INT96 | Physical::BYTE_ARRAY | Physical::FIXED_LEN_BYTE_ARRAY
            ),
            _ => matches!(self, Self::Unsigned | Self::Decimal { .. } | Self::Float16),
        }
    }

    #[inline(always)]
    pub fn write_int32(self, value: i32, out: &mut Vec<u8>) -> Result<(), Fault> {
        let is_unsigned = self == Self::Unsigned;
        self.write_int64(if is_unsigned { value.cast_unsigned().into() } else { value.into() }, out)
    }

    #[inline(always)]
    pub fn write_int64(self, value: i64, out: &mut Vec<u8>) -> Result<(), Fault> {
        let mut digits = itoa::Buffer::new();
        match self {
            Self::Unsigned => out.extend(digits.format(value.cast_unsigned()).as_bytes()),
            Self::Decimal { places } => write_decimal(digits.format(value), places, out),
            Self::Date | Self::Time { .. } | Self::Timestamp { .. } => {
                self.write_time(value, out)?
            }
            _ => out.extend(digits.format(value).as_bytes()),
        }
        Ok(())
    }

    fn write_time(self, value: i64, out: &mut Vec<u8>) -> Result<(), Fault> {
        let span = |per_second: i64| {
            let nanoseconds = value % per_second * (1_000_000_000 / per_second);
            SignedDuration::new(value / per_second, nanoseconds as i32)
        };
        // DuckDB and PostgreSQL keep their endless times as the largest numbers.
        let largest = if self == Self::Date { i32::MAX.into() } else { i64::MAX };
        let _ = match self {
            _ if value >= largest => write!(out, "infinity"),
            _ if value <= -largest => write!(out, "-infinity"),
            Self::Timestamp { per_second, is_utc } => {
                write!(out, "{}{}", since_epoch(span(per_second))?, if is_utc { "Z" } else { "" })
            }
            Self::Time { per_second } if value == 86_400 * per_second => write!(out, "24:00:00"),
            Self::Time { per_second } => {
                let time = Time::midnight().checked_add(span(per_second));
                write!(out, "{}", time.map_err(|_| damaged("a time is outside its day"))?)
            }
            _ => write!(out, "{}", since_epoch(SignedDuration::from_hours(24 * value))?.date()),
        };
        Ok(())
    }

    /// Text is written as it is, unchecked.
    #[inline(always)]
    pub fn write_bytes(self, value: &[u8], out: &mut Vec<u8>) -> Result<(), Fault> {
        match self {
            Self::Text | Self::AsStored => out.extend_from_slice(value),
            _ => self.write_encoded(value, out)?,
        }
        Ok(())
    }

    fn write_encoded(self, value: &[u8], out: &mut Vec<u8>) -> Result<(), Fault> {
        match (self, value.len()) {
            (Self::Decimal { places }, ..=16) => {
                let sign = -i128::from(value.first().is_some_and(|first| *first >= 0x80));
                let number = value.iter().fold(sign, |high, &byte| high << 8 | i128::from(byte));
                write_decimal(itoa::Buffer::new().format(number), places, out);
            }
            (Self::Decimal { places }, ..=LONGEST_DECIMAL) => {
                write_decimal(&BigInt::from_signed_bytes_be(value).to_string(), places, out);
            }
            (Self::Uuid, 16) => {
                for (at, byte) in value.iter().enumerate() {
                    let _ = write!(
                        out,
                        "{}{byte:02x}",
                        ["", "-"][[4, 6, 8, 10].contains(&at) as usize]
                    );
                }
            }
            (Self::Float16, 2) => write_float(half(u16::from_le_bytes([value[0], value[1]])), out),
            (Self::Interval, 12) => {
                let part = |index: usize| u32::from_le_bytes(value.as_chunks().0[index]);
                let (months, days, seconds) = (part(0), part(1), f64::from(part(2)) / 1000.0);
                let _ = write!(out, "P{months}M{days}DT{seconds}S");
            }
            _ => return Err(damaged("a value is not of its column's length")),
        }
        Ok(())
    }

    /// Writes a value that may not be text as it is. Lines end as in any text, and bytes that are no
    /// text are spelt out, unless their column claims to be text.
    pub fn write_unclean(self, value: &[u8], out: &mut Vec<u8>) -> Result<(), Fault> {
        match not_text(value, 0) {
            None => out.extend(value.replace("\r\n", "\n").replace("\r", "\n")),
            Some(_) if self != Self::Text => out.extend(value.escape_ascii()),
            Some((at, _)) if value[at] == 0 => {
                return Err(Cause::bad("a cell has a NUL, which no text may").into());
            }
            Some(_) => return Err(damaged("a cell of text is not UTF-8")),
        }
        Ok(())
    }
}

/// With the fewest digits that give the same number again.
#[inline]
pub fn write_float<T: serde::Serialize + Into<f64> + Copy>(value: T, out: &mut Vec<u8>) {
    match value.into() {
        finite if finite.is_finite() => drop(serde_json::to_writer(out, &value)),
        other => out.extend(other.to_string().bytes()),
    }
}

/// Spark's timestamp: nanoseconds into a Julian day, in UTC.
pub fn write_int96(value: &Int96, out: &mut Vec<u8>) -> Result<(), Fault> {
    const JULIAN_EPOCH: i64 = 2_440_588;
    let &[low, high, day] = value.data() else { return Err(damaged("a time is cut short")) };
    let days = SignedDuration::from_hours(24 * (i64::from(day.cast_signed()) - JULIAN_EPOCH));
    let time = SignedDuration::from_nanos(i64::from(high) << 32 | i64::from(low));
    let _ = write!(out, "{}Z", since_epoch(days + time)?);
    Ok(())
}

fn since_epoch(span: SignedDuration) -> Result<DateTime, Cause> {
    EPOCH.checked_add(span).map_err(|_| Cause::bad("a time is outside the years -9999 to 9999"))
}

/// `integer` is the number without its point.
#[inline(always)]
fn write_decimal(integer: &str, places: usize, out: &mut Vec<u8>) {
    let (sign, digits) = integer.as_bytes().split_at(integer.starts_with('-').into());
    if digits.len() > places {
        let (whole, fraction) = integer.as_bytes().split_at(integer.len() - places);
        out.extend_from_slice(whole);
        out.extend((places > 0).then_some(b'.'));
        out.extend_from_slice(fraction);
    } else {
        out.extend(sign.iter().chain(b"0."));
        out.resize(out.len() + places - digits.len(), b'0');
        out.extend_from_slice(digits);
    }
}

/// An IEEE 754 number of 16 bits.
fn half(bits: u16) -> f32 {
    let (exponent, fraction) = (i32::from(bits >> 10 & 0x1F), f32::from(bits & 0x3FF));
    let size = match exponent {
        0 => fraction * 2_f32.powi(-24),
        0x1F if fraction == 0.0 => f32::INFINITY,
        0x1F => f32::NAN,
        _ => (1024.0 + fraction) * 2_f32.powi(exponent - 25),
    };
    if bits >> 15 == 1 { -size } else { size }
}
