//! A number in the middle of an expression: exact for as long as it can be, and then a double.
//!
//! Whatever is written here reads back as a number, so a later stage can use any result.

use std::cmp::Ordering;
use std::io::Write;

use num_bigint::BigInt;
use num_traits::Signed;

use super::scaled::{Rounding, Scaled};
use crate::tuple::Span;
use crate::value::number::{Decimal, read_plain};

#[derive(Clone, Debug)]
pub enum Number {
    Null,
    /// The digits are never `i128::MIN`, so they can always be negated.
    Small {
        digits: i128,
        scale: u32,
    },
    Big(Box<Scaled<BigInt>>),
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
    /// Replaces `a` with the result. Hot loops work in place, as they do with [`Decimal`].
    #[inline(always)]
    pub fn apply(self, a: &mut Number, b: &Number) -> Result<(), Refusal> {
        let result = a.small().zip(b.small()).and_then(|(a, b)| match self {
            Self::Plus => a.plus(b),
            Self::Minus => a.minus(b),
            Self::Times => a.times(b),
            Self::Remainder if b.digits != 0 => a.remainder(b),
            _ => None,
        });
        match (result.filter(Number::is_small), &mut *a) {
            (Some(result), Number::Small { digits, scale }) => {
                (*digits, *scale) = (result.digits, result.scale)
            }
            _ => *a = self.apply_to_any(a, b)?,
        }
        Ok(())
    }

    fn apply_to_any(self, a: &Number, b: &Number) -> Result<Number, Refusal> {
        let is_exact = !matches!((a, b), (Number::Double(_), _) | (_, Number::Double(_)));
        let inexactly = |operation: fn(f64, f64) -> f64| match (a.to_double(), b.to_double()) {
            (a, b) if a.is_finite() && b.is_finite() => Number::double(operation(a, b)),
            _ => Err(TOO_LARGE),
        };
        match self {
            _ if a.is_null() || b.is_null() => Ok(Number::Null),
            Self::Over | Self::Remainder if b.is_zero() => Ok(Number::Null),
            Self::Power if a.is_zero() && b.is_negative() => Ok(Number::Null),
            Self::Plus if is_exact => Number::exact(a.big().plus(b.big())),
            Self::Minus if is_exact => Number::exact(a.big().minus(b.big())),
            Self::Times if is_exact => Number::exact(a.big().times(b.big())),
            Self::Remainder if is_exact => Number::exact(a.big().remainder(b.big())),
            Self::Over if is_exact => Number::double(a.nearest_quotient(b)),
            Self::Plus => inexactly(|a, b| a + b),
            Self::Minus => inexactly(|a, b| a - b),
            Self::Times => inexactly(|a, b| a * b),
            Self::Remainder => inexactly(|a, b| a % b),
            Self::Over => inexactly(|a, b| a / b),
            Self::Power => inexactly(f64::powf),
            Self::Round => {
                let places = b.to_integer().ok_or("round needs a whole number of places")?;
                // No number has digits this far from its point.
                a.round(places.clamp(-3000, 3000) as i32, Rounding::Nearest)
            }
        }
    }
}

impl From<i64> for Number {
    fn from(value: i64) -> Self {
        Self::Small { digits: value.into(), scale: 0 }
    }
}

impl Number {
    /// Integers up to this are exact as doubles.
    const EXACT_AS_DOUBLE: u128 = 1 << f64::MANTISSA_DIGITS;

    /// As [`Self::parse`], but faster for a value that has more bytes after it in its buffer.
    #[inline(always)]
    pub fn read(value: Span, data: &[u8]) -> Option<Self> {
        let window = data.get(value.range().start..).and_then(<[u8]>::first_chunk);
        match window.and_then(|window| read_plain(window, value.len())) {
            Some((digits, scale)) => {
                Some(Self::Small { digits: digits.into(), scale: scale.into() })
            }
            None => Self::parse(value.of(data)),
        }
    }

