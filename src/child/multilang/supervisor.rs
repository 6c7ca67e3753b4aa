//! A stage's children, one for each task: started, listened to, and restarted when they die.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, Sender};
use serde::Serialize;

use super::death::{Death, field_name_advice, ordinary_program_advice};
use super::process::{ChildOutput, ChildProcess};
use super::program::Program;
use super::protocol::{ChildMessage, END, MessageKind, handshake};
use crate::base::{Error, OrStop, Result};
use crate::sys::lock;
use crate::sys::locked_dir::LockedDir;
use crate::topology::{Context, Feed};

/// The deaths in a row that stop the run: of a program that has never got anything done, and of
/// one that has, and so may only have met some bad input.
const MOST_DEATHS_AT_START: u32 = 4;
const MOST_DEATHS: u32 = 24;

/// Once a stop is requested, how long a program may have taken over its first handshake.
const LAST_HANDSHAKE: Duration = Duration::from_secs(5);

pub enum ChildEvent {
    Message(ChildMessage),
    /// With what to tell the user.
    Died(String),
}

struct ChildState {
    /// Tells this child's messages from those of the one before it.
    generation: u32,
    restart: Option<Instant>,
    /// Since when it has owed an answer and given none.
    silent_since: Option<Instant>,
    has_shaken_hands: bool,
    deaths: u32,
    outbox: Vec<u8>,
}

type TaggedOutput = (usize, u32, ChildOutput);

pub struct Supervisor {
    cx: Context,
    program: Program,
    pid_dir: PathBuf,
    states: Vec<ChildState>,
    /// Shared with the exit hook, which may run while the stage's thread is blocked.
    children: Arc<Mutex<Vec<Option<ChildProcess>>>>,
    sender: Sender<TaggedOutput>,
    pub outputs: Receiver<TaggedOutput>,
    wake: Arc<dyn Fn() + Send + Sync>,
    has_had_handshake: bool,
    has_made_progress: bool,
}

impl Supervisor {
    pub fn start(
        cx: &Context,
        program: Program,
        wake: impl Fn() + Send + Sync + 'static,
    ) -> Result<Self> {
        let tasks = cx.component().tasks.len();
        let pid_dir = LockedDir::scratch(&std::env::temp_dir(), "tuplekit-")
            .or_stop("write in", &std::env::temp_dir())?;
        let children = Arc::new(Mutex::new(Vec::from_iter((0..tasks).map(|_| None))));
        let state = |_| ChildState {
            generation: 0,
            restart: Some(Instant::now()),
            silent_since: None,
            has_shaken_hands: false,
            deaths: 0,
            outbox: Vec::new(),
        };
        let (sender, outputs) = crossbeam_channel::bounded(4 * tasks);
        let (states, wake) = ((0..tasks).map(state).collect(), Arc::new(wake));
        let mut supervisor = Self {
            cx: cx.clone(),
            program,
            pid_dir: pid_dir.path().to_owned(),
            states,
            children: children.clone(),
            sender,
            outputs,
            wake,
            has_had_handshake: false,
            has_made_progress: false,
        };
        cx.run.on_exit(move |_| {
            let mut children = lock(&children);
            children.fill_with(|| None);
            pid_dir.remove();
            // The stage's thread must neither report these deaths nor start new children.
            std::mem::forget(children);
        });
        supervisor.flush().map(|()| supervisor)
    }

    pub fn len(&self) -> usize {
        self.states.len()
    }

    pub fn is_up(&self, task: usize) -> bool {
        self.states[task].restart.is_none()
    }

    /// Whether any child has ever shown that it speaks the protocol.
    pub fn has_had_handshake(&self) -> bool {
        self.has_had_handshake
    }

    /// Where the next message for a task is written, to be ended by [`END`].
    pub fn outbox(&mut self, task: usize) -> &mut Vec<u8> {
        &mut self.states[task].outbox
    }

    pub fn send(&mut self, task: usize, message: &impl Serialize) {
        // Writing to a vector cannot fail.
        let _ = serde_json::to_writer(&mut *self.outbox(task), message);
        self.outbox(task).extend_from_slice(END);
    }

    /// Tells a child that waits for it which tasks got its emit.
    pub fn answer_emit(&mut self, task: usize, emit: &ChildMessage, reached: &[usize]) {
        if emit.awaits_tasks() && self.is_up(task) {
            self.send(task, &reached);
        }
    }

    /// Sends a message that must be answered within the timeout.
    pub fn request(&mut self, task: usize, message: &impl Serialize) {
        self.send(task, message);
        self.states[task].silent_since.get_or_insert_with(Instant::now);
    }

    /// Notes that a task owes no more answers.
    pub fn clear_deadline(&mut self, task: usize) {
        self.states[task].silent_since = None;
    }

    pub fn note_progress(&mut self, task: usize) {
        (self.states[task].deaths, self.has_made_progress) = (0, true);
    }

