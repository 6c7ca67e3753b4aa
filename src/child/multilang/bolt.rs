//! `exec`: children as a stage.
//!
//! Each tuple gets a random id. As in Storm, the ids that a child has been sent and those that it
//! has answered are XORed together, so a unit costs the same memory however many tuples it has, and
//! zero means that all are answered. Only then does its seal go on.

use std::collections::BTreeMap;
use std::io::Write;
use std::time::{Duration, Instant};

use serde_json::json;
use serde_json::value::RawValue;

use super::Program;
use super::emits::EmitBuffer;
use super::protocol::{ChildMessage, END, MessageKind, system_tuple};
use super::supervisor::{ChildEvent, Supervisor};
use crate::topology::{Actor, Context, Input, Msg, Out};
use crate::tuple::{AckId, Answer, Cause, Flow, Label, Receipt, Remedy, Result, Rows, Unit};
use crate::write::write_json_value;

const HEARTBEAT: Duration = Duration::from_secs(1);
/// With this many tuples unanswered, a child gets more only once a heartbeat shows that it has read
/// them. So a slow child slows the source, and one that answers in batches is not starved.
const WINDOW: u64 = 2000;

pub struct Bolt {
    pub program: Program,
    pub tick: Option<Duration>,
    pub flow: Flow,
}

/// A unit that has tuples with the children, or may yet have.
struct PendingUnit {
    unit: Unit,
    /// For each task, the XOR of the ids that it has yet to answer.
    owed: Vec<u64>,
    receipt: Option<Receipt>,
    /// Of the units that are anchors of emits in this one, and so must wait for it.
    riders: Vec<Receipt>,
    /// Whether a child has died with its tuples, so that the rest of them serve nothing.
    is_lost: bool,
}

#[derive(Clone)]
struct BoltTask {
    unanswered: u64,
    /// Since when there have been any.
    busy_since: Instant,
    heartbeat: Option<Instant>,
    last_heartbeat: Instant,
    /// The unit of its last answer, if that was a fail.
    last_failed: Option<AckId>,
}

struct BoltLoop<'a> {
    bolt: &'a Bolt,
    cx: &'a Context,
    out: &'a mut Out,
    supervisor: Supervisor,
    emits: EmitBuffer,
    units: BTreeMap<AckId, PendingUnit>,
    tasks: Vec<BoltTask>,
    /// The unit of the emits that have no anchor.
    unanchored: Option<Receipt>,
    last_progress: Instant,
}

impl Actor for Bolt {
    fn run(&mut self, cx: &Context, input: &mut Input, out: &mut Out) -> Result<()> {
        let (supervisor, now) =
            (Supervisor::start(cx, self.program.clone(), || ())?, Instant::now());
        let tasks = vec![
            BoltTask {
                unanswered: 0,
                busy_since: now,
                heartbeat: None,
                last_heartbeat: now,
                last_failed: None
            };
            supervisor.len()
        ];
        let (emits, units) = Default::default();
        BoltLoop {
            bolt: self,
            cx,
            out,
            supervisor,
            emits,
            units,
            tasks,
            unanchored: None,
            last_progress: now,
        }
        .run(input)
    }
}

/// The unit and the random part of a tuple's id.
fn parse_id(id: &RawValue) -> Option<(AckId, u64)> {
    let (unit, random) = id.get().trim_matches('"').split_once(':')?;
    Some((AckId(unit.parse().ok()?), random.parse().ok()?))
}

