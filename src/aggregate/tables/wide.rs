//! Whole numbers of 256 bits, which hold sums of squares of any 128-bit numbers seen in practice.

use num_bigint::BigInt;

use crate::value::number::Decimal;

#[derive(Clone, Copy, Default)]
pub struct Wide {
    high: u128,
    low: u128,
}

impl Wide {
    #[inline(always)]
    pub fn product(a: u128, b: u128) -> Self {
        let (low, high) = a.carrying_mul(b, 0);
        Self { high, low }
    }

    #[inline(always)]
    pub fn checked_add(self, other: Self) -> Option<Self> {
        let (low, carry) = self.low.overflowing_add(other.low);
        Some(Self { high: self.high.checked_add(other.high)?.checked_add(carry.into())?, low })
    }

    #[inline(always)]
    pub fn from_cells([low, high]: [i128; 2]) -> Self {
        Self { high: high.cast_unsigned(), low: low.cast_unsigned() }
    }

    #[inline(always)]
    pub fn to_cells(self) -> [i128; 2] {
        [self.low.cast_signed(), self.high.cast_signed()]
    }

    pub fn checked_mul(self, factor: u128) -> Option<Self> {
        Self::product(self.low, factor)
            .checked_add(Self { high: self.high.checked_mul(factor)?, low: 0 })
    }

    /// The number divided by `10^places`.
    pub fn to_decimal(self, places: u32) -> Decimal {
        match i128::try_from(self.low) {
            Ok(digits) if self.high == 0 => Decimal::new(digits, places),
            _ => Decimal::from_big((BigInt::from(self.high) << 128) + self.low, places),
        }
    }
}
