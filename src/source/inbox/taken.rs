//! A file at each step of its way through a watcher: taken, sent and ended.

use std::path::PathBuf;
use std::time::Instant;

use super::claims::Claim;
use super::readiness::FileStamp;
use crate::source::retries::Attempt;
use crate::tuple::{Counting, Unit};

/// A file that this watcher has taken. Under `--keep` it has no claim, and stays where it is.
pub struct TakenFile {
    pub name: PathBuf,
    pub claim: Option<Claim>,
    /// If it was adopted, the deaths that count against it.
    pub deaths: Option<u32>,
    pub taken: Instant,
    pub sends: u32,
}

impl TakenFile {
    pub fn kept(name: PathBuf) -> Self {
        Self { name, claim: None, deaths: None, taken: Instant::now(), sends: 0 }
    }

    pub fn claimed(claim: Claim) -> Self {
        let name = claim.name.clone();
        Self { claim: Some(claim), ..Self::kept(name) }
    }
}

pub struct SentFile {
    pub unit: Unit,
    pub attempt: Attempt<TakenFile>,
    /// The file as it was read, unless it changed meanwhile.
    pub stamp: Option<FileStamp>,
}

pub enum FileOutcome {
    /// With what a ledger has made of it, unless that has simply counted it.
    Finished(Option<Counting>),
    Failed(String),
}

/// A file whose outcome is known, and which has yet to be logged and moved.
pub struct DecidedFile {
    pub file: TakenFile,
    pub bytes: u64,
    pub outcome: FileOutcome,
}
