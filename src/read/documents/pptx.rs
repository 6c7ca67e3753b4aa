//! PowerPoint presentations: the text on each slide, in the order shown.

use super::docx::Story;
use super::failures::damaged;
use super::format::FileFormat;
use super::package::Package;
use super::paragraphs::Paragraphs;
use super::xml::{Visit, XmlNode};
use crate::base::Fault;
use crate::read::extraction::Extraction;

pub struct Pptx;

/// The placeholders for a slide's header, footer, date and number.
const MARGINS: [&str; 4] = ["hdr", "ftr", "dt", "sldNum"];

impl FileFormat<Package> for Pptx {
    fn recognises(&self, package: &Package) -> bool {
        package.is_office(["presentationml", "ms-powerpoint"])
    }

    fn read(&self, mut package: Package, out: &mut Extraction) -> Result<(), Fault> {
        let presentation = package.main_part();
        let (links, mut slides) = (package.relationships(&presentation)?, Vec::new());
        package.list(&presentation, |name, tag| {
            if let ("sldId", Some(id)) = (name, tag.relationship()) {
                slides.push(links.get(&*id));
            }
        })?;
        Paragraphs::send(out, |text| {
            slides.into_iter().try_for_each(|slide| {
                let slide = slide.ok_or_else(|| damaged("a slide is missing"))?;
                read_slide(&mut package, &slide.part, text)
            })
        })
    }
}

fn read_slide(package: &mut Package, part: &str, text: &mut Paragraphs) -> Result<(), Fault> {
    let (mut story, mut in_margin) = (Story::default(), false);
    package.walk(part, |node| {
        match &node {
            XmlNode::Start("ph", tag) => {
                in_margin = tag.get("type").is_some_and(|kind| MARGINS.contains(&&*kind));
            }
            XmlNode::Start("txBody", _) if in_margin => return Ok(Visit::Skip),
            XmlNode::End("sp") => in_margin = false,
            _ => {}
        }
        story.visit(node, text)
    })
}
