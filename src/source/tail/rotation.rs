//! Matches the files that are there now to the logs that are known.
//!
//! A rotation may happen between any two system calls, and a copy is complete before its original
//! goes. So whenever a log is found to have lost its file, the files are listed afresh before
//! anything is concluded from that.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::fmt::Display;
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::content::LogContent;
use super::copies::{CopyFinder, Originality};
use super::fingerprint::{Fingerprint, Likeness};
use super::listing::{FoundFile, Listing, PathGlob};
use super::log::{Log, Whereabouts};
use super::offsets::{LogForm, LogPosition};
use crate::base::Shown;
use crate::topology::Context;

/// The newest logs keep their files open, to be read to the end even if renamed out of sight.
const MOST_OPEN: usize = 256;
/// How long a live run keeps a log whose file has gone, for a copy under a temporary name.
const GRACE: Duration = Duration::from_secs(5);
/// A compressed file that lacks its end is reported once it has been quiet for this long.
const ABANDONED: Duration = Duration::from_secs(60);

/// Whether the logs are as the files say.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum RotationState {
    Complete,
    /// A file is too new to tell. The logs can be read meanwhile.
    Pending,
    /// A rotation is under way, so an older log may have yet to be found.
    Interrupted,
}

pub struct KnownLogs<'a> {
    globs: &'a [PathGlob],
    cx: &'a Context,
    once: bool,
    /// Oldest first.
    pub logs: Vec<Log>,
    listing: Listing,
    /// Files that had to wait are not compared again before this, unless something else changes.
    next_comparison: Option<Instant>,
    reported: HashSet<PathBuf>,
}

/// A file that no log has.
struct UnknownFile {
    file: FoundFile,
    originality: Originality,
    is_rotation: bool,
    /// Whether it may belong to a known log, and so gets no id of its own.
    is_spoken_for: bool,
}

impl<'a> KnownLogs<'a> {
    pub fn new(
        globs: &'a [PathGlob],
        cx: &'a Context,
        once: bool,
        saved: Vec<LogPosition>,
    ) -> Self {
        let logs = saved.into_iter().map(Log::remembered).collect();
        let (listing, next_comparison, reported) = Default::default();
        Self { globs, cx, once, logs, listing, next_comparison, reported }
    }

    pub fn has_files(&self) -> bool {
        !self.listing.files.is_empty()
    }

    /// Looks at the files. Unless `is_patient`, none is too new to tell.
    pub fn refresh(&mut self, is_patient: bool) -> RotationState {
        if !self.locate() {
            return RotationState::Interrupted;
        }
        let started = Instant::now();
        if !self.once && self.next_comparison.is_some_and(|time| started < time) {
            return RotationState::Pending;
        }
        let matching = self.match_unknown(is_patient).unwrap_or(RotationState::Interrupted);
        let pause = started.elapsed() * 20;
        self.next_comparison = (matching != RotationState::Interrupted).then(|| started + pause);
        matching
    }

    /// Finds each log's file by its key, and says whether nothing has changed under it.
    fn locate(&mut self) -> bool {
        // A listing can miss a file that is being renamed, so only two that agree are believed.
        let listing = Listing::of(self.globs);
        let mut is_steady = listing.is_like(&self.listing);
        self.listing = listing;
        if is_steady {
            let by_key: HashMap<_, _> =
                self.listing.files.iter().map(|file| (file.key, file)).collect();
            let (mut troubles, closed) = (Vec::new(), self.logs.len().saturating_sub(MOST_OPEN));
            for (index, log) in self.logs.iter_mut().enumerate() {
                let (had_file, key) = (log.file().is_some(), log.position.key);
                match log.locate(key.and_then(|key| by_key.get(&key).copied())) {
                    Ok(is_current) => is_steady &= is_current,
                    Err(error) => troubles.push((log.name(), error.to_string())),
                }
                is_steady &= log.position.key == key && (log.file().is_some() || !had_file);
                if index < closed {
                    log.close();
                }
            }
            troubles.extend(
                self.listing.unlisted.iter().map(|(path, error)| (path.clone(), error.to_string())),
            );
            troubles.into_iter().for_each(|(path, error)| self.report_unreadable(&path, error));
        }
        if !is_steady {
            self.next_comparison = None;
        }
        is_steady
    }

