//! gettext's catalogues: each `msgid` and `msgid_plural`. The header's is empty, and entries that
//! are obsolete are comments.

use super::segment::push_segment;
use crate::base::Fault;
use crate::read::documents::failures::damaged;
use crate::read::documents::paragraphs::Paragraphs;

pub fn read(catalogue: &str, text: &mut Paragraphs) -> Result<(), Fault> {
    let (mut is_source, mut source) = (false, String::new());
    for (index, line) in catalogue.lines().map(str::trim).enumerate() {
        if line.is_empty() || line.starts_with('#') {
            continue;
        }
        let strange = || damaged(format_args!("line {} is no part of a gettext entry", index + 1));
        let (keyword, string) = line.split_once('"').ok_or_else(strange)?;
        // A string with no keyword goes on from the one before.
        if !keyword.is_empty() {
            is_source = matches!(keyword.trim_end(), "msgid" | "msgid_plural");
            if !keyword.starts_with("msg") && keyword.trim_end() != "domain" {
                return Err(strange());
            }
            push_segment(&std::mem::take(&mut source), text)?;
            text.end_line()?;
        }
        let string = unescaped(string).ok_or_else(strange)?;
        if is_source {
            source += &string;
        }
    }
    push_segment(&source, text)
}

/// What stands before the closing quote, if there is one. Escapes for control characters give
/// white space.
fn unescaped(string: &str) -> Option<String> {
    let (mut plain, mut rest) = (String::new(), string.chars());
    loop {
        plain.push(match rest.next()? {
            '"' => return Some(plain),
            '\\' => match rest.next()? {
                'n' => '\n',
                't' => '\t',
                'a' | 'b' | 'f' | 'r' | 'v' => ' ',
                other => other,
            },
            other => other,
        });
    }
}
