//! `exec`: a bolt in any language.

use std::time::Duration;

use super::Stage;
use super::shared::provide;
use crate::child::multilang::{Bolt, Program};
use crate::read::table::Reading;
use crate::topology::{Plan, Work};
use crate::tuple::{Result, quantity};

#[derive(clap::Args)]
#[command(
    about = "Run a Storm bolt, in any language",
    long_about = "Run a program that speaks Storm's multilang protocol as a stage, with one child \
        process for each task. A unit goes on only when the children have acked all its tuples. A \
        fail, or a child that dies, has the source replay it. Without --fields it has no output.",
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
}

impl Stage for Exec {
    fn plan(&self, plan: &mut Plan) -> Result<()> {
        plan.each_input(|plan| provide(plan, &[], &Reading::default(), None))?;
        let (input, streams) = (plan.outline()?, self.program.streams(&[])?);
        let bolt = Bolt { program: self.program.clone(), tick: self.tick, flow: input.flow };
        plan.external(Work::actor(bolt), input.with_rows(streams[0].fields.clone()), streams)
    }
}
