//! File operations that are safe from kills, clashes and prying, and the limits of file names.

use std::ffi::OsString;
use std::fs::{self, File, Metadata};
use std::io::{self, BufRead, BufReader, Write};
use std::os::fd::BorrowedFd;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::os::unix::fs::{MetadataExt, OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use rustix::fs::{AtFlags, CWD, RenameFlags, renameat, renameat_with, statat};
use rustix::io::Errno;
use serde::{Deserialize, Serialize};

/// The longest name that still has room, within 255 bytes, for a number, a time and an extension.
const ROOMY_NAME: usize = 220;

/// The mode of a new file that holds users' data, and is not itself a result.
pub const PRIVATE: u32 = 0o600;

/// Who may read a file, beside its owner.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Readers {
    #[default]
    Everyone,
    Group(u32),
    Owner,
}

impl Readers {
    /// Those of a regular file. The mode of a pipe or a terminal says nothing of its data.
    pub fn of(about: &Metadata) -> Self {
        match about.mode() {
            mode if mode & 0o004 != 0 || !about.is_file() => Self::Everyone,
            mode if mode & 0o040 != 0 => Self::Group(about.gid()),
            _ => Self::Owner,
        }
    }

    /// Whether nothing private went in, so that a result may be open to others.
    pub fn is_everyone(&self) -> bool {
        *self == Self::Everyone
    }

    /// Those who are among both.
    pub fn and(self, other: Self) -> Self {
        match (self, other) {
            (Self::Everyone, narrower) | (narrower, Self::Everyone) => narrower,
            _ if self == other => self,
            _ => Self::Owner,
        }
    }

    /// Closes a file to all others. It opens it to nobody.
    pub fn restrict(self, file: &File) -> io::Result<()> {
        if self.is_everyone() {
            return Ok(());
        }
        let about = file.metadata()?;
        let closed = if self == Self::Group(about.gid()) { 0o007 } else { 0o077 };
        if about.mode() & closed == 0 {
            return Ok(());
        }
        file.set_permissions(fs::Permissions::from_mode(about.mode() & !closed))
    }
}

/// Replaces a file whole and durably, by way of `PATH.new`. It keeps its mode, and a new one gets
/// `mode`, less the umask.
pub fn replace(path: &Path, bytes: &[u8], mode: u32) -> io::Result<()> {
    let draft = with_suffix(path, ".new");
    let _ = fs::remove_file(&draft);
    let mut file = File::options().write(true).create_new(true).mode(mode).open(&draft)?;
    if let Ok(about) = path.metadata() {
        file.set_permissions(about.permissions())?;
    }
    file.write_all(bytes)?;
    file.sync_all()?;
    fs::rename(&draft, path)?;
    sync(&std::path::absolute(path)?.with_file_name(""))
}

/// Gives a draft the mode of the file that it is to replace, as far as its own readers allow.
pub fn inherit_mode(draft: &Path, replaced: &Path) -> io::Result<()> {
    let Some(old) = replaced.symlink_metadata().ok().filter(Metadata::is_file) else {
        return Ok(());
    };
    let own = draft.metadata()?.mode();
    let closed = [0o070, 0o007].into_iter().filter(|class| own & class == 0).sum::<u32>();
    fs::set_permissions(draft, fs::Permissions::from_mode(old.mode() & 0o777 & !closed))
}

/// Renames, unless `to` exists.
pub fn rename_new(from: &Path, to: &Path) -> io::Result<()> {
    rename_new_at(CWD, from, CWD, to)
}

