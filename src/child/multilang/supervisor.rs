//! A stage's children, one for each task: started, listened to, and restarted when they die.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, Sender};
use serde::Serialize;

use super::Program;
use super::child::{Child, Heard};
use super::protocol::{Command, END, Message, handshake};
use crate::sys::lock;
use crate::sys::locked_dir::LockedDir;
use crate::topology::{Context, Feed};
use crate::tuple::{Error, OrStop, Result};

/// The deaths in a row that stop the run: of a program that has never got anything done, and of
/// one that has, and so may only have met some bad input.
const DEATHS_UNPROVEN: u32 = 4;
const DEATHS_PROVEN: u32 = 24;

pub enum News {
    Said(Message),
    /// With what to tell the user.
    Died(String),
}

struct Member {
    /// Tells this child's messages from those of the one before it.
    generation: u32,
    restart: Option<Instant>,
    /// Since when it has owed an answer and given none.
    silent_since: Option<Instant>,
    greeted: bool,
    deaths: u32,
    outbox: Vec<u8>,
}

type Report = (usize, u32, Heard);

pub struct Supervisor {
    cx: Context,
    program: Program,
    pid_dir: PathBuf,
    members: Vec<Member>,
    /// Shared with the exit hook, which may run while this crew's thread is blocked.
    children: Arc<Mutex<Vec<Option<Child>>>>,
    sender: Sender<Report>,
    pub reports: Receiver<Report>,
    wake: Arc<dyn Fn() + Send + Sync>,
    is_proven: bool,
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
        let member = |_| Member {
            generation: 0,
            restart: Some(Instant::now()),
            silent_since: None,
            greeted: false,
            deaths: 0,
            outbox: Vec::new(),
        };
        let (sender, reports) = crossbeam_channel::bounded(4 * tasks);
        let (members, wake) = ((0..tasks).map(member).collect(), Arc::new(wake));
        let mut supervisor = Self {
            cx: cx.clone(),
            program,
            pid_dir: pid_dir.path().to_owned(),
            members,
            children: children.clone(),
            sender,
            reports,
            wake,
            is_proven: false,
        };
        cx.run.on_exit(move |_| {
            let mut children = lock(&children);
            children.fill_with(|| None);
            pid_dir.remove();
            // The crew's thread must neither report these deaths nor start new children.
            std::mem::forget(children);
        });
        supervisor.flush().map(|()| supervisor)
    }

    pub fn len(&self) -> usize {
        self.members.len()
    }

    pub fn is_up(&self, task: usize) -> bool {
        self.members[task].restart.is_none()
    }

    /// Where the next message for a task is written, to be ended by [`END`].
    pub fn outbox(&mut self, task: usize) -> &mut Vec<u8> {
        &mut self.members[task].outbox
    }

    pub fn tell(&mut self, task: usize, message: &impl Serialize) {
        // Writing to a vector cannot fail.
        let _ = serde_json::to_writer(&mut *self.outbox(task), message);
        self.outbox(task).extend_from_slice(END);
    }

    /// Sends a message that must be answered within the timeout.
    pub fn ask(&mut self, task: usize, message: &impl Serialize) {
        self.tell(task, message);
        self.members[task].silent_since.get_or_insert_with(Instant::now);
    }

    /// Notes that a task owes no more answers.
    pub fn clear_deadline(&mut self, task: usize) {
        self.members[task].silent_since = None;
    }

    pub fn note_progress(&mut self, task: usize) {
        (self.members[task].deaths, self.is_proven) = (0, true);
    }

    /// Starts the children that are due, and sends each what has been told to it.
    pub fn flush(&mut self) -> Result<()> {
        let mut children = lock(&self.children);
        for (task, (member, child)) in self.members.iter_mut().zip(children.iter_mut()).enumerate()
        {
            if member.restart.take_if(|time| *time <= Instant::now()).is_some() {
                let (sender, wake, generation) =
                    (self.sender.clone(), self.wake.clone(), member.generation);
                let on_message = move |heard| {
                    sender.send((task, generation, heard)).inspect(|()| wake()).is_ok()
                };
                let greeting =
                    handshake(&self.cx, task, &self.program.conf, &self.pid_dir).to_string();
                child
                    .insert(Child::spawn(&self.cx, &self.program.command, on_message)?)
                    .send([greeting.as_bytes(), END].concat());
                (member.silent_since, member.greeted) = (Some(Instant::now()), false);
            }
            // Some libraries read the handshake with a buffer that they then drop.
            if let Some(child) =
                child.as_ref().filter(|_| member.greeted && !member.outbox.is_empty())
            {
                child.send(std::mem::take(&mut member.outbox));
            }
        }
        Ok(())
    }

    /// What the children have said since the last call, and which have died.
    pub fn news(&mut self) -> Result<Vec<(usize, News)>> {
        let mut news = Vec::new();
        for (task, generation, heard) in
            Vec::from_iter(self.reports.try_iter().take(self.reports.len()))
        {
            match heard {
                _ if generation != self.members[task].generation => {}
                Ok(messages) => news.extend(messages.into_iter().filter_map(|message| {
                    Some((task, News::Said(self.handle_common(task, message)?)))
                })),
                Err(why) => news.push((task, News::Died(self.restart(task, &why)?))),
            }
        }
        for task in 0..self.len() {
            if self.members[task]
                .silent_since
                .is_some_and(|since| since.elapsed() > self.program.timeout)
                && self.reports.is_empty()
            {
                let why =
                    format!("missed its heartbeats for {:?} (--timeout)", self.program.timeout);
                news.push((task, News::Died(self.restart(task, &why)?)));
            }
        }
        Ok(news)
    }

    /// Deals with what all children may say, and gives back the rest.
    fn handle_common(&mut self, task: usize, message: Message) -> Option<Message> {
        let (member, name) = (&mut self.members[task], self.cx.stage_name());
        member.silent_since = member.silent_since.map(|_| Instant::now());
        match message.command {
            None => member.greeted = true,
            Some(Command::Log) => self.cx.run.trace(format_args!("{name}: {}", message.text())),
            Some(Command::Error) => message
                .text()
                .lines()
                .for_each(|line| self.cx.run.warn(format_args!("{name}: {line}"))),
            Some(Command::Metrics) => {}
            Some(_) => return Some(message),
        }
        None
    }

    /// Ends a child and plans its restart, or stops the run if that has been tried enough.
    pub fn restart(&mut self, task: usize, why: &str) -> Result<String> {
        let child = lock(&self.children)[task].take();
        let grace = Duration::from_millis(if why == "exited" { 500 } else { 0 });
        let (status, errors) = child.map(|mut child| child.retire(grace)).unwrap_or_default();
        let status = status.map_or(String::new(), |status| format!(" ({status})"));
        let errors =
            if errors.is_empty() { errors } else { format!("; its standard error ends: {errors}") };
        let member = &mut self.members[task];
        member.deaths += 1;
        if member.deaths >= if self.is_proven { DEATHS_PROVEN } else { DEATHS_UNPROVEN } {
            return Err(Error::stopped(format!(
                "its child keeps dying with no progress. The last time it {why}{status}{errors}"
            )));
        }
        let restart = Some(Instant::now() + Feed::retry_pause(member.deaths.min(6)) / 2);
        *member = Member {
            generation: member.generation + 1,
            restart,
            silent_since: None,
            greeted: false,
            outbox: Vec::new(),
            ..*member
        };
        Ok(format!("the child {why}{status}{errors}"))
    }

    /// Lets the children leave by themselves, which they do when their input closes.
    pub fn dismiss(&mut self) {
        let mut children: Vec<_> =
            lock(&self.children).iter_mut().filter_map(Option::take).collect();
        for grace in [Duration::ZERO, Duration::from_millis(500)] {
            children.iter_mut().for_each(|child| drop(child.retire(grace)));
        }
    }
}
