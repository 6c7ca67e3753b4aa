//! Other programs as stages.

pub mod multilang;
