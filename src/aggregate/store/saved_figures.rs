//! The tables of a state that hold its figures. Each row begins with a pane's start, or `WHOLE`,
//! and a group's key.

use std::io;
use std::ops::Range;

use redb::{ReadTransaction, ReadableTable, TableDefinition, WriteTransaction};

use crate::aggregate::spec::AggregateSpec;
use crate::aggregate::subtotal::{Scope, Subtotal};
use crate::aggregate::tables::{GroupRecord, GroupSpec, Part, Summary};
use crate::value::number::Decimal;

const WHOLE: i64 = i64::MAX;

/// To a count as eight bytes, least first; or for statistics, to the rows and the summaries as JSON.
const TOTALS: TableDefinition<(i64, &[u8]), &[u8]> = TableDefinition::new("totals");
/// Only in version 2. It goes on with a field and one of its numbers; to how often that occurs.
const NUMBERS: TableDefinition<ValueRow, u64> = TableDefinition::new("numbers");
/// Only in version 2. It goes on with a field and one of its different values.
const DISTINCT: TableDefinition<ValueRow, ()> = TableDefinition::new("distinct");

type ValueRow<'a> = (i64, &'a [u8], u64, &'a [u8]);

pub fn malformed() -> redb::Error {
    redb::Error::Corrupted("a record is malformed".to_owned())
}

pub fn create(write: &WriteTransaction, keeps_values: bool) -> Result<(), redb::Error> {
    write.open_table(TOTALS)?;
    if keeps_values {
        write.open_table(NUMBERS)?;
        write.open_table(DISTINCT)?;
    }
    Ok(())
}

fn pane_of(scope: &Scope) -> i64 {
    if let Scope::Pane(pane) = scope { *pane } else { WHOLE }
}

pub fn first_pane(read: &ReadTransaction, from: i64) -> Result<Option<i64>, redb::Error> {
    let totals = read.open_table(TOTALS)?;
    let first = totals.range((from, &b""[..])..)?.next().transpose()?;
    Ok(first.map(|(row, _)| row.value().0))
}

pub fn load(
    read: &ReadTransaction,
    spec: &AggregateSpec,
    scope: &Scope,
) -> Result<Option<Part>, redb::Error> {
    let (mut total, pane) = (None, pane_of(scope));
    let (nothing, mut import) = (&b""[..], |key: &[u8], record: GroupRecord| {
        let part = total.get_or_insert_with(|| Part::new(spec.groups.clone()));
        part.import(key, record).map_err(|error| io::Error::other(error.to_string()))
    });
    for entry in read.open_table(TOTALS)?.range((pane, nothing)..)? {
        let (row, figures) = entry?;
        if row.value().0 != pane {
            break;
        }
        let (rows, summaries) = decode(&spec.groups, figures.value()).ok_or_else(malformed)?;
        import(row.value().1, GroupRecord::Figures { rows, summaries: &summaries })?;
    }
    if !spec.groups.keeps_values() {
        return Ok(total);
    }
    let known = |field: u64| {
        Some(field as usize).filter(|&field| field < spec.groups.fields.len()).ok_or_else(malformed)
    };
    for entry in read.open_table(NUMBERS)?.range((pane, nothing, 0, nothing)..)? {
        let (row, times) = entry?;
        let (at, key, field, text) = row.value();
        if at != pane {
            break;
        }
        let number = &Decimal::from_written(text).ok_or_else(malformed)?;
        import(key, GroupRecord::Number { field: known(field)?, number, times: times.value() })?;
    }
    for entry in read.open_table(DISTINCT)?.range((pane, nothing, 0, nothing)..)? {
        let (row, _) = entry?;
        let (at, key, field, value) = row.value();
        if at != pane {
            break;
        }
        import(key, GroupRecord::Distinct { field: known(field)?, value })?;
    }
    Ok(total)
}

