//! `--state`: totals that survive a crash exactly.
//!
//! One transaction saves the keys that changed together with the identities of the units that
//! changed them. A unit that is replayed after that is recognised, and not added again.
//!
//! | File | Holds |
//! |---|---|
//! | `state.toml` | The format version, and the options that shaped the totals |
//! | `totals.redb` | The tables below |

use std::fmt::Display;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use redb::{Database, ReadableDatabase, ReadableTable, TableDefinition};
use serde::{Deserialize, Serialize};

use super::Part;
use super::tally::{Scope, Tally};
use crate::sys::files;

use crate::tuple::{Error, Identity, OrStop, Result, Shown, Unit};

const VERSION: u32 = 1;
const MANIFEST: &str = "state.toml";
const DATABASE: &str = "totals.redb";
/// The database until the manifest is in place, so that one without the other means damage.
const NEW_DATABASE: &str = "totals.redb.new";
const NEW_MANIFEST: &str = "state.toml.new";

/// A pane's start, or `WHOLE`, and a key; to the figures in the form of [`Part::export`].
const TOTALS: TableDefinition<(i64, &[u8]), &[u8]> = TableDefinition::new("totals");
const WHOLE: i64 = i64::MAX;
/// The identities of the files that are included.
const FILES: TableDefinition<&str, ()> = TableDefinition::new("files");
/// A partition and the start of a range of it that is included; to the end of that range.
const RANGES: TableDefinition<(&str, u64), u64> = TableDefinition::new("ranges");
/// `heading`, and `closed` for the end of the last window that is written and gone; as JSON.
const NOTES: TableDefinition<&str, &str> = TableDefinition::new("notes");

#[derive(Serialize, Deserialize)]
struct Manifest {
    version: u32,
    #[serde(default)]
    options: String,
}

/// How a unit stands to those that are included.
#[derive(PartialEq)]
pub enum Inclusion {
    New,
    Included,
    /// Included on one side of this offset, and not on the other.
    Overlaps(u64),
}

pub struct State {
    folder: PathBuf,
    options: String,
    database: Option<Database>,
    /// The folder itself, locked. It is missing until the folder exists, and as the later field it
    /// is let go only once the database is closed.
    lock: Option<File>,
    /// The files that are recorded and not yet saved.
    files: foldhash::HashSet<String>,
    /// All included ranges, by partition, in order and with neighbours joined.
    ranges: foldhash::HashMap<String, Vec<(u64, u64)>>,
}

impl State {
    /// Refuses a folder that is not this job's to use.
    pub fn check(folder: &Path, options: &str) -> Result<Self> {
        let (lock, database, files, ranges) = Default::default();
        let mut state = Self {
            folder: folder.to_owned(),
            options: options.to_owned(),
            lock,
            database,
            files,
            ranges,
        };
        if files::exists(folder) {
            state.lock_and_check()?;
        }
        Ok(state)
    }

    /// When the state was made, if it has been. The manifest is written only then.
    pub fn created(folder: &Path) -> Option<SystemTime> {
        folder.join(MANIFEST).metadata().and_then(|about| about.modified()).ok()
    }

    fn refusal(&self, problem: impl Display) -> String {
        format!("the state in {} {problem}", Shown::path(&self.folder))
    }

    fn in_use(&self) -> Error {
        Error::Stopped(self.refusal("is in use by another process"))
    }

    fn damaged(&self, detail: impl Display) -> Error {
        Error::Stopped(self.refusal(format_args!(
            "is damaged ({detail}); restore it from a backup, or name a new folder"
        )))
    }

    fn lock_and_check(&mut self) -> Result<()> {
        if !self.folder.is_dir() {
            return Err(Error::Usage(format!(
                "--state needs a folder, and {} is not one",
                Shown::path(&self.folder)
            )));
        }
        let folder = File::open(&self.folder).or_stop("open", &self.folder)?;
        match fs4::FileExt::try_lock(&folder) {
            Err(fs4::TryLockError::WouldBlock) => {
                return Err(self.in_use());
            }
            locked => locked.map_err(io::Error::from).or_stop("lock", &self.folder)?,
        }
        self.lock = Some(folder);
        let text = match fs::read_to_string(self.folder.join(MANIFEST)) {
            Err(error)
                if error.kind() == io::ErrorKind::NotFound
                    && !files::exists(&self.folder.join(DATABASE)) =>
            {
                return Ok(());
            }
            read => read.map_err(|error| self.damaged(format_args!("{MANIFEST}: {error}")))?,
        };
        let Manifest { version, options } = toml::from_str(&text)
            .map_err(|error| self.damaged(format_args!("{MANIFEST}: {}", error.message())))?;
        let problem = match version {
            VERSION if options == self.options => return Ok(()),
            VERSION => format!(
                "was made with `{options}`, not `{}`; ask for the same, or name another folder",
                self.options
            ),
            _ => {
                format!(
                    "has format version {version}, and this tuplekit reads version {VERSION}; \
                    use a newer tuplekit"
                )
            }
        };
        Err(Error::Usage(self.refusal(problem)))
    }

