//! Sets of windows, by their numbers. Neighbours are kept as one range, so most sets are tiny.

use std::ops::Range;

use serde::{Deserialize, Serialize};

/// Beyond the number of any window, with room to add to it.
pub const FOREVER: i64 = i64::MAX / 4;

/// Ranges in order, of which none is empty and no two touch.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct WindowSet(Vec<(i64, i64)>);

impl From<Range<i64>> for WindowSet {
    fn from(range: Range<i64>) -> Self {
        let mut set = Self::default();
        set.insert(range);
        set
    }
}

impl WindowSet {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn ranges(&self) -> impl Iterator<Item = Range<i64>> + '_ {
        self.0.iter().map(|&(start, end)| start..end)
    }

    /// Its first window at or after `from`.
    pub fn first_from(&self, from: i64) -> Option<i64> {
        let (start, _) = self.0.get(self.0.partition_point(|&(_, end)| end <= from))?;
        Some(from.max(*start))
    }

    /// Its first window within `range`.
    pub fn first_in(&self, range: Range<i64>) -> Option<i64> {
        self.first_from(range.start).filter(|first| *first < range.end)
    }

    /// The places of the ranges that overlap or touch `range`.
    fn around(&self, range: &Range<i64>) -> Range<usize> {
        self.0.partition_point(|&(_, end)| end < range.start)
            ..self.0.partition_point(|&(start, _)| start <= range.end)
    }

    pub fn insert(&mut self, range: Range<i64>) {
        if !range.is_empty() {
            let places = self.around(&range);
            let widen =
                |(start, end): (i64, i64), old: &(i64, i64)| (start.min(old.0), end.max(old.1));
            let joined = self.0[places.clone()].iter().fold((range.start, range.end), widen);
            self.0.splice(places, [joined]);
        }
    }

    pub fn remove(&mut self, range: Range<i64>) {
        let places = if range.is_empty() { return } else { self.around(&range) };
        let met = &self.0[places.clone()];
        if let Some((first, last)) = met.first().zip(met.last()) {
            let rests = [(first.0, range.start), (range.end, last.1)];
            self.0.splice(places, rests.into_iter().filter(|(start, end)| start < end));
        }
    }

    pub fn insert_all(&mut self, other: &Self) {
        other.ranges().for_each(|range| self.insert(range));
    }

    pub fn remove_all(&mut self, other: &Self) {
        other.ranges().for_each(|range| self.remove(range));
    }

    /// Its windows before `end`.
    pub fn before(&self, end: i64) -> Self {
        let ranges = self.0.iter().take_while(|(start, _)| *start < end);
        Self(ranges.map(|range| (range.0, range.1.min(end))).collect())
    }

    /// Keeps it to `most` ranges, by taking in the windows of its narrowest gaps.
    pub fn coarsen(&mut self, most: usize) {
        if self.0.len() <= most {
            return;
        }
        let gap = |place: &usize| self.0[*place].0 - self.0[place - 1].1;
        let mut starts = Vec::from_iter(1..self.0.len());
        starts.sort_unstable_by_key(|place| std::cmp::Reverse(gap(place)));
        starts.truncate(most / 2);
        starts.extend([0, self.0.len()]);
        starts.sort_unstable();
        self.0 = starts.windows(2).map(|pair| (self.0[pair[0]].0, self.0[pair[1] - 1].1)).collect();
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use proptest::prelude::*;

    use super::*;

    fn members(set: &WindowSet) -> BTreeSet<i64> {
        set.ranges().flatten().collect()
    }

    proptest! {
        #![proptest_config(crate::seeded(200))]

        #[test]
        fn it_agrees_with_a_set_of_numbers(
            changes in prop::collection::vec((any::<bool>(), -30..30i64, 0..6i64), 0..40),
            edge in -35..35i64,
        ) {
            let (mut set, mut plain) = (WindowSet::default(), BTreeSet::new());
            for (adds, start, length) in changes {
                let range = start..start + length;
                if adds {
                    plain.extend(range.clone());
                    set.insert(range);
                } else {
                    plain.retain(|number| !range.contains(number));
                    set.remove(range);
                }
            }
            prop_assert_eq!(&members(&set), &plain);
            prop_assert!(set.0.windows(2).all(|pair| pair[0].1 < pair[1].0));
            prop_assert_eq!(set.first_from(edge), plain.range(edge..).next().copied());
            prop_assert_eq!(members(&set.before(edge)), plain.range(..edge).copied().collect());
            set.coarsen(4);
            prop_assert!(set.0.len() <= 4 && members(&set).is_superset(&plain));
        }
    }
}
