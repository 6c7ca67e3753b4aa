//! `--state`: totals that survive a crash exactly.
//!
//! One transaction saves the keys that changed together with the identities of the units that
//! changed them. A unit that is replayed after that is recognised, and not added again.

use std::io;

use redb::{Database, ReadableDatabase, ReadableTable, TableDefinition, WriteTransaction};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::folder::StateFolder;
use super::included::{IncludedUnits, Inclusion};
use super::known_topics::KnownTopics;
use super::saved_figures::{self, malformed};
use crate::aggregate::spec::AggregateSpec;
use crate::aggregate::subtotal::Subtotal;
use crate::base::{Error, Result};
use crate::tuple::{Identity, Unit};

/// `heading`, `logs`, and `closed` for the end of the last window that is written and gone; as JSON.
const NOTES: TableDefinition<&str, &str> = TableDefinition::new("notes");

/// The windows that a state need keep no longer.
#[derive(Clone, Copy)]
pub struct ClosedWindows {
    /// The end of the last of them.
    pub closed: i64,
    /// The first pane that a later window needs.
    pub first_kept: i64,
}

pub struct State {
    /// It is opened by [`State::load`]. As the earlier field, it closes before the folder's lock goes.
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

    /// Opens or creates the state. It gives the totals, and how far windows have closed.
    pub(in crate::aggregate) fn load(
        &mut self,
        spec: &AggregateSpec,
    ) -> Result<(Subtotal, Option<i64>)> {
        let database = self.database.insert(self.folder.open(|write| {
            write.open_table(NOTES)?;
            IncludedUnits::create(write)?;
            saved_figures::create(write, spec.groups.keeps_values())
        })?);
        let mut load = || -> Result<_, redb::Error> {
            let read = database.begin_read()?;
            self.included = IncludedUnits::load(&read)?;
            self.logs = read_note(&read, "logs")?.unwrap_or_default();
            let total = saved_figures::load(&read, spec)?;
            Ok((
                Subtotal { heading: read_note(&read, "heading")?, ..total },
                read_note(&read, "closed")?,
            ))
        };
        load().map_err(|error| self.folder.damaged(error))
    }

    pub(in crate::aggregate) fn inclusion(&self, unit: &Unit) -> Result<Inclusion> {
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
    pub(in crate::aggregate) fn record(&mut self, unit: &Unit) -> Result<bool> {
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

    /// Saves what `changes` has added to `total`, with the units recorded since the last save.
    pub(in crate::aggregate) fn save(
        &mut self,
        spec: &AggregateSpec,
        total: &mut Subtotal,
        changes: Subtotal,
        forget: Option<ClosedWindows>,
    ) -> Result<()> {
        let Some(database) = &self.database else { return Ok(()) };
        let save = || -> Result<(), redb::Error> {
            let mut write = database.begin_write()?;
            // With one phase, damage to the last commit would look like a crash in it, and be
            // rolled back.
            write.set_two_phase_commit(true);
            saved_figures::save(&write, &spec.groups, total, changes)?;
            if let Some(ClosedWindows { closed, first_kept }) = forget {
                saved_figures::forget_before(&write, &spec.groups, first_kept)?;
                write_note(&write, "closed", &closed)?;
            }
            write_note(&write, "heading", &total.heading)?;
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
