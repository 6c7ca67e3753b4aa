//! How one unit's records are read: what their cells are called, and which of them are cut.

use std::collections::HashSet;
use std::sync::Arc;

use super::csv::index::Separator;
use super::head::header::Probe;
use super::head::{advice, header};
use super::json;
use super::keys::Keys;
use super::logs::logfmt;
use super::spec::{Syntax, TableSpec};
use crate::base::plural;
use crate::check::TotalsLabel;
use crate::tuple::{Field, Fields, Kind, PerUnit, SumFormulas, Wanted};

/// What the opener has learned, for the parsers.
pub type Layouts = PerUnit<Arc<Layout>>;

#[derive(Clone)]
pub struct Layout {
    /// The options that it was read by, which a profile may have changed.
    pub spec: Arc<TableSpec>,
    pub syntax: Syntax,
    /// The names of all of a record's cells.
    pub names: Vec<String>,
    /// The fields that are cut: those that are wanted, and those that must be checked.
    pub fields: Fields,
    /// Which cell each of those is.
    pub columns: Vec<usize>,
    /// Which of the fields are wanted, unless all are.
    pub wanted: Option<Vec<usize>>,
    /// Whether a value can make its row a bad one.
    pub is_checked: bool,
    pub header: Option<Header>,
    /// The cells in a row of a document, with any empty ones at the end.
    pub usual_cells: Option<usize>,
    /// For the first few cells, where those lie between separators.
    pub probes: Vec<Probe>,
    /// For records that name their own values.
    pub keys: Keys,
    /// The tabs in each line, if nothing says whether the table is quoted.
    pub tabs_in_unquoted_row: Option<usize>,
    /// Whether it is a workbook's, whose numbers are plain whatever the notation.
    pub is_sheet: bool,
    /// The rows that formulas show to be totals.
    pub sums: SumFormulas,
}

/// What is known of a header, for messages about rows that do not fit it.
#[derive(Clone)]
pub struct Header {
    /// Its cells, with any empty ones at the end.
    pub cells: usize,
    /// What to do if it is no header at all.
    pub advice: String,
}

impl Layout {
    /// `all` is every field of the table, and `cells` says which of the `names` each is.
    pub fn new(
        spec: &Arc<TableSpec>,
        syntax: Syntax,
        names: Vec<String>,
        all: &Fields,
        cells: &[usize],
    ) -> Self {
        let with_carried = all.iter().chain(&spec.carried).cloned().collect();
        let mut wanted = spec.wanted.columns(&with_carried).unwrap_or((0..all.len()).collect());
        wanted.retain(|&field| field < all.len());
        // Rows are counted by their cells.
        wanted.extend((wanted.is_empty() && !all.is_empty()).then_some(0));

        let is_checked = |&field: &usize| {
            !matches!(syntax, Syntax::AccessLog) && all[field].kind != Kind::Text
                || spec.notation.applies_to(&all[field])
        };
        let is_wanted = |field: &usize| wanted.binary_search(field).is_ok();
        let cut =
            Vec::from_iter((0..all.len()).filter(|field| is_wanted(field) || is_checked(field)));
        let probes = match syntax {
            Syntax::Separated(separator) => {
                names.iter().take(Probe::MOST).map(|name| Probe::new(name, separator)).collect()
            }
            _ => Vec::new(),
        };
        Self {
            fields: cut.iter().map(|&field| all[field].clone()).collect(),
            columns: cut.iter().map(|&field| cells[field]).collect(),
            wanted: (wanted.len() < cut.len())
                .then(|| (0..cut.len()).filter(|&index| is_wanted(&cut[index])).collect()),
            is_checked: cut.iter().any(is_checked),
            header: None,
            spec: spec.clone(),
            usual_cells: None,
            probes,
            keys: Keys::default(),
            tabs_in_unquoted_row: None,
            is_sheet: false,
            sums: SumFormulas::default(),
            syntax,
            names,
        }
    }

    /// One that cuts every cell, for a look at their text. Its fields are not those cells'.
    pub fn with_every_column(&self) -> Self {
        Self { columns: (0..self.names.len()).collect(), is_checked: false, ..self.clone() }
    }

    /// Whether its cells lie between semicolons, as they do where the comma marks decimals.
    pub fn has_semicolons(&self) -> bool {
        matches!(self.syntax, Syntax::Separated(Separator::Delimiter(dialect)) if dialect.delimiter == b';')
    }

    /// For records whose cells are these fields, in order.
    pub fn of_fields(spec: &Arc<TableSpec>, syntax: Syntax, fields: &Fields) -> Self {
        let names = fields.iter().map(|field| field.name.clone()).collect();
        Self::new(spec, syntax, names, fields, &Vec::from_iter(0..fields.len()))
    }

