//! Aggregates: what `count` and `summarize` have in common.
//!
//! Parallel [`PartialAggregate`] tasks add each unit's rows to parts, and merge those at its seal. The result
//! of a file is emitted there. For a total the merged part goes on to the one [`Total`], so a unit
//! is included whole or not at all.

mod clock;
mod counts;
mod gather;
mod key;
mod share;
mod state;
mod statistics;
mod tally;
mod total;
mod window;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

pub use clock::Clock;
pub use counts::{Counts, Ranking, Sort};
pub use share::ClusterRole;
pub use state::State;
pub use statistics::{Figure, Groups, Statistic};
pub use window::Windows;

use crate::read::BadRows;
use crate::topology::{StageBuilder, Work};
use crate::tuple::{
    BadRow, Cause, Error, FILE, Fault, Field, Fields, Result, ResultMode, Rows, Shape, Span, Units,
};
use gather::PartialAggregate;

use tally::{Heading, RowWriter};
use total::Total;

/// Figures by key, for some of the input. Parts of one kind can be merged in any order.
pub trait Part: Send + Sync + Sized + 'static {
    /// A part of the same kind with nothing in it.
    fn empty(&self) -> Self;

    /// An empty part that is sure to be merged with this one, and so may share its storage.
    fn sibling(&self) -> Self {
        self.empty()
    }

    /// The columns that it adds after the keys.
    fn columns(&self) -> Vec<Field>;

    /// How its result is cut and ordered, if that is by counts.
    fn ranking(&self) -> Option<Ranking> {
        None
    }

    /// The columns of `fields` that it reads.
    fn inputs(&self, fields: &Fields) -> Result<Vec<usize>, String>;

    /// Adds rows, all but the bad ones.
    fn add(&mut self, rows: &Keyed) -> Vec<BadRow>;

    fn merge(&mut self, other: Self);

    /// Gives each key with its figures in their saved form: all keys, or those that `only` has.
    fn export(&self, only: Option<&Self>, visit: &mut dyn FnMut(&[u8], &[u8]));

    /// Merges in what `export` gave, unless it is malformed.
    fn import(&mut self, key: &[u8], figures: &[u8]) -> Option<()>;

    /// Writes the result, in its order.
    fn write(self, writer: &mut RowWriter) -> Result<(), Fault>;

    /// A copy of all the keys, or of those that `only` has.
    fn copy(&self, only: Option<&Self>) -> Self {
        let mut copy = self.empty();
        self.export(only, &mut |key, figures| copy.import(key, figures).unwrap_or_default());
        copy
    }
}

/// Rows, with the key of each and the columns that a part has asked for.
pub struct Keyed<'a> {
    pub rows: &'a Rows,
    pub keys: &'a [Span],
    /// The buffer of the keys.
    pub buffer: &'a [u8],
    pub inputs: &'a [usize],
}

/// What an aggregate is to work out.
pub struct AggregateSpec {
    /// The key fields. Without them, all fields but `count` and `file`.
    pub by: Option<Vec<String>>,
    /// Whether rows are earlier results, so that a total beside its own reports would count twice.
    pub merges_results: bool,
    pub total: bool,
    /// Whether only the leading keys are shown, so that a running total cannot show just changes.
    pub shows_leaders: bool,
    /// Whether each batch goes to the total at once, because the unit may never end. That is safe
    /// only for standard input, whose failure stops the run.
    pub as_it_goes: bool,
    pub every: Option<Duration>,
    pub windows: Option<Windows>,
    /// The state folder, and the options that shape what it holds.
    pub state: Option<(PathBuf, String)>,
}

/// What becomes of the rows that an aggregate cannot add.
pub struct LeftOut {
    pub bad: Arc<BadRows>,
    pub late: BadRows,
}