    /// Starts the children that are due, and sends each what has been told to it.
    pub fn flush(&mut self) -> Result<()> {
        let mut children = lock(&self.children);
        for (task, (state, child)) in self.states.iter_mut().zip(children.iter_mut()).enumerate() {
            if state.restart.take_if(|time| *time <= Instant::now()).is_some() {
                let (sender, wake, generation) =
                    (self.sender.clone(), self.wake.clone(), state.generation);
                let on_message = move |output| {
                    sender.send((task, generation, output)).inspect(|()| wake()).is_ok()
                };
                let handshake =
                    handshake(&self.cx, task, &self.program.conf, &self.pid_dir).to_string();
                child
                    .insert(ChildProcess::spawn(&self.cx, &self.program.command, on_message)?)
                    .send([handshake.as_bytes(), END].concat());
                (state.silent_since, state.has_shaken_hands) = (Some(Instant::now()), false);
            }
            // Some libraries read the handshake with a buffer that they then drop.
            if let Some(child) =
                child.as_ref().filter(|_| state.has_shaken_hands && !state.outbox.is_empty())
            {
                child.send(std::mem::take(&mut state.outbox));
            }
        }
        Ok(())
    }

    /// What the children have said since the last call, and which have died.
    pub fn poll_events(&mut self) -> Result<Vec<(usize, ChildEvent)>> {
        let mut events = Vec::new();
        for (task, generation, output) in
            Vec::from_iter(self.outputs.try_iter().take(self.outputs.len()))
        {
            match output {
                _ if generation != self.states[task].generation => {}
                Ok(messages) => events.extend(messages.into_iter().filter_map(|message| {
                    Some((task, ChildEvent::Message(self.handle_common(task, message)?)))
                })),
                Err(death) => events.push((task, ChildEvent::Died(self.restart(task, &death)?))),
            }
        }
        for task in 0..self.len() {
            if let Some(death) = self.overdue(task) {
                events.push((task, ChildEvent::Died(self.restart(task, &death)?)));
            }
        }
        Ok(events)
    }

    /// Whether a child has owed an answer for too long.
    fn overdue(&self, task: usize) -> Option<Death> {
        let state = &self.states[task];
        let silence = state.silent_since.filter(|_| self.outputs.is_empty())?.elapsed();
        let mut limit = self.program.timeout;
        if !self.has_had_handshake && self.cx.run.is_stopping() {
            limit = limit.min(LAST_HANDSHAKE);
        }
        let death = if state.has_shaken_hands { Death::Silent } else { Death::NoHandshake };
        (silence > limit).then(|| death(limit))
    }

    /// Deals with what all children may say, and gives back the rest.
    fn handle_common(&mut self, task: usize, message: ChildMessage) -> Option<ChildMessage> {
        let (state, name) = (&mut self.states[task], self.cx.stage_name());
        state.silent_since = state.silent_since.map(|_| Instant::now());
        match message.command {
            None => (state.has_shaken_hands, self.has_had_handshake) = (true, true),
            Some(MessageKind::Log) => self.cx.run.trace(format_args!("{name}: {}", message.text())),
            Some(MessageKind::Error) => {
                message
                    .text()
                    .lines()
                    .for_each(|line| self.cx.run.warn(format_args!("{name}: {line}")));
                return Some(message);
            }
            Some(MessageKind::Metrics) => {}
            Some(_) => return Some(message),
        }
        None
    }

    /// Ends a child and plans its restart, or stops the run if that has been tried enough. It gives
    /// what to tell the user.
    pub fn restart(&mut self, task: usize, death: &Death) -> Result<String> {
        let what = self.end_child(task, death);
        if !self.has_had_handshake && !matches!(death, Death::Exited) {
            return Err(Error::stopped(format!("the child {what}")));
        }
        let state = &mut self.states[task];
        state.deaths += 1;
        if state.deaths >= if self.has_made_progress { MOST_DEATHS } else { MOST_DEATHS_AT_START } {
            return Err(Error::stopped(format!(
                "its child keeps dying with no progress. The last time it {what}"
            )));
        }
        let restart = Some(Instant::now() + Feed::retry_pause(state.deaths.min(6)) / 2);
        *state = ChildState {
            generation: state.generation + 1,
            restart,
            silent_since: None,
            has_shaken_hands: false,
            outbox: Vec::new(),
            ..*state
        };
        Ok(format!("the child {what}"))
    }

    /// Kills a child, and says what it did.
    fn end_child(&mut self, task: usize, death: &Death) -> String {
        let Some(mut child) = lock(&self.children)[task].take() else { return death.to_string() };
        let has_exited = matches!(death, Death::Exited);
        let status = child.close(Duration::from_millis(if has_exited { 500 } else { 0 }));
        let advice = if self.has_made_progress {
            None
        } else if self.has_had_handshake {
            field_name_advice(&self.cx).filter(|_| has_exited)
        } else {
            // One that crashes at its start has a better clue in its standard error.
            let has_crashed = status.is_some_and(|status| !status.success());
            (!has_crashed).then(|| ordinary_program_advice(&self.cx).to_owned())
        };
        let status = status.map_or(String::new(), |status| format!(" ({status})"));
        format!("{death}{status}{}{}", child.stderr_clause(), advice.unwrap_or_default())
    }

    /// Lets the children leave by themselves, which they do when their input closes.
    pub fn shut_down(&mut self) {
        let mut children: Vec<_> =
            lock(&self.children).iter_mut().filter_map(Option::take).collect();
        for grace in [Duration::ZERO, Duration::from_millis(500)] {
            children.iter_mut().for_each(|child| _ = child.close(grace));
        }
    }
}
