//! The program's own help, to which the subcommands are added.

use clap::Command;

use super::{stage_commands, urls};

/// The stages alone, as a topology file has them.
pub fn stages() -> Command {
    urls::refuse(program().subcommands(stage_commands(|_| true)))
}

pub(super) fn program() -> Command {
    Command::new("tuplekit")
        .version(env!("CARGO_PKG_VERSION"))
        .about(env!("CARGO_PKG_DESCRIPTION"))
        .override_usage("tuplekit STAGE [OPTIONS] [PATH...] [then STAGE [OPTIONS]]...")
        .after_help(
            "`A then B` runs in one process, and means the same as `tuplekit A | tuplekit B`.

Examples:
  tuplekit count --total --top 20 books/
  tuplekit watch ./source | tuplekit count --by word
  tuplekit watch ./source --once then count --out reports

Exit codes:
  0  everything was processed
  1  some files or units failed
  2  usage error; nothing was touched
  3  the run stopped; what was not acked will be replayed",
        )
        .subcommand_required(true)
        .arg_required_else_help(true)
        .max_term_width(100)
}
