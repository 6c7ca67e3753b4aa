//! The figures of some rows: a part for each scope, and the heading that says what their keys are.

use std::collections::BTreeMap;
use std::collections::btree_map;

use super::heading::Heading;
use super::ledger::FilePart;
use super::overflow::{MANY_PANES, PaneOverflow};
use super::spec::AggregateSpec;
use super::tables::{Dimension, Part, RowOutput, composite};
use super::time::WindowHold;
use crate::base::{Cause, Fault, Result};
use crate::topology::Emit;
use crate::tuple::{Batch, Fields, RowsBuilder, Span};
use crate::value::time::Precision;

/// What a part is for, within a unit or a total.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scope {
    Whole,
    /// A value of the data's own `file` column.
    File(Vec<u8>),
    /// The stretch of time that starts here, of which windows are made up.
    Pane(i64),
}

#[derive(Default)]
pub struct Subtotal {
    pub heading: Option<Heading>,
    /// Each part, with the place of its first row.
    pub parts: BTreeMap<Scope, (u64, Part)>,
    /// The latest event time among its rows.
    pub latest: Option<i64>,
    /// Keeps its windows as they are until it has reached the total.
    pub hold: Option<WindowHold>,
    /// Its first row for a forgotten window. That fails the unit, unless a state has it already.
    pub refusal: Option<Cause>,
    /// Panes that are not in `parts`, or not only there. [`Subtotal::into_parts`] has both.
    pub overflow: Option<Box<PaneOverflow>>,
    /// Where there is a ledger, a file's figures as that keeps them.
    pub file_part: FilePart,
}

impl Subtotal {
    /// Checks that rows under `heading` can go with those it has.
    pub fn admit(&self, heading: Option<&Heading>) -> Result<(), Cause> {
        self.heading.as_ref().zip(heading).map_or(Ok(()), |(own, other)| own.admit(other))
    }

    /// The part for a scope, in which there is a row at `place`.
    pub fn part(&mut self, spec: &AggregateSpec, scope: Scope, place: u64) -> &mut Part {
        let new = || (place, Part::new(spec.groups.clone()));
        let (first, part) = self.parts.entry(scope).or_insert_with(new);
        *first = place.min(*first);
        part
    }

    pub fn merge(&mut self, other: Self) -> Result<(), Fault> {
        self.admit(other.heading.as_ref())?;
        Heading::join(&mut self.heading, other.heading.as_ref());
        self.latest = self.latest.max(other.latest);
        self.file_part.append(other.file_part);
        self.hold = WindowHold::both(self.hold.take(), other.hold);
        other.refusal.into_iter().for_each(|cause| self.refuse(cause));
        match (&mut self.overflow, other.overflow) {
            (Some(own), Some(other)) => own.append(*other)?,
            (own, other) => *own = own.take().or(other),
        }
        let mut parts = other.parts.into_iter();
        Ok(parts.try_for_each(|(scope, (place, part))| self.absorb(scope, place, part))?)
    }

    /// Adds a part whose first row is at `place`.
    pub fn absorb(&mut self, scope: Scope, place: u64, part: Part) -> Result<()> {
        match self.parts.entry(scope.clone()) {
            btree_map::Entry::Occupied(mut known) => {
                let (first, own) = known.get_mut();
                *first = place.min(*first);
                own.merge(part)?;
            }
            btree_map::Entry::Vacant(new) => drop(new.insert((place, part))),
        }
        self.relieve(&scope)
    }

    /// Keeps to the budget, after the part for `scope` has grown.
    pub fn relieve(&mut self, scope: &Scope) -> Result<()> {
        let count = self.parts.len();
        let Some((_, part)) = self.parts.get_mut(scope) else { return Ok(()) };
        if count < MANY_PANES || !matches!(scope, Scope::Pane(_)) {
            return part.relieve(count);
        }
        let overflow = self.overflow.get_or_insert_with(|| PaneOverflow::new(part.spec()).into());
        if overflow.is_needed_for(count) {
            overflow.push(take_panes(&mut self.parts))
        } else {
            Ok(())
        }
    }

    pub fn refuse(&mut self, cause: Cause) {
        self.refusal =
            self.refusal.take().into_iter().chain([cause]).min_by_key(|cause| cause.place);
    }

    /// Each scope once, in order, with all its figures.
    pub fn into_parts(mut self) -> Result<impl Iterator<Item = Result<(Scope, Part)>>> {
        let mut panes = None;
        if let Some(mut overflow) = self.overflow.take_if(|overflow| !overflow.is_empty()) {
            overflow.push(take_panes(&mut self.parts))?;
            panes = Some(overflow.into_panes()?);
        }
        let panes = panes.into_iter().flatten();
        let others = self.parts.into_iter().map(|(scope, (_, part))| Ok((scope, part)));
        Ok(others.chain(panes.map(|entry| entry.map(|(pane, part)| (Scope::Pane(pane), part)))))
    }

    /// A copy of a subtotal that cannot spill.
    pub fn copy(&self) -> Self {
        let copy =
            |(scope, (place, part)): (&Scope, &(u64, Part))| (scope.clone(), (*place, part.copy()));
        Self {
            heading: self.heading.clone(),
            parts: self.parts.iter().map(copy).collect(),
            ..Self::default()
        }
    }

