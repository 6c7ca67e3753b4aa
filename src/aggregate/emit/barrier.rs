//! The one node through which units enter a total.
//!
//! A unit is admitted only once every branch of the topology has accepted it, since one that fails
//! elsewhere is replayed. Until then the gate keeps it.

use std::time::Duration;

use super::results::Results;
use crate::base::{Cause, Error, Fault, Result};
use crate::sys::files::Readers;
use crate::topology::{Actor, Context, Gate, Input, Kept, Msg, Out};
use crate::tuple::{PerUnit, Receipt, Unit};

/// What a unit adds to a total. The node before the barrier sends it as a private batch.
pub trait Contribution: Default + Send + Sync + 'static {
    /// Checks that `other` can be merged with it.
    fn admit(&self, other: &Self) -> Result<(), Cause>;

    fn merge(&mut self, other: Self) -> Result<(), Fault>;
}

/// Keeps a total, and decides when it is emitted and when its units are acked.
pub trait Policy: Send {
    type Input: Contribution;

    /// Runs before any source starts.
    fn start(&mut self) -> Result<()> {
        Ok(())
    }

    /// Who may read all that it has from earlier runs.
    fn readers(&self) -> Readers {
        Readers::Everyone
    }

    /// Checks a unit, or one member of an archive.
    fn check(&self, _cx: &Context, _unit: &Unit, _input: &Self::Input) -> Result<(), Fault> {
        Ok(())
    }

    /// The last chance to fail a unit, which comes with all its members. After this the barrier
    /// promises to take it.
    fn decide(&mut self, _cx: &Context, _unit: &Unit, _input: &Self::Input) -> Result<(), Fault> {
        Ok(())
    }

    /// Adds an accepted unit. With no receipts, it adds some of one that has yet to end.
    fn add(&mut self, unit: &Unit, input: Self::Input, receipts: Vec<Receipt>)
    -> Result<(), Fault>;

    /// Does what is due, and says how long it can wait. It `is_idle` if no input is waiting.
    fn work(&mut self, _results: &mut Results, _is_idle: bool) -> Result<Duration> {
        Ok(Duration::from_secs(3600))
    }

    fn end(&mut self, results: &mut Results) -> Result<()>;

    /// Runs after the end has been passed on, when results can be waited for.
    fn finish(&mut self) -> Result<()> {
        Ok(())
    }
}

pub struct Barrier<P: Policy> {
    policy: P,
    /// Whether batches go to the policy as they come.
    admits_early: bool,
    open: PerUnit<P::Input>,
    gate: Gate<P::Input>,
}

impl<P: Policy> Barrier<P> {
    pub fn new(policy: P, admits_early: bool) -> Self {
        Self { policy, admits_early, open: PerUnit::default(), gate: Gate::default() }
    }

    fn take(&mut self, cx: &Context, msg: Msg) -> Result<()> {
        match msg {
            Msg::Data(unit, _) if unit.is_failed() => {}
            Msg::Data(unit, batch) if self.admits_early => {
                blame(cx, &unit, self.policy.add(&unit, batch.into_private()?, Vec::new()))?;
            }
            Msg::Data(unit, batch) => self.open.set(&unit, batch.into_private()?),
            Msg::Seal(receipt) | Msg::Abort(receipt) => self.close(cx, receipt)?,
            Msg::Open(_) | Msg::End => {}
        }
        Ok(())
    }

    fn close(&mut self, cx: &Context, receipt: Receipt) -> Result<()> {
        let unit = receipt.unit();
        let input = self.open.take(unit).unwrap_or_default();
        if let Some(problem) = unit.facts().overlap {
            unit.fail(Cause::bad(problem).by(cx.stage_name()));
        }
        if !unit.is_failed() {
            let fits = self.gate.values().try_for_each(|promised| promised.admit(&input));
            blame(cx, unit, self.policy.check(cx, unit, &input).and(fits.map_err(Fault::Unit)))?;
        }
        if !unit.is_failed() {
            blame(cx, unit, self.gate.value(unit).merge(input))?;
        }
        if !unit.is_failed() && !unit.is_member() {
            blame(cx, unit, self.policy.decide(cx, unit, self.gate.value(unit)))?;
        }
        self.gate.close(receipt);
        Ok(())
    }

    /// Adds the units that have been accepted.
    fn admit(&mut self, results: &mut Results) -> Result<()> {
        while let Some(Kept { unit, value, receipts }) = self.gate.next() {
            if unit.is_failed() {
                receipts.into_iter().for_each(Receipt::abort);
                continue;
            }
            results.readers = results.readers.and(unit.readers());
            self.policy.add(&unit, value, receipts).map_err(|fault| match fault {
                Fault::Unit(cause) => Error::stopped(unit.describe(&cause)),
                Fault::Run(error) => error,
            })?;
        }
        Ok(())
    }
}

fn blame(cx: &Context, unit: &Unit, outcome: Result<(), Fault>) -> Result<()> {
    match outcome {
        Ok(()) => {}
        Err(Fault::Unit(cause)) => unit.fail(cause.by(cx.stage_name())),
        Err(Fault::Run(error)) => return Err(error),
    }
    Ok(())
}

impl<P: Policy> Actor for Barrier<P> {
    fn start(&mut self, _: &Context) -> Result<()> {
        self.policy.start()
    }

    fn run(&mut self, cx: &Context, input: &mut Input, out: &mut Out) -> Result<()> {
        let results = &mut Results { cx, out, readers: self.policy.readers() };
        loop {
            self.admit(results)?;
            let next = input.next(Duration::ZERO)?;
            let wait = self.policy.work(results, next.is_none())?;
            results.out.flush()?;
            match next {
                Some(Msg::End) => break,
                Some(msg) => self.take(cx, msg)?,
                None => self.gate.wait(input, wait),
            }
        }
        self.gate.await_verdicts();
        self.admit(results)?;
        self.policy.end(results)
    }

    fn finish(&mut self) -> Result<()> {
        self.policy.finish()
    }
}
