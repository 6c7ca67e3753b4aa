//! One child process, and the threads that keep its three pipes moving.

use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStderr, ChildStdout, Command, ExitStatus, Stdio};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use crossbeam_channel::Sender;

use super::death::Death;
use super::protocol::{ChildMessage, MessageKind};
use crate::base::{Error, Result, Shown};
use crate::child::process::{ProcessGroup, StderrTail};
use crate::sys::lock;
use crate::topology::Context;

/// Some messages, or why there will be no more.
pub type ChildOutput = Result<Vec<ChildMessage>, Death>;

/// Dropping it kills the child, and all that the child has started.
pub struct ChildProcess {
    _group: ProcessGroup,
    process: Child,
    input: Sender<Vec<u8>>,
    /// Shared with the thread that fills it, for as long as that runs.
    stderr: Arc<Mutex<StderrTail>>,
}

impl ChildProcess {
    pub fn spawn(
        cx: &Context,
        command: &[OsString],
        on_output: impl Fn(ChildOutput) -> bool + Send + 'static,
    ) -> Result<Self> {
        let program = command.first().cloned().unwrap_or_default();
        let cannot = |error: io::Error| {
            Error::stopped(format!("cannot start `{}`: {error}", Shown(program.as_encoded_bytes())))
        };
        let group = ProcessGroup::new().map_err(cannot)?;
        let mut process = Command::new(&program);
        process.args(command.iter().skip(1));
        process.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut process = group.spawn(&mut process).map_err(cannot)?;
        let pipes = (process.stdin.take(), process.stdout.take(), process.stderr.take());
        let (input, queued) = crossbeam_channel::unbounded::<Vec<u8>>();
        let child = Self { _group: group, process, input, stderr: Arc::default() };
        if let (Some(mut stdin), Some(stdout), Some(stderr)) = pipes {
            let (limit, tail, shared) = (cx.run.limits.record, child.stderr.clone(), cx.clone());
            cx.run.background("child in", move || {
                drop(queued.iter().try_for_each(|bytes| stdin.write_all(&bytes)))
            })?;
            cx.run.background("child out", move || read_messages(stdout, limit, on_output))?;
            cx.run.background("child err", move || keep_tail(stderr, &tail, &shared))?;
        }
        Ok(child)
    }

    /// Never blocks. A child that has gone is noticed by its output.
    pub fn send(&self, bytes: Vec<u8>) {
        let _ = self.input.send(bytes);
    }

    /// Closes its input and gives it `grace` to leave. It gives how it ended, if it did so by
    /// itself.
    pub fn close(&mut self, grace: Duration) -> Option<ExitStatus> {
        self.input = crossbeam_channel::unbounded().0;
        let started = Instant::now();
        loop {
            let status = self.process.try_wait().ok().flatten();
            let is_done = status.is_some() && Arc::strong_count(&self.stderr) == 1;
            if is_done || started.elapsed() >= grace {
                return status;
            }
            std::thread::sleep(Duration::from_millis(1));
        }
    }

    /// The end of its standard error, as the last clause of a message.
    pub fn stderr_clause(&self) -> String {
        lock(&self.stderr).clause()
    }
}

impl Drop for ChildProcess {
    fn drop(&mut self) {
        let _ = (self.process.kill(), self.process.wait());
    }
}

/// Passes on the child's messages until it dies, or `on_output` wants no more.
fn read_messages(stdout: ChildStdout, limit: usize, on_output: impl Fn(ChildOutput) -> bool) {
    let (mut stdout, mut text, mut messages) =
        (BufReader::with_capacity(64 << 10, stdout), Vec::new(), Vec::<ChildMessage>::new());
    let death = loop {
        let start = text.len();
        match stdout.by_ref().take((limit + 8 - start) as u64).read_until(b'\n', &mut text) {
            _ if text.len() >= limit + 8 => break Death::LongMessage(limit),
            Ok(0) | Err(_) => break Death::Exited,
            Ok(_) if text[start..].trim_ascii() == b"end" => {
                match ChildMessage::parse(&text[..start]) {
                    Some(message) => messages.push(message),
                    None => break Death::not_protocol(&text[..start]),
                }
                text.clear();
            }
            Ok(_) if text.trim_ascii_start().first().is_some_and(|&first| first != b'{') => {
                break Death::not_protocol(&text);
            }
            Ok(_) => {}
        }
        if stdout.buffer().is_empty() && !messages.is_empty() {
            // A child flushes each message. Unless it now waits for us, a short pause lets the next
            // ones gather, where waking for each would cost more than the child's own work.
            let may_pause = messages.iter().all(|message| {
                !message.awaits_tasks() && message.command != Some(MessageKind::Sync)
            });
            let is_bolt = messages.last().is_some_and(|last| {
                last.command == Some(MessageKind::Ack) || last.anchors.is_some()
            });
            if !on_output(Ok(std::mem::take(&mut messages))) {
                return;
            }
            if may_pause && is_bolt {
                std::thread::sleep(Duration::from_millis(1));
            }
        }
    };
    on_output(Ok(messages));
    on_output(Err(death));
}

fn keep_tail(mut stderr: ChildStderr, tail: &Mutex<StderrTail>, cx: &Context) {
    let mut buffer = vec![0; 64 << 10];
    while let Ok(count @ 1..) = stderr.read(&mut buffer) {
        let bytes = &buffer[..count];
        cx.run.trace(format_args!("{}: {}", cx.stage_name(), Shown(bytes.trim_ascii_end())));
        lock(tail).push(bytes);
    }
}
