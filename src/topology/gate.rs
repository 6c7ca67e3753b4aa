//! The gate: keeps units back from a node that could not take them back.
//!
//! A unit may fail after its seal has passed, in another branch or process, and is then sent again.
//! So the gate holds each sealed unit until its verdict, and lets units out in the order of their
//! seals. An archive and its members wait as one. Every node seals the members first.

use std::collections::{HashMap, VecDeque};
use std::time::Duration;

use crossbeam_channel::{Receiver, Sender};

use super::{Actor, Context, Input, Msg, Out};
use crate::base::Result;
use crate::spill::BatchSpool;
use crate::tuple::{AckId, Flow, Receipt, Shape, Unit, Units};

/// Keeps a `T` for each unit until its verdict.
pub struct Gate<T> {
    open: HashMap<AckId, Kept<T>>,
    sealed: VecDeque<Kept<T>>,
    /// Those that need no verdict, mostly because they have failed.
    ready: VecDeque<Kept<T>>,
    verdicts: (Sender<()>, Receiver<()>),
}

/// What a gate has kept of a unit and its members.
pub struct Kept<T> {
    pub unit: Unit,
    pub value: T,
    /// In the order of their seals, so the unit's own is last.
    pub receipts: Vec<Receipt>,
}

impl<T> Default for Gate<T> {
    fn default() -> Self {
        let (open, sealed, ready) = Default::default();
        Self { open, sealed, ready, verdicts: crossbeam_channel::bounded(1) }
    }
}

impl<T: Default> Gate<T> {
    fn entry(&mut self, unit: &Unit) -> &mut Kept<T> {
        let unit = unit.whole();
        let new = || Kept { unit: unit.clone(), value: T::default(), receipts: Vec::new() };
        self.open.entry(unit.id()).or_insert_with(new)
    }

    /// What is kept for a unit, or for the archive that it is in.
    pub fn value(&mut self, unit: &Unit) -> &mut T {
        &mut self.entry(unit).value
    }

    /// What is kept for all units.
    pub fn values(&self) -> impl Iterator<Item = &T> {
        self.sealed.iter().chain(self.open.values()).map(|kept| &kept.value)
    }

    /// Takes a unit's seal or abort, and promises that this branch will not fail it.
    pub fn close(&mut self, receipt: Receipt) {
        let Some(mut kept) = self.complete(receipt) else { return };
        if kept.unit.is_failed() {
            return self.ready.push_back(kept);
        }
        kept.receipts.iter_mut().for_each(Receipt::hold);
        let verdicts = self.verdicts.0.clone();
        kept.unit.on_verdict(move |_| verdicts.try_send(()).unwrap_or_default());
        self.sealed.push_back(kept);
    }

    /// Adds a receipt, and gives all that is kept if it was the whole unit's.
    fn complete(&mut self, receipt: Receipt) -> Option<Kept<T>> {
        let id = receipt.unit().id();
        self.entry(&receipt.unit().clone()).receipts.push(receipt);
        self.open.remove(&id)
    }

    /// The next unit that has its verdict. If it has failed, its receipts must be aborted.
    pub fn next(&mut self) -> Option<Kept<T>> {
        let _ = self.verdicts.1.try_recv();
        let is_decided = |kept: &mut Kept<T>| kept.unit.verdict().is_some();
        self.ready.pop_front().or_else(|| self.sealed.pop_front_if(is_decided))
    }

    /// Waits for a message or a verdict, at most for `timeout`.
    pub fn wait(&self, input: &Input, timeout: Duration) {
        input.wait_with(&self.verdicts.1, timeout, true);
    }

    /// For the end of the input: after this, [`Gate::next`] gives every unit.
    pub fn await_verdicts(&mut self) {
        self.sealed.iter().for_each(|kept| kept.unit.await_verdict());
        // Frames that were cut short may abort an archive before its members.
        self.ready.extend(self.open.drain().map(|(_, kept)| kept));
    }
}

/// What a node needs kept back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keep {
    /// It can take back whatever it was given.
    Nothing,
    /// The members of an archive, until its seal. The node may still fail them.
    Members,
    /// Each seal, until the verdict. Data passes at once.
    Seals,
    /// Whole units, until the verdict. They then come one after another, and the node must not
    /// fail them. Of one that is rejected it gets no data.
    Units,
}

