//! One log: which file holds it, how far it has been sent, and its next lines.

use std::collections::BTreeSet;
use std::fs::File;
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::content::{CHUNK, LogContent};
use super::fingerprint::{ENDING, Fingerprint};
use super::lines::{LineBlock, LineFormat};
use super::listing::{FolderSearch, FoundFile, SizeAndTime};
use super::offsets::{LogForm, LogPosition};
use crate::sys::writers::{Writers, writers};
use crate::topology::Limits;

/// A file whose writers cannot be seen is taken to have none after this long.
const QUIET: Duration = Duration::from_secs(10);
/// A last record is taken to be whole once its file has been unchanged for this long.
const RECORD_PAUSE: Duration = Duration::from_secs(2);
/// How often a file that no glob matches is looked at.
const SEARCH_PERIOD: Duration = Duration::from_secs(5);

pub struct Log {
    pub position: LogPosition,
    pub whereabouts: Whereabouts,
    content: Option<LogContent>,
    /// The offset of the first line that has not been sent.
    pub sent: u64,
    /// The start of each range that is not acked.
    pub unacked: BTreeSet<u64>,
    /// Under `--once`, the size at which reading stops.
    pub limit: Option<u64>,
    /// How much of it `--offsets` knows it by.
    pub saved_length: u64,
    /// The file's extent when it last had no line to give.
    exhausted: Option<SizeAndTime>,
    /// Its first line if that could be a header, once it has a first line.
    pub header: Option<Option<String>>,
    /// Whether there is a descriptor to spare for its file.
    pub stays_open: bool,
    /// Whether its file was open when it was last seen, if this run has seen it.
    was_open: Option<bool>,
    /// Where its file is, if that has been found though no glob matches it.
    stray: Option<PathBuf>,
    last_search: Option<Instant>,
}

pub enum Whereabouts {
    Listed(FoundFile),
    /// No glob matches its file any more, but that is open or has been found, and may have more lines.
    Draining(FoundFile),
    Missing {
        since: Instant,
    },
}

pub enum NextLines {
    Block(LineBlock),
    NoneYet,
    /// Its file has been renamed or truncated since it was listed.
    Moved,
    TooLong,
}

impl Log {
    pub fn remembered(position: LogPosition) -> Self {
        Self {
            whereabouts: Whereabouts::Missing { since: Instant::now() },
            content: None,
            sent: position.acked,
            unacked: BTreeSet::new(),
            limit: None,
            saved_length: position.read.length,
            exhausted: None,
            header: None,
            stays_open: false,
            was_open: None,
            stray: None,
            last_search: None,
            position,
        }
    }

    /// Gives a new id to the content of a file.
    pub fn begin(file: &FoundFile, mut content: LogContent, rotated: bool) -> io::Result<Self> {
        let (mut read, is_compressed) = (Fingerprint::default(), content.is_compressed());
        // No further than was listed, so that the extent is never older than what was read.
        read.read_on(
            &mut content,
            if is_compressed { u64::MAX } else { file.extent.size }.min(CHUNK as u64),
        )?;
        let mut log = Self::remembered(LogPosition {
            id: format!("{:016x}", crate::sys::random()),
            acked: 0,
            read,
            path: String::new(),
            key: Some(file.key),
            extent: file.extent,
            form: if is_compressed { LogForm::Compressed { length: None } } else { LogForm::Plain },
            rotated,
        });
        (log.saved_length, log.content) = (0, Some(content).filter(|_| !is_compressed));
        log.settle_in(file);
        Ok(log)
    }

    /// Goes on in a file that has been found to have its content.
    pub fn move_to(&mut self, file: &FoundFile, form: LogForm) {
        (self.position.key, self.position.form) = (Some(file.key), form);
        (self.content, self.exhausted) = (None, None);
        self.settle_in(file);
    }

    fn settle_in(&mut self, file: &FoundFile) {
        if self.file().is_none_or(|known| known.path.as_os_str() != file.path.as_os_str()) {
            let path = file.absolute_path().to_string_lossy().into_owned();
            let before = Path::new(&self.position.path).file_name();
            self.position.rotated |= before.is_some() && before != Path::new(&path).file_name();
            self.position.path = path;
        }
        self.position.extent = file.extent;
        self.whereabouts = Whereabouts::Listed(file.clone());
        (self.was_open, self.stray) = (Some(self.content.is_some()), None);
    }

    pub fn file(&self) -> Option<&FoundFile> {
        match &self.whereabouts {
            Whereabouts::Listed(file) | Whereabouts::Draining(file) => Some(file),
            Whereabouts::Missing { .. } => None,
        }
    }

    pub fn name(&self) -> PathBuf {
        self.file().map_or_else(|| self.position.path.clone().into(), |file| file.path.clone())
    }

