//! Word documents: the body with its tables and text boxes, then the footnotes and the endnotes.

use super::format::FileFormat;
use super::package::Package;
use super::paragraphs::Paragraphs;
use super::symbols::symbol;
use super::word_styles::{WordStyles, is_on, number};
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
        let mut styles = WordStyles::default();
        for link in links.values() {
            match &*link.kind {
                "styles" if package.has(&link.part) => {
                    styles.read_styles(&mut package, &link.part)?
                }
                "numbering" if package.has(&link.part) => {
                    styles.read_lists(&mut package, &link.part)?
                }
                _ => {}
            }
        }
        Paragraphs::send(out, |text| {
            [&body].into_iter().chain(notes.map(|link| &link.part)).try_for_each(|part| {
                let mut story = Story::new(&styles);
                package.walk(part, |node| story.visit(node, text))
            })
        })
    }
}

/// The state of reading paragraphs and runs, which slides have in much the same form.
pub struct Story<'a> {
    styles: &'a WordStyles,
    /// For each open paragraph and run, whether its text is hidden.
    hidden: Vec<bool>,
    in_text: bool,
    in_properties: bool,
    /// The list that those properties make their paragraph an item of, and its level there.
    list: Option<u32>,
    level: Option<u8>,
    /// Whether the end of the outermost paragraph is a tracked deletion, or ends a drop cap.
    runs_on: bool,
    /// How many fields are open, and which of them is the first that is still in its code.
    fields: usize,
    code_from: Option<usize>,
    /// For each open choice between forms of one content, the runs that came before it.
    choices: Vec<u64>,
}

impl<'a> Story<'a> {
    pub fn new(styles: &'a WordStyles) -> Self {
        Self {
            styles,
            hidden: Vec::new(),
            in_text: false,
            in_properties: false,
            list: None,
            level: None,
            runs_on: false,
            fields: 0,
            code_from: None,
            choices: Vec::new(),
        }
    }

    pub fn visit(&mut self, node: XmlNode, text: &mut Paragraphs) -> Result<Visit, Fault> {
        text.pictures.see(&node);
        if let XmlNode::End("p" | "r") = node {
            self.hidden.pop();
        }
        match node {
            XmlNode::Start(name, tag) if self.in_properties => {
                let is_drop_cap = tag.get("dropCap").is_some_and(|kind| kind != "none");
                let runs_on = is_drop_cap || matches!(name, "del" | "moveFrom");
                self.runs_on |= runs_on && text.depth() == 1;
                match name {
                    "pStyle" => self.apply_style(&tag),
                    "numId" => self.list = number(&tag, "val"),
                    "ilvl" => self.level = number(&tag, "val"),
                    _ => {}
                }
                return Ok(if matches!(name, "rPr" | "numPr") { Visit::Next } else { Visit::Skip });
            }
            XmlNode::Start(name, tag) => return self.start(name, &tag, text),
            XmlNode::Text(run) if self.in_text && run.contains(['\n', '\r']) => {
                text.push_collapsed(run)?
            }
            XmlNode::Text(run) if self.in_text => text.push(run)?,
            XmlNode::End("t") => self.in_text = false,
            XmlNode::End("pPr") => self.end_properties(text),
            XmlNode::End("p") if text.depth() == 1 && self.runs_on => {
                self.runs_on = false;
                text.run_on();
            }
            XmlNode::End("p") => text.close()?,
            XmlNode::End("tc" | "footnote" | "endnote" | "body") => text.end_line()?,
            // The parts of an equation.
            XmlNode::End("num") => text.push("/")?,
            XmlNode::End("den" | "e" | "sub" | "sup" | "deg" | "fName" | "lim") => {
                text.part_words()
            }
            XmlNode::End("AlternateContent") => drop(self.choices.pop()),
            XmlNode::Text(_) | XmlNode::End(_) => {}
        }
        Ok(Visit::Next)
    }

    fn start(&mut self, name: &str, tag: &Tag, text: &mut Paragraphs) -> Result<Visit, Fault> {
        match name {
            "p" => {
                self.hidden.push(false);
                text.open();
            }
            "r" => self.hidden.push(self.is_hidden()),
            "rPr" => {}
            "rStyle" => self.apply_style(tag),
            "vanish" => self.hide(is_on(tag)),
            "fldChar" => self.field(tag.get("fldCharType").as_deref()),
            // A text box is hidden with the run that it is anchored in.
            "t" | "tab" | "ptab" | "br" | "cr" | "noBreakHyphen" | "sym" | "txbxContent"
                if self.is_hidden() =>
            {
                return Ok(Visit::Skip);
            }
            "sym" if self.code_from.is_none() => text.push(&symbol_of(tag))?,
            "f" => text.part_words(),
            "t" => self.in_text = self.code_from.is_none(),
            "pPr" => self.in_properties = true,
            "tab" | "ptab" => text.push("\t")?,
            "br" | "cr" => text.end_line()?,
            "noBreakHyphen" => text.push("\u{2011}")?,
            "AlternateContent" => self.choices.push(text.runs),
            "Choice" | "Fallback" if self.choices.last() != Some(&text.runs) => {
                return Ok(Visit::Skip);
            }
            // `rt` is the reading that is printed above a word.
            "del" | "moveFrom" | "rt" | "rPrChange" | "ctrlPr" | "lstStyle" => {
                return Ok(Visit::Skip);
            }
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

    fn is_hidden(&self) -> bool {
        self.hidden.last() == Some(&true)
    }

    fn hide(&mut self, hides: bool) {
        if let Some(hidden) = self.hidden.last_mut() {
            *hidden = hides;
        }
    }

    fn apply_style(&mut self, tag: &Tag) {
        let (styles, name) = (&self.styles.styles, tag.get("val").unwrap_or_default());
        if let Some(hides) = styles.find(&name, |style| style.hides) {
            self.hide(hides);
        }
        if self.in_properties {
            self.list = self.list.or_else(|| styles.find(&name, |style| style.list));
            self.level = self.level.or_else(|| styles.find(&name, |style| style.level));
        }
    }

    fn end_properties(&mut self, text: &mut Paragraphs) {
        self.in_properties = false;
        let level = self.level.take().unwrap_or(0);
        if let Some(list) = self.list.take().filter(|_| !self.is_hidden() && !self.runs_on) {
            text.label(self.styles.label_words(list, level));
        }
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

/// The character of a `sym`. In any font but Symbol it is a small picture, and stays as it is.
fn symbol_of(tag: &Tag) -> String {
    let code = tag.get("char").and_then(|code| u8::from_str_radix(code.get(2..)?, 16).ok());
    let is_symbol = tag.get("font").is_some_and(|font| font == "Symbol");
    let shown = |code| {
        if is_symbol { Some(symbol(code)) } else { char::from_u32(0xF000 | u32::from(code)) }
    };
    code.and_then(shown).map(String::from).unwrap_or_default()
}
