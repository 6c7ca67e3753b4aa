//! Sorted runs, and reading them as one.

use std::hint::select_unpredictable;

use super::budget::Budget;
use super::record::padded;
use super::spool::{Records, Spool};
use crate::base::Result;

/// Spools whose records are each in the order of their keys.
///
/// Whenever there are too many of one generation to read at once, they are merged into one run of
/// the next. So memory stays level, and a record is rewritten a logarithmic number of times.
pub struct Runs {
    budget: &'static Budget,
    generations: Vec<Vec<Spool>>,
}

impl Runs {
    /// No runs yet. The budget's limit decides how many are merged at once.
    pub fn new(budget: &'static Budget) -> Self {
        Self { budget, generations: Vec::new() }
    }

    /// Whether no run was pushed, so that there is nothing to merge.
    pub fn is_empty(&self) -> bool {
        self.generations.is_empty()
    }

    /// Adds a run, which must be in the order of its keys. This may set off a merge.
    pub fn push(&mut self, run: Spool) -> Result<()> {
        self.push_to(0, run)
    }

    fn push_to(&mut self, generation: usize, mut run: Spool) -> Result<()> {
        run.close_chunk()?;
        if self.generations.len() <= generation {
            self.generations.resize_with(generation + 1, Vec::new);
        }
        let runs = &mut self.generations[generation];
        runs.push(run);
        if runs.len() < (self.budget.limit() >> 21).clamp(8, 128) {
            return Ok(());
        }
        let merged = MergedRuns::new(runs.drain(..).map(Spool::into_records).collect())?
            .into_spool(self.budget)?;
        self.push_to(generation + 1, merged)
    }

    /// Takes over the runs of `other`, each in the generation that it has reached.
    pub fn append(&mut self, other: Self) -> Result<()> {
        for (generation, runs) in other.generations.into_iter().enumerate() {
            runs.into_iter().try_for_each(|run| self.push_to(generation, run))?;
        }
        Ok(())
    }

    /// Reads all the runs as one, in the order of their keys.
    pub fn merge(self) -> Result<MergedRuns> {
        MergedRuns::new(self.generations.into_iter().flatten().map(Spool::into_records).collect())
    }
}

/// The records of several sorted runs, in the order of their keys. Equal keys come in any order.
pub struct MergedRuns {
    /// A run that has ended is `None`.
    runs: Vec<Option<Records>>,
    /// The first sixteen bytes of each run's key, which settle most matches.
    prefixes: Vec<u128>,
    /// A tournament. Node `n` has the winner of nodes `2n` and `2n + 1`, and the runs are the leaves.
    winners: Vec<usize>,
}

impl MergedRuns {
    /// Reads the first record of each run. Each must be in the order of its keys.
    pub fn new(runs: Vec<Records>) -> Result<Self> {
        let count = runs.len();
        let mut merge = Self {
            runs: runs.into_iter().map(Some).collect(),
            prefixes: vec![0; count],
            winners: (0..count).chain(0..count).collect(),
        };
        (0..count).try_for_each(|run| merge.step(run))?;
        for node in (1..count).rev() {
            merge.winners[node] =
                merge.winner(merge.winners[2 * node], merge.winners[2 * node + 1]);
        }
        Ok(merge)
    }

    /// The key and the payload of the least record that is left.
    #[inline]
    pub fn peek(&self) -> Option<(&[u8], &[u8])> {
        let run = self.runs[*self.winners.get(1)?].as_ref()?;
        Some((run.key(), run.payload()))
    }

    /// Passes the record that [`MergedRuns::peek`] gives.
    #[inline]
    pub fn advance(&mut self) -> Result<()> {
        let Some(&run) = self.winners.get(1) else { return Ok(()) };
        self.step(run)?;
        let (mut node, mut winner) = (self.runs.len() + run, run);
        while node > 1 {
            winner = self.winner(winner, self.winners[node ^ 1]);
            node /= 2;
            self.winners[node] = winner;
        }
        Ok(())
    }

    /// Visits and passes the next `count` records, or all that are left.
    #[inline]
    pub fn take(
        &mut self,
        count: usize,
        mut visit: impl FnMut(&[u8], &[u8]) -> Result<()>,
    ) -> Result<()> {
        for _ in 0..count {
            let Some((key, payload)) = self.peek() else { break };
            visit(key, payload)?;
            self.advance()?;
        }
        Ok(())
    }

    /// All that is left, as one run.
    pub fn into_spool(mut self, budget: &'static Budget) -> Result<Spool> {
        let mut run = Spool::new(budget);
        self.take(usize::MAX, |key, payload| run.push(key, payload))?;
        Ok(run)
    }

    #[inline]
    fn step(&mut self, run: usize) -> Result<()> {
        let Some(records) = &mut self.runs[run] else { return Ok(()) };
        if records.advance()? {
            self.prefixes[run] = u128::from_be_bytes(padded(records.key()));
        } else {
            (self.runs[run], self.prefixes[run]) = (None, u128::MAX);
        }
        Ok(())
    }

    #[inline]
    fn winner(&self, a: usize, b: usize) -> usize {
        if self.prefixes[a] != self.prefixes[b] {
            return select_unpredictable(self.prefixes[a] < self.prefixes[b], a, b);
        }
        match (&self.runs[a], &self.runs[b]) {
            (Some(first), Some(second)) if first.key() <= second.key() => a,
            (_, Some(_)) => b,
            (_, None) => a,
        }
    }
}
