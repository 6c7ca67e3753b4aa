//! `--state`: totals that survive a crash exactly.
//!
//! One transaction saves the keys that changed together with the identities of the units that
//! changed them. A unit that is replayed after that is recognised, and not added again.

use std::io;
use std::ops::Range;

use redb::{Database, ReadableDatabase, ReadableTable, TableDefinition, WriteTransaction};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::folder::StateFolder;
use super::included::{IncludedUnits, Inclusion};
use super::known_topics::KnownTopics;
use super::saved_figures::{self, malformed};
use crate::aggregate::panes::EarlierWindows;
use crate::aggregate::spec::AggregateSpec;
use crate::aggregate::subtotal::{Scope, Subtotal};
use crate::aggregate::tables::Part;
use crate::aggregate::time::WindowBook;
use crate::base::{Cause, Error, Fault, Remedy, Result};
use crate::topology::Context;
use crate::tuple::{Identity, Receipt, Unit};

/// `heading`, `logs`, `windows`, and 0.2.0's `closed`; as JSON.
const NOTES: TableDefinition<&str, &str> = TableDefinition::new("notes");

pub struct State {
    /// It is opened by [`State::open`]. As the earlier field, it closes before the folder's lock goes.
    database: Option<Database>,
    folder: StateFolder,
    included: IncludedUnits,
    logs: KnownTopics,
}

impl State {
    pub fn new(folder: StateFolder) -> Self {
        Self {
            database: None,
            folder,
            included: IncludedUnits::default(),
            logs: KnownTopics::default(),
        }
    }

    /// Opens or creates the state.
    pub(in crate::aggregate) fn open(&mut self, spec: &AggregateSpec) -> Result<EarlierWindows> {
        let database = self.database.insert(self.folder.open(|write| {
            write.open_table(NOTES)?;
            IncludedUnits::create(write)?;
            saved_figures::create(write, spec.groups.keeps_values())
        })?);
        let mut load = || -> Result<_, redb::Error> {
            let read = database.begin_read()?;
            self.included = IncludedUnits::load(&read)?;
            self.logs = read_note(&read, "logs")?.unwrap_or_default();
            Ok(EarlierWindows {
                heading: read_note(&read, "heading")?,
                book: read_note(&read, "windows")?.unwrap_or_default(),
                gone_until: read_note(&read, "closed")?,
            })
        };
        load().map_err(|error| self.folder.damaged(error))
    }

    pub(in crate::aggregate) fn close(&mut self) {
        self.database = None;
    }

    pub(in crate::aggregate) fn read(
        &self,
        spec: &AggregateSpec,
        scope: Scope,
    ) -> Result<Option<Part>> {
        let Some(database) = &self.database else { return Ok(None) };
        let read = || saved_figures::load(&database.begin_read()?, spec, &scope);
        read().map_err(|error| self.folder.damaged(error))
    }

    pub(super) fn first_pane(&self, from: i64) -> Result<Option<i64>> {
        let Some(database) = &self.database else { return Ok(None) };
        let read = || saved_figures::first_pane(&database.begin_read()?, from);
        read().map_err(|error| self.folder.damaged(error))
    }

    pub(in crate::aggregate) fn check(&self, cx: &Context, unit: &Unit) -> Result<(), Fault> {
        match (self.inclusion(unit)?, &unit.label().identity) {
            (Inclusion::Overlaps(offset), _) => {
                return Err(
                    Cause::new(Remedy::Cut(offset), "part of it is in the saved totals").into()
                );
            }
            (Inclusion::Included, Some(Identity::File(_))) if !unit.is_member() => {
                cx.run.note(format_args!(
                    "{}: {}: it is in the saved totals already, and is not added again",
                    cx.stage_name(),
                    unit.locate(None)
                ))
            }
            _ => {}
        }
        Ok(())
    }

    pub(super) fn includes(&self, unit: &Unit) -> Result<bool> {
        Ok(self.inclusion(unit)? == Inclusion::Included)
    }

    /// Notes units for the next save, and says whether they are all new.
    pub(in crate::aggregate) fn record_all(&mut self, receipts: &[Receipt]) -> Result<bool> {
        receipts.iter().try_fold(true, |is_new, receipt| Ok(self.record(receipt.unit())? && is_new))
    }

    fn inclusion(&self, unit: &Unit) -> Result<Inclusion> {
        let (identity, Some(database)) = (identity(unit)?, &self.database) else {
            return Ok(Inclusion::New);
        };
        if let Identity::Range { partition, log, .. } = identity {
            let checked = self.logs.check(partition, log, self.included.end_of(partition));
            checked.map_err(|problem| Error::Stopped(self.folder.refusal(problem)))?;
        }
        let look_up = || self.included.inclusion(&database.begin_read()?, identity);
        look_up().map_err(|error| self.folder.damaged(error))
    }

    /// Notes a unit for the next save, and says whether it is new.
    fn record(&mut self, unit: &Unit) -> Result<bool> {
        match self.inclusion(unit)? {
            Inclusion::Included => Ok(false),
            Inclusion::New => {
                self.included.record(identity(unit)?);
                self.logs.record(identity(unit)?);
                Ok(true)
            }
            Inclusion::Overlaps(_) => {
                Err(Error::stopped(format!("{} was sent twice at once", unit.locate(None))))
            }
        }
    }

    /// Adds `changes`, with the units recorded since the last save.
    pub(in crate::aggregate) fn save(
        &mut self,
        spec: &AggregateSpec,
        changes: Subtotal,
        windows: Option<(&WindowBook, Vec<Range<i64>>)>,
    ) -> Result<()> {
        let Some(database) = &self.database else { return Ok(()) };
        let save = || -> Result<(), redb::Error> {
            let mut write = database.begin_write()?;
            // With one phase, damage to the last commit would look like a crash in it, and be
            // rolled back.
            write.set_two_phase_commit(true);
            if changes.heading.is_some() {
                write_note(&write, "heading", &changes.heading)?;
            }
            saved_figures::save(&write, &spec.groups, changes)?;
            if let Some((book, discarded)) = windows {
                for panes in discarded {
                    saved_figures::discard(&write, &spec.groups, panes)?;
                }
                write_note(&write, "windows", book)?;
            }
            write_note(&write, "logs", &self.logs)?;
            self.included.save(&write)?;
            Ok(write.commit()?)
        };
        save().map_err(|error| {
            Error::Stopped(self.folder.refusal(format_args!("cannot be saved: {error}")))
        })
    }
}

fn identity(unit: &Unit) -> Result<&Identity> {
    unit.label().identity.as_ref().ok_or_else(|| {
        Error::stopped(format!(
            "{} has no identity, so --state cannot count it exactly once; a program before it must \
             anchor what it emits",
            unit.locate(None)
        ))
    })
}

fn read_note<T: DeserializeOwned>(
    read: &redb::ReadTransaction,
    name: &str,
) -> Result<Option<T>, redb::Error> {
    let notes = read.open_table(NOTES)?;
    let Some(note) = notes.get(name)? else { return Ok(None) };
    serde_json::from_str(note.value()).map_err(|_| malformed())
}

fn write_note(
    write: &WriteTransaction,
    name: &str,
    note: &impl Serialize,
) -> Result<(), redb::Error> {
    let text = serde_json::to_string(note).map_err(io::Error::other)?;
    write.open_table(NOTES)?.insert(name, &*text)?;
    Ok(())
}
