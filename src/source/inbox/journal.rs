//! What a watcher notes about its files for whoever adopts them.
//!
//! The file is a series of `\0ORDER ARRIVED DEATHS RETURNED NAME\0`, and a name's last entry
//! counts. No file's safety depends on it, so it is not synced and a failed write is no error: a
//! file without an entry is adopted in name order.

use std::collections::HashMap;
use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, Write};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

use crate::sys::dir::Dir;

const JOURNAL: &str = "journal";
const LONGEST: u64 = 64 << 20;
/// The outdated entries that may pile up, beyond one for each that is current.
const SLACK: usize = 4096;

#[derive(Clone, Default)]
pub struct FileNotes {
    /// Rises with each file that is taken: nanoseconds since the epoch.
    pub order: u64,
    /// When it came into the drop folder, in seconds since the epoch.
    pub arrived: Option<u64>,
    /// How many watchers have died while they read this file and no other.
    pub deaths: u32,
    /// Its stamp, if it has been put back in the drop folder.
    pub returned: Option<String>,
}

pub struct Journal {
    dir: Dir,
    file: Option<File>,
    current: HashMap<PathBuf, FileNotes>,
    written: usize,
    last_order: u64,
}

impl Journal {
    pub fn new(dir: Dir) -> Self {
        Self { dir, file: None, current: HashMap::new(), written: 0, last_order: 0 }
    }

    /// The notes in a watcher's folder.
    pub fn read(watcher: &Dir) -> HashMap<PathBuf, FileNotes> {
        let bytes = watcher.read(JOURNAL, LONGEST).unwrap_or_default();
        bytes.split(|&byte| byte == 0).filter_map(parse).collect()
    }

    /// The notes for a file that is being taken for the first time.
    pub fn first_notes(&mut self, arrived: SystemTime) -> FileNotes {
        let now = UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos() as u64;
        self.last_order = now.max(self.last_order + 1);
        let arrived = arrived.duration_since(UNIX_EPOCH).ok().map(|time| time.as_secs());
        FileNotes { order: self.last_order, arrived, ..FileNotes::default() }
    }

    pub fn get(&self, name: &Path) -> FileNotes {
        self.current.get(name).cloned().unwrap_or_default()
    }

    pub fn set(&mut self, name: &Path, notes: FileNotes) {
        let entry = entry(name, &notes);
        self.current.insert(name.to_owned(), notes);
        if self.file.is_none() {
            self.file = self.dir.create_file(JOURNAL).ok();
        }
        self.written += 1;
        if let Some(mut file) = self.file.as_ref() {
            let _ = file.write_all(&entry);
        }
        if self.written > 2 * self.current.len() + SLACK {
            self.file = self.rewrite().ok().or(self.file.take());
            self.written = self.current.len();
        }
    }

    pub fn forget(&mut self, name: &Path) {
        self.current.remove(name);
    }

    fn rewrite(&self) -> io::Result<File> {
        let entries = self.current.iter().flat_map(|(name, notes)| entry(name, notes));
        self.dir.replace(JOURNAL, &Vec::from_iter(entries), false)
    }
}

fn entry(name: &Path, FileNotes { order, arrived, deaths, returned }: &FileNotes) -> Vec<u8> {
    let arrived = arrived.map(|time| time.to_string()).unwrap_or_default();
    let figures = format!("\0{order} {arrived} {deaths} {} ", returned.as_deref().unwrap_or(""));
    [figures.as_bytes(), name.as_os_str().as_bytes(), b"\0"].concat()
}

fn parse(entry: &[u8]) -> Option<(PathBuf, FileNotes)> {
    let mut parts = entry.splitn(5, |&byte| byte == b' ');
    let mut text = || str::from_utf8(parts.next()?).ok();
    let notes = FileNotes {
        order: text()?.parse().ok()?,
        arrived: text()?.parse().ok(),
        deaths: text()?.parse().ok()?,
        returned: Some(text()?).filter(|stamp| !stamp.is_empty()).map(str::to_owned),
    };
    Some((OsStr::from_bytes(parts.next()?).into(), notes))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_stays_small_and_keeps_what_is_current() {
        let folder = tempfile::tempdir().unwrap();
        let dir = Dir::open(folder.path()).unwrap();
        let (mut journal, held) = (Journal::new(dir.clone()), Path::new("a b\n"));
        journal.set(held, FileNotes { deaths: 1, ..FileNotes::default() });
        journal.set(held, FileNotes { deaths: 2, ..FileNotes::default() });
        for number in 0..3 * SLACK {
            let (name, notes) = (number.to_string(), journal.first_notes(UNIX_EPOCH));
            journal.set(name.as_ref(), notes);
            journal.forget(name.as_ref());
        }
        let read = Journal::read(&dir);
        assert_eq!(read[held].deaths, 2);
        assert!(read.len() <= SLACK + 4);
    }
}
