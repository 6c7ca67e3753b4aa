//! Classifies 64 bytes at a time into a bit mask, where bit `i` stands for byte `i`.
//!
//! SSE2 is part of every x86-64 processor, so a default build gets it. Other processors use the
//! plain version, which is also what the property test holds the vector version to.
#![allow(unsafe_code)]

#[cfg(not(target_arch = "x86_64"))]
pub use plain::Lanes;
#[cfg(target_arch = "x86_64")]
pub use sse2::Lanes;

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
        let part = |index: usize| u64::from(test(self.0[index]).bits()) << (16 * index);
        part(0) | part(1) | part(2) | part(3)
    }

    /// The bytes that are not ASCII.
    #[inline(always)]
    pub fn non_ascii(&self) -> u64 {
        self.mask(|lanes| lanes)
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

/// Writes `base` plus the position of each set bit into `out`, and returns how many there were.
///
/// It writes eight at a time whatever their number, which spares a branch that cannot be predicted.
#[inline(always)]
fn write_ones(mut mask: u64, base: u32, out: &mut [u32; WIDTH]) -> usize {
    let count = mask.count_ones() as usize;
    for group in out.as_chunks_mut::<8>().0 {
        for slot in group {
            // The top bit spares a test for zero, and changes only slots that do not count.
            *slot = base + (mask | 1 << 63).trailing_zeros();
            mask &= mask.wrapping_sub(1);
        }
        if mask == 0 {
            break;
        }
    }
    count
}

/// Adds the start and the end of each run of set bits, over `range`, to `runs`.
/// `mask` gives the bits for the 64 bytes from a position.
#[inline(always)]
pub fn find_runs<T>(
    range: std::ops::Range<usize>,
    runs: &mut Vec<T>,
    edges: &mut Edges,
    make: impl Fn(usize, usize) -> T,
    mut mask: impl FnMut(usize) -> u64,
) {
    let (mut count, mut before) = (0, 0);
    let mut drain = |edges: &[u32]| {
        let pairs = edges.as_chunks().0.iter();
        runs.extend(pairs.map(|&[start, end]| make(start as usize, end as usize)));
    };
    // Inclusive, so that a run which reaches the end is closed.
    for at in (range.start..=range.end).step_by(WIDTH) {
        let left = range.end - at;
        let bits = mask(at) & if left < WIDTH { (1 << left) - 1 } else { !0 };
        if let Some(room) = edges.0[count..].first_chunk_mut() {
            count += write_ones(bits ^ (bits << 1 | before), at as u32, room);
        }
        before = bits >> 63;
        if count > edges.0.len() - WIDTH {
            drain(&edges.0[..count]);
            edges.0[0] = edges.0[count - 1];
            count %= 2;
        }
    }
    drain(&edges.0[..count]);
}

/// Scratch space for [`find_runs`].
#[derive(Clone)]
pub struct Edges([u32; 1024]);

impl Default for Edges {
    fn default() -> Self {
        Self([0; 1024])
    }
}

/// Asks the processor to start loading `value` into its cache.
#[inline(always)]
pub fn prefetch<T>(value: &T) {
    // SAFETY: SSE is part of x86-64, and a prefetch neither reads nor writes as a program sees it.
    #[cfg(target_arch = "x86_64")]
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(value).cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = value;
}

/// The same, for every cache line of `bytes`.
#[inline(always)]
pub fn prefetch_all(bytes: &[u8]) {
    bytes.iter().step_by(64).chain(bytes.last()).for_each(prefetch);
}

#[cfg(target_arch = "x86_64")]
mod sse2 {
    use std::arch::x86_64::*;

    /// Sixteen bytes, or the answers to a test of them: all ones for yes, zero for no.
    #[derive(Clone, Copy)]
    pub struct Lanes(__m128i);

    impl Lanes {
        #[inline(always)]
        pub fn load(bytes: &[u8; 16]) -> Self {
            // SAFETY: the reference covers 16 readable bytes, and this load needs no alignment.
            Self(unsafe { _mm_loadu_si128(bytes.as_ptr().cast()) })
        }

        #[inline(always)]
        pub fn is(self, byte: u8) -> Self {
            // SAFETY: SSE2 is part of x86-64, and only registers are touched.
            Self(unsafe { _mm_cmpeq_epi8(self.0, _mm_set1_epi8(byte as i8)) })
        }

        #[inline(always)]
        pub fn between(self, low: u8, high: u8) -> Self {
            // SAFETY: SSE2 is part of x86-64, and only registers are touched.
            Self(unsafe {
                let above = _mm_sub_epi8(self.0, _mm_set1_epi8(low as i8));
                _mm_cmpeq_epi8(_mm_min_epu8(above, _mm_set1_epi8((high - low) as i8)), above)
            })
        }

        #[inline(always)]
        pub fn or(self, other: Self) -> Self {
            // SAFETY: SSE2 is part of x86-64, and only registers are touched.
            Self(unsafe { _mm_or_si128(self.0, other.0) })
        }

        #[inline(always)]
        pub fn bits(self) -> u16 {
            // SAFETY: SSE2 is part of x86-64, and only registers are touched.
            unsafe { _mm_movemask_epi8(self.0) as u16 }
        }
    }
}

#[cfg(any(test, not(target_arch = "x86_64")))]
mod plain {
    /// Sixteen bytes, or the answers to a test of them: all ones for yes, zero for no.
    #[derive(Clone, Copy)]
    pub struct Lanes([u8; 16]);

    impl Lanes {
        pub fn load(bytes: &[u8; 16]) -> Self {
            Self(*bytes)
        }

        pub fn is(self, byte: u8) -> Self {
            self.between(byte, byte)
        }

        pub fn between(self, low: u8, high: u8) -> Self {
            Self(self.0.map(|byte| if (low..=high).contains(&byte) { 0xFF } else { 0 }))
        }

        pub fn or(self, other: Self) -> Self {
            Self(std::array::from_fn(|index| self.0[index] | other.0[index]))
        }

        pub fn bits(self) -> u16 {
            (0..16).map(|index| u16::from(self.0[index] >> 7) << index).sum()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::seeded(2000))]

        #[test]
        fn lanes_agree_with_the_plain_version(bytes: [u8; 16], a: u8, b: u8, pick in 0..16usize) {
            let (low, high, byte) = (a.min(b), a.max(b), bytes[pick]);
            let (fast, slow) = (Lanes::load(&bytes), plain::Lanes::load(&bytes));
            prefetch(&bytes);
            prop_assert_eq!(fast.bits(), slow.bits());
            prop_assert_eq!(
                fast.between(low, high).or(fast.is(byte)).bits(),
                slow.between(low, high).or(slow.is(byte)).bits()
            );
        }

        #[test]
        fn a_mask_gives_the_positions_that_a_loop_gives(
            bytes in prop::collection::vec(0..4u8, 0..100),
            at in 0..100usize,
        ) {
            let expected = Vec::from_iter((0..WIDTH).filter(|i| bytes.get(at + i) == Some(&1)));
            let mask = Block::load(&bytes, at, 9).mask(|lanes| lanes.is(1));
            prop_assert_eq!(&ones(mask).collect::<Vec<_>>(), &expected);
            let mut written = [0; WIDTH];
            let count = write_ones(mask, 0, &mut written);
            prop_assert!(written[..count].iter().map(|&bit| bit as usize).eq(expected));
        }
    }
}
