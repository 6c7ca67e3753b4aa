//! `spout`: a source in any language.

use super::{Stage, Surroundings};
use crate::base::Result;
use crate::child::multilang::{self, Program, SpoutLimits};
use crate::topology::{StageBuilder, Stream};
use crate::tuple::{Fields, Flow, LINE, Shape, SourceFacts, Units};

#[derive(clap::Args)]
#[command(
    about = "Run a Storm spout, in any language",
    long_about = "Run a program that speaks Storm's multilang protocol as a source, with one child \
        process for each task. Each message is a unit, and the spout is told `ack` or `fail` under \
        its own id. Without --fields its tuples have the one field `line`.",
    after_help = "Examples:
  tuplekit spout -- python3 sentences.py | tuplekit count --every 1s --top 10
  tuplekit spout --fields name --limit 10 -- python3 names.py then count --by name"
)]
pub struct Spout {
    #[command(flatten)]
    program: Program,

    #[command(flatten)]
    bounds: SpoutLimits,
}

impl Stage for Spout {
    fn output(&self, _: &Shape, around: &Surroundings) -> Result<Shape> {
        let fields = self.program.streams(&Fields::single(LINE))?.remove(0).fields;
        let flow = if self.bounds.is_endless() { Flow::Endless } else { Flow::Finite };
        let messages = Shape::text(Units::Messages, flow).with_rows(fields);
        let source = SourceFacts { consumes: !around.preview, acked: true, ..messages.source };
        Ok(Shape { source, ..messages })
    }

    fn streams(&self) -> Result<Vec<Stream>> {
        Ok(self.program.streams(&[])?.split_off(1))
    }

    fn build(self: Box<Self>, builder: &mut StageBuilder, around: &Surroundings) -> Result<()> {
        let Self { program, bounds } = *self;
        builder.source(multilang::SpoutSource { program, bounds, preview: around.preview })
    }
}
