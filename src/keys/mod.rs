//! Byte strings as keys of a hash table.

mod table;

pub use table::{Entry, Key, KeyTable, short_bytes, with_sortable_key};
