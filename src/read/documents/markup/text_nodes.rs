//! XML of no known kind: its text nodes.
//!
//! Only its name says that an element is inline. Any other tag parts two words, and a line ends
//! where one element follows another with no text of their parent's around them.

use super::html::INLINE;
use crate::base::Fault;
use crate::read::documents::paragraphs::Paragraphs;
use crate::read::documents::xml::{Visit, XmlNode};

/// What DocBook, JATS and TEI have beside HTML's inline elements.
const EMPHASES: [&str; 6] = ["bold", "emph", "emphasis", "hi", "italic", "underline"];

#[derive(Default)]
pub struct TextNodes {
    depth: usize,
    /// The depth of the outermost open element that has text of its own.
    paragraph: Option<usize>,
    /// Whether an element has ended, and no text has come since.
    is_after_element: bool,
    /// Whether the root is that of TTML subtitles, whose `head` is not shown.
    is_subtitles: bool,
}

impl TextNodes {
    pub fn visit(&mut self, node: XmlNode, text: &mut Paragraphs) -> Result<Visit, Fault> {
        if let XmlNode::Start(name, _) | XmlNode::End(name) = node
            && !INLINE.contains(&name)
            && !EMPHASES.contains(&name)
        {
            text.part_words();
        }
        match node {
            XmlNode::Start("head", _) if self.is_subtitles => return Ok(Visit::Skip),
            XmlNode::Start(name, _) => {
                self.is_subtitles |= self.depth == 0 && name == "tt";
                if self.is_after_element && self.paragraph.is_none() {
                    text.end_line()?;
                }
                self.depth += 1;
            }
            XmlNode::End(_) => {
                self.paragraph.take_if(|depth| *depth == self.depth);
                self.depth -= 1;
                self.is_after_element = true;
            }
            XmlNode::Text(run) => {
                if !run.trim_ascii().is_empty() {
                    self.paragraph.get_or_insert(self.depth);
                    self.is_after_element = false;
                }
                text.push_collapsed(run)?;
            }
        }
        Ok(Visit::Next)
    }
}
