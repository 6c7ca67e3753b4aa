//! `--profiles`: reading options for the files whose names match.
//!
//! An entry's keys are long options, and the command line's own parser takes them, so there is no
//! second list of options to keep.

use std::collections::BTreeMap;
use std::path::Path;

use clap::{ArgAction, Args, Command, FromArgMatches};
use serde::Deserialize;
use toml::{Spanned, Table, Value};

use super::Decoding;
use crate::base::{Error, NameGlob, Result, Shown};
use crate::tuple::Profile;

/// One `[[files]]`.
pub struct ProfileEntry {
    pub glob: NameGlob,
    /// The options of the stage that reads the bytes.
    pub file_options: Vec<String>,
    /// All the rest.
    pub profile: Profile,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ProfilesFile {
    #[serde(default)]
    files: Vec<Spanned<Table>>,
}

/// Reads the file at `path`, and gives what `take` makes of each entry. `T` has the options of the
/// stage that reads the bytes.
pub fn read<T: Args, R>(
    path: &Path,
    mut take: impl FnMut(ProfileEntry) -> Result<R, String>,
) -> Result<Vec<R>> {
    let within = |problem| Error::usage(format!("--profiles {}: {problem}", Shown::path(path)));
    let bytes = std::fs::read(path).map_err(|error| within(format!("cannot read it: {error}")))?;
    let text = String::from_utf8(Decoding::default().message(&bytes).into_owned())
        .map_err(|_| within("it is not valid UTF-8; save it as UTF-8".to_owned()))?;
    let at = |start: usize, problem: &str| {
        within(format!("line {}: {problem}", text[..start].matches('\n').count() + 1))
    };
    let file: ProfilesFile = toml::from_str(&text)
        .map_err(|error| at(error.span().map_or(0, |span| span.start), error.message()))?;
    let own = T::augment_args(Command::new("profile"));
    let entries = file.files.into_iter().map(|table| {
        let start = table.span().start;
        entry(table.into_inner(), &own).and_then(&mut take).map_err(|problem| at(start, &problem))
    });
    entries.collect()
}

fn entry(mut table: Table, own: &Command) -> Result<ProfileEntry, String> {
    let Some(Value::String(glob)) = table.remove("match") else {
        return Err("each entry needs a glob, as in match = \"acme-*\"".to_owned());
    };
    let rename: Option<BTreeMap<String, String>> =
        table.remove("rename").map(Value::try_into).transpose().map_err(
            |_| "`rename` gives each column its new name, as in rename = { Ort = \"city\" }",
        )?;
    let rename = Vec::from_iter(rename.unwrap_or_default());
    let mut entry = ProfileEntry {
        glob: glob.parse()?,
        file_options: Vec::new(),
        profile: Profile { options: Vec::new(), rename },
    };
    for (key, value) in table {
        if ["def", "field", "profiles", "rejects", "select"].contains(&&*key) {
            return Err(format!("`{key}` holds for all files, so give it to a stage as --{key}"));
        }
        let is_own = own.get_arguments().any(|option| option.get_long() == Some(&key));
        let options = if is_own { &mut entry.file_options } else { &mut entry.profile.options };
        for value in if let Value::Array(values) = value { values } else { vec![value] } {
            options.push(match value {
                Value::String(text) => format!("--{key}={text}"),
                Value::Array(_) | Value::Table(_) => {
                    return Err(format!("`{key}` takes a value, or a list of values"));
                }
                other => format!("--{key}={other}"),
            });
        }
    }
    Ok(entry)
}

/// `options`, with those of a profile in place of their own. A flag is `=true` or `=false` there.
pub fn overridden<T: Args + FromArgMatches>(mut options: T, by: &[String]) -> Result<T, String> {
    let command = Command::new("profile").no_binary_name(true).disable_help_flag(true);
    // A default would replace what the command line gave.
    let command = T::augment_args_for_update(command).mut_args(|option| {
        let is_flag = !option.get_action().takes_values();
        if is_flag { option.action(ArgAction::Set) } else { option }.default_value(None)
    });
    let updated = command
        .try_get_matches_from(by)
        .and_then(|matches| options.update_from_arg_matches(&matches));
    updated.map(|()| options).map_err(|error| {
        let text = error.to_string().replace("unexpected argument", "an unknown option");
        let lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
        let lines =
            lines.take_while(|line| !line.starts_with("Usage") && !line.starts_with("For "));
        Vec::from_iter(lines).join("; ").trim_start_matches("error: ").to_owned()
    })
}
