//! The two ends of a chain that the user does not name: where its input comes from, and where its
//! output goes.

use std::io::{self, IsTerminal};
use std::path::Path;

use super::options::{InputOptions, OutputOptions};
use crate::frame::{self, Reader, Sniffed, Writer};
use crate::read::Decoding;
use crate::sink::{Handshake, Plain, Reports};
use crate::source::{Paths, StandardInput};
use crate::stage::as_tuples;
use crate::sys::files::resolve;
use crate::sys::pipe;
use crate::topology::{Plan, Sink, Work};
use crate::tuple::{Error, Result, ResultMode, Shown, TOTAL, Units};
use crate::write::{Encoder, Format};

impl InputOptions {
    pub fn is_stdin(&self) -> bool {
        self.paths.is_empty() || self.paths == [Path::new("-")]
    }
}

/// Adds the source of a first stage that is not one itself, and says whether that reads frames.
/// `output` is that of its chain, whose result `is_total` or is one for each file.
pub fn plan_input(
    plan: &mut Plan,
    input: &InputOptions,
    output: &OutputOptions,
    is_total: bool,
) -> Result<bool> {
    if !input.is_stdin() {
        let paths = Paths::walk(&input.paths, input.decoding, &plan.setting)?;
        if let Some(folder) = &output.out {
            let reports = if is_total { vec![Path::new(TOTAL)] } else { paths.report_names()? };
            paths.check_reports(&reports, folder, output.to.unwrap_or(Format::Csv).extension())?;
        }
        return plan.source(paths, Paths::shape()).map(|()| false);
    }
    let is_worth_reading = !plan.setting.dry || pipe::is_file(io::stdin());
    match if is_worth_reading { frame::sniff(plan.run)? } else { Sniffed::Plain(Vec::new()) } {
        Sniffed::Plain(head) => plan
            .source(StandardInput { head, decoding: input.decoding }, StandardInput::shape())
            .map(|()| false),
        Sniffed::Frames(_) if input.decoding != Decoding::default() => Err(Error::usage(
            "--encoding and --lossy belong to the stage that reads the bytes, which is the first \
             of this pipeline",
        )),
        Sniffed::Frames(head) => {
            let reader = Reader::new(head)?;
            let shape = reader.shape();
            plan.source(reader, shape).map(|()| true)
        }
    }
}

impl OutputOptions {
    /// Whether a stage with these options writes frames without asking who reads.
    pub fn forces_frames(&self, is_source: bool) -> bool {
        self.to == Some(Format::Frames)
            || (is_source && self.to.is_none() && self.out.is_none() && !io::stdout().is_terminal())
    }

    /// Whether each result replaces the one before.
    pub fn redraws(&self) -> bool {
        self.out.is_some()
            || (io::stdout().is_terminal() && matches!(self.to, None | Some(Format::Table)))
    }
}

/// Ends a branch. `is_source` says whether its last stage is a source.
pub fn plan_output(mut plan: Plan, output: &OutputOptions, is_source: bool) -> Result<()> {
    if output.bom && (output.forces_frames(is_source) || output.to == Some(Format::Jsonl)) {
        return Err(Error::usage("--bom is for spreadsheets, and would spoil JSON or frames"));
    }
    let encoder = Encoder::default();
    let sink: Box<dyn Sink> = if output.forces_frames(is_source) {
        if output.out.is_some() {
            return Err(Error::usage(
                "--out writes reports, not frames; save frames with `> FILE`",
            ));
        }
        Box::new(Writer::new(&plan.input()?, output.acks, encoder.clone()))
    } else {
        as_tuples(&mut plan)?;
        plain_sink(&plan, output, &encoder)?
    };
    // Rows whose fields only the data tells may have to be put in the first table's order, and
    // only the sink knows which was first.
    let shape = plan.input()?;
    if plan.follows_parallel_work() && shape.fields.is_some() {
        plan.prepare(Work::parallel(encoder), shape)?;
    }
    plan.sink(sink)
}

fn plain_sink(plan: &Plan, output: &OutputOptions, encoder: &Encoder) -> Result<Box<dyn Sink>> {
    let shape = plan.input()?;
    let usual =
        if output.out.is_some() { Format::Csv } else { Format::plain_for(shape.fields.as_ref()) };
    let style = output.style(usual, shape.units == Units::Files);
    if output.to.is_none() && output.out.is_none() && pipe::is_pipe(io::stdout()) {
        let frames = Writer::new(&shape, output.acks, encoder.clone());
        return Ok(Box::new(Handshake::new(Plain::new(style, &shape), frames, encoder.clone())));
    }
    encoder.choose(style);
    match &output.out {
        _ if output.acks.is_some() => {
            Err(Error::usage("--acks counts the readers of frames, and this stage writes none"))
        }
        None => Ok(Box::new(Plain::new(style, &shape))),
        Some(_) if shape.units == Units::Messages => Err(Error::usage(
            "--out writes a report for each file or total, and messages are neither; end with \
             `count` or `summarize`, or use `>>`",
        )),
        Some(_) if shape.running == ResultMode::Changes => Err(Error::usage(
            "its input has only the totals that changed, which make no whole report; give --out to \
             the stage that has --every",
        )),
        Some(folder)
            if shape.watches.as_ref().is_some_and(|watched| watched.covers(&resolve(folder))) =>
        {
            Err(Error::usage(format!(
                "--out is {}, where `watch` would find the reports and take them as input; choose \
                 a place outside",
                Shown::path(folder)
            )))
        }
        Some(folder) => Ok(Box::new(Reports::new(folder.clone(), style, &shape))),
    }
}
