//! Works out how a unit's records are laid out, from the options and from its first record.

use icu_normalizer::ComposingNormalizerBorrowed;
use regex::bytes::Regex;

use super::cells::{self, Cells, Delimited};
use super::json;
use super::options::{Reading, Stated};
use super::quotes::Quoting;
use super::values::Notation;
use crate::tuple::{Error, Field, Fields, Result};
use crate::write::guard;

/// The delimiters that a header may show, in the order that settles a tie.
pub const DELIMITERS: &[u8] = b"\t;,|";

#[derive(Clone)]
pub enum Syntax {
    Delimited(u8),
    Blanks,
    Json,
    Pattern(Regex),
}

impl Syntax {
    pub fn quoting(&self) -> Quoting {
        Quoting::new(if let Self::Delimited(delimiter) = self {
            std::slice::from_ref(delimiter)
        } else {
            &[]
        })
    }
}

/// What the options say about every unit.
pub struct TableSpec {
    /// Unless each unit's first line is to decide.
    pub syntax: Option<Syntax>,
    /// Unless each unit's first record is to name them.
    pub fields: Option<Fields>,
    /// Whether the format is stated to be one with a delimiter, so that it is not taken for JSON.
    pub is_delimited: bool,
    pub skip_lines: u64,
    pub notation: Notation,
}

/// How one unit's records are read.
pub struct Layout {
    pub syntax: Syntax,
    pub fields: Fields,
    /// The names of a record's cells, which a repeated header has as its values.
    pub names: Vec<String>,
    /// Which cell each field is, where a header has them in an order of its own.
    pub columns: Option<Vec<usize>>,
    /// Whether the first record was a header.
    pub has_header: bool,
    /// Whether the header showed no delimiter, as a title would not either.
    pub is_doubtful: bool,
}

impl TableSpec {
    pub fn new(reading: &Reading) -> Result<Self> {
        let declared = Fields::declared(reading.fields.clone()).map_err(Error::Usage)?;
        let mut fields = (!declared.is_empty()).then(|| declared.clone());
        let syntax = match (&reading.regex, reading.delimiter, reading.from) {
            (Some(pattern), None, None) => {
                let (regex, groups) = compile(pattern, &declared)?;
                fields = Some(groups);
                Some(Syntax::Pattern(regex))
            }
            (Some(_), ..) => {
                return Err(Error::usage("--regex cannot be used with --delimiter or --from"));
            }
            (_, Some(_), Some(Stated::Jsonl)) => {
                return Err(Error::usage("JSON Lines has no --delimiter"));
            }
            (_, Some(delimiter), _) => Some(Syntax::Delimited(delimiter.0)),
            (.., Some(Stated::Jsonl)) => Some(Syntax::Json),
            (.., Some(Stated::Tsv)) => Some(Syntax::Delimited(b'\t')),
            (.., Some(Stated::Csv)) => Some(Syntax::Delimited(b',')),
            (.., None) => fields.is_some().then_some(Syntax::Blanks),
        };
        Ok(Self {
            is_delimited: matches!(syntax, Some(Syntax::Delimited(_))),
            syntax,
            fields,
            skip_lines: reading.skip_lines.unwrap_or(0),
            notation: Notation::new(reading)?,
        })
    }

    /// The layout of a document that begins with this record. `stated` is from a `sep=` line.
    pub fn layout(&self, first: &[u8], stated: Option<u8>) -> Result<Layout, String> {
        let shown = || shown_delimiter(first);
        let (syntax, is_doubtful) = match (&self.syntax, stated) {
            (None | Some(Syntax::Delimited(_)), Some(delimiter)) => {
                (Syntax::Delimited(delimiter), false)
            }
            (Some(syntax), _) => (syntax.clone(), false),
            (None, _) if first.trim_ascii_start().starts_with(b"{") => (Syntax::Json, false),
            (None, _)
                if first.trim_ascii() == b"[" || first.trim_ascii_start().starts_with(b"[{") =>
            {
                return Err(
                    "this is a JSON list, not JSON Lines; `jq -c '.[]'` makes one of the other"
                        .into(),
                );
            }
            (None, _) => {
                let otherwise = if self.notation.has_comma() { b';' } else { b',' };
                (Syntax::Delimited(shown().unwrap_or(otherwise)), shown().is_none())
            }
        };
        let mut layout = self.without_header(syntax, first)?;
        if let Syntax::Delimited(_) | Syntax::Blanks = layout.syntax {
            let names = header_names(&layout.syntax, first)?;
            let header: Fields = names.iter().map(Field::text).collect();
            let columns = layout.fields.iter().map(|field| header.find(&field.name).ok());
            if self.fields.is_none() {
                layout = Layout { fields: header, names, has_header: true, is_doubtful, ..layout };
            } else if let Some(columns) = columns.collect() {
                layout = Layout { columns: Some(columns), names, has_header: true, ..layout };
            }
        }
        Ok(layout)
    }

    /// The layout of records that have no header. JSON may take its fields from the first of them.
    pub fn without_header(&self, syntax: Syntax, first: &[u8]) -> Result<Layout, String> {
        let mut keys = Vec::new();
        if self.fields.is_none() && matches!(syntax, Syntax::Json) {
            json::flatten(first, &mut |key, _| keys.push(Field::text(key)))?;
            if keys.is_empty() {
                return Err("the first object has no keys; name the fields with --fields".into());
            }
        }
        let fields = self.fields.clone().unwrap_or_else(|| keys.into());
        let names = fields.iter().map(|field| field.name.clone()).collect();
        Ok(Layout { syntax, fields, names, columns: None, has_header: false, is_doubtful: false })
    }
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

/// The delimiter that is most frequent outside quotes. A bar counts only where there is no other.
pub fn shown_delimiter(record: &[u8]) -> Option<u8> {
    let mut counts = [0usize; 256];
    Quoting::new(DELIMITERS).stops(record).for_each(|at| counts[usize::from(record[at])] += 1);
    let present =
        DELIMITERS.iter().rev().copied().filter(|&delimiter| counts[usize::from(delimiter)] > 0);
    present.max_by_key(|&delimiter| (delimiter != b'|', counts[usize::from(delimiter)]))
}

fn header_names(syntax: &Syntax, record: &[u8]) -> Result<Vec<String>, String> {
    let mut found = Cells::default();
    match *syntax {
        Syntax::Delimited(delimiter) => {
            if let Some(problem) =
                Delimited::new(record, delimiter).record(0..record.len(), &mut found).problem
            {
                return Err(problem.to_owned());
            }
        }
        _ => cells::at_blanks(record, 0..record.len(), &mut found, &mut Default::default()),
    }
    let mut names: Vec<String> =
        found.spans.iter().map(|&span| clean_name(found.value(record, span))).collect();
    names.truncate(names.iter().rposition(|name| !name.is_empty()).map_or(0, |last| last + 1));
    for (index, name) in names.iter_mut().enumerate().filter(|(_, name)| name.is_empty()) {
        *name = format!("column{}", index + 1);
    }
    Ok(names)
}

/// A header cell as a name. Files that were joined bring a byte order mark with each header.
pub fn clean_name(cell: &[u8]) -> String {
    let cell = String::from_utf8_lossy(&cell[usize::from(guard::is_present(cell))..]);
    let bare = match cell.strip_prefix('\u{FEFF}') {
        Some(rest) => rest.trim_matches('"'),
        None => &cell,
    };
    ComposingNormalizerBorrowed::new_nfc().normalize(bare.trim()).into_owned()
}
