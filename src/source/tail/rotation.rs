//! Matches the files that are there now to the logs that are known.
//!
//! A rotation may happen between any two system calls, and a copy is complete before its original
//! goes. So whenever a log is found to have lost its file, the files are listed afresh before
//! anything is concluded from that.

use std::cmp::Reverse;
use std::fmt::Display;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use foldhash::{HashMap, HashSet};

use super::content::LogContent;
use super::copies::{CopyFinder, Originality};
use super::descriptors;
use super::heads::Heads;
use super::heirs::{HeirFinder, Inheritance, UnknownFile};
use super::listing::{FolderSearch, FoundFile, InodeKey, Listing, PathGlob};
use super::log::{Log, Whereabouts, has_writers};
use super::offsets::{LogForm, LogPosition};
use crate::base::Shown;
use crate::topology::Context;

/// How long a live run keeps a log whose file has gone, for a copy under a temporary name.
const GRACE: Duration = Duration::from_secs(5);
/// A compressed file that lacks its end is reported once it has been quiet for this long.
const ABANDONED: Duration = Duration::from_secs(60);

/// However long comparing takes, a new file waits no longer than this for its turn.
const LONGEST_PAUSE: Duration = Duration::from_secs(2);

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
    /// Each log's place in `logs`.
    places: HashMap<String, usize>,
    /// Whether the positions have changed by more than what has been read.
    pub has_news: bool,
    listing: Listing,
    heads: Heads,
    /// Files that are no logs yet, since they are empty or too new to tell. They are kept open, in
    /// case they get lines and lose their names between two looks.
    unborn: HashMap<InodeKey, (PathBuf, File)>,
    /// How many more files may be kept open.
    room: usize,
    /// Files that had to wait are not compared again before this, unless something else changes.
    next_comparison: Option<Instant>,
    reported: HashSet<PathBuf>,
}

impl<'a> KnownLogs<'a> {
    pub fn new(
        globs: &'a [PathGlob],
        cx: &'a Context,
        once: bool,
        saved: Vec<LogPosition>,
    ) -> Self {
        let (logs, places, listing, heads, unborn, next_comparison, reported) = Default::default();
        let (has_news, room) = (false, 0);
        let mut known = Self {
            globs,
            cx,
            once,
            logs,
            places,
            has_news,
            listing,
            heads,
            unborn,
            room,
            next_comparison,
            reported,
        };
        saved.into_iter().for_each(|position| known.push(Log::remembered(position)));
        known
    }

    fn push(&mut self, log: Log) {
        self.places.insert(log.position.id.clone(), self.logs.len());
        self.logs.push(log);
        self.has_news = true;
    }

    pub fn by_id(&mut self, id: &str) -> Option<&mut Log> {
        self.logs.get_mut(*self.places.get(id)?)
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
        let pause = (started.elapsed() * 20).min(LONGEST_PAUSE);
        self.next_comparison = (matching != RotationState::Interrupted).then(|| started + pause);
        matching
    }

    /// Finds each log's file by its key, and says whether nothing has changed under it.
    fn locate(&mut self) -> bool {
        // A listing can miss a file that is being renamed, so only two that agree are believed.
        let listing = Listing::of(self.globs);
        let mut is_steady = listing.is_like(&self.listing);
        self.listing = listing;
        self.share_descriptors();
        if is_steady {
            let by_key: HashMap<_, _> =
                self.listing.files.iter().map(|file| (file.key, file)).collect();
            let mut troubles = Vec::new();
            for log in &mut self.logs {
                let (had_file, key) = (log.file().is_some(), log.position.key);
                match log.locate(key.and_then(|key| by_key.get(&key).copied())) {
                    Ok(is_current) => is_steady &= is_current,
                    Err(error) => troubles.push((log.name(), error.to_string())),
                }
                is_steady &= log.position.key == key && (log.file().is_some() || !had_file);
                if !log.stays_open {
                    log.rest();
                }
            }
            troubles.extend(
                self.listing.unlisted.iter().map(|(path, error)| (path.clone(), error.to_string())),
            );
            let unlisted =
                Vec::from_iter(self.unborn.extract_if(|key, _| !by_key.contains_key(key)));
            for (key, (path, file)) in unlisted {
                troubles.extend(
                    self.follow_unlisted(key, &path, file)
                        .err()
                        .map(|error| (path, error.to_string())),
                );
            }
            troubles.into_iter().for_each(|(path, error)| self.report_unreadable(&path, error));
        }
        if !is_steady {
            (self.next_comparison, self.has_news) = (None, true);
        }
        is_steady
    }

