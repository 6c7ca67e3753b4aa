//! OpenDocument texts and presentations: odt and odp.

use super::failures::locked;
use super::format::FileFormat;
use super::lists::ListLabels;
use super::package::Package;
use super::paragraphs::Paragraphs;
use super::styles::{LONGEST_NAME, TextStyles};
use super::xml::{Tag, Visit, XmlNode};
use crate::base::Fault;
use crate::read::extraction::Extraction;

pub struct OpenDocument;

pub const MEDIA_TYPE: &str = "application/vnd.oasis.opendocument.";
pub const CONTENT: &str = "content.xml";
const STYLES: &str = "styles.xml";

/// Elements that hold text which is not the document's. Deleted text is in `tracked-changes`.
const ASIDE: [&str; 10] = [
    "annotation",
    "binary-data",
    "covered-table-cell",
    "desc",
    "note-citation",
    "notes",
    "number",
    "object",
    "ruby-text",
    "tracked-changes",
];

/// The frames for a slide's header, footer, date and number.
const MARGINS: [&str; 4] = ["header", "footer", "date-time", "page-number"];

impl FileFormat<Package> for OpenDocument {
    fn recognises(&self, package: &Package) -> bool {
        let kind = package.media_type().strip_prefix(MEDIA_TYPE).unwrap_or_default();
        matches!(kind.trim_end_matches("-template"), "text" | "presentation")
    }

    fn read(&self, mut package: Package, out: &mut Extraction) -> Result<(), Fault> {
        check_unlocked(&mut package)?;
        let mut formatting = OpenStyles::default();
        if package.has(STYLES) {
            // Its automatic styles are for headers and footers, and reuse the names of the body's.
            let mut is_automatic = false;
            package.list(STYLES, |name, tag| {
                is_automatic |= name == "automatic-styles";
                if !is_automatic {
                    formatting.define(name, &tag);
                }
            })?;
        }
        let (mut in_body, mut lists) = (false, OpenLists::default());
        // The programs for slides count no bullets.
        let has_labels = !package.media_type().contains("presentation");
        Paragraphs::send(out, |text| {
            package.walk(CONTENT, |node| {
                match &node {
                    XmlNode::Start("body", _) => in_body = true,
                    XmlNode::Start(name, tag) if !in_body => formatting.define(name, tag),
                    XmlNode::Start(name, tag) if is_hidden(name, tag, &formatting.styles) => {
                        return Ok(Visit::Skip);
                    }
                    _ if has_labels => text.label(lists.label_words(&node, &formatting.labels)),
                    _ => {}
                }
                visit(node, text)
            })
        })
    }
}

/// The name under which the numbering of headings is kept. No list style has an empty one.
const OUTLINE: &str = "";

#[derive(Default)]
struct OpenStyles {
    styles: TextStyles,
    labels: ListLabels,
}

impl OpenStyles {
    fn define(&mut self, name: &str, tag: &Tag) {
        let get = |attribute| tag.get(attribute).unwrap_or_default();
        let level = || get("level").parse().unwrap_or(1);
        match name {
            "style" | "default-style" => {
                self.styles.begin(tag.get("name").as_deref());
                self.styles.set_parent(tag.get("parent-style-name").as_deref());
            }
            "list-style" | "outline-style" => {
                self.styles.begin(None);
                self.labels.begin(&if name == "list-style" { get("name") } else { OUTLINE.into() });
            }
            "list-level-style-number" | "outline-level-style" => {
                let digit = if get("num-format").is_empty() { "" } else { "1" };
                self.labels
                    .set(level(), &[&*get("num-prefix"), digit, &get("num-suffix")].concat());
            }
            "text-properties" | "drawing-page-properties" => {
                if let Some(shown) = tag.get("display").or_else(|| tag.get("visibility")) {
                    self.styles.current().hides = Some(matches!(&*shown, "none" | "hidden"));
                }
            }
            _ => {}
        }
    }
}

