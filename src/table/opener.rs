//! The ordered half of reading a table: each unit's layout, and where its records end.

use std::collections::{BTreeMap, HashMap};
use std::io::{self, IsTerminal};
use std::sync::{Arc, Mutex};

use super::csv::index::Separator;
use super::document::{Document, one_by_one};
use super::footer::Sorted;
use super::head::advice;
use super::head::start::TextOrigin;
use super::layout::{Layout, Layouts};
use super::log_header::LogHeaders;
use super::options::TableOptions;
use super::spec::{Syntax, TableSpec};
use super::workbooks::Workbook;
use super::{json, profile};
use crate::base::{BadRow, Cause, Fault, Result, plural};
use crate::check::BadRows;
use crate::sys::lock;
use crate::topology::{Emit, Run, StageBuilder, Task};
use crate::tuple::{Batch, Content, Flow, PerUnit, Profile, Rows, Text, TextForm, Unit, Units};

/// The task that learns each unit's [`Layout`], and cuts the rest of its text between records.
pub struct Opener {
    spec: Arc<TableSpec>,
    reading: TableOptions,
    layouts: Layouts,
    bad_rows: Arc<BadRows>,
    run: Arc<Run>,
    stage: String,
    units: Units,
    flow: Flow,
    /// Whether a grouping is to deal the records out one by one.
    as_rows: bool,
    /// Whether its input is text, so that any rows are cells that come ready cut.
    takes_text: bool,
    /// The column of the text, if it comes as messages.
    message_column: Option<usize>,
    /// The one layout that all messages have, once that is known.
    message_layout: Option<Arc<Layout>>,
    log_headers: LogHeaders,
    /// `None` for a sheet that is passed over.
    documents: PerUnit<Option<Document>>,
    profiled: HashMap<Profile, Arc<TableSpec>>,
    workbooks: PerUnit<Workbook>,
    /// How many there were of each kind of thing that was left out.
    left_out: Arc<Mutex<BTreeMap<&'static str, u64>>>,
}

impl Opener {
    pub fn new(
        spec: Arc<TableSpec>,
        reading: &TableOptions,
        layouts: Layouts,
        bad_rows: Arc<BadRows>,
        builder: &StageBuilder,
        message_column: Option<usize>,
    ) -> Self {
        let left_out = Arc::<Mutex<BTreeMap<&str, u64>>>::default();
        if io::stderr().is_terminal() {
            let (run, left_out) = (builder.run.clone(), left_out.clone());
            let stage = builder.stage_name().to_owned();
            builder.run.on_exit(move |_| {
                let kinds = Vec::from_iter(
                    lock(&left_out).iter().map(|(what, &count)| plural(count, what)),
                );
                if !kinds.is_empty() {
                    run.note(format_args!("{stage}: left out {}; -v says where", kinds.join(", ")));
                }
            });
        }
        Self {
            spec,
            layouts,
            reading: reading.clone(),
            bad_rows,
            run: builder.run.clone(),
            stage: builder.stage_name().to_owned(),
            units: builder.input.units,
            flow: builder.input.flow,
            as_rows: builder.is_grouped(),
            takes_text: builder.input.content == Content::Text,
            message_column,
            message_layout: None,
            log_headers: LogHeaders::default(),
            documents: PerUnit::default(),
            profiled: HashMap::new(),
            workbooks: PerUnit::default(),
            left_out,
        }
    }

    /// Begins a unit whose text has this form.
    fn open(&mut self, unit: &Unit, form: TextForm) -> Result<Document, Cause> {
        let facts = unit.facts();
        let spec = match facts.profile {
            None => self.spec.clone(),
            Some(profile) if self.profiled.contains_key(&profile) => {
                self.profiled[&profile].clone()
            }
            Some(profile) => {
                let spec =
                    profile::spec(&self.spec, &self.reading, &profile).map_err(|problem| {
                        Cause::bad(format!("its profile does not suit: {problem}"))
                    })?;
                self.profiled.entry(profile).or_insert(Arc::new(spec)).clone()
            }
        };
        let is_live = facts.is_live || (self.units == Units::Stream && self.flow != Flow::Finite);
        let origin = match form {
            TextForm::Sheet if facts.is_typed => TextOrigin::TypedSheet,
            TextForm::Sheet => TextOrigin::Workbook(facts.sums),
            _ => TextOrigin::Other,
        };
        Ok(Document::new(spec, origin, is_live))
    }

