//! `--offsets`: a folder with one file, `offsets.json`, which is replaced whole.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::fingerprint::Fingerprint;
use super::listing::{InodeKey, SizeAndTime};
use crate::base::{Error, OrStop, Result, Shown};
use crate::sys::files;

const VERSION: u32 = 1;
const SAVED: &str = "offsets.json";

/// What is remembered of one log.
#[derive(Clone, Serialize, Deserialize)]
pub struct LogPosition {
    pub id: String,
    /// Every line before this offset has been acked.
    pub acked: u64,
    pub read: Fingerprint,
    /// Its file as it was last seen. It has no key once that file has lost the content.
    pub path: String,
    pub key: Option<InodeKey>,
    pub extent: SizeAndTime,
    pub form: LogForm,
    /// Whether it has been rotated away, so that a last line needs no end.
    pub rotated: bool,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum LogForm {
    /// It may grow.
    Plain,
    /// With its length, once it has been read to its end.
    Compressed { length: Option<u64> },
    /// A copy that was made before the last lines that were read had been written.
    ShortCopy(Fingerprint),
}

#[derive(Serialize, Deserialize)]
struct OffsetsFile<L> {
    version: u32,
    /// Oldest first.
    logs: L,
}

/// The folder, locked against other runs.
pub struct OffsetsFolder {
    path: PathBuf,
    _lock: File,
    written: Vec<u8>,
}

impl OffsetsFolder {
    pub fn open(path: &Path) -> Result<Self> {
        // The offsets have the names of logs, and checksums from which their first bytes follow.
        let above = path.parent().map_or(Ok(()), fs::create_dir_all);
        above
            .and_then(|()| fs::DirBuilder::new().recursive(true).mode(0o700).create(path))
            .or_stop("create", path)?;
        let lock = File::open(path).or_stop("open", path)?;
        match fs4::FileExt::try_lock(&lock) {
            Err(fs4::TryLockError::WouldBlock) => {
                Err(refusal(path, "are in use by another process"))
            }
            locked => {
                locked.map_err(io::Error::from).or_stop("lock", path)?;
                Ok(Self { path: path.to_owned(), _lock: lock, written: Vec::new() })
            }
        }
    }

    /// Makes these positions durable, unless they are already.
    pub fn save(&mut self, logs: &[&LogPosition]) -> Result<()> {
        let mut text =
            serde_json::to_vec(&OffsetsFile { version: VERSION, logs }).map_err(Error::stopped)?;
        text.push(b'\n');
        if text != self.written {
            self.replace(&text).or_stop("save the offsets in", &self.path)?;
            self.written = text;
        }
        Ok(())
    }

    fn replace(&self, text: &[u8]) -> io::Result<()> {
        let is_first = !files::exists(&self.path.join(SAVED));
        files::replace(&self.path.join(SAVED), text, files::PRIVATE)?;
        if is_first { files::sync(&self.path.join("..")) } else { Ok(()) }
    }
}

/// The positions in `folder`, if any run has saved some.
pub fn load(folder: &Path) -> Result<Option<Vec<LogPosition>>> {
    let path = folder.join(SAVED);
    let text = match fs::read(&path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        read => read.or_stop("read", &path)?,
    };
    let damaged = |detail: &dyn std::fmt::Display| {
        refusal(folder, &format!("are damaged ({detail}); restore them from a backup"))
    };
    let saved: OffsetsFile<Option<serde_json::Value>> =
        serde_json::from_slice(&text).map_err(|error| damaged(&error))?;
    if saved.version != VERSION {
        let problem = format!(
            "have format version {}, and this tuplekit reads version {VERSION}; use a newer tuplekit",
            saved.version
        );
        return Err(refusal(folder, &problem));
    }
    let logs: Vec<LogPosition> =
        serde_json::from_value(saved.logs.unwrap_or_default()).map_err(|error| damaged(&error))?;
    if logs.iter().any(|log| log.acked > log.read.length) {
        return Err(damaged(&"a position is past what was read"));
    }
    Ok(Some(logs))
}

fn refusal(folder: &Path, problem: &str) -> Error {
    Error::Stopped(format!("the offsets in {} {problem}", Shown::path(folder)))
}
