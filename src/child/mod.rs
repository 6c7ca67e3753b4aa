//! Other programs: how one is run, and the stages that are one.

pub mod multilang;
pub mod pipe;
pub mod process;
