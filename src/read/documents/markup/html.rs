//! The text that a browser shows for HTML or XHTML, a block to a line.
//!
//! No tree is built. It keeps the open elements, and closes them where a browser would, so that
//! one that is hidden and lacks its end tag hides no more than it does there.

use std::borrow::Cow;

use html5gum::{StartTag, Token, Tokenizer, naive_next_state};
use quick_xml::escape::partial_escape;

use super::style_sheet::{StyleSheet, declared};
use crate::base::Fault;
use crate::read::documents::paragraphs::Paragraphs;

/// Elements that begin and end a line. Any other is part of its line, and even of its word.
#[rustfmt::skip]
pub const BLOCKS: [&str; 46] = [
    "address", "article", "aside", "blockquote", "body", "br", "button", "caption", "center", "dd",
    "details", "dialog", "div", "dl", "dt", "fieldset", "figcaption", "figure", "footer", "form",
    "h1", "h2", "h3", "h4", "h5", "h6", "header", "hr", "legend", "li", "main", "nav", "ol",
    "option", "p", "pre", "section", "select", "summary", "table", "td", "text", "textarea", "th",
    "tr", "ul",
];
/// Those of them that may stand within a paragraph.
const WITHIN_PARAGRAPHS: [&str; 6] = ["br", "button", "option", "select", "text", "textarea"];

/// The usual elements that may begin or end within a word.
#[rustfmt::skip]
pub const INLINE: [&str; 21] = [
    "a", "abbr", "b", "big", "cite", "code", "del", "em", "font", "i", "ins", "kbd", "mark", "s",
    "small", "span", "strong", "sub", "sup", "tt", "u",
];

/// Elements whose content is not shown.
#[rustfmt::skip]
pub const UNSEEN: [&str; 11] = [
    "datalist", "iframe", "noembed", "noframes", "noscript", "rp", "rt", "script", "style",
    "template", "title",
];
/// Those that are not shown in a drawing or a formula, and mean nothing outside one.
const DESCRIPTIONS: [&str; 3] = ["annotation", "desc", "metadata"];

/// Elements that are never open: they have no content, or no end tag ends them.
#[rustfmt::skip]
const NEVER_OPEN: [&str; 17] = [
    "area", "base", "body", "br", "col", "embed", "head", "hr", "html", "img", "input", "link",
    "meta", "param", "source", "track", "wbr",
];

/// Elements that need no end tag. Each of a kind ends the one before, within the same container.
const SIBLINGS: [(&[&str], &[&str]); 9] = [
    (&["li"], &["ul", "ol", "menu"]),
    (&["dt", "dd"], &["dl"]),
    (&["td", "th"], &["table"]),
    (&["tr"], &["table"]),
    (&["thead", "tbody", "tfoot"], &["table"]),
    (&["option"], &["select", "datalist"]),
    (&["rb", "rp", "rt"], &["ruby"]),
    (&["a"], &["table"]),
    (HEADINGS, &["div", "section", "table"]),
];
const HEADINGS: &[&str] = &["h1", "h2", "h3", "h4", "h5", "h6"];

/// Browsers have such a limit too. It bounds the search for the element that a tag closes.
const DEEPEST: usize = 256;

fn is_among(name: &[u8], names: &[&str]) -> bool {
    names.iter().any(|other| other.as_bytes() == name)
}

fn attribute<'a>(tag: &'a StartTag<()>, name: &str) -> Option<Cow<'a, str>> {
    Some(String::from_utf8_lossy(tag.attributes.get(name.as_bytes())?))
}

/// What the tag's own `style` gives a property, in lower case.
fn own_style(tag: &StartTag<()>, property: &str) -> Option<String> {
    declared(&attribute(tag, "style")?, property).map(str::to_ascii_lowercase)
}

/// Scripts are not run, and nothing is fetched.
fn is_hidden(tag: &StartTag<()>, sheet: &StyleSheet) -> bool {
    if let Some(display) = own_style(tag, "display") {
        return display == "none";
    }
    let [classes, id] = ["class", "id"].map(|name| attribute(tag, name).unwrap_or_default());
    attribute(tag, "hidden").is_some_and(|value| !value.eq_ignore_ascii_case("until-found"))
        || (&tag.name[..] == b"dialog" && attribute(tag, "open").is_none())
        || sheet.hides(&classes, &id)
}

#[derive(Default)]
struct OpenElements {
    names: Vec<Vec<u8>>,
    /// The places in `names` of the outermost that is not shown, and of the outermost `pre`.
    unseen: Option<usize>,
    preformatted: Option<usize>,
    /// For each of `names`, whether its `visibility` hides its text. One within may undo that.
    invisible: Vec<bool>,
    sheet: StyleSheet,
}

