//! The names and types of a tuple's values.

use std::fmt::{self, Display};
use std::ops::Deref;
use std::str::FromStr;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{LINE, WORD};
use crate::base::{Cause, Shown};
use crate::value::Notation;

/// A field's declared type. Values are text whatever it is; it says what that text may be.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    #[default]
    Text,
    Int,
    Float,
}

/// One column. Two are equal if their names and types are, however their files write numbers.
#[derive(Clone, Debug, Eq, Serialize, Deserialize)]
pub struct Field {
    pub name: String,
    #[serde(rename = "type", default)]
    pub kind: Kind,
    /// How its cells are read as numbers and times. Take it from the rows in hand, since it differs
    /// from file to file.
    #[serde(default, skip_serializing_if = "Notation::is_unknown")]
    pub notation: Notation,
    /// Whether its values are lines of a workbook's cells, with tabs between them.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_sheet: bool,
}

impl PartialEq for Field {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name && self.kind == other.kind
    }
}

impl Field {
    /// A field in the default notation, which did not come from a sheet.
    pub fn new(name: impl Into<String>, kind: Kind) -> Self {
        Self { name: name.into(), kind, notation: Notation::default(), is_sheet: false }
    }

    /// The same column under another name.
    pub fn renamed(&self, name: impl Into<String>) -> Self {
        Self { name: name.into(), ..*self }
    }

    /// A field with no declared type, whose values stay as typed.
    pub fn text(name: impl Into<String>) -> Self {
        Self::new(name, Kind::Text)
    }

    /// Whether this is the field's name, in any letter case.
    pub fn is_called(&self, name: &str) -> bool {
        let lower = |name| str::chars(name).flat_map(char::to_lowercase);
        self.name == name || lower(&self.name).eq(lower(name))
    }
}

impl FromStr for Field {
    type Err = String;

    /// Reads `name` or `name:type`.
    fn from_str(spec: &str) -> Result<Self, String> {
        let (name, kind) = spec.rsplit_once(':').unwrap_or((spec, "text"));
        let kind = match kind.trim().to_ascii_lowercase().as_str() {
            "text" => Kind::Text,
            "int" => Kind::Int,
            "float" => Kind::Float,
            other => return Err(format!("`{other}` is not a type: use text, int or float")),
        };
        match name.trim() {
            "" => Err("a field needs a name".to_owned()),
            name => Ok(Self::new(name, kind)),
        }
    }
}

/// The fields of a tuple, in order. Cheap to clone.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "Vec<Field>", into = "Vec<Field>")]
pub struct Fields(Arc<Vec<Field>>);

impl Fields {
    /// One text field.
    pub fn single(name: &str) -> Self {
        vec![Field::text(name)].into()
    }

    /// Fields as a user declared them, which must all differ.
    pub fn declared(fields: Vec<Field>) -> Result<Self, String> {
        let mut seen = std::collections::HashSet::new();
        if let Some(field) = fields.iter().find(|field| !seen.insert(&field.name)) {
            return Err(format!("two fields would be called `{}`", field.name));
        }
        Ok(fields.into())
    }

    /// The position of a field, if there is one. Letter case matters only between two fields that
    /// differ in nothing else.
    pub fn look_up(&self, name: &str) -> Result<Option<usize>, String> {
        let matching = |test: &dyn Fn(&Field) -> bool| -> Vec<usize> {
            (0..self.len()).filter(|&index| test(&self[index])).collect()
        };
        let mut found = matching(&|field| field.name == name);
        if found.is_empty() {
            found = matching(&|field| field.is_called(name));
        }
        match found[..] {
            [] => Ok(None),
            [only] => Ok(Some(only)),
            [first, second, ..] => Err(format!(
                "columns {} and {} are both called `{name}`; rename one",
                first + 1,
                second + 1
            )),
        }
    }

    /// The position of a field that must be there.
    pub fn find(&self, name: &str) -> Result<usize, String> {
        self.look_up(name)?.ok_or_else(|| {
            let distance =
                |other: &str| strsim::damerau_levenshtein(&other.to_lowercase(), &name.to_lowercase());
            // A misspelt `word` has had plain text read as a table, with its first line as fields.
            let is_meant = |usual: &str| name != usual && distance(usual) < 2 && !self.has(usual);
            let hint = [WORD, LINE].into_iter().find(|usual| is_meant(usual));
            let hint = hint.map_or(String::new(), |usual| format!("; plain text has `{usual}`"));
            match self.iter().min_by_key(|field| distance(&field.name)) {
                Some(nearest) => format!(
                    "there is no field `{name}`; the fields are {self}, and the nearest is `{}`{hint}",
                    Shown(nearest.name.as_bytes())
                ),
                None => {
                    format!("there is no field `{name}`: the stage before declares no --fields")
                }
            }
        })
    }

    /// Whether they are equal, and have the same notations too.
    pub fn are_written_as(&self, other: &Self) -> bool {
        let is_alike = |(a, b): (&Field, &Field)| {
            a == b && (a.notation, a.is_sheet) == (b.notation, b.is_sheet)
        };
        Arc::ptr_eq(&self.0, &other.0)
            || (self.len() == other.len() && self.iter().zip(other.iter()).all(is_alike))
    }

    /// The same fields, with these notations for the first so many.
    pub fn with_notations(&self, notations: impl IntoIterator<Item = Notation>) -> Self {
        let mut fields = self.clone();
        for (column, notation) in (0..self.len()).zip(notations) {
            if self[column].notation != notation {
                Arc::make_mut(&mut fields.0)[column].notation = notation;
            }
        }
        fields
    }

    /// The fields of a table that holds the rows of both.
    pub fn mixed(&self, other: &Self) -> Self {
        self.with_notations(
            self.iter().zip(other.iter()).map(|(a, b)| a.notation.mixed(b.notation)),
        )
    }

    /// Whether some field has this name, in any letter case.
    pub fn has(&self, name: &str) -> bool {
        self.iter().any(|field| field.is_called(name))
    }
}

impl Deref for Fields {
    type Target = [Field];

    fn deref(&self) -> &[Field] {
        &self.0
    }
}

impl From<Vec<Field>> for Fields {
    fn from(fields: Vec<Field>) -> Self {
        Self(Arc::new(fields))
    }
}

impl From<Fields> for Vec<Field> {
    fn from(fields: Fields) -> Self {
        fields.to_vec()
    }
}

impl FromIterator<Field> for Fields {
    fn from_iter<I: IntoIterator<Item = Field>>(fields: I) -> Self {
        Vec::from_iter(fields).into()
    }
}

impl Display for Fields {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for (index, field) in self.iter().enumerate() {
            write!(f, "{}{}", if index == 0 { "" } else { ", " }, Shown(field.name.as_bytes()))?;
        }
        Ok(())
    }
}

/// Finds named fields in batches whose fields may differ from file to file.
#[derive(Clone)]
pub struct Picker {
    names: Vec<String>,
    seen: Option<Fields>,
    columns: Vec<usize>,
}

impl Picker {
    /// The names are looked up only when rows come, since their fields may differ between units.
    pub fn new(names: Vec<String>) -> Self {
        Self { names, seen: None, columns: Vec::new() }
    }

    /// The column of each name.
    pub fn columns(&mut self, fields: &Fields) -> Result<&[usize], Cause> {
        if self.seen.as_ref() != Some(fields) {
            let columns = self.names.iter().map(|name| fields.find(name));
            self.columns = columns.collect::<Result<_, _>>().map_err(Cause::bad)?;
            self.seen = Some(fields.clone());
        }
        Ok(&self.columns)
    }
}
