//! What an aggregate is to work out, and the shape of its results.

use std::sync::Arc;
use std::time::Duration;

use super::heading::Heading;
use super::tables::{GroupSpec, Quantity};
use super::time::Windows;
use crate::base::{Error, Result};
use crate::tuple::{
    COUNT, FILE, Field, Fields, ResultFacts, ResultMode, Shape, TOTAL, Units, WINDOW, is_sum,
};

/// When results are emitted.
#[derive(Clone, Debug)]
pub enum Timing {
    /// For each file; or at the end, where units are not files.
    EachFile,
    /// Once, at the end.
    AtEnd,
    /// Running totals: this often if at all, and at the end.
    Running(Option<Duration>),
    Windowed(Windows),
}

pub struct AggregateSpec {
    /// The key fields. Without them, all fields but `count` and `file`.
    pub by: Option<Vec<String>>,
    pub groups: Arc<GroupSpec>,
    pub timing: Timing,
    /// What a saved total is called, and so its report.
    pub result_name: &'static str,
}

impl AggregateSpec {
    /// `timing` decides whether the groups may spill: running totals must stay in memory.
    pub fn new(by: Option<Vec<String>>, groups: GroupSpec, timing: Timing) -> Self {
        let may_spill = !matches!(timing, Timing::Running(_));
        Self { by, groups: Arc::new(GroupSpec { may_spill, ..groups }), timing, result_name: TOTAL }
    }

    /// Whether results are for files, be they units or the values of a `file` column.
    pub(super) fn keeps_files_apart(&self) -> bool {
        matches!(self.timing, Timing::EachFile)
    }

    /// Whether each unit has a result, so that there is no total.
    pub fn is_per_unit(&self, input: &Shape) -> bool {
        input.units == Units::Files && self.keeps_files_apart()
    }

    /// Whether it gives running totals or windows, which need not wait for the input to end.
    pub fn reports_as_it_goes(&self) -> bool {
        matches!(self.timing, Timing::Running(_) | Timing::Windowed(_))
    }

    pub(super) fn windows(&self) -> Option<&Windows> {
        if let Timing::Windowed(windows) = &self.timing { Some(windows) } else { None }
    }

    /// Whether it adds up what reports have added up. A saved total keeps the heading that it has.
    fn merges_reports(&self) -> bool {
        self.groups.merges_counts
            || (!self.reports_as_it_goes()
                && self.groups.fields.iter().any(|(name, _)| is_sum(name)))
    }

    /// The heading of results for rows with these fields, and the columns of the key.
    pub(super) fn heading(&self, fields: &Fields) -> Result<(Heading, Vec<usize>), String> {
        let file = fields.look_up(FILE)?;
        let is_scope = |column: &usize| self.keeps_files_apart() && Some(*column) == file;
        let keys: Vec<(usize, Field)> = match &self.by {
            Some(names) => {
                let named = names.iter().map(|name| {
                    fields.find(name).map(|column| (column, fields[column].renamed(name)))
                });
                named.collect::<Result<_, _>>()?
            }
            None => {
                let others = [file, fields.look_up(COUNT)?];
                let all = fields.iter().cloned().enumerate();
                all.filter(|(column, _)| !others.contains(&Some(*column))).collect()
            }
        };
        let (columns, keys): (Vec<_>, Vec<_>) =
            keys.into_iter().filter(|(column, _)| !is_scope(column)).unzip();
        let has_file = file.is_some() && (self.merges_reports() || self.keeps_files_apart());
        let quantities = self.groups.fields.iter().map(|(name, _)| Quantity::new(name)).collect();
        Ok((Heading { keys: keys.into(), has_file, quantities }, columns))
    }

    /// The heading when no row has come to show it.
    pub(super) fn default_heading(&self, input: &Shape) -> Result<Option<Heading>> {
        let named = self.by.as_ref().map(|names| names.iter().map(Field::text).collect());
        let heading = input.fields.clone().or(named).map(|fields| self.heading(&fields));
        Ok(heading.transpose().map_err(Error::Usage)?.map(|(heading, _)| heading))
    }

    pub(super) fn output_fields(&self, heading: &Heading) -> Vec<Field> {
        let window = self.windows().map(|_| Field::text(WINDOW));
        let file = (heading.has_file && self.keeps_files_apart()).then(|| Field::text(FILE));
        let keys = heading.keys.iter().cloned();
        window
            .into_iter()
            .chain(file)
            .chain(keys)
            .chain(self.groups.columns(&heading.quantities))
            .collect()
    }

    /// Checks the input, and describes the results. They are `redrawn` if each replaces the last.
    pub fn output(&self, input: &Shape, redrawn: bool) -> Result<Shape> {
        refuse_running_totals(input)?;
        if input.results.lacks_closed {
            return Err(Error::usage(
                "its input lacks the saved windows that earlier runs have closed; give the stage \
                 with --window --lag end, or add up what `tuplekit ledger DIR --totals` prints",
            ));
        }
        if let Some(fields) = &input.fields {
            self.groups.inputs(fields).map_err(Error::Usage)?;
        }
        let heading = self.default_heading(input)?;
        let fields = heading.map(|heading| Fields::declared(self.output_fields(&heading)));
        let fields = fields.transpose().map_err(Error::Usage)?;
        // A `file` column in the data would add one to a result that has none otherwise.
        let are_known =
            input.fields.is_some() || !self.keeps_files_apart() || input.units == Units::Files;
        let slides = matches!(&self.timing, Timing::Windowed(it) if it.slide < it.size);
        let results = ResultFacts {
            all_counts: self.groups.ranking.is_some() && self.groups.top().is_none(),
            ordered_by: None,
            overlaps: input.results.overlaps || slides,
            lacks_closed: false,
            only_leaders: input.results.only_leaders
                || self.groups.top().is_some()
                || self.groups.ranking.is_some_and(|ranking| ranking.min_count > 1),
        };
        let rows = Shape { results, ..input.with_rows(fields.filter(|_| are_known)) };
        if self.is_per_unit(input) {
            return Ok(rows);
        }
        let shows_leaders = self.groups.top().is_some();
        let running = match self.timing {
            Timing::Running(Some(_)) if !shows_leaders && !redrawn => ResultMode::Changes,
            Timing::Running(_) => ResultMode::Snapshots,
            _ => ResultMode::Final,
        };
        Ok(Shape { running, one_report: None, ..rows.totalled() })
    }
}

pub(super) fn refuse_running_totals(input: &Shape) -> Result<()> {
    match input.running {
        ResultMode::Final => Ok(()),
        ResultMode::Amended => Err(Error::usage(
            "its input is windows that a late row would send again, to be counted twice; give the \
             stage with --window either --lag end, or --forget 0s to make them final",
        )),
        ResultMode::Changes | ResultMode::Snapshots => Err(Error::usage(
            "its input is running totals, which would be counted again at every period; aggregate \
             before --every or --state, not after",
        )),
    }
}
