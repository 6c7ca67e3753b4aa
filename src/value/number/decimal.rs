//! Exact decimal numbers of any length. Nothing here rounds.

use std::cmp::Ordering;
use std::fmt::{self, Display};

use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive, Zero};

use super::syntax::{NumberParts, in_ascii, unsigned};

/// The number `digits / 10^places`.
#[derive(Clone, Debug)]
pub struct Decimal {
    digits: Digits,
    places: u32,
}

#[derive(Clone, Debug)]
enum Digits {
    Small(i128),
    Big(Box<BigInt>),
}

const POWERS: [i128; 39] = {
    let (mut powers, mut exponent) = ([1; 39], 1);
    while exponent < powers.len() {
        powers[exponent] = 10 * powers[exponent - 1];
        exponent += 1;
    }
    powers
};

pub(super) fn power(exponent: u32) -> BigInt {
    POWERS
        .get(exponent as usize)
        .map_or_else(|| BigInt::from(10).pow(exponent), |&power| power.into())
}

impl Default for Decimal {
    fn default() -> Self {
        Self::new(0, 0)
    }
}

impl From<i64> for Decimal {
    fn from(value: i64) -> Self {
        Self::new(value.into(), 0)
    }
}

impl Decimal {
    #[inline]
    pub fn new(digits: i128, places: u32) -> Self {
        Self { digits: Digits::Small(digits), places }
    }

    pub fn from_big(digits: BigInt, places: u32) -> Self {
        let digits = digits.to_i128().map_or_else(|| Digits::Big(Box::new(digits)), Digits::Small);
        Self { digits, places }
    }

    /// What [`Decimal::new`] would take, if the digits fit.
    #[inline]
    pub fn parts(&self) -> Option<(i128, u32)> {
        if let Digits::Small(digits) = self.digits { Some((digits, self.places)) } else { None }
    }

    /// The digits of the same number with `more` places, if they fit.
    #[inline]
    pub fn widened(digits: i128, more: u32) -> Option<i128> {
        if more == 0 { Some(digits) } else { digits.checked_mul(*POWERS.get(more as usize)?) }
    }

    #[inline]
    pub fn parse(text: &[u8]) -> Option<Self> {
        match Self::parse_short(text) {
            Some((digits, places)) => Some(Self::new(digits.into(), places)),
            None => Self::parse_any(text),
        }
    }

    /// The usual case: no exponent, and few enough digits for 64 bits.
    #[inline(always)]
    pub fn parse_short(text: &[u8]) -> Option<(i64, u32)> {
        let body = unsigned(text);
        if body.len() > 18 || !body.last()?.is_ascii_digit() {
            return None;
        }
        let (mut value, mut places) = (0, 0);
        for (index, &byte) in body.iter().enumerate() {
            match byte {
                b'0'..=b'9' => value = value * 10 + i64::from(byte - b'0'),
                b'.' if places == 0 => places = (body.len() - index - 1) as u32,
                _ => return None,
            }
        }
        Some((if text[0] == b'-' { -value } else { value }, places))
    }

    #[cold]
    fn parse_any(text: &[u8]) -> Option<Self> {
        NumberParts::parse(&in_ascii(text)).and_then(Self::from_parts)
    }

    fn from_parts(written: NumberParts) -> Option<Self> {
        let NumberParts { negative, whole, fraction, exponent } = written;
        let places = fraction.len() as i32 - exponent;
        let (zeros, places) = (places.min(0).unsigned_abs(), places.max(0) as u32);
        let sign = if negative { -1 } else { 1 };
        let append =
            |value: i128, digit: &u8| value.checked_mul(10)?.checked_add((digit - b'0').into());
        let small = whole.iter().chain(fraction).try_fold(0, append);
        Some(match small.and_then(|digits| Self::widened(digits, zeros)) {
            Some(digits) => Self::new(sign * digits, places),
            None => {
                let digits = BigInt::parse_bytes(&[whole, fraction].concat(), 10)?;
                Self::from_big(sign * digits * power(zeros), places)
            }
        })
    }

    /// Reads what [`Decimal::write`] wrote, which may be longer than a number in the input may be.
    pub fn from_written(text: &[u8]) -> Option<Self> {
        let mut halves = unsigned(text).splitn(2, |&byte| byte == b'.');
        let (whole, fraction) = (halves.next()?, halves.next().unwrap_or_default());
        if whole.is_empty() || !whole.iter().chain(fraction).all(u8::is_ascii_digit) {
            return None;
        }
        Self::from_parts(NumberParts { negative: text[0] == b'-', whole, fraction, exponent: 0 })
    }

    /// Gives its digits in two's complement, least first, and its places.
    pub fn with_bytes(&self, visit: impl FnOnce(&[u8], u32)) {
        match &self.digits {
            Digits::Small(0) => visit(&[], self.places),
            Digits::Small(digits) => {
                let spare_bits = (digits ^ (digits >> 127)).leading_zeros() as usize - 1;
                visit(&digits.to_le_bytes()[..16 - spare_bits / 8], self.places);
            }
            Digits::Big(digits) => visit(&digits.to_signed_bytes_le(), self.places),
        }
    }

    /// Undoes [`Decimal::with_bytes`].
    pub fn from_bytes(digits: &[u8], places: u32) -> Self {
        if digits.len() > 16 {
            return Self::from_big(BigInt::from_signed_bytes_le(digits), places);
        }
        let sign = if digits.last().is_some_and(|&top| top >= 0x80) { -1 } else { 0 };
        Self::new(digits.iter().rfold(sign, |high, &byte| high << 8 | i128::from(byte)), places)
    }

