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
mod moves;
mod options;
mod readiness;
mod rules;
mod scanner;
mod status;
mod watcher;

pub use options::{Folder, Options};
pub use status::{retry_failed, status_rows};
pub use watcher::Watcher;
