//! What a unit is called, and how it is known again.

use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{FileRecord, Lineage};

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
    /// For a file that may reach a ledger.
    pub record: Option<Arc<FileRecord>>,
}

impl Label {
    /// A label whose report has the same name, and which has no identity to be known again by.
    pub fn named(name: &str) -> Self {
        Self { name: name.into(), report: name.into(), ..Self::default() }
    }

    /// The label of a dropped file under the name that its sender gave it. Its report keeps the
    /// numbered one.
    pub fn under_senders_name(self) -> Self {
        let sent_as = self.record.as_ref().and_then(|record| record.sent_as.clone());
        Self { name: sent_as.unwrap_or(self.name), ..self }
    }

    /// The label of a member that an earlier process has named, perhaps after the numbered name.
    pub fn member(&self, name: Vec<u8>, identity: Option<Identity>) -> Self {
        let is_numbered = self.record.as_ref().is_some_and(|record| record.sent_as.is_some());
        let inner = name.strip_prefix(self.report.as_os_str().as_bytes());
        let inner = inner.filter(|inner| is_numbered && inner.starts_with(b"/"));
        let name = inner.map(|inner| [&self.name, inner].concat()).unwrap_or(name);
        Self { name, report: self.report.clone(), identity, record: None }
    }
}
