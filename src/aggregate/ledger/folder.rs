//! The folder of a state: its lock, its manifest, and making and opening its database.
//!
//! | File | Holds |
//! |---|---|
//! | `state.toml` | The format version, and the job that the totals are of |
//! | `totals.redb` | The totals, the ledger, and each counted file's part |

use std::fmt::Display;
use std::fs::{self, DirBuilder, File};
use std::io;
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use redb::backends::FileBackend;
use redb::{ConcurrencyMode, Database, DatabaseError, ReadTransaction, ReadableDatabase};
use serde::{Deserialize, Serialize};

use super::database::{KeyValues, damaged};
use super::migrate;
use crate::aggregate::WindowLength;
use crate::base::{Error, OrStop, Result, Shown, catch_panic};
use crate::sys::files;

const VERSION: u32 = 3;
const MANIFEST: &str = "state.toml";
const DATABASE: &str = "totals.redb";
/// The database until the manifest is in place, so that one without the other means damage.
const NEW_DATABASE: &str = "totals.redb.new";
/// What versions 1 and 2 had in place of the job.
const OLD_WORD_RULES: &str = "words.json";
/// A database up to this size is checked whole at each start. A larger one is checked as it is read.
const CHECKED_WHOLE: u64 = 4 << 20;

/// What `state.toml` says beside the version.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Manifest {
    /// The stage that has the state, with the options that decide what it holds.
    pub options: String,
    /// The stages before it that choose or change rows. Without it, the next run's are taken.
    pub job: Option<Vec<String>>,
    /// Whether its files stay where they are, so that it follows them.
    pub is_mirror: bool,
    /// The rest is for `tuplekit ledger`, which has no stage to ask: the figures' columns, whether
    /// they are counts that go highest first, and the windows.
    pub columns: Vec<String>,
    pub is_ranked: bool,
    pub window: Option<String>,
    pub zone: Option<String>,
}

impl Manifest {
    /// Whether it is `measure`'s, whose keys are the whole rows of a sheet.
    pub(super) fn is_sheet(&self) -> bool {
        self.options == "measure"
    }

    fn whole_job(&self) -> String {
        // `measure` ends the job itself, with its word rules.
        let stored = self.options.split(' ').skip_while(|word| *word != "--window").nth(1);
        let retyped = stored.and_then(|stored| {
            Some(self.options.replace(stored, &stored.parse::<WindowLength>().ok()?.as_typed()))
        });
        let own = Some(retyped.as_ref().unwrap_or(&self.options)).filter(|_| !self.is_sheet());
        let stages = self.job.iter().flatten().chain(own);
        Vec::from_iter(stages.map(String::as_str)).join(" then ")
    }

    /// Whether it can go on from a state of version 1 or 2. That had the word options of `count`
    /// among its `options`, and those of an earlier `split` in `words`. None of them may be dropped.
    fn follows_old(&self, options: &str, words: &str) -> bool {
        let own = match self.options.strip_prefix("count") {
            Some(rest) => options.strip_prefix("count").and_then(|old| old.strip_suffix(rest)),
            None => (options == self.options).then_some(""),
        };
        let job = self.whole_job();
        // The checksums of lists were made in another way.
        let is_kept = |word: &str| word.ends_with(')') || job.split(' ').any(|kept| kept == word);
        own.is_some_and(|own| own.split_whitespace().chain(words.split_whitespace()).all(is_kept))
    }
}

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    version: u32,
    #[serde(flatten)]
    rest: T,
}

/// The folder that `--state` names. Once it exists, it is locked for as long as this lives.
pub struct StateFolder {
    path: PathBuf,
    /// The folder itself, locked. It is missing until the folder exists.
    lock: Option<File>,
    /// The version and the manifest that are in the folder.
    found: Option<(u32, Manifest)>,
}

/// A database that is open for writing.
pub struct OpenDatabase {
    /// The tables of version 1 or 2, if it has those.
    pub old: Option<ReadTransaction>,
    pub rows: KeyValues,
}

impl StateFolder {
    /// Refuses a folder that is not this job's to use.
    pub fn check(path: &Path, wanted: &Manifest) -> Result<Self> {
        let mut folder = Self { path: path.to_owned(), lock: None, found: None };
        if files::exists(path) {
            folder.lock()?;
            folder.admit(wanted)?;
        }
        Ok(folder)
    }

    /// A folder that holds a state of this version, with its manifest. It is not locked.
    pub(super) fn existing(path: &Path) -> Result<(Self, Manifest)> {
        let mut folder = Self { path: path.to_owned(), lock: None, found: None };
        if path.is_dir() {
            folder.read_manifest()?;
        }
        match folder.found.clone() {
            Some((VERSION, manifest)) => Ok((folder, manifest)),
            Some(_) => Err(folder.has_no_ledger()),
            None => Err(Error::usage(format!(
                "{} holds no state; name the folder of a --state",
                Shown::path(path)
            ))),
        }
    }

