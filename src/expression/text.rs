//! The functions that give text. Positions count characters, from 1.

use std::iter::{once, repeat};

use bstr::ByteSlice;
use regex::bytes::Regex;

use super::number::Refusal;

#[derive(Clone)]
pub enum TextFunction {
    /// `||`, which gives NULL if either side is.
    Join,
    /// `concat`, which passes over NULL.
    Concat,
    Lower,
    Upper,
    Trim,
    Substr,
    Replace,
    SplitPart,
    /// A pattern, and the group that is wanted.
    Extract(Regex, usize),
    Rewrite(Replacement),
}

/// What `regexp_replace` does.
#[derive(Clone)]
pub struct Replacement {
    regex: Regex,
    /// In the notation of the regex crate.
    pub template: String,
    everywhere: bool,
}

impl Replacement {
    /// In `with`, `\1` stands for a group and `\\` for a backslash.
    pub fn new(regex: Regex, with: &str, everywhere: bool) -> Result<Self, Refusal> {
        let (mut template, mut characters) = (String::new(), with.chars());
        while let Some(c) = characters.next() {
            match c {
                '$' => template += "$$",
                '\\' => match characters.next() {
                    Some('\\') => template.push('\\'),
                    Some(digit)
                        if digit
                            .to_digit(10)
                            .is_some_and(|group| (group as usize) < regex.captures_len()) =>
                    {
                        template.extend(['$', '{', digit, '}']);
                    }
                    _ => {
                        return Err(
                            r"a backslash must be doubled, or name a group of the pattern, as \1",
                        );
                    }
                },
                _ => template.push(c),
            }
        }
        Ok(Self { regex, template, everywhere })
    }

    fn write(&self, text: &[u8], out: &mut Vec<u8>) -> Result<(), Refusal> {
        let (most, mut copied) = (if self.everywhere { usize::MAX } else { 1 }, 0);
        for groups in self.regex.captures_iter(text).take(most) {
            let found = groups.get_match();
            // An empty pattern matches between the bytes of a character too.
            if text.get(found.start()).is_some_and(|byte| byte & 0xC0 == 0x80) {
                continue;
            }
            put(out, &text[copied..found.start()])?;
            groups.expand(self.template.as_bytes(), out);
            copied = found.end();
        }
        put(out, &text[copied..])
    }
}

/// The regular expression for a pattern of `LIKE`, unless that ends in its `escape`.
pub fn like_as_regex(pattern: &str, escape: Option<char>) -> Option<String> {
    let (mut regex, mut characters) = (String::from("(?s)^"), pattern.chars());
    while let Some(c) = characters.next() {
        match c {
            _ if Some(c) == escape => regex += &regex::escape(&characters.next()?.to_string()),
            '%' => regex += ".*",
            '_' => regex += ".",
            _ => regex += &regex::escape(&c.to_string()),
        }
    }
    Some(regex + "$")
}

/// Adds to a value in the making. Nested calls can multiply a length, so that is bounded.
fn put(out: &mut Vec<u8>, text: &[u8]) -> Result<(), Refusal> {
    const LONGEST: usize = 64 << 20;
    if out.len() + text.len() > LONGEST {
        return Err("a computed text is longer than 64 MiB");
    }
    out.extend_from_slice(text);
    Ok(())
}

impl TextFunction {
    /// How many arguments are text. Any others are whole numbers.
    pub fn texts(&self) -> usize {
        match self {
            Self::Substr => 1,
            Self::SplitPart => 2,
            _ => usize::MAX,
        }
    }

    /// Writes the result for one row, in which no argument is NULL.
    pub fn write(
        &self,
        texts: &[&[u8]],
        integers: &[i64],
        out: &mut Vec<u8>,
    ) -> Result<(), Refusal> {
        let text = texts[0];
        match self {
            Self::Join | Self::Concat => texts.iter().try_for_each(|text| put(out, text)),
            Self::Lower | Self::Upper => {
                let is_lower = matches!(self, Self::Lower);
                match str::from_utf8(text) {
                    Ok(text) if !text.is_ascii() && is_lower => {
                        out.extend(text.to_lowercase().bytes())
                    }
                    Ok(text) if !text.is_ascii() => out.extend(text.to_uppercase().bytes()),
                    _ if is_lower => out.extend(text.iter().map(u8::to_ascii_lowercase)),
                    _ => out.extend(text.iter().map(u8::to_ascii_uppercase)),
                }
                Ok(())
            }
            Self::Trim => put(
                out,
                match texts.get(1) {
                    Some(unwanted) => text.trim_with(|c| unwanted.chars().any(|other| other == c)),
                    None => text.trim_with(char::is_whitespace),
                },
            ),
            Self::Substr => put(out, substr(text, integers[0], integers.get(1).copied())),
            Self::Replace if texts[1].is_empty() => put(out, text),
            Self::Replace => match (texts[1], texts[2]) {
                // Values are short, so a search costs more to set up than a look at each byte.
                (&[old], new @ ([] | [_])) => {
                    let start = out.len();
                    put(out, text)?;
                    swap_byte(out, start, old, new.first().copied());
                    Ok(())
                }
                (old, new) => once(&b""[..])
                    .chain(repeat(new))
                    .zip(text.split_str(old))
                    .try_for_each(|(joint, part)| put(out, joint).and_then(|()| put(out, part))),
            },
            Self::SplitPart => {
                put(out, split_part(text, texts[1], integers[0]).unwrap_or_default())
            }
            Self::Extract(regex, group) => {
                let found = match group {
                    0 => regex.find(text),
                    _ => regex.captures(text).and_then(|groups| groups.get(*group)),
                };
                put(out, found.map(|found| found.as_bytes()).unwrap_or_default())
            }
            Self::Rewrite(replacement) => replacement.write(text, out),
        }
    }
}

/// Replaces each `old` from `start` on with `new`, or with nothing.
fn swap_byte(text: &mut Vec<u8>, start: usize, old: u8, new: Option<u8>) {
    let mut end = start;
    for index in start..text.len() {
        let byte = text[index];
        text[end] = if byte == old { new.unwrap_or(old) } else { byte };
        end += usize::from(byte != old || new.is_some());
    }
    text.truncate(end);
}

/// A negative `start` counts from the end, and a negative `length` takes what is before it.
fn substr(text: &[u8], start: i64, length: Option<i64>) -> &[u8] {
    let from = if start < 0 { text.chars().count() as i64 + start } else { start - 1 };
    let to = length.map_or(i64::MAX, |length| from.saturating_add(length));
    let is_ascii = text.is_ascii();
    let offset = |position: i64| match position.max(0) as usize {
        position if is_ascii => position.min(text.len()),
        position => text.char_indices().nth(position).map_or(text.len(), |(offset, ..)| offset),
    };
    &text[offset(from.min(to))..offset(from.max(to))]
}

/// A negative `index` counts from the end. With no separator, each character is a part.
fn split_part<'a>(text: &'a [u8], separator: &[u8], index: i64) -> Option<&'a [u8]> {
    if separator.is_empty() {
        return (index != 0).then(|| substr(text, index, Some(1)));
    }
    let before = match index {
        ..0 => text.split_str(separator).count() as i64 + index,
        _ => index - 1,
    };
    text.split_str(separator).nth(before.try_into().ok()?)
}
