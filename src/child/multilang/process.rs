//! One child process, and the threads that keep its three pipes moving.

use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::os::unix::process::CommandExt;
use std::process::{self, ChildStderr, ChildStdout, Command, Stdio};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use crossbeam_channel::Sender;
use rustix::process::{Pid, Signal, kill_process_group};

use super::protocol::{self, ChildMessage, not_protocol};
use crate::sys::lock;
use crate::topology::Context;
use crate::tuple::{Error, Result, Shown};

/// How much of the end of its standard error is kept.
const TAIL: usize = 2000;

/// Some messages, or why there will be no more.
pub type ChildOutput = Result<Vec<ChildMessage>, String>;

/// A process group that does not outlive tuplekit.
///
/// Its leader is a shell that waits on a pipe from tuplekit, and kills the group when that closes,
/// as it does even under `kill -9`. A parent-death signal would reach the child but not its
/// children.
pub struct ChildProcess {
    leader: process::Child,
    process: process::Child,
    input: Sender<Vec<u8>>,
    errors: Arc<Mutex<Vec<u8>>>,
}

impl ChildProcess {
    pub fn spawn(
        cx: &Context,
        command: &[OsString],
        on_message: impl Fn(ChildOutput) -> bool + Send + 'static,
    ) -> Result<Self> {
        let program = command.first().cloned().unwrap_or_default();
        let cannot = |error: io::Error| {
            Error::stopped(format!("cannot start `{}`: {error}", Shown(program.as_encoded_bytes())))
        };
        let mut leader = Command::new("/bin/sh");
        leader
            .args(["-c", "read _; kill -KILL 0"])
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        let leader = leader.process_group(0).spawn().map_err(cannot)?;
        let mut process = Command::new(&program);
        process
            .args(command.iter().skip(1))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let mut process = process.process_group(leader.id() as i32).spawn().map_err(cannot)?;
        let pipes = (process.stdin.take(), process.stdout.take(), process.stderr.take());
        let (input, queued) = crossbeam_channel::unbounded::<Vec<u8>>();
        let child = Self { leader, process, input, errors: Arc::default() };
        if let (Some(mut stdin), Some(stdout), Some(stderr)) = pipes {
            let (limit, errors, shared) = (cx.run.limits.record, child.errors.clone(), cx.clone());
            cx.run.background("child in", move || {
                drop(queued.iter().try_for_each(|bytes| stdin.write_all(&bytes)))
            })?;
            cx.run.background("child out", move || {
                if let Err(why) = read_messages(stdout, limit, &on_message) {
                    on_message(Err(why));
                }
            })?;
            cx.run.background("child err", move || keep_tail(stderr, &errors, &shared))?;
        }
        Ok(child)
    }

    /// Never blocks. A child that has gone is noticed by its output.
    pub fn send(&self, bytes: Vec<u8>) {
        let _ = self.input.send(bytes);
    }

    /// Closes its input and gives it `grace` to leave. It gives how it ended, if it did so by
    /// itself, and the end of its standard error.
    pub fn close(&mut self, grace: Duration) -> (Option<process::ExitStatus>, String) {
        self.input = crossbeam_channel::unbounded().0;
        let started = Instant::now();
        let is_done = |child: &mut Self| {
            child.process.try_wait().is_ok_and(|status| status.is_some())
                && Arc::strong_count(&child.errors) == 1
        };
        while !is_done(self) && started.elapsed() < grace {
            std::thread::sleep(Duration::from_millis(1));
        }
        (
            self.process.try_wait().ok().flatten(),
            String::from_utf8_lossy(lock(&self.errors).trim_ascii()).into_owned(),
        )
    }
}

impl Drop for ChildProcess {
    fn drop(&mut self) {
        // The leader has not been waited for, so its id is still this group's.
        let _ = kill_process_group(Pid::from_child(&self.leader), Signal::KILL);
        let _ = (self.process.kill(), self.process.wait(), self.leader.wait());
    }
}

fn read_messages(
    stdout: ChildStdout,
    limit: usize,
    on_message: &impl Fn(ChildOutput) -> bool,
) -> Result<(), String> {
    let (mut stdout, mut text, mut messages) =
        (BufReader::with_capacity(64 << 10, stdout), Vec::new(), Vec::<ChildMessage>::new());
    let outcome = loop {
        let start = text.len();
        match stdout.by_ref().take((limit + 8 - start) as u64).read_until(b'\n', &mut text) {
            _ if text.len() >= limit + 8 => {
                break format!(
                    "sent a message of more than {limit} bytes; raise --max-record if that is right"
                );
            }
            Ok(0) | Err(_) => break "exited".to_owned(),
            Ok(_) if text[start..].trim_ascii() == b"end" => {
                match ChildMessage::parse(&text[..start]) {
                    Ok(message) => messages.push(message),
                    Err(why) => break why,
                }
                text.clear();
            }
            Ok(_) if text.trim_ascii_start().first().is_some_and(|&first| first != b'{') => {
                break not_protocol(&text);
            }
            Ok(_) => {}
        }
        if stdout.buffer().is_empty() && !messages.is_empty() {
            // A child flushes each message. Unless it now waits for us, a short pause lets the next
            // ones gather, where waking for each would cost more than the child's own work.
            let may_pause = messages.iter().all(|message| {
                !message.awaits_tasks() && message.command != Some(protocol::MessageKind::Sync)
            });
            let is_bolt = messages.last().is_some_and(|last| {
                last.command == Some(protocol::MessageKind::Ack) || last.anchors.is_some()
            });
            if !on_message(Ok(std::mem::take(&mut messages))) {
                return Ok(());
            }
            if may_pause && is_bolt {
                std::thread::sleep(Duration::from_millis(1));
            }
        }
    };
    on_message(Ok(messages));
    Err(outcome)
}

fn keep_tail(mut stderr: ChildStderr, tail: &Mutex<Vec<u8>>, cx: &Context) {
    let mut buffer = vec![0; 64 << 10];
    while let Ok(count @ 1..) = stderr.read(&mut buffer) {
        cx.run.trace(format_args!(
            "{}: {}",
            cx.stage_name(),
            Shown(buffer[..count].trim_ascii_end())
        ));
        let mut tail = lock(tail);
        tail.extend_from_slice(&buffer[..count]);
        let excess = tail.len().saturating_sub(TAIL);
        tail.drain(..excess);
    }
}
