//! Totals on disk, by pane.
//!
//! A pane is a list of *segments*: chunks that were added, and chunks that were taken back. So a save
//! writes only what has changed. Once the later segments outweigh the first, all are added up and
//! written anew. A total without windows has the one pane [`WHOLE`].

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;

use super::database::{EVERY_KEY, KeyValues, Section, keys_under};
use super::difference::Difference;
use super::encoding::{self, Chunk, FilePart, compress, decompress, key_pane, pane_key};
use super::parts::{self, Parts};
use crate::aggregate::tables::{GroupSpec, Part};
use crate::base::Result;
use crate::spill::record;

/// The pane of a total that has no windows.
pub const WHOLE: i64 = i64::MAX;
/// Holds the keys that files have been taken from, until running totals have shown them.
pub const TAKEN_BACK: i64 = WHOLE - 1;

/// The first byte of a segment.
const ADDED: u8 = b'+';
const TAKEN: u8 = b'-';
/// What reading a segment costs beside its bytes.
const SEGMENT_COST: u64 = 256;
/// What a pane's later segments may always weigh.
const SLACK: u64 = 32 << 10;
/// The weight from which a pane is loaded by several threads.
const WORTH_THREADS: u64 = 2 << 20;

/// What a pane's row 0 says of its segments.
#[derive(Clone, Copy, Default)]
struct Segments {
    count: u64,
    /// The bytes of those that were written together first, and of the later ones.
    base: u64,
    later: u64,
    /// Those up to this number may have been taken back.
    last_taken: u64,
    /// The files that have a part in it.
    files: u64,
    /// 1 if a key has had the count 0.
    has_zero: u64,
}

impl Segments {
    fn numbers(&mut self) -> [&mut u64; 6] {
        let Self { count, base, later, last_taken, files, has_zero } = self;
        [count, base, later, last_taken, files, has_zero]
    }

    fn read(rows: &KeyValues, section: Section, pane: i64) -> Result<Self> {
        let mut segments = Self::default();
        if let Some(bytes) = rows.get(section, (pane_key(pane), 0))? {
            let mut bytes = &bytes[..];
            for number in segments.numbers() {
                *number = record::take_number(&mut bytes).ok_or_else(|| rows.malformed())?;
            }
        }
        Ok(segments)
    }

    fn write(mut self, rows: &mut KeyValues, section: Section, pane: i64) -> Result<()> {
        let mut bytes = Vec::new();
        self.numbers().into_iter().for_each(|number| record::put_number(&mut bytes, *number));
        rows.put(section, (pane_key(pane), 0), &bytes)
    }

    fn append(
        &mut self,
        rows: &mut KeyValues,
        (section, pane): (Section, i64),
        sign: u8,
        chunk: &[u8],
    ) -> Result<()> {
        self.count += 1;
        self.later += chunk.len() as u64 + SEGMENT_COST;
        self.last_taken = if sign == TAKEN { self.count } else { self.last_taken };
        rows.put(section, (pane_key(pane), self.count), &[&[sign], &*compress(chunk)?].concat())
    }
}

/// Figures by pane, in a state or in a temporary file. A change can be read at once, and lasts from
/// the next [`Store::commit`] on.
pub struct Store {
    pub rows: KeyValues,
    groups: Arc<GroupSpec>,
    /// The same, for figures that are read only once and so may spill.
    spilling: Arc<GroupSpec>,
    parts: Parts,
    /// The panes that have changed since the last commit, with the files that each has gained.
    touched: BTreeMap<(Section, i64), (u64, bool)>,
}

impl Store {
    pub fn new(rows: KeyValues, groups: Arc<GroupSpec>) -> Self {
        let spilling = Arc::new(GroupSpec { may_spill: true, ..(*groups).clone() });
        Self { rows, groups, spilling, parts: Parts::default(), touched: BTreeMap::new() }
    }

    /// Adds figures that will never be taken back.
    pub fn add(&mut self, pane: i64, part: Part) -> Result<()> {
        self.append(Section::Fixed, pane, part)
    }

    /// Adds the sum of the parts that [`Store::add_file`] has been given in a pane.
    pub fn add_sum_of_files(&mut self, pane: i64, part: Part) -> Result<()> {
        self.append(Section::Files, pane, part)
    }

    /// Adds a file's chunk as it is, in place of such a sum.
    pub fn add_chunk(&mut self, Chunk { pane, bytes }: &Chunk) -> Result<()> {
        let mut segments = Segments::read(&self.rows, Section::Files, *pane)?;
        segments.append(&mut self.rows, (Section::Files, *pane), ADDED, bytes)?;
        self.note_change(Section::Files, *pane, segments)
    }