    pub(super) fn has_no_ledger(&self) -> Error {
        self.refusal("is from an earlier release, and gets its ledger at the next run of its job")
    }

    /// When the state was made, if it has been. The manifest keeps that time when it is rewritten.
    pub fn created(folder: &Path) -> Option<SystemTime> {
        folder.join(MANIFEST).metadata().and_then(|about| about.modified()).ok()
    }

    fn name(&self) -> String {
        format!("the state in {}", Shown::path(&self.path))
    }

    pub(super) fn refusal(&self, problem: impl Display) -> Error {
        Error::usage(format!("{} {problem}", self.name()))
    }

    fn in_use(&self) -> Error {
        Error::stopped(format!("{} is in use by another process", self.name()))
    }

    /// Takes the folder for this process, and reads its manifest.
    pub(super) fn lock(&mut self) -> Result<()> {
        if !self.path.is_dir() {
            let path = Shown::path(&self.path);
            return Err(Error::usage(format!("--state needs a folder, and {path} is not one")));
        }
        let folder = File::open(&self.path).or_stop("open", &self.path)?;
        match fs4::FileExt::try_lock(&folder) {
            Err(fs4::TryLockError::WouldBlock) => return Err(self.in_use()),
            locked => locked.map_err(io::Error::from).or_stop("lock", &self.path)?,
        }
        self.lock = Some(folder);
        self.read_manifest()
    }

    fn read_manifest(&mut self) -> Result<()> {
        let damaged = |detail: &dyn Display| damaged(&self.name(), format!("{MANIFEST}: {detail}"));
        let text = match fs::read_to_string(self.path.join(MANIFEST)) {
            Err(error)
                if error.kind() == io::ErrorKind::NotFound
                    && !files::exists(&self.path.join(DATABASE)) =>
            {
                return Ok(());
            }
            Err(error) if error.kind() == io::ErrorKind::PermissionDenied => {
                return Err(error).or_stop("read", &self.path.join(MANIFEST));
            }
            read => read.map_err(|error| damaged(&error))?,
        };
        let Versioned::<toml::Table> { version, rest } =
            toml::from_str(&text).map_err(|error| damaged(&error.message()))?;
        if !(1..=VERSION).contains(&version) {
            return Err(self.refusal(format_args!(
                "has format version {version}, and this tuplekit reads versions up to {VERSION}; \
                 use a newer tuplekit"
            )));
        }
        let manifest = rest.try_into().map_err(|error| damaged(&error.message()))?;
        self.found = Some((version, manifest));
        Ok(())
    }

    fn admit(&self, wanted: &Manifest) -> Result<()> {
        let Some((version, found)) = &self.found else { return Ok(()) };
        let (mut old, new) = (found.whole_job(), wanted.whole_job());
        let mut has_options = found.options == wanted.options;
        if *version < VERSION {
            let words = self.old_word_rules();
            has_options = wanted.follows_old(&found.options, &words);
            old = if words.is_empty() { old } else { format!("split{words} then {old}") };
        }
        Err(self.refusal(match (found.is_mirror, wanted.is_mirror) {
            (true, true) => return Ok(()),
            (true, false) => "follows files that stay where they are, and this source consumes its \
                              input; name another folder"
                .to_owned(),
            (false, true) => "has totals of input that was consumed, and would lose them by \
                              following PATHs or `watch --keep`; name another folder"
                .to_owned(),
            _ if !has_options => format!(
                "was made with `{old}`, not `{new}`; ask for the same, or name another folder, \
                 which will count only the input that is still to come"
            ),
            _ if found.job.is_some() && found.job != wanted.job => format!(
                "was made with `{old}`, not `{new}`; ask for the same, name another folder, or go on \
                 from these totals after `tuplekit ledger {} --new-job`",
                Shown::path(&self.path)
            ),
            _ => return Ok(()),
        }))
    }

    /// The word options that version 1 or 2 allowed no run to change, each after a space.
    fn old_word_rules(&self) -> String {
        let json = fs::read(self.path.join(OLD_WORD_RULES)).unwrap_or_default();
        let rules: serde_json::Value = serde_json::from_slice(&json).unwrap_or_default();
        rules["binding"].as_str().unwrap_or_default().to_owned()
    }

    /// Whether it holds a mirror of another job, whose figures mean nothing to this one.
    pub(super) fn mirrors_another_job(&self, wanted: &Manifest) -> bool {
        self.found.as_ref().is_some_and(|(_, found)| found.is_mirror && found != wanted)
    }

