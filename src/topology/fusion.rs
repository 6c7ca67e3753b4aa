//! Fusion: tasks that hand batches to one another by plain calls.

use std::sync::Arc;

use super::out::Inlet;
use super::{Meter, Msg, Out, Task};
use crate::base::{Cause, Fault, Result, catch_panic};
use crate::tuple::{Batch, Unit};

/// A task, with what the engine keeps about it.
pub(super) struct FusedTask {
    pub task: Box<dyn Task>,
    pub stage: String,
    pub meter: Arc<Meter>,
    /// How many tasks get each tuple that it emits.
    pub deliveries: u64,
}

type Onward<'a> = dyn FnMut(Msg) -> Result<()> + 'a;

/// Takes a message through `steps`, and gives all that comes out of the last one to `onward`.
pub(super) fn drive(steps: &mut [FusedTask], msg: Msg, onward: &mut Onward) -> Result<()> {
    let Some((step, rest)) = steps.split_first_mut() else { return onward(msg) };
    let FusedTask { task, stage, meter, deliveries } = step;
    let mut emit = |unit: &Unit, batch: Batch| {
        meter.emit(batch.tuples(), *deliveries);
        drive(rest, Msg::Data(unit.clone(), batch), onward)
    };
    let blame = |unit: &Unit, outcome: Result<(), Fault>| match outcome {
        Ok(()) => Ok(()),
        Err(Fault::Unit(cause)) => {
            unit.fail(cause.by(stage));
            Ok(())
        }
        Err(Fault::Run(error)) => Err(error),
    };
    match msg {
        Msg::Data(unit, mut batch) => {
            if let Batch::Rows(rows) = &mut batch {
                rows.hop = Default::default();
            }
            let tuples = batch.tuples();
            meter.receive(tuples);
            let outcome = guarded(|| task.data(&unit, batch, &mut |batch| emit(&unit, batch)));
            if outcome.is_ok() {
                meter.ack(tuples)
            } else {
                meter.fail(tuples)
            }
            blame(&unit, outcome)
        }
        Msg::Seal(receipt) | Msg::Abort(receipt) => {
            let unit = receipt.unit();
            // An archive has no result but those of its members.
            if !unit.is_failed() && !unit.has_members() {
                blame(unit, guarded(|| task.seal(unit, &mut |batch| emit(unit, batch))))?;
            }
            if unit.is_failed() {
                task.abort(unit);
            }
            drive(rest, Msg::close(receipt), onward)
        }
        Msg::Open(_) | Msg::End => drive(rest, msg, onward),
    }
}

/// A panic fails the unit in hand. What a task keeps for that unit goes with its abort.
fn guarded(work: impl FnOnce() -> Result<(), Fault>) -> Result<(), Fault> {
    catch_panic(work).unwrap_or_else(|bug| Err(Cause::bad(bug).into()))
}

/// An ordered task, run by whoever sends to it.
pub(super) struct Call {
    pub step: FusedTask,
    pub out: Out,
}

impl Inlet for Call {
    fn send(&mut self, msg: Msg) -> Result<()> {
        drive(std::slice::from_mut(&mut self.step), msg, &mut |msg| self.out.send(msg))
    }

    fn flush(&mut self) -> Result<()> {
        self.out.flush()
    }
}
