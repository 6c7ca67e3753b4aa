//! `count --with`: columns that put a count in proportion.
//!
//! ```text
//! every count, in key order ─▶ Gather, or Corpus ─▶ N × Weigh ─▶ the counts to show, with weights
//! ```
//!
//! A weight depends on counts that `--top` would drop, so rows are chosen and ordered here.

mod build;
mod corpus;
mod gather;
mod spec;
mod vocabulary;
mod warning;
mod weigh;

pub use spec::{WeightColumn, WeightSpec};
pub use warning::warn_of_weights;
