//! What a loop may ask of a processor.

/// The bytes that one mask stands for.
pub const WIDTH: usize = 64;

/// A set of instructions. Having a value proves that the processor has them.
pub trait Vector: Copy {
    /// 64 bytes in registers.
    type Bytes: Copy;

    fn load(self, bytes: &[u8; WIDTH]) -> Self::Bytes;

    fn equal(self, bytes: Self::Bytes, byte: u8) -> u64;

    /// The bytes from `low` to `high`, both included.
    fn between(self, bytes: Self::Bytes, low: u8, high: u8) -> u64;

    /// Loads the 64 bytes from `at`, with spaces in place of any that lie past the end.
    #[inline(always)]
    fn load_at(self, bytes: &[u8], at: usize) -> Self::Bytes {
        match bytes[at..].first_chunk() {
            Some(whole) => self.load(whole),
            None => self.load(&padded(&bytes[at..])),
        }
    }

    /// For each bit, whether an odd number are set up to and including it.
    #[inline(always)]
    fn parities(self, bits: u64) -> u64 {
        [1, 2, 4, 8, 16, 32].iter().fold(bits, |bits, shift| bits ^ bits << shift)
    }

    /// Writes `base` plus the position of each set bit at the start of `out`. It may write more
    /// after them, which spares a branch that could not be predicted.
    #[inline(always)]
    fn write_positions(self, mut mask: u64, base: u32, out: &mut [u32; WIDTH]) {
        let count = mask.count_ones() as usize;
        for (index, group) in out.as_chunks_mut::<4>().0.iter_mut().enumerate() {
            for slot in group {
                // Left to itself, the compiler gathers these into a vector, at twice the cost.
                *slot = base + mask.trailing_zeros();
                std::sync::atomic::compiler_fence(std::sync::atomic::Ordering::SeqCst);
                mask &= mask.wrapping_sub(1);
            }
            if index > 0 && count <= 4 * (index + 1) {
                break;
            }
        }
    }
}

#[cold]
fn padded(rest: &[u8]) -> [u8; WIDTH] {
    let mut bytes = [b' '; WIDTH];
    bytes[..rest.len()].copy_from_slice(rest);
    bytes
}

/// A loop to be compiled for each [`Vector`].
pub trait Kernel {
    type Output;

    /// Must be `#[inline(always)]`, as must all that it gives `vector` to, and must not use `vector`
    /// in a closure. Anything else is compiled without the wider instructions, and is slow.
    fn run<V: Vector>(self, vector: V) -> Self::Output;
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
