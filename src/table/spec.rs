//! What the options say about every unit of a table.

use regex::bytes::Regex;

use super::csv::index::Separator;
use super::csv::quotes::Dialect;
use super::logs::access_log;
use super::notation::NotationOptions;
use super::options::{InputFormat, Quotes, TableOptions, TotalsRow};
use crate::base::{Error, Result};
use crate::tuple::{Field, Fields, Wanted};

/// How records are written.
#[derive(Clone)]
pub enum Syntax {
    Separated(Separator),
    JsonLines,
    /// A list of objects, or objects with any white space in them and between them.
    JsonItems,
    Logfmt,
    AccessLog,
    Pattern(Regex),
}

pub struct TableSpec {
    /// Unless each unit's first record is to decide.
    pub syntax: Option<Syntax>,
    /// Unless each unit's first record is to name them.
    pub fields: Option<Fields>,
    /// The values that come with each message, and that its records keep.
    pub carried: Vec<Field>,
    /// The fields that stages name, and that the records must give.
    pub named: Vec<String>,
    pub wanted: Wanted,
    pub quotes: Option<Quotes>,
    pub skip_lines: Option<u64>,
    pub totals_row: Option<TotalsRow>,
    /// Columns by their names in the text, each with the name of its field.
    pub renames: Vec<(Field, String)>,
    pub comment: Option<String>,
    pub pads: bool,
    pub nulls: Vec<String>,
    pub notation: NotationOptions,
}

impl TableSpec {
    /// It reads every field, until [`Self::want`] says otherwise.
    pub fn new(reading: &TableOptions, carried: Vec<Field>) -> Result<Self> {
        let declared = Fields::declared(reading.fields.concat()).map_err(Error::Usage)?;
        let mut fields = (!declared.is_empty()).then(|| declared.clone());
        let delimited = |delimiter| {
            let quotes = reading.quotes.unwrap_or_default();
            Syntax::Separated(Separator::Delimiter(Dialect { delimiter, quotes }))
        };
        let syntax = match (&reading.regex, reading.delimiter, reading.from) {
            (Some(pattern), None, None) => {
                let (regex, groups) = compile(pattern, &declared)?;
                fields = Some(groups);
                Some(Syntax::Pattern(regex))
            }
            (Some(_), ..) => {
                return Err(Error::usage("--regex cannot be used with --delimiter or --from"));
            }
            (_, Some(delimiter), None | Some(InputFormat::Csv | InputFormat::Tsv)) => {
                Some(delimited(delimiter.0))
            }
            (_, Some(_), Some(_)) => {
                return Err(Error::usage("only --from csv and --from tsv have a --delimiter"));
            }
            (.., Some(InputFormat::Csv)) => Some(delimited(b',')),
            (.., Some(InputFormat::Tsv)) => Some(delimited(b'\t')),
            (.., Some(InputFormat::Jsonl)) => Some(Syntax::JsonLines),
            (.., Some(InputFormat::Json)) => Some(Syntax::JsonItems),
            (.., Some(InputFormat::Logfmt)) => Some(Syntax::Logfmt),
            (.., Some(InputFormat::AccessLog)) if fields.is_some() => {
                return Err(Error::usage(
                    "--from access-log has fields of its own, so it takes no --fields; `scheme \
                     --select` chooses among them",
                ));
            }
            (.., Some(InputFormat::AccessLog)) => {
                fields = Some(access_log::fields());
                Some(Syntax::AccessLog)
            }
            (.., None) => fields.is_some().then_some(Syntax::Separated(Separator::Blanks)),
        };
        check_cell_options(reading, syntax.as_ref())?;
        Ok(Self {
            syntax,
            fields,
            carried,
            named: Vec::new(),
            wanted: Wanted::All,
            quotes: reading.quotes,
            skip_lines: reading.skip_lines,
            totals_row: reading.totals_row,
            renames: Vec::new(),
            comment: reading.comment.clone(),
            pads: reading.pad,
            nulls: reading.null.clone(),
            notation: NotationOptions::new(reading)?,
        })
    }