    /// Its digits and those of `other`, with the same places.
    #[inline]
    pub(super) fn small_pair(&self, other: &Self) -> Option<(i128, i128, u32)> {
        let ((a, a_places), (b, b_places)) = (self.parts()?, other.parts()?);
        let places = a_places.max(b_places);
        Some((Self::widened(a, places - a_places)?, Self::widened(b, places - b_places)?, places))
    }

    #[cold]
    pub(super) fn big_pair(&self, other: &Self) -> (BigInt, BigInt, u32) {
        let places = self.places.max(other.places);
        let at = |number: &Self| number.big() * power(places - number.places);
        (at(self), at(other), places)
    }

    fn big(&self) -> BigInt {
        match &self.digits {
            Digits::Small(digits) => (*digits).into(),
            Digits::Big(digits) => (**digits).clone(),
        }
    }

    #[inline]
    pub fn plus(&self, other: &Self) -> Self {
        let small = self
            .small_pair(other)
            .and_then(|(a, b, places)| Some(Self::new(a.checked_add(b)?, places)));
        small.unwrap_or_else(|| {
            let (a, b, places) = self.big_pair(other);
            Self::from_big(a + b, places)
        })
    }

    #[inline]
    pub fn add(&mut self, other: &Self) {
        *self = self.plus(other);
    }

    pub fn minus(&self, other: &Self) -> Self {
        self.plus(&other.times(&Self::from(-1)))
    }

    #[inline]
    pub fn times(&self, other: &Self) -> Self {
        let places = self.places + other.places;
        match self.parts().zip(other.parts()).and_then(|((a, _), (b, _))| a.checked_mul(b)) {
            Some(product) => Self::new(product, places),
            None => Self::from_big(self.big() * other.big(), places),
        }
    }

    /// Divides by `10^places`.
    pub fn shifted(self, places: u32) -> Self {
        Self { places: self.places + places, ..self }
    }

    /// The greatest integer that is not above it.
    pub fn floor(&self) -> Option<i64> {
        if let Some((digits, unit, _)) = self.small_pair(&Self::from(1)) {
            return digits.div_euclid(unit).try_into().ok();
        }
        let (digits, unit, _) = self.big_pair(&Self::from(1));
        let below = digits.is_negative() && !(&digits % &unit).is_zero();
        (digits / unit).to_i64()?.checked_sub(i64::from(below))
    }

    /// Adds every digit that matters and no other, so equal numbers are written alike. It is valid
    /// JSON.
    pub fn write(&self, out: &mut Vec<u8>) {
        let (mut short, long);
        let signed = match &self.digits {
            Digits::Small(digits) => {
                short = itoa::Buffer::new();
                short.format(*digits).as_bytes()
            }
            Digits::Big(digits) => {
                long = digits.to_string();
                long.as_bytes()
            }
        };
        let (digits, places) = (unsigned(signed), self.places as usize);
        let (whole, fraction) = digits.split_at(digits.len().saturating_sub(places));
        out.extend_from_slice(&signed[..signed.len() - digits.len()]);
        out.extend_from_slice(if whole.is_empty() { b"0" } else { whole });
        if let Some(last) = fraction.iter().rposition(|&digit| digit != b'0') {
            out.push(b'.');
            out.resize(out.len() + places - fraction.len(), b'0');
            out.extend_from_slice(&fraction[..=last]);
        }
    }
}

impl Ord for Decimal {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        self.small_pair(other).map(|(a, b, _)| a.cmp(&b)).unwrap_or_else(|| {
            let (a, b, _) = self.big_pair(other);
            a.cmp(&b)
        })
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

impl Display for Decimal {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut text = Vec::new();
        self.write(&mut text);
        f.write_str(&String::from_utf8_lossy(&text))
    }
}

impl serde::Serialize for Decimal {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> serde::Deserialize<'de> for Decimal {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = String::deserialize(deserializer)?;
        Self::from_written(text.as_bytes()).ok_or_else(|| serde::de::Error::custom("not a number"))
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
    fn near_misses_are_not_numbers() {
        for text in ["", "-", ".", "1.2.3", "1e", "e5", "1,5", "NaN", "inf", "0x10", "1 ", "1e9999"]
        {
            assert!(Decimal::parse(text.as_bytes()).is_none(), "{text}");
        }
    }

    proptest! {
        #![proptest_config(crate::seeded(3000))]

        #[test]
        fn a_number_comes_back_from_its_bytes_and_its_text(text in "-?[0-9]{1,45}(\\.[0-9]{1,9})?|-?12[78]") {
            let parsed = number(&text);
            parsed.with_bytes(|digits, places| assert_eq!(Decimal::from_bytes(digits, places), parsed));
            prop_assert_eq!(Decimal::from_written(parsed.to_string().as_bytes()), Some(parsed));
        }

        #[test]
        fn the_short_parser_agrees_with_the_general_one(text in "[-+]?[0-9.]{0,20}(e-?[0-9])?") {
            let parsed = Decimal::parse(text.as_bytes());
            prop_assert_eq!(&parsed, &Decimal::parse_any(text.as_bytes()));
            let value = parsed.map(|number| number.to_string().parse::<f64>().unwrap());
            prop_assert_eq!(value, text.parse::<f64>().ok());
        }
    }
}
