//! What counts as a number, and exact arithmetic on those that do.
//!
//! [`Decimal::parse`] has the grammar of plain numbers, and [`PlainReader`] is its fast path.
//! [`WrittenNumber`] brings every other spelling into that grammar.

mod complaint;
mod decimal;
mod money;
pub mod packed;
mod plain;
mod quotient;
mod syntax;
mod written;

pub use complaint::complaint;
pub use decimal::{Decimal, Rounding};
pub use money::{Currency, Money};
pub use plain::{PlainReader, read_grouped, write_plain};
pub use syntax::{MOST_PLACES, in_ascii, is_integer, is_number};
pub use written::{Amount, DecimalMark, WrittenNumber, is_error, is_missing};
