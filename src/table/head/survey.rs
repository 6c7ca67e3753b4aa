//! What the head of a table, its first 1,000 rows, shows of how each column writes numbers and dates.
//!
//! Records are passed on as soon as none of their cells is in doubt. What is decided is never
//! changed (see [`Evidence`]), so no reading depends on where blocks end.

use std::ops::Range;

use super::rows::record_length;
use super::skim::Skim;
use crate::base::Fault;
use crate::table::collector::{Collector, Stretch};
use crate::table::csv::index::{IndexBuffers, Separator};
use crate::table::layout::{Layout, Layouts};
use crate::table::named_values::NamedValues;
use crate::table::spec::Syntax;
use crate::table::values::is_stored_number;
use crate::table::{json, records};
use crate::topology::{Emit, StageBuilder, Task};
use crate::tuple::{Batch, Content, Flow, Kind, PerUnit, Rows, Unit, Units};
use crate::value::number::DecimalMark;
use crate::value::{Evidence, Notation};
use crate::write::guard;

const HEAD: usize = 1000;
/// The rows that are read of a head in which skimming has found nothing.
const SAMPLE: usize = 8;
/// A head is skimmed only if it is no larger than this.
const MOST_SKIMMED: usize = 1 << 20;
/// A head of very long rows ends when this much of it is waiting.
const MOST_HELD: usize = 256 << 20;

/// The notation of each of a layout's fields, as far as a unit's head has shown it.
pub type Notations = PerUnit<Vec<Notation>>;

/// The task between the opener and the parsers that looks at each unit's head.
pub struct Surveyor {
    layouts: Layouts,
    notations: Notations,
    surveys: PerUnit<HeadSurvey>,
    /// The column of the record, where records come as rows. Otherwise rows are cells, ready cut.
    record_column: Option<usize>,
    is_live: bool,
    buffers: IndexBuffers,
}

/// One unit's head.
struct HeadSurvey {
    /// One for each of the layout's names.
    columns: Vec<Evidence>,
    rows: usize,
    held: Vec<Batch>,
    /// How many of those have been looked at.
    seen: usize,
    /// Whether the whole head is yet to be tried in the quick way.
    may_skim: bool,
    /// Where cells come ready cut: for each column, whether it has stored numbers, and no text.
    are_stored: Vec<bool>,
}

impl Surveyor {
    /// `line` is the column of the record, if records come as rows.
    pub fn new(
        layouts: Layouts,
        notations: Notations,
        line: usize,
        builder: &StageBuilder,
    ) -> Self {
        let input = builder.input;
        let takes_cells = input.content == Content::Text && !builder.is_grouped();
        Self {
            layouts,
            notations,
            surveys: PerUnit::default(),
            record_column: (!takes_cells).then_some(line),
            is_live: input.units == Units::Stream && input.flow != Flow::Finite,
            buffers: IndexBuffers::default(),
        }
    }

    /// Takes a unit's next batch, or with `None` its end.
    fn push(&mut self, unit: &Unit, batch: Option<Batch>, emit: &mut Emit) -> Result<(), Fault> {
        let Some(layout) = self.layouts.get(unit) else { return Ok(()) };
        let (is_live, has_ended) = (self.is_live, batch.is_none());
        let ready = self.surveys.with(
            unit,
            || HeadSurvey::new(&layout, is_live),
            |survey| {
                survey.held.extend(batch);
                if survey.rows < HEAD {
                    let shown =
                        survey.look(has_ended, &layout, self.record_column, &mut self.buffers)?;
                    self.notations.set(unit, shown);
                }
                survey.seen = 0;
                Some(std::mem::take(&mut survey.held))
            },
        );
        Ok(ready.into_iter().flatten().try_for_each(emit)?)
    }
}

impl Task for Surveyor {
    fn data(&mut self, unit: &Unit, batch: Batch, emit: &mut Emit) -> Result<(), Fault> {
        self.push(unit, Some(batch), emit)
    }

    fn seal(&mut self, unit: &Unit, emit: &mut Emit) -> Result<(), Fault> {
        self.push(unit, None, emit)
    }
}

/// The notations of a layout's fields where there is no head to look at, as among messages.
pub fn unseen(layout: &Layout) -> Vec<Notation> {
    let notation = Evidence::new(layout.spec.notation.given).notation(layout.has_semicolons());
    vec![notation; layout.fields.len()]
}

impl HeadSurvey {
    /// Input that `is_live` does not wait to be skimmed.
    fn new(layout: &Layout, is_live: bool) -> Self {
        Self {
            columns: vec![Evidence::new(layout.spec.notation.given); layout.names.len()],
            rows: 0,
            held: Vec::new(),
            seen: 0,
            may_skim: !is_live,
            are_stored: Vec::new(),
        }
    }

