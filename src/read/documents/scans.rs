//! Office files that are only pictures of pages. Their words cannot be counted.

use super::xml::{Tag, XmlNode};
use crate::base::{Cause, Fault};
use crate::read::extraction::Extraction;

/// A fax's header or a court's stamp has fewer bytes than this.
pub const LEAST_TEXT: usize = 100;
/// In square inches. A photograph across the text has less, and an upright page on a slide more.
const SMALLEST_PAGE: f64 = 35.0;
/// How many of each unit make an inch. Microsoft's own has no name.
const UNITS: [(&str, f64); 5] =
    [("in", 1.0), ("cm", 2.54), ("mm", 25.4), ("pt", 72.0), ("", 914_400.0)];

/// A document's pictures that are as large as a page, against its text.
#[derive(Default)]
pub struct PictureSurvey {
    /// The bytes of text so far.
    pub text: usize,
    pictures: usize,
    /// Those two as they were when the last slide ended.
    before_slide: (usize, usize),
    /// Of the shape that was measured last.
    area: Option<f64>,
}

impl PictureSurvey {
    pub fn see(&mut self, node: &XmlNode) {
        match node {
            XmlNode::Start("pic", _) => self.area = None,
            XmlNode::Start("ext", tag) => self.area = area(tag, ["cx", "cy"]).or(self.area),
            XmlNode::Start("frame", tag) => self.area = area(tag, ["width", "height"]),
            XmlNode::Start("shape", tag) => self.area = area_in_style(tag),
            XmlNode::End("pic") | XmlNode::Start("image" | "imagedata", _) => {
                self.pictures += usize::from(self.area.take() >= Some(SMALLEST_PAGE));
            }
            XmlNode::End("sld" | "page") => {
                // Beside any text, a slide's picture is its illustration.
                if self.text > self.before_slide.0 {
                    self.pictures = self.before_slide.1;
                }
                self.before_slide = (self.text, self.pictures);
            }
            _ => {}
        }
    }

    /// Fails a document that has next to no text for each such picture.
    pub fn judge(&self, out: &mut Extraction) -> Result<(), Fault> {
        const PROBLEM: &str = "it is pictures of pages with next to no text, so it may be a scan";
        if self.text >= self.pictures * LEAST_TEXT {
            return Ok(());
        }
        if out.rules.skips_scans {
            return out.note(format!("{PROBLEM}; any words there are not counted"));
        }
        Err(Cause::bad(format!(
            "{PROBLEM}; name a program that recognises text with --convert, or read only the rest \
             with --scans skip"
        ))
        .into())
    }
}

fn area(tag: &Tag, sides: [&str; 2]) -> Option<f64> {
    sides.into_iter().map(|side| inches(&tag.get(side)?)).product()
}

/// As in Word's older drawings: `width:450pt;height:9in`.
fn area_in_style(tag: &Tag) -> Option<f64> {
    let style = tag.get("style")?;
    let side = |name| inches(style.split(';').find_map(|rule| rule.trim().strip_prefix(name))?);
    Some(side("width:")? * side("height:")?)
}

fn inches(length: &str) -> Option<f64> {
    UNITS.iter().find_map(|(unit, per_inch)| {
        Some(length.strip_suffix(unit)?.trim().parse::<f64>().ok()? / per_inch)
    })
}
