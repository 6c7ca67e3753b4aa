//! Exact decimal arithmetic, written once for 128-bit and for unbounded digits.
//!
//! An operation gives `None` if the digits overflow, and its caller tries again with wider ones.

use std::cmp::Ordering;

use num_traits::{CheckedAdd, CheckedMul, Signed};

/// The number `digits / 10^scale`.
#[derive(Clone, Copy, Debug)]
pub struct Scaled<T> {
    pub digits: T,
    pub scale: u32,
}

#[derive(Clone, Copy)]
pub enum Rounding {
    Down,
    Up,
    /// To the nearest, and a half away from zero.
    Nearest,
}

pub trait Integer: Clone + Ord + Signed + CheckedAdd + CheckedMul + From<u64> {
    #[inline]
    fn times_ten_to(self, exponent: u32) -> Option<Self> {
        match 10u64.checked_pow(exponent) {
            Some(1) => Some(self),
            Some(power) => self.checked_mul(&power.into()),
            None => self.checked_mul(&num_traits::checked_pow(10.into(), exponent as usize)?),
        }
    }
}

impl Integer for i128 {}
impl Integer for num_bigint::BigInt {}

impl<T: Integer> Scaled<T> {
    /// The digits of both at one scale, and that scale.
    #[inline]
    pub fn aligned(self, other: Self) -> Option<(T, T, u32)> {
        let scale = self.scale.max(other.scale);
        let own = self.digits.times_ten_to(scale - self.scale)?;
        Some((own, other.digits.times_ten_to(scale - other.scale)?, scale))
    }

    #[inline]
    pub fn plus(self, other: Self) -> Option<Self> {
        let (a, b, scale) = self.aligned(other)?;
        Some(Self { digits: a.checked_add(&b)?, scale })
    }

    #[inline]
    pub fn minus(self, other: Self) -> Option<Self> {
        self.plus(Self { digits: -other.digits, scale: other.scale })
    }

    #[inline]
    pub fn times(self, other: Self) -> Option<Self> {
        Some(Self {
            digits: self.digits.checked_mul(&other.digits)?,
            scale: self.scale + other.scale,
        })
    }

    /// It has the sign of `self`. The divisor is not zero.
    pub fn remainder(self, divisor: Self) -> Option<Self> {
        let (a, b, scale) = self.aligned(divisor)?;
        Some(Self { digits: a % b, scale })
    }

    #[inline]
    pub fn compare(self, other: Self) -> Option<Ordering> {
        self.aligned(other).map(|(a, b, _)| a.cmp(&b))
    }

    /// Keeps `places` digits after the point. Below zero, it rounds to tens, hundreds and so on.
    pub fn round(self, places: i32, rounding: Rounding) -> Option<Self> {
        let Some(dropped) = self.scale.checked_sub_signed(places) else { return Some(self) };
        let unit = T::one().times_ten_to(dropped)?;
        let kept = self.digits.clone() / unit.clone();
        let rest = self.digits - kept.clone() * unit.clone();
        let moves_away = match rounding {
            Rounding::Down => rest.is_negative(),
            Rounding::Up => rest.is_positive(),
            Rounding::Nearest => rest.abs() >= unit - rest.abs(),
        };
        let kept = if moves_away { kept + rest.signum() } else { kept };
        let digits = kept.times_ten_to(places.min(0).unsigned_abs())?;
        Some(Self { digits, scale: places.max(0).unsigned_abs() })
    }
}