    /// Decides which files stay open: those that must, then the newest logs, then unborn ones.
    fn share_descriptors(&mut self) {
        let known: HashSet<_> = self.logs.iter().filter_map(|log| log.position.key).collect();
        self.unborn.retain(|key, _| !known.contains(key));
        let taken = self.logs.iter().filter(|log| log.must_stay_open()).count() + self.unborn.len();
        self.room = descriptors::room_for(taken + self.listing.files.len()).saturating_sub(taken);
        for log in self.logs.iter_mut().rev() {
            let is_plain = matches!(log.position.form, LogForm::Plain);
            // At the start of a run, every log is missing until it has been located.
            let is_wanted =
                is_plain && !log.must_stay_open() && (log.file().is_some() || log.is_unseen());
            log.stays_open = is_wanted && self.room > 0;
            self.room -= usize::from(log.stays_open);
        }
        for file in &self.listing.files {
            // One with a rotation's name may be a copy, whose lines are another log's.
            let is_unborn = !self.once && !known.contains(&file.key) && !file.has_rotation_suffix();
            if is_unborn
                && self.room > 0
                && !self.unborn.contains_key(&file.key)
                && let Ok(Some(open)) = file.open()
            {
                self.unborn.insert(file.key, (file.path.clone(), open));
                self.room -= 1;
            }
        }
    }

    /// Makes a log of an unborn file that has lost its name, once it has lines.
    fn follow_unlisted(&mut self, key: InodeKey, path: &Path, open: File) -> io::Result<()> {
        let may_grow = has_writers(&open)?;
        let file = FoundFile::new(path.to_owned(), &open.metadata()?);
        if file.extent.size == 0 {
            self.unborn.extend(may_grow.then_some((key, (file.path, open))));
            return Ok(());
        }
        let content = LogContent::of(open, file.extent.size)?;
        if !content.is_compressed() {
            let mut log = Log::begin(&file, content, true)?;
            log.drain_in(file);
            self.push(log);
        }
        Ok(())
    }

    /// Finds the files that have been renamed out of the globs' sight while they were not open.
    fn find_strays(&mut self) {
        let (mut folders, mut troubles) = (FolderSearch::default(), Vec::new());
        for log in &mut self.logs {
            let found =
                log.search(&mut folders, |path| self.globs.iter().any(|glob| glob.finds(path)));
            troubles.extend(found.err().map(|error| (log.name(), error)));
            if matches!(log.whereabouts, Whereabouts::Draining(_)) && !log.stays_open {
                log.stays_open = !log.must_stay_open() && self.room > 0;
                self.room -= usize::from(log.stays_open);
                log.rest();
            }
        }
        troubles.into_iter().for_each(|(path, error)| self.report_unreadable(&path, error));
    }

