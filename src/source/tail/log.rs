//! One log: which file holds it, how far it has been sent, and its next lines.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::content::{CHUNK, LogContent};
use super::fingerprint::{ENDING, Fingerprint};
use super::lines::LineBlock;
use super::listing::{FoundFile, SizeAndTime};
use super::offsets::{LogForm, LogPosition};
use crate::sys::writers::{Writers, writers};
use crate::topology::Limits;

/// A file whose writers cannot be seen is taken to have none after this long.
const QUIET: Duration = Duration::from_secs(10);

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
}

pub enum Whereabouts {
    Listed(FoundFile),
    /// No glob matches its file any more, but that is open and may have more lines.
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
        if self.file().is_none_or(|known| known.path != file.path) {
            let path = std::path::absolute(&file.path).unwrap_or_else(|_| file.path.clone());
            let path = path.to_string_lossy().into_owned();
            let before = Path::new(&self.position.path).file_name();
            self.position.rotated |= before.is_some() && before != Path::new(&path).file_name();
            self.position.path = path;
        }
        self.position.extent = file.extent;
        self.whereabouts = Whereabouts::Listed(file.clone());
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
        if !is_unchanged || self.file().is_none() {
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
        let has_writers = has_writers(content)?;
        let file = FoundFile::new(known.path.clone(), &content.file.metadata()?);
        if !has_writers && self.exhausted == Some(file.extent) {
            self.lose_file();
        } else if self.is_intact()? {
            (self.position.extent, self.position.rotated) = (file.extent, true);
            self.whereabouts = Whereabouts::Draining(file);
        }
        Ok(())
    }

    fn lose_file(&mut self) {
        if self.file().is_some() {
            (self.whereabouts, self.content) =
                (Whereabouts::Missing { since: Instant::now() }, None);
        }
    }

    fn lose_content(&mut self) {
        self.lose_file();
        (self.position.key, self.content) = (None, None);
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

    /// Closes its file, unless that would lose lines.
    pub fn close(&mut self) {
        if !matches!(self.whereabouts, Whereabouts::Draining(_)) {
            self.content = None;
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
    pub fn has_unsent_lines(&self) -> bool {
        self.position.read.length > 0 && self.end().is_none_or(|end| end > self.sent)
    }

    /// Why its compressed file could not be read to the end.
    pub fn damage(&self) -> Option<&io::Error> {
        self.content.as_ref()?.damage()
    }

    /// Reads about a block of whole lines, which count as sent from then on.
    pub fn next_lines(&mut self, limits: Limits) -> io::Result<NextLines> {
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
            let mut bytes = content.read_at(start, lead + wanted.min(stop - self.sent) as usize)?;
            // After the read, so that what was read is known to be from before any truncation.
            if !self.is_intact()? {
                return Ok(NextLines::Moved);
            }
            self.position.read.extend(start, &bytes);
            let new = bytes.get(lead..).unwrap_or_default();
            let is_at_end = (new.len() as u64) < wanted;
            let mut length = LineBlock::whole_lines(new);
            if length == 0 && new.len() > limits.record {
                return Ok(NextLines::TooLong);
            }
            if length == 0 && is_at_end {
                length = self.last_line(new.len())?;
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
                let is_left = self.position.rotated && !has_writers(content)?;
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

fn has_writers(content: &LogContent) -> io::Result<bool> {
    Ok(match writers(&content.file) {
        Writers::Some => true,
        Writers::None => false,
        Writers::Unseen(_) => {
            content.file.metadata()?.modified()?.elapsed().is_ok_and(|quiet| quiet < QUIET)
        }
    })
}
