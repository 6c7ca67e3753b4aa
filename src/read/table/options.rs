//! The options that say how text is read as a table, on the command line or in a `--def` file.

use std::path::PathBuf;
use std::str::FromStr;
use std::sync::Arc;

use serde::{Deserialize, Deserializer};

use crate::read::{BadRows, Decoding, OnBadRow};
use crate::topology::{Run, StageBuilder};
use crate::tuple::{Error, Field, Result, Shown};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Stated {
    Csv,
    Tsv,
    Jsonl,
}

/// One ASCII character that separates cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub struct Delimiter(pub u8);

impl FromStr for Delimiter {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.as_bytes() {
            b"\\t" | b"tab" => Ok(Self(b'\t')),
            &[byte] if !b"\"\n\r".contains(&byte) => Ok(Self(byte)),
            _ => {
                Err("a delimiter is `tab` or one ASCII character, other than a quote or a line end")
            }
        }
    }
}

impl TryFrom<String> for Delimiter {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

#[derive(Clone, Debug, Default, PartialEq, clap::Args, Deserialize)]
#[command(next_help_heading = "Reading tables")]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Reading {
    /// The fields of lines that have no header, such as id,x:float,beats:int
    #[arg(long, value_name = "NAME[:TYPE],...", value_delimiter = ',')]
    #[serde(deserialize_with = "declared")]
    pub fields: Vec<Field>,

    /// Cut at this character, with CSV quoting [default: as the header shows; with --fields, at
    /// blanks]
    #[arg(long, value_name = "CHAR")]
    pub delimiter: Option<Delimiter>,

    /// Take one field for each named group of this regular expression
    #[arg(long, value_name = "RE", allow_hyphen_values = true)]
    pub regex: Option<String>,

    /// The format, where the first line should not decide
    #[arg(long, value_name = "FORMAT", ignore_case = true)]
    pub from: Option<Stated>,

    /// Take these options from a TOML file, under the same names
    #[arg(long, value_name = "FILE")]
    #[serde(skip)]
    pub def: Option<PathBuf>,

    /// Pass over this many lines above each table
    #[arg(long, value_name = "N")]
    pub skip_lines: Option<u64>,

    /// Read 1,5 and 1.234,5 as numbers
    #[arg(long)]
    pub decimal_comma: bool,

    /// The character that groups digits, as the comma does in 1,234.5
    #[arg(long, value_name = "CHAR")]
    pub thousands: Option<char>,

    /// What a bad row does [default: fail; skip with --rejects]
    #[arg(long, value_name = "WHAT")]
    pub bad_rows: Option<OnBadRow>,

    /// Append the rows that are left out to this CSV file, with their place and cause
    #[arg(long, value_name = "FILE")]
    pub rejects: Option<PathBuf>,

    /// `scheme --select`, which a definition may hold too.
    #[arg(skip)]
    pub select: Vec<String>,

    /// The fields that will be used as numbers, where the stage knows.
    #[arg(skip)]
    #[serde(skip)]
    pub numbers: Option<Vec<String>>,
}

fn declared<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Field>, D::Error> {
    let specs = Vec::<String>::deserialize(deserializer)?;
    specs.iter().map(|spec| spec.parse().map_err(serde::de::Error::custom)).collect()
}

impl Reading {
    /// Fills in, from the `--def` file, what the command line leaves open.
    pub fn resolve(&self, run: &Run) -> Result<Self> {
        let Some(path) = &self.def else { return Ok(self.clone()) };
        let text = Decoding::read_option_file(path, run)?;
        let def: Self = toml::from_str(&text).map_err(|error| {
            let line = error.span().map_or(1, |span| text[..span.start].matches('\n').count() + 1);
            Error::usage(format!("{}: line {line}: {}", Shown::path(path), error.message()))
        })?;
        let given = self.clone();
        let beside_def = |rejects| path.parent().unwrap_or(path).join(rejects);
        Ok(Self {
            fields: if given.fields.is_empty() { def.fields } else { given.fields },
            delimiter: given.delimiter.or(def.delimiter),
            regex: given.regex.or(def.regex),
            from: given.from.or(def.from),
            def: given.def,
            skip_lines: given.skip_lines.or(def.skip_lines),
            decimal_comma: given.decimal_comma || def.decimal_comma,
            thousands: given.thousands.or(def.thousands),
            bad_rows: given.bad_rows.or(def.bad_rows),
            rejects: given.rejects.or(def.rejects.map(beside_def)),
            select: def.select,
            numbers: None,
        })
    }

    /// Whether any option says how to find fields, as against what to do with bad rows.
    pub fn describes_a_table(&self) -> bool {
        Self { bad_rows: None, rejects: None, numbers: None, ..self.clone() } != Self::default()
    }

    pub fn bad_rows(&self, builder: &StageBuilder) -> Arc<BadRows> {
        let default = if self.rejects.is_some() { OnBadRow::Skip } else { OnBadRow::Fail };
        Arc::new(BadRows::new(builder, self.bad_rows.unwrap_or(default), self.rejects.clone()))
    }
}
