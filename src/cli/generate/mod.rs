//! `generate`: man pages and shell completions, from the definitions that parse the command line.

mod command;
mod completions;
mod man;
#[cfg(test)]
mod tests;

pub use command::Generate;
