//! The options that `watch` and `status` share, and the folder that they describe.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::destination::Destination;
use super::rules::Rules;
use crate::source::{OutputKind, OwnOutput};
use crate::sys::dir::Dir;
use crate::sys::files::{resolve, with_suffix};
use crate::tuple::{Error, NameGlob, OrStop, Result, Shown, Watched, quantity};

#[derive(Clone, Debug, clap::Args)]
pub struct Options {
    /// The drop folder
    #[arg(value_name = "DIR", value_hint = clap::ValueHint::DirPath)]
    pub dir: PathBuf,

    /// Process what is there at the start, then exit
    #[arg(long)]
    pub once: bool,

    /// Move nothing and write nothing in DIR; send each file once, and again if it changes
    #[arg(long, conflicts_with_all = ["finished", "failed"])]
    pub keep: bool,

    /// Where acked files go [default: finished, beside DIR]
    #[arg(long, value_name = "DIR")]
    pub finished: Option<PathBuf>,

    /// Where failed files go [default: failed, beside DIR]
    #[arg(long, value_name = "DIR")]
    pub failed: Option<PathBuf>,

    /// How long a file must have been unchanged [default: 500ms; 10s where its writers cannot be
    /// seen]
    #[arg(long, value_name = "DURATION", value_parser = quantity::duration)]
    pub settle: Option<Duration>,

    /// Take a file only once one with its name and this suffix exists
    #[arg(long, value_name = "SUFFIX", allow_hyphen_values = true)]
    pub done_marker: Option<OsString>,

    /// Take only the files that match; may be repeated
    #[arg(long, value_name = "GLOB")]
    pub include: Vec<String>,

    /// Pass over the files and folders that match; may be repeated
    #[arg(long, value_name = "GLOB")]
    pub exclude: Vec<String>,

    /// Take files from the folders below DIR too
    #[arg(short, long)]
    pub recursive: bool,

    /// Further attempts after a failure that could pass
    #[arg(long, value_name = "N", default_value_t = 3)]
    pub retries: u32,

    /// Append a CSV row to this file for each file that is finished or failed
    #[arg(long, value_name = "FILE")]
    pub log: Option<PathBuf>,
}

impl Options {
    /// Where any report would be taken as input. Globs and markers may well keep reports out.
    pub fn watched(&self) -> Option<Watched> {
        let takes_all =
            self.include.is_empty() && self.exclude.is_empty() && self.done_marker.is_none();
        let folder =
            resolve(&self.dir).into_os_string().into_string().ok().filter(|_| takes_all)?;
        Some(Watched { folder, below: self.recursive })
    }

    /// Where finished and failed files go, as a later stage is told.
    pub fn moves_to(&self) -> Vec<String> {
        let resolved = self.destinations().map(|path| resolve(&path).into_os_string());
        resolved.into_iter().filter_map(|path| path.into_string().ok()).collect()
    }

    fn destinations(&self) -> [PathBuf; 2] {
        let dir =
            if self.dir.file_name().is_some() { self.dir.clone() } else { resolve(&self.dir) };
        [(&self.finished, "finished"), (&self.failed, "failed")]
            .map(|(given, usual)| given.clone().unwrap_or_else(|| dir.with_file_name(usual)))
    }
}

/// A drop folder, with its options checked.
#[derive(Clone)]
pub struct Folder {
    pub options: Options,
    pub(super) finished: Destination,
    pub(super) failed: Destination,
    pub(super) rules: Rules,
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
        let folder = Self { rules: Rules::new(&options)?, options, finished, failed };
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
