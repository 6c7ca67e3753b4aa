//! `watch`: a drop folder as a source.

use super::{Stage, Surroundings};
use crate::base::Result;
use crate::read::FileOptions;
use crate::source::inbox::{Folder, Options, Watcher};
use crate::source::{OutputKind, OwnOutput, RecordOptions};
use crate::table::check_profile;
use crate::topology::StageBuilder;
use crate::tuple::{Flow, Shape, SourceFacts, Units};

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
    files: FileOptions,

    #[command(flatten)]
    records: RecordOptions,
}

impl Stage for Watch {
    fn output(&self, _: &Shape, around: &Surroundings) -> Result<Shape> {
        let consumes = !self.options.keep && !around.preview;
        let flow = if self.options.once { Flow::Finite } else { Flow::Endless };
        let source = SourceFacts {
            consumes,
            acked: true,
            watches: self.options.watched(),
            moves_to: if consumes { self.options.moves_to() } else { Vec::new() },
            ..SourceFacts::default()
        };
        let text = Shape { source, identified: consumes, ..Shape::text(Units::Files, flow) };
        Ok(self.records.output(text))
    }

    fn build(self: Box<Self>, builder: &mut StageBuilder, around: &Surroundings) -> Result<()> {
        let log = self.options.log.filter(|_| !around.preview);
        let options = Options { keep: !builder.output.source.consumes, log, ..self.options };
        let folder = Folder::new(options, &around.outputs)?;
        let has_reports = around.outputs.iter().any(|output| output.kind == OutputKind::Reports);
        let reader = self.files.reader_with_profiles(folder.excluded(), check_profile)?;
        builder.source(Watcher { folder, reader, has_reports })?;
        self.records.build(builder);
        Ok(())
    }

    fn outputs(&self) -> Vec<OwnOutput> {
        Vec::from_iter(
            self.options.log.iter().map(|path| OwnOutput::new("--log", OutputKind::File, path)),
        )
    }
}
