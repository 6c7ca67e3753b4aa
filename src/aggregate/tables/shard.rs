//! The groups whose keys fall in one range of hashes: a table, and what it has spilled.

use rayon::prelude::*;

use super::composite::KeyKinds;
use super::group::{Group, GroupRecord, Values};
use super::groups::GroupTable;
use super::spec::GroupSpec;
use super::summary::Summary;
use crate::base::{Error, Result};
use crate::spill::{MergedRuns, Reservation, Runs, Spool, sort_by_bytes, word_at};
use crate::sys::vector;
use crate::value::number::Decimal;
use crate::value::rank;

pub struct Shard {
    pub table: GroupTable,
    memory: Reservation,
    /// Figures in the order of their keys. A key may be in any number of the runs.
    figures: Runs,
    /// The numbers that are kept, in the order of their keys, their fields and their values.
    numbers: Runs,
    spilled_keys: KeyKinds,
}

impl Shard {
    pub fn new(spec: &GroupSpec, table: GroupTable) -> Self {
        let mut memory = spec.reserve();
        memory.set(table.bytes());
        let (figures, numbers) = (Runs::new(spec.budget), Runs::new(spec.budget));
        Self { table, memory, figures, numbers, spilled_keys: KeyKinds::default() }
    }

    /// Changes the table, and tells the budget.
    pub fn change(&mut self, change: impl FnOnce(&mut GroupTable)) {
        change(&mut self.table);
        self.memory.set(self.table.bytes());
    }

    pub fn bytes(&self) -> usize {
        self.memory.bytes()
    }

    pub fn has_spilled(&self) -> bool {
        !self.figures.is_empty()
    }

    pub fn absorb(&mut self, other: Self) -> Result<()> {
        self.change(|table| table.absorb_all(other.table));
        self.spilled_keys.merge(&other.spilled_keys);
        self.figures.append(other.figures)?;
        self.numbers.append(other.numbers)
    }

    pub fn key_kinds(&self) -> KeyKinds {
        let (mut kinds, keys) = (self.spilled_keys.clone(), &self.table.keys);
        for entry in keys.entries().flatten() {
            if kinds.is_settled() {
                break;
            }
            entry.key.with_bytes(&keys.buffers, |key| kinds.observe(key));
        }
        kinds
    }

    /// Spills now if `more` keys would make its table grow past the budget. All shards fill alike,
    /// so by the next check they would all have doubled.
    pub fn make_room(&mut self, spec: &GroupSpec, more: usize, allowance: usize) -> Result<()> {
        let (keys, growth) = (self.table.keys.len(), self.table.keys.growth(more));
        if spec.may_spill && growth > 0 && self.bytes() > allowance && !spec.budget.has_room(growth)
        {
            self.spill(spec)?;
            self.change(|table| table.keys.expect(keys));
        }
        Ok(())
    }

    /// Empties the table into sorted runs.
    pub fn spill(&mut self, spec: &GroupSpec) -> Result<()> {
        if self.table.keys.len() == 0 {
            self.change(|table| *table = GroupTable::new(spec));
            return Ok(());
        }
        self.spilled_keys = self.key_kinds();
        let mut table = std::mem::replace(&mut self.table, GroupTable::new(spec));
        table.deal_values();
        let (entries, buffers) = table.keys.into_entries();
        let mut order: Vec<_> = entries.into_iter().map(|entry| (0, entry)).collect();
        sort_by_bytes(&mut order, |entry, depth| {
            entry.key.with_bytes(&buffers, |key| word_at(key, depth))
        });

        let (mut figures, mut numbers) = (Spool::new(spec.budget), Spool::new(spec.budget));
        let (mut summaries, mut position, mut payload) = (Vec::new(), Vec::new(), Vec::new());
        let mut write = |key: &[u8], record: GroupRecord| {
            payload.clear();
            record.encode(&mut payload);
            let GroupRecord::Number { field, number, .. } = record else {
                return figures.push(key, &payload);
            };
            position.clear();
            rank::push_text(key, &mut position);
            rank::push_count(field as u64, &mut position);
            rank::push_decimal(number, &mut position);
            numbers.push(&position, &payload)
        };
        for (index, (_, entry)) in order.iter().enumerate() {
            if let Some((_, later)) = order.get(index + 8) {
                later.key.with_bytes(&buffers, vector::prefetch_all);
                table.figures.prefetch(later.value);
            }
            entry.key.with_bytes(&buffers, |key| {
                let export = |group: Group| group.export(spec, &mut write);
                table.figures.visit(key, entry.value, &mut summaries, export)
            })?;
        }
        self.figures.push(figures)?;
        self.numbers.push(numbers)?;
        self.memory.set(0);
        Ok(())
    }

    /// Visits every group once, and frees it.
    pub fn drain<E: From<Error>>(
        mut self,
        spec: &GroupSpec,
        mut visit: impl FnMut(Group) -> Result<(), E>,
    ) -> Result<(), E> {
        if !self.has_spilled() {
            self.table.deal_values();
            return self.table.each(visit);
        }
        self.spill(spec)?;
        let (mut figures, mut numbers) =
            (self.figures.merge()?, SpilledValues(self.numbers.merge()?));
        let (mut key, mut summaries) = (Vec::new(), Vec::new());
        while let Some((first, _)) = figures.peek() {
            first.clone_into(&mut key);
            let mut rows = 0u64;
            summaries.clear();
            summaries.resize_with(spec.fields.len(), Summary::default);
            while let Some((_, payload)) = figures.peek().filter(|(next, _)| *next == key) {
                GroupRecord::decode(payload, |record| {
                    if let GroupRecord::Figures { rows: more, summaries: others } = record {
                        rows = rows.saturating_add(more);
                        summaries.iter_mut().zip(others).for_each(|(own, other)| own.merge(other));
                    }
                })?;
                figures.advance()?;
            }
            visit(Group { key: &key, rows, summaries: &summaries, values: &mut numbers })?;
        }
        Ok(())
    }
}

/// Works on each shard, or on each piece of a result. One alone is not worth waking other threads for.
pub fn on_each<T: Send, U: Send>(items: Vec<T>, work: impl Fn(T) -> U + Send + Sync) -> Vec<U> {
    if items.len() > 1 {
        items.into_par_iter().map(work).collect()
    } else {
        items.into_iter().map(work).collect()
    }
}

/// The numbers come in the same order as the groups, so each field just takes the next `count`.
struct SpilledValues(MergedRuns);

impl Values for SpilledValues {
    fn each(
        &mut self,
        _: usize,
        mut count: u64,
        visit: &mut dyn FnMut(&Decimal, u64) -> Result<()>,
    ) -> Result<()> {
        while let Some((_, payload)) = self.0.peek().filter(|_| count > 0) {
            GroupRecord::decode(payload, |record| {
                let GroupRecord::Number { number, times, .. } = record else { return Ok(()) };
                count -= times;
                visit(number, times)
            })??;
            self.0.advance()?;
        }
        Ok(())
    }
}
