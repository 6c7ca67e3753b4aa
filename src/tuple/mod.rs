//! The types that everything shares: fields, batches, units and errors.

mod batch;
mod error;
mod fields;
mod glob;
mod label;
mod log;
mod name_list;
mod names;
pub mod number;
mod panic;
pub mod quantity;
mod rows;
mod shape;
mod shown;
pub mod time;
mod unit;
mod wanted;
mod word_rules;

pub use batch::{Batch, Text};
pub use error::{BadRow, Cause, Error, Fault, OrStop, Remedy, Result};
pub use fields::{Field, Fields, Kind, Picker};
pub use glob::NameGlob;
pub use label::{Identity, Label};
pub use log::Lineage;
pub use name_list::{FieldList, NameList, field_list, name_list};
pub use names::{COUNT, FILE, LINE, TOTAL, WINDOW, WORD};
pub use panic::catch_panic;
pub use rows::{Hop, Rows, RowsBuilder, Span};
pub use shape::{Content, Flow, ResultMode, Shape, Units, Watched};
pub use shown::{Shown, excerpt, plural};
pub use unit::{AckId, Answer, Receipt, Unit, Verdict, dropped_receipts};
pub use wanted::Wanted;
pub use word_rules::WordRules;
