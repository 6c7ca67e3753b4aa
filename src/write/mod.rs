//! Rows into bytes: the formats in which people and other programs read results.

mod align;
mod append;
mod encode;
mod figures;
mod fit;
mod format;
mod grid;
pub mod guard;
mod html;
mod printer;
mod stdout;
mod typed;

pub use align::Aligner;
pub use append::{AppendTurn, Appender};
pub use encode::{Encode, Encoder};
pub use format::{Format, Style, write_json_value};
pub use html::PageContext;
pub use printer::Printer;
pub use stdout::Stdout;
