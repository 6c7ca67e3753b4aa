//! The options that `exec` and `spout` share.

use std::ffi::OsString;
use std::time::Duration;

use crate::base::{Error, Result};
use crate::topology::Stream;
use crate::tuple::{Field, Fields};
use crate::value::quantity;

// What `exec` and `spout` both need to know of their child.
#[derive(Clone, clap::Args)]
pub struct Program {
    /// The fields of the tuples that it emits, such as word,n:int
    #[arg(long, value_name = "NAME[:TYPE],...", value_delimiter = ',')]
    fields: Vec<Field>,

    /// Declare a further stream and its fields; may be repeated
    #[arg(long = "stream", value_name = "NAME=FIELD,...", value_parser = stream)]
    streams: Vec<(String, Vec<Field>)>,

    /// Put this in the handshake's configuration, as JSON if it is that; may be repeated
    #[arg(long, value_name = "KEY=VALUE", value_parser = quantity::setting, hide_short_help = true)]
    pub(super) conf: Vec<(String, String)>,

    /// Restart a child that has been silent for this long
    #[arg(long, value_name = "DURATION", value_parser = quantity::period, default_value = "30s")]
    pub(super) timeout: Duration,

    /// The program and its arguments, which no shell sees
    #[arg(last = true, required = true, value_name = "COMMAND", help_heading = None)]
    pub(super) command: Vec<OsString>,
}

fn stream(text: &str) -> Result<(String, Vec<Field>), String> {
    let (name, fields) = quantity::setting(text)?;
    Ok((name, fields.split(',').map(str::parse).collect::<Result<_, _>>()?))
}

impl Program {
    /// Its streams, the default one first. That has the fields `usual` unless it declares others.
    pub fn streams(&self, usual: &[Field]) -> Result<Vec<Stream>> {
        let default = (
            Stream::DEFAULT.to_owned(),
            if self.fields.is_empty() { usual.to_vec() } else { self.fields.clone() },
        );
        let mut streams: Vec<Stream> = Vec::new();
        for (name, fields) in std::iter::once(&default).chain(&self.streams) {
            if streams.iter().any(|stream| stream.name == *name) {
                return Err(Error::usage(format!(
                    "the stream `{name}` is declared twice; --fields declares `default`"
                )));
            }
            streams.push(Stream::new(
                name,
                Some(Fields::declared(fields.clone()).map_err(Error::Usage)?),
            ));
        }
        Ok(streams)
    }
}
