//! Keeps a unit's counts until all have come, in memory or on disk.

use std::sync::Arc;

use super::WeightSpec;
use super::vocabulary::{Frequencies, Vocabulary};
use crate::base::{Error, Fault, Result};
use crate::spill::{Budget, Spool, record};
use crate::topology::{Emit, Task};
use crate::tuple::{Batch, FILE, Fields, PerUnit, Unit};

/// The counts of one file, total or window.
pub struct Tally {
    /// The value of its `file` column, if a unit's results are told apart by one.
    file: Vec<u8>,
    /// In key order. A record is the cells before the count; then the count, and either the number
    /// of files or the key's number in the [`Vocabulary`].
    pub rows: Spool,
    pub sum: u128,
}

/// One unit's counts, on their way to be weighed.
pub struct Counted {
    pub fields: Fields,
    pub tallies: Vec<Tally>,
    pub frequencies: Option<Arc<Frequencies>>,
}

impl Counted {
    /// A spool is under the budget, so this only keeps queues short.
    pub fn into_batch(self) -> Batch {
        Batch::private(self, 16 << 10)
    }
}

pub struct Gather {
    spec: WeightSpec,
    open: PerUnit<Counted>,
}

impl Gather {
    pub fn new(spec: WeightSpec) -> Self {
        Self { spec, open: PerUnit::default() }
    }

    /// Takes some of a unit's rows, and enters their keys in the vocabulary if there is one.
    pub fn add(
        &mut self,
        unit: &Unit,
        batch: Batch,
        mut vocabulary: Option<&mut Vocabulary>,
    ) -> Result<()> {
        let rows = batch.into_rows()?;
        let new =
            || Counted { fields: rows.fields.clone(), tallies: Vec::new(), frequencies: None };
        let mut all = self.open.take(unit).unwrap_or_else(new);
        let tallies = &mut all.tallies;
        let scope = usize::from(!self.spec.is_total && rows.fields[0].name == FILE);
        let (mut cells, mut figures) = (Vec::new(), Vec::new());
        for row in rows.iter() {
            let (named, counted) = row.split_at(rows.width() - self.spec.figures());
            let file = named[..scope].first().map_or(&[][..], |cell| cell.of(&rows.data));
            if tallies.last().is_none_or(|tally| scope > 0 && tally.file != file) {
                tallies.last_mut().map_or(Ok(()), |tally| tally.rows.close_chunk())?;
                tallies.push(Tally {
                    file: file.to_vec(),
                    rows: Spool::new(Budget::process()),
                    sum: 0,
                });
            }
            cells.clear();
            named[..scope].iter().for_each(|cell| record::put(&mut cells, cell.of(&rows.data)));
            let key_start = cells.len();
            named[scope..].iter().for_each(|cell| record::put(&mut cells, cell.of(&rows.data)));

            let count = whole_number(counted[0].of(&rows.data))?;
            let files = match (&mut vocabulary, counted.get(1)) {
                (Some(vocabulary), _) => vocabulary.enter(&cells[key_start..]),
                (None, Some(files)) => whole_number(files.of(&rows.data))?,
                (None, None) => 0,
            };
            figures.clear();
            record::put_number(&mut figures, count);
            record::put_number(&mut figures, files);
            if let Some(tally) = tallies.last_mut() {
                tally.sum += u128::from(count);
                tally.rows.push(&cells, &figures)?;
            }
        }
        self.open.set(unit, all);
        Ok(())
    }

    /// All of a unit's counts. It has none if not even its columns are known.
    pub fn take(&mut self, unit: &Unit) -> Result<Option<Counted>> {
        let mut counted = self.open.take(unit);
        let last = counted.as_mut().and_then(|counted| counted.tallies.last_mut());
        last.map_or(Ok(()), |tally| tally.rows.close_chunk()).map(|()| counted)
    }
}

/// The two numbers of a [`Tally`]'s record.
pub fn figures(mut payload: &[u8]) -> (u64, u64) {
    let mut next = || record::take_number(&mut payload).unwrap_or(0);
    (next(), next())
}

fn whole_number(digits: &[u8]) -> Result<u64> {
    let number = str::from_utf8(digits).ok().and_then(|digits| digits.parse().ok());
    number.ok_or_else(|| Error::stopped("got a count that is no number; this is a bug in tuplekit"))
}

impl Task for Gather {
    fn data(&mut self, unit: &Unit, batch: Batch, _: &mut Emit) -> Result<(), Fault> {
        Ok(self.add(unit, batch, None)?)
    }

    fn seal(&mut self, unit: &Unit, emit: &mut Emit) -> Result<(), Fault> {
        Ok(self.take(unit)?.map_or(Ok(()), |counted| emit(counted.into_batch()))?)
    }
}
