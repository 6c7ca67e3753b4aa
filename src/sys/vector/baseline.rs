//! The vectors that every processor of the target has: SSE2 on x86-64, and NEON on aarch64.
//!
//! Others use the plain version, which is also what the property test holds those to.

use super::kernel::{Vector, WIDTH};
#[cfg(target_arch = "aarch64")]
pub use super::neon::NeonLanes as Lanes;
#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
pub use super::plain::PlainLanes as Lanes;
#[cfg(target_arch = "x86_64")]
pub use super::sse2::Sse2Lanes as Lanes;

/// Four [`Lanes`] at a time.
#[derive(Clone, Copy)]
pub struct Baseline;

impl Vector for Baseline {
    type Bytes = [Lanes; 4];

    #[inline(always)]
    fn load(self, bytes: &[u8; WIDTH]) -> [Lanes; 4] {
        let (parts, _) = bytes.as_chunks();
        std::array::from_fn(|index| Lanes::load(&parts[index]))
    }

    #[inline(always)]
    fn equal(self, bytes: [Lanes; 4], byte: u8) -> u64 {
        Lanes::all_bits(std::array::from_fn(|index| bytes[index].is(byte)))
    }

    #[inline(always)]
    fn between(self, bytes: [Lanes; 4], low: u8, high: u8) -> u64 {
        Lanes::all_bits(std::array::from_fn(|index| bytes[index].between(low, high)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sys::vector::plain::PlainLanes;
    use crate::sys::vector::{prefetch_from, with_best_instructions};
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::seeded(2000))]

        #[test]
        fn lanes_agree_with_the_plain_version(bytes: [[u8; 16]; 4], a: u8, b: u8, at in 0..16usize) {
            let (low, high, byte) = (a.min(b), a.max(b), bytes[0][at]);
            let fast = bytes.each_ref().map(Lanes::load);
            let slow = bytes.each_ref().map(PlainLanes::load);
            prefetch_from(&bytes, at, at);
            prop_assert_eq!(fast[0].bits(), slow[0].bits());
            let fast = fast.map(|lanes| lanes.between(low, high).or(lanes.is(byte)));
            let slow = slow.map(|lanes| lanes.between(low, high).or(lanes.is(byte)));
            let found = with_best_instructions(|| Lanes::all_bits(fast));
            prop_assert_eq!(found, PlainLanes::all_bits(slow));
        }
    }
}
