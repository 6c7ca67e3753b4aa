//! A computed number on its way to a statistic, as a cell that is not text.
//!
//! Writing such a number out and reading it again would cost more than computing it. The planner
//! allows these cells only in a field that the very next stage adds up and does nothing else with.

use super::syntax::MOST_PLACES;

/// No text has this byte.
const MARK: u8 = 0xFF;

/// The cell for the number `digits / 10^places`.
#[inline(always)]
pub fn pack(digits: i64, places: u8) -> [u8; 10] {
    let mut cell = [MARK, places, 0, 0, 0, 0, 0, 0, 0, 0];
    cell[2..].copy_from_slice(&digits.to_le_bytes());
    cell
}

/// Undoes [`pack`], if that made the cell.
#[inline(always)]
pub fn unpack(cell: &[u8]) -> Option<(i64, u8)> {
    let [MARK, places @ ..=MOST_PLACES, digits @ ..] = cell else { return None };
    Some((i64::from_le_bytes(digits.try_into().ok()?), *places))
}

/// The digits and the places of the decimal that a double is written as: the shortest that reads back
/// the same, perhaps with zeros after it. It gives up outside about 1e-8 to 1e15, and at a tie.
#[inline(always)]
pub fn shortest_digits(value: f64) -> Option<(i64, u8)> {
    const FIVES: [u64; MOST_PLACES as usize + 1] = {
        let (mut powers, mut exponent) = ([1; _], 1);
        while exponent < powers.len() {
            powers[exponent] = 5 * powers[exponent - 1];
            exponent += 1;
        }
        powers
    };
    if value == 0.0 {
        // With the places of its neighbours, it costs their sum no widening.
        return Some((0, 16));
    }
    // The value is `mantissa / 2^halvings`.
    let (fraction, exponent) = (value.to_bits() % (1 << 52), (value.to_bits() >> 52) as u32 % 2048);
    let (mantissa, halvings) = (fraction | 1 << 52, 1072u32.checked_sub(exponent)? + 3);
    // With these places, what reads back as the value spans more than one last digit, and under ten.
    let places = ((halvings * 78_913) >> 18) + 1;
    let (five, shift) = (u128::from(*FIVES.get(places as usize)?), halvings - places + 1);
    let (exact, unit) = (u128::from(2 * mantissa) * five, 1u128 << shift);
    let (low, high) = (((exact - five) >> shift) as u64, ((exact + five) >> shift) as u64);
    let (tens, nearest) = (high / 10 * 10, ((exact + unit / 2) >> shift) as u64);
    // Below a power of two the span is narrower, so only an exact one is sure.
    if exact & (unit - 1) == unit / 2 || (fraction == 0 && u128::from(tens) << shift != exact) {
        return None;
    }
    let digits = std::hint::select_unpredictable(tens > low, tens, nearest) as i64;
    Some((if value < 0.0 { -digits } else { digits }, places as u8))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::value::number::Decimal;

    fn check(value: f64) -> bool {
        let Some((digits, places)) = shortest_digits(value) else { return false };
        assert_eq!(unpack(&pack(digits, places)), Some((digits, places)));
        let written = Decimal::parse(value.to_string().as_bytes()).unwrap();
        assert_eq!(Decimal::new(digits.into(), places.into()), written);
        true
    }

    #[test]
    fn powers_of_two_and_their_neighbours_are_right_or_left_alone() {
        for power in (-40..60).map(|exponent| 2f64.powi(exponent)) {
            let found = [power.next_down(), power, power.next_up()].map(check);
            assert!(found[1] || !(1e-6..1e14).contains(&power), "{power}");
        }
    }

    proptest! {
        #![proptest_config(crate::seeded(20_000))]

        #[test]
        fn the_digits_are_those_that_are_written(
            top in -1_000_000..1_000_000i32,
            bottom in 1..2000i32,
            (any, scale) in (1.0..10f64, -10..17i32),
        ) {
            prop_assert!(check(f64::from(top) / f64::from(bottom)));
            check(any * 10f64.powi(scale));
        }
    }
}
