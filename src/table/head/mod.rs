//! What the first rows of a unit show: its syntax, its header, and what they leave in doubt.

pub mod advice;
pub mod first_rows;
pub mod header;
pub mod start;
