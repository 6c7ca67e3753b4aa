//! The drop folder.
//!
//! A file is in exactly one place at every moment, and moves only by atomic renames:
//!
//! ```text
//! DIR/a.txt ─take─▶ DIR/.tuplekit/watcher-…/files/a.txt ─ack──▶ finished/a.txt
//!     ▲                 │          │         │
//!     └────put back─────┘        adopt       └──────────fail──▶ failed/a.txt
//! ```

mod claims;
mod intake;
mod moves;
mod options;
mod readiness;
mod rules;
mod status;
mod watcher;

pub use options::{Folder, Options};
pub use status::{retry_failed, survey};
pub use watcher::Watcher;
