//! The files that one watcher has taken, and their ways in and out of its folder.

use std::ffi::OsString;
use std::io::{self, Write};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::{Path, PathBuf};

use super::acked::AckedFiles;
use super::journal::{FileNotes, Journal};
use super::moves::{free_name, is_copied, is_in_the_way, move_new, numbered};
use super::naming::{NamingGuard, NamingLock};
use super::origins::FileOrigin;
use super::own_folder::{self, FILES, MARKERS, ORIGINS, OWN_FOLDER, WATCHER, files_in};
use super::readiness::FileStamp;
use super::{Folder, failed};
use crate::base::{Error, OrStop, Result, Shown};
use crate::sys::dir::Dir;
use crate::sys::files::{Readers, with_suffix};
use crate::sys::locked_dir::LockedDir;
use crate::topology::Context;

/// A file that this watcher has taken, and must finish, fail or put back. One that is dropped
/// instead stays where it is, and is put back or adopted with the rest.
#[must_use]
pub struct Claim {
    pub name: PathBuf,
    /// Whether it may have an origin or a marker to see to.
    pub(super) has_companions: bool,
}

pub struct Claims {
    pub(super) folder: Folder,
    pub(super) drop_folder: Dir,
    /// `.tuplekit/`, this watcher's folder in it, and `files/` in that.
    pub(super) root: Dir,
    pub(super) own: LockedDir,
    pub files: Dir,
    pub journal: Journal,
    pub acked: AckedFiles,
    pub naming: NamingLock,
}

impl Claims {
    pub fn open(folder: &Folder, cx: &Context) -> Result<Self> {
        let drop_folder = folder.open()?;
        let root = own_folder::create(&drop_folder, cx)?;
        let create = || {
            let (naming, own) =
                (NamingLock::open(&root)?, LockedDir::create(&root, WATCHER, 0o777)?);
            Ok((naming, own.dir().make_folder(FILES)?, own))
        };
        let (naming, files, own) = create().or_stop("write in", folder.dir())?;
        // Found now, a place that cannot be made has cost no result that would have to be repeated.
        folder
            .finished
            .make()
            .or_stop("create", &folder.finished.path)
            .inspect_err(|_| own.remove())?;
        FileOrigin::prune(&root, |name| {
            let has_failed = folder.failed.open().is_ok_and(|it| failed::has_trace_of(&it, name));
            !has_failed && !drop_folder.has(name)
        });
        let journal = Journal::new(own.dir().clone());
        Ok(Self {
            folder: folder.clone(),
            drop_folder,
            root,
            own,
            files,
            journal,
            acked: AckedFiles::default(),
            naming,
        })
    }

    /// Stops the run if the folder is no longer the one that it began in.
    pub fn check(&self) -> Result<()> {
        if self.files.is_in_place() {
            return Ok(());
        }
        let dir = Shown::path(self.folder.dir());
        Err(Error::stopped(format!(
            "{dir}, or {OWN_FOLDER} in it, was removed or replaced while it was watched; start \
             again once it is in place"
        )))
    }

    /// `finished/` and `failed/`, as far as they exist.
    pub(super) fn destinations(&self) -> impl Iterator<Item = Dir> {
        [&self.folder.finished, &self.folder.failed].into_iter().flat_map(|place| place.open())
    }

    /// Takes the file `dropped`, under a name that no other file has had.
    pub fn take(&mut self, dropped: &Path, notes: FileNotes, _: &NamingGuard) -> io::Result<Claim> {
        self.check().map_err(|_| io::Error::other("the folder was replaced"))?;
        // If another watcher has it and puts it back just now, it would get a number for being in
        // its own way. Once it is seen here, the lock keeps it here.
        let stamp = FileStamp::of(&self.drop_folder.metadata(dropped)?);
        let origin = FileOrigin::names_for(&self.root, dropped).into_iter().find_map(|name| {
            let origin = FileOrigin::read(&self.root, &name)?;
            self.has_returned((dropped, stamp), &name, &origin).then_some((name, origin))
        });
        let sent_as = origin.as_ref().map_or(dropped, |(_, origin)| &origin.sent_as);
        let mut claim = self.choose_name(dropped)?;
        claim.has_companions |= claim.name != sent_as;
        let order = origin.as_ref().map_or(notes.order, |(_, origin)| origin.order);
        self.journal.set(&claim.name, FileNotes { order, ..notes });
        if let Err(error) = self.move_in((dropped, sent_as), &claim.name) {
            self.leave(&claim, &self.drop_folder.clone(), dropped);
            return Err(error);
        }
        origin.iter().for_each(|(name, _)| FileOrigin::remove(&self.root, name));
        Ok(claim)
    }

