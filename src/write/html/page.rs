//! The page around the sections, and the limit on how many there are.

use super::markup::{escaped, note};
use super::section::{self, MOST_ROWS, Section};
use crate::base::plural;
use crate::tuple::{Fields, Rows};
use crate::write::Style;

const MOST_SECTIONS: usize = 50;

/// Gathers rows, and renders them once all have come. Each file has a section of its own.
pub struct Page {
    style: Style,
    sections: Vec<Section>,
    /// The sections that there was no room for, and the rows in them.
    left_out: (u64, u64),
}

impl Page {
    pub fn new(style: Style) -> Self {
        Self { style, sections: Vec::new(), left_out: (0, 0) }
    }

    /// Adds rows of the unit called `name`.
    pub fn push(&mut self, name: &[u8], rows: &Rows) {
        let file = self.style.adds_file(&rows.fields).then(|| name.to_vec());
        self.add(Section::new(file, rows));
    }

    /// Adds all that a page of later units has.
    pub fn append(&mut self, later: Self) {
        later.sections.into_iter().for_each(|section| self.add(section));
        self.left_out = (self.left_out.0 + later.left_out.0, self.left_out.1 + later.left_out.1);
    }

    fn add(&mut self, section: Section) {
        let is_full = self.sections.len() == MOST_SECTIONS;
        match self.sections.last_mut() {
            Some(last) if last.is_continued_by(&section) => last.append(section),
            _ if is_full => self.left_out = (self.left_out.0 + 1, self.left_out.1 + section.total),
            _ => self.sections.push(section),
        }
    }

    /// The whole page. `fields` name it where there were no rows.
    pub fn render(&self, fields: Option<&Fields>) -> String {
        let fields = self.sections.first().map(|section| &section.fields).or(fields);
        let title = escaped(fields.map_or("Report".to_owned(), section::describe).as_bytes());
        let mut html = format!(
            "<!DOCTYPE html>\n<html>\n<head>\n<meta charset=\"utf-8\">\n\
             <meta name=\"viewport\" content=\"width=device-width,initial-scale=1\">\n\
             <meta http-equiv=\"Content-Security-Policy\" \
             content=\"default-src 'none'; style-src 'unsafe-inline'\">\n\
             <title>{title}</title>\n<style>\n{}</style>\n</head>\n<body>\n<h1>{title}</h1>\n",
            include_str!("style.css")
        );
        for section in &self.sections {
            html += &section.render(MOST_ROWS / self.sections.len(), self.style.header);
        }
        if self.sections.is_empty() {
            html += &note("No rows.");
        }
        if let (sections @ 1.., rows) = self.left_out {
            let noun = if self.style.per_file { "more file" } else { "more table" };
            html += &note(&format!(
                "Left out: {}, with {}.",
                plural(sections, noun),
                plural(rows, "row")
            ));
        }
        html + "</body>\n</html>\n"
    }
}