    fn append(&mut self, section: Section, pane: i64, part: Part) -> Result<()> {
        let mut segments = Segments::read(&self.rows, section, pane)?;
        let count = segments.count;
        encoding::encode(part, |chunk| {
            segments.append(&mut self.rows, (section, pane), ADDED, &chunk)
        })?;
        if segments.count == count {
            return Ok(());
        }
        if count == 0 {
            segments.base = std::mem::take(&mut segments.later);
        }
        self.note_change(section, pane, segments)
    }

    fn note_change(&mut self, section: Section, pane: i64, segments: Segments) -> Result<()> {
        self.touched.entry((section, pane)).or_default();
        segments.write(&mut self.rows, section, pane)
    }

    /// Keeps a file's part. Its number must be higher than any before.
    pub fn add_file(&mut self, file: u64, part: &FilePart) -> Result<()> {
        for pane in part.panes() {
            let (files, has_zero) = self.touched.entry((Section::Files, pane)).or_default();
            (*files, *has_zero) = (*files + 1, *has_zero || part.has_zero);
        }
        part.chunks.iter().try_for_each(|chunk| self.parts.add(&mut self.rows, file, chunk))
    }

    /// The part of a file that has figures in these panes.
    pub fn file(&mut self, file: u64, panes: &[i64]) -> Result<Vec<Chunk>> {
        self.parts.flush(&mut self.rows)?;
        let mut chunks = Vec::new();
        for &pane in panes {
            let found = parts::of_file(&self.rows, pane, file)?;
            chunks.extend(found.into_iter().map(|bytes| Chunk { pane, bytes }));
        }
        Ok(chunks)
    }

    /// Takes the parts of these files out of a pane, in which each has one. If `is_noted`, their
    /// keys go to [`TAKEN_BACK`].
    pub fn take_back(&mut self, pane: i64, files: &BTreeSet<u64>, is_noted: bool) -> Result<()> {
        self.parts.flush(&mut self.rows)?;
        let mut segments = self.segments_of_files(pane)?;
        let mut noted = Segments::read(&self.rows, Section::Fixed, TAKEN_BACK)?;
        parts::remove(&mut self.rows, pane, files, |rows, chunk| {
            if is_noted {
                noted.append(rows, (Section::Fixed, TAKEN_BACK), ADDED, chunk)?;
            }
            segments.append(rows, (Section::Files, pane), TAKEN, chunk)
        })?;
        if is_noted {
            self.note_change(Section::Fixed, TAKEN_BACK, noted)?;
        }
        segments.files = segments.files.saturating_sub(files.len() as u64);
        self.note_change(Section::Files, pane, segments)
    }

    /// A pane's row 0, with the files that have been added since it was written. It must be written.
    fn segments_of_files(&mut self, pane: i64) -> Result<Segments> {
        let mut segments = Segments::read(&self.rows, Section::Files, pane)?;
        if let Some((files, has_zero)) = self.touched.get_mut(&(Section::Files, pane)) {
            segments.files += std::mem::take(files);
            segments.has_zero |= u64::from(*has_zero);
        }
        Ok(segments)
    }

    /// A pane's figures. They are empty if it has none.
    pub fn load(&self, pane: i64) -> Result<Part> {
        self.add_up(pane, &[Section::Fixed, Section::Files], &self.groups)
    }

    /// The same, as a part that may have spilled, and so can only be written.
    pub fn load_to_write(&self, pane: i64) -> Result<Part> {
        self.add_up(pane, &[Section::Fixed, Section::Files], &self.spilling)
    }

    /// Only those of a pane's figures that belong to no file.
    pub fn load_fixed(&self, pane: i64) -> Result<Part> {
        self.add_up(pane, &[Section::Fixed], &self.spilling)
    }

