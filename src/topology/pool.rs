//! Parallel tasks whose output keeps the order of their input.
//!
//! ```text
//!          ┌─ jobs ─▶ worker ─┐ one queue for each job
//! dealer ──┼─ jobs ─▶ worker ─┼────────────────────────▶ collector
//!          └─────── those queues, in the order dealt ───────▲
//! ```
//!
//! A job waits only for earlier jobs: for their share of a unit that it is to seal, or for the
//! collector to finish with their output. Workers take jobs in the order dealt, so the earliest
//! unfinished job can always go on, and the pool cannot deadlock.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Instant;

use crossbeam_channel::{Receiver, Sender, bounded};

use super::fusion::{FusedTask, drive};
use super::out::{Inlet, Queue, Weight, queue};
use super::{Input, Msg, Out, Run};
use crate::base::{Error, Result};
use crate::tuple::{AckId, Batch};

/// Ties a unit's seal to its batches. Nothing is ever sent: a batch's end of the channel is
/// dropped when the batch is done, and the seal's end waits until all of those have been.
enum Turn {
    Free,
    Batch(#[expect(dead_code, reason = "held for its drop")] Sender<()>),
    Seal(Receiver<()>),
}

struct WorkItem {
    /// The task that a grouping chose, if one did.
    task: Option<usize>,
    messages: Vec<(Msg, Turn)>,
    output: Queue,
}

pub(super) struct Dealer {
    /// One queue for each thread under a grouping. Otherwise one that all threads share.
    workers: Vec<Sender<WorkItem>>,
    outputs: Sender<Input>,
    first_task: usize,
    open: HashMap<AckId, (Sender<()>, Receiver<()>)>,
    task: Option<usize>,
    messages: Vec<(Msg, Turn)>,
    weight: Weight,
    /// Whether the job in the making is full, and waits only in case its unit's seal comes next.
    full: bool,
}

pub(super) struct Pool {
    pub name: String,
    /// For each task, its fused steps.
    pub tasks: Vec<Vec<FusedTask>>,
    pub threads: usize,
    /// The number of the first task, if a grouping addresses them.
    pub addressed_from: Option<usize>,
}

impl Pool {
    pub fn start(self, run: &Arc<Run>, mut out: Out) -> Result<Dealer> {
        let threads = self.threads;
        // The look-ahead: enough to keep the cores busy, and no more however many threads there
        // are.
        let window =
            2 * threads.min(crate::sys::cores()) + self.addressed_from.map_or(2, |_| 2 * threads);
        let queues = if self.addressed_from.is_some() { threads } else { 1 };
        let (workers, jobs): (Vec<_>, Vec<Receiver<WorkItem>>) =
            (0..queues).map(|_| bounded(window)).unzip();
        let mut by_thread: Vec<Vec<Vec<FusedTask>>> = (0..threads).map(|_| Vec::new()).collect();
        for (task, steps) in self.tasks.into_iter().enumerate() {
            by_thread[task % threads].push(steps);
        }
        for (thread, mut tasks) in by_thread.into_iter().enumerate() {
            let (jobs, name, shared) =
                (jobs[thread % queues].clone(), self.name.clone(), run.clone());
            run.spawn(&self.name, move || {
                for (turn, mut job) in jobs.iter().enumerate() {
                    let task = job.task.map_or(turn % tasks.len(), |task| task / threads);
                    if let Err(error) = work(&mut tasks[task], &mut job) {
                        // Before the job goes, or the collector would take its output for whole.
                        shared.halt(error.within(&name));
                        std::mem::forget(job);
                        break;
                    }
                }
                Ok(())
            })?;
        }
        let (outputs, in_order) = bounded(window);
        run.spawn("collect", move || collect(&in_order, &mut out))?;
        Ok(Dealer {
            workers,
            outputs,
            first_task: self.addressed_from.unwrap_or(0),
            open: HashMap::new(),
            task: None,
            messages: Vec::new(),
            weight: Weight::default(),
            full: false,
        })
    }
}

fn work(steps: &mut [FusedTask], job: &mut WorkItem) -> Result<()> {
    let started = Instant::now();
    // Reversed and popped, so that after an error the turns not taken stay in the job.
    job.messages.reverse();
    while let Some((msg, turn)) = job.messages.pop() {
        if let Turn::Seal(batches) = &turn {
            let _ = batches.recv();
        }
        if let Err(error) = drive(steps, msg, &mut |msg| job.output.send(msg)) {
            job.messages.push((Msg::End, turn));
            return Err(error);
        }
    }
    job.output.flush()?;
    let busy = started.elapsed().saturating_sub(job.output.blocked);
    steps.iter().for_each(|step| step.meter.work(busy));
    Ok(())
}

fn collect(in_order: &Receiver<Input>, out: &mut Out) -> Result<()> {
    loop {
        if in_order.is_empty() {
            out.flush()?;
        }
        let mut output = in_order.recv().map_err(|_| Error::Closed)?;
        loop {
            let mut next = output.ready();
            if next.is_none() {
                out.flush()?;
                next = output.wait();
            }
            match next {
                Some(Msg::End) => return out.send(Msg::End),
                Some(msg) => out.send(msg)?,
                None => break,
            }
        }
    }
}

impl Inlet for Dealer {
    fn send(&mut self, msg: Msg) -> Result<()> {
        let turn = match &msg {
            Msg::Data(unit, batch) => {
                let task = match batch {
                    Batch::Rows(rows) => rows.hop.to.map(|task| task - self.first_task),
                    _ => None,
                };
                if self.full || (self.task.is_some() && self.task != task) {
                    self.flush()?;
                }
                self.task = task;
                Turn::Batch(self.open.entry(unit.id()).or_insert_with(|| bounded(0)).0.clone())
            }
            Msg::Seal(receipt) | Msg::Abort(receipt) => self
                .open
                .remove(&receipt.unit().id())
                .map_or(Turn::Free, |(_, seal)| Turn::Seal(seal)),
            Msg::Open(_) | Msg::End => Turn::Free,
        };
        self.full = self.weight.add(&msg);
        let is_data = matches!(msg, Msg::Data(..));
        let is_end = matches!(msg, Msg::End);
        self.messages.push((msg, turn));
        if self.full && !is_data {
            self.flush()?;
        }
        if is_end {
            self.workers.clear();
        }
        Ok(())
    }

    fn flush(&mut self) -> Result<()> {
        if self.messages.is_empty() {
            return Ok(());
        }
        let (output, collected) = queue(4);
        let task = self.task.take().or((self.workers.len() > 1).then_some(0));
        let job = WorkItem { task, messages: std::mem::take(&mut self.messages), output };
        (self.weight, self.full) = (Weight::default(), false);
        self.outputs.send(collected).map_err(|_| Error::Closed)?;
        self.workers[task.unwrap_or(0) % self.workers.len()].send(job).map_err(|_| Error::Closed)
    }
}
