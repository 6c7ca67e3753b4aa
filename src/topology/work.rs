//! The kinds of node, and the trait by which the engine knows each.

use super::{Context, Feed, Input, Out};
use crate::base::{Fault, Result};
use crate::tuple::{Batch, Unit};

/// Where a task puts the batches that it makes for the unit in hand.
pub type Emit<'a> = dyn FnMut(Batch) -> Result<()> + 'a;

/// One instance of a stage that turns batches into batches.
///
/// A unit's batches may be spread over a stage's tasks. Exactly one of them then gets the `seal` or
/// the `abort`, after all have finished with the unit's data.
pub trait Task: Send {
    fn data(&mut self, unit: &Unit, batch: Batch, emit: &mut Emit) -> Result<(), Fault>;

    fn seal(&mut self, _unit: &Unit, _emit: &mut Emit) -> Result<(), Fault> {
        Ok(())
    }

    fn abort(&mut self, _unit: &Unit) {}
}

/// A node with a thread of its own, for work that keeps time, makes units or answers for them.
pub trait Actor: Send {
    /// Runs before any source starts, so what fails here has taken no input.
    fn start(&mut self, _cx: &Context) -> Result<()> {
        Ok(())
    }

    /// Works until it has read `End`. The engine passes the end on, once the units that the actor
    /// has opened have their verdicts.
    fn run(&mut self, cx: &Context, input: &mut Input, out: &mut Out) -> Result<()>;

    /// Runs after the end has been passed on. Only now may it wait for its units to be acked, since
    /// a later total acks nothing before the end.
    fn finish(&mut self) -> Result<()> {
        Ok(())
    }
}

/// A node with a thread of its own and no input, which opens units and hears their answers.
pub trait Source: Send {
    /// Runs once the whole graph is checked, before any actor starts.
    fn start(&mut self, _cx: &Context) -> Result<()> {
        Ok(())
    }

    /// Sends units and hears their answers. It calls [`Feed::end`] when it has no more.
    fn run(&mut self, cx: &Context, feed: &mut Feed) -> Result<()>;
}

/// What a node does, and so how it is run.
pub enum Work {
    Source(Box<dyn Source>),
    /// One task that sees every batch in order, on the thread of the node before it.
    Ordered(Box<dyn Task>),
    /// Makes as many tasks as the stage is given.
    Parallel(Box<dyn Fn() -> Box<dyn Task>>),
    Actor(Box<dyn Actor>),
}

impl Work {
    /// Parallel work in which each task is a clone of `task`.
    pub fn parallel(task: impl Task + Clone + 'static) -> Self {
        Self::Parallel(Box::new(move || Box::new(task.clone())))
    }

    /// Work for one task that sees every batch in order, on the thread of the node before it.
    pub fn ordered(task: impl Task + 'static) -> Self {
        Self::Ordered(Box::new(task))
    }

    /// Work with a thread of its own, for a node that keeps time, makes units or answers for them.
    pub fn actor(actor: impl Actor + 'static) -> Self {
        Self::Actor(Box::new(actor))
    }
}
