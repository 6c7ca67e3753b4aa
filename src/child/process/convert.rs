//! `--convert`: a command that turns a file's bytes into text.
//!
//! A converter never sees the file's name or its folder, so a name cannot act as an option, and
//! nothing that it writes beside its input lands among the user's files. Its output is used only
//! once it has ended well.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, Seek, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::time::Duration;

use super::runner::{CommandFailure, FailureKind, Runner, TimeLimit, require_program};
use crate::base::{NameGlob, Result};
use crate::spill::{disk_error, temporary_file, temporary_folder};
use crate::sys::locked_dir::LockedDir;
use crate::topology::Run;
use crate::value::quantity;

/// The argument that stands for the file.
const PLACEHOLDER: &str = "{}";

/// Output may have this many bytes, and [`GROWTH`] more for each byte of input. A converter that
/// prints more is taken to be in a loop, and would fill the disk long before its time is up.
const LEAST_OUTPUT_LIMIT: u64 = 256 << 20;
const GROWTH: u64 = 200;

const TIME_LIMIT: Duration = Duration::from_secs(600);

// The first stage's options for converters.
#[derive(Clone, Default, clap::Args)]
pub struct ConvertOptions {
    /// Read matching files through a command, as in '*.doc=antiword {}'; may be repeated
    #[arg(long, value_name = "GLOB=COMMAND", value_parser = rule)]
    convert: Vec<ConvertRule>,

    /// Fail a file whose converter runs for longer [default: 10m]
    #[arg(long, value_name = "DURATION", value_parser = quantity::period)]
    convert_time_limit: Option<Duration>,
}

#[derive(Clone)]
struct ConvertRule {
    glob: NameGlob,
    command: Vec<String>,
}

fn rule(text: &str) -> Result<ConvertRule, String> {
    const FORM: &str = "write a glob, `=` and a command, as in '*.doc=antiword {}'";
    let (glob, command) = quantity::setting(text).map_err(|_| FORM)?;
    let command = shlex::split(&command).ok_or("a quote in the command is not closed")?;
    if command.first().is_none_or(|program| program == PLACEHOLDER) {
        return Err(FORM.to_owned());
    }
    if let Some(word) = command.iter().find(|word| ["|", ">", "<", "&&", ";"].contains(&&***word)) {
        return Err(format!(
            "no shell sees the command, so `{word}` would be an argument; write \
             sh -c 'SCRIPT' sh {{}}, in which the file is \"$1\""
        ));
    }
    Ok(ConvertRule { glob: glob.parse()?, command })
}

impl ConvertOptions {
    /// One of these options that was given, for a message that refuses it.
    pub fn first_given(&self) -> Option<&'static str> {
        let limit = self.convert_time_limit.map(|_| "--convert-time-limit");
        self.convert.first().map(|_| "--convert").or(limit)
    }

    /// It is a usage error if one of the programs cannot be found.
    pub fn converters(&self) -> Result<Converters> {
        let duration = self.convert_time_limit.unwrap_or(TIME_LIMIT);
        let runner = Runner::new(Some(TimeLimit { duration, option: "--convert-time-limit" }));
        let rules = self.convert.iter().map(|ConvertRule { glob, command }| {
            require_program(OsStr::new(&command[0]))?;
            Ok((glob.clone(), Converter { command: command.clone(), runner: runner.clone() }))
        });
        Ok(Converters { rules: rules.collect::<Result<_>>()?, runner })
    }
}

/// A run's converters. Cheap to clone, and for use on any thread.
#[derive(Clone)]
pub struct Converters {
    rules: Arc<[(NameGlob, Converter)]>,
    runner: Runner,
}

impl Converters {
    /// The first of the user's converters whose glob matches.
    pub fn find(&self, name: &Path) -> Option<&Converter> {
        self.rules.iter().find(|(glob, _)| glob.matches(name)).map(|(_, converter)| converter)
    }

    /// A converter that the user did not name. Its warnings are shown only under `-v`.
    pub fn built_in(&self, program: &str, arguments: &[&str]) -> Converter {
        let mut runner = self.runner.clone();
        runner.quiet = true;
        let command = [program].into_iter().chain(arguments.iter().copied());
        Converter { command: command.map(String::from).collect(), runner }
    }
}

/// One command, which gets the file in place of `{}`, or else as its standard input.
#[derive(Clone)]
pub struct Converter {
    /// Never empty.
    command: Vec<String>,
    runner: Runner,
}

impl Converter {
    /// Converts the whole of `content`, a regular file, and gives the output from its start.
    pub fn run(&self, run: &Run, name: &Path, content: File) -> Result<File, CommandFailure> {
        self.run_and_listen(run, name, content, &mut |_| {})
    }

    /// As [`Converter::run`], and shows `on_stderr` all that it writes to standard error.
    pub fn run_and_listen(
        &self,
        run: &Run,
        name: &Path,
        mut content: File,
        on_stderr: &mut dyn FnMut(&[u8]),
    ) -> Result<File, CommandFailure> {
        let failure = |kind| CommandFailure::new(self.command[0].as_ref(), kind);
        let system = |error: io::Error| failure(error.into());
        content.rewind().map_err(system)?;
        let size = content.metadata().map_err(system)?.len();
        let limit = size.saturating_mul(GROWTH).saturating_add(LEAST_OUTPUT_LIMIT);
        let (command, _copy) = self.command_for(name, content).map_err(system)?;
        let mut output = temporary_file().map_err(|error| failure(error.into()))?;
        let mut printed = 0;
        let keep = |bytes: &[u8]| {
            printed += bytes.len() as u64;
            if printed > limit {
                return Err(FailureKind::Flooded(limit));
            }
            Ok(output.write_all(bytes).map_err(disk_error)?)
        };
        self.runner.run_and_listen(run, command, &|| false, keep, on_stderr)?;
        output.rewind().map_err(system)?;
        Ok(output)
    }

    fn command_for(
        &self,
        name: &Path,
        mut content: File,
    ) -> io::Result<(Command, Option<PrivateFolder>)> {
        let (mut command, arguments) = (Command::new(&self.command[0]), &self.command[1..]);
        if arguments.iter().all(|argument| argument != PLACEHOLDER) {
            command.args(arguments).stdin(content);
            return Ok((command, None));
        }
        let folder = PrivateFolder(LockedDir::scratch(&temporary_folder(), "tuplekit-")?);
        let mut copy = std::path::absolute(folder.0.path().join("input"))?;
        copy.set_extension(name.extension().filter(|text| is_plain(text)).unwrap_or_default());
        io::copy(&mut content, &mut File::create_new(&copy)?)?;
        for argument in arguments {
            command.arg(if argument == PLACEHOLDER { copy.as_os_str() } else { argument.as_ref() });
        }
        command.stdin(Stdio::null());
        Ok((command, Some(folder)))
    }
}

/// Whether an extension is safe even in a script that forgets to quote it.
fn is_plain(extension: &OsStr) -> bool {
    let is_safe = |c: char| c.is_alphanumeric() || "-_+".contains(c);
    extension.len() <= 64 && extension.to_str().is_some_and(|text| text.chars().all(is_safe))
}

/// Removed on drop. One that a kill leaves behind is removed by a later run.
struct PrivateFolder(LockedDir);

impl Drop for PrivateFolder {
    fn drop(&mut self) {
        self.0.remove();
    }
}
