//! A state in use: it admits units, takes files back, and saves both in one transaction.
//!
//! A unit is first checked, which decides what is to become of it, and added once every other branch
//! has accepted it too. One that is replayed after a save is recognised, and not added again.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;
use std::sync::Arc;

use super::arrivals::{ArrivalRules, Arrived, Decision};
use super::database::{EVERY_KEY, KeyValues, Section, hashed};
use super::encoding::FilePart;
use super::entries::{self, FileEntry, FileStatus};
use super::folder::{self, Manifest, OpenDatabase, StateFolder};
use super::keep_parts::KeepParts;
use super::migrate::{add_opening_name, migrate};
use super::mirror::{Mirror, Recipe};
use super::notes::StateNotes;
use super::ranges::Inclusion;
use super::store::{Store, WHOLE};
use crate::aggregate::heading::Heading;
use crate::aggregate::panes::PaneChanged;
use crate::aggregate::subtotal::{Scope, Subtotal};
use crate::aggregate::tables::GroupSpec;
use crate::base::{Cause, Error, Fault, Remedy, Result, Shown};
use crate::sys::files::Readers;
use crate::topology::{Context, Run};
use crate::tuple::{AckId, Counting, FileRecord, Flow, Identity, Shape, Unit};

/// A state that has been checked, and has left no trace yet.
pub struct StatePlan {
    /// Without one, the ledger lasts for this run.
    folder: Option<StateFolder>,
    manifest: Manifest,
    rules: ArrivalRules,
    mirror: Option<Mirror>,
    /// Where the source has moved the files that it has finished.
    finished: Option<PathBuf>,
}

impl StatePlan {
    /// Tells the source what the ledger needs of it. With a `recipe`, the source serves nothing else.
    pub fn new(
        (folder, manifest): (Option<StateFolder>, Manifest),
        rules: ArrivalRules,
        (input, recipe): (&Shape, Option<&Recipe>),
        run: &Run,
    ) -> Self {
        // Frames with no way back may come from another machine, whose files cannot be looked at.
        let follows = input.flow == Flow::Endless && input.source.acked;
        let recipe = recipe.filter(|_| folder.is_some());
        let mirror = manifest.is_mirror.then(|| Mirror::new(recipe, follows));
        mirror.iter().for_each(|mirror| mirror.tell_source(run));
        run.ledger.begin(folder.is_some());
        let finished = input.source.moves_to.first().map(PathBuf::from);
        Self { folder, manifest, rules, mirror, finished }
    }

    /// The task that must come before the barrier.
    pub fn keep_parts(&self) -> KeepParts {
        let failed = self.mirror.as_ref().map(|mirror| mirror.failed.clone());
        KeepParts { has_windows: self.manifest.window.is_some(), failed }
    }

    /// Opens or creates the state. If it `notes_keys`, those that files are taken from are kept in
    /// the pane [`TAKEN_BACK`](super::TAKEN_BACK).
    pub fn open(self, groups: &Arc<GroupSpec>, notes_keys: bool) -> Result<State> {
        let Self { mut folder, manifest, rules, mirror, finished } = self;
        let OpenDatabase { old, rows } = match &mut folder {
            Some(folder) => folder.create(&manifest).and_then(|()| folder.open())?,
            None => OpenDatabase { old: None, rows: folder::temporary()? },
        };
        let state = State::new(rows, groups, &manifest)?;
        let mut state = State { rules, mirror, notes_keys, ..state };
        if let Some(folder) = &mut folder {
            if folder.mirrors_another_job(&manifest) {
                state.store.rows.remove(Section::Note, EVERY_KEY)?;
                state.clear()?;
                state.commit()?;
            }
            // It goes first, so that no earlier release opens a database that has been migrated.
            folder.record(&manifest)?;
        }
        if let Some(old) = old {
            let old = migrate(&{ old }, &mut state.store, groups, finished.as_deref())?;
            let notes = &mut state.notes;
            let heading = old.heading.map(|heading| notes.place_of(&heading));
            notes.count_heading(heading, 1);
            (notes.ranges, notes.gone_until) = (old.ranges, old.closed);
            notes.opened = Some(FileRecord::now());
            state.commit()?;
        }
        state.folder = folder;
        state.drop_changed_files().map(|()| state)
    }
}

