//! Figures by key for some of the input. Parts of one spec can be merged in any order.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};

use super::composite::{self, KeyKinds};
use super::group::{Group, GroupRecord, VisitRecord};
use super::groups::GroupFigures;
use super::numbers::NumberColumn;
use super::order::{ResultSorter, RowOutput, write_sorted};
use super::quantity::Quantity;
use super::ranking;
use super::shard::{Shard, on_each};
use super::sharded::ShardedTable;
use super::spec::GroupSpec;
use crate::keys::{Entry, Key};
use crate::spill::{MergedRuns, Runs, record};

use crate::base::{BadRow, Error, Fault, Result};
use crate::sys::lock;
use crate::tuple::{COUNT, Rows, Span};
use crate::value::number::{DecimalMark, PlainReader};
use crate::value::{Notation, Unreadable};

pub struct Part {
    spec: Arc<GroupSpec>,
    groups: ShardedTable,
    /// If a figure counts different values: one key for each field, group and value. As keys they
    /// spread over the threads and spill, even when they are all in one group.
    distinct: Option<Box<ShardedTable>>,
}

impl Part {
    pub fn new(spec: Arc<GroupSpec>) -> Self {
        let distinct = spec.needs().any(|needs| needs.distinct).then(|| {
            let only_keys =
                GroupSpec { figures: Vec::new(), fields: Vec::new(), ..(*spec).clone() };
            Box::new(ShardedTable::new(Arc::new(only_keys)))
        });
        Self { groups: ShardedTable::new(spec.clone()), spec, distinct }
    }

    /// An empty part that is sure to be merged with this one, and so may use the same storage.
    pub fn sibling(&self) -> Self {
        let distinct = self.distinct.as_ref().map(|distinct| Box::new(distinct.sibling()));
        Self { spec: self.spec.clone(), groups: self.groups.sibling(), distinct }
    }

    /// Adds rows, all but the bad ones. `inputs` is what [`GroupSpec::inputs`] gave, and `quantities`
    /// is what those fields have held in the rows of the same result. Columns with more than
    /// integers in them are added to `spelt`.
    pub fn add(
        &mut self,
        rows: &Rows,
        (key_columns, inputs): (&[usize], &[usize]),
        quantities: &mut [Quantity],
        spelt: &mut BTreeSet<usize>,
    ) -> Result<Vec<BadRow>, Fault> {
        if let (true, &[weights]) = (self.spec.merges_counts, inputs) {
            return self.add_weighted(rows, key_columns, weights);
        }
        let fields = self.spec.fields.iter().zip(inputs);
        let cells = Vec::from_iter(fields.clone().map(|((_, needs), &column)| {
            let zone = needs.takes_times().then_some(&self.spec.zone);
            needs.numbers().then(|| NumberColumn::read(rows, column, zone))
        }));

        let mut bad = Vec::new();
        for ((field, &column), cells) in fields.zip(&cells) {
            spelt.extend(cells.iter().filter(|cells| !cells.has_only_integers()).map(|_| column));
            let unread = cells.iter().flat_map(|cells| &cells.bad);
            bad.extend(unread.map(|&(row, why)| ((row, column), field, why)));
        }
        if !bad.is_empty() {
            // A row is added whole or not at all, and is blamed for its first bad field.
            bad.sort_by_key(|((row, _), ..)| *row);
            bad.dedup_by_key(|((row, _), ..)| *row);
            let gone = Vec::from_iter(bad.iter().map(|((row, _), ..)| *row));
            let bad = bad.into_iter().map(|(cell, (name, needs), why)| {
                let what = if needs.takes_times() { "a number or a time" } else { "a number" };
                rows.refuse(cell, name, why, what)
            });
            let bad = bad.collect::<Result<_, _>>()?;
            self.add(&rows.clone().without(&gone), (key_columns, inputs), quantities, spelt)?;
            return Ok(bad);
        }
        for ((quantity, cells), &column) in quantities.iter_mut().zip(&cells).zip(inputs) {
            if let Some(cells) = cells {
                quantity.add_column((rows, column), cells.held(), self.spec.any_currency)?;
            }
        }

        let (keys, buffer) = composite::keys_of(rows, key_columns);
        self.groups.add_rows(&keys, &buffer, cells)?;
        if let Some(distinct) = &mut self.distinct {
            let (mut spans, mut joined) = (Vec::with_capacity(keys.len()), Vec::new());
            for (field, _) in self.spec.needs().enumerate().filter(|(_, needs)| needs.distinct) {
                for (row, key) in rows.iter().zip(&*keys) {
                    let value = row[inputs[field]];
                    if value.len() > 0 {
                        let key = (&buffer[key.range().start..], key.len());
                        let value = (&rows.data[value.range().start..], value.len());
                        spans.push(join(field, key, value, &mut joined));
                    }
                }
            }
            distinct.add_rows(&spans, &joined, Vec::new())?;
        }
        Ok(Vec::new())
    }

