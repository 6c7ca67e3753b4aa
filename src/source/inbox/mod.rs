//! The drop folder.
//!
//! A file is in exactly one place at every moment, and moves only by atomic renames:
//!
//! ```text
//! DIR/a.txt ─take─▶ DIR/.tuplekit/watcher-…/files/a.txt ─ack──▶ finished/a.txt
//!     ▲                 │          │         │
//!     └────put back─────┘        adopt       └──────────fail──▶ failed/a.txt
//! ```
//!
//! Whoever writes in DIR is not trusted. Everything in it, in `finished/` and in `failed/` is
//! reached through a [`Dir`](crate::sys::dir::Dir), never by a path.

mod acked;
mod adoption;
mod claims;
mod destination;
mod failed;
mod folder;
mod history;
mod in_flight;
mod journal;
mod moves;
mod naming;
mod options;
mod origins;
mod own_folder;
mod readiness;
mod rules;
mod scanner;
mod status;
mod taken;
mod watcher;

pub use failed::retry_failed;
pub use folder::Folder;
pub use options::Options;
pub use status::FolderStatus;
pub use watcher::Watcher;