/// A file that has been checked, and awaits its verdict.
struct PendingFile {
    unit: Unit,
    entry: FileEntry,
    refused: Option<FileEntry>,
    decision: Decision,
}

impl PendingFile {
    /// Its own entry, and that of the file which it is to replace.
    fn entries(&self) -> impl Iterator<Item = &FileEntry> {
        let old = if let Decision::Replace(old) = &self.decision { Some(old) } else { None };
        std::iter::once(&self.entry).chain(old)
    }
}

/// The totals and the ledger of one stage, from the start of a run to its end.
pub struct State {
    /// As the earlier field, it closes before the folder's lock goes.
    pub(in crate::aggregate) store: Store,
    pub(super) folder: Option<StateFolder>,
    pub(super) notes: StateNotes,
    rules: ArrivalRules,
    mirror: Option<Mirror>,
    has_windows: bool,
    pub(super) notes_keys: bool,
    pending: HashMap<AckId, PendingFile>,
    /// What ranges, and what files, have added since the last save.
    unsaved: [Subtotal; 2],
    /// Whether a file has been taken back since then.
    has_taken_back: bool,
}

impl State {
    pub(super) fn new(
        rows: KeyValues,
        groups: &Arc<GroupSpec>,
        manifest: &Manifest,
    ) -> Result<Self> {
        Ok(Self {
            notes: StateNotes::read(&rows)?,
            store: Store::new(rows, groups.clone()),
            folder: None,
            rules: ArrivalRules::default(),
            mirror: None,
            has_windows: manifest.window.is_some(),
            notes_keys: false,
            pending: HashMap::new(),
            unsaved: Default::default(),
            has_taken_back: false,
        })
    }

    /// The heading of the totals, if any unit has had one.
    pub fn heading(&self) -> Option<Heading> {
        self.notes.heading()
    }

    /// Who may read every unit that has ever been counted.
    pub fn readers(&self) -> Readers {
        self.notes.readers
    }

    /// Whether it outlives the run.
    pub fn is_durable(&self) -> bool {
        self.folder.is_some()
    }

    /// How many files a mirror has. Any other state is none.
    pub fn mirrored_files(&self) -> Option<u64> {
        self.mirror.as_ref().map(|_| self.notes.counted)
    }

    fn clear(&mut self) -> Result<()> {
        self.notes = StateNotes::default();
        self.store.clear()?;
        entries::clear(&mut self.store.rows)
    }

    fn drop_changed_files(&mut self) -> Result<()> {
        let Some(mirror) = &mut self.mirror else { return Ok(()) };
        let changed = mirror.changed(&self.store.rows)?;
        let are_all = !changed.is_empty() && changed.len() as u64 == self.notes.counted;
        if are_all && !self.has_windows && !self.notes_keys {
            self.clear()?;
        } else {
            self.take_back(&changed, FileStatus::Removed, &mut |_| ())?;
        }
        self.commit()
    }

    /// Takes back the files of a mirror that have gone.
    pub fn review(&mut self, has_ended: bool, changed: &mut PaneChanged) -> Result<()> {
        let Some(mirror) = &mut self.mirror else { return Ok(()) };
        let gone = mirror.gone(&self.store.rows, has_ended)?;
        self.take_back(&gone, FileStatus::Removed, changed)
    }

    /// Whether a unit is in the totals already.
    pub fn includes(&self, unit: &Unit) -> Result<bool> {
        let is_replay =
            |file: &PendingFile| matches!(file.decision, Decision::Replay | Decision::Repeat(_));
        Ok(self.pending.get(&unit.whole().id()).is_some_and(is_replay)
            || self.inclusion(unit)? == Some(Inclusion::Included))
    }

