//! `exec`: a bolt in any language.

use std::time::Duration;

use super::{Description, Setting, Stage, Takes, Workers};
use crate::child::multilang::{Bolt, Program};
use crate::topology::{StageBuilder, Stream, Work};
use crate::tuple::{Result, Shape, quantity};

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
    fn describe(&self) -> Description {
        Description { takes: Takes::Fields, workers: Workers::Multilang, ..Description::default() }
    }

    fn output(&self, input: &Shape, _: &Setting) -> Result<Shape> {
        Ok(input.with_rows(self.program.streams(&[])?.remove(0).fields))
    }

    fn streams(&self) -> Result<Vec<Stream>> {
        Ok(self.program.streams(&[])?.split_off(1))
    }

    fn build(self: Box<Self>, builder: &mut StageBuilder, _: &Setting) -> Result<()> {
        let bolt = Bolt { program: self.program, tick: self.tick, input: builder.input.clone(), skipped: None };
        builder.main(Work::actor(bolt))?;
        builder.opens_units();
        Ok(())
    }
}
