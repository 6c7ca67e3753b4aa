//! One object that wraps a list of records, as an API's answer does.
//!
//! The list is read item by item, so it may be of any length. What lies around it is only checked.

use std::collections::BTreeSet;

use super::flatten;
use super::items::{Items, next_item};
use crate::base::{Cause, Shown};
use crate::table::head::rows::Ahead;
use crate::table::spec::TableSpec;
use crate::tuple::Text;

/// An empty list is taken to be that of the records only under one of these keys, or if it is alone.
const USUAL_KEYS: [&str; 9] =
    ["data", "entries", "events", "hits", "items", "records", "results", "rows", "value"];

/// What a document that begins with an object is.
pub enum Wrapping {
    /// Only more of it can tell.
    Unknown,
    /// That object is a record.
    None,
    /// It wraps an empty list.
    Empty,
    /// It wraps the list that begins here.
    List(usize),
    /// The named fields are its own, and also those of the records under this key.
    Either(String),
}

impl Wrapping {
    pub fn of(ahead: Ahead, spec: &TableSpec) -> Self {
        let text = ahead.text;
        let end = next_item(text, 0..text.len()).map_or(0, |object| object.end);
        if !text[end..].trim_ascii_start().is_empty() {
            return Self::None;
        }
        let found = match open_list(text) {
            _ if end < text.len() => Self::within(&text[..end], spec),
            _ if !ahead.is_all => Self::Unknown,
            // It is too long to see, or cut short. So it is judged as if it ended after one item.
            Some((list, objects)) => {
                let item = next_item(text, list..text.len()).map_or(list + 1, |item| item.end);
                match Self::within(&[&text[..item], b"]", &b"}".repeat(objects)].concat(), spec) {
                    Self::Empty => Self::None,
                    found => found,
                }
            }
            None => Self::None,
        };
        if ahead.is_all || matches!(found, Self::None) { found } else { Self::Unknown }
    }

    /// The message for [`Self::Either`].
    pub fn choice(key: &str, spec: &TableSpec) -> String {
        let names = Vec::from_iter(BTreeSet::from_iter(spec.sought()));
        let (name, names) = (names.first().copied().unwrap_or_default(), names.join(","));
        let [key, name, names] = [key, name, &names].map(|text| Shown(text.as_bytes()));
        format!(
            "both the object and the records in its `{key}` have `{name}`; for the object's, give \
             --from json --fields {names}; for the records', begin with `scheme --from json --field \
             {key}` and name `{key}.{name}`"
        )
    }

    fn within(object: &[u8], spec: &TableSpec) -> Self {
        let Ok((keys, lists)) = contents(object, spec) else { return Self::None };
        let is_own = match &spec.fields {
            Some(_) => spec.has_any_sought(&keys),
            None if spec.named.is_empty() => keys.len() > 1,
            None => spec.is_named_in(&keys),
        };
        let is_rival = |list: &&InnerList| {
            list.has_all_sought && !spec.has_any_sought(&keys[list.key..=list.key])
        };
        if is_own
            && spec.fields.is_none()
            && let Some(list) = lists.iter().find(is_rival)
        {
            return Self::Either(keys[list.key].clone());
        }
        let (mut full, mut empty): (Vec<_>, Vec<_>) =
            lists.into_iter().partition(|list| list.has_sought.is_some());
        if full.len() > 1 || spec.fields.is_some() {
            full.retain(|list| list.has_sought == Some(true));
            empty.retain(|_| full.is_empty() && spec.fields.is_some());
        }
        let is_usual = |list: &InnerList| {
            let key = keys[list.key].rsplit('.').next().unwrap_or_default();
            keys.len() == 1 || USUAL_KEYS.iter().any(|usual| key.eq_ignore_ascii_case(usual))
        };
        match &full[..] {
            _ if is_own => Self::None,
            [only] => Self::List(only.start),
            [] if empty.iter().any(is_usual) => Self::Empty,
            _ => Self::None,
        }
    }
}

/// A list of objects within an object, or an empty one.
struct InnerList {
    key: usize,
    start: usize,
    /// Whether its first record has a field that the user named, if it has a first.
    has_sought: Option<bool>,
    has_all_sought: bool,
}

/// An object's keys, and its lists.
fn contents(object: &[u8], spec: &TableSpec) -> Result<(Vec<String>, Vec<InnerList>), String> {
    let (mut keys, mut lists) = (Vec::new(), Vec::new());
    flatten(object, 0..object.len(), &mut Vec::new(), |key, _, place| {
        let mut add = |has_sought, has_all_sought| {
            let (key, start) = (keys.len(), place.start);
            lists.push(InnerList { key, start, has_sought, has_all_sought });
        };
        match object[place.clone()].strip_prefix(b"[").map(<[u8]>::trim_ascii_start) {
            Some([b']', ..]) => add(None, false),
            Some([b'{', ..]) => {
                let (first, mut names) = (next_item(object, place.clone()), Vec::new());
                let _ = flatten(object, first.unwrap_or_default(), &mut Vec::new(), |key, _, _| {
                    names.push(String::from_utf8_lossy(key).into_owned());
                });
                let has_any = spec.has_any_sought(&names);
                add(Some(has_any), has_any && spec.is_named_in(&names));
            }
            _ => {}
        }
        keys.push(String::from_utf8_lossy(key).into_owned());
    })?;
    Ok((keys, lists))
}

/// The outermost list that is open where `text` ends, and how many objects are open around it.
fn open_list(text: &[u8]) -> Option<(usize, usize)> {
    let (mut objects, mut lists, mut start, mut is_in_string) = (0usize, 0usize, 0, false);
    let mut bytes = text.iter().enumerate();
    while let Some((at, byte)) = bytes.next() {
        match byte {
            b'"' => is_in_string = !is_in_string,
            b'\\' => drop(bytes.next()),
            _ if is_in_string => {}
            b'[' => (start, lists) = (if lists == 0 { at } else { start }, lists + 1),
            b']' => lists = lists.saturating_sub(1),
            b'{' if lists == 0 => objects += 1,
            b'}' if lists == 0 => objects = objects.saturating_sub(1),
            _ => {}
        }
    }
    (lists > 0).then_some((start, objects))
}

/// Takes the list out of the text that follows its start.
pub struct Envelope {
    /// The object so far, with that list empty.
    around: Vec<u8>,
    /// Until the list has ended.
    items: Option<Items>,
}

impl Envelope {
    pub fn new(before: &[u8]) -> Self {
        Self { around: [before, b"[]"].concat(), items: Some(Items::default()) }
    }

    /// The part of `text` that is the list.
    pub fn push(&mut self, mut text: Text, limit: usize) -> Result<Text, Cause> {
        let end = self.items.as_mut().map_or(Some(0), |items| items.list_end(&text.bytes));
        let Some(end) = end else { return Ok(text) };
        self.items = None;
        self.around.extend(text.bytes.drain(end..));
        if self.around.len() > limit {
            return Err(Cause::bad(format!(
                "what lies around the list of records is longer than {limit} bytes; raise \
                 --max-record if that is right"
            )));
        }
        Ok(Text::new(text.bytes, text.line))
    }

    /// Checks that the object is whole, and that nothing else in the text is a record too.
    pub fn finish(self, spec: &TableSpec) -> Result<(), Cause> {
        let (_, lists) = contents(&self.around, spec).map_err(|_| {
            Cause::bad("the object around the records is cut short, damaged, or followed by more")
        })?;
        if lists.iter().any(|list| list.has_sought == Some(true)) {
            return Err(Cause::bad("it has two lists of such records; take one out, as with jq"));
        }
        Ok(())
    }
}
