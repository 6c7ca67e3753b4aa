//! The value of an option that names several fields, which is one record of CSV.

use super::fields::Field;

/// The names in one use of such an option. An option that may be repeated holds a `Vec` of these.
pub type NameList = Vec<String>;

/// Cuts `a,b` at its commas. A name that has one is quoted, as in `"x, y",b`.
pub fn name_list(text: &str) -> Result<NameList, csv::Error> {
    let mut reader =
        csv::ReaderBuilder::new().terminator(csv::Terminator::Any(0)).from_reader(text.as_bytes());
    let names = Vec::from_iter(reader.headers()?.iter().map(String::from));
    Ok(if names.is_empty() { vec![String::new()] } else { names })
}

/// The fields that one use of an option declares.
pub type FieldList = Vec<Field>;

/// Reads `id,x:float`.
pub fn field_list(text: &str) -> Result<FieldList, String> {
    name_list(text).map_err(|error| error.to_string())?.iter().map(|name| name.parse()).collect()
}
