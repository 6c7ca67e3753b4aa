//! Checksums of all that has been read of a log, by which it is known in another file.

use std::io;

use crc32fast::Hasher;
use serde::{Deserialize, Serialize};

use super::content::{CHUNK, LogContent};

/// The last bytes read. They are checked at each read, to notice a file that has been truncated
/// and has grown again.
pub const ENDING: u64 = 1024;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Fingerprint {
    pub length: u64,
    /// The CRC-32 of all those bytes, of their last [`ENDING`], and of their first 1, 2, 4 and so on.
    whole: u32,
    ending: u32,
    beginnings: Vec<u32>,
}

/// How a file's content stands to a fingerprint.
pub enum Likeness {
    /// It begins with all that was read.
    Whole,
    /// It ends sooner, and agrees in at least its first half.
    Shorter(Fingerprint),
    /// It agrees as far as it can be decompressed, which is not far enough to tell.
    Unfinished,
    Different,
}

impl Fingerprint {
    /// Adds what is new in `bytes`, which lie at `start`. They must begin [`ENDING`] bytes before
    /// the new ones, or where the log does.
    pub fn extend(&mut self, start: u64, bytes: &[u8]) {
        let mut new = bytes.get((self.length - start) as usize..).unwrap_or_default();
        if !new.is_empty() {
            self.ending = crc32fast::hash(&bytes[bytes.len().saturating_sub(ENDING as usize)..]);
        }
        while !new.is_empty() {
            let mark = (self.length + 1).next_power_of_two();
            let (piece, rest) = new.split_at((mark - self.length).min(new.len() as u64) as usize);
            let mut hasher = Hasher::new_with_initial(self.whole);
            hasher.update(piece);
            (self.whole, self.length, new) =
                (hasher.finalize(), self.length + piece.len() as u64, rest);
            self.beginnings.extend((self.length == mark).then_some(self.whole));
        }
    }

    /// Reads on by up to `most` bytes, and says whether there were any.
    pub fn read_on(&mut self, content: &mut LogContent, most: u64) -> io::Result<bool> {
        let (before, start) = (self.length, self.length.saturating_sub(ENDING));
        self.extend(start, &content.read_at(start, (before - start + most) as usize)?);
        Ok(self.length > before)
    }

    /// Whether a plain file still has the last bytes that were read, in their place.
    pub fn ends_alike(&self, content: &mut LogContent) -> io::Result<bool> {
        let start = self.length.saturating_sub(ENDING);
        let bytes = content.read_at(start, (self.length - start) as usize)?;
        Ok(start + bytes.len() as u64 == self.length && crc32fast::hash(&bytes) == self.ending)
    }

    /// The checksums of its first 1, 2, 4 bytes and so on.
    pub fn beginnings(&self) -> &[u32] {
        &self.beginnings
    }

    pub fn is_same(&self, other: &Self) -> bool {
        (self.length, self.whole) == (other.length, other.whole)
    }

    pub fn compare(&self, content: &mut LogContent) -> io::Result<Likeness> {
        let mut other = Self::default();
        while other.read_on(content, (self.length - other.length).min(CHUNK as u64))? {
            if !self.beginnings.starts_with(&other.beginnings) {
                return Ok(Likeness::Different);
            }
        }
        Ok(if other.length == self.length {
            if self.is_same(&other) { Likeness::Whole } else { Likeness::Different }
        } else if content.damage().is_some() {
            Likeness::Unfinished
        } else if other.length == 0 {
            Likeness::Different
        } else {
            Likeness::Shorter(other)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::seeded(64))]

        #[test]
        fn it_does_not_depend_on_how_the_bytes_were_read(
            bytes in prop::collection::vec(any::<u8>(), 1..5000),
            step in 1..3000usize,
        ) {
            let mut print = Fingerprint::default();
            while (print.length as usize) < bytes.len() {
                let start = print.length.saturating_sub(ENDING);
                let end = bytes.len().min(print.length as usize + step);
                print.extend(start, &bytes[start as usize..end]);
            }
            let marks = (0..=bytes.len().ilog2()).map(|power| crc32fast::hash(&bytes[..1 << power]));
            prop_assert_eq!(print.beginnings, Vec::from_iter(marks));
            prop_assert_eq!(print.whole, crc32fast::hash(&bytes));
            prop_assert_eq!(print.ending, crc32fast::hash(&bytes[bytes.len().saturating_sub(1024)..]));
        }
    }
}
