//! What counts as a number, and exact arithmetic on those that do.

mod complaint;
mod decimal;
mod money;
mod plain;
mod quotient;
mod syntax;

pub use complaint::complaint;
pub use decimal::Decimal;
pub use money::Money;
pub use plain::{MOST_PLACES, read_plain};
pub use syntax::{in_ascii, is_integer, is_number};
