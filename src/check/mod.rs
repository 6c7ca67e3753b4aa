//! What input must be, wherever it comes from: valid text, and rows that a stage can use.

mod bad_rows;
mod one_notation;
mod rejects;
mod survey;
mod text;
mod totals_label;

pub use bad_rows::{BadRows, OnBadRow};
pub use text::{Checker, not_text};
pub use totals_label::TotalsLabel;
