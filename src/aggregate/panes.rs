//! Where the figures of windows wait: in a state, or in memory and a temporary file.
//!
//! A store knows panes, and nothing of the windows that they make up. Which of those are closed,
//! unwritten or forgotten is in the [`WindowBook`], which a state saves with the figures.

use std::ops::Range;

use super::heading::Heading;
use super::subtotal::Subtotal;
use super::tables::Part;
use super::time::WindowBook;
use crate::base::{Fault, Result};
use crate::sys::files::Readers;
use crate::topology::Context;
use crate::tuple::Unit;

/// Hears the start of each pane whose figures have changed, so that its windows are written again.
pub type PaneChanged<'a> = dyn FnMut(i64) + 'a;

/// What earlier runs have left in a store.
#[derive(Default)]
pub struct EarlierWindows {
    pub book: WindowBook,
    pub readers: Readers,
    /// The end of the last window that a release before 0.3.0 closed, and did not keep.
    pub gone_until: Option<i64>,
}

/// The figures of all admitted units, by pane.
pub trait PaneStore: Send {
    /// Whether what it has saved outlives the run, so that a unit can be acked once it is saved.
    fn is_durable(&self) -> bool;

    /// Runs before any source starts. It reports the panes that have changed since the book was saved.
    fn open(&mut self, _changed: &mut PaneChanged) -> Result<EarlierWindows> {
        Ok(EarlierWindows::default())
    }

    /// The heading of all that it has, if it keeps that. A file that is taken back may change it.
    fn heading(&self) -> Option<Heading> {
        None
    }

    /// The last chance to fail a unit. An archive comes once, with the figures of all its members.
    fn check(&mut self, _cx: &Context, _unit: &Unit, _input: &Subtotal) -> Result<(), Fault> {
        Ok(())
    }

    /// Whether it has this unit already, so that `add` would change nothing.
    fn includes(&self, _unit: &Unit) -> Result<bool> {
        Ok(false)
    }

    /// Adds the figures of a unit, unless it has them already.
    fn add(&mut self, unit: &Unit, input: Subtotal, changed: &mut PaneChanged)
    -> Result<(), Fault>;

    /// Takes back the files of a mirror that have gone, and says whether anything is unsaved.
    fn review(&mut self, _has_ended: bool, _changed: &mut PaneChanged) -> Result<bool> {
        Ok(false)
    }

    /// Makes all changes durable, together with the book. It comes between `add` and any reading.
    fn save(&mut self, _book: &WindowBook) -> Result<()> {
        Ok(())
    }

    /// The first pane at or after `from`. One that has been emptied counts.
    fn first_pane(&mut self, from: i64) -> Result<Option<i64>>;

    /// A copy of a pane's figures.
    fn read(&mut self, pane: i64) -> Result<Part>;

    /// As [`PaneStore::read`], for a pane that this run will not read again.
    fn take(&mut self, pane: i64) -> Result<Part> {
        self.read(pane)
    }

    /// Frees the memory of the panes before this one, whose windows have all closed.
    fn set_aside(&mut self, _before: i64) -> Result<()> {
        Ok(())
    }

    /// Deletes panes, at the latest with the next save.
    fn discard(&mut self, panes: Range<i64>) -> Result<()>;

    /// Comes last. A state must be closed before the run ends, or the next would have to recover it.
    fn close(&mut self) {}
}