    /// Gives the files that no log has to the logs that have no file, and new ids to the rest. It
    /// gives up if a rotation comes between.
    fn match_unknown(&mut self, is_patient: bool) -> Option<RotationState> {
        let (mut unknown, mut is_all_seen) = self.unknown_files(is_patient)?;
        // A file may have looked like no copy because its original had just been truncated.
        if !unknown.is_empty() && !self.locate() {
            return None;
        }
        self.find_strays();
        let mut seekers = Vec::from_iter((0..self.logs.len()).filter(|_| !unknown.is_empty()));
        seekers.retain(|&index| !matches!(self.logs[index].whereabouts, Whereabouts::Listed(_)));
        // The log that is known best chooses first.
        seekers.sort_by_key(|&index| Reverse(self.logs[index].position.read.length));
        let finder = HeirFinder::new(&unknown, &self.heads);
        for index in seekers {
            let found = finder.search(&self.logs[index], &unknown)?;
            is_all_seen &= found.unfinished.is_empty();
            self.bequeath(index, found, &mut unknown);
        }
        unknown.retain(|one| !one.is_taken);
        unknown.sort_by_key(|UnknownFile { file, is_rotation, .. }| {
            (
                file.extent.modified,
                !is_rotation,
                Reverse(file.rotation_number().filter(|_| *is_rotation)),
            )
        });
        let mut matching = RotationState::Complete;
        for UnknownFile { file, originality, is_rotation, is_spoken_for, .. } in unknown {
            if is_spoken_for || originality == Originality::Copy {
                self.unborn.remove(&file.key);
            }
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
        let is_unknown = |file: &&FoundFile| file.extent.size > 0 && !known.contains(&file.key);
        let (mut unknown, mut troubles) = (Vec::new(), Vec::new());
        if !self.listing.files.iter().any(|file| is_unknown(&file)) {
            return Some((unknown, true));
        }
        self.heads.trim(&self.listing);
        let mut finder = CopyFinder::new(&self.listing, &mut self.heads, is_patient);
        for file in self.listing.files.iter().filter(is_unknown) {
            match finder.originality(file) {
                Ok(originality) => unknown.push(UnknownFile {
                    file: file.clone(),
                    originality: originality?,
                    is_rotation: finder.is_rotation(file),
                    is_spoken_for: false,
                    is_taken: false,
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

    /// Moves a log to the file that has its content, if one was found.
    fn bequeath(&mut self, index: usize, found: Inheritance, unknown: &mut [UnknownFile]) {
        for at in found.unfinished {
            unknown[at].is_spoken_for = true;
            self.report_unfinished(&unknown[at].file, "it ends too soon");
        }
        match found.heir {
            // The open file may have lines that the copy lacks.
            Some((at, _)) if self.logs[index].file().is_some() => unknown[at].is_spoken_for = true,
            Some((at, form)) => {
                self.logs[index].move_to(&unknown[at].file, form);
                (unknown[at].is_taken, self.has_news) = (true, true);
            }
            None => {}
        }
    }

    fn begin_log(&mut self, file: &FoundFile, is_rotation: bool) -> Option<()> {
        let opened = LogContent::open(file).transpose()?;
        match opened.and_then(|content| Log::begin(file, content, is_rotation)) {
            Ok(mut log) => {
                let (stage, id) = (self.cx.stage_name(), &log.position.id);
                self.cx
                    .run
                    .trace(format_args!("{stage}: {}: a new log, {id}", Shown::path(&file.path)));
                self.room += usize::from(self.unborn.remove(&file.key).is_some());
                log.stays_open = self.room > 0;
                self.room -= usize::from(log.stays_open);
                log.rest();
                self.push(log);
            }
            Err(error) => self.report_unreadable(&file.path, error),
        }
        Some(())
    }

    fn forget_missing(&mut self) {
        let grace = if self.once { Duration::ZERO } else { GRACE };
        let is_gone = |log: &mut Log| {
            let Whereabouts::Missing { since } = log.whereabouts else { return false };
            since.elapsed() >= grace && log.unacked.is_empty() && !log.has_original()
        };
        for log in self.logs.extract_if(.., is_gone) {
            if let Some(loss) = log.loss() {
                let (stage, name) = (self.cx.stage_name(), log.name());
                self.cx.run.warn(format_args!("{stage}: {} {loss}", Shown::path(&name)));
                self.cx.run.add_loss();
            }
        }
        if self.logs.len() < self.places.len() {
            self.places = self.logs.iter().map(|log| log.position.id.clone()).zip(0..).collect();
            self.has_news = true;
        }
    }

    /// Sees to a log that has no more lines for now: its damage, and whether its file stays open.
    pub fn release(&mut self, index: usize) {
        let log = &mut self.logs[index];
        let damage = log.damage().map(|error| (error.kind(), error.to_string()));
        match damage.and_then(|damage| Some((log.file()?.clone(), damage))) {
            Some((file, (io::ErrorKind::UnexpectedEof, why))) => self.report_unfinished(&file, why),
            Some((file, (_, why))) => self.report_unreadable(&file.path, why),
            None => log.rest(),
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
            self.cx.run.add_loss();
        }
    }
}
