//! Exact decimal numbers of any length. Nothing here rounds unless it is asked to.

use std::cmp::Ordering;
use std::fmt::{self, Display};

use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive};

use super::syntax::{MOST_PLACES, NumberParts, in_ascii, unsigned};

/// The number `digits / 10^places`.
#[derive(Clone, Debug)]
pub struct Decimal(Digits);

/// Each has the places after its digits.
#[derive(Clone, Debug)]
enum Digits {
    Small(i128, u32),
    Big(Box<BigInt>, u32),
}

/// Which way a number is rounded.
#[derive(Clone, Copy)]
pub enum Rounding {
    Down,
    Up,
    /// To the nearest, and a half away from zero.
    Nearest,
}

impl Rounding {
    /// How many times `unit` goes into `digits`.
    #[inline]
    fn divide<T: Signed + Clone + Ord>(self, digits: T, unit: T) -> T {
        let kept = digits.clone() / unit.clone();
        let rest = digits - kept.clone() * unit.clone();
        let moves_away = match self {
            Self::Down => rest.is_negative(),
            Self::Up => rest.is_positive(),
            Self::Nearest => rest.abs() >= unit - rest.abs(),
        };
        if moves_away { kept + rest.signum() } else { kept }
    }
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
    /// The number `digits / 10^places`.
    #[inline]
    pub fn new(digits: i128, places: u32) -> Self {
        Self(Digits::Small(digits, places))
    }

    /// The same, for digits of any length.
    pub fn from_big(digits: BigInt, places: u32) -> Self {
        match digits.to_i128() {
            Some(small) => Self::new(small, places),
            None => Self(Digits::Big(Box::new(digits), places)),
        }
    }

    #[inline]
    fn places(&self) -> u32 {
        let (Digits::Small(_, places) | Digits::Big(_, places)) = self.0;
        places
    }

    /// What [`Decimal::new`] would take, if the digits fit.
    #[inline]
    pub fn parts(&self) -> Option<(i128, u32)> {
        if let Digits::Small(digits, places) = self.0 { Some((digits, places)) } else { None }
    }

    /// What a [`PlainReader`](super::PlainReader) would give for it, if it fits.
    #[inline]
    pub fn short(&self) -> Option<(i64, u8)> {
        let (digits, places) = self.parts().filter(|&(_, places)| places <= MOST_PLACES.into())?;
        Some((digits.try_into().ok()?, places as u8))
    }

    /// The digits of the same number with `more` places, if they fit.
    #[inline]
    pub fn widened(digits: i128, more: u32) -> Option<i128> {
        if more == 0 { Some(digits) } else { digits.checked_mul(*POWERS.get(more as usize)?) }
    }

    /// Reads a plain number, such as `-12.5` or `1e3`.
    #[inline]
    pub fn parse(text: &[u8]) -> Option<Self> {
        match Self::parse_short(text) {
            Some((digits, places)) => Some(Self::new(digits.into(), places)),
            None => Self::parse_any(text),
        }
    }

    /// The usual case: no exponent, and few enough digits for 64 bits.
    #[inline(always)]
    fn parse_short(text: &[u8]) -> Option<(i64, u32)> {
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

    #[inline(never)]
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
        match &self.0 {
            Digits::Small(0, places) => visit(&[], *places),
            Digits::Small(digits, places) => {
                let spare_bits = (digits ^ (digits >> 127)).leading_zeros() as usize - 1;
                visit(&digits.to_le_bytes()[..16 - spare_bits / 8], *places);
            }
            Digits::Big(digits, places) => visit(&digits.to_signed_bytes_le(), *places),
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
        let places = self.places().max(other.places());
        let at = |number: &Self| number.big() * power(places - number.places());
        (at(self), at(other), places)
    }

    fn big(&self) -> BigInt {
        match &self.0 {
            Digits::Small(digits, _) => (*digits).into(),
            Digits::Big(digits, _) => (**digits).clone(),
        }
    }

    /// The exact sum.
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

    /// Makes it the sum of both.
    #[inline]
    pub fn add(&mut self, other: &Self) {
        *self = self.plus(other);
    }

    /// The exact difference.
    #[inline]
    pub fn minus(&self, other: &Self) -> Self {
        self.plus(&other.negated())
    }

    /// The number with the other sign.
    #[inline]
    pub fn negated(&self) -> Self {
        let small = self.parts().and_then(|(digits, _)| digits.checked_neg());
        small.map_or_else(
            || Self::from_big(-self.big(), self.places()),
            |digits| Self::new(digits, self.places()),
        )
    }

    /// How it stands to zero.
    #[inline]
    pub fn sign(&self) -> Ordering {
        match &self.0 {
            Digits::Small(digits, _) => digits.cmp(&0),
            Digits::Big(digits, _) => (**digits).cmp(&BigInt::ZERO),
        }
    }

    /// It has the sign of `self`. The divisor is not zero.
    pub fn remainder(&self, divisor: &Self) -> Self {
        let small = self
            .small_pair(divisor)
            .and_then(|(a, b, places)| Some(Self::new(a.checked_rem(b)?, places)));
        small.unwrap_or_else(|| {
            let (a, b, places) = self.big_pair(divisor);
            Self::from_big(a % b, places)
        })
    }

    /// Keeps `places` digits after the point. Below zero, it rounds to tens, hundreds and so on.
    pub fn round(&self, places: i32, rounding: Rounding) -> Self {
        let Some(dropped) = self.places().checked_sub_signed(places) else { return self.clone() };
        let (zeros, places) = (places.min(0).unsigned_abs(), places.max(0).unsigned_abs());
        let small = self.parts().zip(POWERS.get(dropped as usize));
        match small
            .and_then(|((digits, _), &unit)| Self::widened(rounding.divide(digits, unit), zeros))
        {
            Some(digits) => Self::new(digits, places),
            None => {
                Self::from_big(rounding.divide(self.big(), power(dropped)) * power(zeros), places)
            }
        }
    }

    /// The exact product.
    #[inline]
    pub fn times(&self, other: &Self) -> Self {
        let places = self.places() + other.places();
        match self.parts().zip(other.parts()).and_then(|((a, _), (b, _))| a.checked_mul(b)) {
            Some(product) => Self::new(product, places),
            None => Self::from_big(self.big() * other.big(), places),
        }
    }

    /// Divides by `10^places`.
    pub fn shifted(mut self, more: u32) -> Self {
        let (Digits::Small(_, places) | Digits::Big(_, places)) = &mut self.0;
        *places += more;
        self
    }

    /// The greatest integer that is not above it.
    pub fn floor(&self) -> Option<i64> {
        self.round(0, Rounding::Down).parts()?.0.try_into().ok()
    }

    /// Adds every digit that matters and no other, so equal numbers are written alike. It is valid
    /// JSON.
    #[inline]
    pub fn write(&self, out: &mut Vec<u8>) {
        let (mut short, long) =
            (itoa::Buffer::new(), self.parts().is_none().then(|| self.big().to_string()));
        let signed = match self.parts() {
            Some((digits, _)) => match i64::try_from(digits) {
                Ok(digits) => short.format(digits),
                Err(_) => short.format(digits),
            },
            None => long.as_deref().unwrap_or_default(),
        };
        let (digits, places) = (unsigned(signed.as_bytes()), self.places() as usize);
        let (whole, fraction) = digits.split_at(digits.len().saturating_sub(places));
        if digits.len() < signed.len() {
            out.push(b'-');
        }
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
