//! `pipe`: an ordinary command as a stage, run once for each unit.
//!
//! ```text
//! units ─▶ Gatherer ─ whole inputs ─▶ N workers, a child each ─ whole outputs ─▶ text, in order
//! ```
//!
//! A child starts only when its input is whole, and its output goes on only when it has ended well.
//! Standard input that may never end is the exception: see `stream`.

mod actor;
mod blocks;
mod gather;
mod invoke;
mod stream;
mod text;

pub use actor::PipeActor;
pub use invoke::{OnError, PipeCommand};
