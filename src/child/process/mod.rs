//! Running other programs. None outlives tuplekit, and no shell sees their arguments.

mod convert;
mod group;
mod runner;
mod stderr;

pub use convert::{ConvertOptions, Converter, Converters};
pub use group::ProcessGroup;
pub use runner::{CommandFailure, FailureKind, Runner, TimeLimit, require_program};
pub use stderr::StderrTail;
