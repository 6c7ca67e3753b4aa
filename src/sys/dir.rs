//! An open folder, below which no symbolic link is ever followed.
//!
//! Names are relative paths of plain parts, and each part is opened from the one above. So someone
//! who may write in the folder can make a call fail, but cannot make it reach anything outside.

use std::ffi::{OsStr, OsString};
use std::fs::{File, Metadata};
use std::io::{self, ErrorKind, Read};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

pub use rustix::fs::FileType;
use rustix::fs::{AtFlags, Mode, OFlags};
use rustix::io::Errno;

use super::files::{rename_new_at, with_suffix};

const FOLDER: OFlags = OFlags::PATH.union(OFlags::DIRECTORY);
/// A walk stops at folders this long, so that a name still fits in a path below another folder.
const LONGEST_FOLDER: usize = 2048;

/// A handle on a folder, which stays on that folder if it is renamed. Cheap to clone.
#[derive(Clone)]
pub struct Dir {
    fd: Arc<OwnedFd>,
    path: Arc<Path>,
}

impl Dir {
    /// Opens a folder that the user has named, so links in `path` itself are followed.
    pub fn open(path: &Path) -> io::Result<Self> {
        let fd = rustix::fs::open(path, FOLDER | OFlags::CLOEXEC, Mode::empty())?;
        Ok(Self { fd: fd.into(), path: path.into() })
    }

    /// Where it was when it was opened.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether [`Dir::path`] still leads to it.
    pub fn is_in_place(&self) -> bool {
        let both = rustix::fs::stat(self.path()).ok().zip(rustix::fs::fstat(&self.fd).ok());
        both.is_some_and(|(there, own)| (there.st_dev, there.st_ino) == (own.st_dev, own.st_ino))
    }

    /// Never blocks, as it would on a FIFO or on a file that is leased.
    fn open_part(&self, part: &OsStr, flags: OFlags, mode: u32) -> io::Result<OwnedFd> {
        let flags = flags | OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::NOCTTY | OFlags::CLOEXEC;
        Ok(rustix::fs::openat(&self.fd, part, flags, Mode::from_raw_mode(mode))?)
    }

    fn child(&self, part: &OsStr) -> io::Result<Self> {
        Ok(Self { fd: self.open_part(part, FOLDER, 0)?.into(), path: self.path.join(part).into() })
    }

    /// Opens a folder that exists below this one. A link anywhere in `name` is an error.
    pub fn folder(&self, name: impl AsRef<Path>) -> io::Result<Self> {
        name.as_ref().components().try_fold(self.clone(), |dir, part| dir.child(plain(part)?))
    }

    /// Opens a folder, and makes it and those above it if they are missing.
    pub fn make_folder(&self, name: impl AsRef<Path>) -> io::Result<Self> {
        name.as_ref().components().try_fold(self.clone(), |dir, part| {
            let part = plain(part)?;
            match dir.child(part) {
                Err(error) if error.kind() == ErrorKind::NotFound => {
                    dir.create_folder(part, 0o777).and_then(|()| dir.child(part))
                }
                opened => opened,
            }
        })
    }

    /// Makes a folder directly in this one, unless the name is in use.
    pub(super) fn create_folder(&self, part: &OsStr, mode: u32) -> io::Result<()> {
        match rustix::fs::mkdirat(&self.fd, part, Mode::from_raw_mode(mode)) {
            Ok(()) | Err(Errno::EXIST) => Ok(()),
            Err(error) => Err(error.into()),
        }
    }