    /// A copy of the groups that `changed` has too.
    pub fn copy_of(&mut self, changed: Self) -> Result<Self> {
        let mut copy = Self { heading: self.heading.clone(), ..Self::default() };
        for (scope, (_, mut changed)) in changed.parts {
            if let Some((place, part)) = self.parts.get_mut(&scope) {
                copy.parts.insert(scope, (*place, part.copy_of(&mut changed)?));
            }
        }
        Ok(copy)
    }

    /// Writes the results, scopes in the order in which they came.
    pub fn write(self, writer: &mut RowWriter) -> Result<(), Fault> {
        let mut parts: Vec<_> = self.parts.into_iter().collect();
        parts.sort_by_key(|(_, (place, _))| *place);
        for (scope, (_, part)) in parts {
            writer.lead = if let Scope::File(name) = scope { Some(name) } else { None };
            part.write(writer.key_width, writer)?;
        }
        Ok(())
    }
}

fn take_panes(
    parts: &mut BTreeMap<Scope, (u64, Part)>,
) -> impl Iterator<Item = (i64, Part)> + use<> {
    let panes = parts.split_off(&Scope::Pane(i64::MIN)).into_iter();
    panes.filter_map(
        |(scope, (_, part))| if let Scope::Pane(pane) = scope { Some((pane, part)) } else { None },
    )
}

/// Turns keys and figures into batches.
pub struct RowWriter<'a, 'e> {
    fields: Fields,
    pub key_width: usize,
    /// The value of the `file` or the `window` column, if there is one.
    pub lead: Option<Vec<u8>>,
    /// For each figure, how it is written if it is a time. Empty if none is.
    times: Vec<Option<Precision>>,
    rows: RowsBuilder,
    emit: &'a mut Emit<'e>,
}

impl RowWriter<'_, '_> {
    /// Emits the rows that `write` gives. With no heading there are none, nor a header.
    pub fn emit(
        spec: &AggregateSpec,
        heading: Option<Heading>,
        emit: &mut Emit,
        write: impl FnOnce(&mut RowWriter) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        let Some(heading) = heading else { return Ok(()) };
        let times = spec.groups.dimensions(&heading.quantities).map(|dimension| match dimension {
            Dimension::Time(precision) => Some(precision),
            _ => None,
        });
        let mut writer = RowWriter {
            times: Some(Vec::from_iter(times))
                .filter(|times| times.iter().any(Option::is_some))
                .unwrap_or_default(),
            fields: spec.output_fields(&heading).into(),
            key_width: heading.keys.len(),
            lead: None,
            rows: RowsBuilder::default(),
            emit,
        };
        write(&mut writer)?;
        // Even with no rows, this tells the sink its header.
        Ok(writer.flush()?)
    }

    #[inline(always)]
    fn begin_row(&mut self) {
        if self.rows.cells.is_empty() {
            self.rows.data.reserve(8 << 10);
            self.rows.cells.reserve(1 << 10);
        }
        if let Some(lead) = &self.lead {
            self.rows.push(lead);
        }
    }

    #[inline(always)]
    fn end_row(&mut self) -> Result<()> {
        if self.rows.is_full() { self.flush() } else { Ok(()) }
    }

    fn flush(&mut self) -> Result<()> {
        let room = (self.rows.data.len(), self.rows.cells.len());
        let is_full = self.rows.is_full();
        (self.emit)(Batch::Rows(self.rows.finish(&self.fields)))?;
        if is_full {
            self.rows.data.reserve(room.0 + room.0 / 8);
            self.rows.cells.reserve(room.1 + room.1 / 8);
        }
        Ok(())
    }
}

impl RowOutput for RowWriter<'_, '_> {
    #[inline(always)]
    fn write<'a>(&mut self, key: &[u8], figures: impl Iterator<Item = &'a [u8]>) -> Result<()> {
        self.begin_row();
        if self.key_width == 1 {
            self.rows.push(key);
        } else {
            composite::push_values(key, self.key_width, &mut self.rows);
        }
        if self.times.is_empty() {
            figures.for_each(|figure| self.rows.push(figure));
        } else {
            for (figure, precision) in figures.zip(&self.times) {
                let time = precision.and_then(|precision| precision.spell(figure));
                self.rows.push(time.as_ref().map_or(figure, String::as_bytes));
            }
        }
        self.end_row()
    }

    /// Most words are short and most counts small, and copies of a fixed length need no call.
    #[inline(always)]
    fn write_count(&mut self, (key, length): ([u8; 16], usize), count: u64) -> Result<()> {
        if self.key_width != 1 || count > 9 {
            return self.write(
                &key[..length],
                std::iter::once(itoa::Buffer::new().format(count).as_bytes()),
            );
        }
        self.begin_row();
        let RowsBuilder { data, cells, .. } = &mut self.rows;
        let (start, end) = (data.len(), data.len() + length);
        data.extend_from_slice(&key);
        data[end] = b'0' + count as u8;
        data.truncate(end + 1);
        cells.extend([Span::new(start, end), Span::new(end, end + 1)]);
        self.end_row()
    }
}
