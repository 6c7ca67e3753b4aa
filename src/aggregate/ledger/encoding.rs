//! Figures as bytes. A file's part and a total are stored alike.
//!
//! A *chunk* is a series of keys, each with a payload: a [`GroupRecord`], or a *run* of those that
//! hold its numbers. Chunks are small, and can be added up in any order.

use crate::aggregate::tables::{GroupRecord, Part, VisitRecord};
use crate::base::{Error, Result};
use crate::spill::record;

/// The size at which a chunk ends, and up to which small ones are compressed together.
pub const CHUNK: usize = 256 << 10;

/// The first byte of a run. No record begins with it.
const RUN: u8 = b'*';

/// Some of one pane's figures.
#[derive(Clone)]
pub struct Chunk {
    pub pane: i64,
    pub bytes: Vec<u8>,
}

/// One file's part of the figures.
#[derive(Clone, Default)]
pub struct FilePart {
    pub chunks: Vec<Chunk>,
    pub rows: u64,
    /// Whether a key in it has the count 0, which only merged counts can give.
    pub has_zero: bool,
}

impl FilePart {
    pub fn add(&mut self, pane: i64, part: Part) -> Result<()> {
        let (rows, has_zero) = encode(part, |bytes| {
            self.chunks.push(Chunk { pane, bytes });
            Ok(())
        })?;
        self.rows = self.rows.saturating_add(rows);
        self.has_zero |= has_zero;
        Ok(())
    }

    /// Adds figures that are needed afterwards too.
    pub fn add_copy(&mut self, pane: i64, part: &mut Part) -> Result<()> {
        if !part.has_spilled() {
            return self.add(pane, part.copy());
        }
        // What has spilled can be read only once, so it is built again from the chunks.
        let (first, empty) = (self.chunks.len(), Part::new(part.spec().clone()));
        self.add(pane, std::mem::replace(part, empty))?;
        let mut added = self.chunks[first..].iter();
        added.try_for_each(|chunk| part.import_all(|import| decode(&chunk.bytes, import)))
    }

    pub fn append(&mut self, other: Self) {
        self.chunks.extend(other.chunks);
        self.rows = self.rows.saturating_add(other.rows);
        self.has_zero |= other.has_zero;
    }

    /// The panes that it has figures in, in order.
    pub fn panes(&self) -> Vec<i64> {
        let mut panes: Vec<_> = self.chunks.iter().map(|chunk| chunk.pane).collect();
        panes.sort_unstable();
        panes.dedup();
        panes
    }
}

/// Gives a part to `take` chunk by chunk. It tells its rows, and whether a key has none.
pub fn encode(part: Part, mut take: impl FnMut(Vec<u8>) -> Result<()>) -> Result<(u64, bool)> {
    let (mut writer, mut all_rows, mut has_zero) = (ChunkWriter::default(), 0u64, false);
    part.export(&mut |key, figures| {
        if let GroupRecord::Figures { rows, .. } = figures {
            all_rows = all_rows.saturating_add(rows);
            has_zero |= rows == 0;
        }
        writer.push(key, figures);
        if writer.len() >= CHUNK { take(writer.finish()) } else { Ok(()) }
    })?;
    if writer.len() > 0 {
        take(writer.finish())?;
    }
    Ok((all_rows, has_zero))
}

#[derive(Default)]
struct ChunkWriter {
    chunk: Vec<u8>,
    /// The run that has yet to end, and its key.
    run: Vec<u8>,
    run_key: Vec<u8>,
    payload: Vec<u8>,
}

impl ChunkWriter {
    fn len(&self) -> usize {
        self.chunk.len() + self.run.len()
    }

    fn push(&mut self, key: &[u8], figures: GroupRecord) {
        self.payload.clear();
        figures.encode(&mut self.payload);
        if !matches!(figures, GroupRecord::Number { .. }) {
            record::put(&mut self.chunk, key);
            return record::put(&mut self.chunk, &self.payload);
        }
        if self.run.is_empty() || self.run_key != key {
            self.end_run();
            key.clone_into(&mut self.run_key);
            self.run.push(RUN);
        }
        record::put(&mut self.run, &self.payload);
    }

    fn end_run(&mut self) {
        if !self.run.is_empty() {
            record::put(&mut self.chunk, &self.run_key);
            record::put(&mut self.chunk, &self.run);
            self.run.clear();
        }
    }

    fn finish(&mut self) -> Vec<u8> {
        self.end_run();
        std::mem::take(&mut self.chunk)
    }
}

/// Visits each key with its payload, which [`each_record`] can read.
pub fn each_payload(
    mut chunk: &[u8],
    mut visit: impl FnMut(&[u8], &[u8]) -> Result<()>,
) -> Result<()> {
    while !chunk.is_empty() {
        let (key, payload) = record::take(&mut chunk)
            .zip(record::take(&mut chunk))
            .ok_or_else(|| Error::stopped("saved figures are cut short"))?;
        visit(key, payload)?;
    }
    Ok(())
}

/// Visits the records in a payload.
pub fn each_record(payload: &[u8], mut visit: impl FnMut(GroupRecord) -> Result<()>) -> Result<()> {
    match payload.strip_prefix(&[RUN]) {
        Some(run) => record::strings(run).try_for_each(|one| GroupRecord::decode(one, &mut visit)?),
        None => GroupRecord::decode(payload, visit)?,
    }
}

/// Visits every record of a chunk.
pub fn decode(chunk: &[u8], visit: &mut VisitRecord) -> Result<()> {
    each_payload(chunk, |key, payload| each_record(payload, |record| visit(key, record)))
}

pub fn compress(bytes: &[u8]) -> Result<Vec<u8>> {
    zstd::bulk::compress(bytes, 1)
        .map_err(|error| Error::stopped(format!("cannot compress figures: {error}")))
}

pub fn decompress(bytes: &[u8]) -> Option<Vec<u8>> {
    let size = zstd::zstd_safe::get_frame_content_size(bytes).ok()??;
    zstd::bulk::decompress(bytes, size.try_into().ok()?).ok()
}

/// A pane as the first number of a key, in the same order.
pub fn pane_key(pane: i64) -> u64 {
    pane.cast_unsigned() ^ 1 << 63
}

pub fn key_pane(key: u64) -> i64 {
    (key ^ 1 << 63).cast_signed()
}
