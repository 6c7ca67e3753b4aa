//! `tail` as a source: it sends each log's new lines in ranges, and saves how far they are acked.

use std::collections::{HashMap, HashSet};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use super::backlog::LogBacklog;
use super::lines::{LineFormat, LineRange};
use super::listing::PathGlob;
use super::log::{Log, NextLines};
use super::offsets::{self, OffsetsFolder};
use super::rotation::{KnownLogs, RotationState};
use crate::base::{Cause, Error, Remedy, Result, Shown, plural};
use crate::source::retries::{Attempt, Retries};
use crate::topology::{Context, Event, Feed, Source};
use crate::tuple::{AckId, Answer, Batch, Identity, Label, Unit, Units};

/// The blocks in a range. A total merges each unit's keys, so a backlog goes in large ones.
const RANGE_BLOCKS: usize = 32;
/// The blocks that are kept for a replay, beyond one for each range that is on its way.
const MOST_BLOCKS: usize = 2 * RANGE_BLOCKS;
/// Up to this length a log's fingerprint is synced before its lines are sent, so that after a crash
/// it is not taken for another with the same header.
const WELL_KNOWN: u64 = 16 << 10;
/// The bytes of the ranges that may wait for one such sync.
const MOST_UNSYNCED: u64 = 4 << 20;
const SAVE_PERIOD: Duration = Duration::from_millis(250);
const LONGEST_TURN: Duration = Duration::from_secs(2);
const POLL_PERIOD: Duration = Duration::from_millis(50);
const LONGEST_POLL_PERIOD: Duration = Duration::from_millis(700);

/// Where the files that are there at the first run are begun.
#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum StartAt {
    Earliest,
    Latest,
}

/// The source that `tail` plans.
pub struct Follower {
    pub globs: Vec<PathGlob>,
    pub format: LineFormat,
    pub offsets: Option<PathBuf>,
    /// Whether the offsets are written as well as read.
    pub saves: bool,
    pub start: StartAt,
    pub once: bool,
}

struct FollowLoop<'a> {
    follower: &'a Follower,
    cx: &'a Context,
    feed: &'a mut Feed,
    known: KnownLogs<'a>,
    offsets: Option<OffsetsFolder>,
    backlog: Option<LogBacklog>,
    next_save: Instant,
    last_send: Instant,
    /// The ranges that wait for their logs' fingerprints to be synced, and their bytes.
    unsynced: (Vec<LineRange>, u64),
    sent: HashMap<AckId, Attempt<LineRange>>,
    /// The blocks of the ranges in `sent`.
    blocks: usize,
    retries: Retries<LineRange>,
    /// After a restart a state may send a range back to be cut. Until the backlog is read, ranges
    /// go one at a time, so that later lines do not close that one's windows meanwhile.
    is_resuming: bool,
}

impl Source for Follower {
    fn run(&mut self, cx: &Context, feed: &mut Feed) -> Result<()> {
        let folder = self.offsets.as_deref();
        let offsets = folder.filter(|_| self.saves).map(OffsetsFolder::open).transpose()?;
        let saved = folder.map_or(Ok(None), offsets::load)?;
        let skips = saved.is_none() && self.start == StartAt::Latest;
        let mut follow_loop = FollowLoop {
            follower: self,
            cx,
            feed,
            is_resuming: saved.is_some() && !self.once,
            known: KnownLogs::new(&self.globs, cx, self.once, saved.unwrap_or_default()),
            offsets,
            backlog: cx.run.metrics.are_wanted().then(|| LogBacklog::new(&self.globs, cx)),
            next_save: Instant::now() + SAVE_PERIOD,
            last_send: Instant::now(),
            unsynced: Default::default(),
            sent: HashMap::new(),
            blocks: 0,
            retries: Retries::default(),
        };
        if skips {
            follow_loop.skip_to_the_ends()?;
        }
        let outcome = follow_loop.run();
        // What was acked before a failure need not be read again.
        outcome.and(follow_loop.save())
    }
}

