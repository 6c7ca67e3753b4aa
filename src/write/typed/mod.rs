//! The formats whose values have types: Excel's and Parquet.
//!
//! A column's type depends on all its values, so rows wait in a spool until the last has come. No
//! type is chosen that would change a value: what does not fit one stays text.

mod columns;
#[cfg(feature = "parquet")]
mod parquet;
mod table;
mod xlsx;

use std::io::Write;

use super::{Format, Style};
use crate::base::{Cause, Result};
pub use table::TypedTable;

/// Writes the whole document.
pub fn write(table: TypedTable, style: &Style, out: impl Write + Send) -> Result<()> {
    match style.format {
        #[cfg(feature = "parquet")]
        Format::Parquet => parquet::write(table, out),
        _ => xlsx::write(table, style.header, out),
    }
}

/// Refuses rows that the format has no room for, as soon as they come.
pub fn check_room(table: &TypedTable, style: &Style) -> Result<(), Cause> {
    if style.format == Format::Xlsx { xlsx::check_room(table, style.header) } else { Ok(()) }
}
