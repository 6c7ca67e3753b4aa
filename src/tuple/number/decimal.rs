//! Exact arithmetic. Nothing here rounds, except where a function says so.

use std::cmp::Ordering;
use std::fmt::{self, Display};

use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive, Zero};

use super::syntax::{NumberParts, in_ascii, unsigned};

/// The number `digits / 10^scale`.
#[derive(Clone, Debug)]
pub struct Decimal {
    digits: Digits,
    scale: u32,
}

#[derive(Clone, Debug)]
enum Digits {
    Small(i64),
    Big(Box<BigInt>),
}

impl Default for Decimal {
    fn default() -> Self {
        Self::from(0)
    }
}

impl From<i64> for Decimal {
    fn from(value: i64) -> Self {
        Self { digits: Digits::Small(value), scale: 0 }
    }
}

impl Decimal {
    #[inline]
    pub fn parse(text: &[u8]) -> Option<Self> {
        let mut number = Self::default();
        number.read(text).then_some(number)
    }

    /// Becomes the number in `text`, if that is one. Hot loops work in place like this, since a
    /// number that is moved just after it was made stalls the processor.
    #[inline(always)]
    pub fn read(&mut self, text: &[u8]) -> bool {
        match Self::parse_short(text) {
            Some((digits, scale)) => (self.digits, self.scale) = (Digits::Small(digits), scale),
            None => return Self::parse_any(text).map(|number| *self = number).is_some(),
        }
        true
    }

    /// The usual case: no exponent, and few enough digits for 64 bits.
    #[inline(always)]
    pub fn parse_short(text: &[u8]) -> Option<(i64, u32)> {
        let body = unsigned(text);
        if body.len() > 18 || !body.last()?.is_ascii_digit() {
            return None;
        }
        let (mut value, mut scale) = (0, 0);
        for (index, &byte) in body.iter().enumerate() {
            match byte {
                b'0'..=b'9' => value = value * 10 + i64::from(byte - b'0'),
                b'.' if scale == 0 => scale = (body.len() - index - 1) as u32,
                _ => return None,
            }
        }
        Some((if text[0] == b'-' { -value } else { value }, scale))
    }

    #[cold]
    fn parse_any(text: &[u8]) -> Option<Self> {
        let text = in_ascii(text);
        let written = NumberParts::parse(&text)?;
        let digits = BigInt::parse_bytes(&[written.whole, written.fraction].concat(), 10)?;
        let digits = if written.negative { -digits } else { digits };
        let scale = written.fraction.len() as i32 - written.exponent;
        Some(Self::from_big(digits * power(scale.min(0).unsigned_abs()), scale.max(0) as u32))
    }

    fn from_big(digits: BigInt, scale: u32) -> Self {
        let digits = digits.to_i64().map_or_else(|| Digits::Big(Box::new(digits)), Digits::Small);
        Self { digits, scale }
    }

    fn big_at(&self, scale: u32) -> BigInt {
        match &self.digits {
            Digits::Small(digits) => power(scale - self.scale) * digits,
            Digits::Big(digits) => power(scale - self.scale) * &**digits,
        }
    }

    #[inline]
    fn small_at(&self, scale: u32) -> Option<i64> {
        match self.digits {
            Digits::Small(digits) if scale == self.scale => Some(digits),
            Digits::Small(digits) => digits.checked_mul(10i64.checked_pow(scale - self.scale)?),
            Digits::Big(_) => None,
        }
    }

    #[inline]
    pub fn plus(&self, other: &Self) -> Self {
        let scale = self.scale.max(other.scale);
        match self.small_at(scale).zip(other.small_at(scale)).and_then(|(a, b)| a.checked_add(b)) {
            Some(sum) => Self { digits: Digits::Small(sum), scale },
            None => self.plus_big(other, scale),
        }
    }

    /// [`Self::plus`] in place.
    #[inline(always)]
    pub fn add(&mut self, other: &Self) {
        if let (Digits::Small(own), Digits::Small(more)) = (&mut self.digits, &other.digits)
            && self.scale == other.scale
            && let Some(sum) = own.checked_add(*more)
        {
            *own = sum;
        } else {
            *self = self.plus(other);
        }
    }

    #[cold]
    fn plus_big(&self, other: &Self, scale: u32) -> Self {
        Self::from_big(self.big_at(scale) + other.big_at(scale), scale)
    }

    #[cold]
    fn cmp_big(&self, other: &Self, scale: u32) -> Ordering {
        self.big_at(scale).cmp(&other.big_at(scale))
    }

    pub fn minus(&self, other: &Self) -> Self {
        self.plus(&other.times(&Self::from(-1)))
    }

    #[inline]
    pub fn times(&self, other: &Self) -> Self {
        let scale = self.scale + other.scale;
        let small = self.small_at(self.scale).zip(other.small_at(other.scale));
        match small.and_then(|(a, b)| a.checked_mul(b)) {
            Some(product) => Self { digits: Digits::Small(product), scale },
            None => Self::from_big(self.big_at(self.scale) * other.big_at(other.scale), scale),
        }
    }

    /// Divides by `10^places`.
    pub fn shifted(self, places: u32) -> Self {
        Self { scale: self.scale + places, ..self }
    }

