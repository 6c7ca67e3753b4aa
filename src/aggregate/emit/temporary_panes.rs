//! The panes of a run that has no state. Open ones are in memory while there is room. The others
//! are in a temporary file, with their index, so that memory does not follow their number.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::fs::File;
use std::io;
use std::ops::Range;
use std::os::unix::fs::FileExt;
use std::sync::Arc;

use redb::{
    BackendError, Database, ReadableTable, StorageBackend, TableDefinition, WriteTransaction,
};

use crate::aggregate::overflow::{MANY_PANES, PART_BYTES, pack, unpack};
use crate::aggregate::panes::{PaneChanged, PaneStore};
use crate::aggregate::subtotal::{Scope, Subtotal};
use crate::aggregate::tables::{GroupSpec, Part};
use crate::base::{Error, Fault, Result};
use crate::spill::{Reservation, disk_error, temporary_file};
use crate::tuple::Unit;

pub struct TemporaryPanes {
    spec: Arc<GroupSpec>,
    /// A pane's figures are the sum of what is here and what is on disk.
    in_memory: BTreeMap<i64, Part>,
    memory: Reservation,
    on_disk: Option<PaneFile>,
}

impl TemporaryPanes {
    pub fn new(spec: Arc<GroupSpec>) -> Self {
        Self { memory: spec.reserve(), spec, in_memory: BTreeMap::new(), on_disk: None }
    }

    fn account(&mut self) {
        self.memory.set(self.in_memory.len() * PART_BYTES);
    }

    fn write_out(&mut self, pane: i64, part: Part) -> Result<()> {
        let file = match &mut self.on_disk {
            Some(file) => file,
            none => none.insert(PaneFile::create(self.spec.budget.limit())?),
        };
        pack(part, PaneFile::PIECE, |piece| file.push(pane, piece))
    }

    /// Adds what is on disk of a pane to `part`.
    fn read_in(&self, pane: i64, mut part: Part) -> Result<Part> {
        self.on_disk.iter().try_for_each(|file| file.read(pane, &mut part))?;
        Ok(part)
    }
}

impl PaneStore for TemporaryPanes {
    fn is_durable(&self) -> bool {
        false
    }

    fn add(&mut self, _: &Unit, input: Subtotal, changed: &mut PaneChanged) -> Result<(), Fault> {
        for entry in input.into_parts()? {
            let (Scope::Pane(pane), part) = entry? else { continue };
            changed(pane);
            let count = self.in_memory.len();
            match self.in_memory.entry(pane) {
                Entry::Vacant(new) => drop(new.insert(part)),
                Entry::Occupied(mut known) => {
                    known.get_mut().merge(part)?;
                    if count < MANY_PANES {
                        known.get_mut().relieve(count)?;
                    }
                }
            }
            self.account();
            // It gives way early, to leave room for the units that are being read.
            if count >= MANY_PANES && !self.spec.budget.is_ample() {
                self.set_aside(i64::MAX)?;
            }
        }
        Ok(())
    }

    fn first_pane(&mut self, from: i64) -> Result<Option<i64>> {
        let on_disk = self.on_disk.as_ref().map_or(Ok(None), |file| file.first_pane(from))?;
        let in_memory = self.in_memory.range(from..).next().map(|(pane, _)| *pane);
        Ok(on_disk.into_iter().chain(in_memory).min())
    }

    fn read(&mut self, pane: i64) -> Result<Part> {
        if self.in_memory.contains_key(&pane) {
            // Its pieces are joined, or a window that is amended often would have ever more.
            let whole = self.take(pane)?;
            if !whole.has_spilled() {
                return Ok(self.in_memory.entry(pane).or_insert(whole).copy());
            }
            self.write_out(pane, whole)?;
        }
        self.read_in(pane, Part::new(self.spec.clone()))
    }

    fn take(&mut self, pane: i64) -> Result<Part> {
        let part = self.in_memory.remove(&pane).unwrap_or_else(|| Part::new(self.spec.clone()));
        let whole = self.read_in(pane, part)?;
        self.discard(pane..pane + 1).map(|()| whole)
    }

    fn set_aside(&mut self, before: i64) -> Result<()> {
        while let Some(first) = self.in_memory.first_entry().filter(|first| *first.key() < before) {
            let (pane, part) = first.remove_entry();
            self.write_out(pane, part)?;
        }
        self.account();
        Ok(())
    }

    fn discard(&mut self, panes: Range<i64>) -> Result<()> {
        self.in_memory.extract_if(panes.clone(), |_, _| true).for_each(drop);
        self.account();
        self.on_disk.as_ref().map_or(Ok(()), |file| file.remove(panes))
    }
}

/// A pane's start and a number of no meaning; to a piece of its figures.
const PIECES: TableDefinition<(i64, u64), &[u8]> = TableDefinition::new("pieces");

/// A database whose one transaction is never committed, and so reuses its pages at once.
struct PaneFile {
    /// As the earlier field, it ends before its database.
    write: WriteTransaction,
    _database: Database,
    pieces: u64,
}

impl PaneFile {
    /// With its key and its page's header, a piece just fits a power of two.
    const PIECE: usize = (32 << 10) - 256;

    fn create(budget: usize) -> Result<Self> {
        let mut builder = Database::builder();
        builder.set_cache_size((budget / 16).min(2 << 20));
        let database = builder.create_with_backend(Unsynced(temporary_file()?)).map_err(trouble)?;
        Ok(Self { write: database.begin_write().map_err(trouble)?, _database: database, pieces: 0 })
    }

    fn table(&self) -> Result<redb::Table<'_, (i64, u64), &'static [u8]>> {
        self.write.open_table(PIECES).map_err(trouble)
    }

    fn push(&mut self, pane: i64, piece: &[u8]) -> Result<()> {
        self.pieces += 1;
        self.table()?.insert((pane, self.pieces), piece).map(drop).map_err(trouble)
    }

    fn first_pane(&self, from: i64) -> Result<Option<i64>> {
        let table = self.table()?;
        let first = table.range((from, 0)..).map_err(trouble)?.next();
        Ok(first.transpose().map_err(trouble)?.map(|(key, _)| key.value().0))
    }

    fn read(&self, pane: i64, part: &mut Part) -> Result<()> {
        let table = self.table()?;
        let mut pieces = table.range((pane, 0)..(pane + 1, 0)).map_err(trouble)?;
        pieces.try_for_each(|entry| unpack(entry.map_err(trouble)?.1.value(), part))
    }

    fn remove(&self, panes: Range<i64>) -> Result<()> {
        self.table()?.retain_in((panes.start, 0)..(panes.end, 0), |_, _| false).map_err(trouble)
    }
}

fn trouble(error: impl Into<redb::Error>) -> Error {
    disk_error(io::Error::other(error.into()))
}

/// A file that no later run will read, so that nothing is gained by syncing it.
#[derive(Debug)]
struct Unsynced(File);

impl StorageBackend for Unsynced {
    fn len(&self) -> Result<u64, BackendError> {
        Ok(self.0.metadata()?.len())
    }

    fn read(&self, offset: u64, out: &mut [u8]) -> Result<(), BackendError> {
        Ok(self.0.read_exact_at(out, offset)?)
    }

    fn set_len(&self, length: u64) -> Result<(), BackendError> {
        Ok(self.0.set_len(length)?)
    }

    fn sync_data(&self) -> Result<(), BackendError> {
        Ok(())
    }

    fn write(&self, offset: u64, data: &[u8]) -> Result<(), BackendError> {
        Ok(self.0.write_all_at(data, offset)?)
    }
}