    /// How a unit stands to the ranges that are included, if it is a range.
    fn inclusion(&self, unit: &Unit) -> Result<Option<Inclusion>> {
        let Some(Identity::Range { partition, start, end, log }) = &unit.label().identity else {
            return Ok(None);
        };
        let inclusion = self.notes.ranges.inclusion(partition, (*start, *end), log);
        inclusion
            .map(Some)
            .map_err(|why| Error::stopped(format!("{} {why}", self.store.rows.name())))
    }

    /// Decides on a unit, or fails it. An archive comes once, with the figures of all its members.
    pub fn check(&mut self, cx: &Context, unit: &Unit, input: &Subtotal) -> Result<(), Fault> {
        match self.inclusion(unit)? {
            Some(Inclusion::Overlaps(offset)) => {
                Err(Cause::new(Remedy::Cut(offset), "part of it is in the saved totals").into())
            }
            Some(_) => self.admit_heading(input, None),
            None => self.check_file(cx, unit, input),
        }
    }

    fn admit_heading(&self, input: &Subtotal, leaving: Option<&FileEntry>) -> Result<(), Fault> {
        let own = self.notes.heading_without(leaving.and_then(|entry| entry.heading));
        Ok(own.zip(input.heading.as_ref()).map_or(Ok(()), |(own, other)| own.admit(other))?)
    }

    fn check_file(&mut self, cx: &Context, unit: &Unit, input: &Subtotal) -> Result<(), Fault> {
        let entry = self.entry_for(unit, input)?;
        let mut file = Arrived { entry, part: &input.file_part, refused: None };
        self.pending.retain(|_, other| !other.unit.is_failed());
        let decision = match self.mirror {
            Some(_) => {
                self.earlier_version(&file.entry)?.map_or(Decision::Count, Decision::Replace)
            }
            None => self.rules.decide(&mut self.store, &mut file)?,
        };
        let Arrived { entry, refused, .. } = file;
        if self
            .pending
            .values()
            .flat_map(PendingFile::entries)
            .any(|it| self.depends_on(&entry, it))
        {
            return Err(Cause::new(Remedy::Resend, "a file like it has yet to be decided").into());
        }
        match &decision {
            Decision::Refuse(why) => {
                let refused = FileEntry { status: FileStatus::Refused, ..entry };
                self.list(unit, refused)?;
                return Err(Cause::bad(why).into());
            }
            Decision::RefuseAgain(why) => return Err(Cause::bad(why).into()),
            Decision::Count => self.admit_heading(input, None)?,
            Decision::Replace(old) => self.admit_heading(input, Some(old))?,
            Decision::Replay | Decision::Repeat(_) => {}
        }
        self.announce(cx, unit, &decision);
        self.pending
            .insert(unit.id(), PendingFile { unit: unit.clone(), entry, refused, decision });
        Ok(())
    }

    fn entry_for(&mut self, unit: &Unit, input: &Subtotal) -> Result<FileEntry> {
        let (label, part) = (unit.label(), &input.file_part);
        let unknown = FileRecord { taken: FileRecord::now(), ..FileRecord::default() };
        let record = label.record.as_deref().unwrap_or(&unknown);
        let checksum = record.checksum.as_ref().and_then(|hex| blake3::Hash::from_hex(hex).ok());
        let mut entry = FileEntry {
            name: label.name.clone(),
            folder: record.folder.clone().unwrap_or_default().into(),
            taken: record.taken,
            bytes: record.bytes,
            rows: part.rows,
            checksum: checksum.map(|hash| hash.as_bytes().to_vec()).unwrap_or_default(),
            heading: input.heading.as_ref().map(|heading| self.notes.place_of(heading)),
            panes: part.panes(),
            ..FileEntry::default()
        };
        entry.identity = match (&self.mirror, &label.identity) {
            (Some(mirror), _) => mirror.identity(&entry.path(), record.version.as_deref()),
            (None, Some(Identity::File(file))) => hashed(&[file.as_bytes()]),
            (None, _) => {
                return Err(Error::stopped(format!(
                    "{} has no identity, so --state cannot count it exactly once; a program before \
                     it must anchor what it emits",
                    unit.locate(None)
                )));
            }
        };
        Ok(entry)
    }

