//! Groups that several threads add to, in bounded memory.
//!
//! Each thread adds to a table of its own, of bounded size. When that fills, it is flushed into
//! shards that the thread has in common with its siblings. So memory follows the keys however many
//! threads there are, and little is left to merge at the end. Past the budget, shards go to disk.
//!
//! A file with few rows beside the groups of its total would fill a table only to have it merged.
//! Its rows stay loose instead, until they reach the total's table.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, OnceLock};

use rayon::prelude::*;

use super::group::Group;
use super::groups::{GroupFigures, GroupTable};
use super::numbers::NumberColumn;
use super::shard::Shard;
use super::spec::GroupSpec;
use crate::base::Result;
use crate::keys::{Entry, Key};
use crate::spill::Reservation;
use crate::sys::{cores, lock};
use crate::tuple::Span;

/// The keys at which a thread's own table is flushed.
const MOST_OWN_KEYS: usize = if cfg!(test) { 40 } else { 750_000 };
/// The bytes of all threads' own tables together, unless the budget allows less.
const MOST_OWN_BYTES: usize = 96 << 20;

const MOST_LOOSE_ROWS: usize = 1 << 16;

fn shard_count() -> usize {
    (2 * cores()).next_power_of_two().max(16)
}

pub struct ShardedTable {
    spec: Arc<GroupSpec>,
    own: Shard,
    /// Whether keys repeat so seldom that a large table of its own would only be a detour.
    seldom_repeats: bool,
    shards: Arc<OnceLock<Box<[Mutex<Shard>]>>>,
    loose: Vec<LooseRows>,
}

/// Rows with short keys, which are in no group yet.
struct LooseRows {
    keys: Vec<Key>,
    numbers: Vec<Option<NumberColumn>>,
    _memory: Reservation,
}

impl ShardedTable {
    pub fn new(spec: Arc<GroupSpec>) -> Self {
        let own = Shard::new(&spec, GroupTable::new(&spec));
        Self { spec, own, seldom_repeats: false, shards: Arc::default(), loose: Vec::new() }
    }

    /// An empty table that is sure to be merged with this one, and so may use the same shards.
    pub fn sibling(&self) -> Self {
        Self { shards: self.shards.clone(), ..Self::new(self.spec.clone()) }
    }

    pub fn spec(&self) -> &Arc<GroupSpec> {
        &self.spec
    }

    fn empty_shard(&self) -> Shard {
        Shard::new(&self.spec, GroupTable::new(&self.spec))
    }

    fn shards(&self) -> &[Mutex<Shard>] {
        self.shards.get().map_or(&[], |shards| shards)
    }

    pub fn add_rows(
        &mut self,
        keys: &[Span],
        buffer: &[u8],
        numbers: Vec<Option<NumberColumn>>,
    ) -> Result<()> {
        if self.seldom_repeats && self.spec.fields.is_empty() {
            let entries = keys.iter().map(|&span| Entry { key: Key::new(buffer, span), value: 1 });
            return self.distribute(entries, &[buffer], &mut GroupFigures::default());
        }
        if self.may_stay_loose(keys.len()) && keys.iter().all(|key| key.len() < size_of::<Key>()) {
            let mut memory = self.spec.reserve();
            memory.set(keys.len() * size_of::<Key>() * (1 + numbers.len()));
            let keys = keys.iter().map(|&span| Key::new(buffer, span)).collect();
            self.loose.push(LooseRows { keys, numbers, _memory: memory });
            return Ok(());
        }
        self.change(|table| table.add_rows(keys, buffer, &numbers))
    }

    fn may_stay_loose(&self, more: usize) -> bool {
        let rows = self.loose.iter().map(|rows| rows.keys.len()).sum::<usize>() + more;
        let most = MOST_LOOSE_ROWS.min(2 * self.spec.groups_in_total.load(Relaxed));
        rows < most && self.own.table.keys.len() == 0 && !self.spec.fields.is_empty()
    }

    fn group_loose_rows(&mut self) -> Result<()> {
        std::mem::take(&mut self.loose).into_iter().try_for_each(|rows| {
            self.change(|table| table.add_short_rows(&rows.keys, &rows.numbers))
        })
    }

    /// Says that this is the total. It must then be read only through [`Self::into_shards`].
    pub fn take_loose_rows(&self) {
        self.spec.groups_in_total.fetch_max(self.own.table.keys.len(), Relaxed);
    }

    /// Changes its own table, and flushes that if it has become too large.
    pub fn change(&mut self, change: impl FnOnce(&mut GroupTable)) -> Result<()> {
        self.own.change(change);
        let (keys, lookups) = (self.own.table.keys.len(), self.own.table.keys.lookups);
        // After the first time, a table that stays in the cache is enough to tell.
        let sample = MOST_OWN_KEYS / if self.seldom_repeats { 32 } else { 6 };
        let seldom_repeats = keys > sample && lookups < keys + keys / 4;
        let most_bytes = MOST_OWN_BYTES.min(self.spec.budget.limit() / 4) / cores();
        if seldom_repeats || keys > MOST_OWN_KEYS || self.own.bytes() > most_bytes {
            self.seldom_repeats = seldom_repeats || lookups < keys + keys / 4;
            self.flush()?;
        }
        Ok(())
    }

    fn flush(&mut self) -> Result<()> {
        let empty = self.empty_shard();
        let GroupTable { keys, mut figures } = std::mem::replace(&mut self.own, empty).table;
        let (entries, buffers) = keys.into_entries();
        for entries in entries.chunks(1 << 15) {
            self.distribute(entries.iter().copied(), &buffers, &mut figures)?;
        }
        Ok(())
    }

