//! Gives each stretch of a batch to the reader of its syntax.

use std::ops::Range;

use regex::bytes::Regex;

use super::advice::{self, with_advice};
use super::collector::{Collector, Record, Stretch};
use super::filler::RowFiller;
use super::index::IndexBuffers;
use super::spec::Syntax;
use super::{access_log, json, logfmt, separated};
use crate::tuple::Span;

pub fn read<'a>(
    found: &mut Collector,
    stretches: impl Iterator<Item = Stretch<'a>>,
    buffers: &mut IndexBuffers,
    filler: &mut RowFiller,
) {
    let (text, mut path) = (found.values.text, Vec::new());
    let mut object = |found: &mut Collector, record: Range<usize>, place| {
        filler.begin(place);
        let put = |key: &[u8], value| filler.put(key, value);
        let read = match found.layout.syntax {
            Syntax::Logfmt => logfmt::pairs(text, record.clone(), put),
            _ => json::flatten(text, record.clone(), &mut path, put),
        };
        filler.finish(read.map_err(|problem| with_advice(problem, &text[record])), found)
    };
    match &found.layout.syntax {
        &Syntax::Separated(separator) => stretches.for_each(|stretch| {
            let index = buffers.index(text, stretch.range.clone(), separator);
            separated::read(found, &stretch, &index, separator);
        }),
        Syntax::JsonLines | Syntax::Logfmt => {
            stretches.for_each(|stretch| found.each_line(&stretch, &mut object));
        }
        Syntax::JsonItems => stretches.for_each(|stretch| {
            let (mut rest, mut counted, mut lines) =
                (stretch.range.clone(), stretch.range.start, 0);
            while let Some(item) = json::next_item(text, rest.clone()) {
                lines += memchr::memchr_iter(b'\n', &text[counted..item.start]).count() as u64;
                (rest.start, counted) = (item.end, item.start);
                let record = object(found, item.clone(), stretch.place_after(lines));
                found.end(record, item, &stretch, lines);
            }
        }),
        Syntax::AccessLog => stretches.for_each(|stretch| {
            found.each_line(&stretch, |found, line, _| log_line(found, line));
        }),
        Syntax::Pattern(regex) => read_matches(found, stretches, regex),
    }
}

fn read_matches<'a>(
    found: &mut Collector,
    stretches: impl Iterator<Item = Stretch<'a>>,
    regex: &Regex,
) {
    let named = regex.capture_names().enumerate().filter_map(|(group, name)| name.map(|_| group));
    let (groups, mut places) = (Vec::from_iter(named), regex.capture_locations());
    for stretch in stretches {
        found.each_line(&stretch, |found, line, _| {
            let text = &found.values.text[line.clone()];
            if regex.captures_read(&mut places, text).is_none() {
                let problem = "it does not match the regular expression".to_owned();
                return Record::Bad(with_advice(problem, text));
            }
            let matches = found.layout.columns.iter().map(|&column| places.get(groups[column]));
            let span = |(start, end)| Span::new(line.start + start, line.start + end);
            found.cells.extend(matches.map(|place| place.map_or(Span::default(), span)));
            Record::Row
        });
    }
}

#[inline]
fn log_line(found: &mut Collector, line: Range<usize>) -> Record {
    let text = found.values.text;
    let (cells, time) = match access_log::cut(text, line.clone()) {
        Ok(entry) => entry,
        Err(missing) => {
            let problem = format!("it is not a line of an access log: expected {missing}");
            let advice = advice::on_comment(&text[line]);
            let advice = advice.as_deref().unwrap_or("--regex for another format");
            return Record::Bad(format!("{problem} (give {advice})"));
        }
    };
    for &column in &found.layout.columns {
        let cell = cells[column].clone();
        found.cells.push(match time {
            Some(time) if column == access_log::TIME => {
                found.values.add(|out| out.extend_from_slice(&time))
            }
            _ if text[cell.clone()] == *b"-" => Span::default(),
            _ => Span::new(cell.start, cell.end),
        });
    }
    Record::Row
}
