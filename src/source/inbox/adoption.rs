//! Taking over from watchers that have gone, and the order in which their files are sent again.
//!
//! Adopted files go first, in the order in which they were taken, so that a kill changes no
//! window. Each is read alone, so that if one of them is what kills watchers, it is known which.

use std::collections::{HashSet, VecDeque};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::claims::{Claim, Claims};
use super::in_flight::InFlightFiles;
use super::journal::{FileNotes, Journal};
use super::moves::is_copied;
use super::naming::NamingGuard;
use super::own_folder::{FILES, MARKERS, ORIGINS, files_in, watchers};
use super::readiness::FileStamp;
use super::taken::{DecidedFile, FileOutcome, TakenFile};
use crate::base::{Result, Shown};
use crate::source::retries::Attempt;
use crate::sys::dir::Dir;
use crate::sys::locked_dir::LockedDir;
use crate::topology::Context;

/// After this many deaths a file goes after those that are waiting.
const DEATHS_TO_GO_LAST: u32 = 2;
/// After this many it fails.
const DEATHS_TO_FAIL: u32 = 5;

/// The adopted files that have yet to be sent.
#[derive(Default)]
pub struct AdoptedFiles {
    pub first: VecDeque<Attempt<TakenFile>>,
    pub last: VecDeque<Attempt<TakenFile>>,
    /// The watchers' folders that could not be adopted, and have been reported.
    unadoptable: HashSet<PathBuf>,
}

impl AdoptedFiles {
    /// Adopts what there is. If the naming lock is busy, it gives the pause before the next try.
    pub fn adopt(
        &mut self,
        in_flight: &mut InFlightFiles,
        cx: &Context,
    ) -> Result<Option<Duration>> {
        let Some(claims) = &mut in_flight.claims else { return Ok(None) };
        let abandoned = claims.abandoned()?;
        if abandoned.is_empty() {
            return Ok(None);
        }
        let Some(naming) = claims.naming.try_lock(cx)? else {
            return Ok(Some(claims.naming.pause()));
        };
        let mut taken = Vec::new();
        for watcher in abandoned {
            // It may be forged, so it must not hold up the others.
            if let Err(error) = claims.adopt(&watcher, &mut taken, &naming)
                && self.unadoptable.insert(watcher.clone())
            {
                let (stage, path) = (cx.stage_name(), claims.root.path().join(watcher));
                let path = Shown::path(&path);
                cx.run.warn(format_args!("{stage}: cannot adopt the files in {path}: {error}"));
                cx.run.add_failures(1);
            }
        }
        drop(naming);
        let mut noted =
            Vec::from_iter(taken.into_iter().map(|claim| (claims.journal.get(&claim.name), claim)));
        noted.sort_by(|(a, one), (b, other)| (a.order, &one.name).cmp(&(b.order, &other.name)));
        let files = claims.files.clone();
        let stamp = |claim: &Claim| FileStamp::at(&files, &claim.name);
        let is_acked =
            |(_, claim): &mut (_, Claim)| stamp(claim).is_some_and(|stamp| claims.acked.has(stamp));
        for (_, claim) in noted.extract_if(.., is_acked) {
            let (bytes, outcome) =
                (stamp(&claim).map_or(0, |stamp| stamp.size), FileOutcome::Finished(None));
            in_flight.endings.push(DecidedFile { file: TakenFile::claimed(claim), bytes, outcome });
        }
        for (FileNotes { deaths, .. }, claim) in noted {
            let file = TakenFile { deaths: Some(deaths), ..TakenFile::claimed(claim) };
            match deaths {
                ..DEATHS_TO_GO_LAST => self.first.push_back(Attempt::first(file)),
                DEATHS_TO_GO_LAST..DEATHS_TO_FAIL => self.last.push_back(Attempt::first(file)),
                DEATHS_TO_FAIL.. => {
                    let cause = format!(
                        "the watcher died {deaths} times while it read this file alone; the file \
                         may need more memory than there is, or crash a stage"
                    );
                    let bytes = FileStamp::at(&files, &file.name).map_or(0, |stamp| stamp.size);
                    in_flight.fail_unsent(file, bytes, cause);
                }
            }
        }
        Ok(None)
    }
}

