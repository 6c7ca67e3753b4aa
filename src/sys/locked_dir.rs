//! A folder that belongs to one process for as long as that process lives.
//!
//! The owner holds a lock on the file `lock` inside it. The kernel frees the lock however the
//! process ends, so a free lock is proof that the folder was abandoned: no timeout is involved.

use std::fs::File;
use std::io::{self, ErrorKind};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use super::dir::{Dir, FileType};

const LOCK: &str = "lock";

/// A folder whose lock this process holds.
pub struct LockedDir {
    parent: Dir,
    name: PathBuf,
    dir: Dir,
    _lock: File,
}

impl LockedDir {
    /// Makes `parent/<prefix><pid>-<random>`.
    pub fn create(parent: &Dir, prefix: &str, mode: u32) -> io::Result<Self> {
        loop {
            let name = format!("{prefix}{}-{:08x}", std::process::id(), super::random() as u32);
            parent.create_folder(name.as_ref(), mode)?;
            // Until it is locked the folder looks abandoned, and another process may remove it.
            if let Some(own) = Self::take_over(parent, name.as_ref())? {
                return Ok(own);
            }
        }
    }

    /// A folder for passing files, made after clearing away those of this user's dead processes.
    pub fn scratch(parent: &Path, prefix: &str) -> io::Result<Self> {
        let (parent, user) = (Dir::open(parent)?, rustix::process::geteuid().as_raw());
        for name in Self::list(&parent, prefix)? {
            if parent.metadata(&name).is_ok_and(|about| about.uid() == user)
                && let Ok(Some(abandoned)) = Self::take_over(&parent, &name)
            {
                abandoned.remove();
            }
        }
        Self::create(&parent, prefix, 0o700)
    }

    /// The folders in `parent` that [`LockedDir::create`] made with this prefix, in name order.
    pub fn list(parent: &Dir, prefix: &str) -> io::Result<Vec<PathBuf>> {
        let mut found = parent.list()?;
        found.retain(|(name, kind)| kind.is_dir() && Self::owner(name, prefix).is_some());
        let mut names = Vec::from_iter(found.into_iter().map(|(name, _)| name));
        names.sort();
        Ok(names)
    }

    /// The id of the process that made the folder.
    pub fn owner(path: &Path, prefix: &str) -> Option<u32> {
        let (pid, random) = path.file_name()?.to_str()?.strip_prefix(prefix)?.split_once('-')?;
        pid.parse().ok().filter(|_| random.len() == 8 && u32::from_str_radix(random, 16).is_ok())
    }

    /// Becomes the owner, unless the folder has a live one or is gone.
    pub fn take_over(parent: &Dir, name: &Path) -> io::Result<Option<Self>> {
        let opened = parent.folder(name).and_then(|dir| Ok((dir.open_lock(LOCK, 0o666)?, dir)));
        let (lock, dir) = match opened {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            opened => opened?,
        };
        match fs4::FileExt::try_lock(&lock) {
            Ok(()) if lock.metadata()?.nlink() == 0 => Ok(None),
            Ok(()) => {
                Ok(Some(Self { parent: parent.clone(), name: name.into(), dir, _lock: lock }))
            }
            Err(fs4::TryLockError::WouldBlock) => Ok(None),
            Err(fs4::TryLockError::Error(error)) => Err(error),
        }
    }

    /// Whether the folder's owner is alive. Changes nothing.
    pub fn is_owned(parent: &Dir, name: &Path) -> bool {
        parent.open_file(name.join(LOCK)).is_ok_and(|lock| is_held(&lock))
    }

    /// The open folder, through which to reach its files without following links.
    pub fn dir(&self) -> &Dir {
        &self.dir
    }

    /// Its name within the folder that holds it.
    pub fn name(&self) -> &Path {
        &self.name
    }

    /// Its whole path, for messages and for other programs.
    pub fn path(&self) -> &Path {
        self.dir.path()
    }

    /// Removes the folder with all that is in it. What stays behind is found by a later process.
    pub fn remove(&self) {
        let mut inside = self.dir.walk(|_| true).unwrap_or_default();
        // The lock goes last: without it, the folder is anyone's.
        inside.sort_by_key(|(name, _)| name != Path::new(LOCK));
        for (name, kind) in inside.into_iter().rev() {
            let _ = match kind {
                Ok(FileType::Directory) | Err(_) => self.dir.remove_folder(name),
                Ok(_) => self.dir.remove_file(name),
            };
        }
        let _ = self.parent.remove_folder(&self.name);
    }
}

fn is_held(lock: &File) -> bool {
    let attempt = fs4::FileExt::try_lock_shared(lock);
    // Closing is not enough: a child that is being started has a copy of the descriptor.
    let _ = fs4::FileExt::unlock(lock);
    matches!(attempt, Err(fs4::TryLockError::WouldBlock))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_look_at_a_lock_does_not_hold_it_while_its_descriptor_stays_open() {
        let root = tempfile::tempdir().unwrap();
        let parent = Dir::open(root.path()).unwrap();
        let lock = parent.create_file(Path::new("dead").join(LOCK)).unwrap();
        assert!(!is_held(&lock));
        let owner = LockedDir::take_over(&parent, "dead".as_ref()).unwrap();
        assert!(owner.is_some() && is_held(&lock));
    }
}
