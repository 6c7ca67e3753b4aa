//! The ledger's list: an entry for each file that has arrived, numbered from 1, and its indexes.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use super::database::{EVERY_KEY, KeyValues, RowKey, Section, hashed};
use crate::base::Result;
use crate::spill::record;

/// What has become of a file. The values are in stored states.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum FileStatus {
    #[default]
    Counted = 0,
    Repeat = 1,
    Refused = 2,
    Replaced = 3,
    Removed = 4,
}

impl FileStatus {
    const ALL: [Self; 5] =
        [Self::Counted, Self::Repeat, Self::Refused, Self::Replaced, Self::Removed];

    pub fn word(self) -> &'static str {
        ["counted", "repeat", "refused", "replaced", "removed"][self as usize]
    }
}

#[derive(Clone, Default)]
pub struct FileEntry {
    /// Its place in the list, or 0 until it has one.
    pub number: u64,
    pub status: FileStatus,
    /// The name that its sender gave it.
    pub name: Vec<u8>,
    /// The folder that it stays in, under `watch --keep`.
    pub folder: Vec<u8>,
    /// When it was first taken, in microseconds since the epoch.
    pub taken: u64,
    pub bytes: u64,
    pub rows: u64,
    /// Empty if the stage that read it gave none.
    pub checksum: Vec<u8>,
    /// Stands for the file itself; in a mirror, for one version of it under one command.
    pub identity: RowKey,
    /// Its place among the state's headings, if it has one.
    pub heading: Option<usize>,
    /// The panes that its part has figures in, in order.
    pub panes: Vec<i64>,
}

impl FileEntry {
    pub fn path(&self) -> PathBuf {
        Path::new(OsStr::from_bytes(&self.folder)).join(OsStr::from_bytes(&self.name))
    }

    pub fn time(&self) -> String {
        let time = jiff::Timestamp::from_microsecond(self.taken.cast_signed());
        format!("{:.0}", time.unwrap_or_default())
    }

    pub fn checksum_text(&self) -> String {
        self.checksum.iter().map(|byte| format!("{byte:02x}")).collect()
    }

    pub fn adds_nothing(&self) -> bool {
        self.panes.is_empty() || self.bytes == 0
    }

    fn encode(&self) -> Vec<u8> {
        let mut out = Vec::new();
        let heading = self.heading.map_or(0, |place| place as u64 + 1);
        let (first, second) = self.identity;
        for number in
            [self.status as u64, self.taken, self.bytes, self.rows, first, second, heading]
        {
            record::put_number(&mut out, number);
        }
        for string in [&self.name, &self.folder, &self.checksum] {
            record::put(&mut out, string);
        }
        let mut before = 0;
        for &pane in &self.panes {
            record::put_number(&mut out, pane.wrapping_sub(before).cast_unsigned());
            before = pane;
        }
        out
    }

    fn decode(number: u64, mut bytes: &[u8]) -> Option<Self> {
        let mut next = || record::take_number(&mut bytes);
        let (status, taken, size, rows) = (next()?, next()?, next()?, next()?);
        let (identity, heading) = ((next()?, next()?), (next()? as usize).checked_sub(1));
        let mut next = || record::take(&mut bytes).map(<[u8]>::to_vec);
        let (name, folder, checksum) = (next()?, next()?, next()?);
        let panes =
            std::iter::from_fn(|| record::take_number(&mut bytes)).scan(0i64, |pane, step| {
                *pane = pane.wrapping_add(step.cast_signed());
                Some(*pane)
            });
        let (status, panes) = (*FileStatus::ALL.get(status as usize)?, panes.collect());
        Some(Self {
            number,
            status,
            name,
            folder,
            taken,
            bytes: size,
            rows,
            checksum,
            identity,
            heading,
            panes,
        })
    }

    fn name_key(&self) -> u64 {
        hashed(&[&self.folder, &self.name]).0
    }

    /// Its rows in the indexes of counted files.
    fn counted_keys(&self) -> impl Iterator<Item = (Section, RowKey)> {
        let has_bytes = !self.checksum.is_empty() && !self.adds_nothing();
        let by_checksum = has_bytes.then(|| (Section::ByChecksum, hashed(&[&self.checksum]).0));
        let keys = std::iter::once((Section::ByName, self.name_key())).chain(by_checksum);
        keys.map(|(section, hash)| (section, (hash, self.number)))
    }
}

pub fn get(rows: &KeyValues, number: u64) -> Result<Option<FileEntry>> {
    let bytes = rows.get(Section::Entry, (number, 0))?;
    bytes.map(|bytes| FileEntry::decode(number, &bytes).ok_or_else(|| rows.malformed())).transpose()
}

