//! Gives whole inputs to the workers, and sends their outputs on in order.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, Sender};

use crate::base::Result;
use crate::topology::{Actor, Context, Input, Msg, Out};
use crate::tuple::{AckId, Batch, Flow, Receipt, Text, Unit, Units};

use super::blocks::Blocks;
use super::gather::{Gathered, Gatherer};
use super::invoke::PipeCommand;
use super::stream;

/// For each child, how many units may be waiting for it or for their turn to go on.
const LOOK_AHEAD: usize = 4;

/// The actor of a `pipe` stage.
pub struct PipeActor(pub Arc<PipeCommand>);

/// What is to go on next, in the order in which the units ended.
enum Waiting {
    Message(Msg),
    /// The output is the first unit's. The others' messages were part of its input.
    Output(Receipt, Vec<Receipt>),
}

/// A child's whole input, and the unit that its output is for.
type ChildInput = (Unit, Blocks);

/// A child's output, or nothing if its unit has failed.
type Finished = Result<(AckId, Option<Blocks>)>;

struct PipeLoop<'a> {
    cx: &'a Context,
    gatherer: Gatherer<'a>,
    inputs: Sender<ChildInput>,
    finished: Receiver<Finished>,
    outputs: HashMap<AckId, Option<Blocks>>,
    waiting: VecDeque<Waiting>,
}

impl Actor for PipeActor {
    fn run(&mut self, cx: &Context, input: &mut Input, out: &mut Out) -> Result<()> {
        let mut gatherer = Gatherer::new(&self.0, cx);
        if (self.0.input.units, self.0.input.flow) == (Units::Stream, Flow::Live) {
            stream::first_unit(&self.0, cx, input, out, &mut gatherer)?;
        }
        let (inputs, finished) = self.start_workers(cx)?;
        let (outputs, waiting) = Default::default();
        PipeLoop { cx, gatherer, inputs, finished, outputs, waiting }.run(input, out)
    }
}

impl PipeActor {
    fn start_workers(&self, cx: &Context) -> Result<(Sender<ChildInput>, Receiver<Finished>)> {
        let (inputs, queue) = crossbeam_channel::unbounded::<ChildInput>();
        let (done, finished) = crossbeam_channel::unbounded();
        let has_stopped = Arc::new(AtomicBool::new(false));
        for meter in cx.component().meters.iter().take(cx.component().threads) {
            let (command, shared, has_stopped) = (self.0.clone(), cx.clone(), has_stopped.clone());
            let (queue, done, meter) = (queue.clone(), done.clone(), meter.clone());
            cx.run.background("pipe", move || {
                let is_going = |_: &_| !has_stopped.load(Ordering::SeqCst);
                for (unit, input) in queue.iter().take_while(is_going) {
                    let (started, tuples) = (Instant::now(), input.tuples);
                    let output = command.run_whole(&shared, &unit, input);
                    meter.receive(tuples);
                    meter.work(started.elapsed());
                    match &output {
                        Ok(Some(output)) => {
                            meter.ack(tuples);
                            meter.emit(output.tuples, shared.component().streams[0].deliveries);
                        }
                        Ok(None) => meter.fail(tuples),
                        Err(_) => has_stopped.store(true, Ordering::SeqCst),
                    }
                    let _ = done.send(output.map(|output| (unit.id(), output)));
                }
            })?;
        }
        Ok((inputs, finished))
    }
}

impl PipeLoop<'_> {
    fn run(&mut self, input: &mut Input, out: &mut Out) -> Result<()> {
        loop {
            self.start_children();
            while self.wants_input() {
                let Some(msg) = input.ready() else {
                    self.gatherer.close_groups_if_quiet();
                    self.start_children();
                    break;
                };
                self.gatherer.take(msg)?;
                self.start_children();
            }
            self.send_on(out)?;
            if self.gatherer.has_ended && self.waiting.is_empty() {
                return Ok(());
            }
            out.flush()?;
            let pause = self.gatherer.pause().unwrap_or(Duration::from_secs(1));
            input.wait_with(&self.finished, pause, self.wants_input());
        }
    }

    fn wants_input(&self) -> bool {
        !self.gatherer.has_ended && self.waiting.len() < LOOK_AHEAD * self.cx.component().threads
    }

    fn start_children(&mut self) {
        for gathered in self.gatherer.ready.drain(..) {
            self.waiting.push_back(match gathered {
                Gathered::Message(msg) => Waiting::Message(msg),
                Gathered::Input { first, others, blocks } => {
                    // The workers leave only after an error, which is about to stop the run.
                    let _ = self.inputs.send((first.unit().clone(), blocks));
                    Waiting::Output(first, others)
                }
            });
        }
    }

    /// Sends all that is not behind a child that is still running.
    fn send_on(&mut self, out: &mut Out) -> Result<()> {
        for finished in self.finished.try_iter() {
            let (unit, output) = finished?;
            self.outputs.insert(unit, output);
        }
        while let Some(next) = self.waiting.pop_front() {
            match next {
                Waiting::Message(msg) => out.send(msg)?,
                Waiting::Output(first, others) => match self.outputs.remove(&first.unit().id()) {
                    Some(output) => Self::send_output(first, others, output, out)?,
                    None => {
                        self.waiting.push_front(Waiting::Output(first, others));
                        break;
                    }
                },
            }
        }
        Ok(())
    }

    fn send_output(
        mut first: Receipt,
        others: Vec<Receipt>,
        output: Option<Blocks>,
        out: &mut Out,
    ) -> Result<()> {
        let (unit, mut line) = (first.unit().clone(), 1);
        out.send(Msg::Open(unit.clone()))?;
        if let Some(output) = output {
            output.try_for_each(|bytes| {
                let text = Text::new(bytes, line);
                line += text.lines;
                out.send(Msg::Data(unit.clone(), Batch::Text(text)))
            })?;
        }
        others.iter().for_each(|other| first.join(other.split()));
        out.send(Msg::close(first))?;
        // A fan-in counts on every unit coming by every branch.
        for other in others {
            out.send(Msg::Open(other.unit().clone()))?;
            out.send(Msg::close(other))?;
        }
        Ok(())
    }
}
