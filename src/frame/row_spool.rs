//! Batches of rows set aside in the form of frames, so that they can wait on disk.

use std::collections::VecDeque;
use std::io::{self, Read, Seek, SeekFrom, Write};

use tempfile::SpooledTempFile;

use super::payload::{self, Framed};
use super::wire::{Frame, damaged};
use crate::base::{Error, Result};
use crate::tuple::{Fields, Rows, Unit};

const IN_MEMORY: usize = 16 << 20;

/// Takes batches, and then gives them back in the same order.
pub struct RowSpool {
    payloads: SpooledTempFile,
    /// Each batch's fields and control line.
    batches: VecDeque<(Fields, Vec<u8>)>,
    read: u64,
}

impl Default for RowSpool {
    fn default() -> Self {
        Self { payloads: SpooledTempFile::new(IN_MEMORY), batches: VecDeque::new(), read: 0 }
    }
}

impl RowSpool {
    /// Adds rows, and gives the number of batches that they will come back as.
    pub fn push(&mut self, unit: &Unit, rows: &Rows) -> Result<usize> {
        let Framed { fields, frames } = payload::frame(unit, rows);
        let count = frames.len();
        for (line, payload) in frames {
            self.payloads.write_all(&payload).map_err(failure)?;
            self.batches.push_back((fields.clone(), line));
        }
        Ok(count)
    }

    pub fn pop(&mut self) -> Result<Rows> {
        let missing = || damaged("a batch that was set aside is missing");
        let (fields, line) = self.batches.pop_front().ok_or_else(missing)?;
        let Frame::Rows { rows, length_size, places, bytes, .. } = Frame::parse(line.trim_ascii())?
        else {
            return Err(missing());
        };
        let mut payload = vec![0; bytes];
        self.payloads.seek(SeekFrom::Start(self.read)).map_err(failure)?;
        self.payloads.read_exact(&mut payload).map_err(failure)?;
        self.read += bytes as u64;
        payload::read(payload, &fields, rows, length_size, places)
    }
}

fn failure(error: io::Error) -> Error {
    Error::stopped(format!("cannot use a temporary file: {error}"))
}
