//! Counts that are all in memory, put in order where they are.
//!
//! Short keys sort as plain integers. Long ones are sorted apart, and the two lists are merged as
//! they are written.

use std::cmp::Ordering;
use std::iter::once;

use rayon::prelude::*;

use super::order::{RowOutput, overflow};
use super::shard::{Shard, on_each};
use super::spec::{Ranking, Sort};
use crate::base::Fault;
use crate::keys::{Entry, short_bytes, with_sortable_key};
use crate::spill::record::padded;
use crate::sys::vector::{prefetch_all, prefetch_from};

/// The memory that it needs beside the tables.
pub const BYTES_A_KEY: usize = size_of::<LongCount>();

const WORTH_THREADS: usize = 1 << 15;

/// The count, inverted so that the highest is first, and the key.
type ShortCount = (u64, [u64; 2]);
/// The same, with eight bytes from the first place at which the long keys differ.
type LongCount<'a> = (u64, u64, &'a [u8]);

pub fn write(ranking: Ranking, shards: Vec<Shard>, out: &mut impl RowOutput) -> Result<(), Fault> {
    let (entries, buffers): (Vec<_>, Vec<_>) = on_each(shards, |shard| {
        let (mut entries, buffers) = shard.table.keys.into_entries();
        if ranking.min_count > 1 {
            entries.retain(|entry| entry.value >= ranking.min_count);
        }
        let longs = entries.iter().filter(|entry| entry.key.is_long()).count();
        ((entries, longs), buffers)
    })
    .into_iter()
    .unzip();
    let (mut short, mut long) = list(entries, &buffers)?;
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

/// Joins the shards' entries, each of which comes with the number of its long keys.
fn list(
    shards: Vec<(Vec<Entry>, usize)>,
    buffers: &[Vec<Vec<u8>>],
) -> Result<(Vec<ShortCount>, Vec<LongCount<'_>>), Fault> {
    let longs = shards.iter().map(|(_, longs)| longs).sum();
    let shorts = shards.iter().map(|(entries, longs)| entries.len() - longs).sum();
    let (mut short, mut long) = (vec![(0, [0; 2]); shorts], vec![(0, 0, &[][..]); longs]);
    let (mut short_room, mut long_room) = (&mut short[..], &mut long[..]);
    let jobs = shards.into_iter().zip(buffers).filter_map(|((entries, longs), buffers)| {
        let short = short_room.split_off_mut(..entries.len() - longs)?;
        Some((entries, buffers, short, long_room.split_off_mut(..longs)?))
    });
    let fits = on_each(jobs.collect(), |(entries, buffers, short, long)| {
        let (mut shorts, mut longs) = (0, 0);
        for &Entry { key, value } in &entries {
            if key.is_long() {
                (long[longs], longs) = ((!value, 0, key.in_buffers(buffers)), longs + 1);
            } else {
                (short[shorts], shorts) = ((!value, key.sortable()), shorts + 1);
            }
        }
        entries.iter().all(|entry| entry.value < u64::MAX)
    });
    if fits.contains(&false) { Err(overflow()) } else { Ok((short, long)) }
}

/// Fills in the eight bytes that settle most comparisons without a look at the keys themselves.
fn abbreviate(long: &mut [LongCount]) {
    /// Visits the keys, which lie anywhere in memory, and so are fetched a few ahead.
    fn each(long: &mut [LongCount], mut visit: impl FnMut(&mut u64, &[u8])) {
        for index in 0..long.len() {
            if let Some((.., later)) = long.get(index + 16) {
                prefetch_from(later, 0, later.len().min(64) - 1);
            }
            let (_, abbreviation, key) = &mut long[index];
            visit(abbreviation, key);
        }
    }
    let Some(&(.., first)) = long.first() else { return };
    let common = on_each(long.chunks_mut(WORTH_THREADS).collect(), |chunk| {
        let mut common = first.len();
        each(chunk, |_, key| {
            if !key.starts_with(&first[..common]) {
                common = first.iter().zip(key).take_while(|(a, b)| a == b).count();
            }
        });
        common
    });
    let common = common.into_iter().min().unwrap_or(0);
    on_each(long.chunks_mut(WORTH_THREADS).collect(), |chunk| {
        each(chunk, |abbreviation, key| *abbreviation = u64::from_be_bytes(padded(&key[common..])));
    });
}

fn keep_least<T>(items: &mut Vec<T>, count: usize, compare: impl Fn(&T, &T) -> Ordering) {
    if count < items.len() {
        items.select_nth_unstable_by(count, compare);
        items.truncate(count);
    }
}

fn sort<T: Send>(items: &mut [T], compare: impl Fn(&T, &T) -> Ordering + Sync + Copy + Send) {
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
