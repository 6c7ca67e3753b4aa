//! The panes that a subtotal has no room for.
//!
//! A part spills its groups when it is large. A file of a million short windows has the opposite
//! trouble, a million parts that are all tiny, so those leave memory whole and together.

use std::sync::Arc;

use super::tables::{GroupRecord, GroupSpec, Part};
use crate::base::{Error, Result};
use crate::spill::{MergedRuns, Reservation, Runs, Spool, record};

/// What a part takes beside its keys and figures.
pub const PART_BYTES: usize = 2 << 10;
/// From this many panes on, they go to disk together instead of each spilling by itself.
pub const MANY_PANES: usize = 64;

/// Panes as records in the order of their starts. A pane may be in any number of the runs.
pub struct PaneOverflow {
    spec: Arc<GroupSpec>,
    runs: Runs,
    /// For the parts that the subtotal still has.
    memory: Reservation,
}

impl PaneOverflow {
    pub fn new(spec: &Arc<GroupSpec>) -> Self {
        Self { spec: spec.clone(), runs: Runs::new(spec.budget), memory: spec.reserve() }
    }

    /// Tells the budget of a subtotal's parts, and says whether they must go.
    pub fn is_needed_for(&mut self, parts: usize) -> bool {
        self.memory.set(parts * PART_BYTES);
        self.spec.budget.is_exceeded()
    }

    pub fn is_empty(&self) -> bool {
        self.runs.is_empty()
    }

    /// Adds panes, which must be in order.
    pub fn push(&mut self, panes: impl Iterator<Item = (i64, Part)>) -> Result<()> {
        let mut run = Spool::new(self.spec.budget);
        for (pane, part) in panes {
            let key = (pane ^ i64::MIN).to_be_bytes();
            pack(part, 4 << 10, |records| run.push(&key, records))?;
        }
        self.memory.set(0);
        self.runs.push(run)
    }

    pub fn append(&mut self, other: Self) -> Result<()> {
        self.runs.append(other.runs)
    }

    /// Each pane once, in order.
    pub fn into_panes(self) -> Result<impl Iterator<Item = Result<(i64, Part)>> + use<>> {
        let (spec, mut runs) = (self.spec, self.runs.merge()?);
        Ok(std::iter::from_fn(move || next_pane(&spec, &mut runs).transpose()))
    }
}

fn next_pane(spec: &Arc<GroupSpec>, runs: &mut MergedRuns) -> Result<Option<(i64, Part)>> {
    let Some(key) = runs.peek().map(|(key, _)| record::padded(key)) else { return Ok(None) };
    let mut part = Part::new(spec.clone());
    while let Some((_, records)) = runs.peek().filter(|(next, _)| *next == key) {
        unpack(records, &mut part)?;
        runs.advance()?;
    }
    Ok(Some((i64::from_be_bytes(key) ^ i64::MIN, part)))
}

/// Takes a part apart into pieces of about `size` bytes, for [`unpack`].
pub fn pack(part: Part, size: usize, mut put: impl FnMut(&[u8]) -> Result<()>) -> Result<()> {
    let (mut piece, mut encoded) = (Vec::new(), Vec::new());
    part.export(&mut |key, figures| {
        encoded.clear();
        figures.encode(&mut encoded);
        if !piece.is_empty() && piece.len() + key.len() + encoded.len() > size {
            put(&piece)?;
            piece.clear();
        }
        record::put(&mut piece, key);
        record::put(&mut piece, &encoded);
        Ok(())
    })?;
    if piece.is_empty() { Ok(()) } else { put(&piece) }
}

/// Adds a piece that [`pack`] made.
pub fn unpack(mut piece: &[u8], part: &mut Part) -> Result<()> {
    while !piece.is_empty() {
        let pair = record::take(&mut piece).zip(record::take(&mut piece));
        let (key, encoded) = pair.ok_or_else(|| Error::stopped("a temporary file is damaged"))?;
        GroupRecord::decode(encoded, |figures| part.import(key, figures))??;
    }
    part.relieve(1)
}
