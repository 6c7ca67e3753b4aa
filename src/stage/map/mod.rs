//! `map`: looks rows up in a table, computes fields, and keeps some.

mod index;
mod lookup;
mod mapping;
mod table;

use std::sync::Arc;

use super::shared::{RowChecks, RowNote, rejects};
use super::{Description, InputForm, Stage, Surroundings};
use crate::base::{Error, Result, Shown};
use crate::expression::Assignment;
use crate::source::OwnOutput;
use crate::table::TableOptions;
use crate::topology::{Run, StageBuilder, Work};
use crate::tuple::{FILE, Field, Fields, Shape, Units, Wanted};
use lookup::{Lookup, LookupOptions};
use mapping::{Changes, Mapping};

#[derive(clap::Args)]
#[command(
    about = "Compute fields, or add them from a lookup table",
    long_about = "Compute fields, or add them from a lookup table. --lookup applies first, then \
        each --set in turn, then --select. Text is read as a table, unless `line` is the only field \
        named.\n\n\
        Expressions are SQL's. \"Unit price\" is a field, and 'text' is text. An empty cell is \
        NULL, and true and false are 1 and 0. + - * are exact.\n\n\
        Operators: + - * / % || = != < <= > >= AND OR NOT IN BETWEEN LIKE ILIKE IS NULL CASE\n\n\
        Functions: abs round floor ceil ln sqrt pow least greatest lower upper trim length substr \
        replace split_part regexp_matches regexp_extract regexp_replace concat coalesce nullif \
        strptime strftime epoch seconds",
    after_help = "Examples:
  tuplekit map --set 'revenue = price * quantity' orders.csv then summarize --sum revenue
  tuplekit map --set \"month = strftime(date, '%Y-%m')\" orders.csv then count --by month
  tuplekit map --lookup products.csv --on sku --take category orders.csv
  tuplekit count book.txt then map --select count,word",
    group = clap::ArgGroup::new("changes").args(["lookup", "set", "select"]).required(true).multiple(true)
)]
pub struct Map {
    #[command(flatten)]
    lookup: LookupOptions,

    /// Add or replace a field; may be repeated, and sees the ones before it
    #[arg(long, value_name = "NAME = EXPRESSION")]
    set: Vec<Assignment>,

    /// Keep only these fields, in this order
    #[arg(long, value_name = "FIELD,...", value_delimiter = ',')]
    select: Vec<String>,

    #[command(flatten)]
    reading: TableOptions,

    #[arg(skip)]
    table: Option<Arc<Lookup>>,
}

impl Map {
    fn changes(&self) -> Changes {
        Changes {
            lookup: self.table.clone(),
            sets: self.set.clone(),
            select: self.select.clone(),
            any_currency: self.reading.any_currency,
            only_summarized: Vec::new(),
        }
    }

    fn looked_up(&self) -> &[Field] {
        self.table.as_ref().map_or(&[], |table| &table.fields)
    }

    /// The fields that it names and does not make itself.
    fn inputs(&self) -> Vec<String> {
        let mut inputs = Vec::from_iter(self.table.iter().flat_map(|table| &table.on).cloned());
        let mut made = self.looked_up().to_vec();
        let mut add = |names: &[String], made: &[Field]| {
            for name in names {
                if !made.iter().any(|field| field.is_called(name)) && !inputs.contains(name) {
                    inputs.push(name.clone());
                }
            }
        };
        for set in &self.set {
            add(set.expression.fields(), &made);
            made.push(Field::text(&set.name));
        }
        add(&self.select, &made);
        inputs
    }
}

impl Stage for Map {
    fn load(&mut self, run: &Run) -> Result<()> {
        self.reading = self.reading.resolve(run)?;
        self.table = self.lookup.load(&self.reading, run)?.map(Arc::new);
        Ok(())
    }

    fn describe(&self) -> Description {
        Description {
            takes: InputForm::Table,
            fields: self.inputs(),
            reading: self.reading.clone(),
            ..Description::default()
        }
    }

    fn output(&self, input: &Shape, _: &Surroundings) -> Result<Shape> {
        if let (Some(table), Units::Files) = (&self.table, input.units) {
            table.check_beside(&Fields::single(FILE)).map_err(Error::Usage)?;
        }
        // Where only the data will tell the input's fields, those that are named stand for them.
        let given = input.fields.clone();
        let given = given.unwrap_or_else(|| self.inputs().into_iter().map(Field::text).collect());
        let output = self.changes().bind(&given).map_err(Error::Usage)?.output;
        Ok(input.with_rows((input.fields.is_some() || !self.select.is_empty()).then_some(output)))
    }

    fn reads(&self, wanted: &Wanted) -> Wanted {
        let passed_on = if self.select.is_empty() { wanted.clone() } else { Wanted::named(&[]) };
        let looked_up = self.looked_up().iter().map(|field| &field.name);
        let made = looked_up.chain(self.set.iter().map(|set| &set.name));
        made.fold(passed_on, |wanted, name| wanted.before_adding(name))
    }

    fn build(self: Box<Self>, builder: &mut StageBuilder, around: &Surroundings) -> Result<()> {
        let unmatched = self
            .lookup
            .path()
            .map(|path| RowNote::new(format!("had no match in {}", Shown::path(path)), builder));
        let checks = RowChecks::new(&self.reading, self.reading.any_currency, builder);
        let changes = Changes { only_summarized: around.only_summarized.clone(), ..self.changes() };
        builder.main(Work::parallel(Mapping::new(changes, checks, unmatched)))
    }

    fn outputs(&self) -> Vec<OwnOutput> {
        rejects(&self.reading)
    }
}
