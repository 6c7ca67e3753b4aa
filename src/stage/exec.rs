//! `exec`: a bolt in any language.

use std::path::PathBuf;
use std::time::Duration;

use super::shared::rejects;
use super::{Description, InputForm, Stage, Surroundings, Workers};
use crate::base::Result;
use crate::check::OnBadRow;
use crate::child::multilang::{Bolt, Program};
use crate::source::OwnOutput;
use crate::table::TableOptions;
use crate::topology::{StageBuilder, Stream, Work};
use crate::tuple::{ResultFacts, Shape};
use crate::value::quantity;

#[derive(clap::Args)]
#[command(
    about = "Run a Storm bolt, in any language",
    long_about = "Run a program that speaks Storm's multilang protocol as a stage, with one child \
        process for each task. A unit goes on only when the children have acked all its tuples. A \
        fail, or a child that dies, has the source replay it. With --bad-rows skip, a tuple that it \
        fails is left out instead. Without --fields it has no output. For an ordinary program, \
        use `pipe`.",
    after_help = "Examples:
  tuplekit exec -j 4 --fields word book.txt -- python3 split_bolt.py then count
  tuplekit scheme log.csv then exec --grouping fields:id --tick 5s -- python3 alert.py"
)]
pub struct Exec {
    #[command(flatten)]
    program: Program,

    /// Send each child a tick tuple this often
    #[arg(long, value_name = "DURATION", value_parser = quantity::period)]
    tick: Option<Duration>,

    /// What a tuple that the child fails does [default: fail; skip with --rejects]
    #[arg(long, value_name = "WHAT")]
    bad_rows: Option<OnBadRow>,

    /// Append the rows that are left out to this CSV file, with their place and cause
    #[arg(long, value_name = "FILE")]
    rejects: Option<PathBuf>,
}

impl Exec {
    /// The options hold for messages that are not text, and for an implied `scheme`, too.
    fn reading(&self) -> TableOptions {
        TableOptions {
            bad_rows: self.bad_rows,
            rejects: self.rejects.clone(),
            ..TableOptions::default()
        }
    }

    fn skips(&self) -> bool {
        self.bad_rows.map_or(self.rejects.is_some(), |policy| policy == OnBadRow::Skip)
    }
}

impl Stage for Exec {
    fn describe(&self) -> Description {
        Description {
            takes: InputForm::Fields,
            workers: Workers::Multilang,
            reading: self.reading(),
            ..Description::default()
        }
    }

    fn output(&self, input: &Shape, _: &Surroundings) -> Result<Shape> {
        let rows = input.with_rows(self.program.streams(&[])?.remove(0).fields);
        Ok(Shape { results: ResultFacts::default(), ..rows })
    }

    fn streams(&self) -> Result<Vec<Stream>> {
        Ok(self.program.streams(&[])?.split_off(1))
    }

    fn build(self: Box<Self>, builder: &mut StageBuilder, _: &Surroundings) -> Result<()> {
        let skipped = self.skips().then(|| self.reading().bad_rows(builder));
        let bolt =
            Bolt { program: self.program, tick: self.tick, input: builder.input.clone(), skipped };
        builder.main(Work::actor(bolt))?;
        builder.opens_units();
        Ok(())
    }

    fn outputs(&self) -> Vec<OwnOutput> {
        rejects(&self.reading())
    }
}
