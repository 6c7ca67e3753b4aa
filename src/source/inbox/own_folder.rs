//! `DIR/.tuplekit/`: where watchers keep the files that they have taken.
//!
//! | Path | Holds |
//! |---|---|
//! | `version` | The format version |
//! | `naming` | A lock, held while a name is chosen or files change owner |
//! | `returns/BASE/NAME` | Optional: what a ledger must know of a file that has failed or been put back |
//! | `watcher-PID-ID/lock` | A lock, held for as long as that watcher lives |
//! | `watcher-PID-ID/files/NAME` | A file, under the name that it keeps from now on |
//! | `watcher-PID-ID/origins/NAME` | The name it was dropped under, if other: as a link, or else as text |
//! | `watcher-PID-ID/markers/NAME` | Its done marker |
//! | `watcher-PID-ID/journal` | Optional: the order of the files, and the deaths that count against each |
//!
//! A forged folder looks like a real one, so all in it gets the trust of a dropped file.

use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use crate::base::{Error, OrStop, Result, Shown};
use crate::sys::dir::{Dir, FileType};
use crate::sys::locked_dir::LockedDir;
use crate::topology::Context;

pub const OWN_FOLDER: &str = ".tuplekit";
pub const WATCHER: &str = "watcher-";
pub const FILES: &str = "files";
pub const ORIGINS: &str = "origins";
pub const MARKERS: &str = "markers";
const VERSION_FILE: &str = "version";
const VERSION: &str = "1";

/// Opens `.tuplekit/`, and makes it if it is missing.
pub fn create(drop_folder: &Dir, cx: &Context) -> Result<Dir> {
    let (action, path) = ("write in", drop_folder.path());
    if let Some(aside) =
        drop_folder.set_aside(OWN_FOLDER, FileType::Directory).or_stop(action, path)?
    {
        let (stage, aside) = (cx.stage_name(), Shown::path(&aside));
        cx.run.warn(format_args!("{stage}: {OWN_FOLDER} was not a folder, and is now {aside}"));
    }
    let root = drop_folder.make_folder(OWN_FOLDER).or_stop(action, path)?;
    if !has_version(&root)? {
        root.open_lock(VERSION_FILE, 0o666)
            .and_then(|mut file| file.write_all(format!("{VERSION}\n").as_bytes()))
            .or_stop(action, path)?;
    }
    Ok(root)
}

/// Whether the folder states its version. It refuses one that it does not know.
fn has_version(root: &Dir) -> Result<bool> {
    let version = root.read(VERSION_FILE, 32).unwrap_or_default();
    match version.trim_ascii() {
        [] => Ok(false),
        known if known == VERSION.as_bytes() => Ok(true),
        other => Err(Error::stopped(format!(
            "{} has format version {}, and this tuplekit reads version {VERSION}; use a newer \
             tuplekit",
            Shown::path(root.path()),
            Shown(other)
        ))),
    }
}

/// The folders of all watchers, live or dead.
pub fn watchers(root: &Dir) -> Result<Vec<PathBuf>> {
    has_version(root)?;
    LockedDir::list(root, WATCHER).or_stop("list", root.path())
}

/// The regular files below the folder `name`, in name order. If that is no folder, it has none.
pub fn files_in(dir: &Dir, name: &Path) -> io::Result<Vec<PathBuf>> {
    let is_absent =
        |error: &io::Error| matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory);
    let found = match dir.folder(name).and_then(|folder| folder.walk(|_| true)) {
        Err(error) if is_absent(&error) => return Ok(Vec::new()),
        found => found?,
    };
    let mut names = Vec::new();
    for (name, kind) in found {
        match kind {
            Ok(FileType::RegularFile) => names.push(name),
            Err(error) if !is_absent(&error) => return Err(error),
            _ => {}
        }
    }
    names.sort();
    Ok(names)
}