    /// Writes the manifest, unless it is there.
    pub(super) fn record(&mut self, manifest: &Manifest) -> Result<()> {
        let found = Some((VERSION, manifest.clone()));
        if self.found == found {
            return Ok(());
        }
        let (path, created) = (self.path.join(MANIFEST), Self::created(&self.path));
        let write = || {
            let text = toml::to_string(&Versioned { version: VERSION, rest: manifest });
            files::replace(&path, text.map_err(io::Error::other)?.as_bytes(), files::PRIVATE)?;
            created.map_or(Ok(()), |time| File::open(&path)?.set_modified(time))
        };
        write().or_stop("write", &path)?;
        let _ = fs::remove_file(self.path.join(OLD_WORD_RULES));
        self.found = found;
        Ok(())
    }

    /// Makes the state, unless it is there.
    pub(super) fn create(&mut self, wanted: &Manifest) -> Result<()> {
        if self.lock.is_none() {
            let make = || DirBuilder::new().mode(0o700).create(&self.path);
            let made = files::with_parents(&self.path, make);
            made.or_else(|error| if self.path.is_dir() { Ok(()) } else { Err(error) })
                .or_stop("create", &self.path)?;
            // Another run may have made it since this one was checked.
            self.lock()?;
            self.admit(wanted)?;
        }
        let (path, new) = (self.path.join(DATABASE), self.path.join(NEW_DATABASE));
        if self.found.is_none() {
            let mut options = File::options();
            options.read(true).write(true).create(true).truncate(true).mode(files::PRIVATE);
            let file = options.open(&new).or_stop("create", &new)?;
            builder().create_with_backend(FileBackend::new(file)).map_err(|error| {
                Error::stopped(format!("{} cannot be created: {error}", self.name()))
            })?;
            files::sync(&self.path).or_stop("create", &new)?;
            self.record(wanted)?;
        }
        if !files::exists(&path) && files::exists(&new) {
            let placed = fs::rename(&new, &path).and_then(|()| files::sync(&self.path));
            placed.and_then(|()| files::sync(&self.path.join(".."))).or_stop("create", &path)?;
        }
        Ok(())
    }

    /// Opens the database of a folder that is locked.
    pub(super) fn open(&self) -> Result<OpenDatabase> {
        let (path, mut builder) = (self.path.join(DATABASE), builder());
        let is_old = self.found.as_ref().is_some_and(|(version, _)| *version < VERSION);
        let is_small = path.metadata().is_ok_and(|about| about.len() <= CHECKED_WHOLE);
        // Opening for writing changes the file, so its checksums are first checked read-only. Only
        // a file that a crash left open cannot be: that one has to be recovered.
        builder.set_check_integrity_on_open(is_old || is_small);
        let open = || match builder.open_read_only(&path).map(drop) {
            Ok(()) => builder.set_check_integrity_on_open(false).open(&path),
            Err(DatabaseError::RepairAborted) => {
                builder.set_check_integrity_on_open(true).open(&path)
            }
            Err(error) => Err(error),
        };
        let database = catch_panic(open)
            .map_err(|_| damaged(&self.name(), DATABASE))?
            .map_err(|error| self.unopened(error))?;
        let read = database.begin_read().map_err(|error| damaged(&self.name(), error))?;
        let old = Some(read).filter(migrate::is_old);
        Ok(OpenDatabase { old, rows: KeyValues::writing(database, true, self.name())? })
    }

    /// Opens the database beside any run that is using it. After a crash it is first recovered.
    pub(super) fn open_to_read(&mut self) -> Result<KeyValues> {
        let path = self.path.join(DATABASE);
        let database = match builder().open_read_only(&path) {
            Err(DatabaseError::RepairAborted) => {
                self.lock()?;
                drop(self.open()?);
                builder().open_read_only(&path)
            }
            opened => opened,
        };
        let database = database.map_err(|error| self.unopened(error))?;
        if database.begin_read().is_ok_and(|read| migrate::is_old(&read)) {
            return Err(self.has_no_ledger());
        }
        KeyValues::reading(database, self.name())
    }

    fn unopened(&self, error: DatabaseError) -> Error {
        match error {
            // A process that is ending may let go of the folder a moment before the file.
            DatabaseError::DatabaseAlreadyOpen => self.in_use(),
            DatabaseError::Storage(redb::StorageError::Io(error))
                if error.kind() == io::ErrorKind::PermissionDenied =>
            {
                Error::stopped(format!("cannot open {}: {error}", self.name()))
            }
            error => damaged(&self.name(), format_args!("{DATABASE}: {error}")),
        }
    }
}

fn builder() -> redb::Builder {
    let mut builder = Database::builder();
    builder.set_cache_size(8 << 20).set_concurrency_mode(ConcurrencyMode::SingleWriter);
    builder
}

/// A database that is gone when the run ends.
pub fn temporary() -> Result<KeyValues> {
    let (name, file) = ("a temporary ledger", crate::spill::temporary_file()?);
    let database =
        Database::builder().set_cache_size(8 << 20).create_with_backend(FileBackend::new(file));
    let database =
        database.map_err(|error| Error::stopped(format!("{name} cannot be created: {error}")))?;
    KeyValues::writing(database, false, name.to_owned())
}