    fn create(&self) -> Result<(), redb::Error> {
        let path = |name| self.folder.join(name);
        let _ = fs::remove_file(path(NEW_DATABASE));
        let database = Database::create(path(NEW_DATABASE))?;
        let write = database.begin_write()?;
        write.open_table(TOTALS)?;
        write.open_table(FILES)?;
        write.open_table(RANGES)?;
        write.open_table(NOTES)?;
        write.commit()?;
        let manifest =
            toml::to_string(&Manifest { version: VERSION, options: self.options.clone() })
                .map_err(io::Error::other)?;
        fs::write(path(NEW_MANIFEST), manifest)?;
        files::sync(&path(NEW_MANIFEST))?;
        files::sync(&self.folder)?;
        Ok(fs::rename(path(NEW_MANIFEST), path(MANIFEST))?)
    }

    fn open(&mut self) -> Result<Database> {
        if self.lock.is_none() {
            fs::create_dir_all(&self.folder).or_stop("create", &self.folder)?;
            self.lock_and_check()?;
        }
        let (path, new) = (self.folder.join(DATABASE), self.folder.join(NEW_DATABASE));
        if !files::exists(&self.folder.join(MANIFEST)) {
            self.create().map_err(|error| {
                Error::Stopped(self.refusal(format_args!("cannot be created: {error}")))
            })?;
        }
        if !files::exists(&path) && files::exists(&new) {
            let placed = fs::rename(&new, &path).and_then(|()| files::sync(&self.folder));
            placed.and_then(|()| files::sync(&self.folder.join(".."))).or_stop("create", &path)?;
        }
        // Opening for writing changes the file, so its checksums are first checked read-only.
        // Only a file that a crash left open cannot be: that one has to be recovered.
        let mut builder = Database::builder();
        builder.set_cache_size(64 << 20).set_check_integrity_on_open(true);
        match builder.open_read_only(&path).map(drop) {
            Ok(()) => builder.set_check_integrity_on_open(false).open(&path),
            Err(redb::DatabaseError::RepairAborted) => builder.open(&path),
            Err(error) => Err(error),
        }
        .map_err(|error| match error {
            // A process that is ending may let go of the folder a moment before the file.
            redb::DatabaseError::DatabaseAlreadyOpen => self.in_use(),
            error => self.damaged(format_args!("{DATABASE}: {error}")),
        })
    }

    /// Opens or creates the state. It gives the totals, and how far windows have closed.
    pub fn load<P: Part>(&mut self, seed: &P) -> Result<(Tally<P>, Option<i64>)> {
        let database = self.open()?;
        let mut tally = Tally::default();
        let mut read = || -> Result<Option<i64>, redb::Error> {
            let malformed = || redb::Error::Corrupted("a record is malformed".to_owned());
            let read = database.begin_read()?;
            for entry in read.open_table(TOTALS)?.iter()? {
                let (key, figures) = entry?;
                let (pane, key) = key.value();
                let scope = if pane == WHOLE { Scope::Whole } else { Scope::Pane(pane) };
                let (_, part) = tally.parts.entry(scope).or_insert_with(|| (0, seed.empty()));
                part.import(key, figures.value()).ok_or_else(malformed)?;
            }
            for entry in read.open_table(RANGES)?.iter()? {
                let (key, end) = entry?;
                self.ranges
                    .entry(key.value().0.to_owned())
                    .or_default()
                    .push((key.value().1, end.value()));
            }
            let notes = read.open_table(NOTES)?;
            let note = |name| {
                Ok::<_, redb::Error>(
                    notes.get(name)?.map_or("null".to_owned(), |note| note.value().to_owned()),
                )
            };
            tally.heading = serde_json::from_str(&note("heading")?).map_err(|_| malformed())?;
            serde_json::from_str(&note("closed")?).map_err(|_| malformed())
        };
        let closed = read().map_err(|error| self.damaged(error))?;
        self.database = Some(database);
        Ok((tally, closed))
    }

