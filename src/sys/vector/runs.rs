//! Turns masks of 64 bytes at a time into the places of their runs of set bits, such as words.

use std::ops::Range;

use super::dispatch::run;
use super::kernel::{Kernel, Vector, WIDTH};

/// Scratch space for [`find_runs`].
#[derive(Clone)]
pub struct Edges([u32; 1024]);

impl Default for Edges {
    fn default() -> Self {
        Self([0; 1024])
    }
}

/// Says which bytes are in a run. Blocks come in order.
pub trait Classifier {
    /// The bits for the 64 bytes from `at`. It is under the rules of [`Kernel::run`].
    fn mask<V: Vector>(&mut self, vector: V, at: usize) -> u64;
}

/// Adds the start and the end of each run of set bits, over `range`, to `runs`.
#[inline(always)]
pub fn find_runs<T>(
    range: Range<usize>,
    runs: &mut Vec<T>,
    edges: &mut Edges,
    make: impl Fn(usize, usize) -> T,
    classifier: &mut impl Classifier,
) {
    let drain = |edges: &[u32]| {
        let pairs = edges.as_chunks().0.iter();
        runs.extend(pairs.map(|&[start, end]| make(start as usize, end as usize)));
    };
    run(FindRuns { range, edges: &mut edges.0, drain, classifier });
}

struct FindRuns<'a, D, M> {
    range: Range<usize>,
    edges: &'a mut [u32; 1024],
    drain: D,
    classifier: &'a mut M,
}

impl<D: FnMut(&[u32]), M: Classifier> Kernel for FindRuns<'_, D, M> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self, vector: V) {
        let Self { range, edges, mut drain, classifier } = self;
        let (mut count, mut before) = (0, 0);
        // Inclusive, so that a run which reaches the end is closed.
        for at in (range.start..range.end + 1).step_by(WIDTH) {
            let left = range.end - at;
            let bits =
                classifier.mask(vector, at) & if left < WIDTH { (1 << left) - 1 } else { !0 };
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
