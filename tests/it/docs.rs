//! The examples in the README and `docs/` print what they show, and the links lead somewhere.
//!
//! In a `console` block, `$ ` starts a command, a trailing backslash continues it, and the other
//! lines are its exact output, with standard error merged. A page's commands run in order, each
//! in a shell of its own, in one folder that holds copies of `testdata/` and `examples/`.
//! Those in `console programs` blocks need more than coreutils, and run in a test of their own.
//! What cannot run there belongs in an `sh` block.

use std::fs;
use std::path::{Path, PathBuf};

use crate::common::Sandbox;
use regex::Regex;

fn pages() -> Vec<(PathBuf, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let docs = fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let paths = docs.chain([root.join("README.md")]);
    let pages = paths.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    pages.map(|path| (path.clone(), fs::read_to_string(path).unwrap())).collect()
}

/// Each line but the fences, with its number and the language of the block that it is in.
fn lines(page: &str) -> impl Iterator<Item = (usize, Option<&str>, &str)> {
    let mut block = None;
    (1..).zip(page.lines()).filter_map(move |(number, line)| {
        let Some(language) = line.strip_prefix("```") else { return Some((number, block, line)) };
        block = block.xor(Some(language));
        None
    })
}

struct Example {
    line: usize,
    command: String,
    output: String,
}

fn examples(page: &str, language: &str) -> Vec<Example> {
    let mut examples: Vec<Example> = Vec::new();
    for (line, _, text) in lines(page).filter(|(_, block, _)| *block == Some(language)) {
        match (text.strip_prefix("$ "), examples.last_mut()) {
            (_, Some(last)) if last.command.ends_with('\\') => last.command += &format!("\n{text}"),
            (Some(command), _) => {
                examples.push(Example { line, command: command.into(), output: String::new() })
            }
            (None, Some(last)) => last.output += &format!("{text}\n"),
            (None, None) => panic!("line {line}: output comes before any command"),
        }
    }
    examples
}

/// The anchors that GitHub gives a page's headings.
fn anchors(page: &str) -> Vec<String> {
    let headings = lines(page).filter(|(_, block, text)| block.is_none() && text.starts_with('#'));
    let anchor = |(_, _, heading): (_, _, &str)| {
        let is_dropped = |c: char| !c.is_alphanumeric() && !" -_".contains(c);
        heading.replace(is_dropped, "").trim().replace(' ', "-").to_lowercase()
    };
    headings.map(anchor).collect()
}

#[test]
fn examples_print_what_they_show() {
    run_examples("console", "");
}

#[test]
#[ignore = "needs awk, jq, sqlite3 and PostgreSQL"]
fn examples_with_other_programs_print_what_they_show() {
    let server = crate::common::postgres::Postgres::new();
    run_examples("console programs", &format!("export {}", server.environment()));
}

/// Runs the blocks of one language, each command after `setup`.
fn run_examples(language: &str, setup: &str) {
    let (mut count, mut wrong) = (0, Vec::new());
    for (path, page) in pages() {
        let dir = Sandbox::new();
        dir.copy_in("testdata", "testdata");
        dir.copy_in("examples", "examples");
        for Example { line, command, output } in examples(&page, language) {
            count += 1;
            let printed =
                dir.run(&format!("set +o pipefail; exec 2>&1; {setup}\n{command}")).stdout;
            if printed != output {
                let place = format!("{}:{line}", path.display());
                wrong.push(format!("{place}: {command}\n--- shown\n{output}--- got\n{printed}"));
            }
        }
    }
    assert!(count > 0, "no example was found");
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn relative_links_resolve() {
    let link = Regex::new(r"`[^`]*`|\]\(([^)#:]*)(?:#([^)]*))?\)").unwrap();
    let mut broken = Vec::new();
    for (path, page) in pages() {
        for (line, _, text) in lines(&page).filter(|(_, block, _)| block.is_none()) {
            for found in link.captures_iter(text) {
                let target = match found.get(1).map(|file| file.as_str()) {
                    None => continue,
                    Some("") => path.clone(),
                    Some(file) => path.parent().unwrap().join(file),
                };
                let has = |anchor: regex::Match| {
                    let page = fs::read_to_string(&target).unwrap();
                    anchors(&page).iter().any(|known| known == anchor.as_str())
                };
                if !target.exists() || !found.get(2).is_none_or(has) {
                    broken.push(format!("{}:{line}: {}", path.display(), &found[0]));
                }
            }
        }
    }
    assert!(broken.is_empty(), "{}", broken.join("\n"));
}