    /// Whether the file `dropped` is the one that left as `name`.
    fn has_returned(
        &self,
        (dropped, stamp): (&Path, FileStamp),
        name: &Path,
        origin: &FileOrigin,
    ) -> bool {
        let failed = self.folder.failed.open().ok();
        // Files in different folders may well have one size and time.
        let is_elsewhere = name != dropped
            && failed.iter().chain([&self.drop_folder]).any(|place| place.has(name));
        let has_come_back =
            |place: Dir| failed::has_come_back((&place, name), (&self.drop_folder, dropped));
        origin.is_of(stamp) && !is_elsewhere
            || origin.sent_as != name && failed.is_some_and(has_come_back)
    }

    /// The name that its sender gave a file, if it has another now.
    pub fn sent_as(&self, claim: &Claim) -> Option<PathBuf> {
        claim
            .has_companions
            .then(|| self.dropped_as(&claim.name))
            .filter(|name| *name != claim.name)
    }

    /// Records where a file came from, before it leaves as `new_name`. Unless its age `matters`, that
    /// is needed only for one that has been numbered.
    fn remember(&self, claim: &Claim, new_name: &Path, matters: bool) {
        let sent_as = self.sent_as(claim).unwrap_or_else(|| claim.name.clone());
        let stamp =
            (matters || sent_as != new_name).then(|| FileStamp::at(&self.files, &claim.name));
        if let Some(stamp) = stamp.flatten() {
            let order = self.journal.get(&claim.name).order;
            FileOrigin::new(order, sent_as, stamp).write(&self.root, new_name);
        }
    }

    fn choose_name(&self, dropped: &Path) -> io::Result<Claim> {
        let watchers = LockedDir::list(&self.root, WATCHER)?;
        let others = watchers.iter().filter(|watcher| *watcher != self.own.name());
        // In the order in which files travel, so that one on its way is seen at least once.
        let mut places = vec![self.files.clone()];
        places.extend(others.flat_map(|watcher| self.root.folder(watcher.join(FILES))));
        places.extend(self.destinations());
        let name = free_name(dropped, &places, |name| {
            !places.iter().any(|place| place.has(name))
                && (name == dropped || !self.drop_folder.has(name))
        });
        let has_companions = name != dropped || self.folder.options.done_marker.is_some();
        Ok(Claim { name, has_companions })
    }

    fn move_in(&self, (dropped, sent_as): (&Path, &Path), name: &Path) -> io::Result<()> {
        let own = self.own.dir();
        if name != sent_as {
            let origin = Path::new(ORIGINS).join(name);
            // Some shares have no links.
            own.create_link(&origin, sent_as)
                .or_else(|_| own.create_file(&origin)?.write_all(sent_as.as_os_str().as_bytes()))?;
        }
        // The marker goes first. Left behind, it would vouch for the next file of that name.
        if let Some(marker) = self.folder.marker(dropped) {
            let kept = Path::new(MARKERS).join(name);
            let _ = own.remove_file(&kept);
            self.drop_folder.rename_new(&marker, own, &kept)?;
        }
        self.drop_folder.rename_new(dropped, &self.files, name)
    }

