//! `count`: how often each key occurs.

use std::path::PathBuf;

use super::Stage;
use super::shared::{Ranked, Totals, provide};
use super::split::Words;
use crate::aggregate::{self, Counts};
use crate::read::table::Reading;
use crate::topology::Plan;
use crate::tuple::{Result, WORD};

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
  tuplekit watch ./source --once then count --total --state totals"
)]
pub struct Count {
    /// The fields of the key
    #[arg(long, value_name = "FIELD,...", value_delimiter = ',', default_value = WORD)]
    by: Vec<String>,

    #[command(flatten)]
    ranked: Ranked,

    #[command(flatten)]
    totals: Totals,

    #[command(flatten)]
    words: Words,

    #[command(flatten)]
    reading: Reading,
}

impl Stage for Count {
    fn plan(&self, plan: &mut Plan) -> Result<()> {
        let numbers = Some(self.totals.fields().collect());
        let reading = Reading { numbers, ..self.reading.resolve(plan.run)? };
        let named: Vec<_> = self.by.iter().cloned().chain(self.totals.fields()).collect();
        provide(plan, &named, &reading, Some(&self.words))?;
        let shaped_by = format!("count{}", self.words.describe(plan.run)?);
        let spec =
            self.totals.spec(plan, Some(self.by.clone()), &self.ranked, &reading, shaped_by)?;
        aggregate::plan(plan, spec, Counts::new(self.ranked.ranking(), false))
    }

    fn is_total(&self) -> bool {
        self.totals.is_total()
    }

    fn outputs(&self) -> Vec<(&'static str, PathBuf)> {
        self.totals.outputs(&self.reading)
    }
}
