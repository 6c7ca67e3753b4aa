//! The whole command line: chains of stages, and the commands that are not stages.

use std::ffi::OsString;

use clap::{Command, FromArgMatches, Subcommand};

use super::program::{program, stages};
use super::{generate, ledger, process, run, short_help, status, submit, urls};
use crate::cli::{self, Job, Outcome};

#[derive(Subcommand)]
enum Other {
    Run(run::RunFile),
    Status(status::Status),
    Ledger(ledger::LedgerCommand),
    Submit(submit::Submit),
    Generate(generate::Generate),
}

/// The one definition behind parsing, `--help`, the man pages and the completions.
pub fn root() -> Command {
    Other::augment_subcommands(stages())
}

/// Does what the arguments say. They do not include the program's name.
pub fn execute(arguments: &[OsString]) -> Result<Outcome, clap::Error> {
    process::survive_sigusr1();
    if let [command, order] = arguments
        && command == submit::SHARD
    {
        return Ok(submit::run_shard(order.as_ref()).unwrap_or_else(Outcome::from));
    }
    let mut root = urls::refuse(if cli::is_chain(arguments) {
        // Defining every subcommand would take longer than a small job does.
        let is_named = |name: &str| arguments.iter().any(|word| word == name);
        program().subcommands(cli::stage_commands(is_named))
    } else {
        root()
    });
    if arguments.iter().any(|word| word == "-h") {
        root = root.mut_subcommands(short_help::shorten);
    }
    if !arguments.first().and_then(|name| name.to_str()).is_some_and(Other::has_subcommand) {
        return Ok(Job::run_chain(cli::parse_chain(&mut root, arguments)?));
    }
    let matches = root
        .try_get_matches_from_mut(std::iter::once(&OsString::from("tuplekit")).chain(arguments))?;
    Ok(match Other::from_arg_matches(&matches)? {
        Other::Run(command) => command.execute(),
        Other::Status(command) => command.execute(),
        Other::Ledger(command) => command.execute(),
        Other::Generate(command) => command.execute(self::root()),
        Other::Submit(command) => Ok(command.execute()?),
    }
    .unwrap_or_else(Outcome::from))
}
