//! `DIR/.tuplekit/`: the files that watchers have taken.
//!
//! | Path | Holds |
//! |---|---|
//! | `version` | The format version |
//! | `naming` | A lock, held while a name is chosen or files change owner |
//! | `watcher-PID-ID/lock` | A lock, held for as long as that watcher lives |
//! | `watcher-PID-ID/files/NAME` | A file, under the name that it keeps from now on |
//! | `watcher-PID-ID/origins/NAME` | A link to the name it was dropped under, if other |
//! | `watcher-PID-ID/markers/NAME` | Its done marker |

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::Folder;
use super::moves::{free_name, is_copied, move_new};
use super::rules::OWN_FOLDER;
use crate::sys::files::{exists, rename_new, resolve, with_parents, with_suffix};
use crate::sys::locked_dir::{LockedDir, open_lock};
use crate::tuple::{Error, OrStop, Result, Shown};

const VERSION: &str = "1";
pub const WATCHER: &str = "watcher-";
pub const FILES: &str = "files";
const ORIGINS: &str = "origins";
const MARKERS: &str = "markers";
/// Beside a failed file, the file that holds the cause.
pub const ERROR: &str = ".error";
/// In that file, what the line that names the drop folder begins with.
pub const DROPPED_IN: &str = "dropped in: ";

/// A file that this watcher has taken, and must finish, fail or put back. One that is dropped
/// instead stays where it is, and is put back or adopted with the rest.
#[must_use]
pub struct Claim {
    pub name: PathBuf,
    /// Whether it has an origin or a marker to see to.
    has_more: bool,
}

pub struct Claims {
    folder: Folder,
    root: PathBuf,
    own: LockedDir,
    naming: File,
}

/// The folders of all watchers, live or dead. It refuses a format that it does not know.
pub fn watchers(dir: &Path) -> Result<Vec<PathBuf>> {
    let root = dir.join(OWN_FOLDER);
    let version = fs::read_to_string(root.join("version")).unwrap_or_default();
    if !["", VERSION].contains(&version.trim()) {
        let (root, version) = (Shown::path(&root), Shown(version.trim().as_bytes()));
        return Err(Error::stopped(format!(
            "{root} has format version {version}, and this tuplekit reads version {VERSION}; use a \
             newer tuplekit"
        )));
    }
    if exists(&root) {
        LockedDir::list(&root, WATCHER).or_stop("list", &root)
    } else {
        Ok(Vec::new())
    }
}

/// Everything below `root` but folders, as paths below it, in name order.
pub fn names_in(root: &Path) -> Vec<PathBuf> {
    let entries = WalkDir::new(root).min_depth(1).sort_by_file_name().into_iter().flatten();
    entries
        .filter(|entry| !entry.file_type().is_dir())
        .filter_map(|entry| Some(entry.path().strip_prefix(root).ok()?.to_owned()))
        .collect()
}

impl Claims {
    pub fn open(folder: &Folder) -> Result<Self> {
        watchers(folder.dir())?;
        let root = folder.dir().join(OWN_FOLDER);
        let create = || {
            fs::create_dir(&root)
                .or_else(|error| if root.is_dir() { Ok(()) } else { Err(error) })?;
            let mut version = open_lock(&root.join("version"))?;
            if version.metadata()?.len() == 0 {
                version.write_all(format!("{VERSION}\n").as_bytes())?;
            }
            Ok((open_lock(&root.join("naming"))?, LockedDir::create(&root, WATCHER, 0o777)?))
        };
        let (naming, own) = create().or_stop("write in", folder.dir())?;
        let claims = Self { folder: folder.clone(), root, own, naming };
        // Found now, a place that cannot be made has cost no result that would have to be repeated.
        fs::create_dir_all(&folder.finished)
            .or_stop("create", &folder.finished)
            .inspect_err(|_| claims.own.remove())?;
        Ok(claims)
    }

    pub fn path(&self, claim: &Claim) -> PathBuf {
        self.own_path(FILES, &claim.name)
    }

    fn own_path(&self, kind: &str, name: &Path) -> PathBuf {
        self.own.path().join(kind).join(name)
    }

    /// Stops the run if the folder is no longer the one that it began in.
    pub fn check(&self) -> Result<()> {
        if self.own.path().is_dir() {
            return Ok(());
        }
        let dir = Shown::path(self.folder.dir());
        Err(Error::stopped(format!(
            "{dir}, or {OWN_FOLDER} in it, was removed or replaced while it was watched; start \
             again once it is in place"
        )))
    }

