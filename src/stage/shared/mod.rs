//! Options and steps that several stages have.

mod aggregating;
mod implied;

pub use aggregating::{Ranked, Totals};
pub use implied::{as_tuples, check_messages, provide, rejects};
