//! What a ledger needs to know of a file, and how it asks the source for that.

use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::UNIX_EPOCH;

use serde::{Deserialize, Serialize};

/// What its source knew of a file when it opened it. It travels in the unit's label.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct FileRecord {
    /// When it was first taken, in microseconds since the epoch.
    pub taken: u64,
    pub bytes: u64,
    /// BLAKE3, in hexadecimal, if a ledger may want it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub checksum: Option<String>,
    /// The name that it was dropped under, if the watcher has had to number it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sent_as: Option<Vec<u8>>,
    /// The folder that it stays in, under `watch --keep`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub folder: Option<String>,
    /// For a file that stays: a text that any later change to it is sure to alter.
    #[serde(skip)]
    pub version: Option<String>,
    /// What a ledger has made of it, unless that has simply counted it.
    #[serde(skip)]
    pub counting: OnceLock<Counting>,
}

impl FileRecord {
    /// The present, as [`FileRecord::taken`] has it.
    pub fn now() -> u64 {
        UNIX_EPOCH.elapsed().unwrap_or_default().as_micros() as u64
    }

    /// Leaves word for the source, which reads it with the ack.
    pub fn set_counting(&self, counting: Counting) {
        self.counting.get_or_init(|| counting);
    }
}

/// How a ledger has dealt with a file that is like a counted one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Counting {
    Repeat,
    Replaced,
}

impl Counting {
    /// Its name in `--log` and on the ack socket.
    pub fn word(self) -> &'static str {
        match self {
            Self::Repeat => "repeat",
            Self::Replaced => "replaced",
        }
    }

    /// Undoes [`Counting::word`].
    pub fn named(word: &str) -> Option<Self> {
        [Self::Repeat, Self::Replaced].into_iter().find(|counting| counting.word() == word)
    }
}

type IsUnchanged = Box<dyn Fn(&Path, &str) -> bool + Send + Sync>;

/// What the ledgers downstream need of a process's sources.
#[derive(Default)]
pub struct LedgerNeeds {
    /// How many parties want checksums, or have yet to say.
    requests: Arc<AtomicUsize>,
    is_here: AtomicBool,
    is_unchanged: OnceLock<IsUnchanged>,
}

/// Files get checksums for as long as one of these lives.
pub struct ChecksumRequest(Arc<AtomicUsize>);

impl Drop for ChecksumRequest {
    fn drop(&mut self) {
        self.0.fetch_sub(1, Ordering::SeqCst);
    }
}

impl LedgerNeeds {
    /// Says that this process has a ledger. Only one that `is_saved` needs checksums.
    pub fn begin(&self, is_saved: bool) {
        self.is_here.store(true, Ordering::SeqCst);
        self.requests.fetch_add(usize::from(is_saved), Ordering::SeqCst);
    }

    /// Whether this process has a ledger.
    pub fn is_here(&self) -> bool {
        self.is_here.load(Ordering::SeqCst)
    }

    /// For a later process that may have a ledger.
    pub fn request_checksums(&self) -> ChecksumRequest {
        self.requests.fetch_add(1, Ordering::SeqCst);
        ChecksumRequest(self.requests.clone())
    }

    /// Whether a saved ledger may get this process's files.
    pub fn wants_checksums(&self) -> bool {
        self.requests.load(Ordering::SeqCst) > 0
    }

    /// Lets the source pass over each path and version that `is_unchanged`.
    pub fn pass_over(&self, is_unchanged: impl Fn(&Path, &str) -> bool + Send + Sync + 'static) {
        self.is_unchanged.get_or_init(|| Box::new(is_unchanged));
    }

    /// Whether the ledger has this version of a file. If so, the source must not send it.
    pub fn has(&self, path: &Path, version: &str) -> bool {
        self.is_unchanged.get().is_some_and(|is_unchanged| is_unchanged(path, version))
    }
}
