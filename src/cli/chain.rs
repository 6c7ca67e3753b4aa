//! One stage as it is written, and chains of them.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::error::ErrorKind;
use clap::{ArgMatches, Args, Command, FromArgMatches};

use super::options::{GroupingOption, InputOptions, OutputOptions, ProcessOptions, TaskOptions};
use super::wording::Wording;
use crate::plan::Parallelism;
use crate::stage::{Registration, Role, STAGES, Stage};
use crate::topology::Grouping;

/// The word between two stages.
pub(super) const THEN: &str = "then";

/// One stage of a chain, with the common options that were written on it.
pub struct ParsedStage {
    pub name: &'static str,
    pub role: Role,
    pub stage: Box<dyn Stage>,
    pub input: InputOptions,
    pub parallelism: Parallelism,
    pub grouping: Option<Grouping>,
    pub output: OutputOptions,
    pub process: ProcessOptions,
    /// Each path that an option names, after the name of that option.
    pub option_paths: Vec<(String, PathBuf)>,
    pub wording: Wording,
}

/// Whether `words` are a chain in which every link begins with a stage's name.
pub fn is_chain(words: &[OsString]) -> bool {
    let is_stage = |word: &OsString| STAGES.iter().any(|stage| word == stage.name);
    words.split(|word| word == THEN).all(|segment| segment.first().is_some_and(is_stage))
}

/// A subcommand for each stage that is `wanted`, with the common options that its role calls for.
pub fn stage_commands(wanted: impl Fn(&str) -> bool) -> impl Iterator<Item = Command> {
    STAGES.iter().filter(move |stage| wanted(stage.name)).map(|stage| {
        let mut command = Command::new(stage.name);
        if !stage.role.is_source() {
            command = InputOptions::augment_args(command).next_help_heading(None);
        }
        let own = (stage.options)(command);
        let (about, long_about) = (own.get_about().cloned(), own.get_long_about().cloned());
        let mut command = own;
        if stage.role != Role::Source {
            command = TaskOptions::augment_args(command);
        }
        if stage.role == Role::Transform {
            command = GroupingOption::augment_args(command);
        }
        if stage.role != Role::Sink {
            command = OutputOptions::augment_args(command);
        }
        command = ProcessOptions::augment_args(command);
        if stage.role.is_source() {
            let help = "The format [default: a preview on a terminal, else frames]";
            command = command.mut_arg("to", |to| to.help(help));
        }
        command.about(about.unwrap_or_default()).long_about(long_about.unwrap_or_default())
    })
}

impl ParsedStage {
    fn new(
        stage: &Registration,
        command: &Command,
        matches: &ArgMatches,
    ) -> Result<Self, clap::Error> {
        fn given_if<T: FromArgMatches + Default>(
            has: bool,
            matches: &ArgMatches,
        ) -> Result<T, clap::Error> {
            if has { T::from_arg_matches(matches) } else { Ok(T::default()) }
        }

        Ok(Self {
            name: stage.name,
            role: stage.role,
            stage: (stage.parse)(matches)?,
            input: given_if(!stage.role.is_source(), matches)?,
            parallelism: given_if::<TaskOptions>(stage.role != Role::Source, matches)?
                .parallelism(),
            grouping: given_if::<GroupingOption>(stage.role == Role::Transform, matches)?.grouping,
            output: given_if(stage.role != Role::Sink, matches)?,
            process: ProcessOptions::from_arg_matches(matches)?,
            option_paths: option_paths(matches),
            wording: Wording::of(command, matches, stage.role.is_source()),
        })
    }
}

fn option_paths(matches: &ArgMatches) -> Vec<(String, PathBuf)> {
    let options = matches.ids().map(clap::Id::as_str).filter(|&id| id != "paths");
    let named = options.flat_map(|id| {
        let paths = matches.try_get_many::<PathBuf>(id).ok().flatten().into_iter().flatten();
        paths.map(move |path| (format!("--{}", id.replace('_', "-")), path.clone()))
    });
    named.collect()
}

/// Parses `STAGE [OPTIONS] [then STAGE [OPTIONS]]...` against `root`, which has the stages among
/// its subcommands.
pub fn parse_chain(
    root: &mut Command,
    words: &[OsString],
) -> Result<Vec<ParsedStage>, clap::Error> {
    let program = OsString::from(root.get_name());
    let segments = words.split(|word| word == THEN);
    let steps = segments.map(|segment| {
        if segment.is_empty() && !words.is_empty() {
            let problem =
                "`then` needs a stage on each side; a file of that name is ./then, and a value is \
                 --option=then";
            return Err(root.error(ErrorKind::MissingSubcommand, problem));
        }
        let matches = root.try_get_matches_from_mut(std::iter::once(&program).chain(segment))?;
        let (name, matches) = matches.subcommand().unwrap_or(("", &matches));
        match STAGES.iter().find(|stage| stage.name == name).zip(root.find_subcommand(name)) {
            Some((stage, command)) => ParsedStage::new(stage, command, matches),
            None => Err(root.error(
                ErrorKind::InvalidSubcommand,
                format!("`{name}` is not a stage, so it cannot be part of a chain"),
            )),
        }
    });
    steps.collect()
}
