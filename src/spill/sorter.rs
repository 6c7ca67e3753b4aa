//! Sorts any number of records in bounded memory.

use super::budget::{Budget, Reservation};
use super::merge::Runs;
use super::record::{self, padded};
use super::spool::Spool;
use crate::base::Result;
use crate::sys::{cores, vector};

/// Takes records in any order, and gives them back in the order of their keys.
///
/// To sort on several threads, give each a sorter, and join their runs with [`Runs::append`].
pub struct Sorter {
    buffer: Vec<u8>,
    /// Where each record starts in the buffer, beside room for [`sort_by_bytes`].
    starts: Vec<(u64, usize)>,
    /// The size of the two at which they become a run.
    full: usize,
    memory: Reservation,
    runs: Runs,
    /// The latest run, and its last key. Input that is in order already makes one long run.
    run: Option<(Spool, Vec<u8>)>,
    /// How many of the first records are wanted.
    top: usize,
    /// A key that `top` records are known not to exceed.
    bound: Option<Vec<u8>>,
}

impl Sorter {
    /// Its buffer is a small share of `budget`, so that every core can have a sorter.
    pub fn new(budget: &'static Budget) -> Self {
        Self {
            buffer: Vec::new(),
            starts: Vec::new(),
            full: (budget.limit() / 16 / cores())
                .clamp(if cfg!(test) { 1 } else { 1 << 18 }, 8 << 20),
            memory: budget.reserve(),
            runs: Runs::new(budget),
            run: None,
            top: usize::MAX,
            bound: None,
        }
    }

    /// Lets it drop records that cannot be among the first `top`. Others may still follow those.
    pub fn keeping(self, top: Option<usize>) -> Self {
        Self { top: top.unwrap_or(usize::MAX), ..self }
    }

    /// Whether a record with this key would be kept, for a caller whose payloads are dear.
    #[inline]
    pub fn wants(&self, key: &[u8]) -> bool {
        self.bound.as_ref().is_none_or(|bound| key < &bound[..])
    }

    /// Copies in a record, to be ordered by the bytes of `key`, unless it cannot make the top.
    #[inline]
    pub fn push(&mut self, key: &[u8], payload: &[u8]) -> Result<()> {
        if !self.wants(key) {
            return Ok(());
        }
        self.starts.push((0, self.buffer.len()));
        record::put(&mut self.buffer, key);
        record::put(&mut self.buffer, payload);
        self.memory
            .set(self.buffer.capacity() + self.starts.capacity() * size_of::<(u64, usize)>());
        if self.buffer.len() + size_of_val(&self.starts[..]) >= self.full {
            self.empty_buffer()?;
        } else if self.starts.len() / 2 > self.top.max(1024) {
            self.drop_the_rest();
        }
        Ok(())
    }

    fn sort(&mut self) {
        let buffer = &self.buffer;
        sort_by_bytes(&mut self.starts, |start, depth| word_at(record_at(buffer, start).0, depth));
        if let Some(&(_, last)) = self.top.checked_sub(1).and_then(|last| self.starts.get(last)) {
            self.bound = Some(record_at(buffer, last).0.to_vec());
        }
        self.starts.truncate(self.top);
    }

    fn drop_the_rest(&mut self) {
        self.sort();
        let all = std::mem::take(&mut self.buffer);
        for (_, start) in &mut self.starts {
            let (key, payload) = record_at(&all, std::mem::replace(start, self.buffer.len()));
            record::put(&mut self.buffer, key);
            record::put(&mut self.buffer, payload);
        }
    }

    fn empty_buffer(&mut self) -> Result<()> {
        self.sort();
        if self.starts.is_empty() {
            return Ok(());
        }
        let key_at = |index: usize| record_at(&self.buffer, self.starts[index].1).0;
        if let Some((ended, _)) = self.run.take_if(|(_, last)| key_at(0) < &last[..]) {
            self.runs.push(ended)?;
        }
        let (run, last) =
            self.run.get_or_insert_with(|| (Spool::new(self.memory.budget()), Vec::new()));
        key_at(self.starts.len() - 1).clone_into(last);
        for (index, &(_, start)) in self.starts.iter().enumerate() {
            if let Some(&(_, later)) = self.starts.get(index + 8) {
                vector::prefetch(&self.buffer[later]);
            }
            let (key, payload) = record_at(&self.buffer, start);
            run.push(key, payload)?;
        }
        self.starts.clear();
        self.buffer.clear();
        Ok(())
    }

    /// Sorts the last of its records, on the calling thread.
    pub fn into_runs(mut self) -> Result<Runs> {
        self.empty_buffer()?;
        self.run.into_iter().try_for_each(|(run, _)| self.runs.push(run))?;
        Ok(self.runs)
    }
}

#[inline]
fn record_at(buffer: &[u8], start: usize) -> (&[u8], &[u8]) {
    let mut rest = &buffer[start..];
    (record::take(&mut rest).unwrap_or_default(), record::take(&mut rest).unwrap_or_default())
}

/// The bytes of a key that one word holds.
const STEP: usize = 7;

/// Seven bytes of a key as an integer. Its last byte puts a key that ends here before those that
/// go on with zeros.
#[inline]
pub fn word_at(key: &[u8], depth: usize) -> u64 {
    let rest = &key[depth..];
    u64::from_be_bytes(padded(rest)) & !0xFF | rest.len().min(STEP + 1) as u64
}

/// Sorts items by the bytes of their keys, of which `word` gives [`word_at`]. The number beside each
/// item is scratch space.
///
/// It sorts by one word, and then each range of ties by the next. So a key is fetched once for each
/// word that it shares with another, not once for each comparison.
pub fn sort_by_bytes<T: Copy>(items: &mut [(u64, T)], word: impl Fn(T, usize) -> u64) {
    let mut unsorted = vec![(items, 0)];
    while let Some((items, depth)) = unsorted.pop() {
        items.iter_mut().for_each(|(scratch, item)| *scratch = word(*item, depth));
        items.sort_unstable_by_key(|(word, _)| *word);
        for ties in items.chunk_by_mut(|a, b| a.0 == b.0) {
            if ties.len() > 1 && usize::from(ties[0].0 as u8) > STEP {
                unsorted.push((ties, depth + STEP));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded(60))]

        #[test]
        fn records_come_back_in_order_at_any_limit(
            keys in prop::collection::vec("(x{6}|x{15})?[\0ab]{0,9}", 0..3000),
            limit in prop::sample::select(vec![0, 20_000, 1 << 30]),
            top in prop::option::of(1..40usize),
        ) {
            let budget = Budget::for_test(limit);
            let mut sorters = [(); 2].map(|()| Sorter::new(budget).keeping(top));
            for (index, key) in keys.iter().enumerate() {
                sorters[index % 2].push(key.as_bytes(), key.repeat(2).as_bytes()).unwrap();
            }
            let [mut all, other] = sorters.map(|sorter| sorter.into_runs().unwrap());
            all.append(other).unwrap();
            let mut merge = all.merge().unwrap();
            let mut expected = keys;
            expected.sort();
            for key in expected.iter().take(top.unwrap_or(usize::MAX)) {
                let payload = key.repeat(2);
                prop_assert_eq!(merge.peek(), Some((key.as_bytes(), payload.as_bytes())));
                merge.advance().unwrap();
            }
            prop_assert!(top.is_some() || merge.peek().is_none());
        }
    }
}