    fn add_up(&self, pane: i64, sections: &[Section], groups: &Arc<GroupSpec>) -> Result<Part> {
        let mut part = Part::new(groups.clone());
        for &section in sections {
            let segments = Segments::read(&self.rows, section, pane)?;
            let mut difference = Difference::default();
            for segment in self.segments((section, pane), segments.last_taken, TAKEN) {
                difference.take(&self.chunk_in(&segment?)?)?;
            }
            let add = |mut part: Part, segment: Result<Vec<u8>>| {
                let chunk = self.chunk_in(&segment?)?;
                part.import_all(|import| difference.add(&chunk, import)).map(|()| part)
            };
            let mut added = self.segments((section, pane), segments.count, ADDED);
            if segments.base + segments.later < WORTH_THREADS {
                part = added.try_fold(part, add)?;
            } else {
                let sums = added.par_bridge().try_fold(|| part.sibling(), add);
                let sums: Vec<_> = sums.collect::<Result<_>>()?;
                sums.into_iter().try_for_each(|sum| part.merge(sum))?;
            }
            let doubts = difference.doubts(segments.has_zero == 1);
            if !doubts.are_settled() {
                parts::search(&self.rows, pane, || doubts.are_settled(), |it| doubts.search(it))?;
            }
            difference.finish(&mut |key, record| part.import(key, record))?;
        }
        Ok(part)
    }

    /// Those of the first `count` segments that have this sign.
    fn segments(
        &self,
        (section, pane): (Section, i64),
        count: u64,
        sign: u8,
    ) -> impl Iterator<Item = Result<Vec<u8>>> {
        let read = move |number| {
            self.rows.get(section, (pane_key(pane), number))?.ok_or_else(|| self.rows.malformed())
        };
        (1..=count)
            .map(read)
            .filter(move |read| !matches!(read, Ok(it) if !it.starts_with(&[sign])))
    }

    fn chunk_in(&self, segment: &[u8]) -> Result<Vec<u8>> {
        segment.get(1..).and_then(decompress).ok_or_else(|| self.rows.malformed())
    }

    /// Whether a pane has figures.
    pub fn has(&self, pane: i64) -> Result<bool> {
        let has = |section| self.rows.get(section, (pane_key(pane), 0)).map(|row| row.is_some());
        Ok(has(Section::Fixed)? || has(Section::Files)?)
    }

    /// The first pane of a window, from `from` on, that has figures.
    pub fn next_pane(&self, from: i64) -> Result<Option<i64>> {
        let keys = (pane_key(from), 0)..=(u64::MAX, 0);
        let first = |section| self.rows.first(section, keys.clone());
        let found = first(Section::Fixed)?.into_iter().chain(first(Section::Files)?);
        Ok(found.map(|((pane, _), _)| key_pane(pane)).min().filter(|&pane| pane < TAKEN_BACK))
    }

    /// Drops what [`Store::add`] has added to some panes. The parts of files stay.
    pub fn forget(&mut self, panes: Range<i64>) -> Result<()> {
        self.touched
            .retain(|(section, pane), _| *section != Section::Fixed || !panes.contains(pane));
        let keys = (pane_key(panes.start), 0)..=(pane_key(panes.end - 1), u64::MAX);
        self.rows.remove(Section::Fixed, keys)
    }

    /// Drops all figures.
    pub fn clear(&mut self) -> Result<()> {
        (self.parts, self.touched) = Default::default();
        let mut sections = [Section::Fixed, Section::Files, Section::Parts].into_iter();
        sections.try_for_each(|section| self.rows.remove(section, EVERY_KEY))
    }

    /// Makes all changes since the last commit last, as one.
    pub fn commit(&mut self) -> Result<()> {
        self.parts.flush(&mut self.rows)?;
        while let Some(&(section, pane)) = self.touched.keys().next() {
            self.tidy(section, pane)?;
            self.touched.remove(&(section, pane));
        }
        self.rows.commit()
    }

    /// Drops a pane that has no file left, and rewrites one that has become slow to load.
    fn tidy(&mut self, section: Section, pane: i64) -> Result<()> {
        let mut segments = match section {
            Section::Files => self.segments_of_files(pane)?,
            _ => Segments::read(&self.rows, section, pane)?,
        };
        if section == Section::Files && segments.files == 0 {
            return self.rows.remove(section, keys_under(pane_key(pane)));
        }
        // Each load would repeat the search for extremes.
        let searches = segments.last_taken > 0 && self.groups.needs().any(|needs| needs.extremes);
        segments.write(&mut self.rows, section, pane)?;
        if !searches && segments.later <= segments.base + SLACK {
            return Ok(());
        }
        let sum = self.add_up(pane, &[section], &self.spilling)?;
        self.rows.remove(section, keys_under(pane_key(pane)))?;
        segments = Segments { count: 0, later: 0, last_taken: 0, ..segments };
        encoding::encode(sum, |chunk| {
            segments.append(&mut self.rows, (section, pane), ADDED, &chunk)
        })?;
        Segments { base: segments.later, later: 0, ..segments }.write(&mut self.rows, section, pane)
    }
}
