//! What counts as a number, and exact arithmetic on those that do.
//!
//! [`Decimal::parse`] has the grammar of plain numbers, and [`read_plain`] is its fast path.
//! [`WrittenNumber`] brings every other spelling into that grammar.

mod complaint;
mod decimal;
mod money;
mod plain;
mod quotient;
mod syntax;
mod written;

pub use complaint::complaint;
pub use decimal::{Decimal, Rounding};
pub use money::{Currency, Money};
pub use plain::{MOST_PLACES, read_plain};
pub use syntax::{in_ascii, is_integer, is_number};
pub use written::{Amount, DecimalMark, WrittenNumber, is_missing};
