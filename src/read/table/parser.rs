//! The parallel half of reading a table: whole records in, rows out.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::{Arc, Mutex};

use super::cells::{self, Cells, Delimited, Record};
use super::layout::{Layout, Syntax, TableSpec, clean_name};
use super::{Layouts, json, types, values};
use crate::read::BadRows;
use crate::sys::lock;
use crate::sys::simd::{Edges, Finder};
use crate::topology::{Emit, Run, StageBuilder, Task};
use crate::tuple::{
    BadRow, Batch, Cause, Fault, Fields, Picker, Rows, RowsBuilder, Span, Unit, excerpt, plural,
};

#[derive(Clone)]
pub struct Parser {
    spec: Arc<TableSpec>,
    layouts: Layouts,
    bad_rows: Arc<BadRows>,
    run: Arc<Run>,
    stage: String,
    /// The column that holds the record, where records come as rows.
    line: usize,
    selection: Option<(Fields, Picker)>,
    /// The JSON keys that have been reported for not being fields.
    unknown_keys: Arc<Mutex<HashSet<String>>>,
}

/// Text to parse, and where its records come from.
struct RecordText {
    text: Vec<u8>,
    /// Stretches of the text, each with the place of its first record.
    stretches: Vec<(Range<usize>, u64)>,
    /// Whether each stretch is one message, rather than lines of a file.
    are_messages: bool,
    /// The other values of each message, which its records keep.
    carried: Vec<Span>,
}

/// One batch's rows as they are found.
struct RowCollector<'a> {
    layout: &'a Layout,
    text: &'a [u8],
    cells: Cells,
    /// Each row's place and text.
    origins: Vec<(u64, Span)>,
    bad: Vec<BadRow>,
    /// Where the record in hand begins in `cells`.
    row_start: usize,
    unknown_keys: Vec<(String, u64)>,
}

impl Parser {
    const MOST_UNKNOWN_KEYS: usize = 100;

    pub fn new(
        spec: Arc<TableSpec>,
        layouts: Layouts,
        bad_rows: Arc<BadRows>,
        builder: &StageBuilder,
        line: usize,
        selected: Option<Fields>,
    ) -> Self {
        let selection = selected.map(|fields| {
            let picker = Picker::new(fields.iter().map(|field| field.name.clone()).collect());
            (fields, picker)
        });
        let (run, stage) = (builder.run.clone(), builder.stage_name().to_owned());
        Self { spec, layouts, bad_rows, run, stage, line, selection, unknown_keys: Arc::default() }
    }

    fn parse(
        &self,
        unit: &Unit,
        layout: &Layout,
        source: RecordText,
        fields: &Fields,
    ) -> (Rows, Vec<BadRow>) {
        let (cells, origins, bad, unknown_keys) = Default::default();
        let mut found = RowCollector {
            layout,
            text: &source.text,
            cells,
            origins,
            bad,
            row_start: 0,
            unknown_keys,
        };
        found.cells.spans.reserve(source.text.len() / 4);
        found.read(&source, self.spec.fields.is_none());
        let RowCollector { mut cells, origins, mut bad, unknown_keys, .. } = found;
        for (key, place) in unknown_keys {
            let mut reported = lock(&self.unknown_keys);
            if reported.len() < Self::MOST_UNKNOWN_KEYS && reported.insert(key.clone()) {
                let (stage, place, key) =
                    (&self.stage, unit.locate(Some(place)), excerpt(key.as_bytes()));
                self.run.warn(format_args!(
                    "{stage}: {place}: the key {key} is not in the first record, and is left out; \
                     name all the fields with --from jsonl --fields"
                ));
            }
        }

        let places = origins.iter().map(|(place, _)| *place).collect();
        let mut rows = RowsBuilder { data: source.text, cells: cells.spans, places };
        rows.data.append(&mut cells.extra);
        let guarded = matches!(layout.syntax, Syntax::Delimited(_));
        let untidied = rows.data.len();
        let mut mistyped =
            values::tidy(&mut rows, fields, layout.fields.len(), &self.spec.notation, guarded);
        let is_in_place = layout.columns.is_none() && rows.data.len() == untidied;
        let spaced = matches!(layout.syntax, Syntax::Blanks) && is_in_place && !source.are_messages;
        mistyped.extend(types::mistyped(&rows, fields, spaced));
        mistyped.sort_by_key(|(row, _)| *row);
        mistyped.dedup_by_key(|(row, _)| *row);
        let rows = rows.finish(fields);
        let gone: Vec<usize> = mistyped.iter().map(|(row, _)| *row).collect();
        bad.extend(mistyped.into_iter().map(|(row, cause)| BadRow {
            place: rows.place(row),
            cause,
            text: origins[row].1.of(&rows.data).to_vec(),
        }));
        (rows.without(&gone), bad)
    }
}

