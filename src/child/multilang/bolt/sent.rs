//! The tuples that a bolt's children have been sent and have yet to answer.
//!
//! Tuples are numbered in the order in which they are sent, and kept by batch, so one costs a few
//! bytes. Each must be answered exactly once.

use std::collections::{BTreeMap, HashSet};
use std::fmt::{self, Display};

use serde_json::value::RawValue;

use crate::tuple::{AckId, Rows};

/// A tuple's id as the child sees it. Bolts may keep their state by the unit in it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct TupleId {
    pub unit: AckId,
    number: u64,
}

impl TupleId {
    pub fn parse(id: &RawValue) -> Option<Self> {
        let (unit, number) = id.get().trim_matches('"').split_once(':')?;
        Some(Self { unit: AckId(unit.parse().ok()?), number: number.parse().ok()? })
    }

    /// The id of the tuple that is `rows` further on in the same batch.
    pub fn plus(self, rows: usize) -> Self {
        Self { number: self.number + rows as u64, ..self }
    }
}

impl Display for TupleId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}", self.unit, self.number)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TupleState {
    Unanswered,
    /// Unanswered, and an emit that is anchored to it has gone on.
    HasEmitted,
    Answered,
}

/// The rows that went to one task together.
pub struct SentBatch {
    first: TupleId,
    task: usize,
    /// They may have been stripped of all but their places.
    pub rows: Rows,
    pub states: Vec<TupleState>,
    unanswered: usize,
}

impl SentBatch {
    pub fn unit(&self) -> AckId {
        self.first.unit
    }

    pub fn unanswered_rows(&self) -> Vec<usize> {
        (0..self.states.len()).filter(|&row| self.states[row] != TupleState::Answered).collect()
    }

    pub fn unanswered_ids(&self) -> impl Iterator<Item = TupleId> {
        self.unanswered_rows().into_iter().map(|row| self.first.plus(row))
    }
}

pub struct SentTuples {
    next_number: u64,
    /// By the number of the first tuple. Each has some that are unanswered.
    batches: BTreeMap<u64, SentBatch>,
    /// Tuples that were failed for want of an answer, which a live child may still give.
    pub timed_out: HashSet<TupleId>,
}

impl SentTuples {
    pub fn new() -> Self {
        // A random start keeps ids apart between stages and between runs.
        let next_number = fastrand::u64(..1 << 48);
        Self { next_number, batches: BTreeMap::new(), timed_out: HashSet::new() }
    }

    /// The id that the first tuple of the next batch is to have.
    pub fn next_id(&self, unit: AckId) -> TupleId {
        TupleId { unit, number: self.next_number }
    }

    /// Adds a batch of `count` tuples, which is at least one.
    pub fn add(&mut self, unit: AckId, task: usize, count: usize, rows: Rows) {
        let (first, states) = (self.next_id(unit), vec![TupleState::Unanswered; count]);
        self.batches
            .insert(first.number, SentBatch { first, task, rows, states, unanswered: count });
        self.next_number += count as u64;
    }

    /// The batch and the row of a tuple that `task` has yet to answer.
    pub fn find(&mut self, task: usize, id: TupleId) -> Option<(&mut SentBatch, usize)> {
        let (first, batch) = self.batches.range_mut(..=id.number).next_back()?;
        let row = usize::try_from(id.number - first).ok()?;
        let is_owed = *batch.states.get(row)? != TupleState::Answered;
        (is_owed && (batch.task, batch.unit()) == (task, id.unit)).then_some((batch, row))
    }

    /// Takes the answer to a tuple, and says whether `task` owed one.
    pub fn answer(&mut self, task: usize, id: TupleId) -> bool {
        let Some((batch, row)) = self.find(task, id) else { return false };
        batch.states[row] = TupleState::Answered;
        batch.unanswered -= 1;
        if batch.unanswered == 0 {
            let first = batch.first.number;
            self.batches.remove(&first);
        }
        true
    }

    /// The batches of one task, oldest first.
    pub fn of_task(&self, task: usize) -> impl Iterator<Item = &SentBatch> {
        self.batches.values().filter(move |batch| batch.task == task)
    }

    /// Removes the batches of one task whose unit is `wanted`, oldest first.
    pub fn take(&mut self, task: usize, wanted: impl Fn(AckId) -> bool) -> Vec<SentBatch> {
        let taken =
            self.batches.extract_if(.., |_, batch| batch.task == task && wanted(batch.unit()));
        taken.map(|(_, batch)| batch).collect()
    }
}
