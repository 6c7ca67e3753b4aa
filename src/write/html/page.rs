//! The page around the sections, and the limit on how many there are.

use super::context::PageContext;
use super::figure::{counted, rounded};
use super::markup::{escaped, note};
use super::section::{self, MOST_ROWS, PageSection};
use super::sum::PageSum;
use crate::tuple::{Fields, Rows};
use crate::write::Style;

const MOST_SECTIONS: usize = 50;

/// Gathers rows, and renders them once all have come. Each file has a section of its own.
pub struct Page {
    style: Style,
    /// Those past the limit hold only their counts and sums.
    sections: Vec<PageSection>,
    /// Whether the sum of its rows would stand for anything.
    pub has_total: bool,
}

impl Page {
    pub fn new(style: Style) -> Self {
        Self { style, sections: Vec::new(), has_total: true }
    }

    /// Adds rows of the unit called `name`.
    pub fn push(&mut self, name: &[u8], rows: &Rows) {
        let file = self.style.adds_file(&rows.fields).then_some(name);
        if !self.sections.last().is_some_and(|last| last.is_for(file, &rows.fields)) {
            self.sections.push(PageSection::new(file.map(Vec::from), &rows.fields));
        }
        let is_shown = self.sections.len() <= MOST_SECTIONS;
        self.sections.last_mut().into_iter().for_each(|last| last.push(rows, is_shown));
    }

    /// The whole page. `fields` name it where there were no rows.
    pub fn render(mut self, fields: Option<&Fields>, about: &PageContext) -> String {
        if about.results.overlaps || about.results.lacks_closed || !self.has_total {
            self.sections.iter_mut().for_each(|section| section.sums.fill_with(|| None));
        }
        let fields = self.sections.first().map(|section| &section.fields).or(fields);
        let title = about.title.clone().or_else(|| fields.map(section::describe));
        let title = escaped(title.as_deref().unwrap_or("Report").as_bytes());
        let mut html = format!(
            "<!DOCTYPE html>\n<html>\n<head>\n<meta charset=\"utf-8\">\n\
             <meta name=\"viewport\" content=\"width=device-width,initial-scale=1\">\n\
             <meta http-equiv=\"Content-Security-Policy\" \
             content=\"default-src 'none'; style-src 'unsafe-inline'\">\n\
             <title>{title}</title>\n<style>\n{}</style>\n</head>\n<body>\n<h1>{title}</h1>\n",
            include_str!("style.css")
        );
        html += &about.facts(&self.totals());
        html += &about.failures();
        html += &about.notes();
        let (shown, left_out) = self.sections.split_at(self.sections.len().min(MOST_SECTIONS));
        for section in shown {
            html += &section.render(MOST_ROWS / shown.len(), self.style.header, about);
        }
        if shown.is_empty() {
            html += &note("No rows.");
        }
        if !left_out.is_empty() {
            let noun = if self.style.per_file { "more file" } else { "more table" };
            let rows = counted(left_out.iter().map(|section| section.count).sum(), "row");
            html +=
                &note(&format!("Left out: {}, with {rows}.", counted(left_out.len() as u64, noun)));
        }
        html + "</body>\n</html>\n"
    }

    /// The name and the sum of each column that adds up in every section, as markup.
    fn totals(&self) -> Vec<(String, String)> {
        let fields = self.sections.first().into_iter().flat_map(|first| first.fields.iter());
        let totals = fields.filter_map(|field| {
            let total = self.sections.iter().try_fold(PageSum::default(), |total, section| {
                let column = section.fields.find(&field.name).ok()?;
                total.plus(section.sums[column].as_ref()?)
            })?;
            Some((escaped(field.name.as_bytes()), rounded(&total.value, false)))
        });
        totals.collect()
    }
}
