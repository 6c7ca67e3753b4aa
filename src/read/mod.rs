//! From bytes to text: unpacking, decoding and cutting.

mod ahead;
mod allowance;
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
mod profiles;
mod prose;
mod rules;
mod stream;
mod transcode;

pub use ahead::{ReadAhead, WaitingFile};
pub use compression::Compression;
pub use cut::{Boundary, Cutter, LineEnds, Uncut};
pub use decode::Decoding;
pub use failures::read_failure;
pub use files::{FileOptions, FileReader};
pub use litter::{is_litter, is_passed_over};
pub use profiles::overridden;
pub use prose::{cut_prose, prepare_prose};
pub use stream::ByteStream;
