//! The types that everything shares: fields, batches, units and errors.

mod batch;
mod error;
mod fields;
mod glob;
mod name_list;
pub mod number;
mod panic;
pub mod quantity;
mod rows;
mod shape;
mod shown;
pub mod time;
mod unit;
mod wanted;

pub use batch::{Batch, Text};
pub use error::{BadRow, Cause, Error, Fault, OrStop, Remedy, Result};
pub use fields::{Field, Fields, Kind, Picker};
pub use glob::NameGlob;
pub use name_list::{FieldList, NameList, field_list, name_list};
pub use panic::catch_panic;
pub use rows::{Hop, Rows, RowsBuilder, Span};
pub use shape::{Content, Flow, ResultMode, Shape, Units, Watched};
pub use shown::{Shown, excerpt, plural};
pub use unit::{AckId, Answer, Identity, Label, Receipt, Unit, Verdict, dropped_receipts};
pub use wanted::Wanted;

/// The field that text has.
pub const LINE: &str = "line";
/// The field that `split` makes.
pub const WORD: &str = "word";
/// The column that names a result's scope.
pub const FILE: &str = "file";
/// The column that holds a count.
pub const COUNT: &str = "count";
/// The name of a total, and so of its report.
pub const TOTAL: &str = "total";
