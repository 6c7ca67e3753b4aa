//! A drop folder, and the checks of its layout.

use std::path::{Path, PathBuf};

use super::Options;
use super::destination::Destination;
use super::rules::NameRules;
use crate::base::{Error, NameGlob, OrStop, Result, Shown};
use crate::source::{OutputKind, OwnOutput};
use crate::sys::dir::Dir;
use crate::sys::files::{resolve, with_suffix};

/// A drop folder, with its options checked.
#[derive(Clone)]
pub struct Folder {
    pub options: Options,
    pub(super) finished: Destination,
    pub(super) failed: Destination,
    pub(super) rules: NameRules,
}

impl Folder {
    /// `outputs` are what the process writes.
    pub fn new(options: Options, outputs: &[OwnOutput]) -> Result<Self> {
        let dir = &options.dir;
        if !dir.is_dir() {
            let problem = std::fs::metadata(dir)
                .map_or_else(|error| error.to_string(), |_| "it is not a folder".to_owned());
            return Err(Error::usage(format!(
                "cannot watch {}: {problem}; create the folder first",
                Shown::path(dir)
            )));
        }
        let suffix = options.done_marker.as_ref().map(|suffix| suffix.as_encoded_bytes());
        if suffix
            .is_some_and(|suffix| suffix.is_empty() || suffix.len() > 20 || suffix.contains(&b'/'))
        {
            return Err(Error::usage(
                "--done-marker is the end of a name, such as .done: 1 to 20 bytes with no slash",
            ));
        }
        let [finished, failed] = options.destinations();
        let moved_to = [("--finished", &finished), ("--failed", &failed)]
            .map(|(option, path)| OwnOutput::new(option, OutputKind::Folder, path));
        let [finished, failed] = [finished, failed].map(|path| Destination::new(path, dir));
        let folder = Self { rules: NameRules::new(&options)?, options, finished, failed };
        for output in moved_to.iter().filter(|_| !folder.options.keep).chain(outputs) {
            folder.check_outside(output)?;
        }
        Ok(folder)
    }

    fn check_outside(&self, OwnOutput { option, kind, path }: &OwnOutput) -> Result<()> {
        let resolved = resolve(path);
        let Ok(below) = resolved.strip_prefix(resolve(self.dir())) else { return Ok(()) };
        let is_folder = *kind != OutputKind::File;
        let parent = if is_folder { below } else { below.parent().unwrap_or(below) };
        if self.rules.reaches(parent) && (is_folder || self.rules.passes_over(below).is_none()) {
            let (path, dir) = (Shown::path(path), Shown::path(self.dir()));
            return Err(Error::usage(format!(
                "{option} is {path}, where watching {dir} would find it and take it as input; \
                 choose a place outside"
            )));
        }
        Ok(())
    }

    /// The globs of `--exclude`.
    pub fn excluded(&self) -> &[NameGlob] {
        &self.rules.exclude
    }

    pub fn dir(&self) -> &Path {
        &self.options.dir
    }

    pub(super) fn open(&self) -> Result<Dir> {
        Dir::open(self.dir()).or_stop("open", self.dir())
    }

    /// The done marker of a file, if markers are in use.
    pub(super) fn marker(&self, file: &Path) -> Option<PathBuf> {
        self.options.done_marker.as_ref().map(|suffix| with_suffix(file, suffix))
    }
}
