//! Sinks: the nodes that write results and answer for them.

use std::time::Duration;

use super::gate::MessageGate;
use super::{Actor, Context, Input, Keep, Msg, Out};
use crate::base::{Cause, Result};
use crate::tuple::{Batch, Shape};

/// The last node of a branch. It acks each receipt once that unit's result is safe.
pub trait Sink: Send {
    /// What the gate before it keeps back. The default suits a sink that can take nothing back.
    fn keeps(&self) -> Keep {
        Keep::Units
    }

    /// Sees a batch that the gate is about to keep: the last chance to fail its unit.
    fn check(&mut self, _batch: &Batch) -> Result<(), Cause> {
        Ok(())
    }

    /// Runs before any source starts, so what fails here has taken no input.
    fn start(&mut self, _cx: &Context) -> Result<()> {
        Ok(())
    }

    /// Takes the next message. By the time it returns from `End`, every receipt is answered.
    fn write(&mut self, cx: &Context, msg: Msg) -> Result<()>;

    /// Called when no message is waiting: the time to flush and ack. It gives the longest time
    /// until it should be called again.
    fn idle(&mut self, cx: &Context) -> Result<Duration>;
}

/// A sink behind the gate that it asks for.
pub struct Gated<S: ?Sized> {
    gate: MessageGate,
    pub sink: Box<S>,
}

impl<S: Sink + ?Sized> Gated<S> {
    /// How often an idle sink looks for a verdict that it is waiting for.
    const GLANCE: Duration = Duration::from_millis(2);

    /// Puts before `sink` a gate that keeps back what the sink asks it to.
    pub fn new(sink: Box<S>, input: &Shape) -> Self {
        Self { gate: MessageGate::new(sink.keeps(), input), sink }
    }

    fn write_released(&mut self, cx: &Context) -> Result<()> {
        while let Some(msg) = self.gate.next()? {
            self.sink.write(cx, msg)?;
        }
        Ok(())
    }
}

impl<S: Sink + ?Sized> Sink for Gated<S> {
    fn start(&mut self, cx: &Context) -> Result<()> {
        self.sink.start(cx)
    }

    fn write(&mut self, cx: &Context, msg: Msg) -> Result<()> {
        if let Msg::Data(unit, batch) = &msg
            && self.gate.keeps_data(unit)
            && let Err(cause) = self.sink.check(batch)
        {
            unit.fail(cause.by(cx.stage_name()));
        }
        self.gate.pass(msg)?.map_or(Ok(()), |msg| self.sink.write(cx, msg))?;
        self.write_released(cx)
    }

    fn idle(&mut self, cx: &Context) -> Result<Duration> {
        self.write_released(cx)?;
        let pause = self.sink.idle(cx)?;
        Ok(if self.gate.awaits_a_verdict() { pause.min(Self::GLANCE) } else { pause })
    }
}

/// Runs a sink on a thread of its own.
pub(super) struct Drain(pub Gated<dyn Sink>);

impl Actor for Drain {
    fn start(&mut self, cx: &Context) -> Result<()> {
        self.0.start(cx)
    }

    fn run(&mut self, cx: &Context, input: &mut Input, _: &mut Out) -> Result<()> {
        loop {
            let msg = match input.ready() {
                None => input.next(self.0.idle(cx)?)?,
                ready => ready,
            };
            match msg {
                Some(Msg::End) => return self.0.write(cx, Msg::End),
                Some(msg) => self.0.write(cx, msg)?,
                None => {}
            }
        }
    }
}
