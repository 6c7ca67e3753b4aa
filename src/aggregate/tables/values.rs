//! Every number of one field, as a median or a percentile needs.

use crate::value::number::Decimal;

/// The numbers of one group, in no order.
#[derive(Clone, Default)]
pub struct ValueList {
    /// Up to 17 digits, above their decimal places in the low bits.
    packed: Vec<i64>,
    #[expect(clippy::box_collection, reason = "it is rare, and there is a list for each group")]
    long: Option<Box<Vec<Decimal>>>,
}

const PLACE_BITS: u32 = 5;

#[inline(always)]
fn pack(digits: i64, places: u32) -> Option<i64> {
    let fits = digits << PLACE_BITS >> PLACE_BITS == digits && places < 1 << PLACE_BITS;
    fits.then_some(digits << PLACE_BITS | i64::from(places))
}

/// The numbers of all the groups of a table.
#[derive(Clone, Default)]
pub struct ValueLists {
    lists: Vec<ValueList>,
    /// Numbers in the order in which they came, each with its group. Dealing them out in one go
    /// misses the cache far less often.
    undealt: Vec<(u32, i64)>,
    count: usize,
}

impl ValueLists {
    pub fn bytes(&self) -> usize {
        /// What a number costs, with the room that it needs while it is put in order.
        const EACH: usize = 32;
        self.lists.capacity() * size_of::<ValueList>() + self.count * EACH
    }

    pub fn grow(&mut self, groups: usize) {
        self.lists.resize_with(groups, ValueList::default);
    }

    /// Adds numbers. [`ValueLists::deal`] must come before any is read.
    pub fn extend(&mut self, groups: &[u32], digits: &[i64], places: &[u8]) {
        self.count += groups.len();
        self.undealt.reserve(groups.len());
        for ((&group, &digits), &places) in groups.iter().zip(digits).zip(places) {
            match pack(digits, places.into()) {
                Some(packed) => self.undealt.push((group, packed)),
                None => {
                    self.lists[group as usize].push_long(Decimal::new(digits.into(), places.into()))
                }
            }
        }
    }

    pub fn deal(&mut self) {
        let undealt = std::mem::take(&mut self.undealt);
        if undealt.len() > self.lists.len() {
            let mut counts = vec![0u32; self.lists.len()];
            undealt.iter().for_each(|&(group, _)| counts[group as usize] += 1);
            self.lists
                .iter_mut()
                .zip(counts)
                .for_each(|(list, count)| list.packed.reserve(count as usize));
        }
        undealt
            .into_iter()
            .for_each(|(group, packed)| self.lists[group as usize].packed.push(packed));
    }

    pub fn add(&mut self, group: usize, number: &Decimal, times: u64) {
        let (list, times) = (&mut self.lists[group], times as usize);
        match number.parts().and_then(|(digits, places)| pack(digits.try_into().ok()?, places)) {
            Some(packed) => list.packed.extend(std::iter::repeat_n(packed, times)),
            None => (0..times).for_each(|_| list.push_long(number.clone())),
        }
        self.count += times;
    }

    /// Moves in numbers from `other`. Each pair is a group here and its counterpart there.
    pub fn absorb(&mut self, pairs: &[(usize, usize)], other: &mut Self) {
        other.deal();
        for &(to, from) in pairs {
            self.count += other.lists[from].len();
            self.lists[to].append(std::mem::take(&mut other.lists[from]));
        }
    }

    pub fn of(&self, group: usize) -> &ValueList {
        assert!(self.undealt.is_empty(), "numbers are dealt before they are read");
        &self.lists[group]
    }
}

impl ValueList {
    fn len(&self) -> usize {
        self.packed.len() + self.long.as_ref().map_or(0, |long| long.len())
    }

    fn push_long(&mut self, number: Decimal) {
        self.long.get_or_insert_default().push(number);
    }

    fn append(&mut self, mut other: Self) {
        if self.packed.len() < other.packed.len() {
            std::mem::swap(&mut self.packed, &mut other.packed);
        }
        self.packed.append(&mut other.packed);
        if let Some(mut long) = other.long {
            self.long.get_or_insert_default().append(&mut long);
        }
    }

    fn unpacked(&self) -> impl Iterator<Item = (i128, u32)> {
        let places = |packed: i64| packed as u32 % (1 << PLACE_BITS);
        self.packed.iter().map(move |&packed| (i128::from(packed >> PLACE_BITS), places(packed)))
    }

    /// The numbers as integers with the same decimal places, if all fit.
    fn as_integers(&self) -> Option<(Vec<i128>, u32)> {
        let long = || self.long.iter().flat_map(|long| long.iter().map(Decimal::parts));
        let all = || self.unpacked().map(Some).chain(long());
        let most = all().try_fold(0, |most, parts| Some(most.max(parts?.1)))?;
        let mut integers = Vec::with_capacity(self.len());
        all().try_for_each(|parts| {
            let (digits, places) = parts?;
            integers.push(Decimal::widened(digits, most - places)?);
            Some(())
        })?;
        Some((integers, most))
    }

    fn as_decimals(&self) -> Vec<Decimal> {
        let packed = self.unpacked().map(|(digits, places)| Decimal::new(digits, places));
        packed.chain(self.long.iter().flat_map(|long| long.iter().cloned())).collect()
    }

    /// Gives each number once, least first, with how often it occurs.
    pub fn each<E>(&self, mut visit: impl FnMut(&Decimal, u64) -> Result<(), E>) -> Result<(), E> {
        fn runs<T: Ord>(items: &mut [T]) -> impl Iterator<Item = (&T, u64)> {
            items.sort_unstable();
            items.chunk_by(T::eq).map(|run| (&run[0], run.len() as u64))
        }
        match self.as_integers() {
            Some((mut integers, places)) => runs(&mut integers)
                .try_for_each(|(&digits, times)| visit(&Decimal::new(digits, places), times)),
            None => {
                runs(&mut self.as_decimals()).try_for_each(|(number, times)| visit(number, times))
            }
        }
    }

    /// The numbers at these ranks, which count from 0 and ascend.
    pub fn at(&self, ranks: &[u64]) -> Vec<Decimal> {
        fn select<T: Ord>(
            items: &mut [T],
            ranks: &[u64],
            to: impl Fn(&T) -> Decimal,
        ) -> Vec<Decimal> {
            let mut passed = 0;
            let select = |&rank: &u64| {
                let found = to(items[passed..].select_nth_unstable(rank as usize - passed).1);
                passed = rank as usize + 1;
                found
            };
            ranks.iter().map(select).collect()
        }
        match self.as_integers() {
            Some((mut integers, places)) => {
                select(&mut integers, ranks, |&digits| Decimal::new(digits, places))
            }
            None => select(&mut self.as_decimals(), ranks, Decimal::clone),
        }
    }
}
