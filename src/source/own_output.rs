//! What a process writes, which its sources must not take as input.

use std::path::PathBuf;

/// A file or folder that this process writes.
#[derive(Clone, Debug)]
pub struct OwnOutput {
    /// How messages name it, such as `--rejects`.
    pub option: &'static str,
    pub kind: OutputKind,
    pub path: PathBuf,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OutputKind {
    File,
    /// A folder that is the process's own, as a state is.
    Folder,
    /// A folder of reports, which could not be told from input.
    Reports,
}

impl OwnOutput {
    pub fn new(option: &'static str, kind: OutputKind, path: impl Into<PathBuf>) -> Self {
        Self { option, kind, path: path.into() }
    }
}
