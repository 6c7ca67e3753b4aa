//! Why each file is where it is.

use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::Folder;
use super::claims::{DROPPED_IN, ERROR, FILES, WATCHER, names_in, watchers};
use super::moves::move_new;
use super::readiness::{Readiness, examine};
use super::watcher::PARTLY_COUNTED;
use crate::sys::files::{exists, resolve, with_suffix};
use crate::sys::locked_dir::LockedDir;
use crate::topology::Run;
use crate::tuple::{Field, Fields, OrStop, Result, Rows, RowsBuilder, Shown};

/// A row for the folder itself, named `.`, and one for each file that is not finished.
pub fn status_rows(folder: &Folder) -> Result<Rows> {
    let mut rows = RowsBuilder::default();
    let mut add = |name: &Path, state: &str, detail: &str| {
        [name.as_os_str().as_bytes(), state.as_bytes(), detail.as_bytes()]
            .iter()
            .for_each(|cell| rows.push(cell));
    };
    let pid = |watcher: &Path| LockedDir::owner(watcher, WATCHER).unwrap_or_default();
    let (live, dead): (Vec<_>, Vec<_>) =
        watchers(folder.dir())?.into_iter().partition(|watcher| LockedDir::is_owned(watcher));
    let pids: Vec<_> = live.iter().map(|watcher| pid(watcher).to_string()).collect();
    match &pids[..] {
        [] if folder.options.keep => {
            add(Path::new("."), "unwatched", "a watcher with --keep leaves no sign of itself")
        }
        [] => add(Path::new("."), "unwatched", "no watcher is running"),
        pids => add(
            Path::new("."),
            "watched",
            &format!("a watcher is running as process {}", pids.join(", ")),
        ),
    }
    for (name, passed_over) in folder.rules.scan(folder.dir())? {
        let Some(rule) = passed_over else {
            describe(folder, &name)
                .into_iter()
                .for_each(|(state, detail)| add(&name, state, &detail));
            continue;
        };
        add(&name, "ignored", &rule);
    }
    for watcher in &live {
        names_in(&watcher.join(FILES))
            .iter()
            .for_each(|name| add(name, "in progress", &format!("process {} has it", pid(watcher))));
    }
    for watcher in &dead {
        let detail =
            format!("process {} had it and has gone; the next watcher adopts it", pid(watcher));
        names_in(&watcher.join(FILES)).iter().for_each(|name| add(name, "orphaned", &detail));
    }
    failures(folder).iter().for_each(|(name, cause)| add(name, "failed", cause));
    Ok(rows.finish(&["file", "state", "detail"].map(Field::text).into_iter().collect::<Fields>()))
}

fn describe(folder: &Folder, name: &Path) -> Option<(&'static str, String)> {
    Some(match examine(folder, name, |_| Duration::ZERO) {
        Readiness::Gone => return None,
        Readiness::Ready(_, Ok(_)) => ("waiting", "it is ready to be taken".to_owned()),
        Readiness::Ready(_, Err(error)) => {
            ("waiting", format!("it will fail, since it cannot be read: {error}"))
        }
        Readiness::Unmarked => {
            ("waiting", format!("its marker {} is not there", Shown::path(&folder.marker(name)?)))
        }
        Readiness::Busy(why) => ("locked", why.to_owned()),
        Readiness::Settling { left, settle, unseen, .. } => {
            let why = unseen.map_or(String::new(), |reason| {
                format!(", since {reason} and its writers cannot be seen")
            });
            (
                "settling",
                format!(
                    "it must be unchanged for {settle:?}{why}; {:.1}s to go",
                    left.as_secs_f64()
                ),
            )
        }
    })
}

/// This folder's failed files, each with its cause. Sibling folders share one `failed/`.
fn failures(folder: &Folder) -> Vec<(PathBuf, String)> {
    let own = Shown::path(&resolve(folder.dir())).to_string();
    let with_cause = |name: PathBuf| {
        let note = fs::read(with_suffix(&folder.failed.join(&name), ERROR)).ok()?;
        let note = String::from_utf8_lossy(&note);
        let (cause, from) = note
            .trim_end()
            .rsplit_once(&format!("\n{DROPPED_IN}"))
            .unwrap_or((note.trim_end(), &own));
        (from == own || !Path::new(from).is_dir()).then(|| (name, cause.to_owned()))
    };
    names_in(&folder.failed).into_iter().filter_map(with_cause).collect()
}

/// Moves the failed files back into the folder.
pub fn retry_failed(folder: &Folder, run: &Run) -> Result<()> {
    for (name, cause) in failures(folder) {
        let (from, to) = (folder.failed.join(&name), folder.dir().join(&name));
        if exists(&to) {
            run.warn(format_args!(
                "status: {} stays in failed, since a file of that name is waiting",
                Shown::path(&name)
            ));
            run.add_failures(1);
            continue;
        }
        if cause == PARTLY_COUNTED {
            run.warn(format_args!(
                "status: {} was partly counted before, and will be counted again in full",
                Shown::path(&name)
            ));
        }
        move_new(&from, &to).or_stop("move a file to", &to)?;
        if let Some((from, to)) = folder
            .marker(&from)
            .zip(folder.marker(&to))
            .filter(|(from, to)| exists(from) && !exists(to))
        {
            move_new(&from, &to).or_stop("move a marker to", &to)?;
        }
        let note = with_suffix(&from, ERROR);
        fs::remove_file(&note).or_stop("remove", &note)?;
    }
    Ok(())
}
