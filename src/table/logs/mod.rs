//! The lines that servers write.

pub mod access_log;
pub mod logfmt;
