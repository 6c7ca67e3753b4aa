//! States of versions 1 and 2, which have totals and no ledger, become an opening balance.
//!
//! It is one transaction in the same database, so a kill leaves the old tables or the new one.

use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::sync::Arc;

use redb::{ReadTransaction, ReadableTable, TableDefinition, TableHandle};
use walkdir::WalkDir;

use super::database::{Section, damaged, hashed};
use super::ranges::IncludedRanges;
use super::store::Store;
use crate::aggregate::heading::Heading;
use crate::aggregate::tables::{GroupRecord, GroupSpec, Part, Summary};
use crate::base::{Error, Result};
use crate::value::number::Decimal;

/// A pane and a key; to a count as eight bytes, least first, or to the rows and the summaries as JSON.
const TOTALS: TableDefinition<(i64, &[u8]), &[u8]> = TableDefinition::new("totals");
/// Only in version 2. A pane, a key, a field and one of its numbers; to how often that occurs.
const NUMBERS: TableDefinition<ValueRow, u64> = TableDefinition::new("numbers");
/// Only in version 2. A pane, a key, a field and one of its different values.
const DISTINCT: TableDefinition<ValueRow, ()> = TableDefinition::new("distinct");
/// The identities of the files that are included.
const FILES: TableDefinition<&str, ()> = TableDefinition::new("files");
/// A partition and the start of a range of it that is included; to the end of that range.
const RANGES: TableDefinition<(&str, u64), u64> = TableDefinition::new("ranges");
/// `heading`, `logs`, and `closed` for the end of the last window that was written and is gone.
const NOTES: TableDefinition<&str, &str> = TableDefinition::new("notes");

type ValueRow<'a> = (i64, &'a [u8], u64, &'a [u8]);

/// What an old state knew beside its figures and its files.
#[derive(Default)]
pub struct OldNotes {
    pub heading: Option<Heading>,
    pub ranges: IncludedRanges,
    pub closed: Option<i64>,
}

/// Why the migration stops: the old tables cannot be read, or the new one written.
enum Trouble {
    Old(String),
    New(Error),
}

impl<E: std::error::Error> From<E> for Trouble {
    fn from(error: E) -> Self {
        Self::Old(error.to_string())
    }
}

fn malformed() -> Trouble {
    Trouble::Old("a record is malformed".to_owned())
}

pub fn is_old(read: &ReadTransaction) -> bool {
    read.list_tables().is_ok_and(|mut tables| tables.any(|table| table.name() == TOTALS.name()))
}

/// Moves what `old` has into the store's open transaction. The names in the folder `finished` are
/// taken to be those of the files in it.
pub fn migrate(
    old: &ReadTransaction,
    store: &mut Store,
    groups: &Arc<GroupSpec>,
    finished: Option<&Path>,
) -> Result<OldNotes> {
    let mut copy = || {
        copy_figures(old, store, groups)?;
        let notes = copy_units(old, store, finished)?;
        let write = store.rows.transaction().ok_or_else(malformed)?;
        for table in old.list_tables()? {
            write.delete_table(table)?;
        }
        Ok(notes)
    };
    copy().map_err(|trouble| match trouble {
        Trouble::Old(detail) => damaged(store.rows.name(), detail),
        Trouble::New(error) => error,
    })
}

fn copy_figures(
    old: &ReadTransaction,
    store: &mut Store,
    groups: &Arc<GroupSpec>,
) -> Result<(), Trouble> {
    let totals = old.open_table(TOTALS)?;
    let mut next = totals.first()?.map(|(row, _)| row.value().0);
    while let Some(pane) = next.take() {
        let mut part = Part::new(Arc::new(GroupSpec { may_spill: true, ..(**groups).clone() }));
        let mut import = |key: &[u8], record: GroupRecord| {
            part.import(key, record).and_then(|()| part.relieve(1)).map_err(Trouble::New)
        };
        for entry in totals.range((pane, &b""[..])..)? {
            let (row, figures) = entry?;
            if row.value().0 != pane {
                next = Some(row.value().0);
                break;
            }
            let (rows, summaries) = decode(groups, figures.value()).ok_or_else(malformed)?;
            import(row.value().1, GroupRecord::Figures { rows, summaries: &summaries })?;
        }
        if groups.keeps_values() {
            copy_values(old, pane, groups.fields.len(), &mut import)?;
        }
        store.add(pane, part).map_err(Trouble::New)?;
    }
    Ok(())
}

