//! `watch` as a source: it sends the files that are ready, and acts on their answers.

use std::collections::{HashMap, VecDeque};
use std::fs::File;
use std::io::{self, ErrorKind};
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use super::Folder;
use super::claims::{Claim, Claims};
use super::readiness::{self, FileStamp};
use super::scanner::{ReadyFile, Scanner};
use crate::read::{Decoding, read_failure};
use crate::sys::lock;
use crate::sys::writers::{Writers, writers};
use crate::topology::{Context, Event, Feed, Source};
use crate::tuple::{AckId, Answer, Cause, Label, OrStop, Remedy, Result, Shown, Unit};

/// The files that may be on their way at once. The rest stay in the folder for other watchers.
const MOST_IN_FLIGHT: usize = 1024;
/// How often a file may be taken under `--once` and turn out to be changing.
const MOST_EARLY_TAKES: u32 = 3;
pub const PARTLY_COUNTED: &str =
    "it changed after it had been read, so it is partly counted: the results have it as it was";

pub struct Watcher {
    pub folder: Folder,
    pub decoding: Decoding,
}

/// A file in this watcher's care. Under `--keep` it has no claim, and stays where it is.
struct TakenFile {
    name: PathBuf,
    claim: Option<Claim>,
    tries: u32,
}

/// What has to be seen to however the run ends.
struct InFlightFiles {
    claims: Option<Claims>,
    sent: HashMap<AckId, (Unit, TakenFile, FileStamp)>,
}

struct WatchLoop<'a> {
    watcher: &'a Watcher,
    cx: &'a Context,
    feed: &'a mut Feed,
    in_flight: Arc<Mutex<InFlightFiles>>,
    scanner: Scanner,
    adopted: VecDeque<TakenFile>,
    retries: Vec<(Instant, TakenFile)>,
    early_takes: HashMap<PathBuf, u32>,
}

impl Source for Watcher {
    fn run(&mut self, cx: &Context, feed: &mut Feed) -> Result<()> {
        let in_flight = Arc::new(Mutex::new(InFlightFiles { claims: None, sent: HashMap::new() }));
        let at_exit = in_flight.clone();
        cx.run.on_exit(move |_| {
            let mut in_flight = lock(&at_exit);
            in_flight.close();
            // The source's thread may still be running, and must take nothing more.
            std::mem::forget(in_flight);
        });
        if !self.folder.options.keep {
            let mut in_flight = lock(&in_flight);
            in_flight.claims = Some(Claims::open(&self.folder)?);
        }
        let scanner = Scanner::new(&self.folder, feed);
        let (adopted, retries, early_takes) = Default::default();
        let mut watch_loop = WatchLoop {
            watcher: self,
            cx,
            feed,
            in_flight,
            scanner,
            adopted,
            retries,
            early_takes,
        };
        let outcome = watch_loop.run();
        // Whatever call failed, a folder that has gone is the better explanation.
        outcome.or_else(|error| watch_loop.check_folder().and(Err(error)))
    }
}

impl InFlightFiles {
    fn path(&self, taken: &TakenFile, folder: &Folder) -> PathBuf {
        self.claims
            .as_ref()
            .zip(taken.claim.as_ref())
            .map_or_else(|| folder.dir().join(&taken.name), |(claims, claim)| claims.path(claim))
    }

    /// Moves an acked file on, and says whether it was still as it had been read.
    fn finish(
        &self,
        claim: Option<Claim>,
        stamp: FileStamp,
        renamed: impl FnOnce(PathBuf),
    ) -> Result<bool> {
        let Some((claims, claim)) = self.claims.as_ref().zip(claim) else { return Ok(true) };
        if FileStamp::at(&claims.path(&claim)) != Some(stamp) {
            return claims.fail(claim, PARTLY_COUNTED).map(|()| false);
        }
        if let Some(place) = claims.finish(claim)? {
            renamed(place);
        }
        Ok(true)
    }

    fn close(&mut self) {
        for (unit, taken, stamp) in std::mem::take(&mut self.sent).into_values() {
            if unit.is_acked() {
                // If it cannot be moved it goes back with the others.
                let _ = self.finish(taken.claim, stamp, drop);
            }
        }
        self.claims.iter().for_each(Claims::close);
    }
}

