//! `status`: why a file is still in the drop folder.

use clap::ValueEnum;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::cli::{Outcome, OutputOptions, ProcessOptions};
use crate::source::inbox::{self, Folder, Options};
use crate::tuple::Result;
use crate::write::{Format, Printer, Stdout};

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
  tuplekit status ./source --retry",
    mut_arg("once", |once| once.help("Accepted as for `watch`, with no effect here")),
    mut_arg("keep", |keep| keep.help("The watcher has --keep, and moves nothing"))
)]
pub struct Status {
    #[command(flatten)]
    options: Options,

    /// First move the failed files back into DIR
    #[arg(long)]
    retry: bool,

    /// The format [default: table on a terminal, else csv]
    #[arg(long, value_name = "FORMAT", value_parser = plain_format())]
    to: Option<Format>,

    #[command(flatten)]
    _decoding: crate::read::Decoding,
}

fn plain_format() -> impl TypedValueParser<Value = Format> {
    let plain = Format::value_variants().iter().filter(|format| **format != Format::Frames);
    PossibleValuesParser::new(plain.filter_map(Format::to_possible_value))
        .try_map(|name| Format::from_str(&name, false))
}

impl Status {
    pub fn execute(self) -> Result<Outcome> {
        self.report().map_err(|error| error.within("status"))
    }

    fn report(self) -> Result<Outcome> {
        let (folder, run) = (Folder::new(self.options, &[])?, ProcessOptions::default().new_run()?);
        if self.retry {
            inbox::retry_failed(&folder, &run)?;
        }
        let style = OutputOptions::to(self.to).style(Format::Csv, false);
        Stdout::write(&Printer::print(style, &inbox::status_rows(&folder)?))?;
        Ok(Outcome { error: None, has_failures: run.failures() > 0 })
    }
}
