//! The options that say how text is read as a table, on the command line or in a `--def` file.

use std::path::PathBuf;
use std::str::FromStr;
use std::sync::Arc;

use serde::{Deserialize, Deserializer};

use crate::base::{Error, Result, Shown};
use crate::check::{BadRows, OnBadRow};
use crate::read::Decoding;
use crate::topology::{Run, StageBuilder};
use crate::tuple::{FieldList, Wanted, field_list};

/// What `--from` says.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum InputFormat {
    Csv,
    Tsv,
    /// One JSON object on each line
    Jsonl,
    /// JSON objects in a list, or over several lines
    Json,
    /// Pairs such as level=info msg="a b"
    Logfmt,
    /// Apache's and nginx's common, combined and virtual host formats
    AccessLog,
}

/// What quotes mean in a table with a delimiter.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Quotes {
    /// They enclose a cell, and are doubled within it
    #[default]
    Csv,
    /// They are ordinary characters
    None,
    /// They enclose a cell, and a backslash escapes the next character, as in MySQL's exports
    Backslash,
}

/// What the last row of each table is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum TotalsRow {
    /// It is data, whatever it says, and so is every other row
    Keep,
    /// It is left out, whatever it says
    Drop,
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
pub struct TableOptions {
    /// The fields of lines that have no header, such as id,x:float,beats:int
    #[arg(long, value_name = "NAME[:TYPE],...", value_parser = field_list)]
    #[serde(deserialize_with = "declared")]
    pub fields: Vec<FieldList>,

    /// Cut at this character, with CSV quoting [default: as the header shows; with --fields, at
    /// blanks]
    #[arg(long, value_name = "CHAR")]
    pub delimiter: Option<Delimiter>,

    /// Take one field for each named group of this regular expression
    #[arg(long, value_name = "RE", allow_hyphen_values = true)]
    pub regex: Option<String>,

    /// The format, where the first line should not decide
    #[arg(long, value_name = "FORMAT", ignore_case = true)]
    pub from: Option<InputFormat>,

    /// Take these options from a TOML file, under the same names
    #[arg(long, value_name = "FILE")]
    #[serde(skip)]
    pub def: Option<PathBuf>,

    /// Pass over this many lines above each table [default: any title]
    #[arg(long, value_name = "N")]
    pub skip_lines: Option<u64>,

    /// What becomes of each table's last row [default: dropped if it is a total]
    #[arg(long, value_name = "WHAT", ignore_case = true)]
    pub totals_row: Option<TotalsRow>,

    /// Pass over the lines that begin with this, such as '#'
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub comment: Option<String>,

    /// What quotes mean [default: csv]
    #[arg(long, value_name = "STYLE", ignore_case = true)]
    pub quotes: Option<Quotes>,

    /// Give a short row empty cells at its end
    #[arg(long)]
    pub pad: bool,

    /// Read cells with this text, such as -999, as empty; may be repeated
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    #[serde(deserialize_with = "one_or_more")]
    pub null: Vec<String>,

    /// Commas mark decimals, whatever the rows show; 1.234,5 is passed on as 1234.5
    #[arg(long)]
    pub decimal_comma: bool,

    /// Points mark decimals, whatever the rows show
    #[arg(long)]
    pub decimal_point: bool,

    /// This character groups digits; such numbers are passed on without it
    #[arg(long, value_name = "CHAR")]
    pub thousands: Option<char>,

    /// Pass $4.50, EUR 4.50, (4.50) and 4.50- on as plain numbers
    #[arg(long)]
    pub money: bool,

    /// Let amounts in several currencies go into one result
    #[arg(long)]
    pub any_currency: bool,

    /// 01/03/2026 is 1 March, whatever the rows show
    #[arg(long)]
    pub day_first: bool,

    /// 01/03/2026 is 3 January, whatever the rows show
    #[arg(long)]
    pub month_first: bool,

