//! Workbooks, as their CSV export would have them: stored values, with tabs between them.

mod formulas;
mod html;
mod ods;
mod sheets;
mod values;
mod xls;
mod xlsx;
mod xlsx_tables;

pub use html::{is_html_sheet, read_html_sheet};
pub use ods::Ods;
#[cfg(feature = "parquet")]
pub use sheets::may_be_grouped;
pub use xls::{XlsFormats, read_xls};
pub use xlsx::Xlsx;
