//! `watch` as a source: it sends the files that are ready, and acts on their answers.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, ErrorKind, IsTerminal};
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::adoption::AdoptedFiles;
use super::claims::Claims;
use super::history::HistoryLog;
use super::in_flight::InFlightFiles;
use super::readiness::{FileStamp, ReadyFile};
use super::scanner::Scanner;
use super::taken::{DecidedFile, FileOutcome, SentFile, TakenFile};
use super::{Folder, FolderStatus};
use crate::base::{Cause, OrStop, Remedy, Result, Shown};
use crate::read::{FileReader, ReadAhead, WaitingFile, read_failure};
use crate::source::checksum;
use crate::source::retries::{Attempt, Retries};
use crate::sys::dir::Dir;
use crate::sys::writers::{Writers, writers};
use crate::sys::{files, lock, pipe};
use crate::topology::{Context, Event, Feed, Source};
use crate::tuple::{Answer, FileRecord, Label};

/// The files that may be on their way at once. The rest stay in the folder for other watchers.
const MOST_IN_FLIGHT: usize = 1024;
/// The files that share one sync of the log.
const MOST_UNMOVED: usize = 256;
/// How often a file may be taken under `--once` and turn out to be changing.
const MOST_EARLY_TAKES: u32 = 3;

/// The source that `watch` plans.
pub struct Watcher {
    pub folder: Folder,
    pub reader: FileReader,
    /// Whether the process writes its results under `--out`.
    pub has_reports: bool,
}

/// What the loop does after a step.
enum NextStep {
    Now,
    After(Duration),
    AfterAnswer,
    /// No file is left to send, unless one fails.
    Done,
}

/// A file that has been taken and opened, and is not yet a unit.
struct OpenedFile {
    attempt: Attempt<TakenFile>,
    stamp: FileStamp,
    file: Option<Arc<File>>,
}

struct WatchLoop<'a> {
    watcher: &'a Watcher,
    cx: &'a Context,
    feed: &'a mut Feed,
    in_flight: &'a Mutex<InFlightFiles>,
    scanner: Scanner,
    /// A file that is ready, and waits for the naming lock.
    ready: Option<ReadyFile>,
    /// Those that are still here at a stop go back with the unfinished.
    opened: ReadAhead<OpenedFile>,
    is_adoption_due: bool,
    adopted: AdoptedFiles,
    retries: Retries<TakenFile>,
    early_takes: HashMap<PathBuf, u32>,
    /// Under `--keep`, the folder as any process can find it.
    kept_in: Option<PathBuf>,
}

impl Source for Watcher {
    fn run(&mut self, cx: &Context, feed: &mut Feed) -> Result<()> {
        let in_flight = Arc::new(Mutex::new(InFlightFiles::new(cx, self.announce(cx))));
        let at_exit = in_flight.clone();
        cx.run.on_exit(move |_| {
            let mut in_flight = lock(&at_exit);
            in_flight.close();
            // The source's thread may still be running, and must take nothing more.
            std::mem::forget(in_flight);
        });
        let (folder, mut opening) = (&self.folder, lock(&in_flight));
        let log = folder.options.log.as_ref();
        opening.log = log.map(|path| HistoryLog::open(path, folder)).transpose()?;
        opening.claims = (!folder.options.keep).then(|| Claims::open(folder, cx)).transpose()?;
        drop(opening);
        let probed = folder.clone();
        cx.run.metrics.add_probe(cx.stage_name(), move || {
            FolderStatus::of(&probed).iter().map(FolderStatus::backlog).collect()
        });
        let mut watch_loop = WatchLoop {
            watcher: self,
            cx,
            scanner: Scanner::new(folder, feed)?,
            feed,
            in_flight: &in_flight,
            ready: None,
            opened: ReadAhead::new(self.reader.clone(), cx),
            is_adoption_due: true,
            adopted: AdoptedFiles::default(),

            retries: Retries::new(folder.options.retries),
            early_takes: HashMap::new(),
            kept_in: folder.options.keep.then(|| files::resolve(folder.dir())),
        };
        let outcome = watch_loop.run();
        // Whatever call failed, a folder that has gone is the better explanation.
        outcome.or_else(|error| watch_loop.check_folder().and(Err(error)))
    }
}

