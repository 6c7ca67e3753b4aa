//! The folder of a state: its lock, its manifest, and making and opening its database.
//!
//! | File | Holds |
//! |---|---|
//! | `state.toml` | The format version, and the options that shaped the totals |
//! | `totals.redb` | The figures, and the identities of the units that they include |
//! | `words.json` | The options of the `split` that made its words, if one did |
//!
//! Version 2 adds two tables, and is used only for medians, percentiles and distinct values. Any
//! other state is version 1.

use std::fmt::Display;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use redb::{Database, WriteTransaction};
use serde::{Deserialize, Serialize};

use super::saved_words;
use crate::base::{Error, OrStop, Result, Shown};
use crate::sys::files;
use crate::tuple::WordRules;

const LATEST_VERSION: u32 = 2;
const MANIFEST: &str = "state.toml";
const DATABASE: &str = "totals.redb";
/// The database until the manifest is in place, so that one without the other means damage.
const NEW_DATABASE: &str = "totals.redb.new";
const NEW_MANIFEST: &str = "state.toml.new";

#[derive(Serialize, Deserialize)]
struct Manifest {
    version: u32,
    #[serde(default)]
    options: String,
}

pub struct StateFolder {
    folder: PathBuf,
    /// What a new state's manifest would say.
    manifest: Manifest,
    /// The folder itself, locked. It is missing until the folder exists.
    lock: Option<File>,
    /// How this run's words are cut.
    words: Option<WordRules>,
}

impl StateFolder {
    /// Refuses a folder that is not this job's to use.
    pub fn check(folder: &Path, options: &str, keeps_values: bool) -> Result<Self> {
        let version = if keeps_values { LATEST_VERSION } else { 1 };
        let manifest = Manifest { version, options: options.to_owned() };
        let mut checked = Self { folder: folder.to_owned(), manifest, lock: None, words: None };
        if files::exists(folder) {
            checked.lock_and_check()?;
        }
        Ok(checked)
    }

    /// Refuses words that do not suit the state's. It gives a note if they differ and may go on.
    pub fn admit_words(&mut self, rules: &WordRules) -> Result<Option<String>> {
        saved_words::check(&self.folder, self.words.insert(rules.clone()))
    }

    /// When the state was made, if it has been. The manifest is written only then.
    pub fn created(folder: &Path) -> Option<SystemTime> {
        folder.join(MANIFEST).metadata().and_then(|about| about.modified()).ok()
    }

    /// "the state in FOLDER", and the problem.
    pub(super) fn refusal(&self, problem: impl Display) -> String {
        format!("the state in {} {problem}", Shown::path(&self.folder))
    }

    fn in_use(&self) -> Error {
        Error::Stopped(self.refusal("is in use by another process"))
    }

    pub(super) fn damaged(&self, detail: impl Display) -> Error {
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
            1..=LATEST_VERSION if options == self.manifest.options => return Ok(()),
            1..=LATEST_VERSION => format!(
                "was made with `{options}`, not `{}`; ask for the same, or name another folder",
                self.manifest.options
            ),
            _ => {
                format!(
                    "has format version {version}, and this tuplekit reads versions up to {LATEST_VERSION}; \
                    use a newer tuplekit"
                )
            }
        };
        Err(Error::Usage(self.refusal(problem)))
    }

    fn create(
        &self,
        add_tables: impl FnOnce(&WriteTransaction) -> Result<(), redb::Error>,
    ) -> Result<(), redb::Error> {
        let path = |name| self.folder.join(name);
        let _ = fs::remove_file(path(NEW_DATABASE));
        let database = Database::create(path(NEW_DATABASE))?;
        let write = database.begin_write()?;
        add_tables(&write)?;
        write.commit()?;
        let manifest = toml::to_string(&self.manifest).map_err(io::Error::other)?;
        fs::write(path(NEW_MANIFEST), manifest)?;
        files::sync(&path(NEW_MANIFEST))?;
        files::sync(&self.folder)?;
        Ok(fs::rename(path(NEW_MANIFEST), path(MANIFEST))?)
    }

    /// Opens the database. If there is none it makes one, with `add_tables`.
    pub(super) fn open(
        &mut self,
        add_tables: impl FnOnce(&WriteTransaction) -> Result<(), redb::Error>,
    ) -> Result<Database> {
        if self.lock.is_none() {
            fs::create_dir_all(&self.folder).or_stop("create", &self.folder)?;
            self.lock_and_check()?;
        }
        let (path, new) = (self.folder.join(DATABASE), self.folder.join(NEW_DATABASE));
        if !files::exists(&self.folder.join(MANIFEST)) {
            self.create(add_tables).map_err(|error| {
                Error::Stopped(self.refusal(format_args!("cannot be created: {error}")))
            })?;
        }
        if !files::exists(&path) && files::exists(&new) {
            let placed = fs::rename(&new, &path).and_then(|()| files::sync(&self.folder));
            placed.and_then(|()| files::sync(&self.folder.join(".."))).or_stop("create", &path)?;
        }
        if let Some(rules) = &self.words {
            // Another run may have made the state since this one was checked.
            saved_words::check(&self.folder, rules)?;
            saved_words::record(&self.folder, rules)?;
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
}