fn decode(spec: &GroupSpec, figures: &[u8]) -> Option<(u64, Vec<Summary>)> {
    if spec.ranking.is_some() {
        return Some((u64::from_le_bytes(figures.try_into().ok()?), Vec::new()));
    }
    let (rows, summaries): (u64, Vec<Summary>) = serde_json::from_slice(figures).ok()?;
    (summaries.len() == spec.fields.len()).then_some((rows, summaries))
}

fn encode(spec: &GroupSpec, rows: u64, summaries: &[Summary]) -> Vec<u8> {
    match spec.ranking {
        Some(_) => rows.to_le_bytes().into(),
        None => serde_json::to_vec(&(rows, summaries)).unwrap_or_default(),
    }
}

/// The rows that one part's changes call for, each list in order so that a page is written once.
#[derive(Default)]
struct ChangedRows {
    figures: Vec<(Vec<u8>, u64, Vec<Summary>)>,
    numbers: Vec<(Vec<u8>, u64, Vec<u8>, u64)>,
    distinct: Vec<(Vec<u8>, u64, Vec<u8>)>,
}

impl ChangedRows {
    fn new(changes: Part) -> crate::base::Result<Self> {
        let mut rows = Self::default();
        changes.export(&mut |key, record| {
            match record {
                GroupRecord::Figures { rows: count, summaries } => {
                    rows.figures.push((key.into(), count, summaries.into()))
                }
                GroupRecord::Number { field, number, times } => {
                    rows.numbers.push((key.into(), field as u64, number.to_string().into(), times));
                }
                GroupRecord::Distinct { field, value } => {
                    rows.distinct.push((key.into(), field as u64, value.into()));
                }
            }
            Ok(())
        })?;
        rows.figures.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        rows.numbers.sort_unstable();
        rows.distinct.sort_unstable();
        Ok(rows)
    }
}

/// Adds `changes` to what is saved.
pub fn save(
    write: &WriteTransaction,
    spec: &GroupSpec,
    changes: Subtotal,
) -> Result<(), redb::Error> {
    let mut totals = write.open_table(TOTALS)?;
    let failure = |error: crate::base::Error| io::Error::other(error.to_string());
    for entry in changes.into_parts().map_err(failure)? {
        let (scope, changes) = entry.map_err(failure)?;
        let (pane, mut rows) = (pane_of(&scope), ChangedRows::new(changes).map_err(failure)?);
        for (key, count, summaries) in &mut rows.figures {
            if let Some(saved) = totals.get((pane, &**key))? {
                let (before, others) = decode(spec, saved.value()).ok_or_else(malformed)?;
                *count = count.saturating_add(before);
                summaries.iter_mut().zip(&others).for_each(|(own, other)| own.merge(other));
            }
            totals.insert((pane, &**key), &*encode(spec, *count, summaries))?;
        }
        if !spec.keeps_values() {
            continue;
        }
        let (mut numbers, mut distinct) = (write.open_table(NUMBERS)?, write.open_table(DISTINCT)?);
        for (key, field, number, times) in &rows.numbers {
            let row = (pane, &**key, *field, &**number);
            let before = numbers.get(row)?.map_or(0, |times| times.value());
            numbers.insert(row, before + times)?;
        }
        for (key, field, value) in &rows.distinct {
            let row = (pane, &**key, *field, &**value);
            if distinct.get(row)?.is_none() {
                distinct.insert(row, ())?;
            }
        }
    }
    Ok(())
}

pub fn discard(
    write: &WriteTransaction,
    spec: &GroupSpec,
    Range { start, end }: Range<i64>,
) -> Result<(), redb::Error> {
    let nothing = &b""[..];
    write.open_table(TOTALS)?.retain_in((start, nothing)..(end, nothing), |_, _| false)?;
    if spec.keeps_values() {
        write
            .open_table(NUMBERS)?
            .retain_in((start, nothing, 0, nothing)..(end, nothing, 0, nothing), |_, _| false)?;
        write
            .open_table(DISTINCT)?
            .retain_in((start, nothing, 0, nothing)..(end, nothing, 0, nothing), |_, _| false)?;
    }
    Ok(())
}
