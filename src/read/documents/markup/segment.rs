//! A string for a translator, without the tags and variables that are written into it.

use std::sync::LazyLock;

use html5gum::{Token, Tokenizer};
use regex::Regex;

use super::html::{BLOCKS, INLINE};
use crate::base::Fault;
use crate::read::documents::paragraphs::Paragraphs;

/// Stands in a segment for a code that keeps two words apart.
pub const PLACEHOLDER: char = '\u{FFFC}';

/// Only HTML's own names make a tag, since `<Enter>` is a word.
static CODES: LazyLock<Regex> = LazyLock::new(|| {
    let tag = |names: &[&str]| format!(r"</?(?i:{})(?:\s[^<>]*=[^<>]*)?\s*/?>", names.join("|"));
    let patterns = [
        format!("(?<inline>{})", tag(&INLINE)),
        tag(&[&BLOCKS[..], &["head", "html", "img", "tbody", "thead"]].concat()),
        "(?<entity>&#?[A-Za-z0-9]+;)".to_owned(),
        "(?<percent>[0-9%]%)".to_owned(),
        r"%(?:\([^()\s]+\)|[0-9]+\$)?[-+#0-9.*]*[hlz]*[@cdefgiorsuxX]|%[0-9]+".to_owned(),
        r"(?<braces>[$%]?\{(?:\{\s*[\w.]+\s*\}|[\w.]*(?:[:!][^{}\s]*)?)\})".to_owned(),
        PLACEHOLDER.to_string(),
    ];
    Regex::new(&patterns.join("|")).expect("the pattern is a valid constant")
});

/// Gives the words of `segment` to `text`, and keeps its line ends.
pub fn push_segment(segment: &str, text: &mut Paragraphs) -> Result<(), Fault> {
    // In ICU's `{n, plural, one {file} other {files}}`, braces hold words.
    let has_choices = segment.contains("plural,") || segment.contains("select,");
    let mut done = 0;
    for code in CODES.captures_iter(segment) {
        let (found, is) = (code.get_match(), |kind| code.name(kind).is_some());
        if is("percent") || (has_choices && is("braces")) {
            continue;
        }
        text.push_lines(&segment[done..found.start()])?;
        done = found.end();
        if is("entity") {
            for token in Tokenizer::new(found.as_str()).flatten() {
                if let Token::String(meant) = token {
                    text.push(&String::from_utf8_lossy(&meant))?;
                }
            }
        } else if !is("inline") {
            text.part_words();
        }
    }
    text.push_lines(&segment[done..])
}
