//! A value as a number or a time, and the order of values.

pub mod number;
pub mod quantity;
pub mod rank;
pub mod time;