impl Task for Parser {
    fn data(&mut self, unit: &Unit, batch: Batch, emit: &mut Emit) -> Result<(), Fault> {
        let Some(layout) = lock(&self.layouts).get(&unit.id()).cloned() else { return Ok(()) };
        let (source, fields) = match batch {
            Batch::Text(text) => {
                let stretches = vec![(0..text.bytes.len(), text.line)];
                (
                    RecordText {
                        text: text.bytes,
                        stretches,
                        are_messages: false,
                        carried: Vec::new(),
                    },
                    layout.fields.clone(),
                )
            }
            messages => {
                let messages = messages.into_rows()?;
                let others =
                    messages.fields.iter().enumerate().filter(|(column, _)| *column != self.line);
                let fields =
                    layout.fields.iter().chain(others.map(|(_, field)| field)).cloned().collect();
                let fields = Fields::declared(fields).map_err(|problem| {
                    Cause::bad(problem + "; choose the message's own with --fields")
                })?;
                (RecordText::of_messages(messages, self.line), fields)
            }
        };
        let (mut rows, bad) = self.parse(unit, &layout, source, &fields);
        self.bad_rows.judge(unit, rows.len(), bad)?;
        if let Some((selected, picker)) = &mut self.selection {
            let hint =
                |cause: Cause| Cause::bad(cause.message + "; --skip-lines N passes over a title");
            let columns = picker.columns(&rows.fields).map_err(hint)?;
            rows = rows.project(columns, selected.clone());
        }
        Ok(emit(Batch::Rows(rows))?)
    }

    fn seal(&mut self, unit: &Unit, _: &mut Emit) -> Result<(), Fault> {
        lock(&self.layouts).remove(&unit.id());
        self.bad_rows.seal(unit)
    }

    fn abort(&mut self, unit: &Unit) {
        lock(&self.layouts).remove(&unit.id());
        self.bad_rows.abort(unit);
    }
}

impl RecordText {
    fn of_messages(messages: Rows, line: usize) -> Self {
        let stretch = |(index, row): (usize, &[Span])| {
            let (Range { start, end }, text) = (row[line].range(), row[line].of(&messages.data));
            let line_ends =
                text.iter().rev().take_while(|byte| matches!(byte, b'\r' | b'\n')).count();
            (start..end - line_ends, messages.place(index).unwrap_or(1))
        };
        let stretches = messages.iter().enumerate().map(stretch).collect();
        let carried = messages
            .iter()
            .flat_map(|row| row[..line].iter().chain(&row[line + 1..]))
            .copied()
            .collect();
        Self { text: Arc::unwrap_or_clone(messages.data), stretches, are_messages: true, carried }
    }
}

