//! Where units come from. A source lets go of a unit only on its ack.

mod checksum;
pub mod inbox;
mod own_output;
mod paths;
mod records;
pub mod retries;
mod stdin;
pub mod tail;
mod temporary_names;

pub use own_output::{OutputKind, OwnOutput};
pub use paths::{InputFile, PathChoice, Paths};
pub use records::RecordOptions;
pub use stdin::StandardInput;
