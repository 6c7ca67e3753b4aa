//! Which files a result was made from.

use serde::{Deserialize, Serialize};

use super::{Identity, Label};
use crate::sys::files::Readers;

/// What a report needs to know of the files that went into a unit. It is known by the seal.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Provenance {
    /// Who may read every one of them.
    #[serde(default, skip_serializing_if = "Readers::is_everyone")]
    pub readers: Readers,
    /// In a total, those that are acked with it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub files: Vec<FileKey>,
}

/// A short digest of a file's identity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct FileKey(u64);

impl FileKey {
    /// Only a file that is known again after a crash has one.
    pub fn of(label: &Label) -> Option<Self> {
        let Some(Identity::File(identity)) = &label.identity else { return None };
        let digest = blake3::hash(identity.as_bytes());
        digest.as_bytes().first_chunk().copied().map(u64::from_le_bytes).map(Self)
    }

    /// The key in little-endian order, whatever the machine.
    pub fn to_bytes(self) -> [u8; 8] {
        self.0.to_le_bytes()
    }
}

impl Provenance {
    pub fn add(&mut self, other: &Self) {
        self.readers = self.readers.and(other.readers);
        self.files.extend(&other.files);
    }
}
