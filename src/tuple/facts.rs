//! What is known of one unit's file, as against the stream that it is in.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::value::{StoredType, Symbols};

/// What travels with a unit through every stage and pipe. A fact that is set before a batch or the
/// seal is sent is known wherever that arrives. Frames carry it, so give each field a default, and
/// leave it out of the JSON while it has that.
///
/// How a column writes its numbers and dates changes from stage to stage, and so is kept with its
/// [`Field`](super::Field).
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Facts {
    /// How its sender saves files, if `--profiles` says.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub profile: Option<Profile>,
    /// Its place, if it is one of several sheets of a workbook.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sheet: Option<SheetPlace>,
    /// Why no total may include it, if its workbook's sheets may say the same thing twice.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub overlap: Option<String>,
    /// Whether it is a sheet whose numbers are as they were typed, and not as a workbook stores them.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_typed: bool,
    /// If it is a sheet: the columns whose formulas make figures of other rows, each by its number.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub sums: Vec<(usize, SumFormulas)>,
    /// Whether it is a pipe among files, so that the rest of it may be long in coming.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_live: bool,
    /// If it is a range of a log's lines: the first line of that log, which may be a header.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub first_line: Option<String>,
    /// The types of its columns, if it stores them.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub types: BTreeMap<String, StoredType>,
    /// If it is a sheet: the columns whose formats have any, each by its number and in order.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub symbols: Vec<(usize, Symbols)>,
}

/// What an entry of `--profiles` says of reading a table.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct Profile {
    /// Each as `--name=value`.
    pub options: Vec<String>,
    /// Columns, each with the name of its field.
    pub rename: Vec<(String, String)>,
}

/// Where a sheet stands in its workbook.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct SheetPlace {
    pub is_last: bool,
    /// Whether the user has asked for all the sheets, and so says that they add up.
    pub is_chosen: bool,
}

/// The formulas in a column, or in a table, that say again what other rows do. Rows count from 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct SumFormulas {
    /// Whether the sheet's last row of numbers has one, of the rows above.
    pub end_it: bool,
    /// The last row that adds up rows above it, and has more numbers below it.
    pub inner_row: Option<u64>,
    /// The last row that takes its figure from another sheet.
    pub borrowing_row: Option<u64>,
}

impl Facts {
    /// Whether nothing is known.
    pub fn are_none(&self) -> bool {
        *self == Self::default()
    }
}