    /// Empty text is NULL.
    pub fn parse(text: &[u8]) -> Option<Self> {
        match Decimal::parse_short(text) {
            Some((digits, scale)) => Some(Self::Small { digits: digits.into(), scale }),
            None if text.is_empty() => Some(Self::Null),
            None => Self::parse_long(text),
        }
    }

    fn parse_long(text: &[u8]) -> Option<Self> {
        let plain = Decimal::parse(text)?.to_string();
        let (whole, fraction) = plain.split_once('.').unwrap_or((&plain, ""));
        let (digits, scale) = ([whole, fraction].concat(), fraction.len() as u32);
        Some(match digits.parse().map(|digits| Scaled { digits, scale }) {
            Ok(small) if Self::is_small(&small) => Self::Small { digits: small.digits, scale },
            _ => Self::Big(Box::new(Scaled { digits: digits.parse().ok()?, scale })),
        })
    }

    #[inline(always)]
    fn is_small(number: &Scaled<i128>) -> bool {
        number.digits != i128::MIN && number.scale <= i128::MAX.ilog10()
    }

    /// By way of its text, which drops needless zeros and bounds its length.
    fn exact(number: Option<Scaled<BigInt>>) -> Result<Self, Refusal> {
        let mut text = Vec::new();
        Self::Big(Box::new(number.ok_or(TOO_LARGE)?)).write(&mut text);
        Self::parse(&text).ok_or(TOO_LARGE)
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
    fn small(&self) -> Option<Scaled<i128>> {
        if let Self::Small { digits, scale } = *self {
            Some(Scaled { digits, scale })
        } else {
            None
        }
    }

    fn big(&self) -> Scaled<BigInt> {
        match self {
            Self::Big(big) => (**big).clone(),
            Self::Small { digits, scale } => Scaled { digits: (*digits).into(), scale: *scale },
            Self::Null => Scaled { digits: BigInt::ZERO, scale: 0 },
            Self::Double(_) => self.as_written().big(),
        }
    }

    /// A double as the decimal that it is written as.
    fn as_written(&self) -> Self {
        Self::parse(&self.to_text()).unwrap_or(Self::Null)
    }

    #[inline(always)]
    pub fn is_null(&self) -> bool {
        matches!(self, Self::Null)
    }

    pub fn is_zero(&self) -> bool {
        matches!(self, Self::Small { digits: 0, .. } | Self::Double(0.0))
    }

    fn is_negative(&self) -> bool {
        match self {
            Self::Null => false,
            Self::Small { digits, .. } => *digits < 0,
            Self::Big(big) => big.digits.is_negative(),
            Self::Double(value) => *value < 0.0,
        }
    }

    pub fn negated(&self) -> Self {
        match self {
            Self::Null => Self::Null,
            Self::Small { digits, scale } => Self::Small { digits: -digits, scale: *scale },
            Self::Big(big) => {
                Self::Big(Box::new(Scaled { digits: -&big.digits, scale: big.scale }))
            }
            Self::Double(value) => Self::Double(-value),
        }
    }

    /// Its value, if that is a whole number which fits.
    pub fn to_integer(&self) -> Option<i64> {
        match *self {
            Self::Small { digits, scale: 0 } => digits.try_into().ok(),
            _ => str::from_utf8(&self.to_text()).ok()?.parse().ok(),
        }
    }

    /// The nearest double.
    fn to_double(&self) -> f64 {
        match *self {
            Self::Double(value) => value,
            Self::Small { digits, scale: scale @ ..=18 }
                if digits.unsigned_abs() <= Self::EXACT_AS_DOUBLE =>
            {
                digits as i64 as f64 / 10i64.pow(scale) as f64
            }
            _ => String::from_utf8_lossy(&self.to_text()).parse().unwrap_or(f64::NAN),
        }
    }

    fn nearest_quotient(&self, divisor: &Self) -> f64 {
        match self.small().zip(divisor.small()).and_then(|(a, b)| a.aligned(b)) {
            Some((a, b, _)) if a.unsigned_abs().max(b.unsigned_abs()) <= Self::EXACT_AS_DOUBLE => {
                a as i64 as f64 / b as i64 as f64
            }
            _ => {
                let decimal = |number: &Self| Decimal::parse(&number.to_text());
                let quotient = decimal(self).zip(decimal(divisor)).map(|(a, b)| a.over(&b));
                quotient.and_then(|text| text.parse().ok()).unwrap_or(f64::INFINITY)
            }
        }
    }

    /// A double is rounded as it is written, so that 2.675 gives 2.68 however it was reached.
    fn round(&self, places: i32, rounding: Rounding) -> Result<Self, Refusal> {
        if let Self::Double(_) = self {
            return self.as_written().round(places, rounding);
        }
        match self.small().and_then(|small| small.round(places, rounding)).filter(Self::is_small) {
            Some(Scaled { digits, scale }) => Ok(Self::Small { digits, scale }),
            None => Self::exact(self.big().round(places, rounding)),
        }
    }

    /// NULL has no order. Against a double, an exact number stands as its nearest double.
    #[inline(always)]
    pub fn compare(&self, other: &Self) -> Option<Ordering> {
        let small = self.small().zip(other.small()).and_then(|(a, b)| a.compare(b));
        small.or_else(|| self.compare_any(other))
    }

    fn compare_any(&self, other: &Self) -> Option<Ordering> {
        match (self, other) {
            (Self::Null, _) | (_, Self::Null) => None,
            (Self::Double(_), _) | (_, Self::Double(_)) => {
                self.to_double().partial_cmp(&other.to_double())
            }
            _ => self.big().compare(other.big()),
        }
    }

    fn to_text(&self) -> Vec<u8> {
        let mut text = Vec::with_capacity(32);
        self.write(&mut text);
        text
    }

    /// Writes it as `summarize` would: with every digit that matters and no other.
    #[inline(always)]
    pub fn write(&self, out: &mut Vec<u8>) {
        match self {
            Self::Null => {}
            Self::Small { digits, scale } => {
                let mut buffer = itoa::Buffer::new();
                let magnitude = match u64::try_from(digits.unsigned_abs()) {
                    Ok(short) => buffer.format(short),
                    Err(_) => buffer.format(digits.unsigned_abs()),
                };
                write_decimal(*digits < 0, magnitude.as_bytes(), *scale as usize, out);
            }
            Self::Big(big) => {
                let magnitude = big.digits.magnitude().to_string();
                write_decimal(
                    big.digits.is_negative(),
                    magnitude.as_bytes(),
                    big.scale as usize,
                    out,
                );
            }
            Self::Double(value) => write_double(*value, out),
        }
    }
}

#[inline(always)]
fn write_decimal(negative: bool, digits: &[u8], scale: usize, out: &mut Vec<u8>) {
    let (whole, mut fraction) = digits.split_at(digits.len().saturating_sub(scale));
    let zeros = scale - fraction.len();
    while let [kept @ .., b'0'] = fraction {
        fraction = kept;
    }
    if negative {
        out.push(b'-');
    }
    out.extend_from_slice(if whole.is_empty() { b"0" } else { whole });
    if !fraction.is_empty() {
        out.push(b'.');
        out.resize(out.len() + zeros, b'0');
        out.extend_from_slice(fraction);
    }
}

fn write_double(value: f64, out: &mut Vec<u8>) {
    // Writing to memory cannot fail.
    let _ = match value.abs() {
        0.0 => out.write_all(b"0"),
        // This gives the same digits as `Display`, several times faster.
        1e-4..1e15 if value.fract() != 0.0 => {
            serde_json::to_writer(out, &value).map_err(Into::into)
        }
        1e-7..1e21 => write!(out, "{value}"),
        _ => write!(out, "{value:e}"),
    };
}