impl BoltLoop<'_> {
    fn run(&mut self, input: &mut Input) -> Result<()> {
        let (mut ended, mut last_tick) = (false, Instant::now());
        while !(ended && self.tasks.iter().all(|load| load.heartbeat.is_none())) {
            while !ended && self.has_room() && self.supervisor.outputs.is_empty() {
                let Some(msg) = input.ready() else { break };
                ended = matches!(msg, Msg::End);
                self.take(msg)?;
            }
            for (task, event) in self.supervisor.poll_events()? {
                match event {
                    ChildEvent::Message(message) => self.on_message(task, &message)?,
                    ChildEvent::Died(why) => self.fail_pending(task, &why)?,
                }
            }
            let tick = self.bolt.tick.filter(|period| last_tick.elapsed() >= *period);
            for task in 0..self.supervisor.len() {
                if let Some(period) = tick.filter(|_| self.supervisor.is_up(task)) {
                    self.supervisor.send(
                        task,
                        &system_tuple("__tick", json!([period.as_secs_f64().ceil() as u64])),
                    );
                    last_tick = Instant::now();
                }
                if self.tasks[task].last_heartbeat.elapsed() >= HEARTBEAT && !ended {
                    self.heartbeat(task);
                }
            }
            self.check_for_stall()?;
            self.supervisor.flush()?;
            self.emits.flush(self.cx, self.out)?;
            if self.bolt.flow == Flow::Endless {
                self.close_unanchored()?;
            }
            self.out.flush()?;
            let pause = self.bolt.tick.unwrap_or(HEARTBEAT).min(Duration::from_millis(50));
            input.wait_with(&self.supervisor.outputs, pause, !ended && self.has_room());
        }
        self.close_unanchored()?;
        self.supervisor.shut_down();
        Ok(())
    }

    fn has_room(&self) -> bool {
        self.tasks.iter().enumerate().all(|(task, load)| {
            self.supervisor.is_up(task) && (load.unanswered < WINDOW || load.heartbeat.is_none())
        })
    }

    fn heartbeat(&mut self, task: usize) {
        if self.tasks[task].heartbeat.is_none() && self.supervisor.is_up(task) {
            self.supervisor.request(task, &system_tuple("__heartbeat", json!([])));
            (self.tasks[task].heartbeat, self.tasks[task].last_heartbeat) =
                (Some(Instant::now()), Instant::now());
        }
    }

    fn take(&mut self, msg: Msg) -> Result<()> {
        self.last_progress = Instant::now();
        match msg {
            Msg::Open(unit) => {
                let tracked = PendingUnit {
                    unit: unit.clone(),
                    owed: vec![0; self.supervisor.len()],
                    receipt: None,
                    riders: Vec::new(),
                    is_lost: false,
                };
                self.units.insert(unit.id(), tracked);
                self.out.send(Msg::Open(unit))?;
            }
            Msg::Data(unit, batch) => self.deliver(&unit, &batch.into_rows()?),
            Msg::Seal(receipt) | Msg::Abort(receipt) => {
                let id = receipt.unit().id();
                self.units.entry(id).and_modify(|tracked| tracked.receipt = Some(receipt));
                self.release(id)?;
            }
            // Its answer shows that the child has said all that it had to say.
            Msg::End => (0..self.supervisor.len()).for_each(|task| self.heartbeat(task)),
        }
        Ok(())
    }

    fn deliver(&mut self, unit: &Unit, rows: &Rows) {
        let Some(tracked) = self
            .units
            .get_mut(&unit.id())
            .filter(|tracked| !tracked.is_lost && !unit.is_hopeless())
        else {
            return;
        };
        let (stage, stages) = (self.cx.component(), &self.cx.topology.components);
        let task = rows.hop.to.map_or(0, |task| task - stage.tasks.start);
        let input = &stage.inputs[rows.hop.input];
        let (source, from) = (&stages[input.component], rows.hop.from);
        let (comp, stream) = (json!(source.name), json!(source.streams[input.stream].name));
        let middle = format!(
            r#"","comp":{comp},"stream":{stream},"task":{},"tuple":["#,
            from.unwrap_or(source.tasks.start)
        );
        let outbox = self.supervisor.outbox(task);
        for row in rows.iter() {
            let random = fastrand::u64(1..);
            tracked.owed[task] ^= random;
            let _ = write!(outbox, r#"{{"id":"{}:{random}{middle}"#, unit.id());
            for (field, &cell) in rows.fields.iter().zip(row) {
                write_json_value(field.kind, cell, &rows.data, outbox);
                outbox.push(b',');
            }
            outbox.pop();
            outbox.extend_from_slice(b"]}");
            outbox.extend_from_slice(END);
        }
        stage.meters[task].receive(rows.len() as u64);
        self.clock(task);
        self.tasks[task].unanswered += rows.len() as u64;
        if self.tasks[task].unanswered >= WINDOW {
            self.heartbeat(task);
        }
    }

    /// Brings a task's busy time up to date.
    fn clock(&mut self, task: usize) {
        let since = std::mem::replace(&mut self.tasks[task].busy_since, Instant::now());
        if self.tasks[task].unanswered > 0 {
            self.cx.component().meters[task].work(self.tasks[task].busy_since - since);
        }
    }

    fn on_message(&mut self, task: usize, message: &ChildMessage) -> Result<()> {
        match (message.command, message.id.as_deref().and_then(parse_id)) {
            (Some(MessageKind::Sync), _) => {
                self.tasks[task].heartbeat = None;
                self.supervisor.clear_deadline(task);
            }
            (Some(MessageKind::Emit), _) => {
                let unit = self.anchor(message)?;
                self.emits.add(self.cx, &mut self.supervisor, task, &unit, message, self.out)?;
            }
            (Some(answer), Some((id, random))) => {
                self.clock(task);
                self.last_progress = self.tasks[task].busy_since;
                let (load, meter) = (&mut self.tasks[task], &self.cx.component().meters[task]);
                (load.unanswered, load.last_failed) = (
                    load.unanswered.saturating_sub(1),
                    (answer == MessageKind::Fail).then_some(id),
                );
                let Some(tracked) = self.units.get_mut(&id) else { return Ok(()) };
                tracked.owed[task] ^= random;
                if answer == MessageKind::Fail {
                    meter.fail(1);
                    tracked.unit.fail(
                        Cause::new(Remedy::Retry, "the child failed a tuple")
                            .by(self.cx.stage_name()),
                    );
                } else {
                    meter.ack(1);
                    self.supervisor.note_progress(task);
                }
                self.release(id)?;
            }
            // The answer to a tick.
            _ => {}
        }
        Ok(())
    }

    /// The unit that an emit joins: that of its first anchor, for which its other anchors then
    /// wait.
    fn anchor(&mut self, emit: &ChildMessage) -> Result<Unit> {
        let anchors =
            emit.anchors.iter().flatten().filter_map(|anchor| self.units.get(&parse_id(anchor)?.0));
        let mut anchors = Vec::from_iter(anchors.map(|tracked| tracked.unit.clone())).into_iter();
        if let Some(first) = anchors.next().and_then(|unit| self.units.get_mut(&unit.id())) {
            self.last_progress = Instant::now();
            for other in anchors.filter(|other| other.id() != first.unit.id()) {
                if first.riders.iter().all(|rider| rider.unit().id() != other.id()) {
                    first.riders.push(other.receipt());
                }
            }
            return Ok(first.unit.clone());
        }
        if let Some(receipt) = &self.unanchored {
            return Ok(receipt.unit().clone());
        }
        let run = self.cx.run.clone();
        let receipt =
            Unit::open(Label::named(self.cx.stage_name()), self.cx.origin, move |unit, answer| {
                if let Answer::Fail(cause) = answer {
                    run.warn(format_args!(
                        "{}; its tuples had no anchor, so they are not replayed",
                        unit.describe(&cause)
                    ));
                    run.add_failures(1);
                }
            });
        let unit = self.unanchored.insert(receipt).unit().clone();
        self.out.send(Msg::Open(unit.clone())).map(|()| unit)
    }

    fn close_unanchored(&mut self) -> Result<()> {
        self.emits.flush(self.cx, self.out)?;
        self.unanchored.take().map_or(Ok(()), |receipt| self.out.send(Msg::close(receipt)))
    }

    /// Passes a unit's end on, if that has come and nothing is owed for it.
    fn release(&mut self, id: AckId) -> Result<()> {
        let is_done = self.units.get(&id).is_some_and(|tracked| {
            tracked.receipt.is_some() && tracked.owed.iter().all(|&owed| owed == 0)
        });
        let Some(PendingUnit { receipt: Some(mut receipt), riders, .. }) =
            is_done.then(|| self.units.remove(&id)).flatten()
        else {
            return Ok(());
        };
        riders.into_iter().for_each(|rider| receipt.join(rider));
        self.emits.flush(self.cx, self.out)?;
        self.out.send(Msg::close(receipt))
    }

    /// Fails the units that a dead child had. Only the one that it was working on is charged with
    /// an attempt, so that one bad file does not take its neighbours to `failed/`.
    fn fail_pending(&mut self, task: usize, why: &str) -> Result<()> {
        self.clock(task);
        let load = &mut self.tasks[task];
        self.cx.component().meters[task].fail(std::mem::take(&mut load.unanswered));
        load.heartbeat = None;
        let pending: Vec<_> = self
            .units
            .iter()
            .filter(|(_, tracked)| tracked.owed[task] != 0)
            .map(|(id, _)| *id)
            .collect();
        let culprit = load.last_failed.take().or(pending.first().copied());
        if culprit.is_none() {
            self.cx.run.note(format_args!("{}: {why}; restarting it", self.cx.stage_name()));
        }
        for id in pending {
            self.units.entry(id).and_modify(|tracked| {
                (tracked.owed[task], tracked.is_lost) = (0, true);
                tracked.unit.fail(
                    Cause::new(
                        if culprit == Some(id) { Remedy::Retry } else { Remedy::Resend },
                        why,
                    )
                    .by(self.cx.stage_name()),
                );
            });
            self.release(id)?;
        }
        Ok(())
    }

    /// A child that is alive and has read everything, yet leaves tuples unanswered, would hang the
    /// run.
    fn check_for_stall(&mut self) -> Result<()> {
        let limit = self.bolt.program.timeout + self.bolt.tick.unwrap_or_default();
        if self.last_progress.elapsed() < limit || !self.supervisor.outputs.is_empty() {
            return Ok(());
        }
        self.last_progress = Instant::now();
        let why = format!("has neither acked nor failed some tuples for {limit:?} (--timeout)");
        for task in 0..self.supervisor.len() {
            let is_stalled = self
                .units
                .values()
                .any(|tracked| tracked.receipt.is_some() && tracked.owed[task] != 0);
            if is_stalled && self.bolt.flow == Flow::Endless && !self.cx.run.is_stopping() {
                self.cx.run.note(format_args!(
                    "{}: the child {why}; still waiting, since more input may come",
                    self.cx.stage_name()
                ));
            } else if is_stalled {
                // It is alive, so this is the unit's trouble, and no sign that it keeps dying.
                self.supervisor.note_progress(task);
                self.tasks[task].last_failed = None;
                let why = self.supervisor.restart(task, &why)?;
                self.fail_pending(task, &why)?;
            }
        }
        Ok(())
    }
}
