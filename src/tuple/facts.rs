//! What is known of one unit's file, as against the stream that it is in.

use serde::{Deserialize, Serialize};

/// What travels with a unit through every stage and pipe. A fact that is set before a batch or the
/// seal is sent is known wherever that arrives. Frames carry it, so give each field a default, and
/// leave it out of the JSON while it has that.
///
/// How a column writes its numbers and dates changes from stage to stage, and so is kept with its
/// [`Field`](super::Field).
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Facts {
    /// Whether its text is a workbook's cells, with tabs between them.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_sheet: bool,
}

impl Facts {
    /// Whether nothing is known.
    pub fn are_none(&self) -> bool {
        *self == Self::default()
    }
}
