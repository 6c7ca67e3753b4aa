//! Bolts and spouts in any language: child processes that speak Storm's multilang protocol.

mod bolt;
mod death;
mod emits;
mod process;
mod program;
mod protocol;
mod spout;
mod supervisor;

pub use bolt::Bolt;
pub use program::Program;
pub use spout::{SpoutLimits, SpoutSource};