    pub fn inclusion(&self, unit: &Unit) -> Result<Inclusion> {
        match &unit.label().identity {
            Some(Identity::File(identity)) => {
                let is_saved = |database: &Database| {
                    Ok::<_, redb::Error>(
                        database.begin_read()?.open_table(FILES)?.get(&**identity)?.is_some(),
                    )
                };
                let is_saved = self
                    .database
                    .as_ref()
                    .map_or(Ok(false), is_saved)
                    .map_err(|error| self.damaged(error))?;
                Ok(if is_saved || self.files.contains(identity) {
                    Inclusion::Included
                } else {
                    Inclusion::New
                })
            }
            Some(Identity::Range { partition, start, end }) => {
                let mut included = self.ranges.get(partition).into_iter().flatten();
                Ok(match included.find(|(from, to)| from < end && start < to) {
                    None => Inclusion::New,
                    Some(&(from, _)) if *start < from => Inclusion::Overlaps(from),
                    Some(&(_, to)) if to < *end => Inclusion::Overlaps(to),
                    Some(_) => Inclusion::Included,
                })
            }
            None => Err(Error::stopped(format!(
                "{} has no identity, so --state cannot count it exactly once; a program before it \
                 must anchor what it emits",
                unit.locate(None)
            ))),
        }
    }

    /// Notes a unit for the next save, and says whether it is new.
    pub fn record(&mut self, unit: &Unit) -> Result<bool> {
        match (self.inclusion(unit)?, &unit.label().identity) {
            (Inclusion::Included, _) => return Ok(false),
            (Inclusion::New, Some(Identity::File(identity))) => {
                self.files.insert(identity.clone());
            }
            (Inclusion::New, Some(Identity::Range { partition, start, end })) => {
                let ranges = self.ranges.entry(partition.clone()).or_default();
                ranges.insert(ranges.partition_point(|(from, _)| from < start), (*start, *end));
                ranges.dedup_by(|next, range| {
                    let touches = range.1 == next.0;
                    range.1 = if touches { next.1 } else { range.1 };
                    touches
                });
            }
            _ => {
                return Err(Error::stopped(format!(
                    "{} was sent twice at once",
                    unit.locate(None)
                )));
            }
        }
        Ok(true)
    }

    /// Saves the totals of the keys in `changed`, with the units recorded since the last save.
    /// `written` is the end of the last window that may go, and the first pane that may not.
    pub fn save<P: Part>(
        &mut self,
        total: &Tally<P>,
        changed: &Tally<P>,
        written: Option<(i64, i64)>,
    ) -> Result<()> {
        let Some(database) = &self.database else { return Ok(()) };
        let save = || -> Result<(), redb::Error> {
            let mut write = database.begin_write()?;
            // With one phase, damage to the last commit would look like a crash in it, and be
            // rolled back.
            write.set_two_phase_commit(true);
            let (mut totals, mut notes) = (write.open_table(TOTALS)?, write.open_table(NOTES)?);
            for (scope, (_, changed)) in &changed.parts {
                let pane = if let Scope::Pane(pane) = scope { *pane } else { WHOLE };
                let mut records: Vec<[Box<[u8]>; 2]> = Vec::new();
                if let Some((_, part)) = total.parts.get(scope) {
                    part.export(Some(changed), &mut |key, figures| {
                        records.push([key.into(), figures.into()])
                    });
                }
                // In order, each page is written once.
                records.sort_unstable();
                records.iter().try_for_each(|[key, figures]| {
                    totals.insert((pane, &**key), &**figures).map(drop)
                })?;
            }
            if let Some((closed, first_kept)) = written {
                totals.retain_in(..(first_kept, &b""[..]), |_, _| false)?;
                notes.insert("closed", &*closed.to_string())?;
            }
            notes.insert(
                "heading",
                &*serde_json::to_string(&total.heading).map_err(io::Error::other)?,
            )?;
            let (mut files, mut ranges) = (write.open_table(FILES)?, write.open_table(RANGES)?);
            self.files.iter().try_for_each(|identity| files.insert(&**identity, ()).map(drop))?;
            ranges.retain(|_, _| false)?;
            for (partition, included) in &self.ranges {
                included.iter().try_for_each(|&(start, end)| {
                    ranges.insert((&**partition, start), end).map(drop)
                })?;
            }
            drop((totals, notes, files, ranges));
            Ok(write.commit()?)
        };
        save().map_err(|error| {
            Error::Stopped(self.refusal(format_args!("cannot be saved: {error}")))
        })?;
        self.files.clear();
        Ok(())
    }
}
