//! The files that the globs match.

use std::collections::HashSet;
use std::ffi::{OsStr, OsString};
use std::fs::{self, Metadata};
use std::io::{self, ErrorKind};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use serde::{Deserialize, Serialize};

use crate::base::{Error, NameGlob, Result};
use crate::sys::files::{changed, resolve};

/// A path in any part of which `*`, `?`, `[…]` and `{…}` match names, as in a shell.
pub struct PathGlob {
    pub text: PathBuf,
    /// The folder before the first pattern.
    base: PathBuf,
    parts: Vec<GlobPart>,
}

struct GlobPart {
    text: OsString,
    pattern: Option<NameGlob>,
}

impl GlobPart {
    /// A name matches itself too, since a shell may have expanded the glob already.
    fn matches(&self, name: &OsStr) -> bool {
        let is_hidden = |name: &OsStr| name.as_bytes().starts_with(b".");
        let may_match = !is_hidden(name) || is_hidden(&self.text);
        name == self.text
            || may_match && self.pattern.as_ref().is_some_and(|glob| glob.matches(name.as_ref()))
    }
}

impl PathGlob {
    pub fn new(text: &Path) -> Result<Self> {
        let mut parts = Vec::new();
        for part in text {
            let glob = part.to_str().filter(|part| part.contains(['*', '?', '[', '{']));
            if glob == Some("**") {
                return Err(Error::usage("`**` is not supported; give a `*` for each folder"));
            }
            let pattern = glob.map(NameGlob::as_in_a_shell).transpose().map_err(Error::Usage)?;
            parts.push(GlobPart { text: part.to_owned(), pattern });
        }
        let first_pattern = parts.iter().position(|part| part.pattern.is_some());
        let above = first_pattern.unwrap_or(parts.len().saturating_sub(1));
        let base = parts.drain(..above).map(|part| part.text).collect();
        Ok(Self { text: text.to_owned(), base, parts })
    }

    /// Whether it would find the file `path`.
    pub fn finds(&self, path: &Path) -> bool {
        self.leads_to(path, self.parts.len())
    }

    /// Whether it looks for files in `folder`.
    pub fn looks_in(&self, folder: &Path) -> bool {
        self.leads_to(folder, self.parts.len().saturating_sub(1))
    }

    fn leads_to(&self, path: &Path, depth: usize) -> bool {
        resolve(path).strip_prefix(resolve(here_if_empty(&self.base))).is_ok_and(|rest| {
            rest.iter().count() == depth
                && self.parts.iter().zip(rest).all(|(part, name)| part.matches(name))
        })
    }

    fn expand(&self, listing: &mut Listing) -> Vec<PathBuf> {
        let base = here_if_empty(&self.base);
        if let Err(error) = fs::metadata(base) {
            listing.unlisted.push((base.to_owned(), error));
        }
        self.parts.iter().fold(vec![self.base.clone()], |folders, part| {
            let mut found = Vec::new();
            for folder in folders {
                match names_like(part, here_if_empty(&folder)) {
                    Ok(names) => found.extend(names.iter().map(|name| folder.join(name))),
                    Err(error) => listing.note(folder, error),
                }
            }
            found
        })
    }
}

fn here_if_empty(folder: &Path) -> &Path {
    if folder.as_os_str().is_empty() { ".".as_ref() } else { folder }
}

fn names_like(part: &GlobPart, folder: &Path) -> io::Result<Vec<OsString>> {
    if part.pattern.is_none() {
        return Ok(vec![part.text.clone()]);
    }
    let names = fs::read_dir(folder)?.map(|entry| Ok(entry?.file_name()));
    names.filter(|name| name.as_ref().map_or(true, |name| part.matches(name))).collect()
}

/// What a rename and a write leave as it is. Times are in nanoseconds since the epoch.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct FileKey {
    device: u64,
    inode: u64,
    /// 0 where the file system has no birth times.
    pub born: u64,
}

/// What a write changes.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct SizeAndTime {
    pub size: u64,
    pub modified: u64,
}

#[derive(Clone)]
pub struct FoundFile {
    pub path: PathBuf,
    pub key: FileKey,
    pub extent: SizeAndTime,
    changed: SystemTime,
}

impl FoundFile {
    pub fn new(path: PathBuf, about: &Metadata) -> Self {
        let nanos = |time: io::Result<SystemTime>| {
            let since = time.ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok());
            since.unwrap_or_default().as_nanos() as u64
        };
        let key = FileKey { device: about.dev(), inode: about.ino(), born: nanos(about.created()) };
        let extent = SizeAndTime { size: about.len(), modified: nanos(about.modified()) };
        Self { path, key, extent, changed: changed(about) }
    }

    /// The time since it was last written or renamed. One from a clock that is ahead is no guide.
    pub fn quiet_for(&self) -> Duration {
        self.changed.elapsed().unwrap_or_else(|ahead| ahead.duration())
    }

    pub fn age(&self) -> Option<Duration> {
        let born = UNIX_EPOCH + Duration::from_nanos(self.key.born);
        born.elapsed().ok().filter(|_| self.key.born > 0)
    }

    /// Whether its name is that of `original` with a suffix, as in `app.log.1` or `app.log-0301`.
    pub fn is_named_after(&self, original: &Self) -> bool {
        let [own, other] = [self, original].map(|file| file.path.file_name().unwrap_or_default());
        let suffix = own.as_bytes().strip_prefix(other.as_bytes());
        matches!(suffix, Some([b'.' | b'-' | b'_' | b'~', ..]))
    }

    /// The 2 of `app.log.2.gz`.
    pub fn rotation_number(&self) -> Option<u32> {
        let name = self.path.file_name()?.to_str()?;
        // A longer number is a date, and those rise with time.
        name.rsplit('.').take(2).filter(|part| part.len() < 5).find_map(|part| part.parse().ok())
    }
}

#[derive(Default)]
pub struct Listing {
    /// Regular files in path order, each under one of its names.
    pub files: Vec<FoundFile>,
    /// What could not be looked at, and so may hide files.
    pub unlisted: Vec<(PathBuf, io::Error)>,
}

impl Listing {
    pub fn of(globs: &[PathGlob]) -> Self {
        let mut listing = Self::default();
        let mut paths = Vec::from_iter(globs.iter().flat_map(|glob| glob.expand(&mut listing)));
        paths.sort();
        let mut seen = HashSet::new();
        for path in paths {
            match fs::metadata(&path) {
                Ok(about) if about.is_file() => {
                    let file = FoundFile::new(path, &about);
                    listing.files.extend(seen.insert(file.key).then_some(file));
                }
                Ok(_) => {}
                Err(error) => listing.note(path, error),
            }
        }
        listing
    }

    fn note(&mut self, path: PathBuf, error: io::Error) {
        if !matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) {
            self.unlisted.push((path, error));
        }
    }

    /// Whether it has the same files under the same names.
    pub fn is_like(&self, other: &Self) -> bool {
        let [own, other] =
            [self, other].map(|listing| listing.files.iter().map(|file| (&file.path, file.key)));
        own.eq(other)
    }

    /// Whether a file has the name of a rotation of another.
    pub fn is_rotation(&self, file: &FoundFile) -> bool {
        self.files.iter().any(|other| file.is_named_after(other))
    }
}