    fn add_weighted(
        &mut self,
        rows: &Rows,
        key_columns: &[usize],
        weights: usize,
    ) -> Result<Vec<BadRow>, Fault> {
        let (keys, buffer) = composite::keys_of(rows, key_columns);
        let (mut entries, mut bad) = (Vec::with_capacity(keys.len()), Vec::new());
        for (row, &key) in keys.iter().enumerate() {
            match weight(rows.row(row)[weights], &rows.data, &rows.fields[weights].notation) {
                Ok(Some(value)) => entries.push(Entry { key: Key::new(&buffer, key), value }),
                Ok(None) => {}
                Err(why) => bad.push(rows.refuse((row, weights), COUNT, why, "a count")?),
            }
        }
        self.groups
            .change(|table| table.absorb(&entries, &[&*buffer], &mut GroupFigures::default()))?;
        Ok(bad)
    }

    /// Adds a record that a part of the same spec has exported.
    pub fn import(&mut self, key: &[u8], record: GroupRecord) -> Result<()> {
        match record {
            GroupRecord::Figures { rows, summaries } => {
                self.groups.change(|table| table.add_figures(key, rows, summaries))
            }

            GroupRecord::Number { field, number, times } => {
                self.groups.change(|table| table.add_values(key, field, &[(number.clone(), times)]))
            }
            GroupRecord::Distinct { field, value, times } => {
                let mut joined = Vec::new();
                join(field, (key, key.len()), (value, value.len()), &mut joined);
                self.distinct.iter_mut().try_for_each(|distinct| {
                    distinct.change(|table| table.add_figures(&joined, times, &[]))
                })
            }
        }
    }

    /// Imports the records that `give` gives, in bulk, and keeps to the budget. They are held
    /// meanwhile, so they must not be very many.
    pub fn import_all(&mut self, give: impl FnOnce(&mut VisitRecord) -> Result<()>) -> Result<()> {
        let (mut joined, mut values) = (Vec::new(), Vec::new());
        // Numbers come in runs, each of one key and field.
        let (mut runs, mut numbers) = (Vec::<(Vec<u8>, usize, usize)>::new(), Vec::new());
        give(&mut |key, record| {
            match record {
                GroupRecord::Figures { .. } => self.import(key, record)?,
                GroupRecord::Number { field, number, times } => {
                    if runs.last().is_none_or(|run| run.0 != key || run.1 != field) {
                        runs.push((key.to_vec(), field, numbers.len()));
                    }
                    numbers.push((number.clone(), times));
                }
                GroupRecord::Distinct { field, value, times } => {
                    values.push((
                        join(field, (key, key.len()), (value, value.len()), &mut joined),
                        times,
                    ));
                }
            }
            Ok(())
        })?;
        for (key, field, start) in runs.into_iter().rev() {
            self.groups.change(|table| table.add_values(&key, field, &numbers[start..]))?;
            numbers.truncate(start);
        }
        if let Some(distinct) = &mut self.distinct {
            let entry = |(span, value)| Entry { key: Key::new(&joined, span), value };
            let (entries, none) =
                (Vec::from_iter(values.into_iter().map(entry)), &mut GroupFigures::default());
            distinct.change(|table| table.absorb(&entries, &[&joined], none))?;
        }
        self.relieve(1)
    }

