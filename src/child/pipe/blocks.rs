//! A child's whole input or output, kept within `--memory`.

use std::fs::File;
use std::io::{Read, Seek, Write};

use crate::base::Result;
use crate::spill::{Budget, Spool, disk_error, temporary_file};
use crate::tuple::Unit;

/// Blocks of bytes, which are written once and read once.
pub struct Blocks {
    store: BlockStore,
    /// Past this many bytes they get a file of their own, which a child can read as it is.
    room: usize,
    /// The lines or rows in them, for `--stats`.
    pub tuples: u64,
}

enum BlockStore {
    Spool(Spool),
    /// With the length of each block.
    File(File, Vec<usize>),
}

impl Blocks {
    pub fn for_unit(unit: &Unit) -> Self {
        // All the members of an archive wait together, and there are too few descriptors for that.
        let room = if unit.is_member() { usize::MAX } else { 1 << 20 };
        Self { store: BlockStore::Spool(Spool::new(Budget::process())), room, tuples: 0 }
    }

    pub fn push(&mut self, bytes: &[u8]) -> Result<()> {
        self.room = self.room.saturating_sub(bytes.len());
        if self.room == 0 {
            self.move_to_file()?;
        }
        match &mut self.store {
            _ if bytes.is_empty() => Ok(()),
            BlockStore::Spool(spool) => spool.push(&[], bytes).and_then(|()| spool.close_chunk()),
            BlockStore::File(file, lengths) => {
                lengths.push(bytes.len());
                file.write_all(bytes).map_err(disk_error)
            }
        }
    }

    fn move_to_file(&mut self) -> Result<()> {
        if let BlockStore::Spool(_) = self.store {
            let file = BlockStore::File(temporary_file()?, Vec::new());
            let store = std::mem::replace(&mut self.store, file);
            Self { store, ..*self }.try_for_each(|bytes| self.push(&bytes))?;
        }
        Ok(())
    }

    /// All the bytes, in a file. Unlike a pipe, it does not end early if tuplekit is killed.
    pub fn into_file(self) -> Result<File> {
        let mut file = match self.store {
            BlockStore::File(file, _) => file,
            BlockStore::Spool(_) => {
                let mut file = temporary_file()?;
                self.try_for_each(|bytes| file.write_all(&bytes).map_err(disk_error))?;
                file
            }
        };
        file.rewind().map_err(disk_error)?;
        Ok(file)
    }

    pub fn try_for_each(self, mut take: impl FnMut(Vec<u8>) -> Result<()>) -> Result<()> {
        match self.store {
            BlockStore::Spool(spool) => {
                let mut records = spool.into_records();
                while records.advance()? {
                    take(records.payload().to_vec())?;
                }
            }
            BlockStore::File(mut file, lengths) => {
                file.rewind().map_err(disk_error)?;
                for length in lengths {
                    let mut bytes = vec![0; length];
                    file.read_exact(&mut bytes).map_err(disk_error)?;
                    take(bytes)?;
                }
            }
        }
        Ok(())
    }
}
