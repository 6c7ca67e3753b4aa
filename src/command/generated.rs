//! Keeps `man/` and `completions/` equal to what the definitions give.
//!
//! `TUPLEKIT_REGENERATE=1 cargo test generated` rewrites them.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use clap_complete::Shell;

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

#[test]
fn the_man_pages_are_current() {
    check("man", |folder| clap_mangen::generate_to(super::root(), folder).unwrap());
}

#[test]
fn the_completions_are_current() {
    check("completions", |folder| {
        for shell in [Shell::Bash, Shell::Zsh, Shell::Fish] {
            clap_complete::generate_to(shell, &mut super::root(), "tuplekit", folder).unwrap();
        }
    });
}

#[test]
fn every_subcommand_has_examples_that_parse() {
    super::root().debug_assert();
    for command in super::root().get_subcommands() {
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
            let parsed =
                super::root().try_get_matches_from(["tuplekit".to_owned()].iter().chain(segment));
            assert!(parsed.is_ok(), "{segment:?}: {}", parsed.unwrap_err());
        }
    }
}
