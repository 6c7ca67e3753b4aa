//! What all the nodes of one process share: limits, the log, and the ways in which a run ends.

use std::fmt::Display;
use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, Sender};

use super::Account;
use crate::base::{Error, Metrics, Result, Shown, catch_panic};
use crate::sys::files::Readers;
use crate::sys::lock;
use crate::tuple::{LedgerNeeds, Unit, dropped_receipts};

/// The sizes that every node of a process keeps to.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// The most bytes that one word, record, frame or message may have.
    pub record: usize,
    /// The bytes that a source reads at a time.
    pub block: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verbosity {
    Quiet,
    Normal,
    Verbose,
}

type ExitHook = Box<dyn FnOnce(Option<&Error>) + Send>;

/// Something that shows a run's progress where its messages and results may go too.
pub trait ProgressDisplay: Send + Sync {
    /// Keeps out of the way while `write` runs.
    fn suspend(&self, write: &mut dyn FnMut());
}

/// One run of one process. Nodes speak to the user through it, and ask it to stop.
pub struct Run {
    pub limits: Limits,
    pub verbosity: Verbosity,
    /// Bytes of input read so far, and in all where that is known.
    pub bytes_read: AtomicU64,
    pub bytes_expected: AtomicU64,
    /// Whether all text goes to stages that look for words, here or in the next process, so that
    /// its markup can be taken off as it is read. It is settled before any source runs.
    pub only_words_are_taken: AtomicBool,
    pub progress: OnceLock<Box<dyn ProgressDisplay>>,
    pub ledger: LedgerNeeds,
    pub metrics: Metrics,
    pub(super) account: Mutex<Account>,
    failures: AtomicU64,
    has_lost_input: AtomicBool,
    stopping: AtomicBool,
    stop_hooks: Mutex<Vec<Box<dyn Fn() + Send>>>,
    exit_hooks: Mutex<Vec<ExitHook>>,
    running: AtomicU64,
    endings: (Sender<Result<()>>, Receiver<Result<()>>),
}

impl Run {
    /// A run that has read nothing yet, to be shared by every node of the process.
    pub fn new(limits: Limits, verbosity: Verbosity) -> Arc<Self> {
        Arc::new(Self {
            limits,
            verbosity,
            bytes_read: AtomicU64::new(0),
            bytes_expected: AtomicU64::new(0),
            only_words_are_taken: AtomicBool::new(false),
            progress: OnceLock::new(),
            ledger: LedgerNeeds::default(),
            metrics: Metrics::default(),
            account: Mutex::default(),
            failures: AtomicU64::new(0),
            has_lost_input: AtomicBool::new(false),
            stopping: AtomicBool::new(false),
            stop_hooks: Mutex::default(),
            exit_hooks: Mutex::default(),
            running: AtomicU64::new(0),
            endings: crossbeam_channel::unbounded(),
        })
    }

    /// Says something that the user must not miss, whatever the verbosity.
    pub fn warn(&self, message: impl Display) {
        let line = format!("tuplekit: {}\n", Shown(message.to_string().as_bytes()));
        // There is nowhere left to report a failure of standard error.
        self.around_bar(|| drop(io::stderr().write_all(line.as_bytes())));
    }

    /// Says something that `-q` hides.
    pub fn note(&self, message: impl Display) {
        if self.verbosity > Verbosity::Quiet {
            self.warn(message);
        }
    }

    /// Says something that only `-v` shows.
    pub fn trace(&self, message: impl Display) {
        if self.verbosity == Verbosity::Verbose {
            self.warn(message);
        }
    }

    /// Runs `write`, which must not be mixed with a display of progress.
    pub fn around_bar<T>(&self, write: impl FnOnce() -> T) -> T {
        let Some(progress) = self.progress.get() else { return write() };
        let (mut write, mut written) = (Some(write), None);
        progress.suspend(&mut || written = write.take().map(|write| write()));
        written.expect("a display runs what it is given")
    }

    /// Counts units that have failed for good.
    pub fn add_failures(&self, count: u64) {
        self.failures.fetch_add(count, Ordering::SeqCst);
    }

    /// Counts input that is gone unread. Even a run that does not end by itself then exits 1.
    pub fn add_loss(&self) {
        self.has_lost_input.store(true, Ordering::SeqCst);
        self.add_failures(1);
    }

    /// Whether [`Run::add_loss`] was called, so that even an endless run must exit 1.
    pub fn has_lost_input(&self) -> bool {
        self.has_lost_input.load(Ordering::SeqCst)
    }

