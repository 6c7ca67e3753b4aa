//! XLIFF 1.2 and 2: the source text of each segment, without its inline codes.

use super::segment::{PLACEHOLDER, push_segment};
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

/// A longer source is given in parts, so that memory stays bounded.
const LONGEST_SEGMENT: usize = 1 << 20;

#[derive(Default)]
pub struct SourceSegments {
    /// For each open element from a `source` inwards, whether its text is prose.
    open: Vec<bool>,
    /// For each open element, whether it or the nearest that says so has `translate="no"`.
    locked: Vec<bool>,
    /// The text that has not been given yet. A tag that is escaped comes in several nodes.
    segment: String,
}

impl SourceSegments {
    pub fn visit(&mut self, node: XmlNode, text: &mut Paragraphs) -> Result<Visit, Fault> {
        let is_locked = self.locked.last() == Some(&true);
        match node {
            XmlNode::Start(name, _) if ASIDE.contains(&name) => return Ok(Visit::Skip),
            XmlNode::Start(name, tag) => {
                let is_protected = tag.get("mtype").is_some_and(|kind| kind == "protected");
                let locks = tag.get("translate").map_or(is_locked, |answer| answer == "no");
                self.locked.push(locks || is_protected);
                if name == "source" || !self.open.is_empty() {
                    if matches!(name, "source" | "sub") {
                        self.give(text)?;
                        text.open();
                    } else if PLACEHOLDERS.contains(&name) || locks || is_protected {
                        self.segment.push(PLACEHOLDER);
                    }
                    self.open.push(!CODES.contains(&name));
                }
            }
            XmlNode::End(name) => {
                self.locked.pop();
                if self.open.pop().is_some() && matches!(name, "source" | "sub") {
                    self.give(text)?;
                    text.close()?;
                }
            }
            XmlNode::Text(run) if self.open.last() == Some(&true) && !is_locked => {
                for character in run.chars() {
                    if !character.is_ascii_whitespace() {
                        self.segment.push(character);
                    } else if !self.segment.ends_with(' ') {
                        self.segment.push(' ');
                    }
                }
            }
            XmlNode::Text(_) => {}
        }
        if self.segment.len() > LONGEST_SEGMENT {
            self.give(text)?;
        }
        Ok(Visit::Next)
    }

    fn give(&mut self, text: &mut Paragraphs) -> Result<(), Fault> {
        push_segment(&std::mem::take(&mut self.segment), text)
    }
}