impl AggregateSpec {
    /// The heading of results for rows with these fields, and the columns of the key.
    fn heading(&self, fields: &Fields) -> Result<(Heading, Vec<usize>), String> {
        let file = fields.look_up(FILE)?;
        let is_scope = |column: &usize| !self.total && Some(*column) == file;
        let keys: Vec<(usize, Field)> = match &self.by {
            Some(names) => {
                let named = names.iter().map(|name| {
                    fields.find(name).map(|column| (column, Field::new(name, fields[column].kind)))
                });
                named.collect::<Result<_, _>>()?
            }
            None => {
                let others = [file, fields.look_up(crate::tuple::COUNT)?];
                fields
                    .iter()
                    .cloned()
                    .enumerate()
                    .filter(|(column, _)| !others.contains(&Some(*column)))
                    .collect()
            }
        };
        let (columns, keys): (Vec<_>, Vec<_>) =
            keys.into_iter().filter(|(column, _)| !is_scope(column)).unzip();
        let has_file = file.is_some() && (self.merges_results || !self.total);
        Ok((Heading { keys: keys.into(), has_file }, columns))
    }

    /// The heading when no row has come to show it.
    fn default_heading(&self, input: &Shape) -> Result<Option<Heading>, String> {
        let named = self.by.as_ref().map(|names| names.iter().map(Field::text).collect());
        input.fields.clone().or(named).map(|fields| Ok(self.heading(&fields)?.0)).transpose()
    }

    fn output_fields(&self, heading: &Heading, part: &impl Part) -> Vec<Field> {
        let window = self.windows.is_some().then(|| Field::text("window"));
        let file = (heading.has_file && !self.total).then(|| Field::text(FILE));
        window
            .into_iter()
            .chain(file)
            .chain(heading.keys.iter().cloned())
            .chain(part.columns())
            .collect()
    }
}

impl AggregateSpec {
    /// Whether each file has a result, so that there is no total.
    pub fn is_per_file(&self, input: &Shape) -> bool {
        input.units == Units::Files && !self.total
    }

    pub fn reports_as_it_goes(&self) -> bool {
        self.every.is_some() || self.windows.is_some() || self.state.is_some()
    }

    /// The results for parts like `seed`. They are `redrawn` if each replaces the one before.
    pub fn output(&self, seed: &impl Part, input: &Shape, redrawn: bool) -> Result<Shape> {
        if input.running != ResultMode::Final {
            return Err(Error::usage(
                "its input is running totals, which would be counted again at every period; \
                 aggregate before --every or --state, not after",
            ));
        }
        if let Some(fields) = &input.fields {
            seed.inputs(fields).map_err(Error::Usage)?;
        }
        let heading = self.default_heading(input).map_err(Error::Usage)?;
        let fields = heading.map(|heading| Fields::declared(self.output_fields(&heading, seed)));
        let fields = fields.transpose().map_err(Error::Usage)?;
        // A `file` column in the data would add one to a result that has none otherwise.
        let fields =
            fields.filter(|_| input.fields.is_some() || self.total || input.units == Units::Files);
        if self.is_per_file(input) {
            return Ok(input.with_rows(fields));
        }
        let running = match self.every {
            Some(_) if !self.shows_leaders && !redrawn => ResultMode::Changes,
            Some(_) => ResultMode::Snapshots,
            None if self.state.is_some() && self.windows.is_none() => ResultMode::Snapshots,
            None => ResultMode::Final,
        };
        Ok(Shape { units: Units::Totals, identified: false, running, ..input.with_rows(fields) })
    }

    /// Adds the nodes of an aggregate whose parts are like `seed`.
    pub fn build<P: Part>(
        self,
        builder: &mut StageBuilder,
        seed: P,
        left_out: LeftOut,
        state: Option<State>,
        role: Option<ClusterRole>,
    ) -> Result<()> {
        let heading = self.default_heading(builder.input).map_err(Error::Usage)?;
        let spec = Arc::new(self);
        if spec.is_per_file(builder.input) {
            let partial = PartialAggregate::new(spec, left_out, seed, heading, None);
            return builder.main(Work::parallel(partial));
        }
        let frontier = Arc::default();
        let total = Total::new(
            spec.clone(),
            seed.empty(),
            heading.clone(),
            builder.output,
            Arc::clone(&frontier),
            state,
        );
        let partial = PartialAggregate::new(spec, left_out, seed, heading, Some(frontier));
        builder.main(Work::parallel(partial))?;
        builder.conclude(Work::actor(total.sharing(role)));
        Ok(())
    }
}

fn overflow() -> Fault {
    Cause::bad("a count does not fit in 64 bits").into()
}