/// Every entry, in order of arrival.
pub fn all(rows: &KeyValues) -> impl Iterator<Item = Result<FileEntry>> {
    rows.rows(Section::Entry, EVERY_KEY).map(|row| {
        let ((number, _), bytes) = row?;
        FileEntry::decode(number, &bytes).ok_or_else(|| rows.malformed())
    })
}

/// Writes a new entry, or one whose status has changed.
pub fn put(rows: &mut KeyValues, entry: &FileEntry) -> Result<()> {
    for (section, key) in entry.counted_keys() {
        match entry.status {
            FileStatus::Counted => rows.put(section, key, &[])?,
            // A copy of it may still be waiting in failed/.
            FileStatus::Replaced if section == Section::ByChecksum => {}
            FileStatus::Replaced | FileStatus::Removed => rows.remove(section, key..=key)?,
            FileStatus::Repeat | FileStatus::Refused => {}
        }
    }
    rows.put(Section::Entry, (entry.number, 0), &entry.encode())
}

/// Lets a dropped file be found when it comes again. `kept_as` is its name in `finished/` or
/// `failed/`, from where it may be moved back.
pub fn index_arrival(rows: &mut KeyValues, entry: &FileEntry, kept_as: &[u8]) -> Result<()> {
    rows.put(Section::ByIdentity, (entry.identity.0, entry.number), &[])?;
    // However often a file is repeated, the search for the counted one stays short.
    let own = (entry.status != FileStatus::Repeat).then_some(&*entry.name);
    let names = own.into_iter().chain((kept_as != entry.name).then_some(kept_as));
    for name in names.filter(|_| !entry.checksum.is_empty()) {
        let hash = hashed(&[name, &entry.checksum]).0;
        rows.put(Section::ByNameAndChecksum, (hash, entry.number), &[])?;
    }
    Ok(())
}

/// Takes an entry off the list. Searches pass over any rows that [`index_arrival`] made for it.
pub fn delete(rows: &mut KeyValues, entry: &FileEntry) -> Result<()> {
    entry.counted_keys().try_for_each(|(section, key)| rows.remove(section, key..=key))?;
    rows.remove(Section::Entry, (entry.number, 0)..=(entry.number, 0))
}

pub fn clear(rows: &mut KeyValues) -> Result<()> {
    let mut sections = [Section::Entry, Section::ByName, Section::ByChecksum].into_iter();
    sections.try_for_each(|section| rows.remove(section, EVERY_KEY))
}

/// The newest entry under a hash that `is_wanted`.
fn newest(
    rows: &KeyValues,
    (section, hash): (Section, u64),
    is_wanted: impl Fn(&FileEntry) -> bool,
) -> Result<Option<FileEntry>> {
    let mut last = u64::MAX;
    while let Some(((_, number), _)) = rows.last(section, (hash, 0)..=(hash, last))? {
        if let Some(entry) = get(rows, number)?.filter(&is_wanted) {
            return Ok(Some(entry));
        }
        last = number - 1;
    }
    Ok(None)
}

/// The latest arrival of the very file.
pub fn same_file(rows: &KeyValues, file: &FileEntry) -> Result<Option<FileEntry>> {
    newest(rows, (Section::ByIdentity, file.identity.0), |other| other.identity == file.identity)
}

/// The newest counted file with its name.
pub fn same_name(rows: &KeyValues, file: &FileEntry) -> Result<Option<FileEntry>> {
    let is_same = |other: &FileEntry| other.name == file.name && other.folder == file.folder;
    newest(rows, (Section::ByName, file.name_key()), is_same)
}

/// The newest file with its bytes and another name, among those that are counted or else replaced.
pub fn same_bytes(
    rows: &KeyValues,
    file: &FileEntry,
    status: FileStatus,
) -> Result<Option<FileEntry>> {
    let is_copy = |other: &FileEntry| {
        other.status == status && other.checksum == file.checksum && other.name != file.name
    };
    newest(rows, (Section::ByChecksum, hashed(&[&file.checksum]).0), is_copy)
}

/// The newest file that `is_wanted` among those with its bytes that were sent or kept under its name.
pub fn same_name_and_bytes(
    rows: &KeyValues,
    file: &FileEntry,
    is_wanted: impl Fn(&FileEntry) -> bool,
) -> Result<Option<FileEntry>> {
    let key = (Section::ByNameAndChecksum, hashed(&[&file.name, &file.checksum]).0);
    newest(rows, key, |other| other.checksum == file.checksum && is_wanted(other))
}
