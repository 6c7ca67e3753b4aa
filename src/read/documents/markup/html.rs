//! The text that a browser shows for HTML or XHTML, a block to a line.

use html5gum::{StartTag, Token, Tokenizer, naive_next_state};

use crate::base::Fault;
use crate::read::documents::paragraphs::Paragraphs;

/// Elements that begin and end a line. Any other is part of its line, and even of its word.
#[rustfmt::skip]
const BLOCKS: [&str; 46] = [
    "address", "article", "aside", "blockquote", "body", "br", "button", "caption", "center", "dd",
    "details", "dialog", "div", "dl", "dt", "fieldset", "figcaption", "figure", "footer", "form",
    "h1", "h2", "h3", "h4", "h5", "h6", "header", "hr", "legend", "li", "main", "nav", "ol",
    "option", "p", "pre", "section", "select", "summary", "table", "td", "text", "textarea", "th",
    "tr", "ul",
];

/// Elements whose content is not shown.
#[rustfmt::skip]
const UNSEEN: [&str; 12] = [
    "annotation", "desc", "iframe", "metadata", "noembed", "noscript", "rp", "rt", "script",
    "style", "template", "title",
];

/// The elements on which `hidden` is honoured. Others may have no end tag to stop at.
const CONTAINERS: [&str; 7] = ["a", "aside", "div", "nav", "ol", "section", "span"];

fn is_among(name: &[u8], names: &[&str]) -> bool {
    names.iter().any(|other| other.as_bytes() == name)
}

fn is_unseen(tag: &StartTag<()>) -> bool {
    is_among(&tag.name, &UNSEEN)
        || (is_among(&tag.name, &CONTAINERS) && tag.attributes.contains_key(&b"hidden"[..]))
}

pub fn strip_html(html: &str, text: &mut Paragraphs) -> Result<(), Fault> {
    let mut tokens = Tokenizer::new(html);
    // The element that is being passed over, and how many of that name are open.
    let mut unseen: Option<(Vec<u8>, usize)> = None;
    let mut is_preformatted = false;
    while let Some(Ok(token)) = tokens.next() {
        // In XHTML, `<script/>` has no content.
        if let Token::StartTag(tag) = &token
            && let Some(state) = naive_next_state(&tag.name).filter(|_| !tag.self_closing)
        {
            tokens.set_state(state);
        }
        match (token, &mut unseen) {
            (Token::StartTag(tag), Some((name, open))) if **tag.name == *name => {
                *open += usize::from(!tag.self_closing);
            }
            (Token::EndTag(tag), Some((name, open))) if **tag.name == *name && *open > 1 => {
                *open -= 1;
            }
            // The reading above a word needs no end tag of its own.
            (Token::EndTag(tag), Some((name, _)))
                if **tag.name == *name
                    || (**tag.name == *b"ruby" && is_among(name, &["rp", "rt"])) =>
            {
                unseen = None;
            }
            (_, Some(_)) => {}
            (Token::StartTag(tag), _) if is_unseen(&tag) && !tag.self_closing => {
                unseen = Some((tag.name.to_vec(), 1));
            }
            (Token::StartTag(tag), _) if is_among(&tag.name, &BLOCKS) => {
                is_preformatted |= **tag.name == *b"pre" && !tag.self_closing;
                text.end_line()?;
            }
            (Token::EndTag(tag), _) if is_among(&tag.name, &BLOCKS) => {
                is_preformatted &= **tag.name != *b"pre";
                text.end_line()?;
            }
            (Token::String(run), _) if is_preformatted => {
                for line in String::from_utf8_lossy(&run).split_inclusive('\n') {
                    text.push(line)?;
                    if line.ends_with('\n') {
                        text.end_line()?;
                    }
                }
            }
            (Token::String(run), _) => text.push_collapsed(&String::from_utf8_lossy(&run))?,
            _ => {}
        }
    }
    text.end_line()
}
