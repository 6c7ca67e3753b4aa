//! From bytes to tuples: unpacking, decoding, cutting and parsing.

mod ahead;
mod allowance;
mod bad_rows;
mod check;
mod compression;
mod cut;
mod decode;
mod documents;
mod extraction;
mod failures;
mod files;
mod layers;
mod litter;
mod markup;
mod pieces;
mod prose;
mod rejects;
mod rules;
mod stream;
mod survey;
pub mod table;
mod transcode;

pub use ahead::{ReadAhead, WaitingFile};
pub use bad_rows::{BadRows, OnBadRow};
pub use check::{Checker, not_text};
pub use compression::Compression;
pub use cut::{Boundary, Cutter, LineEnds};
pub use decode::Decoding;
pub use failures::read_failure;
pub use files::{FileOptions, FileReader};
pub use litter::{is_litter, is_passed_over};
pub use prose::prepare_prose;
pub use stream::ByteStream;
