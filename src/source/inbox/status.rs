//! Why each file is where it is, and whether that is cause for alarm.

use std::collections::HashMap;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, UNIX_EPOCH};

use super::Folder;
use super::failed::{FailedFile, failures};
use super::journal::{FileNotes, Journal};
use super::own_folder::{FILES, OWN_FOLDER, WATCHER, files_in, watchers};
use super::readiness::{FileStamp, Readiness, examine, why_settling};
use crate::base::{OrStop, Result, Shown, SourceBacklog, plural};
use crate::sys::dir::{Dir, FileType};
use crate::sys::files::{changed, resolve};
use crate::sys::locked_dir::LockedDir;
use crate::tuple::{Field, Fields, Rows, RowsBuilder};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum FileState {
    Waiting,
    Settling,
    Locked,
    Ignored,
    InProgress,
    Orphaned,
    Failed,
}

impl FileState {
    fn name(self) -> &'static str {
        match self {
            Self::Waiting => "waiting",
            Self::Settling => "settling",
            Self::Locked => "locked",
            Self::Ignored => "ignored",
            Self::InProgress => "in progress",
            Self::Orphaned => "orphaned",
            Self::Failed => "failed",
        }
    }
}

struct ListedFile {
    name: PathBuf,
    state: FileState,
    detail: String,
    /// How long it has been on its way, unless it is ignored or has failed.
    age: Option<Duration>,
}

/// A drop folder at one moment: its live watchers, and each file that is not finished.
pub struct FolderStatus {
    keeps: bool,
    watchers: Vec<u32>,
    files: Vec<ListedFile>,
}

impl FolderStatus {
    /// Looks at the folder as it is now, and takes no file.
    pub fn of(folder: &Folder) -> Result<Self> {
        let dir = folder.open()?;
        let (watchers_found, files) = Default::default();
        let keeps = folder.options.keep;
        let mut status = Self { keeps, watchers: watchers_found, files };
        let mut returned = HashMap::new();
        if dir.kind(OWN_FOLDER) == Some(FileType::Directory) {
            let root = dir.folder(OWN_FOLDER).or_stop("open", &dir.path().join(OWN_FOLDER))?;
            for watcher in watchers(&root)? {
                let notes = status.add_taken(&root, &watcher);
                returned.extend(notes.into_iter().filter(|(_, notes)| notes.returned.is_some()));
            }
        }
        status.files.sort_by_key(|file| file.state);
        let mut in_folder = Vec::new();
        for (name, passed_over) in folder.rules.scan(&dir)? {
            if let Some(detail) = passed_over {
                in_folder.push(ListedFile { name, state: FileState::Ignored, detail, age: None });
            } else if let Some((state, detail)) = describe(folder, &dir, &name) {
                let stamp = || FileStamp::at(&dir, &name).map(|stamp| stamp.to_string());
                let notes = returned.get(&name).filter(|notes| notes.returned == stamp());
                // Under `--keep` a file looks the same before and after it is read.
                let age = age(&dir, &name, notes).filter(|_| !status.keeps);
                in_folder.push(ListedFile { name, state, detail, age });
            }
        }
        status.files.splice(..0, in_folder);
        for FailedFile { name, cause: detail, .. } in failures(folder)? {
            status.files.push(ListedFile { name, state: FileState::Failed, detail, age: None });
        }
        Ok(status)
    }

    /// Adds a watcher and its files, and gives its notes.
    fn add_taken(&mut self, root: &Dir, watcher: &Path) -> HashMap<PathBuf, FileNotes> {
        let pid = LockedDir::owner(watcher, WATCHER).unwrap_or_default();
        let (state, detail) = if LockedDir::is_owned(root, watcher) {
            self.watchers.push(pid);
            (FileState::InProgress, format!("process {pid} has it"))
        } else {
            let detail = format!("process {pid} had it and has gone; the next watcher adopts it");
            (FileState::Orphaned, detail)
        };
        let Ok(dir) = root.folder(watcher) else { return HashMap::new() };
        let notes = Journal::read(&dir);
        for name in files_in(&dir, FILES.as_ref()).unwrap_or_default() {
            let age = age(&dir, &Path::new(FILES).join(&name), notes.get(&name));
            self.files.push(ListedFile { name, state, detail: detail.clone(), age });
        }
        notes
    }

    fn describe_watchers(&self) -> (&'static str, String) {
        let pids = Vec::from_iter(self.watchers.iter().map(u32::to_string));
        if !pids.is_empty() {
            ("watched", format!("a watcher is running as process {}", pids.join(", ")))
        } else if self.keeps {
            ("unwatched", "a watcher with --keep leaves no sign of itself".to_owned())
        } else {
            ("unwatched", "no watcher is running".to_owned())
        }
    }