    /// What a mirror has of a watched file. A PATH that is given twice counts twice.
    fn earlier_version(&self, entry: &FileEntry) -> Result<Option<FileEntry>> {
        if entry.folder.is_empty() { Ok(None) } else { entries::same_name(&self.store.rows, entry) }
    }

    /// Whether what becomes of a file depends on the verdict for another.
    fn depends_on(&self, file: &FileEntry, other: &FileEntry) -> bool {
        let is_namesake = file.name == other.name && file.folder == other.folder;
        let is_copy = !file.checksum.is_empty() && file.checksum == other.checksum;
        match self.mirror {
            Some(_) => is_namesake && !file.folder.is_empty(),
            None => {
                is_namesake || file.identity == other.identity || is_copy && !file.adds_nothing()
            }
        }
    }

    fn announce(&self, cx: &Context, unit: &Unit, decision: &Decision) {
        let (stage, name) = (cx.stage_name(), || unit.locate(None));
        match decision {
            Decision::Replay => cx.run.note(format_args!(
                "{stage}: {}: it is in the saved totals already, and is not added again",
                name()
            )),
            Decision::Repeat(of) => cx.run.note(format_args!(
                "{stage}: {}: it repeats the {} that came at {}, and is not added again",
                name(),
                Shown(&of.name),
                of.time()
            )),
            _ => {}
        }
    }

    /// Puts a file at the end of the list, and gives its number.
    fn list(&mut self, unit: &Unit, mut entry: FileEntry) -> Result<u64> {
        self.notes.last_number += 1;
        entry.number = self.notes.last_number;
        if self.mirror.is_none() {
            let kept_as = unit.label().report.as_os_str().as_bytes();
            entries::index_arrival(&mut self.store.rows, &entry, kept_as)?;
        }
        entries::put(&mut self.store.rows, &entry).map(|()| entry.number)
    }

    /// Does with an accepted unit what its check has decided.
    pub fn add(
        &mut self,
        unit: &Unit,
        input: Subtotal,
        changed: &mut PaneChanged,
    ) -> Result<(), Fault> {
        self.notes.readers = self.notes.readers.and(unit.readers());
        let Some(Identity::Range { partition, start, end, log }) = &unit.label().identity else {
            return self.add_file(unit, input, changed);
        };
        match self.inclusion(unit)? {
            Some(Inclusion::Included) => return Ok(()),
            Some(Inclusion::Overlaps(_)) => {
                let name = unit.locate(None);
                return Err(Error::stopped(format!("{name} was sent twice at once")).into());
            }
            _ => self.notes.ranges.record(partition, (*start, *end), log),
        }
        let heading = input.heading.as_ref().map(|heading| self.notes.place_of(heading));
        self.notes.count_heading(heading, 1);
        for figures in input.into_parts()? {
            match figures? {
                (Scope::Pane(pane), part) => {
                    changed(pane);
                    self.unsaved[0].absorb(Scope::Pane(pane), 0, part)?;
                }
                (_, part) if !self.has_windows => self.unsaved[0].absorb(Scope::Whole, 0, part)?,
                _ => {}
            }
        }
        Ok(())
    }

