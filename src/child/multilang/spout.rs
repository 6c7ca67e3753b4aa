//! `spout`: children as a source. Each message is a unit, and the child is told how it ended.
//!
//! As in Storm, a child gets one command at a time, and the next only after its `sync`. Whatever
//! it reads in between is therefore the answer to an emit.

use std::collections::{HashMap, HashSet, VecDeque};
use std::time::{Duration, Instant};

use serde::Serialize;
use serde_json::value::RawValue;

use super::emits::EmitBuffer;
use super::program::Program;
use super::protocol::{ChildMessage, MessageKind};
use super::supervisor::{ChildEvent, Supervisor};
use crate::base::{Cause, Remedy, Result, plural};
use crate::topology::{Context, Event, Feed, Source};
use crate::tuple::{AckId, Answer, Label, Unit};
use crate::value::quantity;

/// Under `--once`, how long a spout must have had nothing to emit.
const IDLE: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, clap::Args)]
pub struct SpoutLimits {
    /// The most messages in flight; those held for a total do not count
    #[arg(long, value_name = "N", value_parser = quantity::positive, default_value_t = 1000)]
    max_pending: usize,

    /// End after N messages, replays aside
    #[arg(long, value_name = "N")]
    limit: Option<u64>,

    /// End when nothing is pending and the spout has been idle for a second
    #[arg(long)]
    once: bool,
}

impl SpoutLimits {
    /// Whether no option ends the spout, so that it runs until it is stopped.
    pub fn is_endless(&self) -> bool {
        self.limit.is_none() && !self.once
    }
}

pub struct SpoutSource {
    pub program: Program,
    pub bounds: SpoutLimits,
    /// Whether the child must be told nothing that would make it let go.
    pub preview: bool,
}

#[derive(Serialize)]
#[serde(tag = "command", rename_all = "lowercase")]
enum SpoutCommand {
    Activate,
    Deactivate,
    Next,
    Ack { id: Box<RawValue> },
    Fail { id: Box<RawValue> },
}

struct SpoutTask {
    /// The commands that have had no `sync`. Only the first has been sent.
    commands: VecDeque<SpoutCommand>,
    is_active: bool,
    last_emit: Instant,
    next_due: Instant,
}

impl SpoutTask {
    fn new() -> Self {
        let now = Instant::now();
        Self { commands: VecDeque::new(), is_active: false, last_emit: now, next_due: now }
    }

    fn is_busy(&self) -> bool {
        !self.commands.is_empty()
    }
}

struct SpoutLoop<'a> {
    spout: &'a SpoutSource,
    cx: &'a Context,
    feed: &'a mut Feed,
    supervisor: Supervisor,
    emits: EmitBuffer,
    tasks: Vec<SpoutTask>,
    /// The task and the message id of each unit that has an id.
    pending: HashMap<AckId, (usize, Box<RawValue>)>,
    /// The ids that have failed and not been emitted again.
    failed: HashSet<(usize, String)>,
    messages: u64,
    has_ended: bool,
}

impl Source for SpoutSource {
    fn run(&mut self, cx: &Context, feed: &mut Feed) -> Result<()> {
        let supervisor = Supervisor::start(cx, self.program.clone(), feed.waker())?;
        let tasks = (0..supervisor.len()).map(|_| SpoutTask::new()).collect();
        let (emits, pending, failed) = Default::default();
        SpoutLoop {
            spout: self,
            cx,
            feed,
            supervisor,
            emits,
            tasks,
            pending,
            failed,
            messages: 0,
            has_ended: false,
        }
        .run()
    }
}

