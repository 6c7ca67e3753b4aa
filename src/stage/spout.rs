//! `spout`: a source in any language.

use super::Stage;
use crate::child::multilang::{self, Bounds, Program};
use crate::topology::{Plan, Work};
use crate::tuple::{Fields, Flow, LINE, Result, Shape, Units};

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
    bounds: Bounds,
}

impl Stage for Spout {
    fn plan(&self, plan: &mut Plan) -> Result<()> {
        let (streams, preview) =
            (self.program.streams(&Fields::single(LINE))?, plan.setting.preview);
        let flow = if self.bounds.is_endless() { Flow::Endless } else { Flow::Finite };
        let shape = Shape { consumes: !preview, acked: true, ..Shape::text(Units::Messages, flow) };
        let spout =
            multilang::SpoutSource { program: self.program.clone(), bounds: self.bounds, preview };
        plan.external(
            Work::Source(Box::new(spout)),
            shape.with_rows(streams[0].fields.clone()),
            streams,
        )
    }
}
