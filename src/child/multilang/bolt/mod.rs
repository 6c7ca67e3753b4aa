//! `exec`: children as a stage. This file sends them tuples, heartbeats and ticks.

mod answers;
mod recovery;
mod sent;
mod units;

use std::collections::HashMap;
use std::io::Write;
use std::sync::Arc;
use std::time::{Duration, Instant};

use serde_json::json;

use super::emits::EmitBuffer;
use super::program::Program;
use super::protocol::{ChildMessage, END, HEARTBEAT, TICK, system_tuple};
use super::supervisor::{ChildEvent, Supervisor};
use crate::base::{Fault, Result};
use crate::check::BadRows;
use crate::topology::{Actor, Context, Input, Msg, Out};
use crate::tuple::{AckId, Flow, Rows, RowsBuilder, Shape, Unit};
use crate::write::write_json_value;
use sent::{SentTuples, TupleId};
use units::PendingUnits;

const HEARTBEAT_PERIOD: Duration = Duration::from_secs(1);
/// With this many tuples unanswered, a child gets more only once a heartbeat shows that it has read
/// them. So a slow child slows the source, and one that answers in batches is not starved.
const WINDOW: u64 = 2000;

/// The actor of an `exec` stage, with one child for each task.
pub struct Bolt {
    pub program: Program,
    pub tick: Option<Duration>,
    pub input: Shape,
    /// Where failed tuples go under `--bad-rows skip`. Otherwise one fails its unit.
    pub skipped: Option<Arc<BadRows>>,
}

#[derive(Clone)]
struct BoltTask {
    unanswered: u64,
    /// Since when there have been any.
    busy_since: Instant,
    awaits_sync: bool,
    /// Whether the input has ended, and the heartbeat that follows the last tick is yet to be sent.
    needs_last_sync: bool,
    last_heartbeat: Instant,
    /// The unit of its last answer, if that was a fail.
    last_failed: Option<AckId>,
    /// The error that it has reported since its last answer.
    last_error: Option<String>,
}

struct BoltLoop<'a> {
    bolt: &'a Bolt,
    cx: &'a Context,
    out: &'a mut Out,
    supervisor: Supervisor,
    emits: EmitBuffer,
    units: PendingUnits,
    sent: SentTuples,
    /// Under `--bad-rows skip`, the emits that wait for their anchor's ack.
    held_emits: HashMap<TupleId, Vec<ChildMessage>>,
    tasks: Vec<BoltTask>,
    last_progress: Instant,
    has_ended: bool,
}

impl Actor for Bolt {
    fn run(&mut self, cx: &Context, input: &mut Input, out: &mut Out) -> Result<()> {
        let supervisor = Supervisor::start(cx, self.program.clone(), || ())?;
        let task = BoltTask {
            unanswered: 0,
            busy_since: Instant::now(),
            awaits_sync: false,
            needs_last_sync: false,
            last_heartbeat: Instant::now(),
            last_failed: None,
            last_error: None,
        };
        let mut bolt_loop = BoltLoop {
            bolt: self,
            cx,
            out,
            tasks: vec![task; supervisor.len()],
            supervisor,
            emits: EmitBuffer::default(),
            units: PendingUnits::default(),
            sent: SentTuples::new(),
            held_emits: HashMap::new(),
            last_progress: Instant::now(),
            has_ended: false,
        };
        bolt_loop.run(input)
    }
}

