//! From arguments to a running topology: its stages, its two ends, and the process around it.

mod ends;
mod job;
mod options;
mod process;
mod step;

pub use job::{Job, Outcome};
pub use options::{OutputOptions, ProcessOptions};
pub use step::{Step, is_chain, parse_chain, stage_commands};