/// A gate for messages, whose batches wait in a spool.
pub(super) struct MessageGate {
    keep: Keep,
    gate: Gate<Backlog>,
    /// The unit that is on its way out.
    leaving: Option<(Backlog, std::vec::IntoIter<Receipt>)>,
    is_end_due: bool,
}

#[derive(Default)]
struct Backlog {
    messages: VecDeque<KeptMessage>,
    batches: BatchSpool,
}

enum KeptMessage {
    Open(Unit),
    /// The next batch in the spool.
    Data(Unit),
    /// The next receipt.
    Close,
}

impl MessageGate {
    pub fn new(keep: Keep, input: &Shape) -> Self {
        // A pipe is one unit that may never end, and is never sent again.
        let is_live = input.units == Units::Stream && input.flow != Flow::Finite;
        let keep = if is_live && keep == Keep::Units { Keep::Seals } else { keep };
        Self { keep, gate: Gate::default(), leaving: None, is_end_due: false }
    }

    pub fn keeps_data(&self, unit: &Unit) -> bool {
        self.keep == Keep::Units || (self.keep == Keep::Members && unit.is_member())
    }

    fn keeps_seal(&self, unit: &Unit) -> bool {
        match self.keep {
            Keep::Nothing => false,
            Keep::Members => unit.whole().has_members(),
            Keep::Seals => !unit.is_member(),
            Keep::Units => true,
        }
    }

    /// Keeps a message, or gives it back if it need not wait.
    pub fn pass(&mut self, msg: Msg) -> Result<Option<Msg>> {
        match msg {
            Msg::Open(unit) if unit.is_member() && self.keeps_data(&unit) => {
                self.gate.value(&unit).messages.push_back(KeptMessage::Open(unit.clone()));
            }
            Msg::Data(unit, _) if self.keeps_data(&unit) && unit.is_failed() => {}
            Msg::Data(unit, batch) if self.keeps_data(&unit) => {
                let backlog = self.gate.value(&unit);
                backlog.batches.push(batch)?;
                backlog.messages.push_back(KeptMessage::Data(unit));
            }
            Msg::Seal(receipt) | Msg::Abort(receipt) if self.keeps_seal(receipt.unit()) => {
                self.gate.value(receipt.unit()).messages.push_back(KeptMessage::Close);
                if self.keep == Keep::Members {
                    let whole = self.gate.complete(receipt);
                    self.gate.ready.extend(whole);
                } else {
                    self.gate.close(receipt);
                }
            }
            Msg::End => {
                self.gate.await_verdicts();
                self.is_end_due = true;
            }
            msg => return Ok(Some(msg)),
        }
        Ok(None)
    }

    /// The next message that has waited long enough.
    pub fn next(&mut self) -> Result<Option<Msg>> {
        loop {
            let Some((backlog, receipts)) = &mut self.leaving else {
                let Some(kept) = self.gate.next() else {
                    return Ok(std::mem::take(&mut self.is_end_due).then_some(Msg::End));
                };
                self.leaving = Some((kept.value, kept.receipts.into_iter()));
                continue;
            };
            match backlog.messages.pop_front() {
                Some(KeptMessage::Open(unit)) => return Ok(Some(Msg::Open(unit))),
                Some(KeptMessage::Data(unit)) if unit.is_failed() => {}
                Some(KeptMessage::Data(unit)) => {
                    return Ok(Some(Msg::Data(unit, backlog.batches.pop()?)));
                }
                Some(KeptMessage::Close) => return Ok(receipts.next().map(Msg::close)),
                None => self.leaving = None,
            }
        }
    }

    pub fn awaits_a_verdict(&self) -> bool {
        !self.gate.sealed.is_empty()
    }
}

/// As a node of its own, it goes before an actor.
impl Actor for MessageGate {
    fn run(&mut self, _: &Context, input: &mut Input, out: &mut Out) -> Result<()> {
        loop {
            while let Some(msg) = self.next()? {
                match msg {
                    Msg::End => return Ok(()),
                    msg => out.send(msg)?,
                }
            }
            match input.next(Duration::ZERO)? {
                Some(msg) => self.pass(msg)?.map_or(Ok(()), |msg| out.send(msg))?,
                None => {
                    out.flush()?;
                    self.gate.wait(input, Duration::from_secs(3600));
                }
            }
        }
    }
}
