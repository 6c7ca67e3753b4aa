//! Text as records with named fields.
//!
//! ```text
//!            opener (ordered)                        parser (parallel)
//! text ─▶ head ─▶ whole records ─▶ footer ─▶ records ─▶ values, types ─▶ rows
//! ```
//!
//! The opener reads the start of each unit to learn its layout, and cuts the rest between records.
//! Parsers check every record in full, but make values of only the fields that are wanted.

mod collector;
mod csv;
mod document;
mod find;
mod footer;
mod head;
mod json;
mod keys;
mod layout;
mod log_header;
mod logs;
mod named_values;
mod notation;
mod opener;
mod options;
mod parser;
mod profile;
mod reader;
mod records;
mod spec;
mod totals;
mod types;
mod values;
mod workbooks;

pub use options::TableOptions;
pub use profile::check_profile;
pub use reader::TableReader;