pub(super) fn rename_new_at(
    from_dir: BorrowedFd,
    from: &Path,
    to_dir: BorrowedFd,
    to: &Path,
) -> io::Result<()> {
    match renameat_with(from_dir, from, to_dir, to, RenameFlags::NOREPLACE) {
        // NFS does not know the flag, nor some sandboxes the call. There the check is a step of
        // its own.
        Err(Errno::INVAL | Errno::NOSYS) => match statat(to_dir, to, AtFlags::SYMLINK_NOFOLLOW) {
            Ok(_) => Err(io::ErrorKind::AlreadyExists.into()),
            Err(_) => Ok(renameat(from_dir, from, to_dir, to)?),
        },
        result => Ok(result?),
    }
}

/// Runs `make`, which creates `path`, and once more if the folders above it had to be made first.
pub fn with_parents<T>(path: &Path, make: impl Fn() -> io::Result<T>) -> io::Result<T> {
    match (make(), path.parent()) {
        (Err(error), Some(parent)) if error.kind() == io::ErrorKind::NotFound => {
            fs::create_dir_all(parent)?;
            make()
        }
        (result, _) => result,
    }
}

/// Whether the name is in use, be it by a dangling link.
pub fn exists(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

/// When a file was last written or renamed. Unlike the modification time, a copy does not keep it.
pub fn changed(about: &Metadata) -> SystemTime {
    UNIX_EPOCH + Duration::new(about.ctime().max(0) as u64, about.ctime_nsec() as u32)
}

/// A text that changes whenever the file may have: its inode, its size and both its times.
pub fn version(about: &Metadata) -> String {
    let times = [about.mtime(), about.mtime_nsec(), about.ctime(), about.ctime_nsec()];
    format!("{} {} {times:?}", about.ino(), about.len())
}

/// Makes a file's content, or a folder's names, durable.
pub fn sync(path: &Path) -> io::Result<()> {
    File::open(path)?.sync_all()
}

/// Whether both are regular files, and not links, with the same bytes.
pub fn same_content(a: &Path, b: &Path) -> io::Result<bool> {
    let are_files = a.symlink_metadata()?.is_file() && b.symlink_metadata()?.is_file();
    Ok(are_files && same_bytes(File::open(a)?, File::open(b)?)?)
}

/// Compares two files, which must both be positioned at their start.
pub fn same_bytes(a: File, b: File) -> io::Result<bool> {
    if a.metadata()?.len() != b.metadata()?.len() {
        return Ok(false);
    }
    let (mut a, mut b) = (BufReader::new(a), BufReader::new(b));
    loop {
        let (left, right) = (a.fill_buf()?, b.fill_buf()?);
        let length = left.len().min(right.len());
        if length == 0 || left[..length] != right[..length] {
            return Ok(left.is_empty() && right.is_empty());
        }
        a.consume(length);
        b.consume(length);
    }
}

/// Adds to the end of the name, and keeps any extension: `a.csv` becomes `a.csv.error`.
pub fn with_suffix(path: &Path, suffix: impl AsRef<std::ffi::OsStr>) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

/// Shortens a file name that has no room for suffixes. A checksum keeps long names apart.
pub fn shorten(path: &Path) -> PathBuf {
    let name = path.file_name().unwrap_or_default().as_bytes();
    if name.len() <= ROOMY_NAME + 8 {
        return path.to_owned();
    }
    let mut tail = format!("~{:08x}", crc32fast::hash(name)).into_bytes();
    if let Some(extension) = path.extension().filter(|extension| extension.len() <= 16) {
        tail.push(b'.');
        tail.extend(extension.as_bytes());
    }
    let room = ROOMY_NAME - tail.len();
    let kept = (room - 3..=room).rev().find(|&at| name[at] & 0xC0 != 0x80).unwrap_or(room);
    path.with_file_name(OsString::from_vec([&name[..kept], &tail].concat()))
}

/// The path with its links resolved, as far as it exists.
pub fn resolve(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let mut resolved = PathBuf::new();
    for component in path.components() {
        if component == std::path::Component::ParentDir {
            resolved.pop();
        } else {
            resolved.push(component);
            resolved = resolved.canonicalize().unwrap_or(resolved);
        }
    }
    resolved
}
