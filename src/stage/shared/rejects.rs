//! `--rejects`, as one of the process's outputs.

use crate::read::table::Reading;
use crate::source::{OutputKind, OwnOutput};

pub fn rejects(reading: &Reading) -> Vec<OwnOutput> {
    reading.rejects.iter().map(|path| OwnOutput::new("--rejects", OutputKind::File, path)).collect()
}
