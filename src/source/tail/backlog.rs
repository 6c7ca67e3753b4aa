//! How far `tail` is behind, for `--metrics`.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use super::listing::{InodeKey, Listing, PathGlob};
use super::log::Log;
use super::offsets::LogForm;
use crate::base::SourceBacklog;
use crate::sys::lock;
use crate::topology::Context;

/// What is left of each log's file. The probe lists the files itself, so the figure goes on growing
/// while the source is blocked.
#[derive(Clone, Default)]
pub struct LogBacklog(Arc<Mutex<Option<HashMap<InodeKey, LogRest>>>>);

enum LogRest {
    /// All of a plain file from this offset on.
    From(u64),
    Bytes(u64),
}

impl LogBacklog {
    pub fn new(globs: &[PathGlob], cx: &Context) -> Self {
        let backlog = Self::default();
        let (shared, globs) = (backlog.clone(), globs.to_vec());
        cx.run.metrics.add_probe(cx.stage_name(), move || Vec::from_iter(shared.measure(&globs)));
        backlog
    }

    pub fn update(&self, logs: &[Log]) {
        let rest = |log: &Log| match log.position.form {
            LogForm::Plain => LogRest::From(log.position.acked),
            // Until it has been read, its size on disk stands for what is in it.
            _ => LogRest::Bytes(
                log.end()
                    .map_or(log.position.extent.size, |end| end.saturating_sub(log.position.acked)),
            ),
        };
        let rests = logs.iter().filter_map(|log| Some((log.position.key?, rest(log))));
        *lock(&self.0) = Some(rests.collect());
    }

    fn measure(&self, globs: &[PathGlob]) -> Option<SourceBacklog> {
        let (listing, rests) = (Listing::of(globs), lock(&self.0));
        let rests = rests.as_ref()?;
        let bytes = listing.files.iter().map(|file| match rests.get(&file.key) {
            Some(LogRest::From(acked)) => file.extent.size.saturating_sub(*acked),
            Some(LogRest::Bytes(bytes)) => *bytes,
            // It is a copy of a log, or is about to be read.
            None if file.has_rotation_suffix() => 0,
            None => file.extent.size,
        });
        Some(SourceBacklog::LogBytes(bytes.sum()))
    }
}
