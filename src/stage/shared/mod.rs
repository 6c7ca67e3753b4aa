//! Options and steps that several stages have.

mod adapters;
mod aggregating;
mod rejects;
mod words;

pub use adapters::Adapter;
pub use aggregating::{Ranked, Totals};
pub use rejects::rejects;
pub use words::Words;
