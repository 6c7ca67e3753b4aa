//! How a source describes a file to a ledger.

use std::fs::{File, Metadata};
use std::os::unix::fs::{FileExt, MetadataExt};
use std::time::{Duration, SystemTime};

use crate::sys::files;
use crate::topology::Run;
use crate::tuple::FileRecord;

/// How coarse the times of a file system may be: one that has fractions of seconds, and any other.
const FINE_TICK: Duration = Duration::from_millis(20);
const COARSE_TICK: Duration = Duration::from_secs(2);

/// Describes an open file, whose position stays where it is. `about` must be from before any of it
/// was read.
pub fn describe(file: Option<&File>, about: &Metadata, run: &Run) -> FileRecord {
    // A file that was written in this very tick could be written again, and keep all its times.
    let tick = if about.ctime_nsec() == 0 { COARSE_TICK } else { FINE_TICK };
    let is_settled = files::changed(about) + tick < SystemTime::now();
    FileRecord {
        taken: FileRecord::now(),
        bytes: about.len(),
        version: is_settled.then(|| files::version(about)),
        checksum: file.and_then(|file| checksum(file, about.len(), run)),
        ..FileRecord::default()
    }
}

/// It gives up as soon as nobody wants it. A file that cannot be read will fail by itself.
fn checksum(file: &File, size: u64, run: &Run) -> Option<String> {
    let (mut hasher, mut buffer) = (blake3::Hasher::new(), Vec::new());
    while run.ledger.wants_checksums() {
        buffer.resize(size.clamp(1, 256 << 10) as usize, 0);
        let count = file.read_at(&mut buffer, hasher.count()).ok()?;
        if hasher.update(&buffer[..count]).count() >= size || count == 0 {
            return Some(hasher.finalize().to_string());
        }
    }
    None
}