impl RowCollector<'_> {
    fn read(&mut self, source: &RecordText, reports_unknown_keys: bool) {
        let text = self.text;
        let mut line_ends = Finder::new(|block| block.mask(|lanes| lanes.is(b'\n')));
        let mut line =
            |range: Range<usize>| range.start..line_ends.next(text, range.start, range.end);
        match &self.layout.syntax {
            Syntax::Delimited(delimiter) => {
                let mut reader = Delimited::new(text, *delimiter);
                self.each_record(source, |found, range, _| {
                    let record = reader.record(range.clone(), &mut found.cells);
                    let outcome = match record.problem {
                        Some(problem) => Err(problem.to_owned()),
                        None => found.fit_to_header(&text[range.start..record.end]),
                    };
                    (record, outcome)
                });
            }
            Syntax::Blanks => {
                let mut edges = Edges::default();
                self.each_record(source, |found, range, _| {
                    let line = line(range);
                    cells::at_blanks(text, line.clone(), &mut found.cells, &mut edges);
                    (Record::one_line(line.end), found.fit_to_header(&text[line]))
                });
            }
            Syntax::Json => self.each_record(source, |found, range, place| {
                let line = if source.are_messages { range } else { line(range) };
                (
                    Record::one_line(line.end),
                    found.object(&text[line], reports_unknown_keys.then_some(place)),
                )
            }),
            Syntax::Pattern(regex) => {
                let groups: Vec<usize> = regex
                    .capture_names()
                    .enumerate()
                    .filter_map(|(group, name)| name.map(|_| group))
                    .collect();
                let mut places = regex.capture_locations();
                self.each_record(source, |found, range, _| {
                    let line = if source.are_messages { range } else { line(range) };
                    let outcome = match regex.captures_read(&mut places, &text[line.clone()]) {
                        _ if text[line.clone()].trim_ascii().is_empty() => Ok(false),
                        None => Err("it does not match the regular expression".to_owned()),
                        Some(_) => {
                            let spans =
                                groups.iter().map(|&group| places.get(group).unwrap_or_default());
                            found.cells.spans.extend(spans.map(|(start, end)| {
                                Span::new(line.start + start, line.start + end)
                            }));
                            Ok(true)
                        }
                    };
                    (Record::one_line(line.end), outcome)
                });
            }
        }
    }

    /// `read` adds the cells of the record that a range begins with, and says whether it is a row.
    #[inline]
    fn each_record(
        &mut self,
        source: &RecordText,
        mut read: impl FnMut(&mut Self, Range<usize>, u64) -> (Record, Result<bool, String>),
    ) {
        let carried_each = source.carried.len() / source.stretches.len().max(1);
        for (index, (stretch, place)) in source.stretches.iter().enumerate() {
            let (mut at, mut place) = (stretch.start, *place);
            while at < stretch.end {
                self.row_start = self.cells.spans.len();
                let (record, outcome) = read(self, at..stretch.end, place);
                if outcome == Ok(true) {
                    self.cells
                        .spans
                        .extend(&source.carried[index * carried_each..][..carried_each]);
                    self.origins.push((place, Span::new(at, record.end)));
                } else {
                    self.cells.spans.truncate(self.row_start);
                    let text = &self.text[at..record.end];
                    self.bad.extend(outcome.err().map(|cause| BadRow {
                        place: Some(place),
                        cause,
                        text: text.to_vec(),
                    }));
                }
                at = record.end + 1;
                place += if source.are_messages { 0 } else { 1 + record.inner_lines };
            }
        }
    }

    /// Checks the cells just read against the header. Blank rows and repeated headers are no rows.
    #[inline(always)]
    fn fit_to_header(&mut self, record: &[u8]) -> Result<bool, String> {
        let Layout { names, columns, .. } = self.layout;
        let row = &self.cells.spans[self.row_start..];
        let is_usual = row.len() == names.len()
            && columns.is_none()
            && row
                .first()
                .is_some_and(|&cell| begin_apart(self.cells.value(self.text, cell), &names[0]));
        if is_usual { Ok(true) } else { self.fit_unusual(record) }
    }

    fn fit_unusual(&mut self, record: &[u8]) -> Result<bool, String> {
        let Layout { names, columns, .. } = self.layout;
        let row = &self.cells.spans[self.row_start..];
        let filled = row.iter().rposition(|cell| cell.len() > 0).map_or(0, |last| last + 1);
        if filled == 0 {
            // In a table of one column, quotes tell an empty value from a blank line.
            return Ok(names.len() == 1 && row.len() == 1 && record.contains(&b'"'));
        }
        if row.len() < names.len() || filled > names.len() {
            return self.misfit(row.len(), record);
        }
        if self.is_header(row) {
            return Ok(false);
        }
        self.cells.spans.truncate(self.row_start + names.len());
        if let Some(columns) = columns {
            let row = self.cells.spans.split_off(self.row_start);
            self.cells.spans.extend(columns.iter().map(|&column| row[column]));
        }
        Ok(true)
    }

    #[cold]
    fn misfit(&self, cells: usize, record: &[u8]) -> Result<bool, String> {
        let is_sep_line = record.len() <= 7 && record.to_ascii_lowercase().starts_with(b"sep=");
        if is_sep_line {
            return Ok(false);
        }
        let (has, expected) = (plural(cells as u64, "field"), self.layout.names.len());
        Err(if self.layout.has_header {
            format!(
                "it has {has} and the header has {expected} (--skip-lines N passes over a title)"
            )
        } else {
            format!("it has {has}, not {expected}")
        })
    }

    /// In a table of one column, a value that equals the column's name may well be data, and is
    /// kept.
    #[inline]
    fn is_header(&self, row: &[Span]) -> bool {
        let names = &self.layout.names;
        let value = |cell: &Span| self.cells.value(self.text, *cell);
        let may_be = |(cell, name): (&Span, &String)| {
            !begin_apart(value(cell), name) && (cell.len() > 0 || name.starts_with("column"))
        };
        let is = |(cell, name): (&Span, &String)| {
            cell.len() == 0 || clean_name(value(cell)).to_lowercase() == name.to_lowercase()
        };
        names.len() > 1 && row.iter().zip(names).all(may_be) && row.iter().zip(names).all(is)
    }

    /// Adds a JSON object's values. Given its `place`, keys that are not fields are noted.
    fn object(&mut self, record: &[u8], place: Option<u64>) -> Result<bool, String> {
        if record.trim_ascii().is_empty() {
            return Ok(false);
        }
        let fields = &self.layout.fields;
        let mut row: Vec<Option<Span>> = vec![None; fields.len()];
        let (mut expected, mut repeated) = (0, None);
        json::flatten(
            record.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(record),
            &mut |key, value| {
                let in_turn = fields.get(expected).is_some_and(|field| field.name == key)
                    && row[expected].is_none();
                match if in_turn { Ok(Some(expected)) } else { fields.look_up(key) } {
                    Ok(Some(column)) if row[column].is_none() => {
                        row[column] = Some(self.cells.rewritten(self.text, value.as_bytes()));
                        expected = column + 1;
                    }
                    Ok(None)
                        if value.is_empty()
                            || self.unknown_keys.len() >= Parser::MOST_UNKNOWN_KEYS => {}
                    Ok(None) if self.unknown_keys.iter().any(|(known, _)| known == key) => {}
                    Ok(None) => {
                        self.unknown_keys.extend(place.map(|place| (key.to_owned(), place)))
                    }
                    _ => repeated = Some(excerpt(key.as_bytes())),
                }
            },
        )?;
        self.cells.spans.extend(row.into_iter().map(Option::unwrap_or_default));
        repeated.map_or(Ok(true), |key| Err(format!("it has the key {key} twice")))
    }
}

/// Whether the first characters alone show that `value` is not the column's name.
#[inline(always)]
fn begin_apart(value: &[u8], name: &str) -> bool {
    value.first().zip(name.as_bytes().first()).is_some_and(|(a, b)| {
        a.is_ascii_alphanumeric() && b.is_ascii_alphanumeric() && !a.eq_ignore_ascii_case(b)
    })
}
