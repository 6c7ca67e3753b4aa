//! The options that `watch` and `status` share.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use crate::sys::files::resolve;
use crate::tuple::Watched;
use crate::value::quantity;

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

    /// Pass over the files, folders and members of archives that match; may be repeated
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

    /// `finished/` and `failed/`.
    pub(super) fn destinations(&self) -> [PathBuf; 2] {
        let dir =
            if self.dir.file_name().is_some() { self.dir.clone() } else { resolve(&self.dir) };
        [(&self.finished, "finished"), (&self.failed, "failed")]
            .map(|(given, usual)| given.clone().unwrap_or_else(|| dir.with_file_name(usual)))
    }
}
