//! A value as a number or a time, and the order of values.
//!
//! A cell is read by the [`Notation`] of its column, which is what its file's first rows showed.

mod evidence;
mod notation;
pub mod number;
pub mod quantity;
pub mod rank;
mod symbols;
pub mod time;
mod unreadable;

pub use evidence::Evidence;
pub use notation::{Notation, StoredType};
pub use symbols::Symbols;
pub use unreadable::Unreadable;
