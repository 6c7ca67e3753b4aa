//! Refuses a URL where a path is wanted: `--out s3://bucket` would make a local folder `s3:`.

use std::any::TypeId;
use std::path::PathBuf;

use clap::Command;
use clap::builder::{PathBufValueParser, TypedValueParser};

/// Makes every path of the command and its subcommands refuse a URL.
pub fn refuse(command: Command) -> Command {
    command.mut_subcommands(refuse).mut_args(|arg| {
        let is_path = arg.get_value_parser().type_id() == TypeId::of::<PathBuf>();
        if is_path { arg.value_parser(PathBufValueParser::new().try_map(local)) } else { arg }
    })
}

fn local(path: PathBuf) -> Result<PathBuf, &'static str> {
    let is_scheme = |scheme: &str| {
        scheme.starts_with(|first: char| first.is_ascii_alphabetic())
            && scheme.chars().all(|c| c.is_ascii_alphanumeric() || "+-.".contains(c))
    };
    if path.to_string_lossy().split_once("://").is_some_and(|(scheme, _)| is_scheme(scheme)) {
        return Err("it is a URL, and tuplekit reads and writes only local paths; copy the files \
                    with rclone, as in the manual's recipe (docs/recipes.md)");
    }
    Ok(path)
}