    /// For records that have no header. Those that name their values take their fields from the
    /// `first`, and from the stages. Unless they are messages, a stage's must turn up in some record.
    pub fn without_header(
        spec: &Arc<TableSpec>,
        syntax: Syntax,
        first: &[u8],
        are_messages: bool,
    ) -> Result<Self, String> {
        if let Some(fields) = &spec.fields {
            if matches!(syntax, Syntax::Separated(Separator::Blanks)) && advice::is_json(first) {
                return Err(advice::JSON_AT_BLANKS.to_owned());
            }
            let layout = Self::of_fields(spec, syntax, fields);
            let keys = layout.names.iter().map(|name| spec.before_renaming(name).to_owned());
            return Ok(Self { keys: Keys::new(keys.collect(), 0..0), ..layout });
        }
        let mut spellings = keys_in(first, &syntax)?;
        let mut fields = Vec::from_iter(spellings.iter().map(|key| Field::text(spec.renamed(key))));
        let known = Fields::from(fields.clone());
        for name in &spec.named {
            match known.look_up(name) {
                // The stage's own spelling is the one that wins.
                Ok(Some(column)) if known[column].name != spellings[column] => {}
                Ok(Some(column)) if !spec.named.contains(&spellings[column]) => {
                    spellings[column].clone_from(name);
                }
                Ok(None) if fields[known.len()..].iter().all(|field| field.name != *name) => {
                    fields.push(Field::text(name));
                    spellings.push(spec.before_renaming(name).to_owned());
                }
                _ => {}
            }
        }
        if fields.is_empty() {
            return Err("the first object has no keys; name the fields with --fields".into());
        }
        let sought = if are_messages { 0..0 } else { known.len()..fields.len() };
        let layout = Self::of_fields(spec, syntax, &fields.into());
        Ok(Self { keys: Keys::new(spellings, sought), ..layout })
    }

    /// Why the unit fails, if no record has had a key that a stage names.
    pub fn missing_key(&self) -> Option<String> {
        let (missing, first_sought) = self.keys.missing()?;
        let known: Fields = self.names[..first_sought].iter().map(Field::text).collect();
        if known.is_empty() {
            return Some(format!("no record has the key `{}`", self.names[missing]));
        }
        let problem = known.find(&self.names[missing]).err()?;
        Some(format!("{problem}; no later record has it either (keys in --fields may be absent)"))
    }

    /// Whether keys that are no fields are worth a warning, as they are when all is to be passed on.
    pub fn notes_unknown_keys(&self) -> bool {
        self.spec.fields.is_none() && self.spec.wanted == Wanted::All
    }

    /// Whether a row of this many cells has one too many, be its last empty or not.
    pub fn has_stray_separator(&self, cells: usize) -> bool {
        self.usual_cells.is_some_and(|usual| cells == usual + 1)
    }

    /// Why a record does not fit. It has `cells`, of which the first `filled` end with a value.
    pub fn misfit(&self, record: &[u8], cells: usize, filled: usize) -> String {
        let (has, width) = (plural(cells as u64, "field"), self.names.len());
        let pieces = || record.split(|byte| b",;|\t".contains(byte));
        let is_labelled = || pieces().any(|piece| TotalsLabel::of(piece).is_some());
        let own_advice = match advice::on_comment(record) {
            Some(advice) => advice,
            None if cells < width && is_labelled() => {
                "--totals-row drop if it is a last row of totals".to_owned()
            }
            None if cells < width => "--pad if empty cells are left off the end".to_owned(),
            None if record.contains(&b'\\') => {
                "--quotes backslash if a backslash escapes a separator".to_owned()
            }
            None => String::new(),
        };
        match &self.header {
            Some(header) if cells >= width && filled <= header.cells => format!(
                "it has a value in column {filled}, which was taken for a trailing separator, \
                 since the header and the first row leave it empty (to read it, name `{}` in \
                 --select or, with the --delimiter, in --fields)",
                header::unnamed(filled - 1)
            ),
            Some(Header { advice, .. }) if own_advice.is_empty() => {
                format!("it has {has} and the header has {width} (give {advice})")
            }
            Some(Header { advice, .. }) => {
                format!("it has {has} and the header has {width} (give {own_advice}, or {advice})")
            }
            None if own_advice.is_empty() => format!("it has {has}, not {width}"),
            None => format!("it has {has}, not {width} (give {own_advice})"),
        }
    }
}

/// The different keys of a record, in order.
fn keys_in(record: &[u8], syntax: &Syntax) -> Result<Vec<String>, String> {
    let (mut keys, mut seen) = (Vec::new(), HashSet::new());
    let mut add = |key: &[u8]| {
        if keys.len() <= header::MOST_COLUMNS && seen.insert(key.to_vec()) {
            keys.push(String::from_utf8_lossy(key).into_owned());
        }
    };
    let read = match syntax {
        Syntax::Logfmt => logfmt::pairs(record, 0..record.len(), |key, _| add(key)),
        _ => json::flatten(record, 0..record.len(), &mut Vec::new(), |key, _, _| add(key)),
    };
    let is_json = matches!(syntax, Syntax::JsonItems)
        || matches!(record.trim_ascii_start(), [b'{' | b'[', ..]);
    match read {
        Ok(()) if keys.len() > header::MOST_COLUMNS => Err(header::too_many_columns()),
        Ok(()) => Ok(keys),
        Err(problem) if is_json => Err(problem),
        Err(problem) => Err(format!("{problem} (give {})", advice::on_first_record(record))),
    }
}
