//! Rows from JSON objects.

use std::ops::Range;

use super::Template;
use crate::table::collector::{Collector, Record, Stretch};
use crate::table::head::advice::with_advice;
use crate::table::json;
use crate::table::named_values::NamedValues;

/// Reads the objects of one batch.
pub struct ObjectReader<'a, 'b> {
    named: &'a mut NamedValues<'b>,
    path: Vec<u8>,
    /// Where each value stood in the object that was walked last.
    places: Vec<Range<usize>>,
    template: Template,
    /// Which of the template's values each field is.
    sources: Vec<Option<usize>>,
}

impl<'a, 'b> ObjectReader<'a, 'b> {
    pub fn new(named: &'a mut NamedValues<'b>) -> Self {
        let (path, places, template, sources) = Default::default();
        Self { named, path, places, template, sources }
    }

    /// An object on each line, or in each message.
    pub fn lines(&mut self, found: &mut Collector, stretch: &Stretch) {
        let (text, Range { mut start, end }) = (found.values.text, stretch.range.clone());
        let (is_message, mut lines) = (stretch.carried.is_some(), 0);
        while start < end {
            let fitting = self.template.read(text, start..end);
            let (record, line_end) = match fitting.filter(|&at| !is_message || at == end) {
                Some(line_end) => {
                    for source in &self.sources {
                        found.add_value(source.map(|index| self.template.values[index]));
                    }
                    (Record::Row, line_end)
                }
                None => {
                    let length = memchr::memchr(b'\n', &text[start..end]).filter(|_| !is_message);
                    let line = start..length.map_or(end, |length| start + length);
                    (self.model(found, line.clone(), stretch.place_after(lines)), line.end)
                }
            };
            found.end(record, start..line_end, stretch, lines);
            (start, lines) = (line_end + 1, lines + 1);
        }
    }

    /// Objects in a list, or with any white space in them and between them.
    pub fn items(&mut self, found: &mut Collector, stretch: &Stretch) {
        let (text, mut rest) = (found.values.text, stretch.range.clone());
        let (mut counted, mut lines) = (rest.start, 0);
        while let Some(item) = json::next_item(text, rest.clone()) {
            lines += memchr::memchr_iter(b'\n', &text[counted..item.start]).count() as u64;
            (rest.start, counted) = (item.end, item.start);
            let record = self.walk(found, item.clone(), stretch.place_after(lines));
            found.end(record, item, stretch, lines);
        }
    }

    /// Reads a line in full, and makes it the model for those after it.
    fn model(&mut self, found: &mut Collector, line: Range<usize>, place: u64) -> Record {
        if found.values.text[line.clone()].trim_ascii().is_empty() {
            return Record::Nothing;
        }
        let record = self.walk(found, line.clone(), place);
        if matches!(record, Record::Row) && !self.named.may_note_more {
            self.template.learn(found.values.text, line, &self.places);
            self.sources.clear();
            self.sources
                .extend(found.layout.columns.iter().map(|&column| self.named.source(column)));
        }
        record
    }

    fn walk(&mut self, found: &mut Collector, object: Range<usize>, place: u64) -> Record {
        let text = found.values.text;
        self.places.clear();
        self.named.begin(place);
        let read = json::flatten(text, object.clone(), &mut self.path, |key, value, place| {
            self.named.put(key, value);
            self.places.push(place);
        });
        self.named.finish(read.map_err(|problem| with_advice(problem, &text[object])), found)
    }
}
