//! The lock under which watchers choose names and adopt files.
//!
//! Nothing blocks on it. A watcher that is refused goes on answering acks and signals, says that it
//! is waiting, and in the end gives up.

use std::fs::File;
use std::io;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use crate::base::{Error, OrStop, Result, Shown};
use crate::sys::dir::Dir;
use crate::topology::Context;

const NAMING: &str = "naming";
const REPORT_AFTER: Duration = Duration::from_secs(3);
const GIVE_UP_AFTER: Duration = Duration::from_secs(30);
/// A longer gap between two tries was spent on other work, and is not counted as waiting.
const LONGEST_GAP: Duration = Duration::from_millis(100);

pub struct NamingLock {
    file: Arc<File>,
    path: PathBuf,
    waited: Duration,
    last_refusal: Option<Instant>,
}

/// Proof that the lock is held, until this is dropped.
pub struct NamingGuard(Arc<File>);

impl NamingLock {
    pub fn open(root: &Dir) -> io::Result<Self> {
        // Anyone who could read the file could lock it.
        let file = root.open_lock(NAMING, 0o622)?.into();
        Ok(Self {
            file,
            path: root.path().join(NAMING),
            waited: Duration::ZERO,
            last_refusal: None,
        })
    }

    /// Takes the lock if it is free. If not, the caller tries again after [`NamingLock::pause`].
    pub fn try_lock(&mut self, cx: &Context) -> Result<Option<NamingGuard>> {
        match fs4::FileExt::try_lock(&*self.file) {
            Err(fs4::TryLockError::WouldBlock) => self.count_refusal(cx).map(|()| None),
            locked => {
                locked.map_err(io::Error::from).or_stop("lock", &self.path)?;
                (self.waited, self.last_refusal) = (Duration::ZERO, None);
                Ok(Some(NamingGuard(self.file.clone())))
            }
        }
    }

    pub fn pause(&self) -> Duration {
        (self.waited / 8).clamp(Duration::from_micros(100), Duration::from_millis(20))
    }

    fn count_refusal(&mut self, cx: &Context) -> Result<()> {
        let (before, path) = (self.waited, Shown::path(&self.path));
        let gap = self.last_refusal.replace(Instant::now()).map(|last| last.elapsed());
        self.waited += gap.unwrap_or_default().min(LONGEST_GAP);
        if self.waited >= GIVE_UP_AFTER {
            return Err(Error::stopped(format!(
                "another process has held the lock on {path} for {GIVE_UP_AFTER:?}, so no file can \
                 be taken; `lslocks` shows which"
            )));
        }
        if before < REPORT_AFTER && self.waited >= REPORT_AFTER {
            let stage = cx.stage_name();
            cx.run.warn(format_args!("{stage}: waiting for another process's lock on {path}"));
        }
        Ok(())
    }
}

impl Drop for NamingGuard {
    fn drop(&mut self) {
        let _ = fs4::FileExt::unlock(&*self.0);
    }
}
