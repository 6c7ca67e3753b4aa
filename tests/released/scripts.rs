//! Scripts that were written for the released version give the same output, files and exit code.

use regex::Regex;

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
    let completions = release.read("completions/tuplekit.fish");
    let option = Regex::new(r#"using_subcommand (\w+)"(?: -s (\w))? -l ([\w-]+)"#).unwrap();
    let mut cases = Vec::new();
    for found in option.captures_iter(&completions).filter(|found| &found[3] != "help") {
        cases.push((found[1].to_owned(), format!("--{}", &found[3])));
        cases.extend(
            found.get(2).map(|short| (found[1].to_owned(), format!("-{}", short.as_str()))),
        );
    }
    assert!(cases.len() > 300, "only {} options were found", cases.len());
    let dir = release.for_docs();
    // The last option is always refused, so nothing runs.
    let refusal = |command: &str, option: &str| {
        let script = format!("tuplekit {command} {option} --no-such-option > /dev/null");
        dir.run(&script).expect_code(2).stderr
    };
    let is_unknown = |refusal: &str, option: &str| {
        refusal.contains(&format!("unexpected argument '{option}'"))
            || refusal.contains("unrecognized")
    };
    assert!(is_unknown(&refusal("count", "--tpo"), "--tpo"));
    check_all(cases, |(command, option)| {
        Some(refusal(&command, &option)).filter(|refusal| is_unknown(refusal, &option))
    });
}
