//! Records that are written once and read back in the same order.

use std::collections::VecDeque;
use std::io::{self, Read, Write};
use std::ops::Range;

use super::budget::{Budget, Reservation};
use super::disk::DiskRange;
use super::record;
use crate::base::{Error, Result};

/// A merge holds one chunk of each of its runs.
const CHUNK: usize = if cfg!(test) { 200 } else { 64 << 10 };

/// Whole records.
enum SpoolChunk {
    Memory(Vec<u8>),
    Disk(DiskRange),
}

/// A list of records, in memory while the budget is ample and on disk from then on.
pub struct Spool {
    chunks: VecDeque<SpoolChunk>,
    last: Vec<u8>,
    memory: Reservation,
    /// The most that it keeps in memory, however ample the budget.
    room: usize,
}

impl Spool {
    /// An empty spool, whose chunks count against `budget` while they are in memory.
    pub fn new(budget: &'static Budget) -> Self {
        Self {
            chunks: VecDeque::new(),
            last: Vec::new(),
            memory: budget.reserve(),
            room: usize::MAX,
        }
    }

    pub fn with_room(self, room: usize) -> Self {
        Self { room, ..self }
    }

    /// Copies a record to the end. Filling a chunk may write to disk, which can fail.
    #[inline]
    pub fn push(&mut self, key: &[u8], payload: &[u8]) -> Result<()> {
        const LENGTHS: usize = 10;
        if self.last.len() + key.len() + payload.len() + LENGTHS > CHUNK {
            self.close_chunk()?;
            self.last.reserve(CHUNK);
        }
        record::put(&mut self.last, key);
        record::put(&mut self.last, payload);
        Ok(())
    }

    /// Puts the latest records under the budget too. Call it before a spool is set aside.
    pub fn close_chunk(&mut self) -> Result<()> {
        let mut bytes = std::mem::take(&mut self.last);
        if bytes.is_empty() {
            return Ok(());
        }
        let has_room = self.memory.bytes() < self.room && self.memory.budget().is_ample();
        self.chunks.push_back(if has_room {
            bytes.shrink_to_fit();
            self.memory.set(self.memory.bytes() + bytes.len());
            SpoolChunk::Memory(bytes)
        } else {
            SpoolChunk::Disk(DiskRange::write(&bytes)?)
        });
        Ok(())
    }

    fn pop_chunk(&mut self) -> Result<Option<Vec<u8>>> {
        Ok(match self.chunks.pop_front() {
            Some(SpoolChunk::Memory(bytes)) => {
                self.memory.set(self.memory.bytes() - bytes.len());
                Some(bytes)
            }
            Some(SpoolChunk::Disk(extent)) => Some(extent.read()?),
            None => Some(std::mem::take(&mut self.last)).filter(|last| !last.is_empty()),
        })
    }

    /// Reads the records back. Their room is freed as they are passed.
    pub fn into_records(mut self) -> Records {
        Records::new(move || self.pop_chunk())
    }

    /// Writes the records for [`Records::from_reader`] in another process.
    pub fn write_to(mut self, out: &mut impl Write) -> io::Result<()> {
        while let Some(chunk) =
            self.pop_chunk().map_err(|error| io::Error::other(error.to_string()))?
        {
            out.write_all(&(chunk.len() as u64).to_le_bytes())?;
            out.write_all(&chunk)?;
        }
        out.write_all(&0u64.to_le_bytes())
    }
}

/// Reads records one at a time: [`Records::advance`], then [`Records::key`] and
/// [`Records::payload`].
pub struct Records {
    next_chunk: Box<dyn FnMut() -> Result<Option<Vec<u8>>> + Send>,
    chunk: Vec<u8>,
    key: Range<usize>,
    payload: Range<usize>,
}

impl Records {
    fn new(next_chunk: impl FnMut() -> Result<Option<Vec<u8>>> + Send + 'static) -> Self {
        Self { next_chunk: Box::new(next_chunk), chunk: Vec::new(), key: 0..0, payload: 0..0 }
    }

    /// Reads what [`Spool::write_to`] wrote. It is an error for that to be cut short.
    pub fn from_reader(mut reader: impl Read + Send + 'static) -> Self {
        let mut read = move || {
            let mut length = [0; 8];
            reader.read_exact(&mut length)?;
            let mut chunk = vec![0; u64::from_le_bytes(length) as usize];
            reader.read_exact(&mut chunk)?;
            io::Result::Ok(Some(chunk).filter(|chunk| !chunk.is_empty()))
        };
        Self::new(move || {
            read().map_err(|error| Error::stopped(format!("cannot read shuffled rows: {error}")))
        })
    }

    /// Moves to the next record, and says whether there is one.
    #[inline]
    pub fn advance(&mut self) -> Result<bool> {
        if self.payload.end == self.chunk.len() {
            let Some(chunk) = (self.next_chunk)()? else { return Ok(false) };
            (self.chunk, self.payload) = (chunk, 0..0);
        }
        let mut rest = &self.chunk[self.payload.end..];
        let mut take = || {
            let length = record::take(&mut rest)?.len();
            let end = self.chunk.len() - rest.len();
            Some(end - length..end)
        };
        let ranges = take().zip(take());
        (self.key, self.payload) =
            ranges.ok_or_else(|| Error::stopped("a temporary file is damaged"))?;
        Ok(true)
    }

    /// The key of the record that [`Records::advance`] last reached.
    #[inline]
    pub fn key(&self) -> &[u8] {
        &self.chunk[self.key.clone()]
    }

    /// The payload of the record that [`Records::advance`] last reached.
    #[inline]
    pub fn payload(&self) -> &[u8] {
        &self.chunk[self.payload.clone()]
    }
}
