//! `watch`: a drop folder as a source.

use super::Stage;
use crate::read::Decoding;
use crate::source::inbox::{Folder, Options, Watcher};
use crate::topology::Plan;
use crate::tuple::{Flow, Result, Shape, Units};

#[derive(clap::Args)]
#[command(
    about = "Take each file that arrives in a folder",
    long_about = "Take each file that arrives in a folder, and send its text on as one unit. The \
        file moves to finished/ once its result is safe, or to failed/ with the cause beside it. \
        After a crash, the next run sends again whatever was not finished.",
    after_help = "Examples:
  tuplekit watch ./source | tuplekit count --by word
  tuplekit watch ./source --once then count --out reports
  tuplekit watch ./uploads -r --include '*.log' --done-marker .done then count"
)]
pub struct Watch {
    #[command(flatten)]
    options: Options,

    #[command(flatten)]
    decoding: Decoding,
}

impl Stage for Watch {
    fn plan(&self, plan: &mut Plan) -> Result<()> {
        let options =
            Options { keep: self.options.keep || plan.setting.preview, ..self.options.clone() };
        let shape = Shape {
            consumes: !options.keep,
            identified: !options.keep,
            watches: options.watched(),
            acked: true,
            ..Shape::text(Units::Files, if options.once { Flow::Finite } else { Flow::Endless })
        };
        let folder = Folder::new(options, &plan.setting.outputs)?;
        plan.source(Watcher { folder, decoding: self.decoding }, shape)
    }
}
