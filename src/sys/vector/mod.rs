//! Runs a loop over text with the widest vectors that this processor has.
//!
//! A loop is written once, as a [`Kernel`] over any [`Vector`], and [`run`] chooses among its
//! compiled copies. So a default build is as fast as one made for the machine. Every mask has bit
//! `i` for byte `i` of 64. A search that usually ends within sixteen bytes uses [`Lanes`] directly.
#![allow(unsafe_code)]

mod baseline;
mod digits;
mod dispatch;
mod kernel;
#[cfg(target_arch = "aarch64")]
mod neon;
#[cfg(any(test, not(any(target_arch = "x86_64", target_arch = "aarch64"))))]
mod plain;
mod positions;
mod prefetch;
mod runs;
#[cfg(target_arch = "x86_64")]
mod sse2;
#[cfg(target_arch = "x86_64")]
mod x86;

pub use baseline::{Baseline, Lanes};
pub use digits::DigitReader;
#[cfg(test)]
pub use dispatch::run_each;
pub use dispatch::{run, with_best_instructions};
pub use kernel::{Kernel, Vector, WIDTH, ones};
pub use positions::line_ends;
pub use prefetch::{prefetch, prefetch_all, prefetch_from};
pub use runs::{Classifier, Edges, find_runs};