impl BoltLoop<'_> {
    fn run(&mut self, input: &mut Input) -> Result<()> {
        let mut last_tick = Instant::now();
        while !self.has_ended || self.tasks.iter().any(|task| task.awaits_sync) {
            while self.wants_input() && self.supervisor.outputs.is_empty() {
                let Some(msg) = input.ready() else { break };
                self.take(msg)?;
            }
            for (task, event) in self.supervisor.poll_events()? {
                match event {
                    ChildEvent::Message(message) => self.on_message(task, message)?,
                    ChildEvent::Died(why) => self.on_death(task, &why)?,
                }
            }
            if !self.has_ended {
                if self.bolt.tick.is_some_and(|period| last_tick.elapsed() >= period) {
                    self.tick();
                    last_tick = Instant::now();
                }
                for task in 0..self.tasks.len() {
                    if self.tasks[task].last_heartbeat.elapsed() >= HEARTBEAT_PERIOD {
                        self.heartbeat(task);
                    }
                }
            }
            self.check_for_stall()?;
            self.supervisor.flush()?;
            self.emits.flush(self.cx, self.out)?;
            if self.bolt.input.flow == Flow::Endless {
                self.units.close_unanchored(self.out)?;
            }
            self.out.flush()?;
            let pause = self.bolt.tick.unwrap_or(Duration::MAX).min(Duration::from_millis(50));
            input.wait_with(&self.supervisor.outputs, pause, self.wants_input());
        }
        self.units.close_unanchored(self.out)?;
        self.supervisor.shut_down();
        Ok(())
    }

    fn wants_input(&self) -> bool {
        let has_room = |(index, task): (usize, &BoltTask)| {
            self.supervisor.is_up(index) && (task.unanswered < WINDOW || !task.awaits_sync)
        };
        !self.has_ended && self.tasks.iter().enumerate().all(has_room)
    }

    fn tick(&mut self) {
        let Some(period) = self.bolt.tick else { return };
        let tick = system_tuple(TICK, json!([period.as_secs_f64().ceil() as u64]));
        for task in 0..self.tasks.len() {
            if self.supervisor.is_up(task) {
                self.supervisor.send(task, &tick);
            }
        }
    }

    fn heartbeat(&mut self, index: usize) {
        let task = &mut self.tasks[index];
        if !task.awaits_sync && self.supervisor.is_up(index) {
            self.supervisor.request(index, &system_tuple(HEARTBEAT, json!([])));
            (task.awaits_sync, task.last_heartbeat) = (true, Instant::now());
            task.needs_last_sync = false;
        }
    }

    fn take(&mut self, msg: Msg) -> Result<()> {
        self.last_progress = Instant::now();
        match msg {
            Msg::Open(unit) => {
                self.units.open(unit.clone());
                self.out.send(Msg::Open(unit))?;
            }
            Msg::Data(unit, batch) => self.deliver(&unit, batch.into_rows()?),
            Msg::Seal(receipt) | Msg::Abort(receipt) => {
                let id = receipt.unit().id();
                if let Some(pending) = self.units.get(id) {
                    pending.receipt = Some(receipt);
                }
                self.release(id)?;
            }
            Msg::End => {
                self.has_ended = true;
                // A bolt that emits on ticks may still hold rows. The answer to a heartbeat after
                // that tick shows that it has said all that it had to say.
                self.tick();
                for task in 0..self.tasks.len() {
                    self.tasks[task].needs_last_sync = true;
                    self.heartbeat(task);
                }
            }
        }
        Ok(())
    }

    fn deliver(&mut self, unit: &Unit, mut rows: Rows) {
        let count = rows.len();
        let Some(pending) = self.units.get(unit.id()) else { return };
        if pending.is_lost || unit.is_hopeless() || count == 0 {
            return;
        }
        pending.unanswered += count;
        let stage = self.cx.component();
        let task = rows.hop.to.map_or(0, |task| task - stage.tasks.start);
        write_tuples(self.cx, self.sent.next_id(unit.id()), &rows, self.supervisor.outbox(task));
        if self.bolt.skipped.is_none() {
            // Only their places are needed from here on.
            let mut places = RowsBuilder { places: rows.places, ..RowsBuilder::default() };
            rows = places.finish(&rows.fields);
        }
        self.sent.add(unit.id(), task, count, rows);
        stage.meters[task].receive(count as u64);
        self.update_busy_time(task);
        self.tasks[task].unanswered += count as u64;
        if self.tasks[task].unanswered >= WINDOW {
            self.heartbeat(task);
        }
    }

    fn update_busy_time(&mut self, index: usize) {
        let task = &mut self.tasks[index];
        let since = std::mem::replace(&mut task.busy_since, Instant::now());
        if task.unanswered > 0 {
            self.cx.component().meters[index].work(task.busy_since - since);
        }
    }

    /// Passes a unit's end on, if that has come and nothing is owed for it.
    fn release(&mut self, id: AckId) -> Result<()> {
        let Some((receipt, acked)) = self.units.take_if_done(id) else { return Ok(()) };
        let unit = receipt.unit();
        match &self.bolt.skipped {
            Some(_) if unit.is_failed() => {}
            Some(skipped) => {
                let sealed =
                    skipped.judge(unit, acked, Vec::new()).and_then(|()| skipped.seal(unit));
                self.fail_on_fault(unit, sealed)?;
            }
            None => {}
        }
        let archive = unit.is_member().then(|| unit.whole().id());
        self.emits.flush(self.cx, self.out)?;
        self.out.send(Msg::close(receipt))?;
        archive.map_or(Ok(()), |archive| self.release(archive))
    }

    fn fail_on_fault(&self, unit: &Unit, outcome: Result<(), Fault>) -> Result<()> {
        match outcome {
            Ok(()) => {}
            Err(Fault::Unit(cause)) => unit.fail(cause.by(self.cx.stage_name())),
            Err(Fault::Run(error)) => return Err(error),
        }
        Ok(())
    }
}

/// Writes a message for each row, under the ids from `first` on.
fn write_tuples(cx: &Context, first: TupleId, rows: &Rows, outbox: &mut Vec<u8>) {
    let input = &cx.component().inputs[rows.hop.input];
    let source = &cx.topology.components[input.component];
    let (comp, stream) = (json!(source.name), json!(source.streams[input.stream].name));
    let task = rows.hop.from.unwrap_or(source.tasks.start);
    let middle = format!(r#"","comp":{comp},"stream":{stream},"task":{task},"tuple":["#);
    for (index, row) in rows.iter().enumerate() {
        // Writing to a vector cannot fail.
        let _ = write!(outbox, r#"{{"id":"{}{middle}"#, first.plus(index));
        for (field, &cell) in rows.fields.iter().zip(row) {
            write_json_value(field.kind, cell, &rows.data, outbox);
            outbox.push(b',');
        }
        outbox.pop();
        outbox.extend_from_slice(b"]}");
        outbox.extend_from_slice(END);
    }
}
