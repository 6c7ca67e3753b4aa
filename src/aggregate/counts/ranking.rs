//! Which counts are shown, and in what order.
//!
//! Short keys sort as plain integers. Long ones are sorted apart, and the two lists are merged as
//! they are written.

use std::cmp::Ordering;

use rayon::prelude::*;

use super::table::{Table, with_sortable_key};
use crate::aggregate::{RowWriter, overflow};
use crate::sys::simd::prefetch_all;
use crate::tuple::Fault;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Sort {
    /// Highest first, then by key
    #[default]
    Count,
    /// By the bytes of the key
    Key,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Ranking {
    pub top: Option<usize>,
    pub min_count: u64,
    pub sort: Sort,
}

/// The count, inverted so that the highest is first, and the key.
type Short = (u64, [u64; 2]);
/// The same, with eight bytes from the first place at which the long keys differ.
type Long<'a> = (u64, u64, &'a [u8]);

impl Ranking {
    pub(super) fn write(self, tables: Vec<Table>, writer: &mut RowWriter) -> Result<(), Fault> {
        let keys = tables.iter().map(Table::len).sum();
        let (mut short, mut long): (Vec<Short>, Vec<Long>) = (Vec::with_capacity(keys), Vec::new());
        let (entries, buffers): (Vec<_>, Vec<_>) =
            tables.into_iter().map(Table::into_entries).unzip();
        if buffers.iter().any(|buffer| !buffer.is_empty()) {
            long.reserve(keys);
        }
        for (entries, buffer) in entries.into_iter().zip(&buffers) {
            for entry in entries.iter().filter(|entry| entry.count >= self.min_count) {
                match entry.count {
                    u64::MAX => return Err(overflow()),
                    count if entry.is_long() => long.push((!count, 0, &buffer[entry.range()])),
                    count => short.push((!count, entry.sortable())),
                }
            }
        }
        abbreviate(&mut long);

        let short_by_count =
            |&(count, [a, b]): &Short| (u128::from(count) << 64 | u128::from(a), b);
        let mut order = self.sort;
        if let Some(top) = self.top {
            keep_least(&mut short, top, |a, b| short_by_count(a).cmp(&short_by_count(b)));
            keep_least(&mut long, top, Long::cmp);
            order = Sort::Count;
        }
        if order == Sort::Count {
            sort(&mut short, |a, b| short_by_count(a).cmp(&short_by_count(b)));
            sort(&mut long, Long::cmp);
        }
        if let Some(top) = self.top {
            let shorts =
                interleave(&short, &long, Sort::Count).take(top).filter(Result::is_ok).count();
            short.truncate(shorts);
            long.truncate(top - shorts);
        }
        if self.sort == Sort::Key {
            sort(&mut short, |a, b| a.1.cmp(&b.1));
            sort(&mut long, |a, b| (a.1, a.2).cmp(&(b.1, b.2)));
        }

        let mut digits = itoa::Buffer::new();
        // Sorted, the long keys lie anywhere in memory, so each is fetched a few rows ahead.
        let mut ahead = long.iter().skip(8);
        for next in interleave(&short, &long, self.sort) {
            match next {
                Ok(&(count, key)) => {
                    with_sortable_key(key, |key| writer.write(key, [digits.format(!count)]))?
                }
                Err(&(count, _, key)) => {
                    if let Some((.., later)) = ahead.next() {
                        prefetch_all(later);
                    }
                    writer.write(key, [digits.format(!count)])?;
                }
            }
        }
        Ok(())
    }
}

/// Fills in the eight bytes that settle most comparisons without a look at the keys themselves.
fn abbreviate(long: &mut [Long]) {
    let Some(&(.., first)) = long.first() else { return };
    let common = long.iter().fold(first.len(), |common, (.., key)| {
        if key.starts_with(&first[..common]) {
            common
        } else {
            first.iter().zip(*key).take_while(|(a, b)| a == b).count()
        }
    });
    for (_, abbreviation, key) in long {
        let mut bytes = [0; 8];
        bytes.iter_mut().zip(&key[common..]).for_each(|(to, from)| *to = *from);
        *abbreviation = u64::from_be_bytes(bytes);
    }
}

fn keep_least<T>(items: &mut Vec<T>, count: usize, compare: impl Fn(&T, &T) -> Ordering) {
    if count < items.len() {
        items.select_nth_unstable_by(count, compare);
        items.truncate(count);
    }
}

fn sort<T: Send>(items: &mut [T], compare: impl Fn(&T, &T) -> Ordering + Sync + Copy + Send) {
    const WORTH_THREADS: usize = 1 << 15;
    // The standard library's sort is the faster one, so rayon only runs it on the two halves.
    fn halves<T: Send>(
        items: &mut [T],
        ways: usize,
        compare: impl Fn(&T, &T) -> Ordering + Sync + Copy + Send,
    ) {
        if ways < 2 || items.len() < WORTH_THREADS {
            return items.sort_unstable_by(compare);
        }
        let (below, _, above) = items.select_nth_unstable_by(items.len() / 2, compare);
        [below, above].into_par_iter().for_each(|half| halves(half, ways.div_ceil(2), compare));
    }
    halves(items, crate::sys::cores(), compare);
}

/// Merges the two sorted lists.
fn interleave<'a>(
    short: &'a [Short],
    long: &'a [Long<'a>],
    order: Sort,
) -> impl Iterator<Item = Result<&'a Short, &'a Long<'a>>> {
    let (mut short, mut long) = (short.iter().peekable(), long.iter().peekable());
    std::iter::from_fn(move || {
        let long_is_next = match (short.peek(), long.peek()) {
            (Some(a), Some(b)) if order == Sort::Count && a.0 != b.0 => b.0 < a.0,
            (Some(a), Some(b)) => with_sortable_key(a.1, |key| b.2 < key),
            (next_short, _) => next_short.is_none(),
        };
        if long_is_next { long.next().map(Err) } else { short.next().map(Ok) }
    })
}
