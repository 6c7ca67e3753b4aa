//! Where a first stage's tuples come from, when it is no source: PATHs, or standard input.

use std::io;
use std::path::Path;

use super::options::{InputOptions, OutputOptions};
use crate::frame::{self, Reader, Sniffed};

use crate::base::{Error, Result};
use crate::source::{Paths, RecordOptions, StandardInput};
use crate::stage::{Stage, Surroundings};
use crate::sys::pipe;
use crate::topology::{Run, Source, StageBuilder, Work};
use crate::tuple::Shape;
use crate::write::Format;

/// The source that begins a branch, unless the user names one.
pub struct InputStage {
    source: Box<dyn Source>,
    shape: Shape,
    records: RecordOptions,
    pub reads_frames: bool,
}

impl InputStage {
    pub fn new(source: impl Source + 'static, shape: Shape) -> Self {
        let records = RecordOptions::default();
        Self { source: Box::new(source), shape, records, reads_frames: false }
    }

    /// Reads files that have been listed.
    pub fn files(paths: Paths, input: &InputOptions) -> Self {
        Self { records: input.records.clone(), ..Self::new(paths, Paths::shape()) }
    }

    /// Lists the files. `output` is that of the chain, which makes `one_report` or else one for
    /// each file.
    pub fn paths(
        input: &InputOptions,
        output: &OutputOptions,
        one_report: Option<&str>,
        around: &Surroundings,
    ) -> Result<Self> {
        let paths = input.walk(&around.outputs)?;
        if let Some(folder) = &output.out {
            let reports = match one_report {
                Some(name) => vec![Path::new(name)],
                None => paths.report_names()?,
            };
            paths.check_reports(&reports, folder, output.to.unwrap_or(Format::Csv).extension())?;
        }
        Ok(Self::files(paths, input))
    }

    /// Reads just enough to learn the shape of standard input.
    pub fn stdin(input: &InputOptions, run: &Run, around: &Surroundings) -> Result<Self> {
        let is_worth_reading = !around.dry || pipe::is_file(io::stdin());
        match if is_worth_reading { frame::sniff(run)? } else { Sniffed::Plain(Vec::new()) } {
            Sniffed::Plain(_) if !input.choice.include.is_empty() => {
                Err(Error::usage("--include chooses among PATHs, and none is given"))
            }
            Sniffed::Plain(head) => {
                let text = StandardInput { head, reader: input.reader()? };
                Ok(Self {
                    records: input.records.clone(),
                    ..Self::new(text, StandardInput::shape())
                })
            }
            Sniffed::Frames(head) => {
                if let Some(option) = input.first_given() {
                    return Err(Error::usage(format!(
                        "{option} belongs to the stage that reads the bytes, which is the first of \
                         this pipeline"
                    )));
                }
                let reader = Reader::new(head)?;
                let shape = reader.shape();
                Ok(Self { reads_frames: true, ..Self::new(reader, shape) })
            }
        }
    }
}

impl Stage for InputStage {
    fn output(&self, _: &Shape, _: &Surroundings) -> Result<Shape> {
        Ok(self.records.output(self.shape.clone()))
    }

    fn build(self: Box<Self>, builder: &mut StageBuilder, _: &Surroundings) -> Result<()> {
        builder.main(Work::Source(self.source))?;
        self.records.build(builder);
        Ok(())
    }
}