    /// Takes a document's next text, or with `None` its end.
    fn document(&mut self, unit: &Unit, text: Option<Text>, emit: &mut Emit) -> Result<(), Fault> {
        let mut document = match (self.documents.take(unit), &text) {
            (Some(Some(document)), _) => document,
            (None, Some(text)) => self.open(unit, text.form)?,
            (None, None) => return Ok(()),
            (Some(None), _) => {
                self.documents.set(unit, None);
                return Ok(());
            }
        };
        let (was_open, mut sorted) = (document.layout().is_some(), Sorted::default());
        let pushed = document.push(text, self.run.limits.record, &mut sorted);
        let (layout, other_names) = (document.layout().cloned(), document.other_names());
        self.documents.set(unit, Some(document));
        sorted.left_out.iter().for_each(|&(what, line)| self.leave_out(unit, what, Some(line)));
        let workbook = unit.facts().sheet.map(|_| unit.whole());
        let Some(layout) = layout else {
            let (Err(cause), Some(names), Some(workbook)) = (&pushed, other_names, workbook) else {
                return Ok(pushed?);
            };
            let pass_over = |book: &mut Workbook| book.pass_over(unit, &names, cause.clone());
            self.workbooks.with(workbook, Workbook::default, pass_over);
            self.documents.set(unit, None);
            self.leave_out(unit, "sheet", None);
            return Ok(());
        };
        if !was_open {
            self.layouts.set(unit, layout.clone());
        }
        if let Some(workbook) = workbook.filter(|_| layout.is_sheet) {
            self.workbooks.with(workbook, Workbook::default, |book| {
                if !was_open {
                    book.begin(unit, &layout);
                }
                sorted.records.iter().for_each(|records| book.see(records));
            });
        }
        for records in sorted.records {
            let rows = |records| Batch::Rows(one_by_one(records, &layout));
            emit(if self.as_rows { rows(records) } else { Batch::Text(records) })?;
        }
        Ok(pushed?)
    }

    fn leave_out(&self, unit: &Unit, what: &'static str, line: Option<u64>) {
        *lock(&self.left_out).entry(what).or_default() += 1;
        self.run.trace(format_args!("{}: {}: left out a {what}", self.stage, unit.locate(line)));
    }

    /// Passes on cells that the file's reader has cut, as Parquet's does. The text before them was
    /// their header, and was all the text that the unit has.
    fn cells(&mut self, unit: &Unit, cells: Rows, emit: &mut Emit) -> Result<(), Fault> {
        self.seal(unit, emit)?;
        Ok(emit(Batch::Rows(cells))?)
    }

    fn messages(
        &mut self,
        unit: &Unit,
        rows: Rows,
        column: usize,
        emit: &mut Emit,
    ) -> Result<(), Fault> {
        let comments = (0..rows.len()).filter(|&row| self.spec.is_comment(rows.value(row, column)));
        let comments = Vec::from_iter(comments);
        let mut rows = rows.without(&comments);
        if self.reading.field.is_none()
            && let Some(layout) = self.log_headers.layout(&self.spec, unit, &mut rows, column)?
        {
            self.layouts.set(unit, layout);
            return Ok(emit(Batch::Rows(rows))?);
        }
        let known = match self.units {
            Units::Files | Units::Stream if self.reading.field.is_some() => self.layouts.get(unit),
            _ => self.message_layout.clone(),
        };
        self.message_layout = match known {
            None => self.layout_of_messages(unit, &rows, column)?.map(Arc::new),
            known => known,
        };
        let Some(layout) = self.message_layout.clone() else { return Ok(()) };
        self.layouts.set(unit, layout);
        Ok(emit(Batch::Rows(rows))?)
    }

    /// Rows that have the record of `--field` first, as messages do.
    fn within_field(name: &str, rows: Rows) -> Result<Rows, Cause> {
        let column = rows.fields.find(name).map_err(Cause::bad)?;
        let others = (0..rows.width()).filter(|&other| other != column);
        let columns = Vec::from_iter([column].into_iter().chain(others));
        let fields = columns.iter().map(|&column| rows.fields[column].clone()).collect();
        Ok(rows.project(&columns, fields))
    }

