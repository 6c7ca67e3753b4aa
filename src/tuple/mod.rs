//! What moves between stages: fields, rows, batches, units and their receipts.

mod batch;
mod facts;
mod fields;
mod file_record;
mod label;
mod lineage;
mod name_list;
mod names;
mod per_unit;
mod provenance;
mod rows;
mod shape;
mod unit;
mod wanted;

pub use batch::{Batch, Markup, Text, TextForm};
pub use facts::{Facts, Profile, SheetPlace, SumFormulas};
pub use fields::{Field, Fields, Kind, Picker};
pub use file_record::{ChecksumRequest, Counting, FileRecord, LedgerNeeds};
pub use label::{Identity, Label};
pub use lineage::Lineage;
pub use name_list::{FieldList, NameList, field_list, name_list};
pub use names::{COUNT, FILE, LINE, MEASURES, TOTAL, WINDOW, WORD, is_sum};
pub use per_unit::PerUnit;
pub use provenance::{FileKey, Provenance};
pub use rows::{Hop, Rows, RowsBuilder, Span};
pub use shape::{Content, Flow, ResultFacts, ResultMode, Shape, SourceFacts, Units, Watched};
pub use unit::{AckId, Answer, Receipt, Unit, Verdict, dropped_receipts};
pub use wanted::Wanted;
