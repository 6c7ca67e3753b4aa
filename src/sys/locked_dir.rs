//! A folder that belongs to one process for as long as that process lives.
//!
//! The owner holds a lock on the file `lock` inside it. The kernel frees the lock however the
//! process ends, so a free lock is proof that the folder was abandoned: no timeout is involved.

use std::fs::{self, DirBuilder, File};
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::{Path, PathBuf};

const LOCK: &str = "lock";

pub struct LockedDir {
    path: PathBuf,
    _lock: File,
}

impl LockedDir {
    /// Makes `parent/<prefix><pid>-<random>`.
    pub fn create(parent: &Path, prefix: &str, mode: u32) -> io::Result<Self> {
        loop {
            let name = format!("{prefix}{}-{:08x}", std::process::id(), super::random() as u32);
            let path = parent.join(name);
            DirBuilder::new().mode(mode).create(&path)?;
            // Until it is locked the folder looks abandoned, and another process may remove it.
            if let Some(own) = Self::take_over(&path)? {
                return Ok(own);
            }
        }
    }

    /// A folder for passing files, made after clearing away those of this user's dead processes.
    pub fn scratch(parent: &Path, prefix: &str) -> io::Result<Self> {
        let user = rustix::process::geteuid().as_raw();
        for path in Self::list(parent, prefix)? {
            if path.symlink_metadata().is_ok_and(|about| about.uid() == user)
                && let Ok(Some(abandoned)) = Self::take_over(&path)
            {
                abandoned.remove();
            }
        }
        Self::create(parent, prefix, 0o700)
    }

    /// The folders in `parent` that [`LockedDir::create`] made with this prefix, in name order.
    pub fn list(parent: &Path, prefix: &str) -> io::Result<Vec<PathBuf>> {
        let mut found = Vec::new();
        for entry in fs::read_dir(parent)? {
            let entry = entry?;
            if entry.file_name().as_bytes().starts_with(prefix.as_bytes())
                && Self::owner(&entry.path(), prefix).is_some()
                && entry.file_type().is_ok_and(|kind| kind.is_dir())
            {
                found.push(entry.path());
            }
        }
        found.sort();
        Ok(found)
    }

    /// The id of the process that made the folder.
    pub fn owner(path: &Path, prefix: &str) -> Option<u32> {
        let (pid, random) = path.file_name()?.to_str()?.strip_prefix(prefix)?.split_once('-')?;
        pid.parse().ok().filter(|_| random.len() == 8 && u32::from_str_radix(random, 16).is_ok())
    }

    /// Becomes the owner, unless the folder has a live one or is gone.
    pub fn take_over(path: &Path) -> io::Result<Option<Self>> {
        let lock = match open_lock(&path.join(LOCK)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            opened => opened?,
        };
        match fs4::FileExt::try_lock(&lock) {
            Ok(()) if lock.metadata()?.nlink() == 0 => Ok(None),
            Ok(()) => Ok(Some(Self { path: path.to_owned(), _lock: lock })),
            Err(fs4::TryLockError::WouldBlock) => Ok(None),
            Err(fs4::TryLockError::Error(error)) => Err(error),
        }
    }

    /// Whether the folder's owner is alive. Changes nothing.
    pub fn is_owned(path: &Path) -> bool {
        File::open(path.join(LOCK)).is_ok_and(|lock| {
            matches!(fs4::FileExt::try_lock_shared(&lock), Err(fs4::TryLockError::WouldBlock))
        })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Removes the folder with all that is in it. What stays behind is found by a later process.
    pub fn remove(&self) {
        let _ = fs::remove_dir_all(&self.path);
    }
}

/// Opens a lock file. It is opened for writing because an exclusive lock needs that on NFS.
pub fn open_lock(path: &Path) -> io::Result<File> {
    File::options().write(true).create(true).truncate(false).open(path)
}
