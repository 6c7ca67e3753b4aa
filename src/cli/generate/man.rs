//! A man page for the program, and one for each subcommand.

use std::io;

use clap::Command;
use clap_mangen::Man;

/// Each page with its file's name, the program's own first.
pub fn pages(root: Command) -> io::Result<Vec<(String, Vec<u8>)>> {
    let mut root = root.disable_help_subcommand(true);
    root.build();
    let commands = std::iter::once(&root).chain(root.get_subcommands());
    commands.map(|command| Ok((Man::new(command.clone()).get_filename(), page(command)?))).collect()
}

/// The synopsis and the examples are those of `--help`, line for line.
fn page(command: &Command) -> io::Result<Vec<u8>> {
    let verbatim = |title: &str, text: &str| {
        let text = text.trim_end().replace('\\', "\\e").replace('-', "\\-").replace('\'', "\\(aq");
        let lines: Vec<_> = text.lines().map(str::trim_start).collect();
        format!(".SH {title}\n.nf\n{}\n.fi\n", lines.join("\n"))
    };
    let (man, mut page) = (Man::new(command.clone()), Vec::new());
    man.render_title(&mut page)?;
    man.render_name_section(&mut page)?;
    let usage = command.clone().render_usage().to_string();
    page.extend(verbatim("SYNOPSIS", usage.trim_start_matches("Usage: ")).bytes());
    man.render_description_section(&mut page)?;
    man.render_options_section(&mut page)?;
    if command.has_subcommands() {
        man.render_subcommands_section(&mut page)?;
    }
    let after = command.get_after_help().map(ToString::to_string).unwrap_or_default();
    for part in after.split("\n\n") {
        let (title, text) = part.split_once(":\n").unwrap_or(("Chains", part));
        page.extend(verbatim(&title.to_uppercase(), text).bytes());
    }
    Ok(page)
}
