//! The parallel tasks of an aggregate.
//!
//! Each open unit has a few subtotals. A task borrows one for the length of a batch, so a unit that
//! only one task has seen needs no merge, and `-j 64` needs no more subtotals than there are cores.

use std::collections::BTreeMap;
use std::mem::take;
use std::sync::{Arc, Condvar, Mutex, PoisonError};

use super::heading::Heading;
use super::spec::AggregateSpec;
use super::subtotal::{RowWriter, Scope, Subtotal};
use super::tables::Part;
use super::time::{Frontier, WindowHold};
use crate::base::{Cause, Fault, catch_panic};
use crate::check::BadRows;
use crate::sys::{cores, lock};
use crate::topology::{Emit, Task};
use crate::tuple::{Batch, FILE, Fields, PerUnit, Rows, Unit};

/// What the tasks pass on.
#[derive(Clone)]
pub enum TaskOutput {
    /// Each unit's result, under this heading if it has no rows.
    Result(Option<Heading>),
    /// Each unit's subtotal, for the barrier.
    EachUnit,
    /// Each batch's subtotal, because the unit may never end. That is safe only for standard input,
    /// whose failure stops the run.
    EachBatch,
}

#[derive(Clone)]
pub struct PartialAggregate {
    common: Arc<AllTasks>,
    binding: Option<Arc<ColumnPlaces>>,
}

/// What the tasks of one aggregate have in common.
struct AllTasks {
    spec: Arc<AggregateSpec>,
    bad_rows: Arc<BadRows>,
    handover: TaskOutput,
    frontier: Arc<Frontier>,
    units: PerUnit<Arc<UnitSubtotals>>,
}

struct UnitSubtotals {
    /// It stays empty. The subtotals' parts are its siblings.
    first: Part,
    /// Those that are free, and how many are lent.
    stock: Mutex<(Vec<Subtotal>, usize)>,
    returned: Condvar,
}

impl UnitSubtotals {
    fn new(spec: &AggregateSpec) -> Arc<Self> {
        let (stock, returned) = Default::default();
        Arc::new(Self { first: Part::new(spec.groups.clone()), stock, returned })
    }

    fn lend(&self) -> Subtotal {
        let stock = self.returned.wait_while(lock(&self.stock), |(_, lent)| *lent >= cores());
        let (free, lent) = &mut *stock.unwrap_or_else(PoisonError::into_inner);
        *lent += 1;
        free.pop().unwrap_or_else(|| Subtotal {
            parts: [(Scope::Whole, (0, self.first.sibling()))].into(),
            ..Subtotal::default()
        })
    }

    fn take_back(&self, subtotal: Subtotal) {
        let (free, lent) = &mut *lock(&self.stock);
        free.push(subtotal);
        *lent -= 1;
        self.returned.notify_one();
    }
}

/// Where the fields that the aggregate needs are, in batches with these fields.
struct ColumnPlaces {
    fields: Fields,
    heading: Heading,
    keys: Vec<usize>,
    inputs: Vec<usize>,
    file: Option<usize>,
    time: Option<usize>,
}

impl ColumnPlaces {
    fn new(spec: &AggregateSpec, fields: &Fields) -> Result<Self, String> {
        let (heading, keys) = spec.heading(fields)?;
        let file = fields.look_up(FILE)?.filter(|_| spec.keeps_files_apart());
        let time = spec.windows().and_then(|windows| windows.clock.field());
        let time = time.map(|name| fields.find(name)).transpose()?;
        let inputs = spec.groups.inputs(fields)?;
        Ok(Self { fields: fields.clone(), heading, keys, inputs, file, time })
    }
}

impl PartialAggregate {
    pub fn new(
        spec: Arc<AggregateSpec>,
        bad_rows: Arc<BadRows>,
        handover: TaskOutput,
        frontier: Arc<Frontier>,
    ) -> Self {
        let units = PerUnit::default();
        let common = Arc::new(AllTasks { spec, bad_rows, handover, frontier, units });
        Self { common, binding: None }
    }

    fn bind(&mut self, fields: &Fields) -> Result<Arc<ColumnPlaces>, Cause> {
        if let Some(binding) =
            self.binding.as_ref().filter(|binding| binding.fields.are_written_as(fields))
        {
            return Ok(binding.clone());
        }
        let binding = ColumnPlaces::new(&self.common.spec, fields).map_err(|problem| {
            Cause::bad(
                problem
                    + " (--skip-lines N passes over a table's title, and --from jsonl --fields \
                       names keys that the first JSON object lacks)",
            )
        })?;
        Ok(self.binding.insert(Arc::new(binding)).clone())
    }
}

