//! From the stages that a user wrote to a graph that can run.
//!
//! ```text
//! stages ─ add ─▶ Plan ─ wanted_fields ─▶ Plan ─ build ─▶ Graph
//!        forwards:      backwards:              only now are
//!        implied steps, the fields that         tasks made
//!        shapes, checks are used
//! ```
//!
//! A [`Plan`] is data. Making one reads no input and starts nothing, so every rule has a unit test.

mod add;
mod build;
mod checks;
mod implied;
mod step;
#[cfg(test)]
mod tests;
mod wanted;

pub use add::StepRequest;
pub use step::{Link, Parallelism, Plan, StepId};
