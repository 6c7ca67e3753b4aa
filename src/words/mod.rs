//! What a word is.
//!
//! ```text
//! text ─▶ a dictionary's terms ─▶ cut the rest ─▶ lower case ─▶ drop, then stem ─▶ runs of N
//! ```
//!
//! Words are spans of the text that they were found in. Only one that has to be rewritten is
//! copied, to the end of that text. A step that no option asks for costs nothing, and loads nothing.

mod case;
mod chinese;
mod common;
mod definition;
mod han;
mod language;
mod lists;
mod memo;
mod office;
mod rules;
mod separators;
mod sieve;
mod spelling;
mod splitter;
mod terms;
mod unicode;

pub use language::Language;
pub use lists::entries as list_entries;
pub use office::OfficeCount;
pub use rules::Rules;
pub use separators::Separators;
pub use splitter::Splitter;
