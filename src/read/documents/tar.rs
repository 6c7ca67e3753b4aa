//! Tar archives, read as a stream.
//!
//! A member replaces any earlier one of its name, as when the archive is unpacked. That takes a
//! look at all the headers first, so a stream that cannot be read twice fails if it has such a pair.

use std::cell::Cell;
use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};

use ::tar::{Archive, EntryType};

use super::format::FileFormat;
use crate::base::{Cause, Fault, excerpt};
use crate::read::extraction::{Extraction, MOST_MEMBERS};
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
    let replaced = stream.file().map(replaced).transpose().map_err(failure)?.unwrap_or_default();
    let (gap, mut seen) = (Cell::new(Some(0)), HashSet::new());
    let mut archive = Archive::new(GapMeter { reader: out.allowance.meter(stream), gap: &gap });
    // So that archives put end to end are all read, and so is the checksum of a compressed one.
    archive.set_ignore_zeros(true);
    let mut padding = 0;
    for (index, entry) in archive.entries().map_err(failure)?.enumerate() {
        let mut entry = entry.map_err(failure)?;
        gap.set(None);
        let (name, size) = (entry.path_bytes().into_owned(), entry.size());
        let kind = entry.header().entry_type();
        if !holds_data(kind) || replaced.contains(&index) || !out.wants_member(&name) {
            // It is read past below.
        } else if !seen.insert(key(&name)) {
            return Err(Cause::bad(format!(
                "it has two versions of {}, and the first was read before the second was seen; \
                 give it as a plain tar file, or unpack it first",
                excerpt(&name)
            ))
            .into());
        } else if kind != EntryType::GNUSparse {
            out.member(index, &name, &mut entry, size)?;
        } else {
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

fn holds_data(kind: EntryType) -> bool {
    kind.is_file() || kind.is_contiguous() || kind.is_gnu_sparse()
}

/// Stands for a name, which may be long, and may be written with or without `./`.
fn key(name: &[u8]) -> blake3::Hash {
    let parts = name.split(|&byte| byte == b'/').filter(|part| !matches!(*part, b"" | b"."));
    blake3::hash(&Vec::from_iter(parts).join(&b'/'))
}

/// The indexes of the members that a later one replaces. Damage is left for the reading to find.
fn replaced(mut file: &File) -> io::Result<HashSet<usize>> {
    let (position, gap) = (file.stream_position()?, Cell::new(Some(0)));
    file.rewind()?;
    let mut archive = Archive::new(GapMeter { reader: file, gap: &gap });
    archive.set_ignore_zeros(true);
    let (mut latest, mut replaced) = (HashMap::new(), HashSet::new());
    for (index, entry) in archive.entries_with_seek()?.map_while(Result::ok).enumerate() {
        gap.set(Some(0));
        if holds_data(entry.header().entry_type()) && latest.len() <= MOST_MEMBERS {
            replaced.extend(latest.insert(key(&entry.path_bytes()), index));
        }
    }
    file.seek(SeekFrom::Start(position))?;
    Ok(replaced)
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

impl<R: Seek> Seek for GapMeter<'_, R> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.reader.seek(to)
    }
}