    fn with_naming_lock<T>(&self, work: impl FnOnce() -> io::Result<T>) -> io::Result<T> {
        rustix::io::retry_on_intr(|| {
            rustix::fs::flock(&self.naming, rustix::fs::FlockOperation::LockExclusive)
        })?;
        let outcome = work();
        fs4::FileExt::unlock(&self.naming).and(outcome)
    }

    /// Takes the file `dropped`, under a name that no other file has had.
    pub fn take(&self, dropped: &Path) -> io::Result<Claim> {
        self.check().map_err(|_| io::Error::other("the folder was replaced"))?;
        self.with_naming_lock(|| {
            // In the order in which files travel, so that one on its way is seen at least once.
            let mut places: Vec<_> = LockedDir::list(&self.root, WATCHER)?
                .iter()
                .map(|watcher| watcher.join(FILES))
                .collect();
            places.extend([self.folder.finished.clone(), self.folder.failed.clone()]);
            let name = free_name(dropped, &places, |name| {
                !places.iter().any(|place| exists(&place.join(name)))
                    && (name == dropped || !exists(&self.folder.dir().join(name)))
            });
            let from = self.folder.dir().join(dropped);
            let marker = self.folder.marker(&from);
            let claim = Claim { has_more: name != dropped || marker.is_some(), name };
            if claim.name != dropped {
                let origin = self.own_path(ORIGINS, &claim.name);
                with_parents(&origin, || symlink(dropped, &origin))?;
            }
            // The marker goes first. Left behind, it would vouch for the next file of that name.
            let steps = marker
                .map(|marker| (marker, self.own_path(MARKERS, &claim.name)))
                .into_iter()
                .chain([(from, self.path(&claim))]);
            for (from, to) in steps {
                if let Err(error) = with_parents(&to, || fs::rename(&from, &to)) {
                    self.release(&claim.name, &self.folder.dir().join(dropped));
                    return Err(error);
                }
            }
            Ok(claim)
        })
    }

    /// Clears up after a file that has gone to `place`. Its marker follows it there.
    fn release(&self, name: &Path, place: &Path) {
        let marker = self.own_path(MARKERS, name);
        if exists(&marker) {
            // A marker that was adopted may come from a run with other options.
            let beside = self.folder.marker(place).unwrap_or_else(|| with_suffix(place, ".done"));
            let _ = super::moves::numbered(&beside)
                .map(|to| move_new(&marker, &to))
                .find(|moved| !is_in_the_way(moved));
        }
        let _ = fs::remove_file(self.own_path(ORIGINS, name));
    }

    /// Removes the folders that a name needed here, so that they do not pile up under `-r`.
    fn leave(&self, claim: &Claim, place: &Path) {
        if claim.has_more {
            self.release(&claim.name, place);
        }
        for folder in claim.name.ancestors().skip(1).filter(|folder| !folder.as_os_str().is_empty())
        {
            let _ =
                [FILES, ORIGINS, MARKERS].map(|kind| fs::remove_dir(self.own_path(kind, folder)));
        }
    }

    /// Moves a file to `finished/`, and gives its place if it had to take another name.
    pub fn finish(&self, claim: Claim) -> Result<Option<PathBuf>> {
        let (finished, mut name) =
            (std::slice::from_ref(&self.folder.finished), claim.name.clone());
        loop {
            let to = finished[0].join(&name);
            match move_new(&self.path(&claim), &to) {
                // Something else has taken the name since: the watcher of a sibling folder, say.
                moved if is_in_the_way(&moved) => {
                    let other =
                        free_name(&claim.name, finished, |name| !exists(&finished[0].join(name)));
                    if std::mem::replace(&mut name, other) == name {
                        return moved.or_stop("move a file to", &to).map(|()| None);
                    }
                }
                moved => {
                    moved.or_stop("move a file to", &to)?;
                    self.leave(&claim, &to);
                    return Ok((name != claim.name).then_some(to));
                }
            }
        }
    }

    /// Moves a file to `failed/`. The cause is written first, so that no file there lacks one.
    pub fn fail(&self, claim: Claim, cause: &str) -> Result<()> {
        let failed = &self.folder.failed;
        // A cause with no file is left from a kill, unless it is itself a file that has failed.
        let is_free = |name: &Path| {
            !exists(&failed.join(name))
                && !exists(&with_suffix(&failed.join(name), ERROR.repeat(2)))
        };
        let to = failed.join(free_name(&claim.name, std::slice::from_ref(failed), is_free));
        let (note, text) = (
            with_suffix(&to, ERROR),
            format!("{cause}\n{DROPPED_IN}{}\n", Shown::path(&resolve(self.folder.dir()))),
        );
        with_parents(&note, || fs::write(&note, &text)).or_stop("write", &note)?;
        move_new(&self.path(&claim), &to)
            .or_stop("move a file to", &to)
            .map(|()| self.leave(&claim, &to))
    }

