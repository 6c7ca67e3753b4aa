//! Whether a file's writers are done with it.

use std::fmt::{self, Display};
use std::fs::{File, Metadata};
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use super::Folder;
use crate::sys::dir::Dir;
use crate::sys::files::changed;
use crate::sys::generation::generation;
use crate::sys::writers::{Writers, is_locked, writers};
use crate::tuple::Identity;

const SETTLE: Duration = Duration::from_millis(500);
const SETTLE_UNSEEN: Duration = Duration::from_secs(10);

/// What a rename leaves as it is, and a write does not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FileStamp {
    inode: u64,
    born: Option<SystemTime>,
    pub size: u64,
    modified: (i64, i64),
}

impl FileStamp {
    pub fn of(about: &Metadata) -> Self {
        Self {
            inode: about.ino(),
            born: about.created().ok(),
            size: about.len(),
            modified: (about.mtime(), about.mtime_nsec()),
        }
    }

    pub fn at(dir: &Dir, name: &Path) -> Option<Self> {
        dir.metadata(name).ok().as_ref().map(Self::of)
    }

    /// What a state knows the file by. Its text is part of the state format.
    ///
    /// Without a birth time, the generation tells it from a file whose inode it has been given.
    pub fn identity(&self, file: Option<&File>) -> Identity {
        let generation = file.filter(|_| self.born.is_none()).and_then(generation);
        Identity::File(
            generation.map_or_else(|| self.to_string(), |number| format!("{self}:{number}")),
        )
    }
}

impl Display for FileStamp {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let born = self.born.and_then(|born| born.duration_since(UNIX_EPOCH).ok());
        let (born, (seconds, nanos)) = (born.unwrap_or_default().as_nanos(), self.modified);
        write!(f, "{}:{born}:{}:{seconds}.{nanos:09}", self.inode, self.size)
    }
}

pub struct ReadyFile {
    pub name: PathBuf,
    pub stamp: FileStamp,
    pub arrived: SystemTime,
    /// The file, or why it cannot be opened.
    pub file: io::Result<File>,
}

pub enum Readiness {
    Ready(ReadyFile),
    Settling {
        stamp: FileStamp,
        left: Duration,
        settle: Duration,
        /// Why its writers cannot be seen, where that has made the wait longer.
        unseen: Option<&'static str>,
    },
    Busy(&'static str),
    Unmarked,
    Gone,
}

/// Why a file is left to settle.
pub fn why_settling(settle: Duration, unseen: Option<&str>) -> String {
    let since = unseen.map(|reason| format!(", since {reason} and its writers cannot be seen"));
    format!("it must be unchanged for {settle:?}{}", since.unwrap_or_default())
}

/// Looks at the file `name` of the folder. `watched_for` is how long the caller has itself seen it
/// unchanged with this stamp, which serves where the file system's clock is ahead of ours.
pub fn examine(
    folder: &Folder,
    dir: &Dir,
    name: &Path,
    watched_for: impl FnOnce(FileStamp) -> Duration,
) -> Readiness {
    if folder.marker(name).is_some_and(|marker| !dir.has(marker)) {
        return if dir.has(name) { Readiness::Unmarked } else { Readiness::Gone };
    }
    let file = dir.open_file(name);
    let seen = match &file {
        Ok(file) if is_locked(file) => return Readiness::Busy("another process has locked it"),
        Ok(file) => writers(file),
        Err(error) if error.kind() == io::ErrorKind::WouldBlock => {
            return Readiness::Busy("another process has a lease on it");
        }
        Err(_) => Writers::Unseen("it cannot be opened"),
    };
    // After the probes, so that a write just before them shows here.
    let about = file.as_ref().map_or_else(|_| dir.metadata(name), File::metadata);
    let Some(about) = about.ok().filter(Metadata::is_file) else { return Readiness::Gone };
    let unseen = match seen {
        Writers::Some => return Readiness::Busy("another process has it open for writing"),
        Writers::Unseen(reason) if folder.options.settle.is_none() => Some(reason),
        _ => None,
    };
    let settle =
        folder.options.settle.unwrap_or(if unseen.is_some() { SETTLE_UNSEEN } else { SETTLE });
    let stamp = FileStamp::of(&about);
    let arrived = changed(&about);
    let age = arrived.elapsed().unwrap_or_default();
    match settle.saturating_sub(if age < settle { age.max(watched_for(stamp)) } else { age }) {
        Duration::ZERO => {
            Readiness::Ready(ReadyFile { name: name.to_owned(), stamp, arrived, file })
        }
        left => Readiness::Settling { stamp, left, settle, unseen },
    }
}
