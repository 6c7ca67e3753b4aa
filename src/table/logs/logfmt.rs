//! Lines of `key=value` pairs, as in `level=info msg="a b"`.
//!
//! A quoted value has the escapes of JSON. A key with no `=` is a flag, and is its own value.

use std::ops::Range;

use crate::table::find::first_of;
use crate::table::json::Value;

/// Calls `visit` for each pair of the line at `record`.
pub fn pairs(
    text: &[u8],
    record: Range<usize>,
    mut visit: impl FnMut(&[u8], Value),
) -> Result<(), String> {
    let (text, mut at, mut has_pair) = (&text[..record.end], record.start, false);
    let until = |from: usize, ends: fn(u8) -> bool| {
        text[from..].iter().position(|&byte| ends(byte)).map_or(text.len(), |length| from + length)
    };
    let expected = |what: &str, at: usize| {
        Err(format!("it is not logfmt: expected {what} at column {}", at - record.start + 1))
    };
    loop {
        let start = until(at, |byte| byte > b' ');
        if start == text.len() {
            return if has_pair { Ok(()) } else { Err("it is not logfmt: it has no `=`".into()) };
        }
        at = until(start, |byte| byte <= b' ' || byte == b'=' || byte == b'"');
        let key = &text[start..at];
        let value = match text[at..] {
            _ if key.is_empty() => return expected("a key", at),
            [b'"', ..] => return expected("`=`", at),
            [b'=', b'"', ..] => {
                let Some(value) = quoted(text, at + 2..text.len()) else {
                    return expected("a closing quote", text.len());
                };
                (at, has_pair) = (value.span.range().end + 1, true);
                if text.get(at).is_some_and(|&byte| byte > b' ') {
                    return expected("a space", at);
                }
                value
            }
            [b'=', ..] => {
                let start = at + 1;
                (at, has_pair) = (until(start, |byte| byte <= b' '), true);
                Value::plain(start..at)
            }
            _ => Value::plain(start..at),
        };
        visit(key, value);
    }
}

/// What `part` has before its first quote that no backslash escapes.
#[inline(always)]
pub fn quoted(text: &[u8], part: Range<usize>) -> Option<Value> {
    let (mut at, mut is_escaped) = (part.start, false);
    loop {
        at = first_of(text, at..part.end, |lanes| lanes.is(b'"').or(lanes.is(b'\\')));
        if *text[..part.end].get(at)? == b'"' {
            return Some(Value { is_escaped, ..Value::plain(part.start..at) });
        }
        (at, is_escaped) = (at + 2, true);
    }
}

/// Whether a line is plainly of this format.
pub fn resembles(line: &[u8]) -> bool {
    let mut words = line.split(|&byte| byte == b' ');
    words.next().is_some_and(|first| first.contains(&b'='))
        && pairs(line, 0..line.len(), |_, _| {}).is_ok()
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    fn read(line: &str) -> Result<Vec<(String, String)>, String> {
        let mut found = Vec::new();
        pairs(line.as_bytes(), 0..line.len(), |key, value| {
            let mut bytes = Vec::new();
            value.write(line.as_bytes(), &mut bytes);
            found.push((String::from_utf8(key.into()).unwrap(), String::from_utf8(bytes).unwrap()));
        })?;
        Ok(found)
    }

    proptest! {
        #![proptest_config(crate::seeded(2000))]

        #[test]
        fn what_is_written_is_read_back(
            pairs in prop::collection::vec(("[a.é]{1,3}", "[a =\"\\\\\né]{0,6}"), 1..5),
        ) {
            let write = |(key, value): &(String, String)| match value.contains([' ', '"', '\n']) {
                true => format!("{key}={}", serde_json::Value::from(&**value)),
                false => format!("{key}={value}"),
            };
            let line = Vec::from_iter(pairs.iter().map(write)).join(" ");
            prop_assert_eq!(read(&line), Ok(pairs));
        }

        #[test]
        fn any_line_gives_whole_characters_or_a_cause(line in r#"([a =\\"é]|\\ud8|3d){0,16}"#) {
            prop_assert!(read(&line).map_or_else(|cause| cause.contains("logfmt"), |_| line.contains('=')));
        }
    }
}
