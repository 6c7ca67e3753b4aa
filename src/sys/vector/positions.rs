//! The ends of lines, which are too close together for a search that stops at each.

use super::{Kernel, Vector, WIDTH, run};

/// The positions of the line ends in `text`, which is shorter than 4 GiB.
pub fn line_ends(text: &[u8]) -> Vec<u32> {
    run(LineEndSearch(text))
}

#[derive(Clone)]
struct LineEndSearch<'a>(&'a [u8]);

impl Kernel for LineEndSearch<'_> {
    type Output = Vec<u32>;

    #[inline(always)]
    fn run<V: Vector>(self, vector: V) -> Vec<u32> {
        let (mut ends, mut count) = (Vec::new(), 0);
        for at in (0..self.0.len()).step_by(WIDTH) {
            let mask = vector.equal(vector.load_at(self.0, at), b'\n');
            if ends.len() < count + WIDTH {
                ends.resize(2 * count + WIDTH, 0);
            }
            if let Some(room) = ends[count..].first_chunk_mut() {
                vector.write_positions(mask, at as u32, room);
            }
            count += mask.count_ones() as usize;
        }
        ends.truncate(count);
        ends
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::sys::vector::run_each;

    proptest! {
        #![proptest_config(crate::seeded(128))]

        #[test]
        fn it_finds_what_a_plain_search_does(
            text in prop::collection::vec(prop_oneof![Just(b'\n'), any::<u8>()], 0..600),
        ) {
            let plain = Vec::from_iter((0..text.len() as u32).filter(|&at| text[at as usize] == b'\n'));
            for found in run_each(LineEndSearch(&text)) {
                prop_assert_eq!(&found, &plain);
            }
        }
    }
}
