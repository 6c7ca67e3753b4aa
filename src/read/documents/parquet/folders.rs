//! The columns that a partitioned table keeps in the names of its folders, such as `year=2026/`.

use std::path::Path;

use super::schema::{ColumnSource, TableColumn};

/// What Hive and Spark, and what DuckDB, call the folder of rows that have no value.
const NULLS: [&str; 2] = ["__HIVE_DEFAULT_PARTITION__", "NULL"];

/// Adds a column for each such folder in the `paths`. The file's own columns come before a
/// folder's of the same name, and an inner folder before an outer.
pub fn add_columns(columns: &mut Vec<TableColumn>, paths: [&Path; 2]) {
    let own = columns.len();
    let folders = paths.into_iter().filter_map(Path::parent).flatten();
    for (name, value) in folders.filter_map(|folder| folder.to_str()?.split_once('=')) {
        let value = if NULLS.contains(&value) { String::new() } else { unescaped(value) };
        let column = TableColumn { name: unescaped(name), source: ColumnSource::Folder(value) };
        match columns.iter().position(|other| other.name.eq_ignore_ascii_case(&column.name)) {
            Some(outer) if outer >= own => columns[outer] = column,
            None if !name.is_empty() => columns.push(column),
            _ => {}
        }
    }
}

/// Writers put `%2F` for a character that a folder's name cannot have.
fn unescaped(name: &str) -> String {
    let bytes = crate::frame::unescape(name);
    String::from_utf8(bytes).ok().filter(|text| !text.contains('\0')).unwrap_or(name.to_owned())
}
