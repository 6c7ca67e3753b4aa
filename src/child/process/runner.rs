//! Runs an ordinary command to its end, with no shell, and says whether it went well.
//!
//! As in a shell pipeline, it has ended once it has exited and its output is closed. After a failure
//! its whole process group is killed.

use std::ffi::{OsStr, OsString};
use std::fmt::{self, Display};
use std::io::{self, Read};
use std::os::fd::AsFd;
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};

use super::group::ProcessGroup;
use super::stderr::{LineRelay, StderrTail};
use crate::base::{Cause, Error, Fault, Remedy, Result, Shown};
use crate::sys::lock;
use crate::topology::{Run, Verbosity};

/// How often a silent child is looked at.
const LONGEST_PAUSE: Duration = Duration::from_millis(100);
/// A child's pipes close just before it has exited, so the first look after that comes soon.
const SHORTEST_PAUSE: Duration = Duration::from_micros(20);

/// The rules by which commands are run. Clones may be used on any thread.
#[derive(Clone, Default)]
pub struct Runner {
    /// The exit codes that mean success, beside 0.
    pub ok_exits: Vec<u8>,
    pub time_limit: Option<TimeLimit>,
    /// Whether standard error is passed on only under `-v`.
    pub quiet: bool,
    /// Groups whose last command went well. Starting one costs as much as a small command does.
    idle_groups: Arc<Mutex<Vec<ProcessGroup>>>,
}

/// How long a command may take, and the option that says so.
#[derive(Clone, Copy, Debug)]
pub struct TimeLimit {
    pub duration: Duration,
    pub option: &'static str,
}

/// Why a command gave no result.
#[derive(Debug)]
pub struct CommandFailure {
    program: String,
    pub kind: FailureKind,
    stderr: String,
}

#[derive(Debug)]
pub enum FailureKind {
    /// It is not installed.
    NotFound,
    /// It exited with a code that is no success, or a signal killed it.
    Status(ExitStatus),
    TimedOut(TimeLimit),
    /// It printed more than this many bytes.
    Flooded(u64),
    WantsTerminal,
    /// Its caller no longer wanted it.
    Abandoned,
    /// It could not be started, or given its input.
    System(io::Error),
    /// Its output could not be kept or passed on.
    Output(Error),
}

impl From<io::Error> for FailureKind {
    fn from(error: io::Error) -> Self {
        Self::System(error)
    }
}

impl From<Error> for FailureKind {
    fn from(error: Error) -> Self {
        Self::Output(error)
    }
}

impl CommandFailure {
    pub fn new(program: &OsStr, kind: FailureKind) -> Self {
        Self { program: Shown(program.as_encoded_bytes()).to_string(), kind, stderr: String::new() }
    }
}

impl Display for CommandFailure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "`{}` ", self.program)?;
        match &self.kind {
            FailureKind::NotFound => write!(f, "cannot be found, or is not a program"),
            FailureKind::Status(status) => match (status.code(), status.signal()) {
                (Some(code), _) => write!(f, "exited with code {code}"),
                (None, signal) => write!(f, "was killed by signal {}", signal.unwrap_or_default()),
            },
            FailureKind::TimedOut(TimeLimit { duration, option }) => {
                write!(f, "was killed after {duration:?} ({option})")
            }
            FailureKind::Flooded(bytes) => {
                write!(f, "was killed for printing more than {} MiB", bytes >> 20)
            }
            FailureKind::WantsTerminal => {
                write!(f, "tried to use the terminal, perhaps to ask for a password, and may not")
            }
            FailureKind::Abandoned => write!(f, "was killed, since its input had failed"),
            FailureKind::System(error) => write!(f, "could not be run: {error}"),
            FailureKind::Output(error) => write!(f, "was killed: {error}"),
        }?;
        f.write_str(&self.stderr)
    }
}

/// What the unit's content may have caused fails the unit. The rest stops the run.
impl From<CommandFailure> for Fault {
    fn from(failure: CommandFailure) -> Self {
        match failure.kind {
            FailureKind::Status(_) | FailureKind::TimedOut(_) => {
                Cause::new(Remedy::Retry, failure).into()
            }
            FailureKind::Flooded(_) => Cause::bad(failure).into(),
            FailureKind::Abandoned => Cause::new(Remedy::Resend, failure).into(),
            FailureKind::Output(error) => error.into(),
            FailureKind::NotFound | FailureKind::WantsTerminal | FailureKind::System(_) => {
                Error::stopped(failure).into()
            }
        }
    }
}

/// A usage error unless `program` is there to be run, so that a typing mistake takes no input.
pub fn require_program(program: &OsStr) -> Result<()> {
    let candidates: Vec<PathBuf> = if program.as_encoded_bytes().contains(&b'/') {
        vec![program.into()]
    } else {
        let path = std::env::var_os("PATH").unwrap_or_else(|| OsString::from("/bin:/usr/bin"));
        std::env::split_paths(&path).map(|folder| folder.join(program)).collect()
    };
    let runs = |path: &Path| {
        path.is_file() && rustix::fs::access(path, rustix::fs::Access::EXEC_OK).is_ok()
    };
    if candidates.iter().any(|path| runs(path)) {
        return Ok(());
    }
    Err(Error::usage(CommandFailure::new(program, FailureKind::NotFound)))
}

impl Runner {
    /// Without a `time_limit`, a command may run for as long as it likes.
    pub fn new(time_limit: Option<TimeLimit>) -> Self {
        Self { time_limit, ..Self::default() }
    }

