//! Options and steps that several stages have.

mod adapters;
mod aggregating;
mod rejects;
mod row_checks;
mod row_note;
mod saving;
mod words;

pub use adapters::Adapter;
pub use aggregating::{Ranked, Totals};
pub use rejects::rejects;
pub use row_checks::RowChecks;
pub use row_note::RowNote;
pub use saving::{Saving, is_followed, is_mirrored};
pub use words::Words;
