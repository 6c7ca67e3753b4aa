//! How far one file's archives and documents may expand, so that a small file cannot take hours.

use std::cell::Cell;
use std::io::{self, Read};
use std::rc::Rc;

use crate::base::Cause;

/// Any file may expand to this many bytes, and to [`GROWTH`] more for each byte that it has.
const LEAST: u64 = 256 << 20;
const GROWTH: u64 = 200;

/// The bytes that may still be unpacked. Clones share them.
#[derive(Clone)]
pub struct Allowance(Rc<Cell<u64>>);

impl Allowance {
    pub fn new() -> Self {
        Self(Rc::new(Cell::new(LEAST)))
    }

    /// Adds what `stored` bytes of the file entitle it to.
    pub fn grant(&self, stored: u64) {
        self.0.update(|left| left.saturating_add(stored.saturating_mul(GROWTH)));
    }

    pub fn spend(&self, bytes: u64) -> Result<(), Cause> {
        let left = self.0.get().checked_sub(bytes).ok_or_else(|| {
            Cause::bad(format!(
                "it expands to more than {GROWTH} times its size, which is the limit; if that is \
                 right, unpack or export it first"
            ))
        })?;
        self.0.set(left);
        Ok(())
    }

    /// Refuses what could not be spent, and spends nothing.
    #[cfg(feature = "parquet")]
    pub fn check(&self, bytes: u64) -> Result<(), Cause> {
        Self(Rc::new(Cell::new(self.0.get()))).spend(bytes)
    }

    /// A reader that spends what it reads.
    pub fn meter<R: Read>(&self, reader: R) -> Metered<R> {
        Metered { reader, allowance: self.clone() }
    }
}

pub struct Metered<R> {
    reader: R,
    allowance: Allowance,
}

impl<R: Read> Read for Metered<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.reader.read(buffer)?;
        let spent = self.allowance.spend(count as u64);
        spent.map_err(|cause| io::Error::new(io::ErrorKind::QuotaExceeded, cause.message))?;
        Ok(count)
    }
}
