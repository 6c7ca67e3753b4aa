//! Counts that are all in memory, put in order where they are.
//!
//! Short keys sort as plain integers. Long ones are sorted apart, and the two lists are merged as
//! they are written.

use std::cmp::Ordering;
use std::iter::once;

use rayon::prelude::*;

use super::order::{RowOutput, overflow};
use super::shard::Shard;
use super::spec::{Ranking, Sort};
use crate::base::Fault;
use crate::keys::{KeyTable, short_bytes, with_sortable_key};
use crate::sys::vector::prefetch_all;

/// The memory that it needs beside the tables.
pub const BYTES_A_KEY: usize = size_of::<LongCount>();

/// The count, inverted so that the highest is first, and the key.
type ShortCount = (u64, [u64; 2]);
/// The same, with eight bytes from the first place at which the long keys differ.
type LongCount<'a> = (u64, u64, &'a [u8]);

pub fn write(ranking: Ranking, shards: Vec<Shard>, out: &mut impl RowOutput) -> Result<(), Fault> {
    let total = |of: fn(&KeyTable) -> usize| {
        shards.iter().map(|shard| of(&shard.table.keys)).sum::<usize>()
    };
    let (keys, longs) = (total(KeyTable::len), total(KeyTable::long_keys));
    let (entries, buffers): (Vec<_>, Vec<_>) =
        shards.into_iter().map(|shard| shard.table.keys.into_entries()).unzip();
    let (mut short, mut long): (Vec<ShortCount>, Vec<LongCount>) =
        (Vec::with_capacity(keys - longs), Vec::with_capacity(longs));
    for (entries, buffers) in entries.into_iter().zip(&buffers) {
        for entry in entries.iter().filter(|entry| entry.value >= ranking.min_count) {
            match entry.value {
                u64::MAX => return Err(overflow()),
                count if entry.key.is_long() => {
                    long.push((!count, 0, entry.key.in_buffers(buffers)))
                }
                count => short.push((!count, entry.key.sortable())),
            }
        }
    }
    abbreviate(&mut long);

    let short_by_count =
        |&(count, [a, b]): &ShortCount| (u128::from(count) << 64 | u128::from(a), b);
    let mut order = ranking.sort;
    if let Some(top) = ranking.top {
        keep_least(&mut short, top, |a, b| short_by_count(a).cmp(&short_by_count(b)));
        keep_least(&mut long, top, LongCount::cmp);
        order = Sort::Count;
    }
    if order == Sort::Count {
        sort(&mut short, |a, b| short_by_count(a).cmp(&short_by_count(b)));
        sort(&mut long, LongCount::cmp);
    }
    if let Some(top) = ranking.top {
        let shorts = interleave(&short, &long, Sort::Count)
            .take(top)
            .filter(|next| matches!(next, RankedCount::Short(_)))
            .count();
        short.truncate(shorts);
        long.truncate(top - shorts);
    }
    if ranking.sort == Sort::Key {
        sort(&mut short, |a, b| a.1.cmp(&b.1));
        sort(&mut long, |a, b| (a.1, a.2).cmp(&(b.1, b.2)));
    }

    let mut digits = itoa::Buffer::new();
    // Sorted, the long keys lie anywhere in memory, so each is fetched a few rows ahead.
    let mut ahead = long.iter().skip(8);
    for next in interleave(&short, &long, ranking.sort) {
        match next {
            RankedCount::Short(&(count, key)) => out.write_count(short_bytes(key), !count)?,
            RankedCount::Long(&(count, _, key)) => {
                if let Some((.., later)) = ahead.next() {
                    prefetch_all(later);
                }
                out.write(key, once(digits.format(!count).as_bytes()))?;
            }
        }
    }
    Ok(())
}

/// Fills in the eight bytes that settle most comparisons without a look at the keys themselves.
fn abbreviate(long: &mut [LongCount]) {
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

enum RankedCount<'a> {
    Short(&'a ShortCount),
    Long(&'a LongCount<'a>),
}

/// Merges the two sorted lists.
fn interleave<'a>(
    short: &'a [ShortCount],
    long: &'a [LongCount<'a>],
    order: Sort,
) -> impl Iterator<Item = RankedCount<'a>> {
    let (mut short, mut long) = (short.iter().peekable(), long.iter().peekable());
    std::iter::from_fn(move || {
        let long_is_next = match (short.peek(), long.peek()) {
            (Some(a), Some(b)) if order == Sort::Count && a.0 != b.0 => b.0 < a.0,
            (Some(a), Some(b)) => with_sortable_key(a.1, |key| b.2 < key),
            (next_short, _) => next_short.is_none(),
        };
        if long_is_next {
            long.next().map(RankedCount::Long)
        } else {
            short.next().map(RankedCount::Short)
        }
    })
}
