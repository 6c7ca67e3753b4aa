//! `scheme`: lines into named fields.

use std::path::PathBuf;

use super::Stage;
use super::shared::{check_messages, rejects};
use crate::read::table::{self, Reading};
use crate::topology::Plan;
use crate::tuple::Result;

#[derive(clap::Args)]
#[command(
    about = "Turn lines into named fields",
    long_about = "Turn lines into named fields. With no options it reads a table with a header \
        (commas, tabs or semicolons) or JSON Lines. Values stay as they were typed. A row with the \
        wrong number of fields, or a value that is not of its declared type, is a bad row.",
    after_help = "Examples:
  tuplekit scheme --select name,city people.csv
  tuplekit scheme --fields id,x:float,beats:int --bad-rows skip log.txt
  tuplekit scheme --regex '^(?<level>[A-Z]+) (?<text>.*)' app.log then count --by level
  tuplekit scheme --def sensor.toml log.txt then summarize --by uwb_id --mean heart_rate"
)]
pub struct Scheme {
    /// Keep only these fields, in this order
    #[arg(long, value_name = "FIELD,...", value_delimiter = ',')]
    select: Vec<String>,

    #[command(flatten)]
    reading: Reading,
}

impl Stage for Scheme {
    fn plan(&self, plan: &mut Plan) -> Result<()> {
        let reading = self.reading.resolve(plan.run)?;
        check_messages(plan, &reading)?;
        table::plan(
            plan,
            &reading,
            if self.select.is_empty() { &reading.select } else { &self.select },
        )
    }

    fn outputs(&self) -> Vec<(&'static str, PathBuf)> {
        rejects(&self.reading)
    }
}
