//! A file's bytes by their offset after decompression.

use std::fs::File;
use std::io::{self, Read};

use rustix::buffer::spare_capacity;
use rustix::io::{pread, retry_on_intr};

use super::listing::FoundFile;
use crate::read::{ByteStream, Compression};

/// The bytes that are compared or passed over at a time.
pub const CHUNK: usize = 64 << 10;

pub struct LogContent {
    pub file: File,
    decoded: Option<Decoded>,
}

struct Decoded {
    decoder: Box<dyn Read>,
    /// The bytes from `start` on that have been decoded, and may be asked for again.
    kept: Vec<u8>,
    start: u64,
    /// Why decoding ended early.
    damage: Option<io::Error>,
}

impl LogContent {
    /// Opens the file, unless its name has passed to another since it was listed.
    pub fn open(found: &FoundFile) -> io::Result<Option<Self>> {
        found.open()?.map(|file| Self::of(file, found.extent.size)).transpose()
    }

    /// The content of a file that is open, and has not been read.
    pub fn of(file: File, size: u64) -> io::Result<Self> {
        let failure = |cause: crate::base::Cause| io::Error::other(cause.message);
        let stream = ByteStream::new(file.try_clone()?, Some(size)).map_err(failure)?;
        let decoder = Compression::of(stream.head()).map(|format| format.decoder(stream));
        let decoder = decoder.transpose().map_err(failure)?;
        let decoded =
            decoder.map(|decoder| Decoded { decoder, kept: Vec::new(), start: 0, damage: None });
        Ok(Self { file, decoded })
    }

    pub fn is_compressed(&self) -> bool {
        self.decoded.is_some()
    }

    /// Why a compressed file gave out before its proper end, once it has.
    pub fn damage(&self) -> Option<&io::Error> {
        self.decoded.as_ref()?.damage.as_ref()
    }

    /// The `length` bytes from `start`, or as many as there are. In a compressed file, `start`
    /// must never go back.
    pub fn read_at(&mut self, start: u64, length: usize) -> io::Result<Vec<u8>> {
        if let Some(decoded) = &mut self.decoded {
            return Ok(decoded.read_at(start, length));
        }
        let mut bytes = Vec::with_capacity(length);
        while bytes.len() < length {
            let at = start + bytes.len() as u64;
            if retry_on_intr(|| pread(&self.file, spare_capacity(&mut bytes), at))? == 0 {
                break;
            }
        }
        bytes.truncate(length);
        Ok(bytes)
    }
}

impl Decoded {
    fn read_at(&mut self, start: u64, length: usize) -> Vec<u8> {
        while self.start < start {
            self.fill(CHUNK);
            let passed = (start - self.start).min(self.kept.len() as u64);
            if passed == 0 {
                return Vec::new();
            }
            self.kept.drain(..passed as usize);
            self.start += passed;
        }
        self.fill(length);
        self.kept[..length.min(self.kept.len())].to_vec()
    }

    fn fill(&mut self, length: usize) {
        if self.damage.is_none() {
            let missing = length.saturating_sub(self.kept.len());
            self.kept.reserve(missing);
            self.damage =
                self.decoder.by_ref().take(missing as u64).read_to_end(&mut self.kept).err();
        }
    }
}