impl AllTasks {
    fn add(
        &self,
        unit: &Unit,
        subtotal: &mut Subtotal,
        rows: Rows,
        binding: &ColumnPlaces,
    ) -> Result<(), Fault> {
        subtotal.admit(Some(&binding.heading))?;
        Heading::join(&mut subtotal.heading, Some(&binding.heading));
        let mut quantities =
            subtotal.heading.as_mut().map(|it| take(&mut it.quantities)).unwrap_or_default();
        let (mut bad, mut refused) = (Vec::new(), Vec::new());
        let mut spelt = binding.time.into_iter().collect();
        let scopes = match (self.spec.windows(), binding.file) {
            (Some(windows), _) => {
                let placed = windows.place(&rows, binding.time, &self.frontier)?;
                subtotal.latest = subtotal.latest.max(placed.latest);
                subtotal.hold = WindowHold::both(subtotal.hold.take(), placed.hold);
                (bad, refused) = (placed.bad, placed.refused);
                let panes = placed.panes.into_iter();
                panes.map(|(pane, picked)| (Scope::Pane(pane), Some(picked))).collect()
            }
            (None, Some(file)) => by_file(&rows, file),
            (None, None) => vec![(Scope::Whole, None)],
        };
        for (scope, picked) in scopes {
            let some =
                picked.filter(|picked| picked.len() < rows.len()).map(|picked| rows.pick(&picked));
            let rows = some.as_ref().unwrap_or(&rows);
            let part = subtotal.part(&self.spec, scope.clone(), rows.place(0).unwrap_or(0));
            bad.extend(part.add(
                rows,
                (&binding.keys, &binding.inputs),
                &mut quantities,
                &mut spelt,
            )?);
            subtotal.relieve(&scope)?;
        }
        if let Some(heading) = &mut subtotal.heading {
            heading.quantities = quantities;
        }
        self.bad_rows.judge_notation(unit, &rows, spelt)?;
        self.bad_rows.judge(unit, rows.len() - bad.len() - refused.len(), bad)?;
        if refused.is_empty() {
            return Ok(());
        }
        match self.bad_rows.judge(unit, 0, refused) {
            Err(Fault::Unit(cause)) if !matches!(self.handover, TaskOutput::EachBatch) => {
                subtotal.refuse(cause);
                Ok(())
            }
            judged => judged,
        }
    }
}

fn by_file(rows: &Rows, column: usize) -> Vec<(Scope, Option<Vec<usize>>)> {
    let mut files: BTreeMap<&[u8], Vec<usize>> = BTreeMap::new();
    (0..rows.len()).for_each(|row| files.entry(rows.value(row, column)).or_default().push(row));
    files.into_iter().map(|(name, picked)| (Scope::File(name.into()), Some(picked))).collect()
}

/// A subtotal on its way to the barrier. It weighs enough that few can be waiting.
fn handed_on(subtotal: Subtotal) -> Batch {
    Batch::private(subtotal, 16 << 10)
}

impl Task for PartialAggregate {
    fn data(&mut self, unit: &Unit, batch: Batch, emit: &mut Emit) -> Result<(), Fault> {
        let rows = batch.into_rows()?;
        let binding = self.bind(&rows.fields)?;
        let common = &self.common;
        if let TaskOutput::EachBatch = common.handover {
            let mut subtotal = Subtotal::default();
            common.add(unit, &mut subtotal, rows, &binding)?;
            return Ok(emit(handed_on(subtotal))?);
        }
        let open = common.units.with(unit, || UnitSubtotals::new(&common.spec), |it| it.clone());
        let mut subtotal = open.lend();
        // Other tasks may be waiting for this subtotal, so it goes back even after a panic.
        let added = catch_panic(|| common.add(unit, &mut subtotal, rows, &binding));
        open.take_back(subtotal);
        added.map_err(Cause::bad)?
    }

    fn seal(&mut self, unit: &Unit, emit: &mut Emit) -> Result<(), Fault> {
        let AllTasks { spec, bad_rows, handover, units, .. } = &*self.common;
        let subtotals = units.take(unit).map(|open| take(&mut lock(&open.stock).0));
        bad_rows.seal(unit)?;
        let mut whole = Subtotal::default();
        subtotals.into_iter().flatten().try_for_each(|subtotal| whole.merge(subtotal))?;
        let TaskOutput::Result(default_heading) = handover else {
            return Ok(emit(handed_on(whole))?);
        };
        let heading = whole.heading.take().or_else(|| default_heading.clone());
        RowWriter::emit(spec, heading, emit, |writer| whole.write(writer))
    }

    fn abort(&mut self, unit: &Unit) {
        // Its windows must not be held for as long as a failed unit is kept.
        self.common.units.take(unit);
    }
}