    /// The notations by which all that it holds can be read, unless that must wait for more.
    fn look(
        &mut self,
        has_ended: bool,
        layout: &Layout,
        record_column: Option<usize>,
        buffers: &mut IndexBuffers,
    ) -> Option<Vec<Notation>> {
        let bytes: usize = self.held.iter().map(Batch::bytes).sum();
        let lines: u64 = self.held.iter().map(Batch::tuples).sum();
        if self.may_skim && !has_ended && lines < HEAD as u64 && bytes <= MOST_SKIMMED {
            return None;
        }
        let held = std::mem::take(&mut self.held);
        let skimmed = std::mem::take(&mut self.may_skim)
            .then(|| self.skim(&held, has_ended, layout, buffers));
        if let Some(unshown) = skimmed.flatten() {
            (self.rows, self.held) = (HEAD, held);
            return Some(self.notations(layout, unshown));
        }
        let whole = layout.with_every_column();
        for batch in &held[self.seen..] {
            match (batch, record_column) {
                (Batch::Text(text), _) => self.read_text(&text.bytes, HEAD, &whole, buffers),
                (Batch::Rows(cells), None) => self.read_cells(cells),
                (Batch::Rows(rows), Some(column)) => {
                    for record in rows.iter().map(|row| row[column].of(&rows.data)) {
                        if self.rows < HEAD {
                            self.read(
                                record,
                                0..record.trim_ascii_end().len(),
                                true,
                                &whole,
                                buffers,
                            );
                        }
                    }
                }
                (Batch::Private(..), _) => {}
            }
        }
        (self.seen, self.held) = (held.len(), held);
        if has_ended || bytes > MOST_HELD {
            self.rows = HEAD;
        }
        let is_in_doubt = layout.columns.iter().any(|&column| self.columns[column].is_in_doubt());
        (!is_in_doubt || self.rows >= HEAD).then(|| self.notations(layout, DecimalMark::Unshown))
    }

    /// Most heads have nothing that would make a plain number or a date mean anything else. A few
    /// rows then show the rest, which spares a folder of small files from being parsed twice. For
    /// such a head, it gives the mark of a column that those rows leave unshown.
    fn skim(
        &mut self,
        held: &[Batch],
        has_ended: bool,
        layout: &Layout,
        buffers: &mut IndexBuffers,
    ) -> Option<DecimalMark> {
        let texts = held
            .iter()
            .map(|batch| if let Batch::Text(text) = batch { Some(&text.bytes) } else { None });
        let (texts, mut skim) =
            (texts.collect::<Option<Vec<_>>>()?, Skim::new(&layout.syntax, HEAD));
        texts.iter().for_each(|text| skim.add(text));
        let is_whole = has_ended || skim.rows_left == 0;
        if !is_whole || skim.is_unusual || (skim.has_three_decimals && layout.has_semicolons()) {
            return None;
        }
        texts.iter().for_each(|text| self.read_text(text, SAMPLE, layout, buffers));
        Some(if skim.has_three_decimals { DecimalMark::Assumed } else { DecimalMark::Unshown })
    }

    /// Looks at the records of `text`, until `most` rows have been seen.
    fn read_text(&mut self, text: &[u8], most: usize, layout: &Layout, buffers: &mut IndexBuffers) {
        let mut start = 0;
        while self.rows < most && start < text.len() {
            let range = first_records(text, start, most - self.rows, &layout.syntax);
            start = range.end;
            self.read(text, range, false, layout, buffers);
        }
    }

    /// Looks at the layout's columns in the records at `range`, or in the one message there.
    fn read(
        &mut self,
        text: &[u8],
        range: Range<usize>,
        is_message: bool,
        layout: &Layout,
        buffers: &mut IndexBuffers,
    ) {
        let stretch = Stretch { range, place: 1, carried: is_message.then_some(&[]) };
        let stretches = Some(stretch).filter(|stretch| !stretch.range.is_empty()).into_iter();
        let mut found = Collector::new(layout, text, SAMPLE);
        records::read(&mut found, stretches, buffers, &mut NamedValues::new(&layout.keys, false));
        self.rows += found.places.len() + found.bad.len();
        for (&column, &cell) in layout.columns.iter().cycle().zip(&found.cells) {
            let value = found.values.value(cell);
            let value = &value[usize::from(guard::is_present(value))..];
            if !layout.spec.nulls.iter().any(|null| null.as_bytes() == value) {
                let is_plain = cell.is_json()
                    || (layout.is_sheet
                        && cell.range().end <= text.len()
                        && is_stored_number(cell, text));
                self.columns[column].see(value, is_plain);
            }
        }
    }

    fn read_cells(&mut self, cells: &Rows) {
        self.are_stored = cells.fields.iter().map(|field| field.kind != Kind::Text).collect();
        for row in cells.iter().take(HEAD.saturating_sub(self.rows)) {
            for ((column, cell), &is_stored) in
                self.columns.iter_mut().zip(row).zip(&self.are_stored)
            {
                column.see(cell.of(&cells.data), is_stored);
            }
            self.rows += 1;
        }
    }

    /// `unshown` is the mark of a column that has shown none.
    fn notations(&self, layout: &Layout, unshown: DecimalMark) -> Vec<Notation> {
        let is_suspect =
            layout.has_semicolons() || self.columns.iter().any(Evidence::has_decimal_commas);
        let notations = layout.columns.iter().map(|&column| {
            let notation = self.columns[column].notation(is_suspect);
            let decimals = match notation.decimals {
                DecimalMark::Point => DecimalMark::Point,
                _ if self.are_stored.get(column) == Some(&true) => DecimalMark::Unshown,
                DecimalMark::Unshown if !layout.is_sheet => unshown,
                shown => shown,
            };
            Notation { decimals, ..notation }
        });
        notations.collect()
    }
}

/// Up to `count` records from `start`, or else the rest of the text.
fn first_records(text: &[u8], start: usize, count: usize, syntax: &Syntax) -> Range<usize> {
    let after = |at: usize| match syntax {
        Syntax::JsonItems => json::next_item(text, at..text.len()).map(|item| item.end),
        Syntax::Separated(separator) => Some(at + record_length(&text[at..], *separator)?),
        _ => Some(at + record_length(&text[at..], Separator::Blanks)?),
    };
    start..(0..count).try_fold(start, |at, _| after(at)).unwrap_or(text.len())
}
