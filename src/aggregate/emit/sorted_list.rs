//! Numbers in order, with cheap insertion, removal and look-up by rank.

use crate::value::number::Decimal;

const LONGEST_PIECE: usize = if cfg!(test) { 4 } else { 512 };

/// Short sorted pieces, so that a change moves few numbers and a look-up skips many.
#[derive(Default)]
pub struct SortedList(Vec<SortedPiece>);

struct SortedPiece {
    /// Each number, and how often it occurs. There is at least one.
    numbers: Vec<(Decimal, u64)>,
    count: u64,
}

impl SortedPiece {
    fn new(numbers: Vec<(Decimal, u64)>) -> Self {
        Self { count: numbers.iter().map(|(_, times)| times).sum(), numbers }
    }

    fn find(&self, number: &Decimal) -> Result<usize, usize> {
        self.numbers.binary_search_by(|(other, _)| other.cmp(number))
    }
}

impl SortedList {
    fn piece_for(&self, number: &Decimal) -> usize {
        self.0.partition_point(|piece| piece.numbers[0].0 <= *number).saturating_sub(1)
    }

    pub fn add(&mut self, number: &Decimal, times: u64) {
        let index = self.piece_for(number);
        let Some(piece) = self.0.get_mut(index) else {
            return self.0.push(SortedPiece::new(vec![(number.clone(), times)]));
        };
        piece.count += times;
        match piece.find(number) {
            Ok(found) => piece.numbers[found].1 += times,
            Err(place) => piece.numbers.insert(place, (number.clone(), times)),
        }
        if piece.numbers.len() > LONGEST_PIECE {
            let upper = SortedPiece::new(piece.numbers.split_off(LONGEST_PIECE / 2));
            piece.count -= upper.count;
            self.0.insert(index + 1, upper);
        }
    }

    /// Undoes [`SortedList::add`].
    pub fn remove(&mut self, number: &Decimal, times: u64) {
        let index = self.piece_for(number);
        let Some(piece) = self.0.get_mut(index) else { return };
        let Ok(found) = piece.find(number) else { return };
        piece.count -= times;
        piece.numbers[found].1 -= times;
        if piece.count == 0 {
            self.0.remove(index);
        } else if piece.numbers[found].1 == 0 {
            piece.numbers.remove(found);
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = &(Decimal, u64)> {
        self.0.iter().flat_map(|piece| &piece.numbers)
    }

    /// The number with `rank` others before it.
    pub fn at(&self, mut rank: u64) -> Option<&Decimal> {
        let mut holds = |count: u64| rank.checked_sub(count).map(|rest| rank = rest).is_none();
        let piece = self.0.iter().find(|piece| holds(piece.count))?;
        piece.numbers.iter().find(|(_, times)| holds(*times)).map(|(number, _)| number)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded(100))]

        #[test]
        fn it_agrees_with_sorting_a_sliding_stretch(
            numbers in prop::collection::vec(0..40i64, 0..80),
            length in 1..30usize,
        ) {
            let mut list = SortedList::default();
            for (index, &number) in numbers.iter().enumerate() {
                list.add(&number.into(), 1);
                if index >= length {
                    list.remove(&numbers[index - length].into(), 1);
                }
                let mut expected = numbers[(index + 1).saturating_sub(length)..=index].to_vec();
                expected.sort();
                let found = Vec::from_iter((0..).map_while(|rank| list.at(rank)?.floor()));
                prop_assert_eq!(found, expected);
            }
        }
    }
}
