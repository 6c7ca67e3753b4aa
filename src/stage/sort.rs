//! `sort`: rows in the order of some of their fields.

use super::shared::{Words, is_followed, rejects};
use super::{Description, InputForm, Stage, Surroundings};
use crate::aggregate::SortSpec;
use crate::base::{Error, Result};
use crate::source::OwnOutput;
use crate::table::TableOptions;
use crate::topology::{Run, StageBuilder};
use crate::tuple::{NameList, Shape, Wanted, name_list};
use crate::value::quantity;

#[derive(clap::Args)]
#[command(
    about = "Put rows in order, or keep the first few",
    long_about = "Put the rows of each file, total or window in order, or with --total all of them. \
        Numbers come first, by value; then text, by its bytes, and dates as if in ISO 8601; then \
        empty cells. Ties keep their order. What does not fit in --memory goes to disk.",
    after_help = "Examples:
  tuplekit sort --by city,age people.csv
  tuplekit summarize --total --by path --sum bytes logs/ then sort -r --by bytes_sum --top 10"
)]
pub struct SortRows {
    /// The fields to order by
    #[arg(long, value_name = "FIELD,...", value_parser = name_list, required = true)]
    by: Vec<NameList>,

    /// Highest first, among the numbers and among the texts
    #[arg(short, long)]
    reverse: bool,

    /// Show only the first N rows of each file, or of the total
    #[arg(long, value_name = "N", value_parser = quantity::positive)]
    top: Option<usize>,

    /// Give one order for the whole input, instead of one for each file
    #[arg(long)]
    total: bool,

    #[command(flatten)]
    reading: TableOptions,
}

impl SortRows {
    fn spec(&self) -> SortSpec {
        SortSpec {
            by: self.by.concat(),
            reverse: self.reverse,
            top: self.top,
            total: self.total,
            any_currency: self.reading.any_currency,
        }
    }
}

impl Stage for SortRows {
    fn load(&mut self, run: &Run) -> Result<()> {
        self.reading =
            TableOptions { numbers: Some(self.by.concat()), ..self.reading.resolve(run)? };
        Ok(())
    }

    fn describe(&self) -> Description {
        Description {
            takes: InputForm::Fields,
            fields: self.by.concat(),
            reading: self.reading.clone(),
            words: Some(Words::default()),
            mixes_files: self.total,
            ..Description::default()
        }
    }

    fn output(&self, input: &Shape, around: &Surroundings) -> Result<Shape> {
        if around.cluster_role.is_some() {
            return Err(Error::usage(
                "--total would bring every row to one machine, so it cannot be a cluster's first \
                 total; sort each file, or sort after `count --total` or `summarize --total`",
            ));
        }
        if self.total && is_followed(input) {
            return Err(Error::usage(
                "--total would keep the rows of files that are edited or removed; give `watch \
                 --keep` --once, or sort each file",
            ));
        }
        self.spec().output(input)
    }

    fn reads(&self, wanted: &Wanted) -> Wanted {
        wanted.clone()
    }

    fn build(self: Box<Self>, builder: &mut StageBuilder, _: &Surroundings) -> Result<()> {
        let bad_rows = self.reading.bad_rows(builder);
        self.spec().build(builder, bad_rows)
    }

    fn is_total(&self) -> bool {
        self.total
    }

    fn outputs(&self) -> Vec<OwnOutput> {
        rejects(&self.reading)
    }
}
