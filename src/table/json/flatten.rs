//! One object as a flat list of keys and values.

use std::ops::Range;

use super::strings::Value;
use super::walk::Walk;

/// Calls `visit` with each key of the object at `record`, its value, and where that stands. Nested
/// keys are joined by dots, `null` is an empty value, and a list stays as its JSON text. `path` is
/// scratch space.
#[inline]
pub fn flatten(
    text: &[u8],
    mut record: Range<usize>,
    path: &mut Vec<u8>,
    visit: impl FnMut(&[u8], Value, Range<usize>),
) -> Result<(), String> {
    // Files that were joined bring a byte order mark each.
    if text[record.clone()].starts_with("\u{FEFF}".as_bytes()) {
        record.start += 3;
    }
    let mut walk = Walk::new(text, record.clone(), path, visit);
    let outcome = walk.record().and_then(|()| walk.end());
    outcome.map_err(|problem| problem.describe(&text[record.start..walk.at.min(record.end)]))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::read::Boundary;
    use crate::table::json::{Items, Template, next_item};
    use proptest::prelude::*;
    use serde_json::Value as Json;

    fn decoded(text: &[u8], value: Value) -> String {
        let mut bytes = Vec::new();
        value.write(text, &mut bytes);
        String::from_utf8(bytes).unwrap()
    }

    fn pairs(text: &str) -> Result<Vec<(String, String)>, String> {
        let mut pairs = Vec::new();
        flatten(text.as_bytes(), 0..text.len(), &mut Vec::new(), |key, value, _| {
            pairs.push((String::from_utf8(key.into()).unwrap(), decoded(text.as_bytes(), value)));
        })?;
        Ok(pairs)
    }

    fn expected_pairs(prefix: &str, value: &Json, pairs: &mut Vec<(String, String)>) {
        match value {
            Json::Object(members) => members.iter().for_each(|(key, value)| {
                let dot = if prefix.is_empty() { "" } else { "." };
                expected_pairs(&format!("{prefix}{dot}{key}"), value, pairs);
            }),
            Json::Null => pairs.push((prefix.into(), String::new())),
            Json::String(text) => pairs.push((prefix.into(), text.clone())),
            other => pairs.push((prefix.into(), other.to_string())),
        }
    }

    fn object() -> impl Strategy<Value = Json> {
        let text = || "[a\"\\\\/é😀\n\t\u{1}{}\\[\\],]{0,20}";
        let members =
            move |value| prop::collection::vec((text(), value), 0..4).prop_map(Json::from_iter);
        let leaf = prop_oneof![
            Just(Json::Null),
            any::<bool>().prop_map(Json::from),
            any::<i32>().prop_map(Json::from),
            (-1e30..1e30).prop_map(Json::from),
            text().prop_map(Json::from),
        ];
        let value = leaf.prop_recursive(3, 12, 4, move |inner| {
            let list = prop::collection::vec(inner.clone(), 0..3).prop_map(Json::from);
            prop_oneof![list, members(inner)]
        });
        members(value.boxed())
    }

    proptest! {
        #![proptest_config(crate::seeded(1500))]

        #[test]
        fn what_serde_json_writes_is_read_back(object in object()) {
            let mut expected = Vec::new();
            expected_pairs("", &object, &mut expected);
            prop_assert_eq!(pairs(&object.to_string()), Ok(expected));
        }

        #[test]
        fn a_damaged_record_is_refused_when_serde_json_refuses_it(
            object in object(),
            at: prop::sample::Index,
            cut in 0..3usize,
            put in r#"[-+.,:0e{}\[\]"\\ut \n]{0,2}"#,
        ) {
            let mut text = Vec::from_iter(format!("{object:#}").chars());
            let at = at.index(text.len());
            text.splice(at..text.len().min(at + cut), put.chars());
            let text = String::from_iter(text);
            let is_valid = serde_json::from_str::<serde::de::IgnoredAny>(&text).is_ok();
            let is_object = text.trim_start().starts_with('{');
            prop_assert_eq!(pairs(&text).is_ok(), is_valid && is_object, "{}", text);
        }

        #[test]
        fn a_line_that_fits_a_template_has_the_values_that_a_walk_finds(
            object in object(),
            at: prop::sample::Index,
            cut in 0..3usize,
            put in r#"[-.,:0e{}\[\]"\\a \n]{0,2}"#,
        ) {
            let model = object.to_string();
            let mut line = Vec::from_iter(model.chars());
            let at = at.index(line.len());
            line.splice(at..line.len().min(at + cut), put.chars());
            let text = format!("{model}\n{}\n", String::from_iter(line));
            let (bytes, start) = (text.as_bytes(), model.len() + 1);
            let (mut places, mut template) = (Vec::new(), Template::default());
            flatten(bytes, 0..model.len(), &mut Vec::new(), |_, _, at| places.push(at)).unwrap();
            template.learn(bytes, 0..model.len(), &places);
            prop_assert_eq!(template.read(bytes, 0..text.len()), Some(model.len()));
            if let Some(end) = template.read(bytes, start..text.len()) {
                let keys = pairs(&model).unwrap().into_iter().map(|(key, _)| key);
                let values = template.values.iter().map(|value| decoded(bytes, *value));
                prop_assert_eq!(pairs(&text[start..end]), Ok(keys.zip(values).collect()));
                prop_assert!(!text[start..end].contains('\n'));
            }
        }

        #[test] fn a_list_has_the_same_items_wherever_it_is_cut(
            objects in prop::collection::vec(object(), 1..4),
            block in 1..90usize,
        ) {

            let text = format!("{:#}\n", Json::from(objects.clone()));
            let (mut boundary, mut start, mut found) = (Items::default(), 0, Vec::new());
            for (index, bytes) in text.as_bytes().chunks(block).enumerate() {
                let Some(cut) = boundary.last_cut(bytes) else { continue };
                let end = index * block + cut;
                while let Some(item) = next_item(text.as_bytes(), start..end) {
                    found.push(text[item.clone()].split_whitespace().collect::<String>());
                    start = item.end;
                }
                start = end;
            }
            prop_assert!(start == text.len() && !boundary.is_in_list());
            prop_assert_eq!(found, Vec::from_iter(objects.iter().map(Json::to_string)));
        }
    }
}
