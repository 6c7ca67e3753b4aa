//! `-h`: one screen, with the examples first. `--help` has everything.
//!
//! It lists the options that are a command's own and those that its examples use, so there is no
//! list of common options to keep.

use clap::{Arg, Command};

use super::chain::THEN;

pub fn shorten(command: Command) -> Command {
    let name = command.get_name().to_owned();
    let after = command.get_after_help().map(ToString::to_string).unwrap_or_default();
    let examples = after.split("\n\n").next().unwrap_or_default();
    let used = options_in(examples, &name);
    let is_used = |arg: &Arg| {
        let long = arg.get_long().map(|long| format!("--{long}"));
        let short = arg.get_short().map(|short| format!("-{short}"));
        long.into_iter().chain(short).any(|spelling| used.contains(&&*spelling))
    };
    let template = format!(
        "{{about}}\n\n{{usage-heading}} {{usage}}\n\n{examples}\n\n{{all-args}}\n\n\
         `tuplekit {name} --help` has every option.\n"
    );
    command.help_template(template).mut_args(|arg| {
        let is_own = arg.get_help_heading().is_none() && !arg.is_hide_short_help_set();
        let is_shown = is_own || is_used(&arg);
        arg.hide_short_help(!is_shown).help_heading(None)
    })
}

/// The words that the examples give to the command called `name`.
fn options_in<'a>(examples: &'a str, name: &str) -> Vec<&'a str> {
    let words: Vec<_> = examples.split([' ', '\n', '=']).filter(|word| !word.is_empty()).collect();
    let commands = words.split(|word| ["tuplekit", THEN].contains(word));
    commands.filter(|words| words.first() == Some(&name)).flatten().copied().collect()
}
