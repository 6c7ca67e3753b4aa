//! The temporary folder through which `submit` and its driver talk.
//!
//! The job goes in at the top. Results come back in one subfolder for each kind, with a file in it
//! for each task. `driver.py` uses the same names.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Seek};
use std::path::{Path, PathBuf};

use serde_json::json;

use super::shard::{Dealt, escaped};
use crate::base::{OrStop, Result};
use crate::source::Paths;
use crate::sys::files::resolve;
use crate::sys::locked_dir::LockedDir;
use crate::topology::{Account, Run};

pub const DRIVER: &str = "driver.py";
const BINARY: &str = "tuplekit";

pub struct JobFolder {
    folder: PathBuf,
}

impl JobFolder {
    /// Makes the folder, with all that Spark needs. It is removed when the run ends.
    pub fn create(chain: &[OsString], paths: &Paths, is_total: bool, run: &Run) -> Result<Self> {
        let parent = resolve(&crate::spill::temporary_folder());
        let scratch = LockedDir::scratch(&parent, "tuplekit-").or_stop("write in", &parent)?;
        let spool = Self { folder: scratch.path().to_owned() };
        run.on_exit(move |_| scratch.remove());
        spool.write_job(chain, paths, is_total).or_stop("write in", &spool.folder)?;
        Ok(spool)
    }

    fn write_job(&self, chain: &[OsString], paths: &Paths, is_total: bool) -> io::Result<()> {
        let job = json!({
            "chain": Vec::from_iter(chain.iter().map(escaped)),
            "directory": escaped(std::env::current_dir()?),
            "files": Vec::from_iter(paths.entries().iter().map(Dealt::new)),
            "is_total": is_total,
        });
        fs::write(self.path("job.json"), job.to_string())?;
        fs::write(self.path(DRIVER), include_str!("driver.py"))?;
        fs::copy(std::env::current_exe()?, self.path(BINARY)).map(drop)
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.join(name)
    }

    /// Whether a task has run.
    pub fn has_executor(&self) -> bool {
        self.path("has_executor").exists()
    }

    /// Whether the driver has written every result.
    pub fn is_complete(&self) -> bool {
        self.path("done").exists()
    }

    /// What was written to standard error on the executors, by tuplekit and by its children.
    pub fn messages(&self) -> Result<Vec<String>> {
        let logs = self.files("log")?.into_iter().map(|path| lines(&path));
        Ok(logs.collect::<Result<Vec<_>>>()?.concat())
    }

    /// The number of tasks in which a file failed.
    pub fn failed_tasks(&self) -> Result<usize> {
        Ok(self.files("failed")?.len())
    }

    /// What each task read, and what failed in it.
    pub fn accounts(&self) -> Result<Vec<Account>> {
        let read = |path: &Path| -> io::Result<_> { Ok(serde_json::from_slice(&fs::read(path)?)?) };
        self.files("accounts")?.iter().map(|path| read(path).or_stop("read", path)).collect()
    }

    /// The folder of a total's sorted buckets.
    pub fn rows(&self) -> PathBuf {
        self.path("rows")
    }

    /// Joins the tasks' frames in their order, where the frame reader looks for its input.
    pub fn put_frames_on_stdin(&self) -> Result<()> {
        let parts = self.files("frames")?;
        let join = || {
            let mut all = tempfile::tempfile_in(&self.folder)?;
            for part in parts {
                io::copy(&mut File::open(&part)?, &mut all)?;
                fs::remove_file(part)?;
            }
            all.rewind()?;
            Ok(rustix::stdio::dup2_stdin(all)?)
        };
        join().or_stop("read", &self.folder)
    }

    /// The files of one kind, in the order of their tasks. A kind that has none has no folder.
    fn files(&self, kind: &str) -> Result<Vec<PathBuf>> {
        let folder = self.path(kind);
        let listed = match fs::read_dir(&folder) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
            entries => entries.and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect()),
        };
        let mut files: Vec<_> = listed.or_stop("list", &folder)?;
        files.sort();
        Ok(files)
    }
}

/// The lines of a log.
pub fn lines(path: &Path) -> Result<Vec<String>> {
    let log = fs::read(path).or_stop("read", path)?;
    Ok(String::from_utf8_lossy(&log).lines().map(String::from).collect())
}
