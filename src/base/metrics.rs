//! The figures that nodes keep for `--metrics`, beside those that the engine has anyway.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use crate::sys::lock;

/// Input that has arrived and is not finished.
#[derive(Clone)]
pub enum SourceBacklog {
    Files {
        count: u64,
        oldest: Duration,
    },
    LogBytes(u64),
    #[cfg_attr(not(feature = "kafka"), expect(dead_code))]
    Partition {
        topic: String,
        number: i32,
        messages: u64,
    },
}

type BacklogProbe = Box<dyn Fn() -> Vec<SourceBacklog> + Send>;

/// One run's figures.
#[derive(Default)]
pub struct Metrics {
    /// Whether anyone reads them. If not, a source spares itself the work of knowing its backlog.
    pub are_wanted: AtomicBool,
    pub bad_rows: AtomicU64,
    pub amended_windows: AtomicU64,
    probes: Mutex<Vec<(String, BacklogProbe)>>,
}

impl Metrics {
    /// Whether anyone reads the figures, so that those which cost work are worth keeping.
    pub fn are_wanted(&self) -> bool {
        self.are_wanted.load(Relaxed)
    }

    /// Takes a source's way of finding its backlog. It runs on another thread, since a backlog
    /// matters most when the source is blocked.
    pub fn add_probe(&self, source: &str, probe: impl Fn() -> Vec<SourceBacklog> + Send + 'static) {
        lock(&self.probes).push((source.to_owned(), Box::new(probe)));
    }

    /// Each source's name and backlog, as it is now.
    pub fn backlogs(&self) -> Vec<(String, SourceBacklog)> {
        let probes = lock(&self.probes);
        let found = probes.iter().map(|(source, probe)| (source, probe()));
        found.flat_map(|(source, all)| all.into_iter().map(|one| (source.clone(), one))).collect()
    }
}
