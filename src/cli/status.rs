//! `status`: why a file is still in the drop folder.

use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Arg, ArgMatches, Command, ValueEnum};

use crate::base::{Error, Fault, Result};
use crate::cli::{Outcome, OutputOptions, ProcessOptions};
use crate::source::inbox::{self, Folder, FolderStatus, Options};
use crate::tuple::Batch;
use crate::value::quantity;
use crate::write::{Format, PageContext, Printer, Stdout};

#[derive(clap::Args)]
#[command(
    about = "Say why each file is still in a drop folder",
    long_about = "List each file of a drop folder as waiting, settling, locked, ignored, in \
        progress, orphaned or failed, with the reason. The first row says whether a watcher is \
        running. Give it the options that `watch` has. It changes nothing, unless --retry is \
        given.",
    after_help = "Examples:
  tuplekit status ./source
  tuplekit status ./source --include '*.csv' --to jsonl
  tuplekit status ./source --retry
  tuplekit status ./source --check --max-wait 1h",
    mut_arg("once", |once| once.help("Accepted as for `watch`, with no effect here").hide_short_help(true)),
    mut_arg("log", |log| log.help("Accepted as for `watch`, with no effect here").hide_short_help(true)),
    mut_arg("retries", |retries| retries.hide_short_help(true)),
    mut_arg("keep", |keep| keep.help("The watcher has --keep, and moves nothing"))
)]
pub struct Status {
    #[command(flatten)]
    options: Options,

    /// First move the failed files back into DIR: those that --include and --exclude select
    #[arg(long)]
    retry: bool,

    /// Print one line for a monitor, and exit 1 if a file has failed, is overdue, or lies unseen
    /// in a subfolder
    #[arg(long, conflicts_with_all = ["retry", "to"])]
    check: bool,

    /// How long a file may be waiting or in progress before it is overdue
    #[arg(long, value_name = "DURATION", default_value = "15m", requires = "check")]
    #[arg(value_parser = quantity::duration)]
    max_wait: Duration,

    /// The format [default: table on a terminal, else csv]
    #[arg(long, value_name = "FORMAT", value_parser = plain_format())]
    to: Option<Format>,

    #[command(flatten)]
    others: OtherWatchOptions,
}

/// The rest of `watch`'s options. They are accepted, so that a watcher's command line can be pasted,
/// and only those for the output have an effect.
struct OtherWatchOptions(OutputOptions);

impl clap::Args for OtherWatchOptions {
    fn augment_args(status: Command) -> Command {
        let is_used = |arg: &Arg| ["no_header", "bom", "title"].contains(&arg.get_id().as_str());
        let mut others = Vec::new();
        for watch in crate::cli::stage_commands(|name| name == "watch") {
            let is_new =
                |arg: &&Arg| status.get_arguments().all(|own| own.get_id() != arg.get_id());
            others.extend(
                watch.get_arguments().filter(is_new).map(|arg| arg.clone().hide(!is_used(arg))),
            );
        }
        status.args(others)
    }

    fn augment_args_for_update(status: Command) -> Command {
        Self::augment_args(status)
    }
}

impl clap::FromArgMatches for OtherWatchOptions {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        OutputOptions::from_arg_matches(matches).map(Self)
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        self.0.update_from_arg_matches(matches)
    }
}

/// Parses a `--to` that cannot be frames.
pub(super) fn plain_format() -> impl TypedValueParser<Value = Format> {
    let plain = Format::value_variants().iter().filter(|format| **format != Format::Frames);
    PossibleValuesParser::new(plain.filter_map(Format::to_possible_value))
        .try_map(|name| Format::from_str(&name, false))
}

impl Status {
    pub fn execute(self) -> Result<Outcome> {
        self.report().map_err(|error| error.within("status"))
    }

    fn report(self) -> Result<Outcome> {
        let OtherWatchOptions(output) = self.others;
        if output.out.is_some() {
            return Err(Error::usage("--out writes reports, and this makes none; use `> FILE`"));
        }
        if let Some(option) = output.first_given().filter(|_| self.check) {
            return Err(Error::usage(format!(
                "{option} does not apply to the one line of --check"
            )));
        }
        output.check_format()?;
        let (folder, run) = (Folder::new(self.options, &[])?, ProcessOptions::default().new_run()?);
        if self.retry {
            inbox::retry_failed(&folder, &run)?;
        }
        let status = FolderStatus::of(&folder)?;
        if self.check {
            let (is_well, line) = status.check(&folder, self.max_wait)?;
            Stdout::write(format!("{line}\n").as_bytes())?;
            return Ok(Outcome { error: None, has_failures: !is_well });
        }
        let mut printer = Printer::new(output.style(Format::Csv, false));
        printer.push(b"", Batch::Rows(status.rows())).map_err(|fault| match fault {
            Fault::Unit(cause) => Error::Stopped(cause.message),
            Fault::Run(error) => error,
        })?;
        printer.finish();
        Stdout::write(&printer.bytes)?;
        let context = PageContext { title: output.title, ..PageContext::default() };
        Stdout::write_with(|out| printer.write_document(&context, out))?;
        Ok(Outcome { error: None, has_failures: run.failures() > 0 })
    }
}
