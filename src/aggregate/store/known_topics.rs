//! Which log each of a state's partitions was. A topic that is made again begins again at offset
//! 0, and the saved ranges would swallow its messages.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::tuple::{Identity, Lineage};

/// The id of each partition's log. A partition with none takes that of its next range.
#[derive(Default, Serialize, Deserialize)]
pub struct KnownTopics(BTreeMap<String, String>);

impl KnownTopics {
    /// Refuses a log other than the one that the state has ranges of, up to `included_end`. The
    /// error goes on from "the state in FOLDER".
    pub fn check(&self, partition: &str, log: &Lineage, included_end: u64) -> Result<(), String> {
        let is_other = self.0.get(partition).zip(log.id.as_ref()).is_some_and(|(a, b)| a != b);
        if is_other || log.rewound_from.is_some_and(|position| position <= included_end) {
            return Err(format!(
                "has counted another `{partition}`: the topic has been made again or cut short, \
                 or this is another cluster. Its new messages would pass for counted ones, so \
                 name a new folder"
            ));
        }
        Ok(())
    }

    pub fn record(&mut self, identity: &Identity) {
        if let Identity::Range { partition, log: Lineage { id: Some(id), .. }, .. } = identity {
            self.0.insert(partition.clone(), id.clone());
        }
    }
}
