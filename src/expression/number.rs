//! A number in the middle of an expression: exact for as long as it can be, and then a double.
//!
//! Whatever is written here reads back as a number, so a later stage can use any result.

use std::cmp::Ordering;
use std::fmt::{self, Display};
use std::io::Write;

use crate::tuple::Span;
use crate::value::Notation;
use crate::value::number::{Decimal, PlainReader, Rounding, write_plain};

#[derive(Clone, Debug)]
pub enum Number {
    Null,
    Exact(Decimal),
    /// Always finite.
    Double(f64),
}

/// Why an operation has no result.
pub type Refusal = &'static str;

pub const TOO_LARGE: Refusal = "a result has too many digits to be a number";

#[derive(Clone, Copy)]
pub enum Unary {
    Plus,
    Minus,
    Abs,
    Round,
    Floor,
    Ceil,
    Ln,
    Sqrt,
}

#[derive(Clone, Copy)]
pub enum Binary {
    Plus,
    Minus,
    Times,
    Over,
    Remainder,
    Power,
    Round,
}

impl Unary {
    pub fn apply(self, x: &Number) -> Result<Number, Refusal> {
        match self {
            _ if x.is_null() => Ok(Number::Null),
            Self::Minus => Ok(x.negated()),
            Self::Abs if x.is_negative() => Ok(x.negated()),
            Self::Plus | Self::Abs => Ok(x.clone()),
            Self::Round => x.round(0, Rounding::Nearest),
            Self::Floor => x.round(0, Rounding::Down),
            Self::Ceil => x.round(0, Rounding::Up),
            Self::Ln if x.is_zero() => Ok(Number::Null),
            Self::Ln => Number::double(x.to_double().ln()),
            Self::Sqrt => Number::double(x.to_double().sqrt()),
        }
    }
}

impl Binary {
    /// Replaces `a` with the result.
    #[inline(always)]
    pub fn apply(self, a: &mut Number, b: &Number) -> Result<(), Refusal> {
        *a = match (self, &*a, b) {
            (Self::Plus, Number::Exact(a), Number::Exact(b)) => Number::exact(a.plus(b)),
            (Self::Minus, Number::Exact(a), Number::Exact(b)) => Number::exact(a.minus(b)),
            (Self::Times, Number::Exact(a), Number::Exact(b)) => Number::exact(a.times(b)),
            _ => self.apply_to_any(a, b),
        }?;
        Ok(())
    }

    fn apply_to_any(self, a: &Number, b: &Number) -> Result<Number, Refusal> {
        let inexactly = |operation: fn(f64, f64) -> f64| match (a.to_double(), b.to_double()) {
            (a, b) if a.is_finite() && b.is_finite() => Number::double(operation(a, b)),
            _ => Err(TOO_LARGE),
        };
        if a.is_null() || b.is_null() {
            return Ok(Number::Null);
        }
        match (self, a, b) {
            (Self::Over | Self::Remainder, ..) if b.is_zero() => Ok(Number::Null),
            (Self::Power, ..) if a.is_zero() && b.is_negative() => Ok(Number::Null),
            (Self::Remainder, Number::Exact(a), Number::Exact(b)) => Number::exact(a.remainder(b)),
            (Self::Over, Number::Exact(a), Number::Exact(b)) => {
                Number::double(a.nearest_quotient(b))
            }
            (Self::Plus, ..) => inexactly(|a, b| a + b),
            (Self::Minus, ..) => inexactly(|a, b| a - b),
            (Self::Times, ..) => inexactly(|a, b| a * b),
            (Self::Remainder, ..) => inexactly(|a, b| a % b),
            (Self::Over, ..) => inexactly(|a, b| a / b),
            (Self::Power, ..) => inexactly(f64::powf),
            (Self::Round, ..) => {
                let places = b.to_integer().ok_or("round needs a whole number of places")?;
                // No number has digits this far from its point.
                a.round(places.clamp(-3000, 3000) as i32, Rounding::Nearest)
            }
        }
    }
}

impl From<i64> for Number {
    fn from(value: i64) -> Self {
        Self::Exact(value.into())
    }
}

impl Number {
    /// A cell that is empty or a plain number, as most are.
    #[inline(always)]
    pub fn plain(cell: Span, data: &[u8], notation: &Notation) -> Option<Self> {
        if cell.len() == 0 {
            return Some(Self::Null);
        }
        let (digits, places) = PlainReader::new(notation.decimals).read(data, cell.range())?;
        Some(Self::Exact(Decimal::new(digits.into(), places.into())))
    }