    pub fn merge(&mut self, other: Self) -> Result<()> {
        if let Some((own, other)) = self.distinct.as_mut().zip(other.distinct) {
            own.merge(*other)?;
        }
        self.groups.merge(other.groups)
    }

    /// Spills if the budget is exceeded, or stops the run if it cannot. It is one of `parts` that are filled side by side.
    pub fn relieve(&mut self, parts: usize) -> Result<()> {
        let allowance = self.spec.allowance() / parts;
        self.distinct.iter_mut().try_for_each(|distinct| distinct.relieve(allowance))?;
        self.groups.relieve(allowance)?;
        self.spec.check_memory()
    }

    /// Makes it the total, so that the rows of small files may wait for its table. After that it
    /// can only be merged into, written or exported.
    pub fn take_loose_rows(&self) {
        self.groups.take_loose_rows();
    }

    pub fn spec(&self) -> &Arc<GroupSpec> {
        &self.spec
    }

    /// Whether some of it is on disk, and so can be read only once.
    pub fn has_spilled(&self) -> bool {
        self.groups.has_spilled() || self.distinct.iter().any(|distinct| distinct.has_spilled())
    }

    /// A copy of a part that has not spilled.
    pub fn copy(&self) -> Self {
        let distinct = self.distinct.as_ref().map(|distinct| Box::new(distinct.copy()));
        Self { spec: self.spec.clone(), groups: self.groups.copy(), distinct }
    }

    /// A copy of the groups that `changed` has too. Neither may have spilled.
    pub fn copy_of(&mut self, changed: &mut Self) -> Result<Self> {
        self.groups.settle()?;
        changed.groups.settle()?;
        let mut copy = Self::new(self.spec.clone());
        let mut import = |key: &[u8], record: GroupRecord| copy.import(key, record);
        changed.groups.each(|group| {
            self.groups.find(group.key, |own| own.export(&self.spec, &mut import)).unwrap_or(Ok(()))
        })?;
        if let Some(distinct) = &self.distinct {
            distinct.each(|joined| {
                let (key, record) = split(&joined)?;
                changed.groups.find(key, |_| import(key, record)).unwrap_or(Ok(()))
            })?;
        }
        Ok(copy)
    }

    /// Whether a part that cannot spill has a group.
    pub fn has(&mut self, key: &[u8]) -> Result<bool> {
        self.groups.settle()?;
        Ok(self.groups.find(key, |_| ()).is_some())
    }

    /// Takes it apart into records. Each group has one of figures.
    pub fn export(self, visit: &mut VisitRecord) -> Result<()> {
        self.groups.drain(|group| group.export(&self.spec, visit))?;
        let Some(distinct) = self.distinct else { return Ok(()) };
        distinct.drain(|joined| split(&joined).and_then(|(key, record)| visit(key, record)))
    }

    /// The groups, each with its counts of different values.
    fn into_shards(mut self, divided: bool) -> Result<Vec<Shard>> {
        if let Some(distinct) = self.distinct.take() {
            let (spec, whole) = (distinct.spec().clone(), Mutex::new(&mut self));
            let add = |field, (spans, buffer): &mut (Vec<Span>, Vec<u8>)| {
                let mut whole = lock(&whole);
                whole.groups.change(|table| table.add_distinct(field, spans, buffer))?;
                spans.clear();
                buffer.clear();
                whole.relieve(1)
            };
            let fields = lock(&whole).spec.fields.len();
            let counted = on_each(distinct.into_shards(false)?, |shard| {
                let mut keys = vec![(Vec::new(), Vec::new()); fields];
                shard.drain(&spec, |joined| {
                    if let (key, GroupRecord::Distinct { field, .. }) = split(&joined)? {
                        let (spans, buffer) = &mut keys[field];
                        spans.push(Span::append(buffer, key));
                        if spans.len() + buffer.len() > 1 << 15 {
                            return add(field, &mut keys[field]);
                        }
                    }
                    Ok(())
                })?;
                keys.iter_mut().enumerate().try_for_each(|(field, keys)| add(field, keys))
            });
            counted.into_iter().collect::<Result<()>>()?;
        }
        self.groups.into_shards(divided)
    }

