//! Records whose cells lie between delimiters or blanks.

pub mod cells;
pub mod index;
pub mod quotes;
pub mod separated;
