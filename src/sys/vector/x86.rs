//! AVX2 and AVX-512, each with BMI and carry-less multiplication.
//!
//! Only `detect` makes a value of either type, so a method that takes one may use its instructions.

use std::arch::asm;
use std::arch::x86_64::*;
use std::sync::LazyLock;

use super::kernel::{Kernel, Vector, WIDTH};

#[derive(Clone, Copy)]
pub struct Avx2(());

impl Avx2 {
    pub fn detect() -> Option<Self> {
        static IS_PRESENT: LazyLock<bool> = LazyLock::new(|| {
            is_x86_feature_detected!("avx2")
                && is_x86_feature_detected!("bmi1")
                && is_x86_feature_detected!("bmi2")
                && is_x86_feature_detected!("lzcnt")
                && is_x86_feature_detected!("popcnt")
                && is_x86_feature_detected!("pclmulqdq")
        });
        IS_PRESENT.then_some(Self(()))
    }

    pub fn run<K: Kernel>(self, kernel: K) -> K::Output {
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt,pclmulqdq")]
        fn compiled<K: Kernel>(vector: Avx2, kernel: K) -> K::Output {
            kernel.run(vector)
        }
        // SAFETY: `detect` found these features.
        unsafe { compiled(self, kernel) }
    }

    #[inline(always)]
    fn mask(self, low: __m256i, high: __m256i) -> u64 {
        // SAFETY: `detect` found AVX2, and only registers are touched.
        let (low, high) = unsafe { (_mm256_movemask_epi8(low), _mm256_movemask_epi8(high)) };
        let mut mask = u64::from(low as u32) | u64::from(high as u32) << 32;
        // A compiler that knows where a mask came from may shift it by moving 64 bytes one by one.
        // SAFETY: there is no instruction.
        unsafe {
            asm!("/* {} */", inout(reg) mask, options(pure, nomem, nostack, preserves_flags))
        };
        mask
    }
}

impl Vector for Avx2 {
    type Bytes = [__m256i; 2];

    #[inline(always)]
    fn load(self, bytes: &[u8; WIDTH]) -> Self::Bytes {
        let halves = bytes.as_ptr().cast::<__m256i>();
        // SAFETY: the reference covers both halves, and these loads need no alignment.
        unsafe { [_mm256_loadu_si256(halves), _mm256_loadu_si256(halves.add(1))] }
    }

    #[inline(always)]
    fn equal(self, [first, second]: Self::Bytes, byte: u8) -> u64 {
        // SAFETY: `detect` found AVX2, and only registers are touched.
        unsafe {
            let byte = _mm256_set1_epi8(byte as i8);
            self.mask(_mm256_cmpeq_epi8(first, byte), _mm256_cmpeq_epi8(second, byte))
        }
    }

    #[inline(always)]
    fn between(self, [first, second]: Self::Bytes, low: u8, high: u8) -> u64 {
        // SAFETY: `detect` found AVX2, and only registers are touched.
        unsafe {
            let (span, low) = (_mm256_set1_epi8((high - low) as i8), _mm256_set1_epi8(low as i8));
            let (first, second) = (_mm256_sub_epi8(first, low), _mm256_sub_epi8(second, low));
            self.mask(
                _mm256_cmpeq_epi8(_mm256_min_epu8(first, span), first),
                _mm256_cmpeq_epi8(_mm256_min_epu8(second, span), second),
            )
        }
    }

    #[inline(always)]
    fn parities(self, bits: u64) -> u64 {
        // SAFETY: `detect` found carry-less multiplication, and only registers are touched.
        unsafe {
            let bits = _mm_cvtsi64_si128(bits as i64);
            _mm_cvtsi128_si64(_mm_clmulepi64_si128::<0>(bits, _mm_set1_epi8(-1))) as u64
        }
    }