impl Claims {
    /// The folders of watchers that have gone.
    fn abandoned(&self) -> Result<Vec<PathBuf>> {
        let mut others = watchers(&self.root)?;
        others.retain(|name| name != self.own.name() && !LockedDir::is_owned(&self.root, name));
        Ok(others)
    }

    /// Adds a watcher's files to `adopted`. After an error, the rest stay in its folder.
    fn adopt(
        &mut self,
        watcher: &Path,
        adopted: &mut Vec<Claim>,
        naming: &NamingGuard,
    ) -> io::Result<()> {
        let Some(dead) = LockedDir::take_over(&self.root, watcher)? else { return Ok(()) };
        let mut notes = Journal::read(dead.dir());
        self.acked.inherit(dead.dir(), self.own.dir())?;
        for name in files_in(dead.dir(), FILES.as_ref())? {
            if self.files.has(&name) {
                return Err(io::ErrorKind::AlreadyExists.into());
            }
            let known = notes.remove(&name).unwrap_or_default();
            self.journal.set(&name, FileNotes { returned: None, ..known });
            self.inherit_companions(dead.dir(), &name)?;
            dead.dir().rename_new(&Path::new(FILES).join(&name), &self.files, &name)?;
            adopted.extend(self.unless_moved(Claim { name, has_companions: true })?);
        }
        for name in files_in(dead.dir(), MARKERS.as_ref())? {
            self.reunite_marker(dead.dir(), name)?;
        }
        for (name, known) in notes {
            adopted.extend(self.take_returned(&name, known, naming));
        }
        dead.remove();
        Ok(())
    }

    /// A kill in the middle of this leaves them with the adopter, whose folder is adopted too.
    fn inherit_companions(&self, dead: &Dir, name: &Path) -> io::Result<()> {
        for companion in [ORIGINS, MARKERS].map(|kind| Path::new(kind).join(name)) {
            if dead.has(&companion) && !self.own.dir().has(&companion) {
                dead.rename_new(&companion, self.own.dir(), &companion)?;
            }
        }
        Ok(())
    }

    /// Completes a move to another file system that lacked only the removal of the original.
    fn unless_moved(&mut self, claim: Claim) -> io::Result<Option<Claim>> {
        let has_copy = |place: &Dir| is_copied(&self.files, &claim.name, place, &claim.name);
        let Some(place) = self.destinations().find(has_copy) else { return Ok(Some(claim)) };
        self.files.remove_file(&claim.name)?;
        self.leave(&claim, &place, &claim.name);
        Ok(None)
    }

    /// Sends a marker after its file, when the kill came between their moves.
    fn reunite_marker(&mut self, dead: &Dir, name: PathBuf) -> io::Result<()> {
        self.inherit_companions(dead, &name)?;
        let is_elsewhere = |watcher: &PathBuf| self.root.has(watcher.join(FILES).join(&name));
        if watchers(&self.root).is_ok_and(|watchers| watchers.iter().any(is_elsewhere)) {
            return Ok(());
        }
        let ended = self.destinations().find(|place| place.has(&name));
        let (place, new_name) = match ended {
            Some(place) => (place, name.clone()),
            None => (self.drop_folder.clone(), self.dropped_as(&name)),
        };
        self.leave(&Claim { name, has_companions: true }, &place, &new_name);
        Ok(())
    }

    /// Takes a file that was put back, if it is still there as it was, and is input to this run.
    fn take_returned(
        &mut self,
        name: &Path,
        known: FileNotes,
        naming: &NamingGuard,
    ) -> Option<Claim> {
        let (stamp, rules) = (known.returned.as_ref()?, &self.folder.rules);
        let about = self.drop_folder.metadata(name).ok().filter(|about| about.is_file())?;
        let is_input = rules.reaches(name.parent()?) && rules.passes_over(name).is_none();
        if !is_input || FileStamp::of(&about).to_string() != *stamp {
            return None;
        }
        self.take(name, FileNotes { returned: None, ..known }, naming).ok()
    }
}
