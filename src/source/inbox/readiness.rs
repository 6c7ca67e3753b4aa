//! Whether a file's writers are done with it.

use std::fs::{File, Metadata};
use std::io;
use std::os::unix::fs::{MetadataExt, OpenOptionsExt};
use std::path::Path;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use super::Folder;
use crate::sys::files::exists;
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

    pub fn at(path: &Path) -> Option<Self> {
        path.symlink_metadata().ok().as_ref().map(Self::of)
    }

    /// Makes it differ from every file's.
    pub fn invalidate(&mut self) {
        self.size = u64::MAX;
    }

    /// Its text is part of the state format.
    pub fn identity(&self) -> Identity {
        let born = self
            .born
            .and_then(|born| born.duration_since(UNIX_EPOCH).ok())
            .unwrap_or_default()
            .as_nanos();
        Identity::File(format!(
            "{}:{born}:{}:{}.{:09}",
            self.inode, self.size, self.modified.0, self.modified.1
        ))
    }
}

pub enum Readiness {
    /// With the file, or why it cannot be opened.
    Ready(FileStamp, io::Result<File>),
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

/// Opens a file without following a link, or blocking on a FIFO, that has just taken its name.
pub fn open(path: &Path) -> io::Result<File> {
    File::options().read(true).custom_flags(libc::O_NOFOLLOW | libc::O_NONBLOCK).open(path)
}

/// Looks at the file `name` of the folder. `watched_for` is how long the caller has itself seen it
/// unchanged with this stamp, which serves where the file system's clock is ahead of ours.
pub fn examine(
    folder: &Folder,
    name: &Path,
    watched_for: impl FnOnce(FileStamp) -> Duration,
) -> Readiness {
    let path = folder.dir().join(name);
    if folder.marker(&path).is_some_and(|marker| !exists(&marker)) {
        return if exists(&path) { Readiness::Unmarked } else { Readiness::Gone };
    }
    let file = open(&path);
    let seen = match &file {
        Ok(file) if is_locked(file) => return Readiness::Busy("another process has locked it"),
        Ok(file) => writers(file),
        Err(error) if error.kind() == io::ErrorKind::WouldBlock => {
            return Readiness::Busy("another process has a lease on it");
        }
        Err(_) => Writers::Unseen("it cannot be opened"),
    };
    // After the probes, so that a write just before them shows here.
    let about = file.as_ref().map_or_else(|_| path.symlink_metadata(), File::metadata);
    let Some(about) = about.ok().filter(Metadata::is_file) else { return Readiness::Gone };
    let unseen = match seen {
        Writers::Some => return Readiness::Busy("another process has it open for writing"),
        Writers::Unseen(reason) if folder.options.settle.is_none() => Some(reason),
        _ => None,
    };
    let settle =
        folder.options.settle.unwrap_or(if unseen.is_some() { SETTLE_UNSEEN } else { SETTLE });
    // The change time, because copies keep the modification time.
    let changed =
        UNIX_EPOCH + Duration::new(about.ctime().max(0) as u64, about.ctime_nsec() as u32);
    let stamp = FileStamp::of(&about);
    let age = changed.elapsed().unwrap_or_default();
    match settle.saturating_sub(if age < settle { age.max(watched_for(stamp)) } else { age }) {
        Duration::ZERO => Readiness::Ready(stamp, file),
        left => Readiness::Settling { stamp, left, settle, unseen },
    }
}
