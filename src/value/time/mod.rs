//! What counts as a time, for `--time` and for expressions alike.
//!
//! A time that has no offset is in the zone that the caller gives. The machine's own zone is never
//! used, so a file gives the same result everywhere.

mod epoch;
mod format;
mod order;
mod written;

pub use format::{TimeFormat, duration, is_date_or_seconds};
pub use order::{by_the_clock, make_instant, write_dateless};
pub use written::{DateOrder, Precision, WrittenTime, begins_as_iso, is_iso_prefix};