    /// Writes the result, in its order. Keys are made of `width` values.
    pub fn write(self, width: usize, out: &mut impl RowOutput) -> Result<(), Fault> {
        let spec = self.spec.clone();
        let shards = self.into_shards(spec.ranking.is_none())?;
        let keys: usize = shards.iter().map(|shard| shard.table.keys.len()).sum();
        let fits = !spec.may_spill || spec.budget.has_room(keys * ranking::BYTES_A_KEY);
        match spec.ranking {
            Some(ranking) if fits && !shards.iter().any(Shard::has_spilled) => {
                ranking::write(ranking, shards, out)
            }
            _ => write_sorted(&spec, sort(&spec, shards, width, None)?, out),
        }
    }

    /// The rows of the result for [`write_sorted`], as part of a whole whose keys are of `kinds`.
    pub fn into_sorted(self, width: usize, kinds: &KeyKinds) -> Result<MergedRuns, Fault> {
        sort(&self.spec.clone(), self.into_shards(true)?, width, Some(kinds.clone()))
    }
}

fn sort(
    spec: &GroupSpec,
    shards: Vec<Shard>,
    width: usize,
    kinds: Option<KeyKinds>,
) -> Result<MergedRuns, Fault> {
    let kinds = kinds.unwrap_or_else(|| {
        let mut all = KeyKinds::default();
        on_each(shards.iter().collect(), Shard::key_kinds)
            .iter()
            .for_each(|kinds| all.merge(kinds));
        all
    });
    let sorters = on_each(shards, |shard| {
        let mut sorter = ResultSorter::new(spec, width, &kinds);
        shard.drain(spec, |group| sorter.push(group))?;
        Ok::<_, Fault>(sorter.into_runs()?)
    });
    let mut all = Runs::new(spec.budget);
    for runs in sorters {
        all.append(runs?)?;
    }
    Ok(all.merge()?)
}

/// Adds the key that stands for one of a field's different values in a group. The group's key and
/// the value each come with all that follows them in their buffers, and their length.
#[inline(always)]
fn join(field: usize, key: (&[u8], usize), value: (&[u8], usize), buffer: &mut Vec<u8>) -> Span {
    let start = buffer.len();
    record::put_number(buffer, field as u64);
    record::put_number(buffer, key.1 as u64);
    for (bytes, length) in [key, value] {
        let end = buffer.len() + length;
        // A copy of fixed size needs no call.
        match bytes.first_chunk::<{ Span::SPARE }>() {
            Some(more) if length <= more.len() => buffer.extend(*more),
            _ => buffer.extend_from_slice(&bytes[..length]),
        }
        buffer.truncate(end);
    }
    Span::new(start, buffer.len())
}

/// Undoes [`join`].
#[inline]
fn split<'a>(group: &Group<'a>) -> Result<(&'a [u8], GroupRecord<'a>)> {
    let mut joined = group.key;
    let parts = record::take_number(&mut joined).zip(record::take(&mut joined));
    let (field, key) = parts.ok_or_else(|| Error::stopped("a temporary file is damaged"))?;
    Ok((key, GroupRecord::Distinct { field: field as usize, value: joined, times: group.rows }))
}

/// A count as a report has it, or as a spreadsheet saved it again: `12`, `12.00` or `1,200`.
#[inline]
fn weight(cell: Span, data: &[u8], notation: &Notation) -> Result<Option<u64>, Unreadable> {
    if let Some((count @ 0.., 0)) = PlainReader::new(DecimalMark::Point).read(data, cell.range()) {
        return Ok(Some(count.unsigned_abs()));
    }
    let mut notation = cell.notation(notation);
    if !notation.decimals.is_known() {
        // `1.000` may be a thousand.
        notation.decimals = DecimalMark::Suspect;
    }
    let Some(amount) = notation.number(cell.of(data))? else { return Ok(None) };
    let is_bare = amount.currency.is_none() && !amount.is_percent;
    let count = amount.value.to_string().parse().ok().filter(|_| is_bare);
    count.map(Some).ok_or(Unreadable::Other)
}
