//! Text as records with named fields.
//!
//! ```text
//!            opener (ordered)                        parser (parallel)
//! text ─▶ head ─▶ layout ─▶ whole records ─▶ records ─▶ values, types ─▶ rows
//! ```
//!
//! The opener reads the start of each unit to learn its layout, and cuts the rest between records.
//! Parsers check every record in full, but make values of only the fields that are wanted.

mod access_log;
mod advice;
mod cells;
mod collector;
mod document;
mod filler;
mod find;
mod first_rows;
mod head;
mod header;
mod index;
mod json;
mod keys;
mod layout;
mod logfmt;
mod notation;
mod objects;
mod opener;
mod options;
mod parser;
mod quotes;
mod reader;
mod records;
mod separated;
mod spec;
mod types;
mod values;

pub use options::Reading;
pub use reader::TableReader;
