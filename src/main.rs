//! tuplekit: parallel stages, partitioning by field and acks for shell pipelines.
//!
//! `docs/architecture.md` is the map of the source.

mod aggregate;
mod base;
mod check;
mod child;
mod cli;
mod expression;
mod frame;
#[cfg(feature = "kafka")]
mod kafka;
mod keys;
mod plan;
mod read;
mod sink;
mod source;
mod spill;
mod stage;
mod sys;
mod table;
mod topology;
mod tuple;
mod value;
mod words;
mod write;

use std::io::{self, Write};
use std::process::ExitCode;

use base::{Error, Shown, catch_panic};
use cli::Outcome;

fn main() -> ExitCode {
    sys::memory::keep_freed_buffers();
    sys::signals::survive_file_size_limit();
    let outcome = catch_panic(|| cli::execute(&Vec::from_iter(std::env::args_os().skip(1))));
    match outcome.unwrap_or_else(|bug| Ok(Error::Stopped(bug).into())) {
        Ok(outcome) => conclude(outcome),
        Err(help_or_misuse) => {
            // There is nowhere left to report a failure to print.
            let _ = help_or_misuse.print();
            if help_or_misuse.use_stderr() {
                frame::cut_short(false);
            }
            ExitCode::from(if help_or_misuse.use_stderr() { 2 } else { 0 })
        }
    }
}

/// Says why the run failed, if it did.
fn conclude(outcome: Outcome) -> ExitCode {
    let code = outcome.exit_code();
    let message = match outcome.error {
        None | Some(Error::Closed) => return ExitCode::from(code),
        Some(Error::Failed(message) | Error::Usage(message) | Error::Stopped(message)) => message,
    };
    let lines: Vec<_> = message.lines().map(|line| Shown(line.as_bytes()).to_string()).collect();
    let _ = io::stderr().write_all(format!("tuplekit: {}\n", lines.join("\n")).as_bytes());
    ExitCode::from(code)
}

/// A property test's settings: this many cases, and the same ones in every run.
#[cfg(test)]
fn seeded(cases: u32) -> proptest::test_runner::Config {
    proptest::test_runner::Config {
        cases,
        rng_seed: proptest::test_runner::RngSeed::Fixed(0x7475_706C),
        failure_persistence: None,
        ..Default::default()
    }
}
