//! From arguments to a running topology: its stages, its two ends, and the process around it.

mod ends;
#[cfg(test)]
mod generated;
mod job;
mod options;
mod process;
mod root;
mod run;
mod status;
mod step;
mod submit;

pub use job::{Job, Outcome};
pub use options::{OutputOptions, ProcessOptions};
pub use root::execute;
pub use step::{Step, is_chain, parse_chain, stage_commands};
