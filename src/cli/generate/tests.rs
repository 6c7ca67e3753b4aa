//! Keeps `man/` and `completions/` equal to what the definitions give.
//!
//! `TUPLEKIT_REGENERATE=1 cargo test generated` rewrites them.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use super::command::Generated;
use crate::cli::root::root;

fn check(folder: &str, kinds: &[Generated]) {
    let fresh = BTreeMap::from_iter(kinds.iter().flat_map(|kind| kind.files(root()).unwrap()));
    let kept = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder);
    if std::env::var_os("TUPLEKIT_REGENERATE").is_some() {
        let _ = fs::remove_dir_all(&kept);
        fs::create_dir(&kept).unwrap();
        fresh.iter().for_each(|(name, content)| fs::write(kept.join(name), content).unwrap());
    }
    let kept = fs::read_dir(kept).unwrap().map(|entry| entry.unwrap());
    let kept = kept
        .map(|entry| (entry.file_name().into_string().unwrap(), fs::read(entry.path()).unwrap()));
    assert!(
        BTreeMap::from_iter(kept) == fresh,
        "{folder}/ is out of date: run TUPLEKIT_REGENERATE=1 cargo test generated"
    );
}

#[test]
fn the_generated_man_pages_are_current() {
    check("man", &[Generated::Man]);
}

#[test]
fn the_generated_completions_are_current() {
    check("completions", &[Generated::Bash, Generated::Zsh, Generated::Fish]);
}

#[test]
fn every_subcommand_has_examples_that_parse() {
    root().debug_assert();
    for command in root().get_subcommands() {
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
            let parsed = root().try_get_matches_from(["tuplekit".to_owned()].iter().chain(segment));
            assert!(parsed.is_ok(), "{segment:?}: {}", parsed.unwrap_err());
        }
    }
}