    /// A row for the folder itself, named `.`, and one for each file.
    pub fn rows(&self) -> Rows {
        let (mut rows, (state, detail)) = (RowsBuilder::default(), self.describe_watchers());
        [".", state, &detail].iter().for_each(|cell| rows.push(cell.as_bytes()));
        for ListedFile { name, state, detail, .. } in &self.files {
            rows.push(name.as_os_str().as_bytes());
            [state.name(), detail].iter().for_each(|cell| rows.push(cell.as_bytes()));
        }
        rows.finish(&["file", "state", "detail"].map(Field::text).into_iter().collect::<Fields>())
    }

    /// The files that are on their way, for `--metrics`.
    pub(super) fn backlog(&self) -> SourceBacklog {
        let ages = self.files.iter().filter_map(|file| file.age);
        SourceBacklog::Files {
            count: ages.clone().count() as u64,
            oldest: ages.max().unwrap_or_default(),
        }
    }

    /// Whether all is well, and a line that says so or says why not.
    pub fn check(&self, folder: &Folder, max_wait: Duration) -> Result<(bool, String)> {
        let (ignored, unseen) = left_alone(folder)?;
        let failed =
            Vec::from_iter(self.files.iter().filter(|file| file.state == FileState::Failed));
        let overdue = Vec::from_iter(self.files.iter().filter(|file| file.age > Some(max_wait)));
        let mut parts = Vec::new();
        if let Some(first) = failed.first() {
            let count = plural(failed.len() as u64, "file");
            parts.push(format!("{count} failed, such as {}", Shown::path(&first.name)));
        }
        if let Some(oldest) = overdue.iter().max_by_key(|file| file.age) {
            let (count, name) = (plural(overdue.len() as u64, "file"), Shown::path(&oldest.name));
            let age =
                jiff::SignedDuration::from_secs(oldest.age.unwrap_or_default().as_secs() as i64);
            parts.push(format!(
                "{count} overdue, such as {name}, {} for {age:#}",
                oldest.state.name()
            ));
        }
        if let Some(first) = unseen.first() {
            let (count, name) = (plural(unseen.len() as u64, "file"), Shown::path(first));
            parts.push(format!("{count} in subfolders, such as {name}: give -r, or --exclude"));
        }
        let is_well = parts.is_empty();
        if is_well {
            let pending = self.files.iter().filter(|file| file.age.is_some()).count();
            parts.push(format!("{} waiting or in progress", plural(pending as u64, "file")));
        }
        parts.push(format!("{} ignored", plural(ignored, "file")));
        parts.push(self.describe_watchers().1);
        Ok((is_well, format!("{}: {}", if is_well { "OK" } else { "PROBLEM" }, parts.join("; "))))
    }
}

/// How many files are not input, and those of them that `-r` would add. What the watcher has put
/// in a subfolder is neither.
fn left_alone(folder: &Folder) -> Result<(u64, Vec<PathBuf>)> {
    let (dir, root) = (folder.open()?, resolve(folder.dir()));
    let own = [&folder.finished, &folder.failed].map(|place| resolve(&place.path));
    let own = Vec::from_iter(own.iter().filter_map(|place| place.strip_prefix(&root).ok()));
    let (mut everywhere, mut ignored, mut unseen) = (folder.rules.with_subfolders(), 0, Vec::new());
    everywhere.exclude.clear();
    for (name, passed_over) in everywhere.scan(&dir)? {
        let is_below = name.iter().nth(1).is_some();
        if (is_below && own.iter().any(|place| name.starts_with(place)))
            || (passed_over.is_some() && dir.kind(&name) == Some(FileType::Directory))
        {
            continue;
        }
        if passed_over.is_some() || !folder.rules.selects(&name) {
            ignored += 1;
        } else if is_below && !folder.options.recursive {
            unseen.push(name);
        }
    }
    Ok((ignored + unseen.len() as u64, unseen))
}

/// Each move renews a file's change time, so the journal knows better, if it knows the file.
fn age(dir: &Dir, name: &Path, notes: Option<&FileNotes>) -> Option<Duration> {
    let noted = notes.and_then(|notes| UNIX_EPOCH.checked_add(Duration::from_secs(notes.arrived?)));
    let arrived = noted.or_else(|| dir.metadata(name).ok().as_ref().map(changed))?;
    Some(arrived.elapsed().unwrap_or_default())
}

fn describe(folder: &Folder, dir: &Dir, name: &Path) -> Option<(FileState, String)> {
    Some(match examine(folder, dir, name, |_| Duration::ZERO) {
        Readiness::Gone => return None,
        Readiness::Ready(ready) => match ready.file {
            Ok(_) => (FileState::Waiting, "it is ready to be taken".to_owned()),
            Err(error) => {
                (FileState::Waiting, format!("it will fail, since it cannot be read: {error}"))
            }
        },
        Readiness::Unmarked => {
            let marker = folder.marker(name)?;
            (FileState::Waiting, format!("its marker {} is not there", Shown::path(&marker)))
        }
        Readiness::Busy(why) => (FileState::Locked, why.to_owned()),
        Readiness::Settling { left, settle, unseen, .. } => {
            let (why, left) = (why_settling(settle, unseen), left.as_secs_f64());
            (FileState::Settling, format!("{why}; {left:.1}s to go"))
        }
    })
}
