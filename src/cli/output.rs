//! Where a last stage's tuples go: to standard output, or to reports.

use std::io::{self, IsTerminal};
use std::path::Path;

use super::ParsedStage;
use super::options::OutputOptions;
use crate::base::{Error, Result, Shown};
use crate::frame::Writer;
use crate::read::{Cutter, LineEnds};
use crate::sink::{Appended, Handshake, Plain, Reports, ResultCollector, WholeDocument};
use crate::stage::{Description, InputForm, Stage, Surroundings};
use crate::sys::files::resolve;
use crate::sys::pipe;
use crate::topology::{Sink, StageBuilder, Work};
use crate::tuple::{Content, Flow, ResultMode, Shape, Units};
use crate::write::{Encoder, Format, PageContext, Style};

/// The sink that ends a branch, unless the user names one.
pub struct OutputStage {
    options: OutputOptions,
    mode: OutputMode,
    /// The name of the stage before it.
    name: String,
}

/// The rows of each count that a terminal shows by default.
const ROWS_ON_A_TERMINAL: usize = 20;

#[derive(Clone, Copy, PartialEq)]
enum OutputMode {
    Frames,
    /// A pipe, whose reader shows whether it wants frames.
    Negotiated,
    Plain,
}

impl OutputStage {
    pub fn after(last: &ParsedStage) -> Self {
        let options = last.output.clone();
        let mode = if options.forces_frames(last.role.is_source()) {
            OutputMode::Frames
        } else if options.to.is_none() && options.out.is_none() && pipe::is_channel(io::stdout()) {
            OutputMode::Negotiated
        } else {
            OutputMode::Plain
        };
        Self { options, mode, name: last.name.to_owned() }
    }

    /// Whether the reader of standard output decides the format.
    pub fn is_negotiated(&self) -> bool {
        self.mode == OutputMode::Negotiated
    }

    /// For a stage that a topology file has given a name.
    pub fn named(self, name: Option<&str>) -> Self {
        Self { name: name.map_or(self.name, str::to_owned), ..self }
    }

    fn sink(&self, shape: &Shape, encoder: &Encoder) -> Box<dyn Sink> {
        let OutputOptions { out, acks, .. } = &self.options;
        let rows = shape.with_rows(shape.visible_fields());
        let usual =
            if out.is_some() { Format::Csv } else { Format::plain_for(rows.fields.as_ref()) };
        let style = self.options.style(usual, shape.units == Units::Files);
        let is_short = shape.results.all_counts && self.options.to.is_none();
        let style = Style { most_rows: is_short.then_some(ROWS_ON_A_TERMINAL), ..style };
        let (title, results) = (self.options.title.clone(), shape.results.clone());
        let earlier_stages = shape.source.earlier_stages.clone();
        let context = PageContext { title, results, earlier_stages, ..PageContext::default() };
        let frames = || Writer::new(shape, *acks, encoder.clone());
        let sink: Box<dyn Sink> = match (self.mode, out) {
            (OutputMode::Frames, _) => return Box::new(frames()),
            (OutputMode::Negotiated, _) => {
                let plain = Plain::new(style, &rows);
                return Box::new(Handshake::new(plain, frames(), encoder.clone(), shape));
            }
            (_, Some(folder)) if shape.units == Units::Messages => {
                Box::new(Appended::new(folder, &self.name, style, shape))
            }
            (_, Some(folder)) => Box::new(Reports::new(folder.clone(), style, shape, context)),
            (_, None) if style.format.is_whole_document() => {
                Box::new(WholeDocument::new(style, shape, context))
            }
            (_, None) => Box::new(Plain::new(style, shape)),
        };
        encoder.choose_for(sink.keeps(), style);
        sink
    }
}

impl Stage for OutputStage {
    fn describe(&self) -> Description {
        let takes = match self.mode {
            OutputMode::Frames => InputForm::Anything,
            // Text must reach another tuplekit as text, which that may read as a table.
            OutputMode::Negotiated => InputForm::Records,
            OutputMode::Plain => InputForm::Lines,
        };
        Description { takes, ..Description::default() }
    }

