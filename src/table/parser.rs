//! The parallel half of reading a table: whole records in, rows out.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::{Arc, Mutex};

use super::collector::{Collector, Stretch};
use super::csv::index::{IndexBuffers, Separator};
use super::head::survey::{self, Notations};
use super::layout::{Layout, Layouts};
use super::named_values::NamedValues;
use super::spec::Syntax;
use super::{records, types, values};
use crate::base::{BadRow, Cause, Fault, excerpt};
use crate::check::BadRows;
use crate::sys::lock;
use crate::topology::{Account, Emit, Run, StageBuilder, Task};
use crate::tuple::{Batch, Content, Facts, Fields, Picker, Rows, RowsBuilder, Span, Unit};
use crate::value::{Notation, Unreadable};

#[derive(Clone)]
pub struct Parser {
    layouts: Layouts,
    notations: Notations,
    bad_rows: Arc<BadRows>,
    run: Arc<Run>,
    stage: String,
    /// The column that holds the record, where records come as rows.
    line: usize,
    /// Whether rows that come are cells that are cut already, and not records.
    takes_cells: bool,
    selection: Option<(Fields, Picker)>,
    /// The keys that have been reported for not being fields.
    unknown_keys: Arc<Mutex<HashSet<Vec<u8>>>>,
    buffers: IndexBuffers,
}

/// Text to parse, and where its records come from.
struct RecordText {
    text: Vec<u8>,
    /// Parts of the text, each with the place of its first record.
    parts: Vec<(Range<usize>, u64)>,
    /// If each part is a message, the other values of them all.
    carried: Option<Vec<Span>>,
    /// About how many records there are.
    records: usize,
}

/// What came of a batch.
struct Parsed {
    rows: Rows,
    bad: Vec<BadRow>,
    failure: Option<Cause>,
}

impl Parser {
    /// With `selected`, rows have only those fields, in that order.
    pub fn new(
        layouts: Layouts,
        notations: Notations,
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
        let (unknown_keys, buffers) = Default::default();
        let takes_cells = builder.input.content == Content::Text && !builder.is_grouped();
        Self {
            layouts,
            notations,
            bad_rows,
            run,
            stage,
            line,
            takes_cells,
            selection,
            unknown_keys,
            buffers,
        }
    }

    /// `fields` are the layout's, and then any that are carried.
    fn parse(
        &mut self,
        unit: &Unit,
        layout: &Layout,
        source: RecordText,
        fields: &Fields,
    ) -> Parsed {
        let mut found = Collector::new(layout, &source.text, source.records);
        let mut named = NamedValues::new(&layout.keys, layout.notes_unknown_keys());
        records::read(&mut found, source.stretches(), &mut self.buffers, &mut named);
        self.report_unknown_keys(unit, &layout.syntax, named.unknown.unwrap_or_default());

        let Collector { values, cells, places, origins, bad, failure, .. } = found;
        let mut extra = values.extra;
        let mut rows = RowsBuilder { data: source.text, cells, places };
        rows.data.reserve_exact(extra.len());
        rows.data.append(&mut extra);
        let is_spaced = matches!(layout.syntax, Syntax::Separated(Separator::Blanks))
            && layout.columns.is_sorted()
            && source.carried.is_none()
            && !layout.spec.pads
            && layout.spec.nulls.is_empty();
        if layout.is_sheet {
            values::mark_stored_numbers(&mut rows, fields);
        }
        let mut parsed = self.check(rows, layout, fields, &origins, is_spaced);
        parsed.bad.splice(..0, bad);
        Parsed { failure: parsed.failure.take().or(failure), ..parsed }
    }

    /// Takes cells that come ready cut, under all of the layout's names.
    fn adopt(&self, layout: &Layout, mut cut: Rows, fields: &Fields) -> Parsed {
        if !layout.columns.iter().copied().eq(0..cut.width()) {
            cut = cut.project(&layout.columns, layout.fields.clone());
        }
        let Rows { data, cells, places, .. } = cut;
        let rows = RowsBuilder { data: Arc::unwrap_or_clone(data), cells, places };
        self.check(rows, layout, fields, &[], false)
    }

    /// Tidies the values, and refuses the rows that have a wrong one. `origins` are their texts.
    fn check(
        &self,
        mut rows: RowsBuilder,
        layout: &Layout,
        fields: &Fields,
        origins: &[Span],
        is_spaced: bool,
    ) -> Parsed {
        let (untidied, options) = (rows.data.len(), &layout.spec.notation);
        let mut refused = values::tidy(&mut rows, fields, layout);
        if layout.is_checked {
            let is_spaced = is_spaced && rows.data.len() == untidied;
            refused.extend(types::mistyped(&mut rows, fields, options, is_spaced));
        }
        refused.sort_by_key(|(row, _)| *row);
        refused.dedup_by_key(|(row, _)| *row);
        let own = fields[..layout.fields.len()].iter().map(|field| options.after_rewriting(field));
        let rows = rows.finish(&fields.with_notations(own));
        let doubt = refused.iter().find(|(_, (why, _))| *why == Unreadable::InDoubt);
        if let Some((row, (_, problem))) = doubt {
            let failure = Some(Cause::bad(problem).at(rows.place(*row)));
            return Parsed { rows, bad: Vec::new(), failure };
        }
        let gone: Vec<usize> = refused.iter().map(|(row, _)| *row).collect();
        let bad = Vec::from_iter(refused.into_iter().map(|(row, (_, cause))| BadRow {
            place: rows.place(row),
            cause,
            text: origins.get(row).map_or(Vec::new(), |origin| origin.of(&rows.data).to_vec()),
        }));
        Parsed { rows: rows.without(&gone), bad, failure: None }
    }

