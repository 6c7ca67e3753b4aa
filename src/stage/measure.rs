//! `measure`: the words, characters and lines of each file.

use icu_normalizer::ComposingNormalizerBorrowed;

use super::shared::{Adapter, Saving, Words, is_followed, is_mirrored};
use super::{Description, InputForm, Stage, Surroundings};
use crate::aggregate::{AggregateSpec, GroupSpec, Manifest, Ranking, Sort, Timing, sheet_rows};
use crate::base::{Error, Fault, Result};
use crate::read::prepare_prose;
use crate::sink::{CollectedRows, ResultCollector};
use crate::source::OwnOutput;
use crate::table::TableOptions;
use crate::topology::{Emit, Run, StageBuilder, Task, Work};
use crate::tuple::{
    Batch, FILE, Field, Fields, Flow, Kind, LINE, MEASURES, PerUnit, Picker, ResultMode, Rows,
    RowsBuilder, Shape, TOTAL, Unit, Units,
};
use crate::words::{OfficeCount, Separators, Splitter};

const SHEET: &str = "measure";

#[derive(clap::Args)]
#[command(
    about = "Give the words, characters and lines of each file",
    long_about = "Give one row for each file, with its words, its characters without line ends, its \
        characters without white space, and its lines. Then come office_words, which is the count \
        that Word and LibreOffice show, and asian, the Chinese and Japanese characters among \
        those. With --out, all rows go to one report, measure.csv.",
    after_help = "Examples:
  tuplekit measure letters/
  tuplekit measure --total site/
  tuplekit watch ./source --once then measure --out invoices
  tuplekit watch ./source --once then measure --state sheet"
)]
pub struct Measure {
    /// Give one row for the whole input, instead of one for each file
    #[arg(long)]
    total: bool,

    #[command(flatten)]
    saving: Saving,

    #[command(flatten)]
    words: Words,
}

impl Measure {
    /// Whether its rows are kept in a ledger, which makes them one sheet.
    fn has_ledger(&self, input: &Shape, around: &Surroundings) -> bool {
        self.saving.has_state() || is_followed(input) && (self.total || around.reports.is_some())
    }

    /// Keeps the sheet as a count of its whole rows, so that a file's can be taken back.
    fn keep_sheet(&self, builder: &mut StageBuilder, around: &Surroundings) -> Result<()> {
        let columns = [FILE].into_iter().chain(MEASURES).map(String::from).collect();
        let groups = GroupSpec::counts(Ranking { sort: Sort::Key, ..Ranking::default() });
        let spec = AggregateSpec {
            result_name: if self.total { TOTAL } else { SHEET },
            ..AggregateSpec::new(Some(columns), groups, Timing::Running(None))
        };
        let manifest = Manifest { options: SHEET.to_owned(), ..Manifest::default() };
        let (reading, fields) = (TableOptions::default(), Some(sheet_fields()));
        let rows = Shape { fields, ..builder.input.clone() }.after(self.wording());
        let state = self.saving.plan((manifest, &spec), (&rows, builder.run), around)?;
        Adapter::NameFile.build(builder, &reading);
        let bad_rows = reading.bad_rows(builder);
        spec.build(builder, &rows, (bad_rows, state), None, None)?;
        builder.prepare(Work::ordered(SavedSheet { total: self.total.then(Size::default) }));
        Ok(())
    }

    fn wording(&self) -> String {
        format!("measure{}", self.words.describe())
    }
}

impl Stage for Measure {
    fn load(&mut self, run: &Run) -> Result<()> {
        self.saving.load();
        self.words.load(run)
    }

    fn describe(&self) -> Description {
        Description {
            takes: InputForm::Prose,
            fields: vec![LINE.to_owned()],
            ..Description::default()
        }
    }

    fn output(&self, input: &Shape, around: &Surroundings) -> Result<Shape> {
        self.words.check()?;
        if around.cluster_role.is_some() {
            return Err(Error::usage(
                "--total is added up in one process; on a cluster, write `measure then summarize \
                 --total --sum words,characters,nonspace,lines,office_words,asian`",
            ));
        }
        let rows = input.with_rows(fields()).after(self.wording());
        if self.has_ledger(input, around) {
            if input.units != Units::Files && !around.dry {
                return Err(Error::usage(
                    "--state keeps a row for each file, so it needs PATHs or `watch`; for other \
                     input, write `measure then summarize --sum words`",
                ));
            }
            let running =
                if is_mirrored(input) { ResultMode::Final } else { ResultMode::Snapshots };
            let rows = if self.total { rows } else { rows.with_rows(sheet_fields()) };
            let one_report = (!self.total).then(|| SHEET.to_owned());
            let sheet =
                Shape { units: Units::Totals, identified: false, running, one_report, ..rows };
            return self.saving.output(input, sheet, around);
        }
        Ok(if self.total || input.units != Units::Files {
            Shape { units: Units::Totals, identified: false, ..rows }
        } else {
            Shape { one_report: Some(SHEET.to_owned()), ..rows }
        })
    }

