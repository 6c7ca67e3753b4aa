//! One run of `pipe`'s command: what it is told, and what its failure means.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::process::{Command, Stdio};

use super::blocks::Blocks;
use super::text::OutputReader;
use crate::base::{Cause, Error, Fault, Result};
use crate::child::process::Runner;
use crate::topology::Context;
use crate::tuple::{Identity, Shape, TOTAL, Text, Unit, Units};
use crate::write::Style;

const FILE_VARIABLE: &str = "TUPLEKIT_FILE";
const UNIT_VARIABLE: &str = "TUPLEKIT_UNIT";
/// Linux takes 128 KiB in one variable. Only a member of an archive can have such a name.
const LONGEST_NAME: usize = 64 << 10;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum OnError {
    /// Fail the file, and go on with the others
    Fail,
    /// Stop with exit code 3 and fail nothing, as when a database is down
    Stop,
}

/// A `pipe` stage's command and its rules, shared by its workers.
pub struct PipeCommand {
    pub program: OsString,
    pub arguments: Vec<OsString>,
    pub runner: Runner,
    pub on_error: OnError,
    pub input: Shape,
    /// How rows are written for the child.
    pub style: Style,
    /// Whether one child may get the messages of several units.
    pub groups_messages: bool,
}

impl PipeCommand {
    /// Gives the whole output, or nothing if the unit has failed.
    pub(super) fn run_whole(
        &self,
        cx: &Context,
        unit: &Unit,
        input: Blocks,
    ) -> Result<Option<Blocks>> {
        if unit.is_failed() {
            return Ok(None);
        }
        let (stdin, mut output) = (input.into_file()?, Blocks::for_unit(unit));
        let keep = |text: Text| {
            output.tuples += text.lines;
            output.push(&text.bytes)
        };
        let outcome = self.run(cx, unit, stdin.into(), cx.run.limits.block, &|| false, keep);
        Ok(self.judge(cx, unit, outcome)?.then_some(output))
    }

    /// Runs the command, and gives `take` its output in blocks of at least `block` bytes. It is
    /// killed if it `is_abandoned`.
    pub(super) fn run(
        &self,
        cx: &Context,
        unit: &Unit,
        stdin: Stdio,
        block: usize,
        is_abandoned: &dyn Fn() -> bool,
        mut take: impl FnMut(Text) -> Result<()>,
    ) -> Result<(), Fault> {
        let mut command = self.command_for(unit)?;
        command.stdin(stdin);
        let (mut reader, mut not_text) = (OutputReader::new(), None);
        self.runner.run(&cx.run, command, is_abandoned, |bytes| {
            // A child whose output is of no use is still left to finish what it does.
            if not_text.is_none() {
                match reader.push(bytes, block) {
                    Ok(text) => text.map_or(Ok(()), &mut take)?,
                    Err(cause) => not_text = Some(cause),
                }
            }
            Ok(())
        })?;
        let last = not_text.map_or_else(|| reader.finish(), Err)?;
        Ok(take(last)?)
    }

    fn command_for(&self, unit: &Unit) -> Result<Command, Cause> {
        let mut command = Command::new(&self.program);
        command.args(&self.arguments).env_remove(FILE_VARIABLE).env_remove(UNIT_VARIABLE);
        let label = unit.label();
        if self.input.units == Units::Files {
            if label.name.contains(&0) || label.name.len() > LONGEST_NAME {
                return Err(Cause::bad(format!("{FILE_VARIABLE} cannot hold its name")));
            }
            command.env(FILE_VARIABLE, OsStr::from_bytes(&label.name));
            if let Some(Identity::File(id)) = &label.identity {
                command.env(UNIT_VARIABLE, id);
            }
        } else if self.input.units == Units::Totals && label.name != TOTAL.as_bytes() {
            // A window that is written again has the same start.
            command.env(UNIT_VARIABLE, OsStr::from_bytes(&label.name));
        }
        Ok(command)
    }

    /// Says whether the command went well. If not, it fails the unit or stops the run.
    pub(super) fn judge(
        &self,
        cx: &Context,
        unit: &Unit,
        outcome: Result<(), Fault>,
    ) -> Result<bool> {
        match outcome {
            Ok(()) => Ok(true),
            // No one file is to blame for a total.
            Err(Fault::Unit(cause))
                if self.on_error == OnError::Stop || self.input.units == Units::Totals =>
            {
                Err(Error::stopped(format!("{}: {}", unit.locate(None), cause.message)))
            }
            Err(Fault::Unit(cause)) => {
                unit.fail(cause.by(cx.stage_name()));
                Ok(false)
            }
            Err(Fault::Run(error)) => Err(error),
        }
    }
}
