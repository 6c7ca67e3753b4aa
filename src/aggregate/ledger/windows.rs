//! A state as the place where the figures of windows wait.

use std::ops::Range;
use std::sync::Arc;

use super::state::{State, StatePlan};
use crate::aggregate::heading::Heading;
use crate::aggregate::panes::{EarlierWindows, PaneChanged, PaneStore};
use crate::aggregate::subtotal::Subtotal;
use crate::aggregate::tables::{GroupSpec, Part};
use crate::aggregate::time::WindowBook;
use crate::base::{Error, Fault, Result};
use crate::topology::Context;
use crate::tuple::Unit;

/// The name of the note that holds the [`WindowBook`].
const BOOK: &str = "windows";

pub struct SavedPanes {
    groups: Arc<GroupSpec>,
    plan: Option<StatePlan>,
    state: Option<State>,
}

impl SavedPanes {
    pub fn new(groups: Arc<GroupSpec>, plan: StatePlan) -> Self {
        Self { groups, plan: Some(plan), state: None }
    }

    fn state(&mut self) -> Result<&mut State> {
        self.state.as_mut().ok_or(Error::Closed)
    }
}

impl PaneStore for SavedPanes {
    fn is_durable(&self) -> bool {
        true
    }

    fn open(&mut self, changed: &mut PaneChanged) -> Result<EarlierWindows> {
        self.state = self.plan.take().map(|plan| plan.open(&self.groups, false)).transpose()?;
        let state = self.state()?;
        state.notes.taken_from.iter().copied().for_each(changed);
        let mut book: WindowBook = state.store.rows.note(BOOK)?.unwrap_or_default();
        // Each run of a mirror gives what a recount would, so no window stays closed.
        book.open_from.take_if(|_| state.mirrored_files().is_some());
        Ok(EarlierWindows { book, readers: state.readers(), gone_until: state.notes.gone_until })
    }

    fn heading(&self) -> Option<Heading> {
        self.state.as_ref()?.heading()
    }

    fn check(&mut self, cx: &Context, unit: &Unit, input: &Subtotal) -> Result<(), Fault> {
        self.state()?.check(cx, unit, input)
    }

    fn includes(&self, unit: &Unit) -> Result<bool> {
        self.state.as_ref().map_or(Ok(false), |state| state.includes(unit))
    }

    fn add(
        &mut self,
        unit: &Unit,
        input: Subtotal,
        changed: &mut PaneChanged,
    ) -> Result<(), Fault> {
        self.state()?.add(unit, input, changed)
    }

    fn review(&mut self, has_ended: bool, changed: &mut PaneChanged) -> Result<bool> {
        let state = self.state()?;
        state.review(has_ended, changed).map(|()| state.has_changes())
    }

    fn save(&mut self, book: &WindowBook) -> Result<()> {
        let state = self.state()?;
        if book.unwritten.is_empty() && !book.has_stale_reports {
            state.notes.taken_from.clear();
        }
        state.store.rows.set_note(BOOK, book)?;
        state.commit()
    }

    fn first_pane(&mut self, from: i64) -> Result<Option<i64>> {
        let state = self.state()?;
        let emptied = state.notes.taken_from.range(from..).next().copied();
        Ok(state.store.next_pane(from)?.into_iter().chain(emptied).min())
    }

    fn read(&mut self, pane: i64) -> Result<Part> {
        self.state()?.store.load(pane)
    }

    fn discard(&mut self, panes: Range<i64>) -> Result<()> {
        self.state()?.store.forget(panes)
    }

    fn close(&mut self) {
        self.state = None;
    }
}