    fn build(self: Box<Self>, builder: &mut StageBuilder, around: &Surroundings) -> Result<()> {
        let splitter = self.words.splitter()?;
        // A word of `office_words` goes on across any of --delimiters.
        prepare_prose(builder, splitter.separators().map(|_| Separators::new("")));
        let (line, sums) = (Picker::new(vec![LINE.to_owned()]), PerUnit::default());
        builder.main(Work::parallel(Measuring { splitter, line, fields: fields(), sums }))?;
        if self.has_ledger(builder.input, around) {
            return self.keep_sheet(builder, around);
        }
        if builder.output.units == Units::Totals {
            if builder.input.flow == Flow::Endless && !around.dry {
                let name = builder.stage_name();
                builder.run.note(format_args!("{name}: the total is given when the source stops"));
            }
            ResultCollector { name: TOTAL.to_owned(), combine: add_up }.build(builder);
        }
        Ok(())
    }

    fn is_total(&self) -> bool {
        self.total || self.saving.has_state()
    }

    fn outputs(&self) -> Vec<OwnOutput> {
        self.saving.outputs().collect()
    }

    fn one_report(&self) -> Option<&'static str> {
        Some(if self.total { TOTAL } else { SHEET })
    }
}

fn fields() -> Fields {
    MEASURES.into_iter().map(|name| Field::new(name, Kind::Int)).collect()
}

fn sheet_fields() -> Fields {
    ResultCollector::listed_fields(&fields())
}

/// A figure for each of [`MEASURES`].
#[derive(Clone, Copy, Default)]
struct Size([u64; MEASURES.len()]);

impl Size {
    fn of(mut text: Vec<u8>, labels: u64, splitter: &mut Splitter) -> Self {
        let lines = memchr::memchr_iter(b'\n', &text).count();
        let (all, spaces, office) = if text.is_ascii() {
            let spaces = text.iter().filter(|byte| matches!(byte, b' ' | b'\t'..=b'\r')).count();
            (text.len(), spaces, OfficeCount::of_ascii(&text))
        } else {
            let text = String::from_utf8_lossy(&text);
            let composed = ComposingNormalizerBorrowed::new_nfc().normalize(&text);
            let spaces = composed.chars().filter(|c| c.is_whitespace()).count();
            (composed.chars().count(), spaces, OfficeCount::of(&composed))
        };
        // Last, since splitting rewrites the text.
        let words = splitter.split(&mut text).len();
        let office_words = office.words.saturating_add(labels as usize);
        let figures = [words, all - lines, all - spaces, lines, office_words, office.asian];
        Self(figures.map(|figure| figure as u64))
    }

    fn add(&mut self, other: Self) {
        self.0.iter_mut().zip(other.0).for_each(|(sum, figure)| *sum += figure);
    }

    fn into_row(self, fields: &Fields) -> Rows {
        let mut row = RowsBuilder::default();
        self.0.iter().for_each(|&figure| row.push(itoa::Buffer::new().format(figure).as_bytes()));
        row.finish(fields)
    }

    /// The figures at the end of a row.
    fn from_row(rows: &Rows, row: usize) -> Self {
        let first = rows.width() - MEASURES.len();
        let figure = |column| str::from_utf8(rows.value(row, first + column)).ok()?.parse().ok();
        Self(std::array::from_fn(|column| figure(column).unwrap_or(0)))
    }
}

fn add_up(rows: CollectedRows) -> Vec<Rows> {
    let mut total = Size::default();
    rows.iter().for_each(|(_, row)| total.add(Size::from_row(row, 0)));
    vec![total.into_row(&fields())]
}

/// Turns what a ledger has kept into the sheet, or into its total.
struct SavedSheet {
    total: Option<Size>,
}

impl Task for SavedSheet {
    fn data(&mut self, _: &Unit, batch: Batch, emit: &mut Emit) -> Result<(), Fault> {
        let rows = sheet_rows(batch.into_rows()?);
        let Some(total) = &mut self.total else { return Ok(emit(Batch::Rows(rows))?) };
        (0..rows.len()).for_each(|row| total.add(Size::from_row(&rows, row)));
        Ok(())
    }

    fn seal(&mut self, _: &Unit, emit: &mut Emit) -> Result<(), Fault> {
        let total = self.total.as_mut().map(std::mem::take);
        Ok(total.map_or(Ok(()), |total| emit(Batch::Rows(total.into_row(&fields()))))?)
    }
}

#[derive(Clone)]
struct Measuring {
    splitter: Splitter,
    line: Picker,
    fields: Fields,
    sums: PerUnit<Size>,
}

impl Task for Measuring {
    fn data(&mut self, unit: &Unit, batch: Batch, _: &mut Emit) -> Result<(), Fault> {
        let (text, labels) = match batch {
            Batch::Text(text) => (text.bytes, text.labels),
            rows => {
                let rows = rows.into_rows()?;
                let line = self.line.columns(&rows.fields)?;
                (rows.project(line, Fields::single(LINE)).to_lines(), 0)
            }
        };
        let size = Size::of(text, labels, &mut self.splitter);
        self.sums.with(unit, Size::default, |sum| sum.add(size));
        Ok(())
    }

    fn seal(&mut self, unit: &Unit, emit: &mut Emit) -> Result<(), Fault> {
        let size = self.sums.take(unit).unwrap_or_default();
        Ok(emit(Batch::Rows(size.into_row(&self.fields)))?)
    }
}
