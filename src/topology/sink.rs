//! Sinks: the nodes that write results and answer for them.

use std::time::Duration;

use super::{Actor, Context, Input, Msg, Out};
use crate::base::Result;

/// The last node of a branch. It acks each receipt once that unit's result is safe.
pub trait Sink: Send {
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

/// Runs a sink on a thread of its own.
pub(super) struct Drain(pub Box<dyn Sink>);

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
