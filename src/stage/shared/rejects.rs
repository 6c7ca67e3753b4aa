//! `--rejects`, as one of the process's outputs.

use crate::source::{OutputKind, OwnOutput};
use crate::table::TableOptions;

pub fn rejects(reading: &TableOptions) -> Vec<OwnOutput> {
    reading.rejects.iter().map(|path| OwnOutput::new("--rejects", OutputKind::File, path)).collect()
}
