//! Word documents: the body with its tables and text boxes, then the footnotes and the endnotes.

use super::format::FileFormat;
use super::package::Package;
use super::paragraphs::Paragraphs;
use super::xml::{Tag, Visit, XmlNode};
use crate::base::{Cause, Fault};
use crate::read::extraction::Extraction;

pub struct Docx;

impl FileFormat<Package> for Docx {
    fn recognises(&self, package: &Package) -> bool {
        package.is_office(["wordprocessingml", "ms-word"])
    }

    fn read(&self, mut package: Package, out: &mut Extraction) -> Result<(), Fault> {
        let body = package.main_part();
        let links = package.relationships(&body)?;
        let notes = ["footnotes", "endnotes"]
            .into_iter()
            .filter_map(|kind| links.values().find(|link| link.kind == kind));
        Paragraphs::send(out, |text| {
            [&body].into_iter().chain(notes.map(|link| &link.part)).try_for_each(|part| {
                let mut story = Story::default();
                package.walk(part, |node| story.visit(node, text))
            })
        })
    }
}

/// The state of reading paragraphs and runs, which slides have in much the same form.
#[derive(Default)]
pub struct Story {
    in_text: bool,
    in_properties: bool,
    /// Whether the end of the outermost paragraph is a tracked deletion.
    runs_on: bool,
    /// How many fields are open, and which of them is the first that is still in its code.
    fields: usize,
    code_from: Option<usize>,
    /// For each open choice between forms of one content, the runs that came before it.
    choices: Vec<u64>,
}

impl Story {
    pub fn visit(&mut self, node: XmlNode, text: &mut Paragraphs) -> Result<Visit, Fault> {
        match node {
            XmlNode::Start(name, _) if self.in_properties => {
                self.runs_on |= matches!(name, "del" | "moveFrom") && text.depth() == 1;
                return Ok(if name == "rPr" { Visit::Next } else { Visit::Skip });
            }
            XmlNode::Start(name, tag) => return self.start(name, &tag, text),
            XmlNode::Text(run) if self.in_text && run.contains(['\n', '\r']) => {
                text.push_collapsed(run)?
            }
            XmlNode::Text(run) if self.in_text => text.push(run)?,
            XmlNode::End("t") => self.in_text = false,
            XmlNode::End("pPr") => self.in_properties = false,
            XmlNode::End("p") if text.depth() == 1 && self.runs_on => {
                self.runs_on = false;
                text.run_on();
            }
            XmlNode::End("p") => text.close()?,
            XmlNode::End("tc" | "footnote" | "endnote" | "body") => text.end_line()?,
            XmlNode::End("AlternateContent") => drop(self.choices.pop()),
            XmlNode::Text(_) | XmlNode::End(_) => {}
        }
        Ok(Visit::Next)
    }

    fn start(&mut self, name: &str, tag: &Tag, text: &mut Paragraphs) -> Result<Visit, Fault> {
        match name {
            "p" => text.open(),
            "t" => self.in_text = self.code_from.is_none(),
            "pPr" => self.in_properties = true,
            "tab" | "ptab" => text.push("\t")?,
            "br" | "cr" => text.end_line()?,
            "noBreakHyphen" => text.push("\u{2011}")?,
            "fldChar" => self.field(tag.get("fldCharType").as_deref()),
            "AlternateContent" => self.choices.push(text.runs),
            "Choice" | "Fallback" if self.choices.last() != Some(&text.runs) => {
                return Ok(Visit::Skip);
            }
            // `rt` is the reading that is printed above a word.
            "del" | "moveFrom" | "rt" | "rPr" | "lstStyle" => return Ok(Visit::Skip),
            "footnote" | "endnote" if tag.get("type").is_some_and(|kind| kind != "normal") => {
                return Ok(Visit::Skip);
            }
            "altChunk" => {
                return Err(Cause::bad(
                    "part of its text is in another format, which Word has yet to merge; open it \
                     and save it again",
                )
                .into());
            }
            _ => {}
        }
        Ok(Visit::Next)
    }

    /// A field is its code and then its result. The result of a field within a code is code too.
    fn field(&mut self, mark: Option<&str>) {
        if mark == Some("begin") {
            self.fields += 1;
            self.code_from.get_or_insert(self.fields);
            return;
        }
        self.code_from.take_if(|first| *first == self.fields);
        if mark == Some("end") {
            self.fields = self.fields.saturating_sub(1);
        }
    }
}
