//! Whether a file that has no id yet is a copy, perhaps half written, of one that is still there.
//!
//! Such a file must wait: read as a log of its own, it would repeat every line. Content alone
//! cannot tell it from a second log that begins alike, so its name and its age decide.

use std::io;
use std::time::Duration;

use foldhash::HashMap;

use super::content::{CHUNK, LogContent};
use super::heads::{Heads, MOST_COMPARED};
use super::listing::{FoundFile, Listing};

/// A file under a name of its own is no copy once it has been quiet this long, or is this old.
const QUIET: Duration = Duration::from_secs(2);
const OLD: Duration = Duration::from_secs(60);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Originality {
    Original,
    /// It will be taken for an original in a few seconds, unless the other file goes.
    TooNewToTell,
    /// It is named after the other file, and waits for as long as they are alike.
    Copy,
}

/// Compares the files of one listing.
pub struct CopyFinder<'a> {
    listing: &'a Listing,
    heads: &'a mut Heads,
    /// Each list is in path order.
    by_name: HashMap<&'a [u8], Vec<&'a FoundFile>>,
    /// All files in the order of their heads, once that is needed.
    by_head: Option<Vec<&'a FoundFile>>,
    /// Whether a file may be [`Originality::TooNewToTell`].
    is_patient: bool,
}

impl<'a> CopyFinder<'a> {
    pub fn new(listing: &'a Listing, heads: &'a mut Heads, is_patient: bool) -> Self {
        let mut by_name = HashMap::<_, Vec<_>>::default();
        listing.files.iter().for_each(|file| by_name.entry(file.name()).or_default().push(file));
        Self { listing, heads, by_name, by_head: None, is_patient }
    }

    /// Whether a file has the name of a rotation of another.
    pub fn is_rotation(&self, file: &FoundFile) -> bool {
        file.name_stems().any(|stem| self.by_name.contains_key(stem))
    }

    /// The files that it is named after. Of very many, those whose paths are nearest to its own.
    fn namesakes(&self, file: &FoundFile) -> Vec<&'a FoundFile> {
        let nearest = |all: &Vec<&'a FoundFile>| {
            let own = all.partition_point(|other| other.path.as_os_str() < file.path.as_os_str());
            let first = own.saturating_sub(MOST_COMPARED / 2);
            all[first..all.len().min(first + MOST_COMPARED)].to_vec()
        };
        file.name_stems().filter_map(|stem| self.by_name.get(stem)).flat_map(nearest).collect()
    }

    /// Some of the files that begin with `head`, unless one has been renamed since the listing.
    fn beginning_with(&mut self, head: &[u8]) -> Option<Vec<&'a FoundFile>> {
        if self.by_head.is_none() {
            let mut files = Vec::from_iter(&self.listing.files);
            // A file that cannot be read is reported in its own turn.
            files.iter().try_for_each(|file| self.heads.read(file).transpose().map(drop))?;
            files.sort_by_key(|file| self.heads.get(file));
            self.by_head = Some(files);
        }
        let files = self.by_head.as_ref()?;
        let later = &files[files.partition_point(|file| self.heads.get(file) < Some(head))..];
        let is_alike =
            |file: &&FoundFile| self.heads.get(file).is_some_and(|own| own.starts_with(head));
        Some(later.iter().copied().take(MOST_COMPARED).take_while(is_alike).collect())
    }

    /// A file's originality, unless it or another has been renamed since the listing.
    pub fn originality(&mut self, file: &FoundFile) -> io::Result<Option<Originality>> {
        let Some(head) = self.heads.read(file)?.map(<[u8]>::to_vec) else { return Ok(None) };
        let is_new = self.is_patient && file.quiet_for() < QUIET && file.age() < Some(OLD);
        // So few bytes may be half of a compressed file's mark.
        let is_stub = file.extent.size < 8 && !head.contains(&b'\n');
        let mut originality =
            if is_new && is_stub { Originality::TooNewToTell } else { Originality::Original };
        let mut others = self.namesakes(file);
        if is_new {
            let Some(alike) = self.beginning_with(&head) else { return Ok(None) };
            others.extend(alike);
        }
        for other in others {
            // A copy is written after its original was made, or else is given its time.
            let may_be_source = other.key != file.key
                && !other.is_named_after(file)
                && file.extent.modified >= other.key.born.min(other.extent.modified);
            let if_alike = match file.is_named_after(other) {
                true if may_be_source => Originality::Copy,
                false if may_be_source && is_new => Originality::TooNewToTell,
                _ => continue,
            };
            let is_alike = match self.heads.read(other) {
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
