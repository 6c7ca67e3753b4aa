//! Keeps `man/` and `completions/` equal to what the definitions give.
//!
//! `TUPLEKIT_REGENERATE=1 cargo test generated` rewrites them.

use std::collections::BTreeMap;
use std::path::Path;
use std::{fs, io};

use clap::{Command, ValueHint};
use clap_complete::Shell;
use clap_mangen::Man;

/// The files of `folder`, by name.
fn files_in(folder: &Path) -> BTreeMap<String, String> {
    let entries = fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap());
    entries
        .map(|entry| {
            (entry.file_name().into_string().unwrap(), fs::read_to_string(entry.path()).unwrap())
        })
        .collect()
}

fn check(folder: &str, generate: impl Fn(&Path)) {
    let kept = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder);
    if std::env::var_os("TUPLEKIT_REGENERATE").is_some() {
        let _ = fs::remove_dir_all(&kept);
        fs::create_dir(&kept).unwrap();
        generate(&kept);
    }
    let fresh = tempfile::tempdir().unwrap();
    generate(fresh.path());
    assert!(
        files_in(&kept) == files_in(fresh.path()),
        "{folder}/ is out of date: run TUPLEKIT_REGENERATE=1 cargo test generated"
    );
}

/// The synopsis and the examples are those of `--help`, line for line.
fn man_page(command: &Command) -> io::Result<Vec<u8>> {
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

/// Keeps shells from offering files for values that are no paths.
fn with_hints(command: Command) -> Command {
    command.mut_subcommands(with_hints).mut_args(|arg| {
        let names = arg.get_value_names().unwrap_or_default();
        match names.first().map(|name| name.as_str()) {
            Some("DIR") => arg.value_hint(ValueHint::DirPath),
            Some(_) if arg.is_positional() || arg.get_value_hint() != ValueHint::Unknown => arg,
            Some(_) if arg.get_action().takes_values() => arg.value_hint(ValueHint::Other),
            _ => arg,
        }
    })
}

#[test]
fn the_man_pages_are_current() {
    check("man", |folder| {
        let mut root = super::root::root().disable_help_subcommand(true);
        root.build();
        for command in root.get_subcommands().chain([&root]) {
            let name = Man::new(command.clone()).get_filename();
            fs::write(folder.join(name), man_page(command).unwrap()).unwrap();
        }
    });
}

#[test]
fn the_completions_are_current() {
    check("completions", |folder| {
        for shell in [Shell::Bash, Shell::Zsh, Shell::Fish] {
            clap_complete::generate_to(
                shell,
                &mut with_hints(super::root::root()),
                "tuplekit",
                folder,
            )
            .unwrap();
        }
    });
}

#[test]
fn every_subcommand_has_examples_that_parse() {
    super::root::root().debug_assert();
    for command in super::root::root().get_subcommands() {
        let help = command.get_after_help().map(ToString::to_string).unwrap_or_default();
        let lines = help.lines().filter_map(|line| shlex::split(line.trim()));
        let examples: Vec<Vec<String>> = lines
            .flat_map(|words| {
                words.split(|word| ["|", ">"].contains(&&**word)).map(Vec::from).collect::<Vec<_>>()
            })
            .collect();
        let examples: Vec<_> = examples
            .iter()
            .filter(|words| words.first().is_some_and(|word| word == "tuplekit"))
            .collect();
        assert!(!examples.is_empty(), "`{}` has no example", command.get_name());
        for segment in examples.iter().flat_map(|words| words[1..].split(|word| word == "then")) {
            let parsed = super::root::root()
                .try_get_matches_from(["tuplekit".to_owned()].iter().chain(segment));
            assert!(parsed.is_ok(), "{segment:?}: {}", parsed.unwrap_err());
        }
    }
}
