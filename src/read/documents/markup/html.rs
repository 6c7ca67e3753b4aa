//! The text that a browser shows for HTML or XHTML, a block to a line.
//!
//! No tree is built. It keeps the open elements, and closes them where a browser would, so that
//! one that is hidden and lacks its end tag hides no more than it does there.

use html5gum::{StartTag, Token, Tokenizer, naive_next_state};
use quick_xml::escape::partial_escape;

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
/// Those of them that may stand within a paragraph.
const WITHIN_PARAGRAPHS: [&str; 6] = ["br", "button", "option", "select", "text", "textarea"];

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

/// Style sheets and scripts are not run, so only what the tag itself says counts.
fn is_hidden(tag: &StartTag<()>) -> bool {
    let attribute = |name: &[u8]| Some(tag.attributes.get(name)?.to_ascii_lowercase());
    let hides = |rule: &[u8]| {
        let rule = Vec::from_iter(rule.iter().copied().filter(|byte| !byte.is_ascii_whitespace()));
        rule.starts_with(b"display:none") || rule.starts_with(b"visibility:hidden")
    };
    attribute(b"hidden").is_some_and(|value| value != b"until-found")
        || attribute(b"style").is_some_and(|style| style.split(|&byte| byte == b';').any(hides))
}

#[derive(Default)]
struct OpenElements {
    names: Vec<Vec<u8>>,
    /// The places in `names` of the outermost that is not shown, and of the outermost `pre`.
    unseen: Option<usize>,
    preformatted: Option<usize>,
}

impl OpenElements {
    /// Closes the innermost of `names` and all within it, unless one of `containers` comes first.
    fn close(&mut self, is_named: impl Fn(&[u8]) -> bool, containers: &[&str]) {
        let found =
            self.names.iter().rposition(|open| is_named(open) || is_among(open, containers));
        if let Some(place) = found.filter(|&place| is_named(&self.names[place])) {
            self.names.truncate(place);
            self.unseen.take_if(|unseen| *unseen >= place);
            self.preformatted.take_if(|preformatted| *preformatted >= place);
        }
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
            if is_unseen || is_hidden(tag) {
                self.unseen.get_or_insert(self.names.len());
            }
            if name == b"pre" {
                self.preformatted.get_or_insert(self.names.len());
            }
            self.names.push(name.to_vec());
        }
        self.unseen.is_none()
    }
}

/// Gives the text of a page to `text`.
pub fn strip_html(html: &str, text: &mut Paragraphs) -> Result<(), Fault> {
    let (mut tokens, mut open) = (Tokenizer::new(html), OpenElements::default());
    while let Some(Ok(token)) = tokens.next() {
        let (was_shown, depth) = (open.unseen.is_none(), open.names.len());
        match token {
            Token::StartTag(tag) => {
                // In XHTML, `<script/>` has no content.
                if let Some(state) = naive_next_state(&tag.name).filter(|_| !tag.self_closing) {
                    tokens.set_state(state);
                }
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
