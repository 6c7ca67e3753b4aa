//! Every number of one field of one group, as a median or a percentile needs.

use crate::tuple::number::Decimal;

/// The numbers, in no order.
#[derive(Clone, Default)]
pub struct ValueList {
    /// Up to 17 digits, above their decimal places in the low bits.
    packed: Vec<i64>,
    #[expect(clippy::box_collection, reason = "it is rare, and there is a list for each group")]
    long: Option<Box<Vec<Decimal>>>,
}

const PLACE_BITS: u32 = 5;

impl ValueList {
    /// What a number costs, with the room that it needs while it is put in order.
    pub const BYTES_EACH: usize = 32;

    pub fn len(&self) -> usize {
        self.packed.len() + self.long.as_ref().map_or(0, |long| long.len())
    }

    #[inline(always)]
    pub fn push(&mut self, digits: i64, places: u8) {
        if digits << PLACE_BITS >> PLACE_BITS == digits {
            self.packed.push(digits << PLACE_BITS | i64::from(places));
        } else {
            self.long.get_or_insert_default().push(Decimal::new(digits.into(), places.into()));
        }
    }

    pub fn push_decimal(&mut self, number: &Decimal) {
        let parts = number.parts().filter(|&(_, places)| places < 1 << PLACE_BITS);
        match parts.and_then(|(digits, places)| Some((digits.try_into().ok()?, places as u8))) {
            Some((digits, places)) => self.push(digits, places),
            None => self.long.get_or_insert_default().push(number.clone()),
        }
    }

    pub fn append(&mut self, mut other: Self) {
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
