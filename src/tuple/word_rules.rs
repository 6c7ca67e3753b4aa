//! The stages that have chosen or changed a stream's rows, as a state records them.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct WordRules {
    pub stages: Vec<String>,
}

impl WordRules {
    pub fn and(mut self, other: &Self) -> Self {
        let others = other.stages.iter().filter(|stage| !self.stages.contains(stage));
        self.stages.extend(Vec::from_iter(others.cloned()));
        self
    }
}