    /// Takes note of what a listing has under its key, and says whether that was still so when it
    /// looked closer.
    pub fn locate(&mut self, listed: Option<&FoundFile>) -> io::Result<bool> {
        let Some(file) = listed else { return self.drain().map(|()| true) };
        let is_unchanged = file.extent == self.position.extent;
        if !matches!(self.position.form, LogForm::Plain) {
            if is_unchanged {
                self.settle_in(file)
            } else {
                self.lose_content()
            }
            return Ok(true);
        }
        if !is_unchanged || self.file().is_none() || self.stays_open && self.content.is_none() {
            if !self.open(file)? {
                return Ok(false);
            }
            if !self.is_intact()? {
                return Ok(true);
            }
        }
        self.settle_in(file);
        Ok(true)
    }

    /// Goes on with an open file that is no longer listed, until it is read and nobody writes it.
    fn drain(&mut self) -> io::Result<()> {
        let open = self.content.as_ref().filter(|content| !content.is_compressed());
        let Some((content, known)) = open.zip(self.file()) else {
            self.lose_file();
            return Ok(());
        };
        let has_writers = has_writers(&content.file)?;
        let file = FoundFile::new(known.path.clone(), &content.file.metadata()?);
        if !has_writers && self.exhausted == Some(file.extent) {
            self.lose_file();
        } else if self.is_intact()? {
            self.drain_in(file);
        }
        Ok(())
    }

    /// Looks in its folder for a file that no glob matches any more, and reads on in it if there may
    /// be more. One that this run would never have matched is another job's, and is left alone.
    pub fn search(
        &mut self,
        folders: &mut FolderSearch,
        is_own: impl Fn(&Path) -> bool,
    ) -> io::Result<()> {
        let is_due = self.last_search.is_none_or(|time| time.elapsed() >= SEARCH_PERIOD);
        let Some(key) = self.position.key.filter(|_| is_due && self.file().is_none()) else {
            return Ok(());
        };
        self.last_search = Some(Instant::now());
        let listed = PathBuf::from(&self.position.path);
        let known = FoundFile::at(self.stray.take().unwrap_or_else(|| listed.clone()));
        let found = known.filter(|file| file.key == key).or_else(|| folders.beside(&listed, key));
        let Some(file) = found else { return Ok(()) };
        self.stray = Some(file.path.clone());
        let may_have_more = !self.position.rotated
            || file.extent != self.position.extent
            || self.has_unsent_lines();
        let is_plain = matches!(self.position.form, LogForm::Plain);
        if is_plain
            && may_have_more
            && file.path != listed
            && is_own(&listed)
            && self.open(&file)?
            && self.is_intact()?
        {
            self.drain_in(file);
        }
        Ok(())
    }

    /// Goes on in a file that is open, and that no glob matches.
    pub fn drain_in(&mut self, file: FoundFile) {
        (self.position.extent, self.position.rotated) = (file.extent, true);
        self.whereabouts = Whereabouts::Draining(file);
    }

    /// Whether the file that it was last read in still has a name, matched or not.
    pub fn has_original(&self) -> bool {
        let about = self.content.as_ref().and_then(|content| content.file.metadata().ok());
        self.stray.is_some() || about.is_some_and(|about| about.nlink() > 0)
    }

    /// Why a log that is gone for good may have had lines that were not sent.
    pub fn loss(&self) -> Option<String> {
        const WIDEN: &str = "give a glob that also matches its rotated names";
        let sent = self.sent;
        if self.has_unsent_lines() {
            return Some(format!(
                "was removed or truncated with lines unread, from offset {sent} on; {WIDEN}"
            ));
        }
        let (when, remedy) = match self.was_open {
            _ if self.position.rotated || !matches!(self.position.form, LogForm::Plain) => {
                return None;
            }
            Some(false) => ("while it could not be kept open", "raise the limit on open files"),
            // With no other file in its place, it was cleared away rather than rotated.
            None if Path::new(&self.position.path).exists() => ("since the last run", WIDEN),
            _ => return None,
        };
        Some(format!(
            "was removed or truncated {when}, so any lines after offset {sent} are lost; {remedy}"
        ))
    }

    fn lose_file(&mut self) {
        if self.file().is_some() {
            (self.whereabouts, self.content) =
                (Whereabouts::Missing { since: Instant::now() }, None);
            self.last_search = None;
        }
    }

    fn lose_content(&mut self) {
        self.lose_file();
        (self.position.key, self.content, self.stray) = (None, None, None);
    }

    fn open(&mut self, file: &FoundFile) -> io::Result<bool> {
        if self.content.is_none() {
            self.content = LogContent::open(file)?;
        }
        Ok(self.content.is_some())
    }

    /// Checks that an open plain file has not been truncated, and lets go of it if it has.
    fn is_intact(&mut self) -> io::Result<bool> {
        let is_intact = match (&self.position.form, &mut self.content) {
            (LogForm::Plain, Some(content)) => {
                !content.is_compressed() && self.position.read.ends_alike(content)?
            }
            _ => true,
        };
        if !is_intact {
            self.lose_content();
        }
        Ok(is_intact)
    }

    /// Whether this run has yet to look for its file.
    pub fn is_unseen(&self) -> bool {
        self.was_open.is_none() && self.last_search.is_none()
    }