impl Watcher {
    /// Tells a person at a terminal what is being watched, and says whether to show each file.
    /// Results that come to the terminal, perhaps through a pipe, are not to be written over.
    fn announce(&self, cx: &Context) -> bool {
        let is_silent = self.has_reports || pipe::is_file(io::stdout());
        if io::stderr().is_terminal() && (is_silent || !io::stdout().is_terminal()) {
            let until = if self.folder.options.once { "once" } else { "until Ctrl-C" };
            let (stage, dir) = (cx.stage_name(), Shown::path(self.folder.dir()));
            cx.run.note(format_args!("{stage}: watching {dir} {until}"));
        }
        io::stderr().is_terminal() && is_silent
    }
}

impl WatchLoop<'_> {
    fn run(&mut self) -> Result<()> {
        self.scanner.scan()?;
        while !self.cx.run.is_stopping() {
            let next = self.step()?;
            let file = match next {
                NextStep::Now => self.opened.next_due(),
                _ => self.opened.next_waiting(),
            };
            let pause = match file.map_or(Ok(next), |file| self.send(file))? {
                NextStep::Done if self.feed.in_flight() == 0 => break,
                NextStep::Done | NextStep::AfterAnswer => Duration::MAX,
                NextStep::After(pause) => pause,
                NextStep::Now => Duration::ZERO,
            };
            self.poll_answers(pause)?;
        }
        while self.feed.in_flight() > 0 {
            self.poll_answers(Duration::MAX)?;
        }
        self.poll_answers(Duration::ZERO)?;
        lock(self.in_flight).awaits_totals = true;
        self.feed.end()?;
        while self.feed.is_owed() {
            self.poll_answers(Duration::MAX)?;
        }
        Ok(())
    }

    /// Opens one file if it can.
    fn step(&mut self) -> Result<NextStep> {
        if self.feed.in_flight() >= MOST_IN_FLIGHT || lock(self.in_flight).is_reading_alone() {
            return Ok(NextStep::AfterAnswer);
        }
        if self.is_adoption_due {
            return self.adopt();
        }
        match self.retries.next_due() {
            Some(attempt) if attempt.input.deaths.is_some() => {
                self.adopted.first.push_front(attempt)
            }
            Some(attempt) => return self.open_again(attempt, false),
            None => {}
        }
        if self.adopted.first.is_empty()
            && let Some(ready) = self.ready.take().or_else(|| self.scanner.next())
        {
            return self.take(ready);
        }
        let others_are_sent = self.scanner.is_between_scans() && self.retries.is_empty();
        let AdoptedFiles { first, last, .. } = &mut self.adopted;
        let queue = if first.is_empty() && others_are_sent { last } else { first };
        if !queue.is_empty() && (self.feed.in_flight() > 0 || !self.opened.is_empty()) {
            return Ok(NextStep::AfterAnswer);
        }
        if let Some(attempt) = queue.pop_front() {
            return self.open_again(attempt, true);
        }
        self.check_folder()?;
        self.is_adoption_due = self.scanner.refresh()?;
        if self.is_adoption_due {
            return Ok(NextStep::Now);
        }
        let pause = self.retries.pause().into_iter().chain(self.scanner.pause()).min();
        Ok(pause.map_or(NextStep::Done, NextStep::After))
    }

    fn check_folder(&self) -> Result<()> {
        lock(self.in_flight).claims.iter().try_for_each(Claims::check)
    }

    /// The folder in which files are once they are taken.
    fn holder(&self) -> Dir {
        lock(self.in_flight)
            .claims
            .as_ref()
            .map_or(&self.scanner.dir, |claims| &claims.files)
            .clone()
    }

    fn adopt(&mut self) -> Result<NextStep> {
        let pause = self.adopted.adopt(&mut lock(self.in_flight), self.cx)?;
        self.is_adoption_due = pause.is_some();
        Ok(pause.map_or(NextStep::Now, NextStep::After))
    }

    fn take(&mut self, ready: ReadyFile) -> Result<NextStep> {
        let mut in_flight = lock(self.in_flight);
        let Some(claims) = &mut in_flight.claims else {
            drop(in_flight);
            return self.take_kept(ready);
        };
        let Some(naming) = claims.naming.try_lock(self.cx)? else {
            self.ready = Some(ready);
            return Ok(NextStep::After(claims.naming.pause()));
        };
        let ReadyFile { name, stamp, arrived, file } = ready;
        let notes = claims.journal.first_notes(arrived);
        let error = match claims.take(&name, notes, &naming) {
            Ok(claim) => {
                drop((naming, in_flight));
                return self.open(Attempt::first(TakenFile::claimed(claim)), stamp, file);
            }
            Err(error) => error,
        };
        match error.kind() {
            // Another watcher was first, or its folder has been replaced.
            ErrorKind::NotFound | ErrorKind::NotADirectory => {}
            ErrorKind::PermissionDenied
            | ErrorKind::InvalidFilename
            | ErrorKind::CrossesDevices
            | ErrorKind::ResourceBusy => {
                self.cx.run.warn(format_args!(
                    "{}: {}: cannot move it, so it stays where it is: {error}",
                    self.cx.stage_name(),
                    Shown::path(&name)
                ));
                self.cx.run.add_failures(1);
                self.scanner.pass_over(name, stamp, None);
            }
            _ => return Err(error).or_stop("take", &self.watcher.folder.dir().join(name)),
        }
        Ok(NextStep::Now)
    }

    /// Sends a file that stays where it is, unless a ledger has it as it is now.
    fn take_kept(
        &mut self,
        ReadyFile { name, stamp, arrived, file }: ReadyFile,
    ) -> Result<NextStep> {
        let ledger = &self.cx.run.ledger;
        // A total must follow even an edit that puts the file's time back.
        let is_followed = ledger.is_here() || ledger.wants_checksums();
        self.scanner.pass_over(name.clone(), stamp, is_followed.then_some(arrived));
        let about = file.as_ref().ok().filter(|_| is_followed).and_then(|it| it.metadata().ok());
        let known = self.kept_in.as_ref().zip(about);
        if known.is_some_and(|(dir, about)| ledger.has(&dir.join(&name), &files::version(&about))) {
            return Ok(NextStep::Now);
        }
        self.open(Attempt::first(TakenFile::kept(name)), stamp, file)
    }

    /// Describes a file to a ledger, if one may get it.
    fn record(&self, taken: &TakenFile, file: Option<&File>) -> Option<FileRecord> {
        let run = &self.cx.run;
        if self.kept_in.is_none() && !run.ledger.wants_checksums() {
            return None;
        }
        let about = file.map_or_else(|| self.holder().metadata(&taken.name), File::metadata);
        let mut record = checksum::describe(file, &about.ok()?, run);
        record.folder = self.kept_in.as_ref().map(|dir| dir.to_string_lossy().into_owned());
        if let Some((claims, claim)) =
            lock(self.in_flight).claims.as_ref().zip(taken.claim.as_ref())
        {
            let order = claims.journal.get(&claim.name).order;
            record.taken = if order == 0 { record.taken } else { order / 1000 };
            record.sent_as = claims.sent_as(claim).map(|name| name.as_os_str().as_bytes().into());
        }
        Some(record)
    }

    fn open_again(&mut self, attempt: Attempt<TakenFile>, alone: bool) -> Result<NextStep> {
        let (holder, name) = (self.holder(), &attempt.input.name);
        let Some(stamp) = FileStamp::at(&holder, name) else { return Ok(NextStep::Now) };
        let file = holder.open_file(name);
        if !alone {
            return self.open(attempt, stamp, file);
        }
        lock(self.in_flight).begin_alone(&attempt.input);
        self.open(attempt, stamp, file)?;
        self.opened.next_waiting().map_or(Ok(NextStep::Now), |file| self.send(file))
    }

    fn open(
        &mut self,
        attempt: Attempt<TakenFile>,
        stamp: FileStamp,
        file: io::Result<File>,
    ) -> Result<NextStep> {
        let (name, file) = (attempt.input.name.clone(), file.map(Arc::new));
        let opened = OpenedFile { attempt, stamp, file: file.as_ref().ok().cloned() };
        let file = file.map_err(|error| read_failure(&error));
        self.opened.push(opened, (&name, &name), file, stamp.size).map(|()| NextStep::Now)
    }

    fn send(&mut self, (opened, content): (OpenedFile, WaitingFile)) -> Result<NextStep> {
        let OpenedFile { mut attempt, stamp, file } = opened;
        attempt.input.sends += 1;
        let name = attempt.input.name.clone();
        let record = self.record(&attempt.input, file.as_deref()).map(Arc::new);
        let receipt = self.feed.open(Label {
            record,
            name: name.as_os_str().as_bytes().into(),
            report: name.clone(),
            identity: attempt.input.claim.is_some().then(|| stamp.identity(file.as_deref())),
        })?;
        let unit = receipt.unit().clone();
        let sent = SentFile { unit: unit.clone(), attempt, stamp: Some(stamp) };
        lock(self.in_flight).sent.insert(unit.id(), sent);
        content.send(&unit, self.feed)?;
        if FileStamp::at(&self.holder(), &name) != Some(stamp)
            || file.is_some_and(|file| writers(&file) == Writers::Some)
        {
            let cause = Cause::new(Remedy::Resend, "it changed while it was read");
            unit.fail_at_source(cause.by(self.cx.stage_name()));
            lock(self.in_flight).sent.entry(unit.id()).and_modify(|sent| sent.stamp = None);
        }
        self.feed.close(receipt).map(|()| NextStep::Now)
    }

    fn poll_answers(&mut self, mut timeout: Duration) -> Result<()> {
        while let Some(event) = self.feed.next(std::mem::take(&mut timeout))? {
            let holder = self.holder();
            let mut in_flight = lock(self.in_flight);
            if self.feed.in_flight() == 0 {
                in_flight.end_alone();
            }
            let Event::Answer(unit, answer) = event else { continue };
            let Some(sent) = in_flight.sent.remove(&unit.id()) else { continue };
            match answer {
                Answer::Held => {
                    in_flight.show(&sent.attempt.input, "read; it moves once its total is safe");
                    in_flight.sent.insert(unit.id(), sent);
                }
                Answer::Ack => in_flight.acked(sent),
                Answer::Fail(cause) => self.on_fail(sent, &cause, &holder, &mut in_flight),
            }
            if in_flight.endings.len() >= MOST_UNMOVED {
                in_flight.move_ended()?;
            }
        }
        lock(self.in_flight).move_ended()
    }

    fn on_fail(
        &mut self,
        sent: SentFile,
        cause: &Cause,
        holder: &Dir,
        in_flight: &mut InFlightFiles,
    ) {
        let SentFile { unit, attempt, stamp } = sent;
        // Whatever went wrong with a file that was still being written may have come of that.
        let now = FileStamp::at(holder, &attempt.input.name);
        let Some(stamp) = stamp.filter(|&stamp| now == Some(stamp)) else {
            self.feed.note_replay(&unit, cause);
            return self.take_later(attempt, in_flight);
        };
        if let Err(Attempt { input: file, .. }) =
            self.retries.schedule(attempt, &unit, cause, self.feed)
        {
            self.feed.give_up(&unit, cause);
            let outcome = FileOutcome::Failed(unit.describe(cause));
            in_flight.endings.push(DecidedFile { file, bytes: stamp.size, outcome });
        }
    }

    /// Lets a file that is changing settle again: in the folder, or here if its name is taken.
    fn take_later(&mut self, mut attempt: Attempt<TakenFile>, in_flight: &mut InFlightFiles) {
        let (options, file) = (&self.watcher.folder.options, &mut attempt.input);
        let gives_up = options.once && {
            let starts = self.early_takes.entry(file.name.clone()).or_default();
            *starts += 1;
            *starts >= MOST_EARLY_TAKES
        };
        let claimed = in_flight.claims.as_mut().zip(file.claim.take());
        match claimed.map_or(Ok(file.name.clone()), |(claims, claim)| claims.put_back(claim)) {
            _ if gives_up => {}
            Ok(dropped) => self.scanner.reconsider(dropped),
            Err(claim) => {
                file.claim = Some(claim);
                let pause = options.settle.unwrap_or_default().max(Duration::from_millis(500));
                self.retries.postpone(pause, attempt);
            }
        }
    }
}
