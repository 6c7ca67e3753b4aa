//! How a stream's words were cut, so that a state can tell whether they suit its totals.

use std::fmt::{self, Display};

use serde::{Deserialize, Serialize};

/// The word options that differ from the defaults, each after a space. `split` puts them in the
/// shape of its output, and they go with that through later stages and pipes.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct WordRules {
    /// Options that scripts have been free to change between runs. A difference gets a note.
    pub advisory: String,
    /// The others. A difference is refused.
    pub binding: String,
}

impl WordRules {
    /// The rules of words that have been through these and through `other`, or through either.
    pub fn and(self, other: &Self) -> Self {
        let both = |own: String, other: &String| if own == *other { own } else { own + other };
        Self {
            advisory: both(self.advisory, &other.advisory),
            binding: both(self.binding, &other.binding),
        }
    }
}

impl Display for WordRules {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}{}", self.advisory, self.binding)
    }
}
