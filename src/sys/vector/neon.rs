//! `Lanes` on aarch64.

use std::arch::aarch64::*;

/// Sixteen bytes, or the answers to a test of them: all ones for yes, zero for no.
#[derive(Clone, Copy)]
pub struct NeonLanes(uint8x16_t);

impl NeonLanes {
    #[inline(always)]
    pub fn load(bytes: &[u8; 16]) -> Self {
        // SAFETY: the reference covers 16 readable bytes, and this load needs no alignment.
        Self(unsafe { vld1q_u8(bytes.as_ptr()) })
    }

    /// All ones in each lane that holds `byte`, and zero in the others.
    #[inline(always)]
    pub fn is(self, byte: u8) -> Self {
        // SAFETY: NEON is part of aarch64, and only registers are touched.
        Self(unsafe { vceqq_u8(self.0, vdupq_n_u8(byte)) })
    }

    /// All ones in each lane from `low` to `high`, both included, and zero in the others.
    #[inline(always)]
    pub fn between(self, low: u8, high: u8) -> Self {
        // SAFETY: NEON is part of aarch64, and only registers are touched.
        Self(unsafe { vcleq_u8(vsubq_u8(self.0, vdupq_n_u8(low)), vdupq_n_u8(high - low)) })
    }

    /// Bit by bit, so that two tests give the lanes that passed either.
    #[inline(always)]
    pub fn or(self, other: Self) -> Self {
        // SAFETY: NEON is part of aarch64, and only registers are touched.
        Self(unsafe { vorrq_u8(self.0, other.0) })
    }

    /// The top bit of each lane, with the first lane's lowest.
    #[inline(always)]
    pub fn bits(self) -> u16 {
        Self::all_bits([self.between(0x80, 0xFF); 4]) as u16
    }

    /// NEON cannot gather top bits. So each answer keeps the bit for its place in its eight, and
    /// neighbours are added until each eight is one byte.
    #[inline(always)]
    pub fn all_bits(answers: [Self; 4]) -> u64 {
        // SAFETY: NEON is part of aarch64, and only registers are touched.
        unsafe {
            let places = vreinterpretq_u8_u64(vdupq_n_u64(0x8040_2010_0804_0201));
            let part = |index: usize| vandq_u8(answers[index].0, places);
            let fours = vpaddq_u8(vpaddq_u8(part(0), part(1)), vpaddq_u8(part(2), part(3)));
            vgetq_lane_u64::<0>(vreinterpretq_u64_u8(vpaddq_u8(fours, fours)))
        }
    }
}
