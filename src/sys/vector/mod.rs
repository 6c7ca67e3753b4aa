//! Runs a loop over text with the widest vectors that this processor has.
//!
//! A loop is written once, as a [`Kernel`] over any [`Vector`], and [`run`] chooses among its
//! compiled copies. So a default build is as fast as one made for the machine. Every mask has bit
//! `i` for byte `i` of 64.

mod dispatch;
mod kernel;
mod runs;
#[cfg(target_arch = "x86_64")]
mod x86;

pub use dispatch::run;
#[cfg(test)]
pub use dispatch::run_each;
pub use kernel::{Baseline, Kernel, Vector};
pub use runs::{Edges, find_runs};
