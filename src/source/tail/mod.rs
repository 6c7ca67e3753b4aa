//! Logs that are followed as they grow, across rotations and restarts.
//!
//! A *log* is one run of content with one id, whichever file holds it now:
//!
//! ```text
//! app.log ─rename, or copy and truncate─▶ app.log.1 ─compress─▶ app.log.1.gz ─remove─▶ forgotten
//! ```
//!
//! A unit is a range of a log's decompressed bytes, so it means the same in each of those files.
//! An id is synced before any line is sent under it, and a log's position passes only acked lines.

mod backlog;
mod content;
mod copies;
mod descriptors;
mod fingerprint;
mod follower;
mod heads;
mod heirs;
mod lines;
mod listing;
mod log;
mod offsets;
mod rotation;

pub use follower::{Follower, StartAt};
pub use lines::{LineField, LineFormat};
pub use listing::PathGlob;
