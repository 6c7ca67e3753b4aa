//! `count`: how often each key occurs.

use std::io::{self, IsTerminal};

use super::shared::{Adapter, Ranked, Totals, Words};
use super::{Description, InputForm, Stage, Surroundings};
use crate::aggregate::weights::{WeightColumn, WeightSpec};
use crate::aggregate::{AggregateSpec, GroupSpec};
use crate::base::{Error, Result};
use crate::source::OwnOutput;
use crate::table::TableOptions;
use crate::topology::{Run, StageBuilder};
use crate::tuple::{FILE, LINE, NameList, Shape, Units, WORD, Wanted, name_list};

#[derive(clap::Args)]
#[command(
    about = "Count words, lines or the values of any field",
    long_about = "Count how often each key occurs: for each file, or in all with --total. On text, \
        `word` implies a split, `line` counts whole lines, and any other field reads the text as a \
        table with a header.",
    after_help = "Examples:
  tuplekit count book.txt
  tuplekit count --total --ignore-case --top 20 books/
  tuplekit count --by city people.csv
  tuplekit count --with tfidf books/ then sort -r --by tfidf --top 10
  tuplekit watch ./source --once then count --out reports
  tuplekit watch ./source --once then count --total --state totals"
)]
pub struct Count {
    /// The fields of the key
    #[arg(long, value_name = "FIELD,...", value_parser = name_list, default_value = WORD)]
    by: Vec<NameList>,

    /// Add these columns after `count`
    #[arg(long, value_name = "COLUMN,...", value_delimiter = ',')]
    with: Vec<WeightColumn>,

    #[command(flatten)]
    ranked: Ranked,

    #[command(flatten)]
    totals: Totals,

    #[command(flatten)]
    words: Words,

    #[command(flatten)]
    reading: TableOptions,
}

impl Count {
    fn weights(&self) -> Option<WeightSpec> {
        let (ranking, is_total) = (self.ranked.ranking(), self.totals.is_total());
        (!self.with.is_empty()).then(|| WeightSpec {
            weights: self.with.clone(),
            ranking,
            is_total,
        })
    }

    fn spec(&self) -> AggregateSpec {
        let plain = || GroupSpec::counts(self.ranked.ranking());
        let groups = self.weights().map_or_else(plain, |weights| weights.groups());
        self.totals.spec(Some(self.by.concat()), groups)
    }
}

fn has_file(input: &Shape) -> bool {
    input.fields.as_ref().is_some_and(|fields| fields.has(FILE))
}

impl Stage for Count {
    fn load(&mut self, run: &Run) -> Result<()> {
        let numbers = Some(self.totals.fields().collect());
        self.reading = TableOptions { numbers, ..self.reading.resolve(run)? };
        self.totals.load();
        self.words.load(run)
    }

    fn describe(&self) -> Description {
        Description {
            takes: InputForm::Fields,
            fields: self.by.iter().flatten().cloned().chain(self.totals.fields()).collect(),
            reading: self.reading.clone(),
            words: Some(self.words.clone()),
            ..Description::default()
        }
    }

    fn output(&self, input: &Shape, around: &Surroundings) -> Result<Shape> {
        let Some(weights) = self.weights() else {
            return self.totals.output(&self.spec(), input, around);
        };
        let names_files = weights.counts_files() && !has_file(input);
        if names_files && input.units != Units::Files {
            return Err(Error::usage(
                "`files` needs input that comes as files, or has a `file` field",
            ));
        }
        let input = if names_files { &Adapter::NameFile.output(input) } else { input };
        // One count that changes moves every share, so running totals are always whole.
        let around = Surroundings { redrawn: true, ..around.clone() };
        weights.output(self.totals.output(&self.spec(), input, &around)?)
    }

    fn reads(&self, _: &Wanted) -> Wanted {
        Wanted::if_present(&[FILE])
    }

    fn build(self: Box<Self>, builder: &mut StageBuilder, around: &Surroundings) -> Result<()> {
        let is_by_file =
            matches!(&self.by.concat()[..], [field] if field.eq_ignore_ascii_case(FILE));
        let has_lines = builder.input.fields.as_ref().is_some_and(|fields| fields.has(LINE));
        if is_by_file && has_lines && io::stderr().is_terminal() {
            let stage = builder.stage_name();
            builder
                .run
                .note(format_args!("{stage}: these are lines; `measure` gives each file's words"));
        }

        let mut stage = "count".to_owned();
        if self.weights().is_some_and(|weights| weights.counts_files()) {
            stage += " --with files";
            if !has_file(builder.input) {
                Adapter::NameFile.build(builder, &self.reading);
            }
        }
        self.totals.build(&stage, self.spec(), &self.reading, builder, around)?;
        if let Some(weights) = self.weights() {
            weights.build(builder);
        }
        Ok(())
    }

    fn needs_every_file(&self) -> bool {
        self.weights().is_some_and(|weights| weights.needs_every_file())
    }

    fn is_total(&self) -> bool {
        self.totals.is_total()
    }

    fn outputs(&self) -> Vec<OwnOutput> {
        self.totals.outputs(&self.reading)
    }
}
