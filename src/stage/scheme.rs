//! `scheme`: lines into named fields.

use super::shared::rejects;
use super::{Description, InputForm, Stage, Surroundings};
use crate::base::Result;
use crate::source::OwnOutput;
use crate::table::{TableOptions, TableReader};
use crate::topology::{Run, StageBuilder};
use crate::tuple::{NameList, Shape, Wanted, name_list};

#[derive(clap::Args)]
#[command(
    about = "Turn lines into named fields",
    long_about = "Turn lines into named fields. With no options it reads a table with a header \
        (commas, tabs or semicolons) or JSON. Values stay as they were typed. A row with the \
        wrong number of fields, or a value that is not of its declared type, is a bad row.",
    after_help = "Examples:
  tuplekit scheme --select name,city people.csv
  tuplekit scheme --fields id,x:float,beats:int --bad-rows skip log.txt
  tuplekit scheme --from access-log access.log then count --by status
  tuplekit scheme --regex '^(?<level>[A-Z]+) (?<text>.*)' app.log then count --by level
  tuplekit scheme --field log container.log then count --by stream,level
  tuplekit scheme --def sensor.toml log.txt then summarize --by uwb_id --mean heart_rate"
)]
pub struct Scheme {
    /// Keep only these fields, in this order
    #[arg(long, value_name = "FIELD,...", value_parser = name_list)]
    select: Vec<NameList>,

    /// Read the record that this field holds, and keep the other fields
    #[arg(long, value_name = "NAME")]
    field: Option<String>,

    #[command(flatten)]
    reading: TableOptions,
}

impl Scheme {
    /// The stage that another implies, with that one's options and the fields that it names.
    pub fn new(reading: TableOptions, named: Vec<String>) -> Self {
        Self {
            select: Vec::new(),
            field: None,
            reading: TableOptions { named, field: None, ..reading },
        }
    }
}

impl Stage for Scheme {
    fn load(&mut self, run: &Run) -> Result<()> {
        self.reading = self.reading.resolve(run)?;
        if !self.select.is_empty() {
            self.reading.select = self.select.concat();
        }
        self.reading.field = self.field.clone().or(self.reading.field.take());
        Ok(())
    }

    fn describe(&self) -> Description {
        if let Some(field) = &self.reading.field {
            // The options describe the field's records, and not the table that has the field.
            let TableOptions { bad_rows, rejects, .. } = self.reading.clone();
            return Description {
                takes: InputForm::Fields,
                fields: vec![field.clone()],
                reading: TableOptions { bad_rows, rejects, ..TableOptions::default() },
                ..Default::default()
            };
        }
        Description {
            takes: InputForm::Records,
            reading: self.reading.clone(),
            ..Default::default()
        }
    }

    fn output(&self, input: &Shape, _: &Surroundings) -> Result<Shape> {
        Ok(input.with_rows(TableReader::new(&self.reading, input)?.fields))
    }

    fn table_columns(&self, wanted: &Wanted) -> Option<Wanted> {
        self.reading.columns_to_cut(wanted)
    }

    fn build(self: Box<Self>, builder: &mut StageBuilder, around: &Surroundings) -> Result<()> {
        builder.emits_only(&around.wanted);
        TableReader::new(&self.reading, builder.input)?.build(
            builder,
            &self.reading,
            &around.wanted,
        )
    }

    fn outputs(&self) -> Vec<OwnOutput> {
        rejects(&self.reading)
    }
}
