//! The file, as several threads read it at once, and what the library's errors mean for it.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::os::unix::fs::FileExt;
use std::sync::Arc;

use bytes::Bytes;
use parquet::errors::ParquetError;
use parquet::file::metadata::{ParquetMetaData, ParquetMetaDataReader};
use parquet::file::reader::{ChunkReader, Length};

use crate::base::{Fault, catch_panic};
use crate::read::documents::failures::damaged;
use crate::read::read_failure;

/// Enough for a page's header, so that little of the page itself is read twice.
const HEADER_BUFFER: usize = 512;

/// Reads at offsets. The library's own reader for a `File` seeks, so threads cannot share it.
pub struct StoredFile {
    file: Arc<File>,
    size: u64,
}

impl StoredFile {
    /// The file and its footer.
    pub fn open(file: File) -> Result<(Arc<Self>, ParquetMetaData), Fault> {
        let size = file.metadata().map_err(|error| read_failure(&error))?.len();
        let stored = Self { file: Arc::new(file), size };
        let end = stored.get_bytes(size.saturating_sub(4), 4).map_err(failure)?;
        if end != b"PAR1"[..] {
            return Err(damaged("it is a Parquet file whose end is missing"));
        }
        let footer = catch_panic(|| ParquetMetaDataReader::new().parse_and_finish(&stored))
            .map_err(|_| damaged("its footer cannot be decoded"))?;
        Ok((Arc::new(stored), footer.map_err(failure)?))
    }
}

impl Length for StoredFile {
    fn len(&self) -> u64 {
        self.size
    }
}

impl ChunkReader for StoredFile {
    type T = BufReader<ReadAt>;

    fn get_read(&self, offset: u64) -> Result<Self::T, ParquetError> {
        Ok(BufReader::with_capacity(HEADER_BUFFER, ReadAt { file: self.file.clone(), offset }))
    }

    fn get_bytes(&self, offset: u64, length: usize) -> Result<Bytes, ParquetError> {
        if offset.saturating_add(length as u64) > self.size {
            return Err(ParquetError::EOF("a part lies beyond the end of the file".into()));
        }
        let mut bytes = vec![0; length];
        self.file.read_exact_at(&mut bytes, offset)?;
        Ok(bytes.into())
    }
}

pub struct ReadAt {
    file: Arc<File>,
    offset: u64,
}

impl Read for ReadAt {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.file.read_at(buffer, self.offset).inspect(|&count| self.offset += count as u64)
    }
}

/// The system's errors may pass. Any other shows damage.
pub fn failure(error: ParquetError) -> Fault {
    match error {
        ParquetError::External(cause) => match cause.downcast_ref::<io::Error>() {
            Some(error) if error.raw_os_error().is_some() => read_failure(error).into(),
            _ => damaged(cause),
        },
        ParquetError::General(problem) | ParquetError::EOF(problem) => damaged(problem),
        other => damaged(other),
    }
}
