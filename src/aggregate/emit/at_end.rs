//! One result, when the input ends. On a cluster, each process does its role's part of that.

use super::barrier::Policy;
use super::results::Results;
use super::total::Total;
use crate::aggregate::shuffle::{self, ClusterRole};
use crate::aggregate::subtotal::Subtotal;
use crate::aggregate::tables::write_sorted;
use crate::base::{Fault, Result};
use crate::spill::MergedRuns;
use crate::topology::Context;
use crate::tuple::{Receipt, TOTAL, Unit};

pub struct AtEnd {
    total: Total,
    role: Option<ClusterRole>,
}

impl AtEnd {
    pub fn new(total: Total, role: Option<ClusterRole>) -> Self {
        Self { total, role }
    }
}

impl Policy for AtEnd {
    type Input = Subtotal;

    fn check(&self, _: &Context, _: &Unit, input: &Subtotal) -> Result<(), Fault> {
        self.total.check(input)
    }

    fn add(&mut self, _: &Unit, input: Subtotal, receipts: Vec<Receipt>) -> Result<(), Fault> {
        self.total.add(input, receipts)?;
        self.total.figures.parts.values().take(1).for_each(|(_, part)| part.take_loose_rows());
        Ok(())
    }

    fn end(&mut self, results: &mut Results) -> Result<()> {
        let total = &mut self.total;
        let figures = std::mem::take(&mut total.figures);
        match &self.role {
            None if total.has_input => total.send_total(results, figures)?,
            None => {}
            Some(ClusterRole::Scatter { to, buckets }) => {
                shuffle::scatter(&total.spec, figures, total.has_input, to, *buckets)?;
            }
            Some(ClusterRole::Reduce { from, to }) => shuffle::reduce(&total.spec, from, to)?,
            Some(ClusterRole::Merge { from }) => {
                let (preface, runs) = shuffle::open_all(from)?;
                if preface.has_input {
                    total.send(results, (TOTAL, preface.heading), Vec::new(), |writer| {
                        write_sorted(&total.spec.groups, MergedRuns::new(runs)?, writer)
                    })?;
                }
            }
        }
        total.take_receipts().into_iter().for_each(Receipt::ack);
        Ok(())
    }
}
