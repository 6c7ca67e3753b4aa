//! What tells a partition's offsets from those of an earlier partition with the same name.

use serde::{Deserialize, Serialize};

/// Part of a range's [`Identity`](super::Identity). A source whose offsets never come to mean
/// other messages leaves it at the default.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Lineage {
    /// Changes when the topic is made again.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    /// The offset that reading had got to, if the log has turned out to end before it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rewound_from: Option<u64>,
}

impl Lineage {
    pub fn is_unknown(&self) -> bool {
        *self == Self::default()
    }
}
