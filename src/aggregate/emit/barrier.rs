//! The one node through which units enter a total.
//!
//! A unit is admitted only once every branch of the topology has accepted it, since one that fails
//! elsewhere is replayed. Until then it is parked.

use std::collections::{BTreeMap, HashMap};
use std::time::Duration;

use crossbeam_channel::{Receiver, Sender};

use super::results::Results;
use crate::base::{Cause, Error, Fault, Result};
use crate::topology::{Actor, Context, Input, Msg, Out};
use crate::tuple::{AckId, Receipt, Unit};

/// What a unit adds to a total. The node before the barrier sends it as a private batch.
pub trait Contribution: Default + Send + Sync + 'static {
    /// Whether it has had rows, and so has columns that later ones must agree with.
    fn has_columns(&self) -> bool;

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

    /// The last chance to fail a unit. After this the barrier promises to take it.
    fn check(&self, cx: &Context, unit: &Unit, input: &Self::Input) -> Result<(), Fault>;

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
    open: HashMap<AckId, P::Input>,
    /// Sealed here, and waiting for a verdict. An archive and its members wait as one.
    parked: BTreeMap<AckId, (P::Input, Vec<Receipt>)>,
    /// The parked units whose verdicts have come.
    decided: (Sender<AckId>, Receiver<AckId>),
}

impl<P: Policy> Barrier<P> {
    pub fn new(policy: P, admits_early: bool) -> Self {
        let decided = crossbeam_channel::unbounded();
        Self { policy, admits_early, open: HashMap::new(), parked: BTreeMap::new(), decided }
    }

    fn take(&mut self, cx: &Context, msg: Msg) -> Result<()> {
        match msg {
            Msg::Data(unit, _) if unit.is_failed() => {}
            Msg::Data(unit, batch) if self.admits_early => {
                blame(cx, &unit, self.policy.add(&unit, batch.into_private()?, Vec::new()))?;
            }
            Msg::Data(unit, batch) => drop(self.open.insert(unit.id(), batch.into_private()?)),
            Msg::Seal(receipt) | Msg::Abort(receipt) => self.park(cx, receipt)?,
            Msg::Open(_) | Msg::End => {}
        }
        Ok(())
    }

    fn park(&mut self, cx: &Context, mut receipt: Receipt) -> Result<()> {
        let unit = receipt.unit().clone();
        let input = self.open.remove(&unit.id()).unwrap_or_default();
        if !unit.is_failed() {
            let promised = self.parked.values().find(|(parked, _)| parked.has_columns());
            let fits = promised.map_or(Ok(()), |(promised, _)| promised.admit(&input));
            blame(cx, &unit, self.policy.check(cx, &unit, &input).and(fits.map_err(Fault::Unit)))?;
        }
        if unit.is_failed() {
            receipt.abort();
            return Ok(());
        }
        let id = unit.whole().id();
        let (parked, receipts) = self.parked.entry(id).or_default();
        blame(cx, &unit, parked.merge(input))?;
        if receipts.is_empty() {
            let decided = self.decided.0.clone();
            unit.on_verdict(move |_| decided.send(id).unwrap_or_default());
        }
        receipt.hold();
        receipts.push(receipt);
        Ok(())
    }

    fn release(&mut self, id: AckId) -> Result<()> {
        let Some((input, receipts)) = self.parked.remove(&id) else { return Ok(()) };
        let Some(unit) = receipts.last().map(|receipt| receipt.unit().clone()) else {
            return Ok(());
        };
        if unit.is_failed() {
            receipts.into_iter().for_each(Receipt::abort);
            return Ok(());
        }
        self.policy.add(&unit, input, receipts).map_err(|fault| match fault {
            Fault::Unit(cause) => Error::stopped(unit.describe(&cause)),
            Fault::Run(error) => error,
        })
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
        let results = &mut Results { cx, out };
        loop {
            while let Ok(id) = self.decided.1.try_recv() {
                self.release(id)?;
            }
            let next = input.next(Duration::ZERO)?;
            let wait = self.policy.work(results, next.is_none())?;
            results.out.flush()?;
            match next {
                Some(Msg::End) => break,
                Some(msg) => self.take(cx, msg)?,
                None => input.wait_with(&self.decided.1, wait, true),
            }
        }
        while !self.parked.is_empty() {
            self.release(self.decided.1.recv().map_err(|_| Error::Closed)?)?;
        }
        self.policy.end(results)
    }

    fn finish(&mut self) -> Result<()> {
        self.policy.finish()
    }
}
