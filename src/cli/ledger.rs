//! `ledger`: which files are in a saved total, and taking one out.

use std::ffi::OsString;
use std::path::PathBuf;

use super::status::plain_format;
use crate::aggregate::SavedLedger;
use crate::base::{Error, Fault, Result};
use crate::cli::{Outcome, OutputOptions};
use crate::tuple::{Batch, Rows};
use crate::write::{Format, PageContext, Printer, Stdout};

#[derive(clap::Args)]
#[command(
    about = "List, explain and correct the files in a saved total",
    long_about = "List the files of a --state in order of arrival, each as counted, repeat, refused, \
        replaced or removed. The saved totals always equal a recount of those that are counted. It \
        can read a state that a run is using, but not change one.",
    after_help = "Examples:
  tuplekit ledger totals
  tuplekit ledger totals --totals
  tuplekit ledger totals --figures | tuplekit filter --where 'city = Oslo'
  tuplekit ledger totals --remove march.csv"
)]
pub struct LedgerCommand {
    /// The folder that --state names
    #[arg(value_name = "DIR", value_hint = clap::ValueHint::DirPath)]
    dir: PathBuf,

    /// Print the saved totals
    #[arg(long, group = "action")]
    totals: bool,

    /// Print each counted file's own figures
    #[arg(long, group = "action")]
    figures: bool,

    /// Take out the file with this name, or whose checksum starts so, and print what changed
    #[arg(long, value_name = "FILE", group = "action")]
    remove: Option<OsString>,

    /// Let the next run record its stages afresh, and go on from these totals
    #[arg(long, group = "action")]
    new_job: bool,

    /// The format [default: table on a terminal, else csv]
    #[arg(long, value_name = "FORMAT", value_parser = plain_format(), conflicts_with = "new_job")]
    to: Option<Format>,
}

impl LedgerCommand {
    pub fn execute(self) -> Result<Outcome> {
        self.act().map_err(|error| error.within("ledger"))?;
        Ok(Outcome { error: None, has_failures: false })
    }

    fn act(self) -> Result<()> {
        if self.new_job {
            return SavedLedger::forget_job(&self.dir);
        }
        let output = OutputOptions::to(self.to);
        output.check_format()?;
        let mut printer = Printer::new(output.style(Format::Csv, false));
        if self.remove.is_some() {
            printer.forgo_totals();
        }
        let mut show = |rows: Rows| {
            printer.push(b"", Batch::Rows(rows)).map_err(|fault| match fault {
                Fault::Unit(cause) => Error::Failed(cause.message),
                Fault::Run(error) => error,
            })?;
            Stdout::write(&std::mem::take(&mut printer.bytes))
        };
        match &self.remove {
            Some(file) => SavedLedger::remove(&self.dir, file, &mut show),
            None if self.totals => SavedLedger::read(&self.dir)?.totals(&mut show),
            None if self.figures => SavedLedger::read(&self.dir)?.figures(&mut show),
            None => SavedLedger::read(&self.dir)?.list(&mut show),
        }?;
        printer.finish();
        Stdout::write(&printer.bytes)?;
        Stdout::write_with(|out| printer.write_document(&PageContext::default(), out))
    }
}