    /// The folder that holds `name`, and the name's last part.
    fn holder<'a>(&self, name: &'a Path) -> io::Result<(Self, &'a OsStr)> {
        let (above, last) = split(name)?;
        Ok((self.folder(above)?, last))
    }

    fn make_holder<'a>(&self, name: &'a Path) -> io::Result<(Self, &'a OsStr)> {
        let (above, last) = split(name)?;
        Ok((self.make_folder(above)?, last))
    }

    /// What the entry itself is, so that a link is a link. `None` if it cannot be looked at.
    pub fn kind(&self, name: impl AsRef<Path>) -> Option<FileType> {
        let (dir, last) = self.holder(name.as_ref()).ok()?;
        let about = rustix::fs::statat(&dir.fd, last, AtFlags::SYMLINK_NOFOLLOW).ok()?;
        Some(FileType::from_raw_mode(about.st_mode))
    }

    /// Whether the name is in use, be it by a dangling link.
    pub fn has(&self, name: impl AsRef<Path>) -> bool {
        self.kind(name).is_some()
    }

    /// That of the entry itself, even if it is a link or cannot be read.
    pub fn metadata(&self, name: &Path) -> io::Result<Metadata> {
        let (dir, last) = self.holder(name)?;
        File::from(dir.open_part(last, OFlags::PATH, 0)?).metadata()
    }

    /// Opens a regular file for reading.
    pub fn open_file(&self, name: impl AsRef<Path>) -> io::Result<File> {
        let (dir, last) = self.holder(name.as_ref())?;
        regular(dir.open_part(last, OFlags::RDONLY, 0)?)
    }

    /// The first `most` bytes of a regular file.
    pub fn read(&self, name: impl AsRef<Path>, most: u64) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.open_file(name)?.take(most).read_to_end(&mut bytes).map(|_| bytes)
    }

    /// Makes a file, and the folders above it. The name must be free.
    pub fn create_file(&self, name: impl AsRef<Path>) -> io::Result<File> {
        let (dir, last) = self.make_holder(name.as_ref())?;
        Ok(dir.open_part(last, OFlags::WRONLY | OFlags::CREATE | OFlags::EXCL, 0o666)?.into())
    }

    /// Opens a regular file for appending, and makes it with `mode` if it is missing.
    pub fn append_to(&self, name: impl AsRef<Path>, mode: u32) -> io::Result<File> {
        let (dir, last) = self.holder(name.as_ref())?;
        regular(dir.open_part(last, OFlags::RDWR | OFlags::CREATE | OFlags::APPEND, mode)?)
    }

    /// Opens or makes a lock file: for writing if it can, since an exclusive lock needs that on NFS.
    pub fn open_lock(&self, part: &str, mode: u32) -> io::Result<File> {
        self.set_aside(part, FileType::RegularFile)?;
        match self.open_part(part.as_ref(), OFlags::WRONLY | OFlags::CREATE, mode) {
            Err(error) if error.kind() == ErrorKind::PermissionDenied => {
                self.open_file(part).map_err(|_| error)
            }
            opened => regular(opened?),
        }
    }

    /// Renames what has this name unless it is of the kind `wanted`, and gives its new path.
    pub fn set_aside(&self, part: &str, wanted: FileType) -> io::Result<Option<PathBuf>> {
        if self.kind(part).is_none_or(|kind| kind == wanted) {
            return Ok(None);
        }
        let aside = with_suffix(part.as_ref(), format!(".aside-{:08x}", super::random() as u32));
        self.rename_new(part.as_ref(), self, &aside).map(|()| Some(self.path.join(aside)))
    }

    /// Makes `name` a symbolic link to `target`, with any folders that it needs.
    pub fn create_link(&self, name: &Path, target: &Path) -> io::Result<()> {
        let (dir, last) = self.make_holder(name)?;
        Ok(rustix::fs::symlinkat(target, &dir.fd, last)?)
    }

    /// The text of the symbolic link `name`, which is not resolved.
    pub fn read_link(&self, name: &Path) -> io::Result<PathBuf> {
        let (dir, last) = self.holder(name)?;
        let target = rustix::fs::readlinkat(&dir.fd, last, Vec::new())?;
        Ok(OsString::from_vec(target.into_bytes()).into())
    }

    /// Renames, unless `new_name` is in use in `to`. The folders above it are made.
    pub fn rename_new(&self, name: &Path, to: &Self, new_name: &Path) -> io::Result<()> {
        let ((from, last), (to, new_last)) = (self.holder(name)?, to.make_holder(new_name)?);
        rename_new_at(from.fd.as_fd(), last.as_ref(), to.fd.as_fd(), new_last.as_ref())
    }

    /// Replaces a file of this folder whole, by way of `NAME.new`, and gives it open at its end.
    pub fn replace(&self, name: &str, bytes: &[u8], syncs: bool) -> io::Result<File> {
        let draft = format!("{name}.new");
        let _ = self.remove_file(&draft);
        let mut file = self.create_file(&draft)?;
        io::Write::write_all(&mut file, bytes)?;
        if syncs {
            file.sync_all()?;
        }
        rustix::fs::renameat(&self.fd, draft, &self.fd, name)?;
        Ok(file)
    }

    /// Unlinks anything but a folder. A link goes, and its target stays.
    pub fn remove_file(&self, name: impl AsRef<Path>) -> io::Result<()> {
        let (dir, last) = self.holder(name.as_ref())?;
        Ok(rustix::fs::unlinkat(&dir.fd, last, AtFlags::empty())?)
    }

    /// Removes a folder if it is empty.
    pub fn remove_folder(&self, name: impl AsRef<Path>) -> io::Result<()> {
        let (dir, last) = self.holder(name.as_ref())?;
        Ok(rustix::fs::unlinkat(&dir.fd, last, AtFlags::REMOVEDIR)?)
    }

    fn open_for_reading(&self) -> io::Result<OwnedFd> {
        self.open_part(".".as_ref(), OFlags::RDONLY | OFlags::DIRECTORY, 0)
    }

    /// Makes the names in it durable.
    pub fn sync(&self) -> io::Result<()> {
        File::from(self.open_for_reading()?).sync_all()
    }

    /// What is directly in it, in no order.
    pub fn list(&self) -> io::Result<Vec<(PathBuf, FileType)>> {
        let mut found = Vec::new();
        for entry in rustix::fs::Dir::new(self.open_for_reading()?)? {
            let entry = entry?;
            let name = OsStr::from_bytes(entry.file_name().to_bytes());
            if name != "." && name != ".." {
                let known = Some(entry.file_type()).filter(|kind| *kind != FileType::Unknown);
                found.extend(known.or_else(|| self.kind(name)).map(|kind| (name.into(), kind)));
            }
        }
        Ok(found)
    }

    /// All that is in it and in the folders that `enters` picks, each folder before its content.
    /// A folder that cannot be listed comes with the error.
    pub fn walk(
        &self,
        enters: impl Fn(&Path) -> bool,
    ) -> io::Result<Vec<(PathBuf, io::Result<FileType>)>> {
        let mut found =
            Vec::from_iter(self.list()?.into_iter().map(|(name, kind)| (name, Ok(kind))));
        let mut next = 0;
        while let Some((name, kind)) = found.get_mut(next) {
            next += 1;
            if !matches!(kind, Ok(FileType::Directory)) || !enters(name) {
                continue;
            }
            let name = name.clone();
            match self.folder(&name).and_then(|folder| folder.list()) {
                _ if name.as_os_str().len() > LONGEST_FOLDER => {
                    *kind = Err(Errno::NAMETOOLONG.into())
                }
                Ok(inside) => {
                    found.extend(inside.into_iter().map(|(part, kind)| (name.join(part), Ok(kind))))
                }
                Err(error) => *kind = Err(error),
            }
        }
        Ok(found)
    }
}

