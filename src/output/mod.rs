//! Results as people and other programs read them: the formats, standard output and reports.

mod align;
mod encode;
mod format;
mod grid;
pub mod guard;
mod printer;
mod reports;
mod stdout;

pub use align::Aligner;
pub use encode::{Encode, Encoder};
pub use format::{Format, Style, write_json_value};
pub use printer::Printer;
pub use reports::Reports;
pub use stdout::{Plain, Stdout};