    fn output(&self, input: &Shape, _: &Surroundings) -> Result<Shape> {
        let OutputOptions { to, out, bom, acks, .. } = &self.options;
        let is_frames = self.mode == OutputMode::Frames;
        let (is_whole, format) =
            (self.options.is_whole_document(), to.map_or("", Format::extension));
        self.options.check_format()?;
        if *bom && is_frames {
            return Err(Error::usage("--bom is for spreadsheets, and would spoil frames"));
        }
        if acks.is_some() && self.mode == OutputMode::Plain {
            return Err(Error::usage(
                "--acks counts the readers of frames, and this stage writes none",
            ));
        }
        if out.is_some() {
            input.check_whole_windows()?;
        }
        match out {
            Some(_) if is_frames => {
                Err(Error::usage("--out writes reports, not frames; save frames with `> FILE`"))
            }
            Some(_) if is_whole && input.units == Units::Messages => Err(Error::usage(format!(
                "--out appends the rows of messages to one file, which --to {format} does not \
                 allow; end with `count` or `summarize`, or choose another --to"
            ))),
            None if is_whole && input.flow == Flow::Endless => Err(Error::usage(format!(
                "--to {format} is written when the input ends, and this input does not; give the \
                 source --once, or write a report for each result with --out"
            ))),
            None if is_whole && input.running == ResultMode::Changes => Err(Error::usage(format!(
                "its input has only the totals that changed, which make no whole document; give \
                 --to {format} to the stage that has --every"
            ))),
            None if is_whole && input.running == ResultMode::Amended => Err(Error::usage(format!(
                "its input may have a window twice, which --to {format} would show; give the stage \
                 with --window --lag end"
            ))),
            Some(_) if input.running == ResultMode::Changes => Err(Error::usage(
                "its input has only the totals that changed, which make no whole report; give \
                 --out to the stage that has --every",
            )),
            Some(folder)
                if input
                    .source
                    .watches
                    .as_ref()
                    .is_some_and(|seen| seen.covers(&resolve(folder))) =>
            {
                Err(Error::usage(format!(
                    "--out is {}, where `watch` would find the reports and take them as input; \
                     choose a place outside",
                    Shown::path(folder)
                )))
            }
            _ => Ok(input.without_output()),
        }
    }

    fn build(self: Box<Self>, builder: &mut StageBuilder, around: &Surroundings) -> Result<()> {
        let folder = self.options.out.as_ref().filter(|_| io::stderr().is_terminal());
        if let Some(doubt) = folder.and_then(|folder| likely_mistake(folder, builder.input)) {
            builder.run.note(format_args!("{}: {doubt}", self.name));
        }
        let (encoder, input) = (Encoder::default(), builder.input);
        let is_one_document = self.options.out.is_some() || self.options.is_whole_document();
        let is_listed = is_one_document && input.units == Units::Files;
        if let Some(name) = input.one_report.as_ref().filter(|_| is_listed) {
            if input.flow == Flow::Endless && self.options.out.is_some() && !around.dry {
                builder.run.note(format_args!(
                    "{name}: its report is written, and files are finished, when the source stops; \
                     without --out, rows are printed as they come"
                ));
            }
            ResultCollector::listing(name).build(builder);
            let fields = input.fields.as_ref().map(ResultCollector::listed_fields);
            let listing = Shape { units: Units::Totals, ..input.with_rows(fields) };
            return builder.sink(self.sink(&listing, &encoder));
        }
        let sink = self.sink(input, &encoder);
        if self.is_negotiated() && input.content == Content::Text {
            builder.prepare(Work::ordered(Cutter::new(LineEnds, builder.run.limits.record)));
            return builder.sink(sink);
        }
        // Rows whose fields only the data tells may have to be put in the first table's order, and
        // only the sink knows which was first.
        if builder.follows_parallel_work() && builder.input.fields.is_some() {
            builder.prepare(Work::parallel(encoder));
        }
        builder.sink(sink)
    }
}

/// What a person should hear of an `--out` that works, though perhaps not as they meant.
fn likely_mistake(folder: &Path, input: &Shape) -> Option<String> {
    const FILE_ENDINGS: [&str; 8] =
        ["csv", "tsv", "txt", "json", "jsonl", "html", "xlsx", "parquet"];
    let (ending, shown) = (folder.extension().unwrap_or_default(), Shown::path(folder));
    if input.source.moves_to.iter().any(|place| resolve(folder) == Path::new(place)) {
        Some(format!("--out is {shown}, where `watch` also moves the files themselves"))
    } else if FILE_ENDINGS.iter().any(|known| ending.eq_ignore_ascii_case(known)) {
        Some(format!("--out makes {shown} a folder of reports; for one file, use `> {shown}`"))
    } else {
        None
    }
}
