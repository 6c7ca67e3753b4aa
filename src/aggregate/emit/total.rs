//! The figures of all admitted units, and the receipts that wait for them to be safe.
//!
//! With a state, a receipt is acked when its unit is saved. Otherwise it travels with the last
//! result that includes the unit.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use super::barrier::Contribution;
use super::results::Results;
use crate::aggregate::heading::Heading;
use crate::aggregate::spec::AggregateSpec;
use crate::aggregate::store::{ClosedWindows, Inclusion, State};
use crate::aggregate::subtotal::{RowWriter, Scope, Subtotal};
use crate::base::{Cause, Fault, Remedy, Result};
use crate::topology::Context;
use crate::tuple::{Identity, Receipt, TOTAL, Unit};

impl Contribution for Subtotal {
    fn has_columns(&self) -> bool {
        self.heading.is_some()
    }

    fn admit(&self, other: &Self) -> Result<(), Cause> {
        self.admit(other.heading.as_ref())
    }

    fn merge(&mut self, other: Self) -> Result<(), Fault> {
        self.merge(other)
    }
}

/// What the policies of `count` and `summarize` have in common.
pub struct Total {
    pub(super) spec: Arc<AggregateSpec>,
    pub(super) figures: Subtotal,
    /// Whether any unit has been admitted. Without one there is no result, not even an empty one.
    pub(super) has_input: bool,
    default_heading: Option<Heading>,
    /// By the last pane that each unit has rows in.
    receipts: BTreeMap<i64, Vec<Receipt>>,
    /// The state, and what has been added since it was saved.
    state: Option<(State, Subtotal)>,
}

/// The longest that saving and closing windows are put off while input keeps coming.
pub(super) const TICK: Duration = Duration::from_millis(200);

/// Stands for the last pane of a unit that has rows in none.
pub(super) const NO_PANE: i64 = i64::MIN;

impl Total {
    pub fn new(
        spec: Arc<AggregateSpec>,
        default_heading: Option<Heading>,
        state: Option<State>,
    ) -> Self {
        Self {
            spec,
            figures: Subtotal::default(),
            has_input: false,
            default_heading,
            receipts: BTreeMap::new(),
            state: state.map(|state| (state, Subtotal::default())),
        }
    }

    pub(super) fn has_state(&self) -> bool {
        self.state.is_some()
    }

    /// Whether standard input failed half way, so that what it had added is no result.
    pub(super) fn is_cut_short(&self) -> bool {
        !self.has_input && !self.has_state()
    }

    /// Reads the state, if there is one, and says how far its windows have closed.
    pub(super) fn load(&mut self) -> Result<Option<i64>> {
        let Some((state, _)) = &mut self.state else { return Ok(None) };
        let closed;
        (self.figures, closed) = state.load(&self.spec)?;
        self.spec.groups.check_memory().map(|()| closed)
    }

    /// Closes the state. It must be before the run ends, or the next would have to recover it.
    pub(super) fn close(&mut self) {
        self.state = None;
    }

    pub(super) fn check(&self, cx: &Context, unit: &Unit, input: &Subtotal) -> Result<(), Fault> {
        self.figures.admit(input.heading.as_ref())?;
        let Some((state, _)) = &self.state else { return Ok(()) };
        match (state.inclusion(unit)?, &unit.label().identity) {
            (Inclusion::Overlaps(offset), _) => {
                return Err(
                    Cause::new(Remedy::Cut(offset), "part of it is in the saved totals").into()
                );
            }
            (Inclusion::Included, Some(Identity::File(_))) if !unit.is_member() => {
                cx.run.note(format_args!(
                    "{}: {}: it is in the saved totals already, and is not added again",
                    cx.stage_name(),
                    unit.locate(None)
                ))
            }
            _ => {}
        }
        Ok(())
    }

    /// Keeps a unit's receipts, and says whether it is new. If so, [`Total::add`] must follow.
    pub(super) fn admit(&mut self, input: &Subtotal, receipts: Vec<Receipt>) -> Result<bool> {
        let mut is_new = true;
        if let Some((state, _)) = &mut self.state {
            for receipt in &receipts {
                is_new &= state.record(receipt.unit())?;
            }
        }
        if !receipts.is_empty() {
            let last_pane = match input.parts.keys().next_back() {
                Some(Scope::Pane(pane)) => *pane,
                _ => NO_PANE,
            };
            self.has_input = true;
            self.receipts.entry(last_pane).or_default().extend(receipts);
        }
        Ok(is_new)
    }

    pub(super) fn add(&mut self, input: Subtotal) -> Result<(), Fault> {
        self.figures.admit(input.heading.as_ref())?;
        if let Some((_, unsaved)) = &mut self.state {
            unsaved.merge(input.copy())?;
        }
        self.figures.merge(Subtotal { hold: None, ..input })?;
        Ok(self.spec.groups.check_memory()?)
    }

    /// With a state, saves what has changed and acks the units that changed it.
    pub(super) fn save(&mut self, forget: Option<ClosedWindows>) -> Result<()> {
        if let Some((state, unsaved)) = &mut self.state
            && (!self.receipts.is_empty() || forget.is_some())
        {
            state.save(&self.spec, &mut self.figures, std::mem::take(unsaved), forget)?;
            self.take_receipts().into_iter().for_each(Receipt::ack);
        }
        Ok(())
    }

    pub(super) fn take_receipts(&mut self) -> Vec<Receipt> {
        self.take_receipts_before(i64::MAX)
    }

    /// The receipts of the units that have no rows from `pane` on.
    pub(super) fn take_receipts_before(&mut self, pane: i64) -> Vec<Receipt> {
        let mut taken = Vec::new();
        while let Some(first) = self.receipts.first_entry().filter(|first| *first.key() < pane) {
            taken.extend(first.remove());
        }
        taken
    }

    /// Sends a result under `heading`, or else under the one that the options give.
    pub(super) fn send(
        &self,
        results: &mut Results,
        (name, heading): (&str, Option<Heading>),
        receipts: Vec<Receipt>,
        write: impl FnOnce(&mut RowWriter) -> Result<(), Fault>,
    ) -> Result<Unit> {
        let heading = heading.or_else(|| self.default_heading.clone());
        results.send(name, receipts, |emit| RowWriter::emit(&self.spec, heading, emit, write))
    }

    /// Sends figures as the total, with every receipt that is waiting.
    pub(super) fn send_total(
        &mut self,
        results: &mut Results,
        mut figures: Subtotal,
    ) -> Result<()> {
        let (heading, receipts) = (figures.heading.take(), self.take_receipts());
        self.send(results, (TOTAL, heading), receipts, |writer| figures.write(writer)).map(drop)
    }
}
