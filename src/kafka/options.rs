//! The options that name a cluster and set librdkafka's properties.
//!
//! Any part of a property may be a secret, so a message names its place, and its key only if that
//! is shaped like one.

use std::path::PathBuf;

use super::ClientSettings;
use crate::base::{Error, Result, Shown};
use crate::read::Decoding;
use crate::topology::Run;

/// How to reach a cluster. A stage flattens these into its own options.
#[derive(clap::Args)]
pub struct ConnectionOptions {
    /// The brokers to start from
    #[arg(short, long, value_name = "HOST:PORT,...")]
    #[arg(value_parser = clap::builder::NonEmptyStringValueParser::new())]
    brokers: String,

    /// Set a property of librdkafka; may be repeated
    #[arg(short = 'X', value_name = "KEY=VALUE")]
    property: Vec<String>,

    /// Read such properties from a file, one on each line
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,

    #[arg(skip)]
    settings: ClientSettings,
}

impl ConnectionOptions {
    /// Reads and checks the properties, without a connection.
    pub fn load(&mut self, run: &Run) -> Result<()> {
        let mut settings = ClientSettings::new(&self.brokers);
        let mut add = |text: &str, place: &str| match property(text) {
            Some((key, value)) => settings.add(key, value).map_err(|error| error.within(place)),
            None => Err(Error::usage(format!("{place} is not KEY=VALUE"))),
        };
        if let Some(path) = &self.config {
            let text = Decoding::read_option_file(path, run)?;
            for (line, number) in text.lines().map(str::trim).zip(1..) {
                if !line.is_empty() && !line.starts_with(['#', '!']) {
                    add(line, &format!("line {number} of {}", Shown::path(path)))?;
                }
            }
        }
        self.property.iter().try_for_each(|text| add(text.trim(), "a value of -X"))?;
        self.settings = settings;
        Ok(())
    }

    /// What was loaded.
    pub fn settings(&self) -> ClientSettings {
        self.settings.clone()
    }
}

/// Splits `key=value`, `key: value` or `key value`, as Java's properties files do.
fn property(text: &str) -> Option<(&str, &str)> {
    let (key, rest) = text.split_at(text.find(['=', ':', ' ', '\t']).filter(|&end| end > 0)?);
    let rest = rest.trim_start();
    Some((key, rest.strip_prefix(['=', ':']).unwrap_or(rest).trim_start()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_ends_at_the_first_separator_of_any_kind() {
        for line in ["a.b=c: d=", "a.b: c: d=", "a.b c: d=", "a.b\t = c: d="] {
            assert_eq!(property(line), Some(("a.b", "c: d=")), "{line}");
        }
        assert_eq!(property("a.b="), Some(("a.b", "")));
        assert_eq!([property("a.b"), property("=c")], [None, None]);
    }
}