    /// Whether only its open descriptor leads to its file.
    pub fn must_stay_open(&self) -> bool {
        matches!(self.whereabouts, Whereabouts::Draining(_)) && self.stray.is_none()
    }

    /// Closes its file, unless that is to stay open.
    pub fn rest(&mut self) {
        let is_plain = matches!(self.position.form, LogForm::Plain);
        if !(is_plain && self.stays_open || self.must_stay_open()) {
            (self.content, self.was_open) = (None, self.was_open.and(Some(false)));
        }
    }

    /// Where its content ends, as far as is known.
    pub fn end(&self) -> Option<u64> {
        match &self.position.form {
            LogForm::Plain => Some(self.position.extent.size),
            LogForm::Compressed { length } => *length,
            LogForm::ShortCopy(copy) => Some(copy.length),
        }
    }

    /// Whether lines that it is known to have had were never sent.
    fn has_unsent_lines(&self) -> bool {
        self.position.read.length > 0 && self.end().is_none_or(|end| end > self.sent)
    }

    /// Why its compressed file could not be read to the end.
    pub fn damage(&self) -> Option<&io::Error> {
        self.content.as_ref()?.damage()
    }

    /// Reads about a block of whole records, which count as sent from then on.
    pub fn next_lines(&mut self, limits: Limits, format: &LineFormat) -> io::Result<NextLines> {
        let extent = self.position.extent;
        let Some(file) = self.file().filter(|_| self.exhausted != Some(extent)).cloned() else {
            return Ok(NextLines::NoneYet);
        };
        let is_plain = matches!(self.position.form, LogForm::Plain);
        let stop =
            self.end().unwrap_or(u64::MAX).min(self.limit.filter(|_| is_plain).unwrap_or(u64::MAX));
        if self.sent >= stop {
            self.exhausted = Some(extent);
            return Ok(NextLines::NoneYet);
        }
        let (start, mut wanted) = (self.sent.saturating_sub(ENDING), limits.block as u64);
        let lead = (self.sent - start) as usize;
        loop {
            self.open(&file)?;
            let Some(content) = &mut self.content else { return Ok(NextLines::Moved) };
            if self.header.is_none() {
                let beginning = content.read_at(0, stop.min(CHUNK as u64) as usize)?;
                let is_known = !is_plain || beginning.len() == CHUNK || beginning.contains(&b'\n');
                self.header = is_known.then(|| format.header(&beginning));
            }
            let mut bytes = content.read_at(start, lead + wanted.min(stop - self.sent) as usize)?;
            // After the read, so that what was read is known to be from before any truncation.
            if !self.is_intact()? {
                return Ok(NextLines::Moved);
            }
            self.position.read.extend(start, &bytes);
            let new = bytes.get(lead..).unwrap_or_default();
            let is_at_end = (new.len() as u64) < wanted;
            let lines = LineBlock::whole_lines(new);
            let mut length = format.whole_records(&new[..lines]);
            if length == 0 && new.len() > limits.record {
                return Ok(NextLines::TooLong);
            }
            if length == 0 && is_at_end {
                let may_go_on = is_plain && format.waits && file.quiet_for() < RECORD_PAUSE;
                length = self.last_line(new.len())?.max(if may_go_on { 0 } else { lines });
            }
            if length > 0 {
                bytes.truncate(lead + length);
                self.sent += length as u64;
                return Ok(NextLines::Block(LineBlock { bytes, start, lead }));
            }
            if is_at_end {
                return Ok(NextLines::NoneYet);
            }
            wanted *= 2;
        }
    }

    /// Of the `length` bytes after the last line end, how many are to be sent: all or none.
    fn last_line(&mut self, length: usize) -> io::Result<usize> {
        let (end, extent) = (self.sent + length as u64, self.position.extent);
        let Some(content) = &self.content else { return Ok(0) };
        let is_final = match &mut self.position.form {
            LogForm::Compressed { length } if content.damage().is_none() => {
                *length = Some(end);
                true
            }
            // The rest of the line is lost, or was read from the original.
            LogForm::Compressed { .. } | LogForm::ShortCopy(_) => false,
            // A rotation or a close changes no extent, so this is looked at again each time.
            LogForm::Plain => {
                let is_left = self.position.rotated && !has_writers(&content.file)?;
                return Ok(if is_left && content.file.metadata()?.len() == end {
                    length
                } else {
                    0
                });
            }
        };
        self.exhausted = Some(extent);
        Ok(if is_final { length } else { 0 })
    }

    /// Moves the position past the ranges that have been acked.
    pub fn advance(&mut self) {
        self.position.acked = self.unacked.first().copied().unwrap_or(self.sent);
    }
}

/// Whether anyone has the file open for writing, or seems to.
pub fn has_writers(file: &File) -> io::Result<bool> {
    Ok(match writers(file) {
        Writers::Some => true,
        Writers::None => false,
        Writers::Unseen(_) => {
            file.metadata()?.modified()?.elapsed().is_ok_and(|quiet| quiet < QUIET)
        }
    })
}
