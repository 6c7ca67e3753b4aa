//! JSON objects as flat lists of keys and values, with numbers kept as they were typed.
//!
//! Every byte of a record is checked, but a string is decoded only if its value is wanted.

mod envelope;
mod flatten;
mod items;
pub mod objects;
mod strings;
mod template;
mod walk;

pub use envelope::{Envelope, Wrapping};
pub use flatten::flatten;
pub use items::{Items, Opening, next_item, opening};
pub use strings::Value;
pub use template::Template;
