//! From arguments to a running topology: its stages, its two ends, and the process around it.

mod chain;
mod generate;
mod input;
mod job;
mod ledger;
mod metrics;
mod options;
mod output;
mod places;
mod process;
mod program;
mod root;
mod run;
mod short_help;
mod status;
mod submit;
mod urls;
mod wording;

pub use chain::{ParsedStage, is_chain, parse_chain, stage_commands};
pub use input::InputStage;
pub use job::{Job, Outcome};
pub use options::{OutputOptions, ProcessOptions};
pub use output::OutputStage;
pub use program::stages;
pub use root::execute;