    fn report_unknown_keys(&self, unit: &Unit, syntax: &Syntax, keys: Vec<(Vec<u8>, u64)>) {
        let from = match syntax {
            Syntax::Logfmt => "logfmt",
            Syntax::JsonItems => "json",
            _ => "jsonl",
        };
        for (key, place) in keys {
            let mut reported = lock(&self.unknown_keys);
            if reported.len() < NamedValues::MOST_UNKNOWN && reported.insert(key.clone()) {
                let (stage, place, key) = (&self.stage, unit.locate(Some(place)), excerpt(&key));
                self.run.warn(format_args!(
                    "{stage}: {place}: the key {key} is not in the first record, and is left out; \
                     name all the fields with --from {from} --fields"
                ));
            }
        }
    }

    /// Drops the fields that were cut only to be checked, and applies `--select`.
    fn narrow(&mut self, rows: Rows, layout: &Layout) -> Result<Rows, Cause> {
        if let Some((selected, picker)) = &mut self.selection {
            let columns = picker.columns(&rows.fields)?;
            let fields =
                selected.with_notations(columns.iter().map(|&at| rows.fields[at].notation));
            if columns.iter().copied().eq(0..rows.width()) {
                return Ok(Rows { fields, ..rows });
            }
            return Ok(rows.project(columns, fields));
        }
        let Some(wanted) = &layout.wanted else { return Ok(rows) };
        let columns =
            Vec::from_iter(wanted.iter().copied().chain(layout.fields.len()..rows.width()));
        let fields = columns.iter().map(|&column| rows.fields[column].clone()).collect();
        Ok(rows.project(&columns, fields))
    }
}

impl Task for Parser {
    fn data(&mut self, unit: &Unit, batch: Batch, emit: &mut Emit) -> Result<(), Fault> {
        let Some(layout) = self.layouts.get(unit) else { return Ok(()) };
        let notations = self.notations.get(unit).unwrap_or_else(|| survey::unseen(&layout));
        let own = fields_as_stored(unit, &layout, notations);
        let Parsed { rows, bad, failure } = match batch {
            Batch::Text(text) => {
                let (parts, records) =
                    (vec![(0..text.bytes.len(), text.line)], text.lines as usize);
                let source = RecordText { text: text.bytes, parts, carried: None, records };
                self.parse(unit, &layout, source, &own)
            }
            Batch::Rows(cells) if self.takes_cells => self.adopt(&layout, cells, &own),
            messages => {
                let messages = messages.into_rows()?;
                let others =
                    messages.fields.iter().enumerate().filter(|(column, _)| *column != self.line);
                let fields = own.iter().chain(others.map(|(_, field)| field)).cloned().collect();
                let fields = Fields::declared(fields).map_err(|problem| {
                    Cause::bad(problem + "; choose the message's own with --fields")
                })?;
                self.parse(unit, &layout, RecordText::of_messages(messages, self.line), &fields)
            }
        };
        self.bad_rows.judge(unit, rows.len(), bad)?;
        failure.map_or(Ok(()), Err)?;
        Account::count_rows(unit, &self.stage, rows.len());
        Ok(emit(Batch::Rows(self.narrow(rows, &layout)?))?)
    }

    fn seal(&mut self, unit: &Unit, _: &mut Emit) -> Result<(), Fault> {
        let layout = self.layouts.take(unit);
        self.bad_rows.seal(unit)?;
        let missing = layout.and_then(|layout| layout.missing_key());
        missing.map_or(Ok(()), |problem| Err(Cause::bad(problem).into()))
    }
}

/// The layout's fields, with the `notations` that their text shows and what their file stores of them.
fn fields_as_stored(unit: &Unit, layout: &Layout, notations: Vec<Notation>) -> Fields {
    let Facts { types, symbols, .. } =
        if layout.is_sheet { unit.facts() } else { Facts::default() };
    let columns = layout.fields.iter().zip(&layout.columns).zip(notations);
    layout.fields.with_notations(columns.map(|((field, column), notation)| {
        let notation = Notation { stored: types.get(&field.name).copied(), ..notation };
        let found = symbols.binary_search_by_key(column, |(column, _)| *column);
        found.map_or(notation, |at| symbols[at].1.added_to(notation))
    }))
}

impl RecordText {
    fn of_messages(messages: Rows, line: usize) -> Self {
        let part = |(index, row): (usize, &[Span])| {
            let (Range { start, end }, text) = (row[line].range(), row[line].of(&messages.data));
            let line_ends =
                text.iter().rev().take_while(|byte| matches!(byte, b'\r' | b'\n')).count();
            (start..end - line_ends, messages.place(index).unwrap_or(1))
        };
        let parts = messages.iter().enumerate().map(part).collect();
        let carried = messages.iter().flat_map(|row| row[..line].iter().chain(&row[line + 1..]));
        let (carried, records) = (Some(carried.copied().collect()), messages.len());
        Self { text: Arc::unwrap_or_clone(messages.data), parts, carried, records }
    }

    fn stretches(&self) -> impl Iterator<Item = Stretch<'_>> {
        let each = self.carried.as_ref().map_or(0, |all| all.len() / self.parts.len().max(1));
        let filled = self.parts.iter().enumerate().filter(|(_, (range, _))| !range.is_empty());
        filled.map(move |(index, (range, place))| Stretch {
            range: range.clone(),
            place: *place,
            carried: self.carried.as_ref().map(|all| &all[index * each..][..each]),
        })
    }
}