    /// What a bad row does [default: fail; skip with --rejects]
    #[arg(long, value_name = "WHAT")]
    pub bad_rows: Option<OnBadRow>,

    /// Append the rows that are left out to this CSV file, with their place and cause
    #[arg(long, value_name = "FILE")]
    pub rejects: Option<PathBuf>,

    /// `scheme --select`, which a definition may hold too.
    #[arg(skip)]
    pub select: Vec<String>,

    /// `scheme --field`: the field that holds each record.
    #[arg(skip)]
    pub field: Option<String>,

    /// The fields that will be used as numbers, where the stage knows.
    #[arg(skip)]
    #[serde(skip)]
    pub numbers: Option<Vec<String>>,

    /// The fields that the stage names, which the table must have.
    #[arg(skip)]
    #[serde(skip)]
    pub named: Vec<String>,
}

fn declared<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<FieldList>, D::Error> {
    let specs = Vec::<String>::deserialize(deserializer)?;
    specs.iter().map(|spec| Ok(vec![spec.parse().map_err(serde::de::Error::custom)?])).collect()
}

fn one_or_more<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
    match toml::Value::deserialize(deserializer)? {
        toml::Value::String(one) => Ok(vec![one]),
        more => more.try_into().map_err(serde::de::Error::custom),
    }
}

impl TableOptions {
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
            totals_row: given.totals_row.or(def.totals_row),
            comment: given.comment.or(def.comment),
            quotes: given.quotes.or(def.quotes),
            pad: given.pad || def.pad,
            null: if given.null.is_empty() { def.null } else { given.null },
            money: given.money || def.money,
            decimal_comma: given.decimal_comma || (def.decimal_comma && !given.decimal_point),
            decimal_point: given.decimal_point || (def.decimal_point && !given.decimal_comma),
            day_first: given.day_first || (def.day_first && !given.month_first),
            month_first: given.month_first || (def.month_first && !given.day_first),
            any_currency: given.any_currency || def.any_currency,
            thousands: given.thousands.or(def.thousands),
            bad_rows: given.bad_rows.or(def.bad_rows),
            rejects: given.rejects.or(def.rejects.map(beside_def)),
            select: def.select,
            field: def.field,
            numbers: given.numbers,
            named: given.named,
        })
    }

    /// Whether any option says how to find fields, as against what to do with their rows.
    pub fn describes_a_table(&self) -> bool {
        Self { bad_rows: None, rejects: None, numbers: None, any_currency: false, ..self.clone() }
            != Self::default()
    }

    /// The columns that give the `wanted` fields, if cells may come ready cut. They may not under
    /// an option that needs a record's text, which is any that is not named here.
    pub fn columns_to_cut(&self, wanted: &Wanted) -> Option<Wanted> {
        let Self { def, null, bad_rows, select, numbers, named, .. } = self.clone();
        let of_cells = Self { def, null, bad_rows, select, numbers, named, ..Self::default() };
        let used =
            if self.select.is_empty() { wanted.clone() } else { Wanted::named(&self.select) };
        (of_cells == *self).then_some(used)
    }

    /// Only those that say how numbers, dates and nulls are written.
    pub fn of_values(&self) -> Self {
        let Self {
            decimal_comma,
            decimal_point,
            thousands,
            money,
            any_currency,
            day_first,
            month_first,
            ..
        } = *self;
        let null = self.null.clone();
        Self {
            decimal_comma,
            decimal_point,
            thousands,
            money,
            any_currency,
            day_first,
            month_first,
            null,
            ..Self::default()
        }
    }

    /// The stage's policy for bad rows.
    pub fn bad_rows(&self, builder: &StageBuilder) -> Arc<BadRows> {
        let default = if self.rejects.is_some() { OnBadRow::Skip } else { OnBadRow::Fail };
        Arc::new(BadRows::new(builder, self.bad_rows.unwrap_or(default), self.rejects.clone()))
    }
}
