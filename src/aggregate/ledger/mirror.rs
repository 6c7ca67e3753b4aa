//! A ledger of files that stay where they are. What is there now is the truth.
//!
//! A run first takes back every file that is not provably as it was read. The source passes over the
//! others, and those that it turns out not to choose go at the end.

use std::collections::HashMap;
use std::ffi::OsString;
use std::io::ErrorKind;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use walkdir::WalkDir;

use super::database::{KeyValues, RowKey, hashed};
use super::entries::{self, FileEntry};
use crate::base::Result;
use crate::sys::{files, lock};
use crate::topology::Run;

/// The shortest pause between two looks for files that have gone.
const LOOK_AGAIN: Duration = Duration::from_millis(200);

/// Everything but a file's bytes that decides its part: the words of the command, and the files that
/// they name.
#[derive(Clone, Debug, Default)]
pub struct Recipe {
    pub words: Vec<OsString>,
    pub files: Vec<PathBuf>,
}

impl Recipe {
    fn hash(&self) -> blake3::Hash {
        let mut hasher = blake3::Hasher::new();
        hasher.update(env!("CARGO_PKG_VERSION").as_bytes());
        for word in &self.words {
            hasher.update(word.as_bytes()).update(&[0]);
        }
        let walk = |path| WalkDir::new(path).follow_links(true).sort_by_file_name();
        for found in self.files.iter().flat_map(walk).flatten() {
            hasher.update(found.path().as_os_str().as_bytes()).update(&[0]);
            let is_read = found.file_type().is_file()
                && std::fs::File::open(found.path())
                    .is_ok_and(|file| hasher.update_reader(file).is_ok());
            // What came through a pipe cannot be compared.
            if !is_read && !found.file_type().is_dir() {
                hasher.update(&crate::sys::random().to_le_bytes());
            }
        }
        hasher.finalize()
    }
}

/// Files whose new version has failed, so that the old one must go too.
pub type FailedFiles = Arc<Mutex<Vec<FileEntry>>>;

pub struct Mirror {
    /// Missing where the source cannot be told to pass over a file, so that all are read.
    recipe: Option<blake3::Hash>,
    /// The unchanged files that the source has yet to come to, by their identities.
    unseen: Arc<Mutex<HashMap<RowKey, Vec<u64>>>>,
    pub failed: FailedFiles,
    /// When to look for files that have gone, if the source goes on watching.
    next_look: Option<Instant>,
    /// The newest entry for each inode, by which a renamed file is known.
    by_inode: HashMap<u64, u64>,
}

fn identity(recipe: &blake3::Hash, path: &Path, version: &str) -> RowKey {
    hashed(&[recipe.as_bytes(), path.as_os_str().as_bytes(), version.as_bytes()])
}

fn has_gone(entry: &FileEntry) -> bool {
    entry.path().symlink_metadata().map_or_else(
        |error| matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory),
        |about| !about.is_file(),
    )
}

impl Mirror {
    pub fn new(recipe: Option<&Recipe>, follows: bool) -> Self {
        let (unseen, failed, by_inode) = Default::default();
        Self {
            recipe: recipe.map(Recipe::hash),
            unseen,
            failed,
            by_inode,
            next_look: follows.then(Instant::now),
        }
    }

    /// Lets the source pass over the files that [`Mirror::changed`] will find unchanged.
    pub fn tell_source(&self, run: &Run) {
        let (Some(recipe), unseen) = (self.recipe, self.unseen.clone()) else { return };
        run.ledger.pass_over(move |path, version| {
            lock(&unseen).get_mut(&identity(&recipe, path, version)).and_then(Vec::pop).is_some()
        });
    }

    /// What a file is known by, as long as it has this version.
    pub fn identity(&self, path: &Path, version: Option<&str>) -> RowKey {
        let known = self.recipe.as_ref().zip(version);
        known.map_or((0, 0), |(recipe, version)| identity(recipe, path, version))
    }

    /// The files that may have changed since they were read. It must come before the source starts.
    pub fn changed(&mut self, rows: &KeyValues) -> Result<Vec<u64>> {
        let (mut changed, mut unseen) = (Vec::new(), lock(&self.unseen));
        for entry in entries::all(rows) {
            let (entry, recipe) = (entry?, self.recipe.as_ref());
            let path = entry.path();
            let about = recipe.and_then(|_| path.metadata().ok());
            let now = recipe.zip(about.as_ref());
            let now = now.map(|(recipe, about)| identity(recipe, &path, &files::version(about)));
            if now == Some(entry.identity) {
                unseen.entry(entry.identity).or_default().push(entry.number);
                self.by_inode.extend(about.map(|about| (about.ino(), entry.number)));
            } else {
                changed.push(entry.number);
            }
        }
        Ok(changed)
    }

    /// The entry that must go as `number` comes, so that no result has a renamed file twice. It is
    /// that very one if the file has moved on already.
    pub fn renamed(&mut self, rows: &KeyValues, number: u64) -> Result<Option<u64>> {
        if self.next_look.is_none() {
            return Ok(None);
        }
        let Some(new) = entries::get(rows, number)?.filter(|new| !new.folder.is_empty()) else {
            return Ok(None);
        };
        let inode =
            |entry: &FileEntry| entry.path().symlink_metadata().map(|about| about.ino()).ok();
        let Some(own) = inode(&new) else { return Ok(has_gone(&new).then_some(number)) };
        let Some(earlier) = self.by_inode.insert(own, number) else { return Ok(None) };
        Ok(entries::get(rows, earlier)?.filter(|old| inode(old) != Some(own)).map(|_| earlier))
    }

    /// The files that a recount would no longer have.
    pub fn gone(&mut self, rows: &KeyValues, has_ended: bool) -> Result<Vec<u64>> {
        let mut gone = Vec::new();
        if has_ended {
            gone.extend(lock(&self.unseen).drain().flat_map(|(_, numbers)| numbers));
        }
        let failed = std::mem::take(&mut *lock(&self.failed));
        for failed in failed {
            let older = entries::same_name(rows, &failed)?.filter(|old| old.taken < failed.taken);
            gone.extend(older.map(|old| old.number));
        }
        let started = Instant::now();
        let Some(next_look) = self.next_look.as_mut().filter(|next| has_ended || **next <= started)
        else {
            return Ok(gone);
        };
        for entry in entries::all(rows) {
            let entry = entry?;
            gone.extend((has_gone(&entry) && !entry.folder.is_empty()).then_some(entry.number));
        }
        // However many files there are, this takes a small share of the time.
        *next_look = Instant::now() + LOOK_AGAIN.max(started.elapsed() * 50);
        Ok(gone)
    }
}
