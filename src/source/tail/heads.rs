//! The first bytes of files. They narrow down which files may be alike, so that among thousands
//! only a few are compared in full.

use std::io;

use foldhash::HashMap;

use super::content::LogContent;
use super::listing::{FoundFile, InodeKey, Listing, SizeAndTime};

/// A power of two, so that it ends where one of a fingerprint's beginnings does.
pub const HEAD: usize = 256;
/// Of the files with one head, how many are compared with another.
pub const MOST_COMPARED: usize = 64;

/// Each file's head is read once, and again when the file has changed.
#[derive(Default)]
pub struct Heads(HashMap<InodeKey, (SizeAndTime, Vec<u8>)>);

impl Heads {
    /// A file's head, after decompression, unless it has been renamed since it was listed.
    pub fn read(&mut self, file: &FoundFile) -> io::Result<Option<&[u8]>> {
        if self.get(file).is_none() {
            let Some(mut content) = LogContent::open(file)? else { return Ok(None) };
            self.0.insert(file.key, (file.extent, content.read_at(0, HEAD)?));
        }
        Ok(self.get(file))
    }

    /// A head that has been read.
    pub fn get(&self, file: &FoundFile) -> Option<&[u8]> {
        self.0
            .get(&file.key)
            .filter(|(extent, _)| *extent == file.extent)
            .map(|(_, head)| &head[..])
    }

    /// Lets go of all of them, once most are of files that have gone.
    pub fn trim(&mut self, listing: &Listing) {
        if self.0.len() > 2 * listing.files.len() {
            self.0.clear();
        }
    }
}
