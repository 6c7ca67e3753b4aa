//! Classifies 64 bytes at a time into a bit mask, where bit `i` stands for byte `i`.
//!
//! SSE2 is part of every x86-64 processor and NEON of every aarch64 one, so a default build gets
//! them. Others use the plain version, which is also what the property test holds those to.
#![allow(unsafe_code)]

mod digits;
#[cfg(target_arch = "aarch64")]
mod neon;
#[cfg(any(test, not(any(target_arch = "x86_64", target_arch = "aarch64"))))]
mod plain;
#[cfg(target_arch = "x86_64")]
mod sse2;

pub use digits::DigitReader;
#[cfg(target_arch = "aarch64")]
pub use neon::NeonLanes as Lanes;
#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
pub use plain::PlainLanes as Lanes;
#[cfg(target_arch = "x86_64")]
pub use sse2::Sse2Lanes as Lanes;

/// The bytes in a [`Block`].
pub const WIDTH: usize = 64;

/// 64 bytes, ready to be classified.
#[derive(Clone, Copy)]
pub struct Block([Lanes; 4]);

impl Block {
    /// Loads the 64 bytes from `at`, with `padding` in place of any that lie past the end.
    #[inline(always)]
    pub fn load(bytes: &[u8], at: usize, padding: u8) -> Self {
        let rest = bytes.get(at..).unwrap_or_default();
        match rest.first_chunk() {
            Some(whole) => Self::new(whole),
            None => {
                let mut padded = [padding; WIDTH];
                padded[..rest.len()].copy_from_slice(rest);
                Self::new(&padded)
            }
        }
    }

    #[inline(always)]
    fn new(bytes: &[u8; WIDTH]) -> Self {
        let (parts, _) = bytes.as_chunks();
        Self(std::array::from_fn(|index| Lanes::load(&parts[index])))
    }

    /// The bytes for which `test` holds.
    #[inline(always)]
    pub fn mask(&self, test: impl Fn(Lanes) -> Lanes) -> u64 {
        Lanes::all_bits([test(self.0[0]), test(self.0[1]), test(self.0[2]), test(self.0[3])])
    }

    /// The bytes that are not ASCII.
    #[inline(always)]
    pub fn non_ascii(&self) -> u64 {
        self.mask(Lanes::non_ascii)
    }
}

/// The positions of the set bits of `mask`, lowest first.
#[inline(always)]
pub fn ones(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (mask != 0).then(|| mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        bit
    })
}

/// Runs `work` with AVX2 and BMI if this processor has them. Only what is inlined into it gains, so
/// the closure and all that matters in it must be `#[inline(always)]`.
#[inline(always)]
pub fn with_best_instructions<T>(work: impl FnOnce() -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    {
        #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
        fn with_avx2<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        if is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("popcnt")
        {
            // SAFETY: the processor has just been found to have every feature that it enables.
            return unsafe { with_avx2(work) };
        }
    }
    work()
}

/// Asks the processor to start loading `value` into its cache.
#[inline(always)]
pub fn prefetch<T>(value: &T) {
    prefetch_at(std::slice::from_ref(value), 0);
}

/// The same, for an item that need not exist.
#[inline(always)]
pub fn prefetch_at<T>(items: &[T], index: usize) {
    let address = items.as_ptr().wrapping_add(index);
    // SAFETY: SSE is part of x86-64. A prefetch cannot fault, and neither reads nor writes as a
    // program sees it.
    #[cfg(target_arch = "x86_64")]
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address.cast());
    }
    // SAFETY: as above.
    #[cfg(target_arch = "aarch64")]
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) address, options(nostack, readonly, preserves_flags));
    }
    let _ = address;
}

/// The same, for every cache line of `bytes`.
#[inline(always)]
pub fn prefetch_all(bytes: &[u8]) {
    bytes.iter().step_by(64).chain(bytes.last()).for_each(prefetch);
}

#[cfg(test)]
mod tests {
    use super::plain::PlainLanes;
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::seeded(2000))]

        #[test]
        fn lanes_agree_with_the_plain_version(bytes: [[u8; 16]; 4], a: u8, b: u8, at in 0..16usize) {
            let (low, high, byte) = (a.min(b), a.max(b), bytes[0][at]);
            let fast = bytes.each_ref().map(Lanes::load);
            let slow = bytes.each_ref().map(PlainLanes::load);
            prefetch_at(&bytes, at);
            prop_assert_eq!(fast[0].bits(), slow[0].bits());
            prop_assert_eq!(
                Lanes::all_bits(fast.map(Lanes::non_ascii)),
                PlainLanes::all_bits(slow.map(PlainLanes::non_ascii))
            );
            let fast = fast.map(|lanes| lanes.between(low, high).or(lanes.is(byte)));
            let slow = slow.map(|lanes| lanes.between(low, high).or(lanes.is(byte)));
            let found = with_best_instructions(|| Lanes::all_bits(fast));
            prop_assert_eq!(found, PlainLanes::all_bits(slow));
        }

        #[test]
        fn a_mask_gives_the_positions_that_a_loop_gives(
            bytes in prop::collection::vec(0..4u8, 0..100),
            at in 0..100usize,
        ) {
            let expected = Vec::from_iter((0..WIDTH).filter(|i| bytes.get(at + i) == Some(&1)));
            let mask = Block::load(&bytes, at, 9).mask(|lanes| lanes.is(1));
            prop_assert_eq!(ones(mask).collect::<Vec<_>>(), expected);
        }
    }
}
