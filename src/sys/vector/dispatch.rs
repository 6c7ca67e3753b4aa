//! Chooses among a kernel's compiled copies.

use super::baseline::Baseline;
use super::kernel::{Kernel, Vector};
#[cfg(target_arch = "x86_64")]
use super::x86;

/// Runs a kernel with the widest vectors that this processor has.
pub fn run<K: Kernel>(kernel: K) -> K::Output {
    #[cfg(target_arch = "x86_64")]
    if let Some(vector) = x86::Avx512::detect() {
        return vector.run(kernel);
    } else if let Some(vector) = x86::Avx2::detect() {
        return vector.run(kernel);
    }
    kernel.run(Baseline)
}

/// The same for a loop that uses no [`Vector`] itself, and gains from the other instructions. The
/// closure and all that matters in it must be `#[inline(always)]`.
#[inline(always)]
pub fn with_best_instructions<T>(work: impl FnOnce() -> T) -> T {
    struct Closure<F>(F);
    impl<T, F: FnOnce() -> T> Kernel for Closure<F> {
        type Output = T;

        #[inline(always)]
        fn run<V: Vector>(self, _: V) -> T {
            self.0()
        }
    }
    #[cfg(target_arch = "x86_64")]
    if let Some(vector) = x86::Avx2::detect() {
        return vector.run(Closure(work));
    }
    Closure(work).run(Baseline)
}

/// What a kernel gives with each set of instructions that this processor has.
#[cfg(test)]
pub fn run_each<K: Kernel + Clone>(kernel: K) -> Vec<K::Output> {
    let mut outputs = Vec::new();
    #[cfg(target_arch = "x86_64")]
    {
        outputs.extend(x86::Avx512::detect().map(|vector| vector.run(kernel.clone())));
        outputs.extend(x86::Avx2::detect().map(|vector| vector.run(kernel.clone())));
    }
    outputs.push(kernel.run(Baseline));
    outputs
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sys::vector::WIDTH;
    use proptest::prelude::*;

    #[derive(Clone)]
    struct EveryOperation<'a> {
        bytes: &'a [u8],
        low: u8,
        high: u8,
    }

    impl Kernel for EveryOperation<'_> {
        type Output = ([u64; 3], Vec<u32>);

        #[inline(always)]
        fn run<V: Vector>(self, vector: V) -> Self::Output {
            let bytes = vector.load_at(self.bytes, 0);
            let (between, mut out) = (vector.between(bytes, self.low, self.high), [0; WIDTH]);
            vector.write_positions(between, 1000, &mut out);
            let masks = [vector.equal(bytes, self.low), between, vector.parities(between)];
            (masks, out[..between.count_ones() as usize].to_vec())
        }
    }

    proptest! {
        #![proptest_config(crate::seeded(2000))]

        #[test]
        fn every_vector_agrees_with_a_plain_loop(
            bytes in prop::collection::vec(any::<u8>(), 0..100),
            a: u8,
            b in prop_oneof![any::<u8>(), Just(0), Just(255)],
        ) {
            let (low, high) = (a.min(b), a.max(b));
            let byte = |at: usize| *bytes.get(at).unwrap_or(&b' ');
            let is_between = |at: &usize| (low..=high).contains(&byte(*at));
            let mask = |test: &dyn Fn(&usize) -> bool| -> u64 {
                (0..WIDTH).filter(test).map(|at| 1 << at).sum()
            };
            let parities = mask(&|&at| (0..=at).filter(is_between).count() % 2 == 1);
            let masks = [mask(&|&at| byte(at) == low), mask(&is_between), parities];
            let positions = (0..WIDTH).filter(is_between).map(|at| 1000 + at as u32);
            let expected = (masks, positions.collect());
            for output in run_each(EveryOperation { bytes: &bytes, low, high }) {
                prop_assert_eq!(&output, &expected);
            }
        }
    }
}
