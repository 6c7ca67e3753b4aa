//! Each counted file's own figures, on disk.
//!
//! Neighbouring files have much in common, so their chunks are compressed together in *blocks*. A
//! block is a series of file numbers, each with a chunk, and its key tells the last of them.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use super::database::{KeyValues, RowKey, Section, keys_under};
use super::encoding::{CHUNK, Chunk, compress, decompress, pane_key};
use crate::base::Result;
use crate::spill::record;

/// The low bits of a block's key, which keep apart the blocks that end in one large file.
const BLOCK_BITS: u32 = 20;
/// What the unfinished blocks of all panes may hold.
const MOST_UNWRITTEN: usize = 8 * CHUNK;

#[derive(Default)]
pub struct Parts {
    /// For each pane, its unfinished block and the last file in that.
    unwritten: BTreeMap<i64, (Vec<u8>, u64)>,
    bytes: usize,
}

impl Parts {
    /// Adds a chunk of the newest file.
    pub fn add(&mut self, rows: &mut KeyValues, file: u64, chunk: &Chunk) -> Result<()> {
        let (block, last) = self.unwritten.entry(chunk.pane).or_default();
        let before = block.len();
        push(block, file, &chunk.bytes);
        (*last, self.bytes) = (file, self.bytes + block.len() - before);
        if block.len() >= CHUNK {
            self.write(rows, chunk.pane)?;
        }
        if self.bytes > MOST_UNWRITTEN { self.flush(rows) } else { Ok(()) }
    }

    /// Must come before a commit, and before parts are read.
    pub fn flush(&mut self, rows: &mut KeyValues) -> Result<()> {
        while let Some(&pane) = self.unwritten.keys().next() {
            self.write(rows, pane)?;
        }
        Ok(())
    }

    fn write(&mut self, rows: &mut KeyValues, pane: i64) -> Result<()> {
        let Some((block, last)) = self.unwritten.remove(&pane) else { return Ok(()) };
        self.bytes -= block.len();
        let first = (pane_key(pane), last << BLOCK_BITS);
        let earlier = rows.last(Section::Parts, first..=(first.0, u64::MAX))?;
        let key = earlier.map_or(first, |((pane, number), _)| (pane, number + 1));
        rows.put(Section::Parts, key, &compress(&block)?)
    }
}

fn push(block: &mut Vec<u8>, file: u64, chunk: &[u8]) {
    record::put_number(block, file);
    record::put(block, chunk);
}

fn chunks(mut block: &[u8]) -> impl Iterator<Item = (u64, &[u8])> {
    std::iter::from_fn(move || record::take_number(&mut block).zip(record::take(&mut block)))
}

/// The first block of a pane from `from` on.
fn block_from(rows: &KeyValues, from: RowKey) -> Result<Option<(RowKey, Vec<u8>)>> {
    let Some((key, block)) = rows.first(Section::Parts, from..=(from.0, u64::MAX))? else {
        return Ok(None);
    };
    Ok(Some((key, decompress(&block).ok_or_else(|| rows.malformed())?)))
}

/// One file's chunks in a pane.
pub fn of_file(rows: &KeyValues, pane: i64, file: u64) -> Result<Vec<Vec<u8>>> {
    let (mut found, mut from) = (Vec::new(), (pane_key(pane), file << BLOCK_BITS));
    while let Some((key, block)) = block_from(rows, from)? {
        let own = chunks(&block).filter(|(other, _)| *other == file);
        found.extend(own.map(|(_, chunk)| chunk.to_vec()));
        if key.1 >> BLOCK_BITS > file {
            break;
        }
        from.1 = key.1 + 1;
    }
    if found.is_empty() { Err(rows.malformed()) } else { Ok(found) }
}

/// Visits the chunks of a pane on several threads, until the search `is_over`.
pub fn search(
    rows: &KeyValues,
    pane: i64,
    is_over: impl Fn() -> bool + Sync,
    visit: impl Fn(&[u8]) -> Result<()> + Sync,
) -> Result<()> {
    let blocks = rows.rows(Section::Parts, keys_under(pane_key(pane))).take_while(|_| !is_over());
    blocks.par_bridge().try_for_each(|row| {
        let block = decompress(&row?.1).ok_or_else(|| rows.malformed())?;
        chunks(&block).try_for_each(|(_, chunk)| visit(chunk))
    })
}

/// Takes these files' chunks out of a pane, and gives them to `taken` a block's worth at a time.
pub fn remove(
    rows: &mut KeyValues,
    pane: i64,
    files: &BTreeSet<u64>,
    mut taken: impl FnMut(&mut KeyValues, &[u8]) -> Result<()>,
) -> Result<()> {
    let mut from = (pane_key(pane), 0);
    while let Some(next) = files.range(from.1 >> BLOCK_BITS..).next() {
        from.1 = from.1.max(next << BLOCK_BITS);
        let Some((key, block)) = block_from(rows, from)? else { break };
        let (mut kept, mut gone) = (Vec::new(), Vec::new());
        for (file, chunk) in chunks(&block) {
            if files.contains(&file) {
                gone.extend_from_slice(chunk);
            } else {
                push(&mut kept, file, chunk);
            }
        }
        if kept.is_empty() {
            rows.remove(Section::Parts, key..=key)?;
        } else if !gone.is_empty() {
            rows.put(Section::Parts, key, &compress(&kept)?)?;
        }
        if !gone.is_empty() {
            taken(rows, &gone)?;
        }
        from.1 = key.1 + 1;
    }
    Ok(())
}
