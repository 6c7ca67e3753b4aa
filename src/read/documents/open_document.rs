//! OpenDocument texts and presentations: odt and odp.

use super::failures::locked;
use super::format::FileFormat;
use super::package::Package;
use super::paragraphs::Paragraphs;
use super::styles::HidingStyles;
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
        let mut styles = HidingStyles::default();
        if package.has(STYLES) {
            // Its automatic styles are for headers and footers, and reuse the names of the body's.
            let mut is_automatic = false;
            package.list(STYLES, |name, tag| {
                is_automatic |= name == "automatic-styles";
                if !is_automatic {
                    note_style(name, &tag, &mut styles);
                }
            })?;
        }
        let mut in_body = false;
        Paragraphs::send(out, |text| {
            package.walk(CONTENT, |node| {
                match &node {
                    XmlNode::Start("body", _) => in_body = true,
                    XmlNode::Start(name, tag) if !in_body => {
                        note_style(name, tag, &mut styles);
                    }
                    XmlNode::Start(name, tag) if is_hidden(name, tag, &styles) => {
                        return Ok(Visit::Skip);
                    }
                    _ => {}
                }
                visit(node, text)
            })
        })
    }
}

fn note_style(name: &str, tag: &Tag, styles: &mut HidingStyles) {
    match name {
        "default-style" | "list-style" | "outline-style" => styles.begin(None),
        "style" => {
            styles.begin(tag.get("name").as_deref());
            styles.set_parent(tag.get("parent-style-name").as_deref());
        }
        "text-properties" | "drawing-page-properties" => {
            if let Some(shown) = tag.get("display").or_else(|| tag.get("visibility")) {
                styles.set_hides(matches!(&*shown, "none" | "hidden"));
            }
        }
        _ => {}
    }
}

fn is_hidden(name: &str, tag: &Tag, styles: &HidingStyles) -> bool {
    let is_hidden_now = || tag.get("is-hidden").is_some_and(|hidden| hidden == "true");
    match name {
        "section" => tag.get("display").is_some_and(|shown| shown == "none") || is_hidden_now(),
        "hidden-text" => is_hidden_now(),
        "p" | "h" | "span" | "page" => {
            tag.get("style-name").and_then(|style| styles.hides(&style)) == Some(true)
        }
        _ => false,
    }
}

fn visit(node: XmlNode, text: &mut Paragraphs) -> Result<Visit, Fault> {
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