    /// Gives the files that no log has to the logs that have no file, and new ids to the rest. It
    /// gives up if a rotation comes between.
    fn match_unknown(&mut self, is_patient: bool) -> Option<RotationState> {
        let (mut unknown, mut is_all_seen) = self.unknown_files(is_patient)?;
        // A file may have looked like no copy because its original had just been truncated.
        if !unknown.is_empty() && !self.locate() {
            return None;
        }
        let mut seekers = Vec::from_iter(0..self.logs.len());
        seekers.retain(|&index| !matches!(self.logs[index].whereabouts, Whereabouts::Listed(_)));
        // The log that is known best chooses first.
        seekers.sort_by_key(|&index| Reverse(self.logs[index].position.read.length));
        for index in seekers {
            is_all_seen &= self.find_heir(index, &mut unknown)?;
        }
        unknown.sort_by_key(|UnknownFile { file, is_rotation, .. }| {
            (
                file.extent.modified,
                !is_rotation,
                Reverse(file.rotation_number().filter(|_| *is_rotation)),
            )
        });
        let mut matching = RotationState::Complete;
        for UnknownFile { file, originality, is_rotation, is_spoken_for } in unknown {
            match originality {
                Originality::Original if !is_spoken_for => self.begin_log(&file, is_rotation)?,
                Originality::TooNewToTell => matching = RotationState::Pending,
                _ => {}
            }
        }
        if is_all_seen && matching == RotationState::Complete && self.listing.unlisted.is_empty() {
            self.forget_missing();
        }
        Some(matching)
    }

    /// The files with content that no log has, likeliest heirs first, and whether that is all.
    fn unknown_files(&mut self, is_patient: bool) -> Option<(Vec<UnknownFile>, bool)> {
        let known: HashSet<_> = self.logs.iter().filter_map(|log| log.position.key).collect();
        let mut finder = CopyFinder::new(&self.listing, is_patient);
        let (mut unknown, mut troubles) = (Vec::new(), Vec::new());
        for file in self
            .listing
            .files
            .iter()
            .filter(|file| file.extent.size > 0 && !known.contains(&file.key))
        {
            match finder.originality(file) {
                Ok(originality) => unknown.push(UnknownFile {
                    file: file.clone(),
                    originality: originality?,
                    is_rotation: self.listing.is_rotation(file),
                    is_spoken_for: false,
                }),
                Err(error) => troubles.push((file.clone(), error)),
            }
        }
        // A rotation may give a new file its owner only once it has been written.
        for (file, error) in troubles
            .iter()
            .filter(|(file, _)| self.once || file.quiet_for() > GRACE)
            .collect::<Vec<_>>()
        {
            self.report_unreadable(&file.path, error);
        }
        unknown.sort_by_key(|one| {
            (!one.is_rotation, one.originality == Originality::Copy, one.file.extent.modified)
        });
        Some((unknown, troubles.is_empty()))
    }

    /// Moves a log to the file that has its content, and says whether every file could be judged.
    fn find_heir(&mut self, index: usize, unknown: &mut Vec<UnknownFile>) -> Option<bool> {
        let (mut heir, mut is_judged) = (None, true);
        for (at, one) in unknown.iter_mut().enumerate() {
            let position = &self.logs[index].position;
            if position.read.length == 0 || was_truncated(position, &one.file) {
                continue;
            }
            let likeness = match compare(position, &one.file).transpose()? {
                Ok((Likeness::Whole, form)) => {
                    heir = Some((at, form));
                    break;
                }
                Ok((likeness, _)) => likeness,
                Err(_) => Likeness::Unfinished,
            };
            match likeness {
                Likeness::Shorter(copy)
                    if one.originality != Originality::Copy
                        && is_short_copy(position, &one.file, &copy) =>
                {
                    heir = heir.or(Some((at, LogForm::ShortCopy(copy))));
                }
                Likeness::Unfinished => {
                    (one.is_spoken_for, is_judged) = (true, false);
                    self.report_unfinished(&one.file, "it ends too soon");
                }
                _ => {}
            }
        }
        match heir {
            // The open file may have lines that the copy lacks.
            Some((at, _)) if self.logs[index].file().is_some() => unknown[at].is_spoken_for = true,
            Some((at, form)) => self.logs[index].move_to(&unknown.remove(at).file, form),
            None => {}
        }
        Some(is_judged)
    }