impl FollowLoop<'_> {
    /// The files are read all the same, for their fingerprints.
    fn skip_to_the_ends(&mut self) -> Result<()> {
        'listing: loop {
            while self.known.refresh(false) == RotationState::Interrupted {}
            for index in 0..self.known.logs.len() {
                let mut next = self.next_lines(index)?;
                while let NextLines::Block(_) = next {
                    next = self.next_lines(index)?;
                }
                self.known.logs[index].advance();
                if let NextLines::Moved = next {
                    continue 'listing;
                }
            }
            return self.save();
        }
    }

    fn run(&mut self) -> Result<()> {
        let (mut is_first, mut has_read_all) = (true, false);
        while !self.cx.run.is_stopping() {
            let started = Instant::now();
            let matching = self.known.refresh(true);
            let cost = started.elapsed();
            if matching == RotationState::Interrupted || !self.send_round()? {
                self.poll_answers(cost)?;
                continue;
            }
            if std::mem::take(&mut is_first) && !self.known.has_files() {
                let globs =
                    self.follower.globs.iter().map(|glob| Shown::path(&glob.text).to_string());
                let (stage, globs) = (self.cx.stage_name(), Vec::from_iter(globs).join(" or "));
                self.cx.run.note(format_args!("{stage}: no file matches {globs} yet"));
            }
            self.is_resuming &= self.feed.in_flight() > 0;
            if self.follower.once && matching == RotationState::Complete {
                self.note_open_lines();
                has_read_all = true;
                break;
            }
            // However many files there are, looking at them takes a small share of the time.
            let due = started + POLL_PERIOD.max((cost * 8).min(LONGEST_POLL_PERIOD));
            while Instant::now() < due && !self.cx.run.is_stopping() {
                self.poll_answers(due.saturating_duration_since(Instant::now()).min(POLL_PERIOD))?;
            }
        }
        while self.feed.in_flight() > 0 || !self.retries.is_empty() {
            self.poll_answers(POLL_PERIOD)?;
        }
        // An end would close windows that the logs not yet read have rows for.
        if self.follower.once && !has_read_all && self.known.logs.len() > 1 {
            return Err(Error::stopped(
                "stopped before the ends of the logs; the next run goes on",
            ));
        }
        self.feed.end()?;
        while self.feed.is_owed() {
            self.poll_answers(POLL_PERIOD)?;
        }
        Ok(())
    }

    /// Sends every log as far as it was listed, unless a rotation or a stop comes between.
    fn send_round(&mut self) -> Result<bool> {
        for log in self.known.logs.iter_mut().filter(|_| self.follower.once) {
            log.limit = log.limit.or(log.file().and(log.end()));
        }
        let mut behind = Some(Vec::from_iter(0..self.known.logs.len()));
        while let Some(logs) = behind.take_if(|logs| !logs.is_empty()) {
            behind = self.take_turns(logs)?;
            self.send_unsynced()?;
        }
        Ok(behind.is_some() && !self.cx.run.is_stopping())
    }

    /// Sends a range of each of these logs, oldest first, and gives those that have more. So a
    /// backlog in one log holds up no other, and windows close at the pace of the slowest. Only
    /// the rotations of one log keep their order, as do all logs under `--once`.
    fn take_turns(&mut self, logs: Vec<usize>) -> Result<Option<Vec<usize>>> {
        let (mut behind, mut families) = (Vec::new(), HashSet::new());
        let family = |log: &Log| log.file().map(|file| file.family().to_vec());
        for index in logs {
            if !families.is_empty() && families.contains(&family(&self.known.logs[index])) {
                behind.push(index);
                continue;
            }
            loop {
                if !self.await_room()? {
                    return Ok(None);
                }
                match self.send_range(index)? {
                    None if self.follower.once => continue,
                    None => {
                        families.insert(family(&self.known.logs[index]));
                        behind.push(index);
                    }
                    Some(NextLines::Moved) => return Ok(None),
                    Some(_) => {}
                }
                break;
            }
        }
        Ok(Some(behind))
    }

    /// Waits until another range may be sent, and says whether the run goes on.
    fn await_room(&mut self) -> Result<bool> {
        while self.is_full() && !self.cx.run.is_stopping() {
            self.poll_answers(POLL_PERIOD)?;
        }
        Ok(!self.cx.run.is_stopping())
    }

    fn send_unsynced(&mut self) -> Result<()> {
        let (ranges, _) = std::mem::take(&mut self.unsynced);
        if !ranges.is_empty() {
            self.save()?;
        }
        for range in ranges {
            // One that a stop leaves unsent stays unacked, and so is the next run's.
            if self.await_room()? {
                self.send(Attempt::first(range))?;
            }
        }
        Ok(())
    }

    /// Without offsets no later run comes back for a last line that lacks its end.
    fn note_open_lines(&self) {
        let is_open = |log: &&Log| log.limit.is_some_and(|limit| log.sent < limit);
        for log in
            self.known.logs.iter().filter(|_| self.follower.offsets.is_none()).filter(is_open)
        {
            self.cx.run.note(format_args!(
                "{}: {}: offset {}: the last line has no end yet, and is left out",
                self.cx.stage_name(),
                Shown::path(&log.name()),
                log.sent
            ));
        }
    }

    fn is_full(&self) -> bool {
        // A bolt may keep its tuples until more come, so the wait for one range is bounded.
        let goes_singly = self.is_resuming && self.last_send.elapsed() < LONGEST_TURN;
        let most = if goes_singly { 1 } else { Units::MOST_RANGES_IN_FLIGHT };
        let is_backlog = self.blocks >= MOST_BLOCKS + self.feed.in_flight();
        self.feed.in_flight() >= most || is_backlog || !self.retries.is_empty()
    }

    /// Sends a log's next range if it has one. Unless that was full, it gives what ended it.
    fn send_range(&mut self, index: usize) -> Result<Option<NextLines>> {
        let (start, mut batches, mut ending) = (self.known.logs[index].sent, Vec::new(), None);
        let (mut file, readers) = (None, self.known.logs[index].file().map(|file| file.readers));
        while ending.is_none() && batches.len() < RANGE_BLOCKS {
            match self.next_lines(index)? {
                NextLines::Block(block) => {
                    let file = file.get_or_insert_with(|| self.known.logs[index].name());
                    let (rows, orphans) = self.follower.format.rows(block, file);
                    self.note_orphans(file, &orphans);
                    batches.push(rows);
                }
                other => ending = Some(other),
            }
        }
        let Some(file) = file else { return Ok(ending) };
        let log = &mut self.known.logs[index];
        log.unacked.insert(start);
        let (id, end, readers) = (log.position.id.clone(), log.sent, readers.unwrap_or_default());
        let range = LineRange {
            log: id,
            file,
            readers,
            header: log.header.clone().flatten(),
            start,
            end,
            batches,
        };
        let is_unsynced = log.saved_length < log.position.read.length.min(WELL_KNOWN);
        self.cx.run.bytes_read.fetch_add(end - start, Ordering::Relaxed);
        if self.offsets.is_some() && is_unsynced || !self.unsynced.0.is_empty() {
            self.unsynced.0.push(range);
            self.unsynced.1 += end - start;
        } else {
            self.send(Attempt::first(range))?;
        }
        if self.unsynced.1 >= MOST_UNSYNCED {
            self.send_unsynced()?;
        }
        self.poll_answers(Duration::ZERO).map(|()| ending)
    }

    fn note_orphans(&self, file: &Path, places: &[u64]) {
        if let Some(first) = places.first() {
            self.cx.run.warn(format_args!(
                "{}: {}: offset {first}: passed over {} of a record that was sent already",
                self.cx.stage_name(),
                Shown::path(file),
                plural(places.len() as u64, "line")
            ));
        }
    }

    fn next_lines(&mut self, index: usize) -> Result<NextLines> {
        let log = &mut self.known.logs[index];
        let next = match log.next_lines(self.cx.run.limits, &self.follower.format) {
            Ok(NextLines::Block(block)) => return Ok(NextLines::Block(block)),
            Ok(NextLines::TooLong) => {
                return Err(Error::stopped(format!(
                    "{}: offset {}: a {} is longer than {} bytes; raise --max-record if that is \
                     right",
                    Shown::path(&log.name()),
                    log.sent,
                    if self.follower.format.record_start.is_some() { "record" } else { "line" },
                    self.cx.run.limits.record
                )));
            }
            Ok(next) => next,
            Err(error) => {
                let name = log.name();
                self.known.report_unreadable(&name, error);
                NextLines::NoneYet
            }
        };
        self.known.release(index);
        Ok(next)
    }

    fn send(&mut self, attempt: Attempt<LineRange>) -> Result<()> {
        let LineRange { log, file, readers, header, start, end, batches } = &attempt.input;
        let identity = Identity::Range {
            partition: format!("log {log}"),
            start: *start,
            end: *end,
            log: Default::default(),
        };
        let name = file.as_os_str().as_bytes().to_vec();
        let receipt =
            self.feed.open(Label { name, identity: Some(identity), ..Label::named(log) })?;
        receipt.unit().restrict(*readers);
        receipt.unit().learn(|facts| facts.first_line.clone_from(header));
        for rows in batches.iter().filter(|rows| !rows.is_empty()) {
            self.feed.send(receipt.unit(), Batch::Rows(rows.clone()))?;
        }
        (self.blocks, self.last_send) = (self.blocks + batches.len(), Instant::now());
        self.sent.insert(receipt.unit().id(), attempt);
        self.feed.close(receipt)
    }

    fn poll_answers(&mut self, mut timeout: Duration) -> Result<()> {
        while let Some(event) = self.feed.next(std::mem::take(&mut timeout))? {
            let Event::Answer(unit, answer) = event else { continue };
            let Some(mut attempt) = self.sent.remove(&unit.id()) else { continue };
            self.blocks -= attempt.input.batches.len();
            match answer {
                Answer::Held => {
                    attempt.input.batches = Vec::new();
                    self.sent.insert(unit.id(), attempt);
                }
                Answer::Ack => {
                    if let Some(log) = self.known.by_id(&attempt.input.log) {
                        log.unacked.remove(&attempt.input.start);
                        log.advance();
                        self.known.has_news = true;
                    }
                }
                Answer::Fail(cause) => self.on_fail(attempt, &unit, &cause)?,
            }
        }
        while let Some(attempt) = self.retries.next_due() {
            self.send(attempt)?;
        }
        if self.known.has_news && Instant::now() >= self.next_save { self.save() } else { Ok(()) }
    }

    fn on_fail(&mut self, attempt: Attempt<LineRange>, unit: &Unit, cause: &Cause) -> Result<()> {
        let LineRange { start, end, .. } = attempt.input;
        match cause.remedy {
            Remedy::Cut(offset) if start < offset && offset < end => {
                self.known
                    .by_id(&attempt.input.log)
                    .into_iter()
                    .for_each(|log| log.unacked.extend([offset]));
                attempt
                    .input
                    .cut(offset)
                    .into_iter()
                    .try_for_each(|half| self.send(Attempt::first(half)))
            }
            _ => self.retries.schedule(attempt, unit, cause, self.feed).map_err(|_| {
                Error::stopped(format!(
                    "lines from offset {start} on stay unacked: {}",
                    unit.describe(cause)
                ))
            }),
        }
    }

    fn save(&mut self) -> Result<()> {
        let started = Instant::now();
        if let Some(offsets) = &mut self.offsets {
            offsets.save(&Vec::from_iter(self.known.logs.iter().map(|log| &log.position)))?;
        }
        self.known.logs.iter_mut().for_each(|log| log.saved_length = log.position.read.length);
        self.backlog.iter().for_each(|backlog| backlog.update(&self.known.logs));
        // However many logs there are, saving them takes a small share of the time.
        self.next_save = Instant::now() + SAVE_PERIOD.max(started.elapsed() * 10);
        self.known.has_news = false;
        Ok(())
    }
}
