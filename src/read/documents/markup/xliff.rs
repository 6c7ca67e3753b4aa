//! XLIFF 1.2 and 2: the source text of each segment, without its inline codes.

use crate::base::Fault;
use crate::read::documents::paragraphs::Paragraphs;
use crate::read::documents::xml::{Visit, XmlNode};

/// Elements whose `source` is not to be translated: suggestions, white space, pictures, and what
/// the file says of itself.
const ASIDE: [&str; 6] =
    ["alt-trans", "bin-unit", "header", "ignorable", "matches", "resourceData"];

/// Codes that stand alone, as for a line break or a variable.
const PLACEHOLDERS: [&str; 2] = ["ph", "x"];
/// Elements that hold the codes of the original format, and text only within a `sub`.
const CODES: [&str; 4] = ["bpt", "ept", "it", "ph"];

#[derive(Default)]
pub struct SourceSegments {
    /// For each open element from a `source` inwards, whether its text is prose.
    open: Vec<bool>,
}

impl SourceSegments {
    pub fn visit(&mut self, node: XmlNode, text: &mut Paragraphs) -> Result<Visit, Fault> {
        match node {
            XmlNode::Start(name, _) if ASIDE.contains(&name) => return Ok(Visit::Skip),
            XmlNode::Start(name, _) if name == "source" || !self.open.is_empty() => {
                if matches!(name, "source" | "sub") {
                    text.open();
                } else if PLACEHOLDERS.contains(&name) {
                    text.part_words();
                }
                self.open.push(!CODES.contains(&name));
            }
            XmlNode::End(name) => {
                if self.open.pop().is_some() && matches!(name, "source" | "sub") {
                    text.close()?;
                }
            }
            XmlNode::Text(run) if self.open.last() == Some(&true) => text.push_collapsed(run)?,
            XmlNode::Start(..) | XmlNode::Text(_) => {}
        }
        Ok(Visit::Next)
    }
}
