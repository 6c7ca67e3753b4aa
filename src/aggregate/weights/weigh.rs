//! Works out one result's weights, and chooses and orders its rows.

use super::gather::{Counted, Tally, figures};
use super::vocabulary::Frequencies;
use super::{WeightColumn, WeightSpec};
use crate::aggregate::{Ranking, Sort};
use crate::base::{Cause, Fault, Result};
use crate::spill::{Budget, Sorter, record};
use crate::topology::{Emit, Task};
use crate::tuple::{Batch, RowsBuilder, Unit};
use crate::value::rank;

/// The most sets of figures whose spelling is remembered.
const MOST_SPELT: usize = 4096;

#[derive(Clone)]
pub struct Weigh(pub WeightSpec);

impl Task for Weigh {
    fn data(&mut self, _: &Unit, batch: Batch, emit: &mut Emit) -> Result<(), Fault> {
        let Counted { fields, tallies, frequencies } = batch.into_private()?;
        let fields = self.0.fields(&fields).map_err(Cause::bad)?;
        let (mut rows, top) = (RowsBuilder::default(), self.0.ranking.top.unwrap_or(usize::MAX));
        for tally in tallies {
            let (scale, shown) = self.choose(tally, frequencies.as_deref())?;
            // Most keys are rare, and so have the same few figures. Spelling a fraction is dear.
            let mut spelt = foldhash::HashMap::default();
            shown.into_runs()?.merge()?.take(top, |_, mut row| {
                let mut number = || record::take_number(&mut row).unwrap_or(0);
                let (count, files) = (number(), number());
                record::strings(row).for_each(|cell| rows.push(cell));
                let (files, rarity) = look_up(frequencies.as_deref(), files);
                if spelt.len() == MOST_SPELT {
                    spelt.clear();
                }
                let spell = || scale.spell(&self.0.weights, count, files, rarity);
                record::strings(spelt.entry((count, files)).or_insert_with(spell))
                    .for_each(|cell| rows.push(cell));
                if rows.is_full() { emit(Batch::Rows(rows.finish(&fields))) } else { Ok(()) }
            })?;
        }
        Ok(emit(Batch::Rows(rows.finish(&fields)))?)
    }
}

impl Weigh {
    /// Reads every count, and sorts those that may be shown.
    fn choose(&self, tally: Tally, frequencies: Option<&Frequencies>) -> Result<(Scale, Sorter)> {
        let Ranking { top, min_count, sort } = self.0.ranking;
        let by_count = sort == Sort::Count || top.is_some();
        let mut sorter = Sorter::new(Budget::process()).keeping(top);
        let (mut rows, mut position, mut squares) = (tally.rows.into_records(), 0, 0.0);
        let (mut place, mut row) = (Vec::new(), Vec::new());
        while rows.advance()? {
            let (count, files) = figures(rows.payload());
            squares += (count as f64 * look_up(frequencies, files).1).powi(2);
            place.clear();
            if by_count {
                rank::push_count(count, &mut place);
                rank::invert(&mut place);
            }
            rank::push_count(position, &mut place);
            position += 1;
            if count >= min_count && sorter.wants(&place) {
                rows.payload().clone_into(&mut row);
                row.extend_from_slice(rows.key());
                sorter.push(&place, &row)?;
            }
        }
        if let (Sort::Key, Some(top)) = (sort, top) {
            let leaders = std::mem::replace(&mut sorter, Sorter::new(Budget::process()));
            // A rank begins with the length of its count, inverted.
            let without_count = |place: &[u8]| 1 + usize::from(!place[0]);
            let mut push =
                |place: &[u8], row: &[u8]| sorter.push(&place[without_count(place)..], row);
            leaders.into_runs()?.merge()?.take(top, &mut push)?;
        }
        Ok((Scale { sum: tally.sum as f64, length: f64::sqrt(squares) }, sorter))
    }
}

/// The number of files that have a key, and its rarity, from a record's second number.
fn look_up(frequencies: Option<&Frequencies>, number: u64) -> (u64, f64) {
    frequencies
        .map_or((number, 0.0), |all| (all.files[number as usize], all.rarity[number as usize]))
}

/// What one result's weights are divided by.
struct Scale {
    sum: f64,
    /// Of the vector of its counts, each times its key's rarity.
    length: f64,
}

impl Scale {
    /// The cells that follow a key. A fraction has the fewest digits that tell it from any other.
    fn spell(&self, weights: &[WeightColumn], count: u64, files: u64, rarity: f64) -> Vec<u8> {
        let mut cells = Vec::with_capacity(64);
        record::put(&mut cells, itoa::Buffer::new().format(count).as_bytes());
        for weight in weights {
            let text = match weight {
                WeightColumn::Share => (count as f64 / self.sum).to_string(),
                WeightColumn::Files => files.to_string(),
                WeightColumn::Tfidf => (count as f64 * rarity / self.length).to_string(),
            };
            record::put(&mut cells, text.as_bytes());
        }
        cells
    }
}
