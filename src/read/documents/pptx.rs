//! PowerPoint presentations: the text on each slide that is shown, in their order.

use super::docx::Story;
use super::failures::damaged;
use super::format::FileFormat;
use super::package::Package;
use super::paragraphs::Paragraphs;
use super::word_styles::WordStyles;
use super::xml::{Visit, XmlNode};
use crate::base::Fault;
use crate::read::extraction::Extraction;

pub struct Pptx;

/// The placeholders for a slide's header, footer, date and number.
const MARGINS: [&str; 4] = ["hdr", "ftr", "dt", "sldNum"];
const SHAPES: [&str; 6] = ["sp", "grpSp", "graphicFrame", "pic", "cxnSp", "contentPart"];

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
    let (styles, mut in_margin) = (WordStyles::default(), false);
    let mut story = Story::new(&styles);
    // For each open shape or group of shapes, whether it is hidden.
    let mut hidden = Vec::new();
    package.walk(part, |node| {
        match &node {
            XmlNode::Start("sld", tag)
                if matches!(tag.get("show").as_deref(), Some("0" | "false")) =>
            {
                return Ok(Visit::Skip);
            }
            XmlNode::Start(name, _) if SHAPES.contains(name) => hidden.push(false),
            XmlNode::Start("cNvPr", tag) => {
                if let Some(shape) = hidden.last_mut() {
                    *shape = matches!(tag.get("hidden").as_deref(), Some("1" | "true"));
                }
            }
            XmlNode::Start("ph", tag) => {
                in_margin = tag.get("type").is_some_and(|kind| MARGINS.contains(&&*kind));
            }
            XmlNode::Start("txBody", _) if in_margin || hidden.contains(&true) => {
                return Ok(Visit::Skip);
            }
            XmlNode::End(name) if SHAPES.contains(name) => {
                in_margin = false;
                hidden.pop();
            }
            _ => {}
        }
        story.visit(node, text)
    })
}