impl OpenElements {
    /// Closes the innermost of `names` and all within it, unless one of `containers` comes first.
    fn close(&mut self, is_named: impl Fn(&[u8]) -> bool, containers: &[&str]) {
        let found =
            self.names.iter().rposition(|open| is_named(open) || is_among(open, containers));
        if let Some(place) = found.filter(|&place| is_named(&self.names[place])) {
            self.names.truncate(place);
            self.invisible.truncate(place);
            self.unseen.take_if(|unseen| *unseen >= place);
            self.preformatted.take_if(|preformatted| *preformatted >= place);
        }
    }

    fn is_invisible(&self) -> bool {
        self.invisible.last() == Some(&true)
    }

    fn end(&mut self, name: &[u8]) {
        let is_heading = is_among(name, HEADINGS);
        self.close(|open| open == name || (is_heading && is_among(open, HEADINGS)), &[]);
    }

    /// Closes what the start of `name` ends.
    fn make_way_for(&mut self, name: &[u8]) {
        if is_among(name, &BLOCKS) && !is_among(name, &WITHIN_PARAGRAPHS) {
            self.close(|open| open == b"p", &["button", "table", "template"]);
        }
        if let Some((kind, containers)) = SIBLINGS.iter().find(|(kind, _)| is_among(name, kind)) {
            self.close(|open| is_among(open, kind), containers);
        }
    }

    /// Opens an element, and says whether it is shown.
    fn start(&mut self, tag: &StartTag<()>) -> bool {
        let name = &tag.name[..];
        let is_foreign = || self.names.iter().any(|open| is_among(open, &["svg", "math"]));
        let is_unseen = is_among(name, &UNSEEN) || (is_among(name, &DESCRIPTIONS) && is_foreign());
        let has_room = self.names.len() < DEEPEST || (is_unseen && self.unseen.is_none());
        if !tag.self_closing && !is_among(name, &NEVER_OPEN) && has_room {
            if is_unseen || is_hidden(tag, &self.sheet) {
                self.unseen.get_or_insert(self.names.len());
            }
            if name == b"pre" {
                self.preformatted.get_or_insert(self.names.len());
            }
            self.invisible.push(match own_style(tag, "visibility").as_deref() {
                Some("hidden" | "collapse") => true,
                Some("visible") => false,
                _ => self.is_invisible(),
            });
            self.names.push(name.to_vec());
        }
        self.unseen.is_none()
    }
}

/// Gives the text of a page to `text`.
pub fn strip_html(html: &str, text: &mut Paragraphs) -> Result<(), Fault> {
    let (mut tokens, mut open) = (Tokenizer::new(html), OpenElements::default());
    let mut is_for_all_media = false;
    while let Some(Ok(token)) = tokens.next() {
        let (was_shown, depth) = (open.unseen.is_none(), open.names.len());
        match token {
            Token::StartTag(tag) => {
                // In XHTML, `<script/>` has no content.
                if let Some(state) = naive_next_state(&tag.name).filter(|_| !tag.self_closing) {
                    tokens.set_state(state);
                }
                is_for_all_media = was_shown
                    && attribute(&tag, "media").is_none_or(|it| it == "all" || it == "screen");
                open.make_way_for(&tag.name);
                let has_closed = open.names.len() < depth && open.unseen.is_none();
                if (open.start(&tag) || has_closed) && is_among(&tag.name, &BLOCKS) {
                    text.end_line()?;
                }
            }
            Token::EndTag(tag) => {
                let was_unseen = open.unseen;
                open.end(&tag.name);
                // A block that is hidden does not part the text around it.
                let is_shown = open.unseen.is_none() && was_unseen != Some(open.names.len());
                if is_shown && is_among(&tag.name, &BLOCKS) {
                    text.end_line()?;
                }
            }
            Token::String(css) if open.names.last().is_some_and(|name| name == b"style") => {
                open.sheet.add(&String::from_utf8_lossy(&css), is_for_all_media);
            }
            Token::String(_) if was_shown && open.is_invisible() => text.part_words(),
            Token::String(run) if was_shown && open.preformatted.is_some() => {
                text.push_lines(&String::from_utf8_lossy(&run))?;
            }
            Token::String(run) if was_shown => {
                text.push_collapsed(&String::from_utf8_lossy(&run))?
            }
            _ => {}
        }
    }
    text.end_line()
}

/// The same for a page that is XML, in which a CDATA section is text.
pub fn strip_xhtml(mut page: &str, text: &mut Paragraphs) -> Result<(), Fault> {
    let mut html = String::new();
    while let Some((before, rest)) = page.split_once("<![CDATA[")
        && let Some((section, after)) = rest.split_once("]]>")
    {
        html.extend([before, &partial_escape(section)]);
        page = after;
    }
    strip_html(&(html + page), text)
}
