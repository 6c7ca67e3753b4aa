//! The panes of a state. They are read from it when a window is written, and not kept in memory.

use std::ops::Range;
use std::sync::Arc;

use super::state::State;
use crate::aggregate::panes::{EarlierWindows, PaneChanged, PaneStore};
use crate::aggregate::spec::AggregateSpec;
use crate::aggregate::subtotal::{Scope, Subtotal};
use crate::aggregate::tables::Part;
use crate::aggregate::time::WindowBook;
use crate::base::{Fault, Result};
use crate::topology::Context;
use crate::tuple::{Receipt, Unit};

pub struct SavedPanes {
    spec: Arc<AggregateSpec>,
    state: State,
    unsaved: Subtotal,
    discarded: Vec<Range<i64>>,
}

impl SavedPanes {
    pub fn new(spec: Arc<AggregateSpec>, state: State) -> Self {
        Self { spec, state, unsaved: Subtotal::default(), discarded: Vec::new() }
    }
}

impl PaneStore for SavedPanes {
    fn is_durable(&self) -> bool {
        true
    }

    fn open(&mut self, _: &mut PaneChanged) -> Result<EarlierWindows> {
        self.state.open(&self.spec)
    }

    fn check(&self, cx: &Context, unit: &Unit, _: &Subtotal) -> Result<(), Fault> {
        self.state.check(cx, unit)
    }

    fn includes(&self, unit: &Unit) -> Result<bool> {
        self.state.includes(unit)
    }

    fn add(
        &mut self,
        receipts: &[Receipt],
        input: Subtotal,
        changed: &mut PaneChanged,
    ) -> Result<(), Fault> {
        if !self.state.record_all(receipts)? {
            return Ok(());
        }
        self.unsaved.heading = self.unsaved.heading.take().or_else(|| input.heading.clone());
        for entry in input.into_parts()? {
            if let (Scope::Pane(pane), part) = entry? {
                changed(pane);
                self.unsaved.absorb(Scope::Pane(pane), 0, part)?;
            }
        }
        Ok(())
    }

    fn save(&mut self, book: &WindowBook) -> Result<()> {
        let windows = Some((book, std::mem::take(&mut self.discarded)));
        self.state.save(&self.spec, std::mem::take(&mut self.unsaved), windows)
    }

    fn first_pane(&mut self, from: i64) -> Result<Option<i64>> {
        self.state.first_pane(from)
    }

    fn read(&mut self, pane: i64) -> Result<Part> {
        self.state
            .read(&self.spec, Scope::Pane(pane))
            .map(|part| part.unwrap_or_else(|| Part::new(self.spec.groups.clone())))
    }

    fn discard(&mut self, panes: Range<i64>) -> Result<()> {
        self.discarded.push(panes);
        Ok(())
    }

    fn close(&mut self) {
        self.state.close();
    }
}
