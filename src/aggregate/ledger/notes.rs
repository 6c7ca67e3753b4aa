//! What a state knows beside its figures and its entries. It is small, and is saved whole.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::database::KeyValues;
use super::ranges::IncludedRanges;
use crate::aggregate::heading::Heading;
use crate::base::Result;
use crate::sys::files::Readers;

const NAME: &str = "state";

/// Its JSON form is part of the state format.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct StateNotes {
    /// The number of the newest entry, and how many entries are counted.
    pub last_number: u64,
    pub counted: u64,
    /// Each heading that has come, and how many of the units in the totals have it.
    headings: Vec<(Heading, u64)>,
    pub ranges: IncludedRanges,
    /// Who may read every unit that has been counted.
    pub readers: Readers,
    /// The panes that files have been taken from, until their windows have been written.
    pub taken_from: BTreeSet<i64>,
    /// When totals from before the ledger were taken over, in microseconds since the epoch.
    pub opened: Option<u64>,
    /// The end of the last window that those totals had closed, and did not keep.
    pub gone_until: Option<i64>,
}

impl StateNotes {
    pub fn read(rows: &KeyValues) -> Result<Self> {
        Ok(rows.note(NAME)?.unwrap_or_default())
    }

    pub fn write(&self, rows: &mut KeyValues) -> Result<()> {
        rows.set_note(NAME, self)
    }

    /// The place of a heading among those that have come.
    pub fn place_of(&mut self, heading: &Heading) -> usize {
        let is_it = |known: &Heading| known == heading && known.keys.are_written_as(&heading.keys);
        self.headings.iter().position(|(known, _)| is_it(known)).unwrap_or_else(|| {
            self.headings.push((heading.clone(), 0));
            self.headings.len() - 1
        })
    }

    fn heading_at(&self, place: Option<usize>) -> Option<Heading> {
        self.headings.get(place?).map(|(heading, _)| heading.clone())
    }

    /// Notes that the totals have one unit more or fewer with the heading at `place`.
    pub fn count_heading(&mut self, place: Option<usize>, change: i64) {
        if let Some((_, units)) = place.and_then(|place| self.headings.get_mut(place)) {
            *units = units.saturating_add_signed(change);
        }
    }

    /// The heading that the totals would have without one unit with that at `leaving`.
    pub fn heading_without(&self, leaving: Option<usize>) -> Option<Heading> {
        let places = self.headings.iter().enumerate();
        let live = places.filter(|(place, (_, units))| *units > u64::from(leaving == Some(*place)));
        let mut all = None;
        live.for_each(|(_, (heading, _))| Heading::join(&mut all, Some(heading)));
        all
    }

    /// The heading of the totals. If they have been emptied, it is the last that they had.
    pub fn heading(&self) -> Option<Heading> {
        self.heading_without(None).or_else(|| self.heading_at(self.headings.len().checked_sub(1)))
    }
}
