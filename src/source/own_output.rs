//! What a process writes, which its sources must not take as input.

use std::path::{Path, PathBuf};

use crate::base::{Error, Result, Shown};
use crate::sys::files::resolve;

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
    /// `option` is the one that named `path`, for the message if a source would read it.
    pub fn new(option: &'static str, kind: OutputKind, path: impl Into<PathBuf>) -> Self {
        Self { option, kind, path: path.into() }
    }

    /// Checks that none of `outputs` is the file `input`.
    pub fn check_unwritten(outputs: &[Self], input: &Path) -> Result<()> {
        let is_input = |output: &Path| output.is_file() && resolve(output) == resolve(input);
        match outputs.iter().find(|output| is_input(&output.path)) {
            Some(Self { option, .. }) => Err(Error::usage(format!(
                "{option} is also the input {}; choose another file",
                Shown::path(input)
            ))),
            None => Ok(()),
        }
    }
}
