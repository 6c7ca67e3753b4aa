//! The figures of all admitted units, where no state keeps them. A unit's receipt travels with the
//! first result that includes it.

use std::sync::Arc;

use super::barrier::Contribution;
use super::results::Results;
use crate::aggregate::heading::Heading;
use crate::aggregate::spec::AggregateSpec;
use crate::aggregate::subtotal::{RowWriter, Subtotal};
use crate::base::{Cause, Fault, Result};
use crate::tuple::{Receipt, TOTAL, Unit};

impl Contribution for Subtotal {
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
}

impl Total {
    pub fn new(spec: Arc<AggregateSpec>, default_heading: Option<Heading>) -> Self {
        let (figures, receipts) = Default::default();
        Self { spec, figures, has_input: false, default_heading, receipts }
    }

    pub(super) fn check(&self, input: &Subtotal) -> Result<(), Fault> {
        Ok(self.figures.admit(input.heading.as_ref())?)
    }

    pub(super) fn add(&mut self, input: Subtotal, receipts: Vec<Receipt>) -> Result<(), Fault> {
        self.has_input |= !receipts.is_empty();
        self.receipts.extend(receipts);
        self.figures.merge(input)?;
        Ok(self.spec.groups.check_memory()?)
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
