//! Tar archives, read as a stream.

use std::cell::Cell;
use std::io::{self, Read};

use ::tar::{Archive, EntryType};

use super::format::FileFormat;
use crate::base::Fault;
use crate::read::extraction::Extraction;
use crate::read::read_failure;
use crate::read::stream::ByteStream;

pub struct Tar;

const BLOCK: u64 = 512;
/// The most bytes between two members. The library keeps long names and attributes in memory.
const LONGEST_HEADERS: u64 = 16 << 20;

impl FileFormat<ByteStream<'_>> for Tar {
    /// By the first header's checksum, since old archives have no mark.
    fn recognises(&self, stream: &ByteStream) -> bool {
        let header = stream.head().get(..BLOCK as usize);
        header.filter(|header| header.contains(&0)).is_some_and(|header| {
            let summed = header[..148].iter().chain(&[b' '; 8]).chain(&header[156..]);
            let sum: u32 = summed.map(|&byte| u32::from(byte)).sum();
            ::tar::Header::from_byte_slice(header).cksum().is_ok_and(|stated| stated == sum)
        })
    }

    fn read(&self, stream: ByteStream, out: &mut Extraction) -> Result<(), Fault> {
        out.archive(|out| members(stream, out))
    }
}

fn members(stream: ByteStream, out: &mut Extraction) -> Result<(), Fault> {
    let failure = |error: io::Error| read_failure(&error);
    let gap = Cell::new(Some(0));
    let mut archive = Archive::new(GapMeter { reader: out.allowance.meter(stream), gap: &gap });
    // So that archives put end to end are all read, and so is the checksum of a compressed one.
    archive.set_ignore_zeros(true);
    let mut padding = 0;
    for (index, entry) in archive.entries().map_err(failure)?.enumerate() {
        let mut entry = entry.map_err(failure)?;
        gap.set(None);
        let (name, size) = (entry.path_bytes().into_owned(), entry.size());
        let kind = entry.header().entry_type();
        if kind.is_file() || kind.is_contiguous() {
            out.member(index, &name, &mut entry, size)?;
        } else if kind == EntryType::GNUSparse {
            // Its holes are not in the stream, so they are metered here.
            out.member(index, &name, out.allowance.meter(&mut entry), size)?;
        }
        io::copy(&mut out.allowance.meter(&mut entry), &mut io::sink()).map_err(failure)?;
        padding = size.wrapping_neg() % BLOCK;
        gap.set(Some(0));
    }
    // Without its closing block, an archive cut between two members would pass for a whole one.
    if gap.get() < Some(padding + BLOCK) {
        return Err(failure(io::Error::other("its end is missing")).into());
    }
    Ok(())
}

/// Counts the bytes since a member's end, unless one is being read.
struct GapMeter<'a, R> {
    reader: R,
    gap: &'a Cell<Option<u64>>,
}

impl<R: Read> Read for GapMeter<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.reader.read(buffer)?;
        self.gap.update(|gap| gap.map(|gap| gap + count as u64));
        if self.gap.get() > Some(LONGEST_HEADERS) {
            return Err(io::Error::other("a member's header has no end"));
        }
        Ok(count)
    }
}
