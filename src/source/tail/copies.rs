//! Whether a file that has no id yet is a copy, perhaps half written, of one that is still there.
//!
//! Such a file must wait: read as a log of its own, it would repeat every line. Content alone
//! cannot tell it from a second log that begins alike, so its name and its age decide.

use std::collections::hash_map::{Entry, HashMap};
use std::io;
use std::time::Duration;

use super::content::{CHUNK, LogContent};
use super::listing::{FileKey, FoundFile, Listing};

/// A file under a name of its own is no copy once it has been quiet this long, or is this old.
const QUIET: Duration = Duration::from_secs(2);
const OLD: Duration = Duration::from_secs(60);
const HEAD: usize = 256;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Originality {
    Original,
    /// It will be taken for an original in a few seconds, unless the other file goes.
    TooNewToTell,
    /// It is named after the other file, and waits for as long as they are alike.
    Copy,
}

/// Compares the files of one listing, and reads each one's first bytes only once.
pub struct CopyFinder<'a> {
    listing: &'a Listing,
    heads: HashMap<FileKey, Vec<u8>>,
    /// Whether a file may be [`Originality::TooNewToTell`].
    is_patient: bool,
}

impl<'a> CopyFinder<'a> {
    pub fn new(listing: &'a Listing, is_patient: bool) -> Self {
        Self { listing, heads: HashMap::new(), is_patient }
    }

    /// A file's originality, unless it or another has been renamed since the listing.
    pub fn originality(&mut self, file: &FoundFile) -> io::Result<Option<Originality>> {
        let Some(head) = self.head(file)?.map(<[u8]>::to_vec) else { return Ok(None) };
        let is_new = self.is_patient && file.quiet_for() < QUIET && file.age() < Some(OLD);
        // So few bytes may be half of a compressed file's mark.
        let is_stub = file.extent.size < 8 && !head.contains(&b'\n');
        let mut originality =
            if is_new && is_stub { Originality::TooNewToTell } else { Originality::Original };
        for other in &self.listing.files {
            // A copy is written after its original was made, or else is given its time.
            let may_be_source = other.key != file.key
                && !other.is_named_after(file)
                && file.extent.modified >= other.key.born.min(other.extent.modified);
            let if_alike = match file.is_named_after(other) {
                true if may_be_source => Originality::Copy,
                false if may_be_source && is_new => Originality::TooNewToTell,
                _ => continue,
            };
            let is_alike = match self.head(other) {
                Ok(None) => None,
                Ok(Some(theirs)) if if_alike > originality && theirs.starts_with(&head) => {
                    is_prefix(file, other)?
                }
                // A file that cannot be read is reported in its own turn.
                Ok(Some(_)) | Err(_) => Some(false),
            };
            match is_alike {
                None => return Ok(None),
                Some(true) => originality = if_alike,
                Some(false) => {}
            }
        }
        Ok(Some(originality))
    }

    fn head(&mut self, file: &FoundFile) -> io::Result<Option<&[u8]>> {
        if let Entry::Vacant(unread) = self.heads.entry(file.key) {
            let Some(mut content) = LogContent::open(file)? else { return Ok(None) };
            unread.insert(content.read_at(0, HEAD)?);
        }
        Ok(self.heads.get(&file.key).map(Vec::as_slice))
    }
}

fn is_prefix(file: &FoundFile, other: &FoundFile) -> io::Result<Option<bool>> {
    let Some((mut own, mut theirs)) = LogContent::open(file)?.zip(LogContent::open(other)?) else {
        return Ok(None);
    };
    let mut at = 0;
    loop {
        let chunk = own.read_at(at, CHUNK)?;
        if chunk.is_empty() {
            // An empty archive is a copy of nothing, unless there is more to come.
            return Ok(Some(at > 0 || own.damage().is_some()));
        }
        if theirs.read_at(at, chunk.len())? != chunk {
            return Ok(Some(false));
        }
        at += chunk.len() as u64;
    }
}
