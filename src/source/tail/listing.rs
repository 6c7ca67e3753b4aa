//! The files that the globs match.

use std::ffi::{OsStr, OsString};
use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{MetadataExt, OpenOptionsExt};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use foldhash::{HashMap, HashSet};
use serde::{Deserialize, Serialize};

use crate::base::{Error, NameGlob, Result};
use crate::sys::files::{Readers, changed, resolve};

/// A path in any part of which `*`, `?`, `[…]` and `{…}` match names, as in a shell.
#[derive(Clone)]
pub struct PathGlob {
    pub text: PathBuf,
    /// The folder before the first pattern.
    base: PathBuf,
    parts: Vec<GlobPart>,
}

#[derive(Clone)]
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
    /// Any part of the path may be a pattern, as in a shell. `**` is a usage error.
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
pub struct InodeKey {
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

/// What comes between a log's name and what a rotation adds to it.
const SEPARATORS: &[u8] = b".-_~";

#[derive(Clone)]
pub struct FoundFile {
    pub path: PathBuf,
    pub key: InodeKey,
    pub extent: SizeAndTime,
    pub readers: Readers,
    changed: SystemTime,
}

impl FoundFile {
    pub fn new(path: PathBuf, about: &Metadata) -> Self {
        let nanos = |time: io::Result<SystemTime>| {
            let since = time.ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok());
            since.unwrap_or_default().as_nanos() as u64
        };
        let key =
            InodeKey { device: about.dev(), inode: about.ino(), born: nanos(about.created()) };
        let extent = SizeAndTime { size: about.len(), modified: nanos(about.modified()) };
        Self { path, key, extent, readers: Readers::of(about), changed: changed(about) }
    }

    /// The regular file at `path`, if there is one.
    pub fn at(path: PathBuf) -> Option<Self> {
        fs::metadata(&path).ok().filter(Metadata::is_file).map(|about| Self::new(path, &about))
    }

    /// Opens it, unless its name has passed to another since it was listed.
    pub fn open(&self) -> io::Result<Option<File>> {
        let file = match File::options().read(true).custom_flags(libc::O_NONBLOCK).open(&self.path)
        {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            opened => opened?,
        };
        let is_same = Self::new(PathBuf::new(), &file.metadata()?).key == self.key;
        Ok(is_same.then_some(file))
    }

    pub fn absolute_path(&self) -> PathBuf {
        std::path::absolute(&self.path).unwrap_or_else(|_| self.path.clone())
    }

    pub fn name(&self) -> &[u8] {
        self.path.file_name().unwrap_or_default().as_bytes()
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
        self.name_stems().any(|stem| stem == original.name())
    }

    /// The names of the files that it would be named after.
    pub fn name_stems(&self) -> impl Iterator<Item = &[u8]> {
        let name = self.name();
        (1..name.len()).filter(|&at| SEPARATORS.contains(&name[at])).map(|at| &name[..at])
    }

    /// Its path without the numbers, dates and compression that rotations add.
    pub fn family(&self) -> &[u8] {
        let mut path = self.path.as_os_str().as_bytes();
        while let Some(at) = path.iter().rposition(|byte| SEPARATORS.contains(byte))
            && let suffix = &path[at + 1..]
            && (suffix.iter().all(u8::is_ascii_digit)
                || matches!(suffix, b"gz" | b"zst" | b"xz" | b"bz2"))
        {
            path = &path[..at];
        }
        path
    }

    pub fn has_rotation_suffix(&self) -> bool {
        self.family().len() < self.path.as_os_str().len()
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
        paths.sort_unstable_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
        let mut seen = HashSet::default();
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
        let [own, other] = [self, other]
            .map(|listing| listing.files.iter().map(|file| (file.path.as_os_str(), file.key)));
        own.eq(other)
    }
}

/// Finds files by their keys, in folders that are each read once.
#[derive(Default)]
pub struct FolderSearch(HashMap<PathBuf, HashMap<InodeKey, FoundFile>>);

impl FolderSearch {
    /// The file with this key in the folder of `path`, under whatever name.
    pub fn beside(&mut self, path: &Path, key: InodeKey) -> Option<FoundFile> {
        let files = self.0.entry(path.parent()?.to_owned()).or_insert_with_key(|folder| {
            let entries = fs::read_dir(folder).into_iter().flatten().flatten();
            entries
                .filter_map(|entry| FoundFile::at(entry.path()))
                .map(|file| (file.key, file))
                .collect()
        });
        files.get(&key).cloned()
    }
}
