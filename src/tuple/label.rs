//! What a unit is called, and how it is known again.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::Lineage;

/// What stays the same when a unit is replayed, even by another run.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Identity {
    File(String),
    /// The offsets `start..end` of a partition.
    Range {
        partition: String,
        start: u64,
        end: u64,
        #[serde(default, skip_serializing_if = "Lineage::is_unknown")]
        log: Lineage,
    },
}

#[derive(Clone, Debug, Default)]
pub struct Label {
    /// For the `file` column and for messages.
    pub name: Vec<u8>,
    /// Where its report goes below `--out`, without the extension.
    pub report: PathBuf,
    pub identity: Option<Identity>,
}

impl Label {
    pub fn named(name: &str) -> Self {
        Self { name: name.into(), report: name.into(), identity: None }
    }
}
