//! The parallel tasks of an aggregate.
//!
//! Each open unit has a few tallies. A task borrows one for the length of a batch, so a unit that
//! only one task has seen needs no merge, and `-j 64` needs no more tallies than there are cores.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Condvar, Mutex, PoisonError};

use super::tally::{Heading, Scope, Tally};
use super::window::Frontier;
use super::{AggregateSpec, Keyed, LeftOut, Part, key};
use crate::sys::{cores, lock};
use crate::topology::{Emit, Task};
use crate::tuple::{AckId, BadRow, Batch, Cause, FILE, Fault, Fields, Rows, Unit, catch_panic};

pub struct PartialAggregate<P> {
    shared: Arc<Shared<P>>,
    binding: Option<Arc<Binding>>,
}

impl<P> Clone for PartialAggregate<P> {
    fn clone(&self) -> Self {
        Self { shared: self.shared.clone(), binding: None }
    }
}

struct Shared<P> {
    spec: Arc<AggregateSpec>,
    left_out: LeftOut,
    seed: P,
    default_heading: Option<Heading>,
    /// Present if tallies go on to a total.
    frontier: Option<Arc<Frontier>>,
    units: Mutex<HashMap<AckId, OpenUnit<P>>>,
    returned: Condvar,
}

struct OpenUnit<P> {
    seed: P,
    free: Vec<Tally<P>>,
    lent: usize,
}

/// Where the fields that the aggregate needs are, in batches with these fields.
struct Binding {
    fields: Fields,
    heading: Heading,
    keys: Vec<usize>,
    inputs: Vec<usize>,
    file: Option<usize>,
    time: Option<usize>,
}

impl<P: Part> PartialAggregate<P> {
    pub fn new(
        spec: Arc<AggregateSpec>,
        left_out: LeftOut,
        seed: P,
        default_heading: Option<Heading>,
        frontier: Option<Arc<Frontier>>,
    ) -> Self {
        let (units, returned) = Default::default();
        Self {
            shared: Arc::new(Shared {
                spec,
                left_out,
                seed,
                default_heading,
                frontier,
                units,
                returned,
            }),
            binding: None,
        }
    }

    fn bind(&mut self, fields: &Fields) -> Result<Arc<Binding>, String> {
        if let Some(binding) = self.binding.as_ref().filter(|binding| binding.fields == *fields) {
            return Ok(binding.clone());
        }
        let Shared { spec, seed, .. } = &*self.shared;
        let (heading, keys) = spec.heading(fields)?;
        let file = fields.look_up(FILE)?.filter(|_| !spec.total);
        let time = spec
            .windows
            .as_ref()
            .and_then(|windows| windows.time_field())
            .map(|name| fields.find(name))
            .transpose()?;
        let binding = Binding {
            fields: fields.clone(),
            heading,
            keys,
            inputs: seed.inputs(fields)?,
            file,
            time,
        };
        Ok(self.binding.insert(Arc::new(binding)).clone())
    }
}

impl<P: Part> Shared<P> {
    fn borrow(&self, unit: &Unit) -> Tally<P> {
        let mut units = lock(&self.units);
        loop {
            let open = units.entry(unit.id()).or_insert_with(|| OpenUnit {
                seed: self.seed.empty(),
                free: Vec::new(),
                lent: 0,
            });
            if open.lent < cores() {
                open.lent += 1;
                let parts = || BTreeMap::from([(Scope::Whole, (0, open.seed.sibling()))]);
                return open
                    .free
                    .pop()
                    .unwrap_or_else(|| Tally { parts: parts(), ..Tally::default() });
            }
            units = self.returned.wait(units).unwrap_or_else(PoisonError::into_inner);
        }
    }

    fn give_back(&self, unit: &Unit, tally: Tally<P>) {
        if let Some(open) = lock(&self.units).get_mut(&unit.id()) {
            open.lent -= 1;
            open.free.push(tally);
        }
        self.returned.notify_all();
    }

