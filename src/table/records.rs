//! Gives each stretch of a batch to the reader of its syntax.

use std::ops::Range;

use regex::bytes::Regex;

use super::collector::{Collector, Record, Stretch};
use super::csv::index::IndexBuffers;
use super::csv::separated;
use super::head::advice;
use super::head::advice::with_advice;
use super::json::objects::ObjectReader;
use super::logs::access_log::LogLine;
use super::logs::logfmt;
use super::named_values::NamedValues;
use super::spec::Syntax;
use crate::tuple::Span;

pub fn read<'a>(
    found: &mut Collector,
    stretches: impl Iterator<Item = Stretch<'a>>,
    buffers: &mut IndexBuffers,
    named: &mut NamedValues,
) {
    let text = found.values.text;
    match &found.layout.syntax {
        &Syntax::Separated(separator) => stretches.for_each(|stretch| {
            let index = buffers.index(text, stretch.range.clone(), separator);
            separated::read(found, &stretch, &index, separator);
        }),
        Syntax::JsonLines => {
            let mut objects = ObjectReader::new(named);
            stretches.for_each(|stretch| objects.lines(found, &stretch));
        }
        Syntax::JsonItems => {
            let mut objects = ObjectReader::new(named);
            stretches.for_each(|stretch| objects.items(found, &stretch));
        }
        Syntax::Logfmt => stretches.for_each(|stretch| {
            found.each_line(&stretch, |found, line, place| {
                named.begin(place);
                let read = logfmt::pairs(text, line.clone(), |key, value| named.put(key, value));
                named.finish(read.map_err(|problem| with_advice(problem, &text[line])), found)
            });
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
    let parts = match LogLine::cut(text, line.clone()) {
        Ok(parts) => parts,
        Err(missing) => {
            let problem = format!("it is not a line of an access log: expected {missing}");
            let advice = advice::on_comment(&text[line]);
            let advice = advice.as_deref().unwrap_or("--regex for another format");
            return Record::Bad(format!("{problem} (give {advice})"));
        }
    };
    for &column in &found.layout.columns {
        let cell = parts.value(column, &mut found.values);
        found.cells.push(cell);
    }
    Record::Row
}
