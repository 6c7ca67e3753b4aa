//! `status`: why a file is still in the drop folder.

use crate::cli::{Outcome, OutputOptions, ProcessOptions};
use crate::inbox::{self, Folder, Options};
use crate::output::{Format, Printer, Stdout};
use crate::tuple::{Error, Result};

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
  tuplekit status ./source --retry"
)]
pub struct Status {
    #[command(flatten)]
    options: Options,

    /// First move the failed files back into DIR
    #[arg(long)]
    retry: bool,

    /// The format [default: table on a terminal, else csv]
    #[arg(long, value_name = "FORMAT")]
    to: Option<Format>,

    #[command(flatten)]
    _decoding: crate::input::Decoding,
}

impl Status {
    pub fn execute(self) -> Result<Outcome> {
        self.report().map_err(|error| error.within("status"))
    }

    fn report(self) -> Result<Outcome> {
        if self.to == Some(Format::Frames) {
            return Err(Error::usage("it writes no frames; another tuplekit can read its CSV"));
        }
        let (folder, run) = (Folder::new(self.options, &[])?, ProcessOptions::default().new_run()?);
        if self.retry {
            inbox::retry_failed(&folder, &run)?;
        }
        let style = OutputOptions::to(self.to).style(Format::Csv, false);
        Stdout::write(&Printer::print(style, &inbox::survey(&folder)?))?;
        Ok(Outcome { error: None, has_failures: run.failures() > 0 })
    }
}