impl WatchLoop<'_> {
    fn run(&mut self) -> Result<()> {
        self.scanner.scan()?;
        self.adopt()?;
        while !self.cx.run.is_stopping() {
            let pause = if self.feed.in_flight() < MOST_IN_FLIGHT {
                self.step()?
            } else {
                Some(Duration::MAX)
            };
            match pause {
                None if self.feed.in_flight() == 0 => break,
                pause => self.poll_answers(pause.unwrap_or(Duration::MAX))?,
            }
        }
        while self.feed.in_flight() > 0 {
            self.poll_answers(Duration::MAX)?;
        }
        self.feed.end()?;
        while self.feed.is_owed() {
            self.poll_answers(Duration::MAX)?;
        }
        Ok(())
    }

    /// Sends one file if it can. It gives the time until there may be another, if there ever may.
    fn step(&mut self) -> Result<Option<Duration>> {
        if let Some(due) = self.retries.iter().position(|(time, _)| *time <= Instant::now()) {
            let (_, taken) = self.retries.remove(due);
            self.send_again(taken)?;
        } else if let Some(ready) = self.scanner.next() {
            self.take(ready)?;
        } else if self.scanner.is_between_scans() && !self.adopted.is_empty() {
            // One of these may be what killed its watcher, so the others are seen through first.
            if self.feed.in_flight() > 0 {
                return Ok(Some(Duration::MAX));
            }
            self.retries.extend(self.adopted.drain(..).map(|taken| (Instant::now(), taken)));
        } else if self.check_folder().and_then(|()| self.scanner.refresh())? {
            self.adopt()?;
        } else {
            let retries =
                self.retries.iter().map(|(time, _)| time.saturating_duration_since(Instant::now()));
            return Ok(retries.chain(self.scanner.pause()).min());
        }
        Ok(Some(Duration::ZERO))
    }

    fn check_folder(&self) -> Result<()> {
        lock(&self.in_flight).claims.iter().try_for_each(Claims::check)
    }

    fn adopt(&mut self) -> Result<()> {
        let adopted =
            lock(&self.in_flight).claims.as_ref().map_or(Ok(Vec::new()), Claims::adopt)?;
        self.adopted.extend(adopted.into_iter().map(|claim| TakenFile {
            name: claim.name.clone(),
            claim: Some(claim),
            tries: 0,
        }));
        Ok(())
    }

    fn take(&mut self, ReadyFile { name, stamp, file }: ReadyFile) -> Result<()> {
        let claimed =
            lock(&self.in_flight).claims.as_ref().map(|claims| claims.take(&name)).transpose();
        match claimed {
            Ok(Some(claim)) => self.send(
                TakenFile { name: claim.name.clone(), claim: Some(claim), tries: 0 },
                stamp,
                file,
            ),
            Ok(None) => {
                self.scanner.pass_over(name.clone(), stamp);
                self.send(TakenFile { name, claim: None, tries: 0 }, stamp, file)
            }
            // Another watcher was first.
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
            Err(error)
                if matches!(
                    error.kind(),
                    ErrorKind::PermissionDenied
                        | ErrorKind::InvalidFilename
                        | ErrorKind::CrossesDevices
                        | ErrorKind::ResourceBusy
                ) =>
            {
                self.cx.run.warn(format_args!(
                    "{}: {}: cannot move it, so it stays where it is: {error}",
                    self.cx.stage_name(),
                    Shown::path(&name)
                ));
                self.cx.run.add_failures(1);
                self.scanner.pass_over(name, stamp);
                Ok(())
            }
            Err(error) => Err(error).or_stop("take", &self.watcher.folder.dir().join(name)),
        }
    }

    fn send_again(&mut self, taken: TakenFile) -> Result<()> {
        let path = lock(&self.in_flight).path(&taken, &self.watcher.folder);
        FileStamp::at(&path).map_or(Ok(()), |stamp| self.send(taken, stamp, readiness::open(&path)))
    }

    fn send(&mut self, taken: TakenFile, stamp: FileStamp, file: io::Result<File>) -> Result<()> {
        let identity = taken.claim.is_some().then(|| stamp.identity());
        let receipt = self.feed.open(Label {
            name: taken.name.as_os_str().as_bytes().into(),
            report: taken.name.clone(),
            identity,
        })?;
        let unit = receipt.unit().clone();
        let path = lock(&self.in_flight).path(&taken, &self.watcher.folder);
        lock(&self.in_flight).sent.insert(unit.id(), (unit.clone(), taken, stamp));
        match &file {
            Ok(file) => self.watcher.decoding.send(file, Some(stamp.size), &unit, self.feed)?,
            Err(error) => unit.fail(read_failure(error).by(self.cx.stage_name())),
        }
        if FileStamp::at(&path) != Some(stamp)
            || file.is_ok_and(|file| writers(&file) == Writers::Some)
        {
            unit.withdraw(
                Cause::new(Remedy::Resend, "it changed while it was read").by(self.cx.stage_name()),
            );
            lock(&self.in_flight)
                .sent
                .entry(unit.id())
                .and_modify(|(.., stamp)| stamp.invalidate());
        }
        self.feed.close(receipt)
    }

    fn poll_answers(&mut self, mut timeout: Duration) -> Result<()> {
        while let Some(event) = self.feed.next(std::mem::take(&mut timeout))? {
            match event {
                Event::Answer(unit, Answer::Ack) => self.on_ack(&unit)?,
                Event::Answer(unit, Answer::Fail(cause)) => self.on_fail(&unit, &cause)?,
                Event::Answer(_, Answer::Held) | Event::Wake => {}
            }
        }
        Ok(())
    }

    fn on_ack(&mut self, unit: &Unit) -> Result<()> {
        let renamed = |place: PathBuf| {
            self.cx.run.warn(format_args!(
                "{}: {} is now {}, because its name was taken meanwhile; give each drop folder its \
                 own --finished",
                self.cx.stage_name(),
                unit.locate(None),
                Shown::path(&place)
            ));
        };
        let mut in_flight = lock(&self.in_flight);
        if let Some((_, taken, stamp)) = in_flight.sent.remove(&unit.id())
            && !in_flight.finish(taken.claim, stamp, renamed)?
        {
            self.feed.give_up(unit, &Cause::bad(PARTLY_COUNTED).by(self.cx.stage_name()));
        }
        Ok(())
    }

    fn on_fail(&mut self, unit: &Unit, cause: &Cause) -> Result<()> {
        let in_flight = self.in_flight.clone();
        let mut in_flight = lock(&in_flight);
        let Some((_, mut taken, stamp)) = in_flight.sent.remove(&unit.id()) else { return Ok(()) };
        // Whatever went wrong with a file that was still being written may have come of that.
        if FileStamp::at(&in_flight.path(&taken, &self.watcher.folder)) != Some(stamp) {
            self.feed.note_replay(unit, cause);
            self.take_later(taken, &in_flight);
            return Ok(());
        }
        taken.tries += u32::from(cause.remedy == Remedy::Retry);
        if cause.remedy != Remedy::None && taken.tries <= self.watcher.folder.options.retries {
            self.feed.note_replay(unit, cause);
            self.retries.push((Instant::now() + Feed::retry_pause(taken.tries), taken));
            return Ok(());
        }
        self.feed.give_up(unit, cause);
        in_flight
            .claims
            .as_ref()
            .zip(taken.claim)
            .map_or(Ok(()), |(claims, claim)| claims.fail(claim, &unit.describe(cause)))
    }

    /// Lets a file that is changing settle again: in the folder, or here if its name is taken.
    fn take_later(
        &mut self,
        TakenFile { name, claim, tries }: TakenFile,
        in_flight: &InFlightFiles,
    ) {
        let options = &self.watcher.folder.options;
        let gives_up = options.once && {
            let starts = self.early_takes.entry(name.clone()).or_default();
            *starts += 1;
            *starts >= MOST_EARLY_TAKES
        };
        match in_flight
            .claims
            .as_ref()
            .zip(claim)
            .map_or(Ok(name.clone()), |(claims, claim)| claims.put_back(claim))
        {
            _ if gives_up => {}
            Ok(dropped) => self.scanner.reconsider(dropped),
            Err(claim) => {
                let pause = options.settle.unwrap_or_default().max(Duration::from_millis(500));
                self.retries
                    .push((Instant::now() + pause, TakenFile { name, claim: Some(claim), tries }));
            }
        }
    }
}