    /// Looks up each byte of the mask, which takes no branch.
    #[inline(always)]
    fn write_positions(self, mask: u64, base: u32, out: &mut [u32; WIDTH]) {
        static POSITIONS: [[u32; 8]; 256] = {
            let (mut all, mut index) = ([[0; 8]; 256], 0);
            while index < 256 * 8 {
                let (byte, bit) = (index / 8, index % 8);
                all[byte][(byte & ((1 << bit) - 1) as usize).count_ones() as usize] = bit as u32;
                index += 1;
            }
            all
        };
        // SAFETY: `detect` found AVX2, and nothing here needs alignment. Each store covers eight
        // positions, and follows at most seven others of up to eight, so it ends within `out`.
        unsafe {
            let (mut base, mut out) = (_mm256_set1_epi32(base as i32), out.as_mut_ptr());
            for shift in (0..WIDTH).step_by(8) {
                let byte = (mask >> shift) as u8;
                let positions = _mm256_loadu_si256(POSITIONS[usize::from(byte)].as_ptr().cast());
                _mm256_storeu_si256(out.cast(), _mm256_add_epi32(positions, base));
                out = out.add(byte.count_ones() as usize);
                base = _mm256_add_epi32(base, _mm256_set1_epi32(8));
            }
        }
    }
}

/// With VBMI2, which turns a mask into positions in one instruction. The processors that lack it
/// are also those that slow down for AVX-512.
#[derive(Clone, Copy)]
pub struct Avx512(Avx2);

impl Avx512 {
    pub fn detect() -> Option<Self> {
        let is_present = is_x86_feature_detected!("avx512f")
            && is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512vbmi2");
        Avx2::detect().filter(|_| is_present).map(Self)
    }

    pub fn run<K: Kernel>(self, kernel: K) -> K::Output {
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt,pclmulqdq")]
        #[target_feature(enable = "avx512f,avx512bw,avx512vbmi2")]
        fn compiled<K: Kernel>(vector: Avx512, kernel: K) -> K::Output {
            kernel.run(vector)
        }
        // SAFETY: `detect` found these features.
        unsafe { compiled(self, kernel) }
    }

    /// Writes `base` plus each of 16 bytes.
    #[inline(always)]
    fn widen(self, bytes: __m128i, base: u32, out: &mut [u32; 16]) {
        // SAFETY: `detect` found AVX-512, the reference covers the 64 bytes that are stored, and
        // this store needs no alignment.
        unsafe {
            let sums =
                _mm512_add_epi32(_mm512_cvtepu8_epi32(bytes), _mm512_set1_epi32(base as i32));
            _mm512_storeu_si512(out.as_mut_ptr().cast(), sums);
        }
    }
}

impl Vector for Avx512 {
    type Bytes = __m512i;

    #[inline(always)]
    fn load(self, bytes: &[u8; WIDTH]) -> __m512i {
        // SAFETY: the reference covers 64 readable bytes, and this load needs no alignment.
        unsafe { _mm512_loadu_si512(bytes.as_ptr().cast()) }
    }

    #[inline(always)]
    fn equal(self, bytes: __m512i, byte: u8) -> u64 {
        // SAFETY: `detect` found AVX-512, and only registers are touched.
        unsafe { _mm512_cmpeq_epi8_mask(bytes, _mm512_set1_epi8(byte as i8)) }
    }

    #[inline(always)]
    fn between(self, bytes: __m512i, low: u8, high: u8) -> u64 {
        // SAFETY: `detect` found AVX-512, and only registers are touched.
        unsafe {
            let above = _mm512_sub_epi8(bytes, _mm512_set1_epi8(low as i8));
            _mm512_cmple_epu8_mask(above, _mm512_set1_epi8((high - low) as i8))
        }
    }

    #[inline(always)]
    fn parities(self, bits: u64) -> u64 {
        self.0.parities(bits)
    }

    #[inline(always)]
    fn write_positions(self, mask: u64, base: u32, out: &mut [u32; WIDTH]) {
        const POSITIONS: [u8; WIDTH] = {
            let (mut positions, mut at) = ([0; WIDTH], 0);
            while at < WIDTH {
                positions[at] = at as u8;
                at += 1;
            }
            positions
        };
        let (all, out) = (self.load(&POSITIONS), out.as_chunks_mut().0);
        // SAFETY: `detect` found AVX-512 with VBMI2, and only registers are touched.
        unsafe {
            // The form that zeroes the rest would wait for the call before on AMD's processors.
            let packed = _mm512_mask_compress_epi8(all, mask, all);
            self.widen(_mm512_castsi512_si128(packed), base, &mut out[0]);
            if mask.count_ones() > 16 {
                self.widen(_mm512_extracti32x4_epi32::<1>(packed), base, &mut out[1]);
            }
            if mask.count_ones() > 32 {
                self.widen(_mm512_extracti32x4_epi32::<2>(packed), base, &mut out[2]);
                self.widen(_mm512_extracti32x4_epi32::<3>(packed), base, &mut out[3]);
            }
        }
    }
}