    /// Returns a file to the folder and gives its name there, unless that has been taken.
    pub fn put_back(&self, claim: Claim) -> Result<PathBuf, Claim> {
        // It keeps its number for the replay, unless the scan would then pass it over.
        let keeps_name = self.folder.rules.passes_over(&claim.name).is_none();
        let dropped = if keeps_name { claim.name.clone() } else { self.dropped_as(&claim.name) };
        let to = self.folder.dir().join(&dropped);
        match with_parents(&to, || rename_new(&self.path(&claim), &to)) {
            Ok(()) => {
                self.leave(&claim, &to);
                Ok(dropped)
            }
            Err(_) => Err(claim),
        }
    }

    fn dropped_as(&self, name: &Path) -> PathBuf {
        let origin = fs::read_link(self.own_path(ORIGINS, name)).ok();
        origin
            .filter(|origin| {
                origin.components().all(|part| matches!(part, std::path::Component::Normal(_)))
            })
            .unwrap_or_else(|| name.to_owned())
    }

    /// Takes over the files of watchers that have died.
    pub fn adopt(&self) -> Result<Vec<Claim>> {
        let mut adopted = Vec::new();
        for path in watchers(self.folder.dir())?.iter().filter(|path| *path != self.own.path()) {
            let mut take_all = || {
                let Some(dead) = LockedDir::take_over(path)? else { return Ok(()) };
                let (files, markers) = (names_in(&path.join(FILES)), names_in(&path.join(MARKERS)));
                let inherit = |kind, name: &Path| {
                    let to = self.own_path(kind, name);
                    with_parents(&to, || rename_new(&path.join(kind).join(name), &to))
                };
                for name in names_in(&path.join(ORIGINS)).iter().filter(|name| {
                    files.binary_search(name).is_ok() || markers.binary_search(name).is_ok()
                }) {
                    inherit(ORIGINS, name)?;
                }
                markers.iter().try_for_each(|name| inherit(MARKERS, name))?;
                files.iter().try_for_each(|name| inherit(FILES, name))?;
                dead.remove();
                adopted.push((files, markers));
                Ok(())
            };
            self.with_naming_lock(&mut take_all).or_stop("adopt the files in", path)?;
        }
        let (files, markers): (Vec<_>, Vec<_>) = adopted.into_iter().unzip();
        for name in markers.iter().flatten().filter(|name| !exists(&self.own_path(FILES, name))) {
            // The kill came between this marker's move and its file's.
            let ended = [&self.folder.finished, &self.folder.failed]
                .map(|place| place.join(name))
                .into_iter()
                .find(|place| exists(place));
            self.release(
                name,
                &ended.unwrap_or_else(|| self.folder.dir().join(self.dropped_as(name))),
            );
        }
        let mut names: Vec<_> = files.into_iter().flatten().collect();
        names.sort();
        let mut unfinished = Vec::new();
        for claim in names.into_iter().map(|name| Claim { name, has_more: true }) {
            let ended =
                [&self.folder.finished, &self.folder.failed].map(|place| place.join(&claim.name));
            match ended.iter().find(|to| is_copied(&self.path(&claim), to)) {
                Some(to) => fs::remove_file(self.path(&claim))
                    .or_stop("finish moving", to)
                    .map(|()| self.leave(&claim, to))?,
                None => unfinished.push(claim),
            }
        }
        Ok(unfinished)
    }

    /// Puts back all that it still has. Whatever cannot go back is left for a watcher to adopt.
    pub fn close(&self) {
        let files = self.own.path().join(FILES);
        let mut names = names_in(&files);
        // Of several files that were dropped under one name, the first gets it back.
        names.sort_by_cached_key(|name| (self.dropped_as(name) != *name, name.as_os_str().len()));
        let stay = names
            .into_iter()
            .filter_map(|name| self.put_back(Claim { name, has_more: true }).err())
            .count();
        if stay == 0
            && WalkDir::new(&files)
                .into_iter()
                .all(|entry| entry.map_or(!exists(&files), |entry| entry.file_type().is_dir()))
        {
            self.own.remove();
        }
    }
}

fn is_in_the_way(moved: &io::Result<()>) -> bool {
    moved.as_ref().is_err_and(|error| {
        matches!(error.kind(), ErrorKind::AlreadyExists | ErrorKind::NotADirectory)
    })
}