    /// A literal. Empty text is NULL.
    pub fn parse(text: &[u8]) -> Option<Self> {
        if text.is_empty() { Some(Self::Null) } else { Decimal::parse(text).map(Self::Exact) }
    }

    /// A long result goes by way of its text, which drops needless zeros and bounds its length.
    #[inline(always)]
    fn exact(number: Decimal) -> Result<Self, Refusal> {
        match number.parts() {
            Some((_, ..=38)) => Ok(Self::Exact(number)),
            _ => Self::parse(number.to_string().as_bytes()).ok_or(TOO_LARGE),
        }
    }

    /// What has no value among the real numbers, such as the root of -1, is NULL.
    fn double(value: f64) -> Result<Self, Refusal> {
        match value {
            _ if value.is_nan() => Ok(Self::Null),
            _ if value.is_infinite() => Err(TOO_LARGE),
            _ => Ok(Self::Double(value)),
        }
    }

    #[inline(always)]
    pub fn is_null(&self) -> bool {
        matches!(self, Self::Null)
    }

    fn sign(&self) -> Option<Ordering> {
        match self {
            Self::Null => None,
            Self::Exact(number) => Some(number.sign()),
            Self::Double(value) => value.partial_cmp(&0.0),
        }
    }

    pub fn is_zero(&self) -> bool {
        self.sign() == Some(Ordering::Equal)
    }

    fn is_negative(&self) -> bool {
        self.sign() == Some(Ordering::Less)
    }

    pub fn negated(&self) -> Self {
        match self {
            Self::Null => Self::Null,
            Self::Exact(number) => Self::Exact(number.negated()),
            Self::Double(value) => Self::Double(-value),
        }
    }

    /// A double stands as the decimal that it is written as, so that 2.675 is rounded to 2.68 however
    /// it was reached.
    fn to_decimal(&self) -> Option<Decimal> {
        match self {
            Self::Null => None,
            Self::Exact(number) => Some(number.clone()),
            Self::Double(_) => Decimal::parse(self.to_string().as_bytes()),
        }
    }

    /// Its value, if that is a whole number which fits.
    pub fn to_integer(&self) -> Option<i64> {
        let number = self.to_decimal()?;
        number.floor().filter(|&whole| number == whole.into())
    }

    /// The nearest double.
    fn to_double(&self) -> f64 {
        match self {
            Self::Null => f64::NAN,
            Self::Exact(number) => number.to_double(),
            Self::Double(value) => *value,
        }
    }

    fn round(&self, places: i32, rounding: Rounding) -> Result<Self, Refusal> {
        self.to_decimal()
            .map_or(Ok(Self::Null), |number| Self::exact(number.round(places, rounding)))
    }

    /// NULL has no order. Against a double, an exact number stands as its nearest double.
    #[inline(always)]
    pub fn compare(&self, other: &Self) -> Option<Ordering> {
        match (self, other) {
            (Self::Exact(a), Self::Exact(b)) => Some(a.cmp(b)),
            _ => self.to_double().partial_cmp(&other.to_double()),
        }
    }

    /// Whether it may be too long to be read back, as 1e1000 is once it is written out.
    pub fn is_long(&self) -> bool {
        matches!(self, Self::Exact(number) if !matches!(number.parts(), Some((_, ..=38))))
    }

    /// Writes it as `summarize` would: with every digit that matters and no other.
    #[inline(always)]
    pub fn write(&self, out: &mut Vec<u8>) {
        match self {
            Self::Null => {}
            Self::Exact(number) => match number.short() {
                Some((digits, places)) => write_plain(digits, places, out),
                None => number.write(out),
            },
            Self::Double(value) => write_double(*value, out),
        }
    }
}

impl Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut text = Vec::with_capacity(64);
        self.write(&mut text);
        f.write_str(&String::from_utf8_lossy(&text))
    }
}

/// Writes the fewest digits that read back the same.
#[inline]
pub fn write_double(value: f64, out: &mut Vec<u8>) {
    // Writing to memory cannot fail.
    let _ = match value.abs() {
        ..1e15 if value == value as i64 as f64 => {
            out.write_all(itoa::Buffer::new().format(value as i64).as_bytes())
        }
        // This gives the same digits as `Display`, several times faster.
        1e-4..1e15 => serde_json::to_writer(out, &value).map_err(Into::into),
        1e-7..1e21 => write!(out, "{value}"),
        _ => write!(out, "{value:e}"),
    };
}
