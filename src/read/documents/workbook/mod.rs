//! Workbooks, as their CSV export would have them: stored values, with tabs between them.

mod ods;
mod sheets;
mod values;
mod xls;
mod xlsx;
mod xlsx_tables;

pub use ods::Ods;
pub use xls::{check_xls, read_xls};
pub use xlsx::Xlsx;
