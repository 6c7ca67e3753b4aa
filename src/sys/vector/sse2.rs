//! `Lanes` on x86-64.

use std::arch::x86_64::*;

/// Sixteen bytes, or the answers to a test of them: all ones for yes, zero for no.
#[derive(Clone, Copy)]
pub struct Sse2Lanes(__m128i);

impl Sse2Lanes {
    #[inline(always)]
    pub fn load(bytes: &[u8; 16]) -> Self {
        // SAFETY: the reference covers 16 readable bytes, and this load needs no alignment.
        Self(unsafe { _mm_loadu_si128(bytes.as_ptr().cast()) })
    }

    /// All ones in each lane that holds `byte`, and zero in the others.
    #[inline(always)]
    pub fn is(self, byte: u8) -> Self {
        // SAFETY: SSE2 is part of x86-64, and only registers are touched.
        Self(unsafe { _mm_cmpeq_epi8(self.0, _mm_set1_epi8(byte as i8)) })
    }

    /// All ones in each lane from `low` to `high`, both included, and zero in the others.
    #[inline(always)]
    pub fn between(self, low: u8, high: u8) -> Self {
        // SAFETY: SSE2 is part of x86-64, and only registers are touched.
        Self(unsafe {
            let above = _mm_sub_epi8(self.0, _mm_set1_epi8(low as i8));
            _mm_cmpeq_epi8(_mm_min_epu8(above, _mm_set1_epi8((high - low) as i8)), above)
        })
    }

    /// Bit by bit, so that two tests give the lanes that passed either.
    #[inline(always)]
    pub fn or(self, other: Self) -> Self {
        // SAFETY: SSE2 is part of x86-64, and only registers are touched.
        Self(unsafe { _mm_or_si128(self.0, other.0) })
    }

    /// The top bit of each lane, with the first lane's lowest.
    #[inline(always)]
    pub fn bits(self) -> u16 {
        // SAFETY: SSE2 is part of x86-64, and only registers are touched.
        unsafe { _mm_movemask_epi8(self.0) as u16 }
    }

    #[inline(always)]
    pub fn all_bits(answers: [Self; 4]) -> u64 {
        let part = |index: usize| u64::from(answers[index].bits()) << (16 * index);
        part(0) | part(1) | part(2) | part(3)
    }
}
