//! Temporary files. They have no name, so they are private and cannot outlive the process.

use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, Weak};

use rustix::fs::{FallocateFlags, fallocate};

use crate::base::{Error, Result, Shown};
use crate::sys::lock;

/// Where everything temporary goes. `/tmp` is often memory, which is what has run out.
pub fn temporary_folder() -> PathBuf {
    std::env::var_os("TMPDIR").filter(|path| !path.is_empty()).unwrap_or("/var/tmp".into()).into()
}

/// Stops the run for trouble with a temporary file, such as a full disk.
pub fn disk_error(error: io::Error) -> Error {
    Error::stopped(format!(
        "cannot use a temporary file in {}: {error}; TMPDIR names another folder",
        Shown::path(&temporary_folder())
    ))
}

/// A file with no name, for bytes that must be read at random or by another program.
pub fn temporary_file() -> Result<File> {
    tempfile::tempfile_in(temporary_folder()).map_err(disk_error)
}

/// The one file that all extents share, so that any number of them needs one descriptor.
struct SpillFile {
    file: File,
    end: AtomicU64,
}

/// Bytes on disk. Their room is given back when this is dropped.
pub(super) struct DiskRange {
    spill: Arc<SpillFile>,
    offset: u64,
    length: usize,
}

const PAGE: u64 = 4096;

impl DiskRange {
    pub fn write(bytes: &[u8]) -> Result<Self> {
        static CURRENT: Mutex<Weak<SpillFile>> = Mutex::new(Weak::new());
        let mut current = lock(&CURRENT);
        let spill = match current.upgrade() {
            Some(spill) => spill,
            None => Arc::new(SpillFile { file: temporary_file()?, end: AtomicU64::new(0) }),
        };
        *current = Arc::downgrade(&spill);
        drop(current);
        let room = (bytes.len() as u64).next_multiple_of(PAGE);
        let offset = spill.end.fetch_add(room, Ordering::Relaxed);
        let extent = Self { spill, offset, length: bytes.len() };
        extent.spill.file.write_all_at(bytes, offset).map_err(disk_error)?;
        Ok(extent)
    }

    pub fn read(&self) -> Result<Vec<u8>> {
        let mut bytes = vec![0; self.length];
        self.spill.file.read_exact_at(&mut bytes, self.offset).map_err(disk_error)?;
        Ok(bytes)
    }
}

impl Drop for DiskRange {
    fn drop(&mut self) {
        // Where the filesystem cannot, the room comes back with the file's last extent.
        let room = (self.length as u64).next_multiple_of(PAGE);
        let hole = FallocateFlags::PUNCH_HOLE | FallocateFlags::KEEP_SIZE;
        let _ = fallocate(&self.spill.file, hole, self.offset, room);
    }
}
