//! `--state`: saved totals, and the ledger of the files that are in them.
//!
//! A saved total always equals a recount of the files that it lists. Each file's own part is kept
//! beside the total, so a file can be taken back, and one transaction saves both.
//!
//! ```text
//! State ─┬─▶ arrivals, mirror   what becomes of a file
//!        ├─▶ Entries            the list of files      ─┬─▶ KeyValues ─▶ totals.redb
//!        └─▶ Store              totals and parts       ─┘
//! ```

mod arrivals;
mod database;
mod difference;
mod encoding;
mod entries;
mod folder;
mod inspect;
mod keep_parts;
mod migrate;
mod mirror;
mod notes;
mod parts;
mod ranges;
mod results;
mod state;
mod store;
mod windows;

pub use arrivals::{ArrivalRules, SameBytes, SameName};
pub use encoding::FilePart;
pub use folder::{Manifest, StateFolder};
pub use inspect::SavedLedger;
pub use mirror::Recipe;
pub use results::{sheet_rows, write_changes};
pub use state::{State, StatePlan};
pub use store::{TAKEN_BACK, WHOLE};
pub use windows::SavedPanes;