    fn add(
        &self,
        unit: &Unit,
        tally: &mut Tally<P>,
        rows: Rows,
        binding: &Binding,
    ) -> Result<(), Fault> {
        tally.admit(Some(&binding.heading))?;
        tally.heading.get_or_insert_with(|| binding.heading.clone());
        let (count, mut bad) = (rows.len(), Vec::new());
        let scopes = match (&self.spec.windows, &self.frontier, binding.file) {
            (Some(windows), Some(frontier), _) => {
                let sorted = windows.sort(&rows, binding.time, frontier, tally);
                self.left_out.late.judge(unit, 0, sorted.late)?;
                bad = sorted.bad;
                sorted
                    .panes
                    .into_iter()
                    .map(|(pane, picked)| (Scope::Pane(pane), rows.pick(&picked)))
                    .collect()
            }
            (.., Some(file)) => by_file(&rows, file),
            _ => vec![(Scope::Whole, rows)],
        };
        for (scope, rows) in scopes {
            let place = rows.place(0).unwrap_or(0);
            let (first, part) =
                tally.parts.entry(scope).or_insert_with(|| (place, self.seed.empty()));
            *first = place.min(*first);
            let (keys, buffer) = key::of(&rows, &binding.keys);
            let unusable: Vec<BadRow> = part.add(&Keyed {
                rows: &rows,
                keys: &keys,
                buffer: &buffer,
                inputs: &binding.inputs,
            });
            bad.extend(unusable);
        }
        self.left_out.bad.judge(unit, count - bad.len(), bad)
    }
}

fn by_file(rows: &Rows, column: usize) -> Vec<(Scope, Rows)> {
    let mut files: BTreeMap<&[u8], Vec<usize>> = BTreeMap::new();
    (0..rows.len()).for_each(|row| files.entry(rows.value(row, column)).or_default().push(row));
    files.into_iter().map(|(name, picked)| (Scope::File(name.into()), rows.pick(&picked))).collect()
}

/// A tally on its way to the total. It weighs enough that few can be waiting.
fn handed_on<P: Part>(tally: Tally<P>) -> Batch {
    Batch::private(tally, 16 << 10)
}

impl<P: Part> Task for PartialAggregate<P> {
    fn data(&mut self, unit: &Unit, batch: Batch, emit: &mut Emit) -> Result<(), Fault> {
        let rows = batch.into_rows()?;
        let binding = self.bind(&rows.fields).map_err(|problem| {
            Cause::bad(
                problem
                    + " (--skip-lines N passes over a table's title, and --from jsonl --fields \
                           names keys that the first JSON object lacks)",
            )
        })?;
        let shared = &self.shared;
        if shared.spec.as_it_goes {
            let mut tally = Tally::default();
            shared.add(unit, &mut tally, rows, &binding)?;
            return Ok(emit(handed_on(tally))?);
        }
        let mut tally = shared.borrow(unit);
        // Other tasks may be waiting for this tally, so it goes back even after a panic.
        let added = catch_panic(|| shared.add(unit, &mut tally, rows, &binding));
        shared.give_back(unit, tally);
        added.map_err(Cause::bad)?
    }

    fn seal(&mut self, unit: &Unit, emit: &mut Emit) -> Result<(), Fault> {
        let Shared { spec, left_out, seed, default_heading, frontier, units, .. } = &*self.shared;
        let tallies = lock(units).remove(&unit.id()).map(|open| open.free);
        left_out.bad.seal(unit)?;
        left_out.late.seal(unit)?;
        let mut whole = Tally::default();
        tallies.into_iter().flatten().try_for_each(|tally| whole.merge(tally))?;
        if frontier.is_some() {
            return Ok(emit(handed_on(whole))?);
        }
        whole.heading = whole.heading.or_else(|| default_heading.clone());
        whole.write(spec, seed, None, emit)
    }

    fn abort(&mut self, unit: &Unit) {
        lock(&self.shared.units).remove(&unit.id());
        self.shared.left_out.bad.abort(unit);
        self.shared.left_out.late.abort(unit);
    }
}
