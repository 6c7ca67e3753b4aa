//! Standard input that may never end. It has no acks to protect, so one child gets it as it comes.

use std::io::{self, PipeWriter, Write};
use std::time::Duration;

use super::gather::Gatherer;
use super::invoke::PipeCommand;
use super::text::InputWriter;
use crate::base::{Error, Fault, Result};
use crate::topology::{Context, Input, Msg, Out};
use crate::tuple::{Batch, Receipt, Text, Unit};

/// Streams the first unit through a child. Any others, which a bolt may have opened, go to
/// `gatherer`.
pub fn first_unit(
    command: &PipeCommand,
    cx: &Context,
    input: &mut Input,
    out: &mut Out,
    gatherer: &mut Gatherer,
) -> Result<()> {
    let unit = match next(input)? {
        Msg::Open(unit) => unit,
        other => return gatherer.take(other),
    };
    out.send(Msg::Open(unit.clone()))?;
    let (stdin, pipe) =
        io::pipe().map_err(|error| Error::stopped(format!("cannot make a pipe: {error}")))?;
    let mut pipe = Some(pipe);
    let receipt = std::thread::scope(|scope| {
        scope.spawn(|| {
            // The other thread may be waiting for input, and so cannot report it.
            if let Err(error) = run_child(command, cx, &unit, stdin, out) {
                cx.run.halt(error.within(cx.stage_name()));
            }
        });
        let fed = feed_child(command, cx, &unit, input, &mut pipe, gatherer);
        fed.inspect_err(|error| cx.run.halt(error.clone().within(cx.stage_name())))
    })?;
    out.send(Msg::close(receipt))
}

fn next(input: &mut Input) -> Result<Msg> {
    loop {
        if let Some(msg) = input.next(Duration::MAX)? {
            return Ok(msg);
        }
    }
}

fn run_child(
    command: &PipeCommand,
    cx: &Context,
    unit: &Unit,
    stdin: io::PipeReader,
    out: &mut Out,
) -> Result<()> {
    let send = |text: Text| {
        cx.component().meters[0].emit(text.lines, cx.component().streams[0].deliveries);
        out.send(Msg::Data(unit.clone(), Batch::Text(text)))?;
        out.flush()
    };
    let outcome = command.run(cx, unit, stdin.into(), 0, &|| unit.is_failed(), send);
    if unit.is_failed() {
        return Ok(());
    }
    command.judge(cx, unit, outcome).map(drop)
}

/// Writes the unit to `pipe`, and closes that only after a seal. So a child whose input turns out
/// bad is killed without having seen an end.
fn feed_child(
    command: &PipeCommand,
    cx: &Context,
    unit: &Unit,
    input: &mut Input,
    pipe: &mut Option<PipeWriter>,
    gatherer: &mut Gatherer,
) -> Result<Receipt> {
    let mut writer = InputWriter::new(command.style);
    // A child need not read everything.
    let write = |pipe: &mut Option<PipeWriter>, bytes: &[u8]| {
        pipe.take_if(|pipe| pipe.write_all(bytes).is_err());
    };
    loop {
        match next(input)? {
            Msg::Data(own, batch) if own.id() == unit.id() => {
                cx.component().meters[0].receive(batch.tuples());
                match writer.write(unit, batch) {
                    Ok(bytes) => write(pipe, &bytes),
                    Err(Fault::Unit(cause)) => unit.fail(cause.by(cx.stage_name())),
                    Err(Fault::Run(error)) => return Err(error),
                }
            }
            Msg::Seal(receipt) | Msg::Abort(receipt) if receipt.unit().id() == unit.id() => {
                if !unit.is_failed() {
                    write(pipe, &writer.finish(command.input.fields.as_ref()));
                    *pipe = None;
                }
                return Ok(receipt);
            }
            other => gatherer.take(other)?,
        }
    }
}
