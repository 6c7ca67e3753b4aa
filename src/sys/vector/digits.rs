//! Reads a number like `-12.5` from a cell of up to sixteen bytes, all its digits at once.

#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::*;

/// Having one shows that the processor has the instructions.
#[derive(Clone, Copy)]
pub struct DigitReader(());

#[cfg(not(target_arch = "x86_64"))]
impl DigitReader {
    /// `None` unless the processor is an x86-64 with SSE4.1.
    pub fn detect() -> Option<Self> {
        None
    }

    /// Never called, since no reader can be had on this processor.
    pub fn read(self, _: &[u8; 16], _: usize) -> Option<(i64, u8)> {
        None
    }
}

/// For each place of the point, or 16 for none, the shuffle that closes its gap from the left.
#[cfg(target_arch = "x86_64")]
const WITHOUT_POINT: [[u8; 16]; 17] = {
    let (mut shuffles, mut index) = ([[0; 16]; 17], 0);
    while index < 17 * 16 {
        let (point, to) = (index / 16, index % 16);
        let moves = point < 16 && to <= point;
        shuffles[point][to] = (to as u8).wrapping_sub(moves as u8);
        index += 1;
    }
    shuffles
};

/// Sixteen bytes from `length` on keep the last `length` of a window.
#[cfg(target_arch = "x86_64")]
const KEEP: [[u8; 16]; 2] = [[0; 16], [0xFF; 16]];

#[cfg(target_arch = "x86_64")]
impl DigitReader {
    /// `None` unless the processor is an x86-64 with SSE4.1.
    pub fn detect() -> Option<Self> {
        is_x86_feature_detected!("sse4.1").then_some(Self(()))
    }

    /// The digits and the decimal places of the last `length` bytes of `window`, if those are a
    /// plain number. It is fast only within [`super::with_best_instructions`].
    #[inline(always)]
    pub fn read(self, window: &[u8; 16], length: usize) -> Option<(i64, u8)> {
        let is_negative = *window.get(16usize.wrapping_sub(length))? == b'-';
        let length = length - usize::from(is_negative);
        let keep: &[u8; 16] = KEEP.as_flattened()[length..].first_chunk()?;
        // SAFETY: `detect` found SSE4.1, and each load is of a whole array of sixteen bytes.
        unsafe {
            let bytes = _mm_xor_si128(_mm_loadu_si128(window.as_ptr().cast()), _mm_set1_epi8(0x30));
            let bytes = _mm_and_si128(bytes, _mm_loadu_si128(keep.as_ptr().cast()));
            let points = _mm_movemask_epi8(_mm_cmpeq_epi8(bytes, _mm_set1_epi8(0x2E ^ 0x30)));
            let point = (points as u16).trailing_zeros() as usize;
            let digits =
                _mm_shuffle_epi8(bytes, _mm_loadu_si128(WITHOUT_POINT[point].as_ptr().cast()));
            let others = _mm_subs_epu8(digits, _mm_set1_epi8(9));
            if _mm_testz_si128(others, others) == 0 || length <= usize::from(point < 16) {
                return None;
            }
            let pairs = _mm_maddubs_epi16(digits, _mm_set1_epi16(1 << 8 | 10));
            let fours = _mm_madd_epi16(pairs, _mm_set1_epi32(1 << 16 | 100));
            let eights =
                _mm_madd_epi16(_mm_packus_epi32(fours, fours), _mm_set1_epi32(1 << 16 | 10_000));
            let halves = _mm_cvtsi128_si64(eights);
            let value = (halves & 0xFFFF_FFFF) * 100_000_000 + (halves >> 32);
            let value = std::hint::select_unpredictable(is_negative, -value, value);
            Some((value, 15usize.saturating_sub(point) as u8))
        }
    }
}