    /// Clears up after a file that is now `new_name` in `place`. Its marker follows it there.
    pub(super) fn leave(&mut self, claim: &Claim, place: &Dir, new_name: &Path) {
        self.journal.forget(&claim.name);
        let (own, marker) = (self.own.dir(), Path::new(MARKERS).join(&claim.name));
        if claim.has_companions {
            if own.has(&marker) {
                // A marker that was adopted may come from a run with other options.
                let beside = self.folder.marker(new_name);
                let beside = beside.unwrap_or_else(|| with_suffix(new_name, ".done"));
                let is_free =
                    |name: &PathBuf| !place.has(name) || is_copied(own, &marker, place, name);
                if let Some(free) = numbered(&beside).find(is_free) {
                    let _ = move_new(own, &marker, place, &free);
                }
            }
            let _ = own.remove_file(Path::new(ORIGINS).join(&claim.name));
        }
        // Under `-r` the folders that names need here would pile up.
        for folder in claim.name.ancestors().skip(1).filter(|name| !name.as_os_str().is_empty()) {
            let _ = [FILES, ORIGINS, MARKERS]
                .map(|kind| own.remove_folder(Path::new(kind).join(folder)));
        }
    }

    /// Moves a file to `finished/`, and gives its path if it had to take another name.
    pub fn finish(&mut self, claim: Claim) -> Result<Option<PathBuf>> {
        let path = self.folder.finished.path.clone();
        let finished = [self.folder.finished.make().or_stop("create", &path)?];
        let mut name = claim.name.clone();
        loop {
            let moved = move_new(&self.files, &claim.name, &finished[0], &name);
            if is_in_the_way(&moved) {
                // Something else has taken the name since: the watcher of a sibling folder, say.
                let other = free_name(&claim.name, &finished, |name| !finished[0].has(name));
                if other != name {
                    name = other;
                    continue;
                }
            }
            moved.or_stop("move a file to", &path.join(&name))?;
            self.leave(&claim, &finished[0], &name);
            return Ok((name != claim.name).then(|| path.join(name)));
        }
    }

    /// Moves a file to `failed/`. The cause is written first, so that no file there lacks one.
    pub fn fail(&mut self, claim: Claim, cause: &str, has_ledger: bool) -> Result<()> {
        let place = self.folder.failed.make().or_stop("create", &self.folder.failed.path)?;
        let readers =
            self.files.metadata(&claim.name).map_or(Readers::Owner, |about| Readers::of(&about));
        let name = failed::write_cause(&self.folder, &place, (&claim.name, readers), cause)?;
        self.remember(&claim, &name, has_ledger);
        move_new(&self.files, &claim.name, &place, &name)
            .or_stop("move a file to", &self.folder.failed.path.join(&name))?;
        self.leave(&claim, &place, &name);
        Ok(())
    }

    /// Returns a file to the folder and gives its name there, unless that has been taken.
    pub fn put_back(&mut self, claim: Claim) -> Result<PathBuf, Claim> {
        // It keeps its number for the replay, unless the scan would then pass it over.
        let keeps_name = self.folder.rules.passes_over(&claim.name).is_none();
        let dropped = if keeps_name { claim.name.clone() } else { self.dropped_as(&claim.name) };
        self.remember(&claim, &dropped, false);
        if self.files.rename_new(&claim.name, &self.drop_folder, &dropped).is_err() {
            return Err(claim);
        }
        self.leave(&claim, &self.drop_folder.clone(), &dropped);
        Ok(dropped)
    }

    pub(super) fn dropped_as(&self, name: &Path) -> PathBuf {
        let (own, origin) = (self.own.dir(), Path::new(ORIGINS).join(name));
        let as_text = |_| own.read(&origin, 4096).map(|text| OsString::from_vec(text).into());
        let dropped = own.read_link(&origin).or_else(as_text).ok();
        dropped.filter(|dropped| dropped.file_name().is_some()).unwrap_or_else(|| name.to_owned())
    }

    /// Puts back all that it still has, and leaves the journal so that they go first in the next
    /// run. Whatever cannot go back is left for a watcher to adopt.
    pub fn close(&mut self) {
        let Ok(mut names) = files_in(self.own.dir(), FILES.as_ref()) else { return };
        if names.is_empty() {
            return self.own.remove();
        }
        // Of several files that were dropped under one name, the first gets it back.
        names.sort_by_cached_key(|name| (self.dropped_as(name) != *name, name.as_os_str().len()));
        for name in names {
            let notes = self.journal.get(&name);
            let returned = FileStamp::at(&self.files, &name).map(|stamp| stamp.to_string());
            if let Ok(dropped) = self.put_back(Claim { name, has_companions: true }) {
                self.journal.set(&dropped, FileNotes { returned, ..notes });
            }
        }
    }
}
