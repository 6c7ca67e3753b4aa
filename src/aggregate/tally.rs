//! Parts by scope, with the heading that says what their keys are.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::window::WindowHold;
use super::{AggregateSpec, Part, key};
use crate::topology::Emit;
use crate::tuple::{Batch, Cause, Fault, Fields, Result, RowsBuilder};

/// What a result is for, within a unit or a total.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scope {
    Whole,
    /// A value of the data's own `file` column.
    File(Vec<u8>),
    /// The stretch of time that starts here, of which windows are made up.
    Pane(i64),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Heading {
    pub keys: Fields,
    /// Whether the rows had a `file` column, where that matters.
    pub has_file: bool,
}

impl Heading {
    pub fn admit(&self, other: &Self) -> Result<(), Cause> {
        let is_same = self.keys.len() == other.keys.len()
            && self.keys.iter().zip(other.keys.iter()).all(|(a, b)| a.is_called(&b.name));
        if self.has_file != other.has_file {
            let (has, others) =
                if other.has_file { ("has a", "have none") } else { ("has no", "have one") };
            return Err(Cause::bad(format!(
                "it {has} `file` column and the tables before it {others}; they are not merged, \
                 since a total beside its own reports would double every count"
            )));
        }
        if !is_same {
            return Err(Cause::bad(format!(
                "its keys ({}) are not those before it ({}); name the keys with --by",
                other.keys, self.keys
            )));
        }
        Ok(())
    }
}

pub struct Tally<P> {
    pub heading: Option<Heading>,
    /// Each part, with the place of its first row.
    pub parts: BTreeMap<Scope, (u64, P)>,
    /// The latest event time among its rows.
    pub latest: Option<i64>,
    /// Keeps its windows open until it has reached the total.
    pub pin: Option<WindowHold>,
}

impl<P> Default for Tally<P> {
    fn default() -> Self {
        Self { heading: None, parts: BTreeMap::new(), latest: None, pin: None }
    }
}

impl<P: Part> Tally<P> {
    /// Checks that rows under `heading` can go with those it has.
    pub fn admit(&self, heading: Option<&Heading>) -> Result<(), Cause> {
        self.heading.as_ref().zip(heading).map_or(Ok(()), |(own, other)| own.admit(other))
    }

    pub fn merge(&mut self, other: Self) -> Result<(), Cause> {
        self.admit(other.heading.as_ref())?;
        self.heading = self.heading.take().or(other.heading);
        self.latest = self.latest.max(other.latest);
        self.pin = WindowHold::earlier(self.pin.take(), other.pin);
        for (scope, (place, part)) in other.parts {
            match self.parts.get_mut(&scope) {
                Some((first, own)) => {
                    *first = place.min(*first);
                    own.merge(part);
                }
                None => drop(self.parts.insert(scope, (place, part))),
            }
        }
        Ok(())
    }

    /// A copy of all its keys, or of those that `only` has.
    pub fn copy(&self, only: Option<&Self>) -> Self {
        let parts = self.parts.iter().filter_map(|(scope, (place, part))| {
            let only = only
                .map(|only| only.parts.get(scope).map(|(_, part)| part).ok_or(()))
                .transpose()
                .ok()?;
            Some((scope.clone(), (*place, part.copy(only))))
        });
        Self { heading: self.heading.clone(), parts: parts.collect(), ..Self::default() }
    }

    /// Emits the results, scopes in the order in which they came. `lead` is for a `window` column.
    pub fn write(
        self,
        spec: &AggregateSpec,
        seed: &P,
        lead: Option<&[u8]>,
        emit: &mut Emit,
    ) -> Result<(), Fault> {
        let Some(heading) = &self.heading else { return Ok(()) };
        let fields = spec.output_fields(heading, seed).into();
        let mut writer = RowWriter {
            fields,
            key_width: heading.keys.len(),
            lead: None,
            rows: RowsBuilder::default(),
            emit,
        };
        let mut parts: Vec<_> = self.parts.into_iter().collect();
        parts.sort_by_key(|(_, (place, _))| *place);
        for (scope, (_, part)) in parts {
            writer.lead =
                if let Scope::File(name) = scope { Some(name) } else { lead.map(Vec::from) };
            part.write(&mut writer)?;
        }
        // Even with no rows, this tells the sink its header.
        Ok(writer.flush()?)
    }
}

/// Turns keys and figures into batches.
pub struct RowWriter<'a, 'e> {
    fields: Fields,
    key_width: usize,
    /// The value of the scope's column, if it has one.
    lead: Option<Vec<u8>>,
    rows: RowsBuilder,
    emit: &'a mut Emit<'e>,
}

impl RowWriter<'_, '_> {
    pub fn key_width(&self) -> usize {
        self.key_width
    }

    #[inline(always)]
    pub fn write(
        &mut self,
        key: &[u8],
        figures: impl IntoIterator<Item = impl AsRef<[u8]>>,
    ) -> Result<()> {
        if self.rows.cells.is_empty() {
            self.rows.data.reserve(4 << 10);
            self.rows.cells.reserve(1 << 10);
        }
        if let Some(lead) = &self.lead {
            self.rows.push(lead);
        }
        if self.key_width == 1 {
            self.rows.push(key);
        } else {
            key::values(key, self.key_width).for_each(|value| self.rows.push(&value));
        }
        figures.into_iter().for_each(|figure| self.rows.push(figure.as_ref()));
        if self.rows.is_full() { self.flush() } else { Ok(()) }
    }

    fn flush(&mut self) -> Result<()> {
        (self.emit)(Batch::Rows(self.rows.finish(&self.fields)))
    }
}

/// The result of a part whose key is one value.
#[cfg(test)]
pub fn collect(part: impl Part) -> Vec<Vec<String>> {
    let mut all = Vec::new();
    let mut emit = |batch: Batch| {
        let rows = batch.into_rows()?;
        let text =
            |cell: &crate::tuple::Span| String::from_utf8_lossy(cell.of(&rows.data)).into_owned();
        all.extend(rows.iter().map(|row| row.iter().map(text).collect()));
        Ok(())
    };
    let fields = std::iter::once(crate::tuple::Field::text("key")).chain(part.columns()).collect();
    let mut writer = RowWriter {
        fields,
        key_width: 1,
        lead: None,
        rows: RowsBuilder::default(),
        emit: &mut emit,
    };
    part.write(&mut writer).unwrap();
    writer.flush().unwrap();
    all
}
