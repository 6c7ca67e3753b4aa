//! Quotients and their roots, as means and deviations need. An integer is written exactly, and
//! anything else as the shortest text for the nearest double.

use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive, Zero};

use super::decimal::{Decimal, power};

/// Integers below this are doubles, and so is every integer result that is written as one.
const EXACT: i128 = 1 << f64::MANTISSA_DIGITS;

impl Decimal {
    /// The double that is nearest to it.
    pub fn to_double(&self) -> f64 {
        let one = Self::from(1);
        self.quick_quotient(&one).unwrap_or_else(|| self.to_string().parse().unwrap_or(f64::NAN))
    }

    /// The double that is nearest to the exact quotient.
    pub fn nearest_quotient(&self, divisor: &Self) -> f64 {
        let slowly = || self.over(divisor).parse().unwrap_or(f64::INFINITY);
        self.quick_quotient(divisor).unwrap_or_else(slowly)
    }

    #[inline]
    fn quick_quotient(&self, divisor: &Self) -> Option<f64> {
        let (top, bottom, _) = self.small_pair(divisor)?;
        (top.unsigned_abs().max(bottom.unsigned_abs()) < EXACT as u128)
            .then(|| top as i64 as f64 / bottom as i64 as f64)
    }

    /// The quotient, as text. The divisor is not zero.
    pub fn over(&self, divisor: &Self) -> String {
        if let Some(quotient) = self.quick_quotient(divisor) {
            return written(quotient);
        }
        let (top, bottom, places) = self.big_pair(divisor);
        in_binary(&top, &bottom, false).unwrap_or_else(|| in_decimal(top, &bottom, places, false))
    }

    /// The square root of the quotient.
    pub fn root_over(&self, divisor: &Self) -> String {
        let (top, bottom, places) = self.big_pair(divisor);
        let top = top.abs();
        in_binary(&top, &bottom, true).unwrap_or_else(|| in_decimal(top, &bottom, places, true))
    }
}

fn written(value: f64) -> String {
    if value == 0.0 || (1e-7..1e21).contains(&value.abs()) {
        value.to_string()
    } else {
        format!("{value:e}")
    }
}

/// Works out some 60 bits of a result of ordinary size, of which the last stands for all that were
/// cut off. A double then rounds those as it would the whole.
fn in_binary(top: &BigInt, bottom: &BigInt, is_root: bool) -> Option<String> {
    let shift = (120 + bottom.bits()).checked_sub(top.bits()).filter(|&shift| shift < 900)? & !1;
    let (scaled, bottom_size) = (top.magnitude() << shift, bottom.magnitude());
    let quotient = &scaled / bottom_size;
    let is_exact = &quotient * bottom_size == scaled;
    let quotient = quotient.to_u128()?;
    let (bits, is_exact, shift) = if is_root {
        (quotient.isqrt(), is_exact && quotient.isqrt().pow(2) == quotient, shift / 2)
    } else {
        (quotient, is_exact, shift)
    };
    let size = (bits | u128::from(!is_exact)) as f64 / 2f64.powi(shift as i32);
    let is_negative = !top.is_zero() && top.is_negative() != bottom.is_negative();
    (size < EXACT as f64).then(|| written(if is_negative { -size } else { size }))
}

/// Long division to far more places than a double holds, for a result of any size.
fn in_decimal(top: BigInt, bottom: &BigInt, places: u32, is_root: bool) -> String {
    let places = places + 100;
    let top = top * power(if is_root { 2 * places } else { places });
    let digits = if is_root { (&top / bottom).sqrt() } else { &top / bottom };
    let is_exact = digits.pow(1 + u32::from(is_root)) * bottom == top;
    if is_exact && (&digits % power(places)).is_zero() {
        return (digits / power(places)).to_string();
    }
    // The last digit stands for what was cut off, so that a near tie rounds the right way.
    match format!("{digits}{}e-{}", u8::from(!is_exact), places + 1).parse::<f64>() {
        Ok(value) if value.is_normal() => written(value),
        _ => Decimal::from_big(digits, places).to_string(),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn number(text: &str) -> Decimal {
        Decimal::parse(text.as_bytes()).unwrap()
    }

    #[test]
    fn derived_figures_are_the_nearest_double() {
        assert_eq!(number("1").over(&number("3")), "0.3333333333333333");
        assert_eq!(number("18014398509481986").over(&number("2")), "9007199254740993");
        assert_eq!(number("2").root_over(&number("1")), std::f64::consts::SQRT_2.to_string());
        assert_eq!(number("-1e-9").over(&number("4")), "-2.5e-10");
    }

    proptest! {
        #![proptest_config(crate::seeded(1000))]

        #[test]
        fn the_quick_ways_agree_with_long_division(
            top in "-?[0-9]{1,24}(\\.[0-9]{1,24})?(e-[0-9]{1,2})?|0|[0-9]",
            bottom in "[1-9][0-9]{0,12}",
        ) {
            let (top, bottom) = (number(&top), number(&bottom));
            let (a, b, places) = top.big_pair(&bottom);
            prop_assert_eq!(top.root_over(&bottom), in_decimal(a.abs(), &b, places, true));
            prop_assert_eq!(top.over(&bottom), in_decimal(a, &b, places, false));
        }
    }
}