impl SpoutLoop<'_> {
    fn run(&mut self) -> Result<()> {
        while !self.is_done() {
            let pause = self.ask_for_more();
            self.poll(pause)?;
        }
        self.cx.run.add_failures(self.failed.len() as u64);
        if !self.failed.is_empty() {
            let failed = plural(self.failed.len() as u64, "message");
            self.cx.run.warn(format_args!(
                "{}: {failed} failed and did not come again under the same id",
                self.cx.stage_name()
            ));
        }
        self.has_ended = true;
        for task in 0..self.tasks.len() {
            self.send_command(task, SpoutCommand::Deactivate);
        }
        self.feed.end()?;
        while self.feed.is_owed() || self.tasks.iter().any(SpoutTask::is_busy) {
            self.poll(Duration::from_millis(50))?;
        }
        self.supervisor.shut_down();
        Ok(())
    }

    fn wants_more(&self) -> bool {
        !self.has_ended
            && !self.cx.run.is_stopping()
            && self.spout.bounds.limit.is_none_or(|limit| self.messages < limit)
    }

    fn is_done(&self) -> bool {
        let is_idle = |task: &SpoutTask| {
            self.spout.bounds.once && task.is_active && task.last_emit.elapsed() >= IDLE
        };
        self.feed.in_flight() == 0
            && self
                .tasks
                .iter()
                .all(|task| !task.is_busy() && (is_idle(task) || !self.wants_more()))
    }

    fn send_command(&mut self, task: usize, command: SpoutCommand) {
        if self.supervisor.is_up(task) {
            if !self.tasks[task].is_busy() {
                self.supervisor.request(task, &command);
            }
            self.tasks[task].commands.push_back(command);
        }
    }

    /// Asks each task that is free, and gives the time until the next one is.
    fn ask_for_more(&mut self) -> Duration {
        let mut pause = Duration::from_millis(50);
        for task in 0..self.tasks.len() {
            let SpoutTask { is_active, next_due, .. } = self.tasks[task];
            let asked = self.tasks.iter().filter(|task| task.is_busy()).count();
            let is_spent = self.spout.bounds.once
                && is_active
                && self.tasks.iter().all(|task| task.last_emit.elapsed() >= IDLE)
                && self.feed.in_flight() == 0;
            let is_full = self.feed.in_flight() + asked >= self.spout.bounds.max_pending;
            if self.tasks[task].is_busy() || is_spent || is_full || !self.wants_more() {
                continue;
            }
            if !is_active {
                self.send_command(task, SpoutCommand::Activate);
            } else if next_due <= Instant::now() {
                self.send_command(task, SpoutCommand::Next);
            } else {
                pause = pause.min(next_due.saturating_duration_since(Instant::now()));
            }
        }
        pause
    }

    fn poll(&mut self, mut pause: Duration) -> Result<()> {
        self.supervisor.flush()?;
        while let Some(event) = self.feed.next(std::mem::take(&mut pause))? {
            match event {
                Event::Answer(unit, Answer::Ack) => self.answer(&unit, None),
                Event::Answer(unit, Answer::Fail(cause)) => self.answer(&unit, Some(&cause)),
                Event::Answer(_, Answer::Held) | Event::Wake => {}
            }
        }
        for (task, event) in self.supervisor.poll_events()? {
            match event {
                ChildEvent::Message(message) if message.command == Some(MessageKind::Emit) => {
                    self.emit(task, message)?
                }
                ChildEvent::Message(message) if message.command == Some(MessageKind::Sync) => {
                    self.sync(task)
                }
                ChildEvent::Message(_) => {}
                ChildEvent::Died(why) => {
                    self.cx
                        .run
                        .note(format_args!("{}: {why}; restarting it", self.cx.stage_name()));
                    // The new child would not know the old one's ids.
                    self.pending.retain(|_, (owner, _)| *owner != task);
                    self.tasks[task] = SpoutTask::new();
                }
            }
        }
        Ok(())
    }

    fn sync(&mut self, index: usize) {
        let task = &mut self.tasks[index];
        if !std::mem::replace(&mut task.is_active, true) {
            task.last_emit = Instant::now();
        }
        task.commands.pop_front();
        // A spout with nothing to say is asked less and less often.
        let idle = task.last_emit.elapsed().saturating_sub(Duration::from_millis(1));
        task.next_due = Instant::now() + (idle / 8).min(Duration::from_millis(50));
        match task.commands.front() {
            Some(command) => self.supervisor.request(index, command),
            None => self.supervisor.clear_deadline(index),
        }
    }

    fn emit(&mut self, task: usize, mut message: ChildMessage) -> Result<()> {
        self.tasks[task].last_emit = Instant::now();
        let id = message.id.take();
        let is_replay = id
            .as_ref()
            .is_some_and(|id| !self.has_ended && self.failed.remove(&(task, id.get().to_owned())));
        // One that is not taken is never acked, so the spout still has it.
        if self.has_ended
            || (!is_replay && self.spout.bounds.limit.is_some_and(|limit| self.messages >= limit))
        {
            self.supervisor.answer_emit(task, &message, &[]);
            return Ok(());
        }
        self.messages += u64::from(!is_replay);
        let receipt = self.feed.open(Label::named(
            &id.as_ref().map_or("a message with no id".to_owned(), |id| format!("message {id}")),
        ))?;
        self.emits.add(
            self.cx,
            &mut self.supervisor,
            task,
            receipt.unit(),
            &message,
            &mut self.feed.out,
        )?;
        self.emits.flush(self.cx, &mut self.feed.out)?;
        self.pending.extend(id.map(|id| (receipt.unit().id(), (task, id))));
        self.supervisor.note_progress(task);
        self.feed.close(receipt)
    }

    fn answer(&mut self, unit: &Unit, failure: Option<&Cause>) {
        match (self.pending.remove(&unit.id()), failure) {
            (None, Some(cause)) => self.feed.give_up(unit, cause),
            (Some((task, id)), Some(cause)) => {
                let line = format!("{}; the spout is told", unit.describe(cause));
                if cause.remedy == Remedy::None && !cause.remote {
                    self.cx.run.warn(line)
                } else {
                    self.cx.run.trace(line)
                }
                self.failed.insert((task, id.get().to_owned()));
                self.send_command(task, SpoutCommand::Fail { id });
                self.tasks[task].last_emit = Instant::now();
            }
            (Some((task, id)), None) if !self.spout.preview => {
                self.send_command(task, SpoutCommand::Ack { id });
                self.tasks[task].last_emit = Instant::now();
            }
            _ => {}
        }
    }
}
