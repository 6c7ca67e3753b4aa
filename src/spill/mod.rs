//! Work that may outgrow memory: the `--memory` budget, and records that go to disk past it.
//!
//! ```text
//! records ─▶ Sorter ─▶ Runs (each a sorted Spool, in memory or on disk) ─▶ Merge ─▶ records in order
//! ```
//!
//! A record is two byte strings: a key, by whose bytes it is ordered, and a payload.

mod batches;
mod budget;
mod disk;
mod merge;
pub mod record;
mod sorter;
mod spool;

pub use batches::BatchSpool;
pub use budget::{Budget, Reservation};
pub use disk::{disk_error, temporary_file, temporary_folder};
pub use merge::{MergedRuns, Runs};
pub use sorter::{Sorter, sort_by_bytes, word_at};
pub use spool::{Records, Spool};