fn decode(groups: &GroupSpec, figures: &[u8]) -> Option<(u64, Vec<Summary>)> {
    if groups.ranking.is_some() {
        return Some((u64::from_le_bytes(figures.try_into().ok()?), Vec::new()));
    }
    let (rows, summaries): (u64, Vec<Summary>) = serde_json::from_slice(figures).ok()?;
    (summaries.len() == groups.fields.len()).then_some((rows, summaries))
}

fn copy_values(
    old: &ReadTransaction,
    pane: i64,
    fields: usize,
    import: &mut impl FnMut(&[u8], GroupRecord) -> Result<(), Trouble>,
) -> Result<(), Trouble> {
    let known = |field: u64| Some(field as usize).filter(|&it| it < fields).ok_or_else(malformed);
    let first = (pane, &b""[..], 0, &b""[..]);
    for entry in old.open_table(NUMBERS)?.range(first..)? {
        let (row, times) = entry?;
        let ((own, key, field, text), times) = (row.value(), times.value());
        if own != pane {
            break;
        }
        let number = &Decimal::from_written(text).ok_or_else(malformed)?;
        import(key, GroupRecord::Number { field: known(field)?, number, times })?;
    }
    for entry in old.open_table(DISTINCT)?.range(first..)? {
        let (row, _) = entry?;
        let (own, key, field, value) = row.value();
        if own != pane {
            break;
        }
        import(key, GroupRecord::Distinct { field: known(field)?, value, times: 1 })?;
    }
    Ok(())
}

/// Notes that the opening balance has a file of this name. If that may have been numbered, as
/// `a.2.csv` or `a.2`, it notes the sender's too.
pub fn add_opening_name(store: &mut Store, name: &[u8]) -> Result<()> {
    let is_number = |part: &[u8]| {
        part.iter().all(u8::is_ascii_digit) && !matches!(part, [] | [b'1'] | [b'0', ..])
    };
    let mut parts = Vec::from_iter(name.split(|&byte| byte == b'.'));
    loop {
        store.rows.put(Section::OpeningName, hashed(&[&parts.join(&b'.')]), &[])?;
        let number = (1..parts.len()).rev().take(2).filter(|&at| is_number(parts[at])).min();
        let Some(at) = number else { return Ok(()) };
        parts.remove(at);
    }
}

fn copy_units(
    old: &ReadTransaction,
    store: &mut Store,
    finished: Option<&Path>,
) -> Result<OldNotes, Trouble> {
    let (mut notes, mut has_files) = (OldNotes::default(), false);
    for entry in old.open_table(FILES)?.iter()? {
        let identity = hashed(&[entry?.0.value().as_bytes()]);
        store.rows.put(Section::OpeningFile, identity, &[]).map_err(Trouble::New)?;
        has_files = true;
    }
    if let Some(finished) = finished.filter(|_| has_files) {
        for found in WalkDir::new(finished).into_iter().flatten() {
            if let (Ok(name), true) =
                (found.path().strip_prefix(finished), found.file_type().is_file())
            {
                add_opening_name(store, name.as_os_str().as_bytes()).map_err(Trouble::New)?;
            }
        }
    }
    for entry in old.open_table(RANGES)?.iter()? {
        let (key, end) = entry?;
        let (partition, start) = key.value();
        notes.ranges.ranges.entry(partition.to_owned()).or_default().push((start, end.value()));
    }
    for entry in old.open_table(NOTES)?.iter()? {
        let (name, json) = entry?;
        match name.value() {
            "heading" => notes.heading = serde_json::from_str(json.value())?,
            "logs" => notes.ranges.logs = serde_json::from_str(json.value())?,
            "closed" => notes.closed = serde_json::from_str(json.value())?,
            _ => {}
        }
    }
    Ok(notes)
}
