//! The expressions of `map` and `filter`: SQL's, over the fields of one row.
//!
//! ```text
//! text ─▶ syntax ─▶ compile ─▶ ExprNode ─▶ evaluate ─▶ one Column for each node and batch
//! ```
//!
//! Every mistake that needs no data to show is found when compiling. A row's value depends on that
//! row alone, so results are the same however the input is cut into batches.

mod comparison;
mod compile;
mod compiled;
mod condition;
mod evaluate;
mod functions;
mod mistake;
mod node;
mod number;
pub mod spelling;
mod syntax;
#[cfg(test)]
mod tests;
mod text;
mod times;

pub use compiled::{Assignment, Expression};
pub use evaluate::Findings;