    /// Moves entries, with their figures, into the shards.
    fn distribute(
        &self,
        entries: impl ExactSizeIterator<Item = Entry>,
        buffers: &[impl AsRef<[u8]>],
        figures: &mut GroupFigures,
    ) -> Result<()> {
        let new = || (0..shard_count()).map(|_| Mutex::new(self.empty_shard())).collect();
        let shards = self.shards.get_or_init(new);
        let room = entries.len() / shards.len() * 9 / 8;
        let mut piles: Vec<_> = shards.iter().map(|_| Vec::with_capacity(room)).collect();
        entries.for_each(|entry| piles[entry.key.shard(shards.len())].push(entry));
        let mut add = |shard: &mut Shard, pile: &[Entry]| {
            shard.make_room(&self.spec, pile.len(), self.spec.allowance() / shards.len())?;
            shard.change(|table| table.absorb(pile, buffers, figures));
            Ok(())
        };
        // A shard that a sibling is using is put off, so that they do not queue behind each other.
        let mut busy = Vec::new();
        for (shard, pile) in shards.iter().zip(&piles).filter(|(_, pile)| !pile.is_empty()) {
            match shard.try_lock() {
                Ok(mut shard) => add(&mut shard, pile)?,
                Err(_) => busy.push((shard, pile)),
            }
        }
        busy.into_iter().try_for_each(|(shard, pile)| add(&mut lock(shard), pile))
    }

    /// Spills its largest shards while the budget is exceeded and it holds more than `allowance`.
    pub fn relieve(&mut self, allowance: usize) -> Result<()> {
        let is_pressed = |table: &Self| table.spec.may_spill && table.spec.budget.is_exceeded();
        if is_pressed(self) && self.shards().is_empty() && self.own.bytes() > allowance {
            self.flush()?;
        }
        while is_pressed(self) {
            let free = self
                .shards()
                .iter()
                .filter_map(|shard| Some((shard.try_lock().ok()?.bytes(), shard)));
            let Some((bytes, largest)) = free.max_by_key(|(bytes, _)| *bytes) else { break };
            if bytes <= allowance / self.shards().len() {
                break;
            }
            lock(largest).spill(&self.spec)?;
        }
        Ok(())
    }

    pub fn merge(&mut self, other: Self) -> Result<()> {
        if self.shards().is_empty() && !other.shards().is_empty() {
            self.shards = other.shards.clone();
        }
        if !Arc::ptr_eq(&self.shards, &other.shards) && !other.shards().is_empty() {
            self.shards().par_iter().zip(other.shards()).try_for_each(|(own, other)| {
                lock(own).absorb(std::mem::replace(&mut lock(other), self.empty_shard()))
            })?;
        }
        self.change(|table| table.absorb_all(other.own.table))?;
        self.loose.extend(other.loose);
        if self.may_stay_loose(0) { Ok(()) } else { self.group_loose_rows() }
    }

    /// Sees to it that no key is in two of its tables, and that groups can be visited.
    pub fn settle(&mut self) -> Result<()> {
        if !self.shards().is_empty() && self.own.table.keys.len() > 0 {
            self.flush()?;
        }
        self.own.table.deal_values();
        Ok(())
    }

    /// Its groups, as shards with no key in common. With `divided`, there are several if there is
    /// work enough for several threads.
    pub fn into_shards(mut self, divided: bool) -> Result<Vec<Shard>> {
        self.group_loose_rows()?;
        if !self.shards().is_empty() || (divided && self.own.bytes() > 256 << 10) {
            self.flush()?;
        }
        if self.shards().is_empty() {
            return Ok(vec![self.own]);
        }
        let take = |shard| std::mem::replace(&mut *lock(shard), self.empty_shard());
        Ok(self.shards().iter().map(take).collect())
    }

    /// Visits every group once, and frees it.
    pub fn drain(self, mut visit: impl FnMut(Group) -> Result<()>) -> Result<()> {
        let spec = self.spec.clone();
        self.into_shards(false)?.into_iter().try_for_each(|shard| shard.drain(&spec, &mut visit))
    }

    pub fn has_spilled(&self) -> bool {
        self.shards().iter().any(|shard| lock(shard).has_spilled())
    }

    /// A copy of a table that has not spilled.
    pub fn copy(&self) -> Self {
        let copy = |shard: &Shard| Shard::new(&self.spec, shard.table.clone());
        let shards = self.shards.get().map(|shards| {
            shards.iter().map(|shard| Mutex::new(copy(&lock(shard)))).collect::<Box<[_]>>()
        });
        Self {
            own: copy(&self.own),
            shards: Arc::new(shards.map_or_else(OnceLock::new, OnceLock::from)),
            ..Self::new(self.spec.clone())
        }
    }

    /// Visits the groups of a table that cannot spill. Unless it is settled, a key may come twice.
    pub fn each(&self, mut visit: impl FnMut(Group) -> Result<()>) -> Result<()> {
        self.own.table.each(&mut visit)?;
        self.shards().iter().try_for_each(|shard| lock(shard).table.each(&mut visit))
    }

    /// Visits one group of a settled table that cannot spill.
    pub fn find<T>(&self, key: &[u8], visit: impl FnOnce(Group) -> T) -> Option<T> {
        let find = |table: &GroupTable| {
            Some(table.figures.visit(key, table.keys.get(key)?, &mut Vec::new(), visit))
        };
        match self.shards() {
            [] => find(&self.own.table),
            shards => find(&lock(&shards[Key::of(key).shard(shards.len())]).table),
        }
    }
}
