//! A state's database: one sorted table, and a transaction that is always open.
//!
//! What is put can be read at once, and survives a crash from the next commit on. Each value ends in
//! a checksum of its row, so a large state need not be read whole before it is trusted.

use std::collections::VecDeque;
use std::fmt::Display;
use std::ops::RangeInclusive;

use redb::{
    Database, Durability, ReadOnlyDatabase, ReadTransaction, ReadableDatabase, ReadableTable,
    TableDefinition, WriteTransaction,
};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::base::{Error, Result, catch_panic};

const TABLE: TableDefinition<(u8, u64, u64), &[u8]> = TableDefinition::new("ledger");

/// What a row is, which says what the two numbers of its key are. The values are in stored states.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Section {
    /// The hash of a name: JSON.
    Note = 0,
    /// A pane and a number: figures that cannot be taken back. Number 0 describes the others.
    Fixed = 1,
    /// The same, for the figures of the ledger's files.
    Files = 2,
    /// A pane, and the last file in a block of parts.
    Parts = 3,
    /// A file's number: its entry.
    Entry = 4,
    /// Each of these four is a hash, and the number of a file that has it.
    ByIdentity = 5,
    ByName = 6,
    ByChecksum = 7,
    ByNameAndChecksum = 8,
    /// The hash of an identity, or of a name, that is in the opening balance.
    OpeningFile = 9,
    OpeningName = 10,
}

/// A row's key within its section.
pub type RowKey = (u64, u64);
pub type KeyRange = RangeInclusive<RowKey>;
type StoredRow = (RowKey, Vec<u8>);

pub const EVERY_KEY: KeyRange = (0, 0)..=(u64::MAX, u64::MAX);

/// The keys that begin with `first`.
pub fn keys_under(first: u64) -> KeyRange {
    (first, 0)..=(first, u64::MAX)
}

/// A key that stands for some byte strings.
pub fn hashed(strings: &[&[u8]]) -> RowKey {
    let mut hasher = blake3::Hasher::new();
    for string in strings {
        hasher.update(&(string.len() as u64).to_le_bytes()).update(string);
    }
    let hash = hasher.finalize();
    let (halves, _) = hash.as_bytes().as_chunks();
    (u64::from_le_bytes(halves[0]), u64::from_le_bytes(halves[1]))
}

/// The error for a state whose files are not as they were written. `name` is "the state in DIR".
pub fn damaged(name: &str, detail: impl Display) -> Error {
    Error::stopped(format!(
        "{name} is damaged ({detail}); restore it from a backup, or name a new folder"
    ))
}

/// Each transaction comes before its database, so that it ends first.
enum Access {
    Writing { transaction: Option<Box<WriteTransaction>>, database: Database, is_durable: bool },
    Reading { transaction: ReadTransaction, _database: ReadOnlyDatabase },
}

pub struct KeyValues {
    access: Access,
    name: String,
    has_changes: bool,
}

impl KeyValues {
    /// `name` is what messages call it. Unless it `is_durable`, its commits wait for no disk.
    pub fn writing(database: Database, is_durable: bool, name: String) -> Result<Self> {
        let transaction = begin(&database, is_durable).map_err(|error| damaged(&name, error))?;
        let access = Access::Writing { transaction: Some(transaction), database, is_durable };
        Ok(Self { access, name, has_changes: false })
    }