    /// Counts one of them, with its cause for any page. Only `readers` may read that.
    pub fn add_failure(&self, cause: String, readers: Readers) {
        self.add_account(Account::of_failure(cause, readers));
        self.add_failures(1);
    }

    /// What has been read and what has failed so far.
    pub fn account(&self) -> Account {
        let account = lock(&self.account).clone();
        Account { failed: account.failed.max(self.failures()), ..account }
    }

    /// Adds the account of another process.
    pub fn add_account(&self, account: Account) {
        lock(&self.account).add(account);
    }

    /// How many units have failed for good so far, with each loss of input as one.
    pub fn failures(&self) -> u64 {
        self.failures.load(Ordering::SeqCst)
    }

    /// Asks the sources to take nothing more, so that the run drains.
    pub fn request_stop(&self) {
        let hooks = lock(&self.stop_hooks);
        if !self.stopping.swap(true, Ordering::SeqCst) {
            hooks.iter().for_each(|hook| hook());
        }
    }

    /// Whether sources have been asked to take nothing more. Once true, it stays so.
    pub fn is_stopping(&self) -> bool {
        self.stopping.load(Ordering::SeqCst)
    }

    /// Calls `hook` when a stop is requested, or now if one has been.
    pub fn on_stop(&self, hook: impl Fn() + Send + 'static) {
        let mut hooks = lock(&self.stop_hooks);
        if self.is_stopping() {
            hook();
        }
        hooks.push(Box::new(hook));
    }

    /// Ends the run at once. The first error is the one that counts.
    pub fn halt(&self, error: Error) {
        let _ = self.endings.0.send(Err(error));
    }

    /// Calls `hook` however the run ends, short of a kill. After an error other threads are still
    /// running then, since one of them may be blocked for good on a pipe.
    pub fn on_exit(&self, hook: impl FnOnce(Option<&Error>) + Send + 'static) {
        lock(&self.exit_hooks).push(Box::new(hook));
    }

    /// Calls the exit hooks, newest first.
    pub fn exit(&self, error: Option<&Error>) {
        let hooks = std::mem::take(&mut *lock(&self.exit_hooks));
        hooks.into_iter().rev().for_each(|hook| hook(error));
    }

    /// Starts a thread that the run waits for, and whose error ends the run.
    ///
    /// `work` is dropped only after its error is recorded. Its channels close with it, and what
    /// other threads make of that must not be taken for the cause.
    pub(super) fn spawn(
        self: &Arc<Self>,
        name: &str,
        mut work: impl FnMut() -> Result<()> + Send + 'static,
    ) -> Result<()> {
        let run = self.clone();
        self.running.fetch_add(1, Ordering::SeqCst);
        self.background(name, move || {
            let ending = catch_panic(&mut work).unwrap_or_else(|bug| Err(Error::Stopped(bug)));
            let _ = run.endings.0.send(ending);
        })
    }

    /// Starts a thread that the run does not wait for.
    pub fn background(&self, name: &str, work: impl FnOnce() + Send + 'static) -> Result<()> {
        let endings = self.endings.0.clone();
        let spawned = std::thread::Builder::new().name(name.replace('\0', "")).spawn(move || {
            if let Err(bug) = catch_panic(work) {
                let _ = endings.send(Err(Error::Stopped(bug)));
            }
        });
        spawned.map(drop).map_err(|error| Error::stopped(format!("cannot start a thread: {error}")))
    }

    /// Waits until every thread has ended, or for the first error.
    pub(super) fn wait(&self) -> Result<()> {
        while self.running.load(Ordering::SeqCst) > 0 {
            crossbeam_channel::select! {
                recv(self.endings.1) -> ending => ending.unwrap_or(Ok(()))?,
                recv(dropped_receipts()) -> unit => {
                    return unit.map_or(Ok(()), |unit| Err(self.explain_dropped(&unit)));
                }
            }
            self.running.fetch_sub(1, Ordering::SeqCst);
        }
        Ok(())
    }

    /// A thread that is leaving with an error drops its receipts first, so that error is awaited.
    fn explain_dropped(&self, unit: &Unit) -> Error {
        let deadline = Instant::now() + Duration::from_secs(3);
        let mut endings = std::iter::from_fn(|| self.endings.1.recv_deadline(deadline).ok());
        endings.find_map(Result::err).unwrap_or_else(|| {
            Error::stopped(format!(
                "{} was dropped without an answer; this is a bug in tuplekit. What was not acked \
                 will be replayed",
                unit.locate(None)
            ))
        })
    }
}
