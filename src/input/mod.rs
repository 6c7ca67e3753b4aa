//! From bytes to tuples: walking folders, decompressing, decoding, cutting and parsing.

mod bad_rows;
mod check;
mod cut;
mod decode;
mod paths;
mod stdin;
pub mod table;

pub use bad_rows::{BadRows, OnBadRow};
pub use check::{Checker, not_text};
pub use cut::{Boundary, Cutter, LineEnds};
pub use decode::{Decoding, read_failure};
pub use paths::{Entry, Paths};
pub use stdin::StandardInput;