    /// The rows as the last commit left them.
    pub fn reading(database: ReadOnlyDatabase, name: String) -> Result<Self> {
        let transaction = database.begin_read().map_err(|error| damaged(&name, error))?;
        let access = Access::Reading { transaction, _database: database };
        Ok(Self { access, name, has_changes: false })
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn malformed(&self) -> Error {
        damaged(&self.name, "a record is malformed")
    }

    /// The open transaction, for tables of earlier versions.
    pub fn transaction(&self) -> Option<&WriteTransaction> {
        match &self.access {
            Access::Writing { transaction, .. } => transaction.as_deref(),
            Access::Reading { .. } => None,
        }
    }

    pub fn get(&self, section: Section, key: RowKey) -> Result<Option<Vec<u8>>> {
        Ok(self.first(section, key..=key)?.map(|(_, value)| value))
    }

    pub fn first(&self, section: Section, keys: KeyRange) -> Result<Option<StoredRow>> {
        Ok(self.fetch(section, keys, Fetch::First)?.pop_front())
    }

    pub fn last(&self, section: Section, keys: KeyRange) -> Result<Option<StoredRow>> {
        Ok(self.fetch(section, keys, Fetch::Last)?.pop_front())
    }

    /// The rows in order. They are fetched a few at a time.
    pub fn rows(
        &self,
        section: Section,
        keys: KeyRange,
    ) -> impl Iterator<Item = Result<StoredRow>> {
        let (mut rest, mut fetched) = (Some(keys), VecDeque::new());
        std::iter::from_fn(move || {
            if fetched.is_empty() {
                let keys = rest.take()?;
                fetched = match self.fetch(section, keys.clone(), Fetch::Some) {
                    Ok(rows) => rows,
                    Err(error) => return Some(Err(error)),
                };
                let &((first, second), _) = fetched.back()?;
                let next = second.checked_add(1).map(|second| (first, second));
                let next = next.or_else(|| Some((first.checked_add(1)?, 0)));
                rest = next.filter(|next| next <= keys.end()).map(|next| next..=*keys.end());
            }
            fetched.pop_front().map(Ok)
        })
    }

    fn fetch(&self, section: Section, keys: KeyRange, which: Fetch) -> Result<VecDeque<StoredRow>> {
        let fetch = || match &self.access {
            Access::Writing { transaction: None, .. } => Err(redb::Error::DatabaseClosed),
            Access::Writing { transaction: Some(write), .. } => {
                which.from(&write.open_table(TABLE)?, section, keys)
            }
            Access::Reading { transaction, .. } => match transaction.open_table(TABLE) {
                Err(redb::TableError::TableDoesNotExist(_)) => Ok(VecDeque::new()),
                table => which.from(&table?, section, keys),
            },
        };
        // redb trusts its pages, and may panic over a damaged one.
        let fetched = catch_panic(fetch).map_err(|_| self.malformed())?;
        fetched.map_err(|error| damaged(&self.name, error))
    }

    pub fn put(&mut self, section: Section, key: RowKey, value: &[u8]) -> Result<()> {
        let stored = [value, &checksum(section, key, value)].concat();
        self.change(|table| table.insert(full(section, key), &*stored).map(drop))
    }

    pub fn remove(&mut self, section: Section, keys: KeyRange) -> Result<()> {
        let (first, last) = (full(section, *keys.start()), full(section, *keys.end()));
        if first == last {
            return self.change(|table| table.remove(first).map(drop));
        }
        self.change(|table| table.retain_in(first..=last, |_, _| false))
    }

    fn change(
        &mut self,
        change: impl FnOnce(&mut redb::Table<(u8, u64, u64), &[u8]>) -> redb::Result,
    ) -> Result<()> {
        self.has_changes = true;
        let write = self.transaction().ok_or(redb::Error::DatabaseClosed);
        let changed = catch_panic(|| Ok(change(&mut write?.open_table(TABLE)?)?));
        changed.map_err(|_| self.malformed())?.map_err(|error| self.unsaved(error))
    }

    pub fn note<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>> {
        let json = self.get(Section::Note, hashed(&[name.as_bytes()]))?;
        json.map(|json| serde_json::from_slice(&json).map_err(|_| self.malformed())).transpose()
    }

    pub fn set_note(&mut self, name: &str, note: &impl Serialize) -> Result<()> {
        let (key, json) = (hashed(&[name.as_bytes()]), serde_json::to_vec(note));
        let json = json.map_err(|_| self.malformed())?;
        if self.get(Section::Note, key)?.as_ref() == Some(&json) {
            return Ok(());
        }
        self.put(Section::Note, key, &json)
    }

    pub fn has_changes(&self) -> bool {
        self.has_changes
    }

    /// Makes all changes so far last, or none of them. If it fails, so must the run.
    pub fn commit(&mut self) -> Result<()> {
        let Access::Writing { transaction, database, is_durable } = &mut self.access else {
            return Ok(());
        };
        let Some(write) = transaction.take_if(|_| self.has_changes) else { return Ok(()) };
        let next = write.commit().map_err(Into::into).and_then(|()| begin(database, *is_durable));
        self.has_changes = false;
        next.map(|next| *transaction = Some(next)).map_err(|error| self.unsaved(error))
    }

    fn unsaved(&self, error: redb::Error) -> Error {
        Error::stopped(format!("{} cannot be saved: {error}", self.name))
    }
}

fn begin(database: &Database, is_durable: bool) -> Result<Box<WriteTransaction>, redb::Error> {
    let mut write = database.begin_write()?;
    if is_durable {
        // With one phase, damage to the last commit would look like a crash in it, and be rolled
        // back.
        write.set_two_phase_commit(true);
    } else {
        write.set_durability(Durability::None)?;
    }
    Ok(Box::new(write))
}

fn full(section: Section, (first, second): RowKey) -> (u8, u64, u64) {
    (section as u8, first, second)
}

fn checksum(section: Section, (first, second): RowKey, value: &[u8]) -> [u8; 4] {
    let mut hasher = crc32fast::Hasher::new_with_initial(section as u32);
    [&first.to_le_bytes(), &second.to_le_bytes(), value].iter().for_each(|b| hasher.update(b));
    hasher.finalize().to_le_bytes()
}

/// Which rows of a range are wanted.
#[derive(Clone, Copy, PartialEq)]
enum Fetch {
    First,
    Last,
    /// As many from its start as are worth holding.
    Some,
}

impl Fetch {
    fn from(
        self,
        table: &impl ReadableTable<(u8, u64, u64), &'static [u8]>,
        section: Section,
        keys: KeyRange,
    ) -> Result<VecDeque<StoredRow>, redb::Error> {
        let mut range = table.range(full(section, *keys.start())..=full(section, *keys.end()))?;
        let (mut rows, mut bytes) = (VecDeque::new(), 0);
        while let Some(row) = if self == Self::Last { range.next_back() } else { range.next() } {
            let (key, stored) = row?;
            let (key, stored) = ((key.value().1, key.value().2), stored.value());
            let checked = stored.split_last_chunk();
            let Some((value, _)) =
                checked.filter(|(value, crc)| **crc == checksum(section, key, value))
            else {
                return Err(redb::Error::Corrupted("a record fails its checksum".to_owned()));
            };
            rows.push_back((key, value.to_vec()));
            bytes += value.len() + 256;
            if self != Self::Some || bytes > 64 << 10 {
                break;
            }
        }
        Ok(rows)
    }
}
