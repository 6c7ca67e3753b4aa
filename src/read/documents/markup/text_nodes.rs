//! XML of no known kind: its text nodes.
//!
//! Nothing says which elements are inline. So a tag never joins two words, and a line ends where
//! one element follows another with no text of their parent's around them.

use crate::base::Fault;
use crate::read::documents::paragraphs::Paragraphs;
use crate::read::documents::xml::{Visit, XmlNode};

#[derive(Default)]
pub struct TextNodes {
    depth: usize,
    /// The depth of the outermost open element that has text of its own.
    paragraph: Option<usize>,
    /// Whether an element has ended, and no text has come since.
    is_after_element: bool,
}

impl TextNodes {
    pub fn visit(&mut self, node: XmlNode, text: &mut Paragraphs) -> Result<Visit, Fault> {
        match node {
            XmlNode::Start(..) => {
                if self.is_after_element && self.paragraph.is_none() {
                    text.end_line()?;
                }
                self.depth += 1;
                text.part_words();
            }
            XmlNode::End(_) => {
                self.paragraph.take_if(|depth| *depth == self.depth);
                self.depth -= 1;
                self.is_after_element = true;
                text.part_words();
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