    /// The greatest integer that is not above it.
    pub fn floor(&self) -> Option<i64> {
        let (digits, unit) = (self.big_at(self.scale), power(self.scale));
        let below = digits.is_negative() && !(&digits % &unit).is_zero();
        (digits / unit).to_i64()?.checked_sub(i64::from(below))
    }

    /// The quotient: exact if it is an integer, else the shortest text for the nearest double.
    pub fn over(&self, divisor: &Self) -> String {
        let (top, bottom, places) = self.long_division(divisor);
        let quotient = &top / &bottom;
        rounded(&quotient, places, &quotient * bottom == top)
    }

    /// The square root of the quotient, written as by [`Decimal::over`].
    pub fn root_over(&self, divisor: &Self) -> String {
        let (top, bottom, places) = self.long_division(divisor);
        let top = top.abs() * power(places);
        let root = (&top / &bottom).sqrt();
        rounded(&root, places, &root * &root * bottom == top)
    }

    /// Two integers whose quotient is `self / divisor` with far more places than a double holds.
    fn long_division(&self, divisor: &Self) -> (BigInt, BigInt, u32) {
        let scale = self.scale.max(divisor.scale);
        let places = scale + 100;
        (self.big_at(scale + places), divisor.big_at(scale), places)
    }
}

fn power(exponent: u32) -> BigInt {
    BigInt::from(10).pow(exponent)
}

fn rounded(digits: &BigInt, places: u32, exact: bool) -> String {
    if exact && (digits % power(places)).is_zero() {
        return (digits / power(places)).to_string();
    }
    // The last digit stands for what was cut off, so that a near tie rounds the right way.
    let text = format!("{digits}{}e-{}", u8::from(!exact), places + 1);
    match text.parse::<f64>() {
        Ok(value) if (1e-7..1e21).contains(&value.abs()) => value.to_string(),
        Ok(value) if value.is_normal() => format!("{value:e}"),
        _ => Decimal::from_big(digits.clone(), places).to_string(),
    }
}

impl Ord for Decimal {
    #[inline(always)]
    fn cmp(&self, other: &Self) -> Ordering {
        let scale = self.scale.max(other.scale);
        match self.small_at(scale).zip(other.small_at(scale)) {
            Some((a, b)) => a.cmp(&b),
            None => self.cmp_big(other, scale),
        }
    }
}

impl PartialOrd for Decimal {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Decimal {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Decimal {}

/// Every digit that matters and no other, so equal numbers are written alike. It is valid JSON.
impl Display for Decimal {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (negative, digits) = match &self.digits {
            Digits::Small(digits) => (*digits < 0, digits.unsigned_abs().to_string()),
            Digits::Big(digits) => (digits.is_negative(), digits.magnitude().to_string()),
        };
        let scale = self.scale as usize;
        let digits = format!("{digits:0>width$}", width = scale + 1);
        let (whole, fraction) = digits.split_at(digits.len() - scale);
        let fraction = fraction.trim_end_matches('0');
        let (sign, point) =
            (if negative { "-" } else { "" }, if fraction.is_empty() { "" } else { "." });
        write!(f, "{sign}{whole}{point}{fraction}")
    }
}

impl serde::Serialize for Decimal {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// Reads what [`Display`] wrote, which may be longer than a number in the input may be.
impl<'de> serde::Deserialize<'de> for Decimal {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = String::deserialize(deserializer)?;
        let (whole, fraction) = text.split_once('.').unwrap_or((&text, ""));
        let digits = [whole, fraction].concat().parse().map_err(serde::de::Error::custom)?;
        Ok(Self::from_big(digits, fraction.len() as u32))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    fn number(text: &str) -> Decimal {
        Decimal::parse(text.as_bytes()).unwrap()
    }

    #[test]
    fn sums_are_exact_and_never_wrap() {
        let sum = |a, b| number(a).plus(&number(b)).to_string();
        assert_eq!(sum("0.1", "0.2"), "0.3");
        assert_eq!(sum("9223372036854775807", "1"), "9223372036854775808");
        assert_eq!(sum("1e20", "-2.5E-3"), "99999999999999999999.9975");
        assert_eq!(sum("-0.50", "+.5"), "0");
    }

    #[test]
    fn derived_figures_are_the_nearest_double() {
        assert_eq!(number("1").over(&number("3")), "0.3333333333333333");
        assert_eq!(number("18014398509481986").over(&number("2")), "9007199254740993");
        assert_eq!(number("2").root_over(&number("1")), std::f64::consts::SQRT_2.to_string());
        assert_eq!(number("-1e-9").over(&number("4")), "-2.5e-10");
    }

    #[test]
    fn near_misses_are_not_numbers() {
        for text in ["", "-", ".", "1.2.3", "1e", "e5", "1,5", "NaN", "inf", "0x10", "1 ", "1e9999"]
        {
            assert!(Decimal::parse(text.as_bytes()).is_none(), "{text}");
        }
    }

    proptest! {
        #![proptest_config(crate::seeded(3000))]

        #[test]
        fn the_short_parser_agrees_with_the_general_one(text in "[-+]?[0-9.]{0,20}(e-?[0-9])?") {
            let parsed = Decimal::parse(text.as_bytes());
            prop_assert_eq!(&parsed, &Decimal::parse_any(text.as_bytes()));
            let value = parsed.map(|number| number.to_string().parse::<f64>().unwrap());
            prop_assert_eq!(value, text.parse::<f64>().ok());
        }
    }
}
