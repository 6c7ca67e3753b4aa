//! From bytes to tuples: decompressing, decoding, cutting and parsing.

mod bad_rows;
mod check;
mod cut;
mod decode;
mod rejects;
mod survey;
pub mod table;

pub use bad_rows::{BadRows, OnBadRow};
pub use check::{Checker, not_text};
pub use cut::{Boundary, Cutter, LineEnds};
pub use decode::{Decoding, read_failure};