    /// Leaves the fields that are not `wanted` uncut. `named` are those of the stage itself.
    pub fn want(&mut self, wanted: Wanted, named: &[String]) {
        let later = if let Wanted::Only { named, .. } = &wanted { &named[..] } else { &[] };
        let is_own = |name: &&String| !self.carried.iter().any(|field| field.is_called(name));
        self.named = named.iter().chain(later).filter(is_own).cloned().collect();
        self.wanted = wanted;
    }

    /// The name of the field that a column or a key gives.
    pub fn renamed<'a>(&'a self, name: &'a str) -> &'a str {
        self.renames.iter().find(|(old, _)| old.is_called(name)).map_or(name, |(_, new)| new)
    }

    /// The name of the column or the key that gives a field.
    pub fn before_renaming<'a>(&'a self, name: &'a str) -> &'a str {
        let rename = self.renames.iter().find(|(_, new)| Field::text(new).is_called(name));
        rename.map_or(name, |(old, _)| &old.name)
    }

    /// The fields that the user has declared or named.
    pub fn sought(&self) -> impl Iterator<Item = &str> {
        let declared = self.fields.iter().flat_map(|fields| fields.iter());
        declared.map(|field| &field.name).chain(&self.named).map(String::as_str)
    }

    /// Whether columns with these names give all the fields that are sought.
    pub fn is_named_in(&self, names: &[String]) -> bool {
        let fields = self.fields_of(names);
        self.sought().all(|name| fields.has(name))
    }

    /// Whether columns with these names give any field that is sought.
    pub fn has_any_sought(&self, names: &[String]) -> bool {
        let fields = self.fields_of(names);
        self.sought().any(|name| fields.has(name))
    }

    /// The fields that columns with these names give.
    pub fn fields_of(&self, names: &[String]) -> Fields {
        names.iter().map(|name| Field::text(self.renamed(name))).collect()
    }

    /// Whether the format is stated to be one with a delimiter.
    pub fn is_delimited(&self) -> bool {
        matches!(self.syntax, Some(Syntax::Separated(Separator::Delimiter(_))))
    }

    pub fn is_comment(&self, line: &[u8]) -> bool {
        self.comment.as_ref().is_some_and(|mark| line.starts_with(mark.as_bytes()))
    }
}

fn check_cell_options(reading: &TableOptions, syntax: Option<&Syntax>) -> Result<()> {
    let has_cells = matches!(syntax, None | Some(Syntax::Separated(_)));
    let has_delimiter = has_cells && !matches!(syntax, Some(Syntax::Separated(Separator::Blanks)));
    if reading.quotes.is_some() && !has_delimiter {
        return Err(Error::usage(
            "--quotes is for a table with a delimiter; with --fields, give the --delimiter too",
        ));
    }
    if reading.pad && !has_cells {
        return Err(Error::usage("--pad is for cells that lie between delimiters or blanks"));
    }
    if reading.comment.as_ref().is_some_and(|mark| mark.is_empty() || mark.contains('\n')) {
        return Err(Error::usage("--comment takes what a comment line begins with, such as '#'"));
    }
    Ok(())
}

/// The regular expression, and its named groups with any types that `--fields` gives them.
fn compile(pattern: &str, declared: &Fields) -> Result<(Regex, Fields)> {
    let regex = Regex::new(pattern).map_err(|error| Error::usage(format!("--regex: {error}")))?;
    let mut groups: Vec<Field> = regex.capture_names().flatten().map(Field::text).collect();
    if groups.is_empty() {
        return Err(Error::usage("--regex has no named group, such as (?<name>...)"));
    }
    let named = Fields::from(groups.clone());
    for field in declared.iter() {
        groups[named.find(&field.name).map_err(Error::Usage)?].kind = field.kind;
    }
    Ok((regex, groups.into()))
}