#[derive(Default)]
struct OpenLists {
    /// The style of each list that is open.
    styles: Vec<String>,
    /// Whether an item has begun, and has had no paragraph yet.
    is_new_item: bool,
}

impl OpenLists {
    /// The words in the label that `node` brings with it, if it is a paragraph that has one.
    fn label_words(&mut self, node: &XmlNode, labels: &ListLabels) -> u64 {
        match node {
            XmlNode::Start("list", tag) => {
                let own = tag.get("style-name").filter(|name| name.len() <= LONGEST_NAME);
                let style = self.styles.first().cloned().or(own.map(String::from));
                self.styles.push(style.unwrap_or_else(|| "?".to_owned()));
                self.is_new_item = false;
            }
            XmlNode::End("list") => drop(self.styles.pop()),
            XmlNode::Start("list-item", _) => self.is_new_item = true,
            XmlNode::End("list-item") => self.is_new_item = false,
            XmlNode::Start("p" | "h", _) if std::mem::take(&mut self.is_new_item) => {
                let level = u8::try_from(self.styles.len()).unwrap_or(u8::MAX);
                return self
                    .styles
                    .last()
                    .and_then(|style| labels.words(style, level))
                    .unwrap_or(1);
            }
            XmlNode::Start("h", tag)
                if self.styles.is_empty() && tag.get("is-list-header").is_none() =>
            {
                let level = tag.get("outline-level").and_then(|level| level.parse().ok());
                return labels.words(OUTLINE, level.unwrap_or(1)).unwrap_or(0);
            }
            _ => {}
        }
        0
    }
}

fn is_hidden(name: &str, tag: &Tag, styles: &TextStyles) -> bool {
    let is_hidden_now = || tag.get("is-hidden").is_some_and(|hidden| hidden == "true");
    match name {
        "section" => tag.get("display").is_some_and(|shown| shown == "none") || is_hidden_now(),
        "hidden-text" => is_hidden_now(),
        "p" | "h" | "span" | "page" => {
            tag.get("style-name").and_then(|name| styles.find(&name, |style| style.hides))
                == Some(true)
        }
        _ => false,
    }
}

fn visit(node: XmlNode, text: &mut Paragraphs) -> Result<Visit, Fault> {
    text.pictures.see(&node);
    match node {
        XmlNode::Start(name, tag) if is_aside(name, &tag) => return Ok(Visit::Skip),
        // A frame or a note is opened too, so that white space between its tags parts no word.
        XmlNode::Start("p" | "h" | "frame" | "note", _) => text.open(),
        XmlNode::End("p" | "h" | "frame" | "note") => text.close()?,
        XmlNode::Start("s", tag) => text.push(&spaces(&tag))?,
        XmlNode::Start("tab", _) => text.push("\t")?,
        XmlNode::Start("line-break", _) => text.end_line()?,
        XmlNode::Text(run) if text.depth() > 0 => text.push_collapsed(run)?,
        _ => {}
    }
    Ok(Visit::Next)
}

fn is_aside(name: &str, tag: &Tag) -> bool {
    match name {
        // A picture's title is not shown, and the field `text:title` is.
        "title" => tag.full_name() != "text:title",
        "frame" => tag.get("class").is_some_and(|class| MARGINS.contains(&&*class)),
        _ => ASIDE.contains(&name),
    }
}

/// What a `text:s` stands for.
pub fn spaces(tag: &Tag) -> String {
    " ".repeat(tag.get("c").and_then(|count| count.parse::<u16>().ok()).unwrap_or(1).into())
}

pub fn check_unlocked(package: &mut Package) -> Result<(), Fault> {
    const MANIFEST: &str = "META-INF/manifest.xml";
    let mut is_locked = false;
    if package.has(MANIFEST) {
        package.list(MANIFEST, |name, _| is_locked |= name == "encryption-data")?;
    }
    if is_locked { Err(locked()) } else { Ok(()) }
}
