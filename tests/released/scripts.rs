//! Scripts that were written for the released version give the same output, files and exit code.

use std::collections::BTreeSet;

use regex::Regex;

use crate::common::Sandbox;
use crate::corrected::CHANGED_EXAMPLES;
use crate::release::Version::{New, Old};
use crate::release::{Release, check_all};

/// The commands of a page's `console` blocks.
fn examples(page: &str) -> Vec<String> {
    let blocks = page.split("```console\n").skip(1).filter_map(|rest| rest.split("```").next());
    let joined = String::from_iter(blocks).replace("\\\n", " ");
    joined.lines().filter_map(|line| line.strip_prefix("$ ")).map(str::to_owned).collect()
}

#[test]
#[ignore = "needs the released program and git history"]
fn the_released_examples_do_what_they_did() {
    let release = Release::new();
    let docs = release.list("docs").into_iter().filter(|name| name.ends_with(".md"));
    let pages = docs.map(|name| format!("docs/{name}")).chain(["README.md".to_owned()]);
    let pages = Vec::from_iter(pages.map(|page| examples(&release.read(&page))));
    assert!(pages.concat().len() > 50, "the examples were not found");
    check_all(pages, |commands| {
        let (old_dir, new_dir) = (release.for_docs(), release.for_docs());
        let complaints = commands.iter().filter_map(|command| {
            let old = release.effect(&old_dir, Old, command);
            let mut new = release.effect(&new_dir, New, command);
            if let Some(change) = CHANGED_EXAMPLES.iter().find(|change| change.command == command) {
                if old.stdout == new.stdout {
                    return Some(format!("$ {command}\nis listed as changed: {}", change.reason));
                }
                new.stdout = old.stdout.clone();
            }
            (old != new).then(|| format!("$ {command}\n{}", old.contrast(&new)))
        });
        complaints.reduce(|all, next| all + &next)
    });
}

#[test]
#[ignore = "needs the released program and git history"]
fn command_lines_do_what_they_did() {
    let release = Release::new();
    // A line's expected exit code is that of its section, so a typing error cannot pass as agreement.
    let (mut code, mut cases) = (0, Vec::new());
    for line in include_str!("commands.txt").lines().filter(|line| !line.is_empty()) {
        match (line.strip_prefix("# exit "), line.starts_with('#')) {
            (Some(number), _) => code = number.parse().unwrap(),
            (None, true) => {}
            (None, false) => cases.push((line, code)),
        }
    }
    check_all(cases, |(script, code)| {
        let [old, new] =
            [Old, New].map(|version| release.effect(&release.with_inputs(), version, script));
        (old != new || old.code != code).then(|| format!("$ {script}\n{}", old.contrast(&new)))
    });
}

#[test]
#[ignore = "needs the released program and git history"]
fn every_released_option_is_still_known() {
    let release = Release::new();
    let option = Regex::new(r#"using_subcommand (\w+)"(?: -s (\w))? -l ([\w-]+)"#).unwrap();
    let options_in = |completions: &str| {
        let mut options = BTreeSet::new();
        for found in option.captures_iter(completions) {
            let short = found.get(2).map(|short| format!("-{}", short.as_str()));
            let names = short.into_iter().chain([format!("--{}", &found[3])]);
            options.extend(names.map(|name| (found[1].to_owned(), name)));
        }
        options
    };
    let dir = Sandbox::new();
    let released = options_in(&release.read("completions/tuplekit.fish"));
    assert!(released.len() > 300, "only {} options were found", released.len());
    // One that is no longer offered may live on as a hidden alias. The last word is always refused,
    // so nothing runs.
    let is_refused = |command: &str, option: &str| {
        let script = format!("tuplekit {command} {option} --no-such-value --no-such-option");
        let refusal = dir.run(&script).expect_code(2).stderr;
        refusal.contains(&format!("unexpected argument '{option}'"))
            || refusal.contains("unrecognized")
    };
    assert!(is_refused("count", "--tpo") && !is_refused("count", "--top"));
    for (command, option) in released.difference(&options_in(&dir.ok("tuplekit generate fish"))) {
        assert!(!is_refused(command, option), "`{command} {option}` is gone");
    }
}
