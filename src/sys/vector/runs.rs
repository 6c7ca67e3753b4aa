//! Turns masks of 64 bytes at a time into the places of their runs of set bits, such as words.

use std::ops::Range;

use super::dispatch::run;
use super::kernel::{Kernel, Vector};
use crate::sys::simd::WIDTH;

/// Scratch space for [`find_runs`].
#[derive(Clone)]
pub struct Edges([u32; 1024]);

impl Default for Edges {
    fn default() -> Self {
        Self([0; 1024])
    }
}

/// Adds the start and the end of each run of set bits, over `range`, to `runs`.
/// `mask` gives the bits for the 64 bytes from a position, and should be `#[inline(always)]`.
#[inline(always)]
pub fn find_runs<T>(
    range: Range<usize>,
    runs: &mut Vec<T>,
    edges: &mut Edges,
    make: impl Fn(usize, usize) -> T,
    mask: impl FnMut(usize) -> u64,
) {
    let drain = |edges: &[u32]| {
        let pairs = edges.as_chunks().0.iter();
        runs.extend(pairs.map(|&[start, end]| make(start as usize, end as usize)));
    };
    run(FindRuns { range, edges: &mut edges.0, drain, mask });
}

struct FindRuns<'a, D, M> {
    range: Range<usize>,
    edges: &'a mut [u32; 1024],
    drain: D,
    mask: M,
}

impl<D: FnMut(&[u32]), M: FnMut(usize) -> u64> Kernel for FindRuns<'_, D, M> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self, vector: V) {
        let Self { range, edges, mut drain, mut mask } = self;
        let (mut count, mut before) = (0, 0);
        // Inclusive, so that a run which reaches the end is closed.
        for at in (range.start..range.end + 1).step_by(WIDTH) {
            let left = range.end - at;
            let bits = mask(at) & if left < WIDTH { (1 << left) - 1 } else { !0 };
            let changes = bits ^ (bits << 1 | before);
            if let Some(room) = edges[count..].first_chunk_mut() {
                vector.write_positions(changes, at as u32, room);
            }
            (count, before) = (count + changes.count_ones() as usize, bits >> 63);
            if count > edges.len() - WIDTH {
                drain(&edges[..count]);
                edges[0] = edges[count - 1];
                count %= 2;
            }
        }
        drain(&edges[..count]);
    }
}
