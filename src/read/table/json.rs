//! One JSON object as a flat list of keys and values, with numbers kept as they were typed.

use std::borrow::Cow;
use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

const DEEPEST: usize = 64;

/// Calls `visit` for each value. Nested keys are joined by dots, `null` is an empty value, and a
/// list stays as its JSON text.
pub fn flatten(record: &[u8], visit: &mut dyn FnMut(&str, &str)) -> Result<(), String> {
    let members = serde_json::from_slice(record).map_err(|error| {
        let message = error.to_string();
        let problem = message.split(" at line ").next().unwrap_or_default();
        format!("it is not a JSON object: {problem} at column {}", error.column())
    })?;
    walk("", members, 0, visit)
}

fn walk(
    prefix: &str,
    members: Members,
    depth: usize,
    visit: &mut dyn FnMut(&str, &str),
) -> Result<(), String> {
    if depth > DEEPEST {
        return Err(format!("its objects are nested more than {DEEPEST} deep"));
    }
    let invalid = |error| format!("it is not valid JSON: {error}");
    for (Borrowed(key), value) in members.0 {
        let key = if prefix.is_empty() { key } else { format!("{prefix}.{key}").into() };
        match value.get() {
            "null" => visit(&key, ""),
            object if object.starts_with('{') => {
                walk(&key, serde_json::from_str(object).map_err(invalid)?, depth + 1, visit)?
            }
            string if string.starts_with('"') => {
                visit(&key, &serde_json::from_str::<Borrowed>(string).map_err(invalid)?.0)
            }
            other => visit(&key, other),
        }
    }
    Ok(())
}

/// A string that is copied only if it has escapes.
#[derive(serde::Deserialize)]
struct Borrowed<'a>(#[serde(borrow)] Cow<'a, str>);

/// An object's members in order, repeated keys included.
struct Members<'a>(Vec<(Borrowed<'a>, &'a RawValue)>);

impl<'de> Deserialize<'de> for Members<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Members(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Members<'de> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("one object on each line")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(member) = map.next_entry()? {
            self.0.push(member);
        }
        Ok(self)
    }
}
