//! What a state remembers of a stage's command line.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use clap::parser::ValueSource;
use clap::{Arg, ArgMatches, Command};

use crate::aggregate::Recipe;
use crate::expression::spelling;

/// The headings, beside none, of the options that choose or change rows.
const ROW_HEADINGS: [&str; 3] = ["Choosing counts", "Statistics", "Totals and windows"];
/// The options among those that only say how trouble is met.
const TROUBLE: [&str; 5] = ["bad_rows", "rejects", "on_error", "time_limit", "timeout"];
/// How the headings of options begin that change no file's figures.
const PLUMBING_HEADINGS: [&str; 3] = ["Output", "Process", "Parallelism"];
/// Other options that change none.
const PLUMBING: [&str; 5] = ["paths", "once", "settle", "log", "state"];
/// On the stage with the state, these only choose what is shown of the totals, and when.
const SHOWING: [&str; 6] = ["top", "min_count", "sort", "total", "every", "lag"];

/// A stage's options, in an order and a spelling that do not depend on how they were written.
#[derive(Default)]
pub struct Wording {
    /// The stage, if it chooses or changes rows before a state, with the options that say how.
    pub job: Option<String>,
    /// All that it adds to what decides a file's figures.
    pub recipe: Recipe,
}

impl Wording {
    pub fn of(stage: &Command, matches: &ArgMatches, is_source: bool) -> Self {
        let is_given = |arg: &&Arg| {
            matches.value_source(arg.get_id().as_str()) == Some(ValueSource::CommandLine)
        };
        let given = Vec::from_iter(stage.get_arguments().filter(is_given));
        let has_state = given.iter().any(|arg| arg.get_id() == "state");
        let (name, mut recipe) = (stage.get_name(), Recipe::default());
        let mut job = vec![name.to_owned()];
        recipe.words.push(name.into());
        for arg in given {
            let (id, heading) = (arg.get_id().as_str(), arg.get_help_heading());
            let is_plumbing =
                |heading: &str| PLUMBING_HEADINGS.iter().any(|it| heading.starts_with(it));
            if PLUMBING.contains(&id)
                || heading.is_some_and(is_plumbing)
                || has_state && SHOWING.contains(&id)
            {
                continue;
            }
            let values = Vec::from_iter(matches.get_raw(id).into_iter().flatten());
            recipe
                .words
                .extend([OsStr::new(id)].iter().chain(&values).map(|&word| word.to_owned()));
            recipe.files.extend(files_named(arg, matches, &values));
            if heading.is_none_or(|heading| ROW_HEADINGS.contains(&heading))
                && !TROUBLE.contains(&id)
            {
                job.extend(written(arg, &values));
            }
        }
        // `split` and `measure` describe themselves, since a list counts by its words and an implied
        // `split` has no command line. A `scheme` that only reads is like an implied one.
        let is_silent = is_source || has_state || name == "measure";
        let is_bare = job.len() == 1 && ["split", "scheme"].contains(&name);
        Self { job: (!is_silent && !is_bare).then(|| job.join(" ")), recipe }
    }
}

/// An option as it could be typed. A table counts neither by its name nor by its rows.
fn written(arg: &Arg, values: &[&OsStr]) -> Vec<String> {
    let option = format!("--{}", arg.get_long().unwrap_or_default());
    let quoted = values.iter().map(|value| {
        let value = value.to_string_lossy();
        let respelt = match arg.get_long() {
            Some("where") => spelling::of_condition(&value),
            Some("if") => spelling::of_expression(&value),
            Some("set") => spelling::of_assignment(&value),
            _ => None,
        };
        let value = respelt.unwrap_or_else(|| value.into_owned());
        let is_plain = |c: char| c.is_alphanumeric() || ",.:/=_-".contains(c);
        if !value.is_empty() && value.chars().all(is_plain) {
            return value;
        }
        format!("'{}'", value.replace('\'', r"'\''"))
    });
    match arg.get_id().as_str() {
        "lookup" => vec![option, "FILE".to_owned()],
        _ if !arg.get_action().takes_values() => vec![option],
        _ if arg.is_positional() => std::iter::once(option).chain(quoted).collect(),
        _ => quoted.flat_map(|value| [option.clone(), value]).collect(),
    }
}

/// The files and folders that an option reads, and any files among a program's arguments.
fn files_named(arg: &Arg, matches: &ArgMatches, values: &[&OsStr]) -> Vec<PathBuf> {
    match arg.get_id().as_str() {
        "dir" | "rejects" => Vec::new(),
        "command" | "convert" => {
            let words = values.iter().flat_map(|value| {
                let parts = value.as_bytes().split(|byte| b" =".contains(byte));
                parts.map(OsStr::from_bytes).chain([*value])
            });
            words.map(Path::new).filter(|word| word.is_file()).map(Path::to_owned).collect()
        }
        id => matches
            .try_get_many::<PathBuf>(id)
            .ok()
            .flatten()
            .into_iter()
            .flatten()
            .cloned()
            .collect(),
    }
}
