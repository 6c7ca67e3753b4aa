//! Works out a tree of nodes for the rows of a batch, a column at a time.

mod calls;
mod column;
mod compare;
mod conversions;
mod evaluator;
mod quick;

pub use evaluator::{Evaluator, Findings};
