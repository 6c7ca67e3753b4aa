//! The figures of all admitted units, and the receipts that wait for them to be safe.
//!
//! With a state, a receipt is acked when its unit is saved. Otherwise it travels with the last
//! result that includes the unit.

use std::sync::Arc;
use std::time::Duration;

use super::barrier::Contribution;
use super::results::Results;
use crate::aggregate::heading::Heading;
use crate::aggregate::spec::AggregateSpec;
use crate::aggregate::store::State;
use crate::aggregate::subtotal::{RowWriter, Scope, Subtotal};
use crate::base::{Cause, Fault, Result};
use crate::topology::Context;
use crate::tuple::{Receipt, TOTAL, Unit};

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
    receipts: Vec<Receipt>,
    /// The state, and what has been added since it was saved.
    state: Option<(State, Subtotal)>,
}

/// The longest that saving is put off while input keeps coming.
pub(super) const TICK: Duration = Duration::from_millis(200);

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
            receipts: Vec::new(),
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

    /// Reads the state, if there is one.
    pub(super) fn load(&mut self) -> Result<()> {
        let Some((state, _)) = &mut self.state else { return Ok(()) };
        self.figures.heading = state.open(&self.spec)?.heading;
        self.figures
            .parts
            .extend(state.read(&self.spec, Scope::Whole)?.map(|part| (Scope::Whole, (0, part))));
        self.spec.groups.check_memory()
    }

    /// Closes the state. It must be before the run ends, or the next would have to recover it.
    pub(super) fn close(&mut self) {
        self.state = None;
    }

    pub(super) fn check(&self, cx: &Context, unit: &Unit, input: &Subtotal) -> Result<(), Fault> {
        self.figures.admit(input.heading.as_ref())?;
        self.state.iter().try_for_each(|(state, _)| state.check(cx, unit))
    }

    /// Keeps a unit's receipts, and says whether it is new. If so, [`Total::add`] must follow.
    pub(super) fn admit(&mut self, _: &Subtotal, receipts: Vec<Receipt>) -> Result<bool> {
        let is_new =
            self.state.as_mut().map_or(Ok(true), |(state, _)| state.record_all(&receipts))?;
        self.has_input |= !receipts.is_empty();
        self.receipts.extend(receipts);
        Ok(is_new)
    }

    pub(super) fn add(&mut self, input: Subtotal) -> Result<(), Fault> {
        self.figures.admit(input.heading.as_ref())?;
        if let Some((_, unsaved)) = &mut self.state {
            unsaved.merge(input.copy())?;
        }
        self.figures.merge(input)?;
        Ok(self.spec.groups.check_memory()?)
    }

    /// With a state, saves what has changed and acks the units that changed it.
    pub(super) fn save(&mut self) -> Result<()> {
        if let Some((state, unsaved)) = &mut self.state
            && !self.receipts.is_empty()
        {
            state.save(&self.spec, std::mem::take(unsaved), None)?;
            self.take_receipts().into_iter().for_each(Receipt::ack);
        }
        Ok(())
    }

    pub(super) fn take_receipts(&mut self) -> Vec<Receipt> {
        std::mem::take(&mut self.receipts)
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
