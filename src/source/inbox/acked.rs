//! The files of a total that has been acked, which must all be finished even after a kill.
//!
//! Their stamps are saved before the first one moves. So the next run replays either all of them or
//! none, and a report with those files is either replaced or complete.

use std::collections::HashSet;
use std::io;

use super::readiness::FileStamp;
use crate::sys::dir::Dir;

const ACKED: &str = "acked";
const LONGEST: u64 = 256 << 20;

/// The list in one watcher's folder.
#[derive(Default)]
pub struct AckedFiles(HashSet<String>);

impl AckedFiles {
    pub fn has(&self, stamp: FileStamp) -> bool {
        self.0.contains(&stamp.to_string())
    }

    /// Adds the list of the watcher `dead` to that of `own`.
    pub fn inherit(&mut self, dead: &Dir, own: &Dir) -> io::Result<()> {
        let Ok(list) = dead.read(ACKED, LONGEST) else { return Ok(()) };
        self.add(String::from_utf8_lossy(&list).lines().map(String::from), own)
    }

    pub fn add(&mut self, stamps: impl Iterator<Item = String>, own: &Dir) -> io::Result<()> {
        self.0.extend(stamps);
        let list = String::from_iter(self.0.iter().flat_map(|stamp| [stamp, "\n"]));
        own.replace(ACKED, list.as_bytes(), true)?;
        own.sync()
    }

    /// For when they have all moved. One that is moved back is then new input.
    pub fn clear(&mut self, own: &Dir) {
        if !std::mem::take(&mut self.0).is_empty() {
            let _ = own.remove_file(ACKED);
        }
    }
}