    /// The spec for the records in the first field of `rows`. A key that is also one of the other
    /// fields is called as if it were nested.
    fn spec_within_field(&self, rows: &Rows) -> Result<Arc<TableSpec>> {
        let (holder, carried) = (&rows.fields[0].name, &rows.fields[1..]);
        let mut spec = TableSpec::new(&self.reading, carried.to_vec())?;
        spec.want(self.spec.wanted.clone(), &self.spec.named);
        let nested =
            carried.iter().map(|field| (field.clone(), format!("{holder}.{}", field.name)));
        spec.renames = nested.collect();
        Ok(Arc::new(spec))
    }

    fn layout_of_messages(
        &self,
        unit: &Unit,
        rows: &Rows,
        column: usize,
    ) -> Result<Option<Layout>, Fault> {
        let is_field = self.reading.field.is_some();
        let spec = if is_field { self.spec_within_field(rows)? } else { self.spec.clone() };
        let syntax = self.spec.syntax.clone().unwrap_or(Syntax::JsonLines);
        let messages = (0..rows.len()).map(|row| rows.value(row, column));
        let mut filled = messages.filter(|message| !message.trim_ascii().is_empty()).peekable();
        if filled.peek().is_none() {
            return Ok(None);
        }
        let layout = filled.find_map(|message| {
            let first = match syntax {
                Syntax::JsonItems => &message[json::next_item(message, 0..message.len())?],
                _ => message,
            };
            let are_messages = !is_field || self.units == Units::Messages;
            Layout::without_header(&spec, syntax.clone(), first, are_messages).ok()
        });
        let problem = match syntax {
            Syntax::Separated(Separator::Blanks) => advice::JSON_AT_BLANKS,
            Syntax::Logfmt => "it is not logfmt; with --fields, such messages are bad rows",
            _ => {
                "it is not a JSON object, and messages have no header; describe them with \
                 --fields, --from, --def or --regex"
            }
        };
        if layout.is_some() || !is_field {
            return Ok(Some(layout.ok_or_else(|| Cause::bad(problem).at(rows.place(0)))?));
        }
        // A later batch may have a record, and these rows would be bad ones beside it.
        let texts = (0..rows.len()).map(|row| (rows.place(row), rows.value(row, column)));
        let bad = texts.filter(|(_, text)| !text.trim_ascii().is_empty()).map(|(place, text)| {
            let cause = "its field holds no record that can be read; --from, --fields or --regex \
                         describes one that is not JSON";
            BadRow { place, cause: cause.to_owned(), text: text.to_vec() }
        });
        self.bad_rows.judge(unit, 0, bad.collect()).map(|()| None)
    }
}

impl Task for Opener {
    fn data(&mut self, unit: &Unit, batch: Batch, emit: &mut Emit) -> Result<(), Fault> {
        match (self.message_column, batch) {
            _ if unit.is_hopeless() => Ok(()),
            (_, Batch::Text(text)) => self.document(unit, Some(text), emit),
            (_, Batch::Rows(cells)) if self.takes_text => self.cells(unit, cells, emit),
            (None, lines) => {
                let lines = lines.into_rows()?;
                let mut text = Text::new(lines.to_lines(), lines.place(0).unwrap_or(1));
                if lines.fields.iter().any(|field| field.is_sheet) {
                    text.form = TextForm::Sheet;
                }
                self.document(unit, Some(text), emit)
            }
            (Some(column), messages) => {
                let messages = match &self.reading.field {
                    Some(name) => Self::within_field(name, messages.into_rows()?)?,
                    None => messages.into_rows()?,
                };
                self.messages(unit, messages, column, emit)
            }
        }
    }

    fn seal(&mut self, unit: &Unit, emit: &mut Emit) -> Result<(), Fault> {
        let ended = self.document(unit, None, emit);
        self.documents.take(unit);
        ended?;
        let Some(place) = unit.facts().sheet.filter(|place| place.is_last) else { return Ok(()) };
        let workbook = self.workbooks.take(unit.whole()).unwrap_or_default();
        if let Some(overlap) = workbook.finish()?.filter(|_| !place.is_chosen) {
            unit.learn(|facts| facts.overlap = Some(overlap));
        }
        Ok(())
    }
}