fn plain(part: Component<'_>) -> io::Result<&OsStr> {
    match part {
        Component::Normal(part) => Ok(part),
        _ => Err(ErrorKind::InvalidFilename.into()),
    }
}

fn split(name: &Path) -> io::Result<(&Path, &OsStr)> {
    name.parent().zip(name.file_name()).ok_or(ErrorKind::InvalidFilename.into())
}

fn regular(fd: OwnedFd) -> io::Result<File> {
    match FileType::from_raw_mode(rustix::fs::fstat(&fd)?.st_mode) {
        FileType::RegularFile => Ok(fd.into()),
        _ => Err(io::Error::new(ErrorKind::PermissionDenied, "it is not a regular file")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_is_reached_through_a_link_or_a_parent() {
        let root = tempfile::tempdir().unwrap();
        let outer = Dir::open(root.path()).unwrap();
        outer.create_file("outside/key").unwrap();
        let dir = outer.make_folder("inside").unwrap();
        dir.create_link("link".as_ref(), "../outside".as_ref()).unwrap();
        dir.create_file("own").unwrap();
        let absolute = root.path().join("outside/key");
        for name in [Path::new("link/key"), Path::new("../outside/key"), &absolute] {
            let new = name.with_file_name("new");
            assert!(
                !dir.has(name) && dir.open_file(name).is_err() && dir.remove_file(name).is_err()
            );
            assert!(dir.rename_new(name, &dir, "taken".as_ref()).is_err());
            assert!(dir.create_file(&new).is_err());
            assert!(dir.rename_new("own".as_ref(), &dir, &new).is_err());
        }
        assert_eq!(dir.walk(|_| true).unwrap().len(), 2);
    }
}
