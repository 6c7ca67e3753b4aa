//! `measure`: the words, characters and lines of each file.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use icu_normalizer::ComposingNormalizerBorrowed;

use super::shared::Words;
use super::{Description, InputForm, Stage, Surroundings};
use crate::base::{Error, Fault, Result};
use crate::read::prepare_prose;
use crate::sink::{CollectedRows, ResultCollector};
use crate::sys::lock;
use crate::topology::{Emit, Run, StageBuilder, Task, Work};
use crate::tuple::{
    AckId, Batch, Field, Fields, Flow, Kind, LINE, Picker, Rows, RowsBuilder, Shape, TOTAL, Unit,
    Units,
};
use crate::words::{OfficeCount, Separators, Splitter};

const SHEET: &str = "measure";
const COLUMNS: [&str; 6] = ["words", "characters", "nonspace", "lines", "office_words", "asian"];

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
  tuplekit watch ./source --once then measure --out invoices"
)]
pub struct Measure {
    /// Give one row for the whole input, instead of one for each file
    #[arg(long)]
    total: bool,

    #[command(flatten)]
    words: Words,
}

impl Stage for Measure {
    fn load(&mut self, run: &Run) -> Result<()> {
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
        let words = Some(input.words.clone().unwrap_or_default().and(&self.words.describe()));
        let rows = Shape { words, ..input.with_rows(fields()) };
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
        let (line, sums) = (Picker::new(vec![LINE.to_owned()]), Arc::default());
        builder.main(Work::parallel(Measuring { splitter, line, fields: fields(), sums }))?;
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
        self.total
    }

    fn one_report(&self) -> Option<&'static str> {
        Some(if self.total { TOTAL } else { SHEET })
    }
}

fn fields() -> Fields {
    COLUMNS.into_iter().map(|name| Field::new(name, Kind::Int)).collect()
}

/// A figure for each of [`COLUMNS`].
#[derive(Clone, Copy, Default)]
struct Size([u64; COLUMNS.len()]);

impl Size {
    fn of(mut text: Vec<u8>, splitter: &mut Splitter) -> Self {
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
        let figures = [words, all - lines, all - spaces, lines, office.words, office.asian];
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

    fn from_row(row: &Rows) -> Self {
        let figure = |column| str::from_utf8(row.value(0, column)).ok()?.parse().ok();
        Self(std::array::from_fn(|column| figure(column).unwrap_or(0)))
    }
}

fn add_up(rows: CollectedRows) -> Vec<Rows> {
    let mut total = Size::default();
    rows.iter().for_each(|(_, row)| total.add(Size::from_row(row)));
    vec![total.into_row(&fields())]
}

#[derive(Clone)]
struct Measuring {
    splitter: Splitter,
    line: Picker,
    fields: Fields,
    /// For each open unit, and shared by all tasks.
    sums: Arc<Mutex<HashMap<AckId, Size>>>,
}

impl Task for Measuring {
    fn data(&mut self, unit: &Unit, batch: Batch, _: &mut Emit) -> Result<(), Fault> {
        let text = match batch {
            Batch::Text(text) => text.bytes,
            rows => {
                let rows = rows.into_rows()?;
                let line = self.line.columns(&rows.fields)?;
                rows.project(line, Fields::single(LINE)).to_lines()
            }
        };
        let size = Size::of(text, &mut self.splitter);
        lock(&self.sums).entry(unit.id()).or_default().add(size);
        Ok(())
    }

    fn seal(&mut self, unit: &Unit, emit: &mut Emit) -> Result<(), Fault> {
        let size = lock(&self.sums).remove(&unit.id()).unwrap_or_default();
        Ok(emit(Batch::Rows(size.into_row(&self.fields)))?)
    }

    fn abort(&mut self, unit: &Unit) {
        lock(&self.sums).remove(&unit.id());
    }
}
