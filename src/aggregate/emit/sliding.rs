//! A window of many panes, kept up to date as panes enter and leave.
//!
//! A pane is handled twice however many windows it is in, so the cost follows the rows and the
//! output.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

use foldhash::HashMap;

use super::sorted_list::SortedList;
use crate::aggregate::subtotal::RowWriter;
use crate::aggregate::tables::composite::KeyKinds;
use crate::aggregate::tables::{
    Group, GroupRecord, GroupSpec, Part, ResultSorter, Summary, Values, write_sorted,
};
use crate::base::{Fault, Result};
use crate::spill::Reservation;
use crate::value::number::Decimal;

pub struct SlidingWindow {
    spec: Arc<GroupSpec>,
    groups: HashMap<Box<[u8]>, SlidingGroup>,
    /// Oldest first, each with what it has added to which group.
    panes: VecDeque<(i64, Vec<Addition>)>,
    /// The positions whose panes it has.
    covered: Range<i64>,
    memory: Reservation,
}

/// A group's key, and what a pane has added to it.
type Addition = (Box<[u8]>, Added);

enum Added {
    Figures,
    Number { field: usize, number: Decimal, times: u64 },
    Distinct { field: usize, value: Box<[u8]> },
}

/// The rows and the summaries of one or more panes.
#[derive(Clone, Default)]
struct PaneFigures(u64, Vec<Summary>);

impl PaneFigures {
    fn merge(&mut self, other: &Self) {
        self.0 = self.0.saturating_add(other.0);
        self.1.resize_with(self.1.len().max(other.1.len()), Summary::default);
        self.1.iter_mut().zip(&other.1).for_each(|(own, other)| own.merge(other));
    }
}

/// A minimum cannot be subtracted, so the panes are a queue made of two stacks.
#[derive(Default)]
struct SlidingGroup {
    /// The oldest is on top. Each is merged with all those below it.
    older: Vec<PaneFigures>,
    /// The newest is on top.
    newer: Vec<PaneFigures>,
    all_newer: PaneFigures,
    /// By field.
    numbers: HashMap<usize, SortedList>,
    /// By field: each value, and how many panes have it.
    distinct: HashMap<usize, HashMap<Box<[u8]>, u64>>,
}

impl SlidingGroup {
    fn add(&mut self, record: GroupRecord) -> Added {
        match record {
            GroupRecord::Figures { rows, summaries } => {
                let figures = PaneFigures(rows, summaries.to_vec());
                self.all_newer.merge(&figures);
                self.newer.push(figures);
                Added::Figures
            }
            GroupRecord::Number { field, number, times } => {
                self.numbers.entry(field).or_default().add(number, times);
                Added::Number { field, number: number.clone(), times }
            }
            GroupRecord::Distinct { field, value, .. } => {
                *self.distinct.entry(field).or_default().entry(value.into()).or_default() += 1;
                Added::Distinct { field, value: value.into() }
            }
        }
    }

    fn remove(&mut self, added: Added) {
        match added {
            Added::Figures => {
                if self.older.is_empty() {
                    while let Some(mut figures) = self.newer.pop() {
                        self.older.last().inspect(|later| figures.merge(later));
                        self.older.push(figures);
                    }
                    self.all_newer = PaneFigures::default();
                }
                self.older.pop();
            }
            Added::Number { field, number, times } => {
                self.numbers.entry(field).or_default().remove(&number, times);
            }
            Added::Distinct { field, value } => {
                let values = self.distinct.entry(field).or_default();
                if let Some(panes) = values.remove(&value).filter(|&panes| panes > 1) {
                    values.insert(value, panes - 1);
                }
            }
        }
    }

    fn figures(&self) -> PaneFigures {
        let mut figures = self.all_newer.clone();
        self.older.last().inspect(|older| figures.merge(older));
        for (&field, values) in &self.distinct {
            figures.1[field].distinct = values.len() as u64;
        }
        figures
    }
}

impl Values for &SlidingGroup {
    fn at(&mut self, field: usize, _: u64, ranks: &[u64]) -> Result<Vec<Decimal>> {
        let at = |&rank| self.numbers.get(&field)?.at(rank).cloned();
        Ok(ranks.iter().filter_map(at).collect())
    }

    fn each(
        &mut self,
        field: usize,
        _: u64,
        visit: &mut dyn FnMut(&Decimal, u64) -> Result<()>,
    ) -> Result<()> {
        let mut numbers = self.numbers.get(&field).into_iter().flat_map(SortedList::iter);
        numbers.try_for_each(|(number, times)| visit(number, *times))
    }
}

impl SlidingWindow {
    pub fn new(spec: Arc<GroupSpec>) -> Self {
        let (memory, covered) = (spec.budget.reserve_resident(), i64::MIN..i64::MIN);
        Self { spec, groups: HashMap::default(), panes: VecDeque::new(), covered, memory }
    }

    /// Whether it can become the window that starts here. It only moves forwards.
    pub fn can_move_to(&self, start: i64) -> bool {
        self.covered.start <= start
    }

    /// Whether a change to this pane would leave it out of date.
    pub fn covers(&self, pane: i64) -> bool {
        self.covered.contains(&pane)
    }

    /// Lets the panes before `window` leave, and gives the position from which its others must enter.
    pub fn move_to(&mut self, window: Range<i64>) -> i64 {
        self.leave_before(window.start);
        let from = self.covered.end.max(window.start);
        self.covered = window;
        from
    }

    /// About what a pane's additions cost, in its list and in the groups.
    fn bytes_of(&self, added: &[Addition]) -> usize {
        let figures = self.spec.fields.len() * size_of::<Summary>();
        let one = |(key, added): &Addition| match added {
            Added::Figures => key.len() + figures,
            Added::Number { .. } => key.len(),
            Added::Distinct { value, .. } => key.len() + 2 * value.len(),
        };
        2 * size_of_val(added) + added.iter().map(one).sum::<usize>()
    }

    /// Adds a pane that is later than all the others.
    pub fn enter(&mut self, pane: i64, part: Part) -> Result<()> {
        let mut added = Vec::new();
        part.export(&mut |key, record| {
            added.push((key.into(), self.groups.entry(key.into()).or_default().add(record)));
            Ok(())
        })?;
        self.memory.set(self.memory.bytes() + self.bytes_of(&added));
        self.panes.push_back((pane, added));
        self.spec.budget.check_resident("a window that slides in many steps")
    }

    fn leave_before(&mut self, position: i64) {
        while let Some((_, added)) = self.panes.pop_front_if(|(pane, _)| *pane < position) {
            self.memory.set(self.memory.bytes() - self.bytes_of(&added));
            for (key, added) in added {
                let Some(group) = self.groups.get_mut(&key) else { continue };
                group.remove(added);
                if group.older.is_empty() && group.newer.is_empty() {
                    self.groups.remove(&key);
                }
            }
        }
        // Visiting a map takes as long as its room, however little it holds.
        self.groups.shrink_to(4 * self.groups.len());
    }

    pub fn write(&self, writer: &mut RowWriter) -> Result<(), Fault> {
        let mut kinds = KeyKinds::default();
        self.groups.keys().for_each(|key| kinds.observe(key));
        let mut sorter = ResultSorter::new(&self.spec, writer.key_width, &kinds);
        for (key, mut group) in &self.groups {
            let PaneFigures(rows, summaries) = group.figures();
            sorter.push(Group { key, rows, summaries: &summaries, values: &mut group })?;
        }
        write_sorted(&self.spec, sorter.into_runs()?.merge()?, writer)
    }
}
