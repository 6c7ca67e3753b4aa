//! What the keys and the figures of a result are, so that rows which differ in them are never merged.

use serde::{Deserialize, Serialize};

use super::tables::Quantity;
use crate::base::Cause;
use crate::tuple::Fields;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Heading {
    pub keys: Fields,
    /// Whether the rows had a `file` column, where that matters.
    pub has_file: bool,
    /// One for each field that the figures name.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub quantities: Vec<Quantity>,
}

impl PartialEq for Heading {
    fn eq(&self, other: &Self) -> bool {
        self.keys.are_written_as(&other.keys)
            && (self.has_file, &self.quantities) == (other.has_file, &other.quantities)
    }
}

impl Heading {
    /// Checks that rows under `other` can go with rows under this.
    pub fn admit(&self, other: &Self) -> Result<(), Cause> {
        if self.has_file != other.has_file {
            let (has, others) =
                if other.has_file { ("has a", "have none") } else { ("has no", "have one") };
            return Err(Cause::bad(format!(
                "it {has} `file` column and the tables before it {others}; they are not merged, \
                 since a total beside its own reports would double every figure"
            )));
        }
        let is_same = self.keys.len() == other.keys.len()
            && self.keys.iter().zip(other.keys.iter()).all(|(a, b)| a.is_called(&b.name));
        if !is_same {
            return Err(Cause::bad(format!(
                "its keys ({}) are not those before it ({}); name the keys with --by",
                other.keys, self.keys
            )));
        }
        Quantity::admit(&self.quantities, &other.quantities)
    }

    /// Makes it the heading of the rows under `other` too, which it has admitted.
    pub fn merge(&mut self, other: &Self) {
        self.keys = self.keys.mixed(&other.keys);
        Quantity::merge(&mut self.quantities, &other.quantities);
    }

    /// The same, where either may have had no rows.
    pub fn join(own: &mut Option<Self>, other: Option<&Self>) {
        match (own.as_mut(), other) {
            (Some(own), Some(other)) => own.merge(other),
            (None, _) => *own = other.cloned(),
            (_, None) => {}
        }
    }
}