    fn begin_log(&mut self, file: &FoundFile, is_rotation: bool) -> Option<()> {
        let opened = LogContent::open(file).transpose()?;
        match opened.and_then(|content| Log::begin(file, content, is_rotation)) {
            Ok(log) => {
                let (stage, id) = (self.cx.stage_name(), &log.position.id);
                self.cx
                    .run
                    .trace(format_args!("{stage}: {}: a new log, {id}", Shown::path(&file.path)));
                self.logs.push(log);
                if let Some(older) = self.logs.len().checked_sub(MOST_OPEN + 1) {
                    self.logs[older].close();
                }
            }
            Err(error) => self.report_unreadable(&file.path, error),
        }
        Some(())
    }

    fn forget_missing(&mut self) {
        let grace = if self.once { Duration::ZERO } else { GRACE };
        let is_gone = |log: &mut Log| {
            let Whereabouts::Missing { since } = log.whereabouts else { return false };
            // Another run's globs may match a file that this one's do not.
            let is_there = || {
                let about = std::fs::metadata(&log.position.path);
                about.is_ok_and(|about| {
                    Some(FoundFile::new(log.name(), &about).key) == log.position.key
                })
            };
            since.elapsed() >= grace && log.unacked.is_empty() && !is_there()
        };
        for log in self.logs.extract_if(.., is_gone) {
            if log.has_unsent_lines() {
                self.cx.run.warn(format_args!(
                    "{}: {} was removed or truncated with lines unread, from offset {} on; give a \
                     glob that also matches its rotated names",
                    self.cx.stage_name(),
                    Shown::path(&log.name()),
                    log.sent
                ));
                self.cx.run.add_failures(1);
            }
        }
    }

    /// Sees to a log that has no more lines for now: its damage, and whether its file stays open.
    pub fn release(&mut self, index: usize) {
        let is_old = index + MOST_OPEN < self.logs.len();
        let log = &mut self.logs[index];
        let damage = log.damage().map(|error| (error.kind(), error.to_string()));
        match log.file().cloned().zip(damage) {
            Some((file, (io::ErrorKind::UnexpectedEof, why))) => self.report_unfinished(&file, why),
            Some((file, (_, why))) => self.report_unreadable(&file.path, why),
            None if is_old || !matches!(log.position.form, LogForm::Plain) => log.close(),
            None => {}
        }
    }

    /// Reports a compressed file that cannot be read to its end, unless it may still be written.
    fn report_unfinished(&mut self, file: &FoundFile, why: impl Display) {
        if file.quiet_for() > ABANDONED {
            self.report_unreadable(&file.path, format_args!("it is truncated or damaged: {why}"));
        }
    }

    pub fn report_unreadable(&mut self, path: &Path, why: impl Display) {
        if self.reported.insert(path.to_owned()) {
            let (stage, path) = (self.cx.stage_name(), Shown::path(path));
            self.cx.run.warn(format_args!("{stage}: cannot read {path}: {why}"));
            self.cx.run.add_failures(1);
        }
    }
}

fn compare(position: &LogPosition, file: &FoundFile) -> io::Result<Option<(Likeness, LogForm)>> {
    let Some(mut content) = LogContent::open(file)? else { return Ok(None) };
    let form =
        if content.is_compressed() { LogForm::Compressed { length: None } } else { LogForm::Plain };
    Ok(Some((position.read.compare(&mut content)?, form)))
}

/// Whether this is the plain file that lost the log's content. What it has now is new, however alike.
fn was_truncated(position: &LogPosition, file: &FoundFile) -> bool {
    position.key.is_none()
        && matches!(position.form, LogForm::Plain)
        && std::path::absolute(&file.path).is_ok_and(|path| path == Path::new(&position.path))
}

/// Whether a file that begins as a log does, and is shorter, was copied from it while it still
/// grew. A new file that begins alike is younger than the log's last line.
fn is_short_copy(position: &LogPosition, file: &FoundFile, copy: &Fingerprint) -> bool {
    match &position.form {
        LogForm::ShortCopy(known) if known.is_same(copy) => true,
        _ => position.key.is_none() || file.extent.modified <= position.extent.modified,
    }
}