    fn add_file(
        &mut self,
        unit: &Unit,
        mut input: Subtotal,
        changed: &mut PaneChanged,
    ) -> Result<(), Fault> {
        let Some(PendingFile { unit, entry, refused, decision }) =
            self.pending.remove(&unit.whole().id())
        else {
            let name = unit.locate(None);
            return Err(Error::stopped(format!(
                "{name} was not checked; this is a bug in tuplekit"
            ))
            .into());
        };
        let tell =
            |counting| unit.label().record.iter().for_each(|record| record.set_counting(counting));
        refused.map_or(Ok(()), |refused| entries::delete(&mut self.store.rows, &refused))?;
        match decision {
            Decision::Replay
                if self.store.rows.get(Section::OpeningFile, entry.identity)?.is_some() =>
            {
                // The run that counted it died before it was in finished/.
                return Ok(add_opening_name(&mut self.store, &entry.name)?);
            }
            Decision::Replay | Decision::Refuse(_) | Decision::RefuseAgain(_) => return Ok(()),
            Decision::Repeat(_) => {
                tell(Counting::Repeat);
                self.list(&unit, FileEntry { status: FileStatus::Repeat, ..entry })?;
                return Ok(());
            }
            Decision::Replace(old) => {
                tell(Counting::Replaced);
                self.take_back(&[old.number], FileStatus::Replaced, changed)?;
            }
            Decision::Count => {}
        }
        self.notes.counted += 1;
        self.notes.count_heading(entry.heading, 1);
        let (number, part) = (self.list(&unit, entry)?, std::mem::take(&mut input.file_part));
        self.store.add_file(number, &part)?;
        self.add_figures(input, &part, changed)?;
        let Some(mirror) = &mut self.mirror else { return Ok(()) };
        let renamed = mirror.renamed(&self.store.rows, number)?;
        Ok(self.take_back(renamed.as_slice(), FileStatus::Removed, changed)?)
    }

    fn add_figures(
        &mut self,
        mut input: Subtotal,
        part: &FilePart,
        changed: &mut PaneChanged,
    ) -> Result<()> {
        if self.has_windows {
            part.panes().into_iter().for_each(changed);
            return part.chunks.iter().try_for_each(|chunk| self.store.add_chunk(chunk));
        }
        let whole = input.parts.remove(&Scope::Whole);
        whole.map_or(Ok(()), |(_, figures)| self.unsaved[1].absorb(Scope::Whole, 0, figures))
    }

    /// Takes counted files out of the totals. A mirror forgets them, and a ledger gives them `status`.
    pub(super) fn take_back(
        &mut self,
        numbers: &[u64],
        status: FileStatus,
        changed: &mut PaneChanged,
    ) -> Result<()> {
        let mut by_pane = BTreeMap::<i64, BTreeSet<u64>>::new();
        for &number in numbers {
            let rows = &mut self.store.rows;
            let Some(entry) = entries::get(rows, number)? else { continue };
            entry.panes.iter().for_each(|&pane| by_pane.entry(pane).or_default().extend([number]));
            self.notes.counted -= 1;
            self.notes.count_heading(entry.heading, -1);
            self.has_taken_back = true;
            match self.mirror {
                Some(_) => entries::delete(rows, &entry)?,
                None => entries::put(rows, &FileEntry { status, ..entry })?,
            }
        }
        for (pane, files) in by_pane {
            self.store.take_back(pane, &files, self.notes_keys)?;
            if self.has_windows {
                self.notes.taken_from.insert(pane);
                changed(pane);
            }
        }
        Ok(())
    }

    /// Whether a commit would save anything.
    pub fn has_changes(&self) -> bool {
        self.store.rows.has_changes() || self.unsaved.iter().any(|sum| !sum.parts.is_empty())
    }

    /// Whether a file has been taken back since this was last asked.
    pub fn has_taken_back(&mut self) -> bool {
        std::mem::take(&mut self.has_taken_back)
    }

    /// What a total without windows has gained since the last commit.
    pub fn unsaved(&self) -> impl Iterator<Item = &Subtotal> {
        self.unsaved.iter().filter(|sum| !sum.parts.is_empty())
    }

    /// Saves all that has been added and taken back, as one. Only then may figures be read.
    pub fn commit(&mut self) -> Result<()> {
        let [ranges, files] = std::mem::take(&mut self.unsaved);
        for figures in ranges.into_parts()? {
            let (scope, part) = figures?;
            self.store.add(if let Scope::Pane(pane) = scope { pane } else { WHOLE }, part)?;
        }
        for (_, part) in files.parts.into_values() {
            self.store.add_sum_of_files(WHOLE, part)?;
        }
        self.notes.write(&mut self.store.rows)?;
        self.store.commit()
    }
}
