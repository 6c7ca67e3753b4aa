//! Other programs as stages.

pub mod multilang;
pub mod pipe;