    /// Runs `command`, whose standard input the caller has set, and gives `on_output` what it
    /// prints, as it comes. It is killed if it `is_abandoned`.
    pub fn run(
        &self,
        run: &Run,
        command: Command,
        is_abandoned: &dyn Fn() -> bool,
        on_output: impl FnMut(&[u8]) -> Result<(), FailureKind>,
    ) -> Result<(), CommandFailure> {
        self.run_and_listen(run, command, is_abandoned, on_output, &mut |_| {})
    }

    /// As [`Runner::run`], and shows `on_stderr` all that it writes to standard error.
    pub fn run_and_listen(
        &self,
        run: &Run,
        mut command: Command,
        is_abandoned: &dyn Fn() -> bool,
        mut on_output: impl FnMut(&[u8]) -> Result<(), FailureKind>,
        on_stderr: &mut dyn FnMut(&[u8]),
    ) -> Result<(), CommandFailure> {
        let program = command.get_program().to_owned();
        let failure = |kind| CommandFailure::new(&program, kind);
        let idle = lock(&self.idle_groups).pop().filter(ProcessGroup::has_leader);
        let group =
            idle.map_or_else(ProcessGroup::new, Ok).map_err(|error| failure(error.into()))?;
        let spawned = group.spawn(command.stdout(Stdio::piped()).stderr(Stdio::piped()));
        // It holds the child's input open, and whoever writes there must learn if the child leaves.
        drop(command);
        let mut child = spawned.map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => failure(FailureKind::NotFound),
            _ => failure(error.into()),
        })?;
        let (mut tail, mut relay) = (StderrTail::default(), LineRelay::default());
        let outcome = self.follow(&group, &mut child, is_abandoned, &mut on_output, &mut |bytes| {
            on_stderr(bytes);
            tail.push(bytes);
            if !self.quiet || run.verbosity == Verbosity::Verbose {
                relay.push(run, bytes);
            }
        });
        relay.flush(run);
        if let Err(kind) = outcome {
            drop(group);
            // It may have left the group.
            let _ = (child.kill(), child.wait());
            return Err(CommandFailure { stderr: tail.clause(), ..failure(kind) });
        }
        lock(&self.idle_groups).push(group);
        Ok(())
    }

    /// Reads both of the child's outputs until it has ended.
    fn follow(
        &self,
        group: &ProcessGroup,
        child: &mut Child,
        is_abandoned: &dyn Fn() -> bool,
        on_output: &mut dyn FnMut(&[u8]) -> Result<(), FailureKind>,
        on_stderr: &mut dyn FnMut(&[u8]),
    ) -> Result<(), FailureKind> {
        let (started, mut pause) = (Instant::now(), SHORTEST_PAUSE);
        let (mut stdout, mut stderr) = (child.stdout.take(), child.stderr.take());
        let mut buffer = vec![0; 64 << 10];
        loop {
            let is_open = stdout.is_some() || stderr.is_some();
            let [has_output, has_stderr] =
                readable(&stdout, &stderr, if is_open { LONGEST_PAUSE } else { pause })?;
            if has_output {
                on_output(read_some(&mut stdout, &mut buffer)?)?;
            }
            if has_stderr {
                on_stderr(read_some(&mut stderr, &mut buffer)?);
            }
            // Standard error need not close: a helper that lives on, as ssh's does, may hold it.
            if let Some(status) = child.try_wait()? {
                let code = status.code().and_then(|code| u8::try_from(code).ok());
                let is_ok = code.is_some_and(|code| code == 0 || self.ok_exits.contains(&code));
                if stdout.is_none() || !is_ok {
                    if readable(&None::<io::Stdin>, &stderr, Duration::ZERO)?[1] {
                        on_stderr(read_some(&mut stderr, &mut buffer)?);
                    }
                    return if is_ok { Ok(()) } else { Err(FailureKind::Status(status)) };
                }
            }
            if let Some(limit) = self.time_limit.filter(|limit| started.elapsed() > limit.duration)
            {
                return Err(FailureKind::TimedOut(limit));
            }
            if is_abandoned() {
                return Err(FailureKind::Abandoned);
            }
            if !has_output && !has_stderr && group.wants_terminal() {
                return Err(FailureKind::WantsTerminal);
            }
            if !is_open {
                pause = (pause * 2).min(LONGEST_PAUSE);
            }
        }
    }
}

/// Waits, at most for `timeout`, until a read of either pipe would not block, and says of which.
fn readable(
    first: &Option<impl AsFd>,
    second: &Option<impl AsFd>,
    timeout: Duration,
) -> io::Result<[bool; 2]> {
    let pipes = [first.as_ref().map(AsFd::as_fd), second.as_ref().map(AsFd::as_fd)];
    let mut open: Vec<_> =
        pipes.iter().flatten().map(|fd| PollFd::new(fd, PollFlags::IN)).collect();
    let timeout = Timespec::try_from(timeout).map_err(io::Error::other)?;
    rustix::io::retry_on_intr(|| poll(&mut open, Some(&timeout)))?;
    let mut ready = open.iter().map(|fd| !fd.revents().is_empty());
    Ok(pipes.map(|pipe| pipe.is_some() && ready.next() == Some(true)))
}

/// Reads once, and closes the pipe at its end.
fn read_some<'a>(pipe: &mut Option<impl Read>, buffer: &'a mut [u8]) -> io::Result<&'a [u8]> {
    let count = pipe.as_mut().map_or(Ok(0), |pipe| pipe.read(buffer))?;
    if count == 0 {
        *pipe = None;
    }
    Ok(&buffer[..count])
}
