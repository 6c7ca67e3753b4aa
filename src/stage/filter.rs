//! `filter`: keeps the tuples that meet conditions.

use super::shared::{RowChecks, Words, rejects};
use super::{Description, InputForm, Stage, Surroundings};
use crate::base::{Fault, Result};
use crate::expression::{Expression, Findings};
use crate::source::OwnOutput;
use crate::table::TableOptions;
use crate::topology::{Emit, Run, StageBuilder, Task, Work};
use crate::tuple::{Batch, Picker, Shape, Unit, Wanted};

#[derive(clap::Args)]
#[command(
    about = "Keep the tuples that meet conditions",
    long_about = "Keep the tuples that meet every condition. A condition is a field, an operator \
        and a value. The operators are = != < <= > >=, and ~ and !~ for a regular expression. \
        Numbers and dates compare by value; put quotes around a value to compare it as text. --if takes \
        an expression, as `map` does.",
    after_help = "Examples:
  tuplekit filter --where 'heart_rate > 100' --where 'state = ok' readings.csv
  tuplekit filter --where 'line ~ ERROR|WARN' app.log then count
  tuplekit filter --if \"price * quantity > 100 AND city IN ('Oslo', 'Bern')\" orders.csv
  tuplekit count book.txt then filter --where 'word ~ ^[A-Z]'"
)]
pub struct Filter {
    /// A condition, such as 'age >= 18'; may be repeated
    #[arg(long = "where", value_name = "CONDITION", required_unless_present = "expressions")]
    #[arg(value_parser = Expression::condition)]
    conditions: Vec<Expression>,

    /// A condition in SQL, such as 'price * quantity > 100'; may be repeated
    #[arg(long = "if", value_name = "EXPRESSION", allow_hyphen_values = true)]
    expressions: Vec<Expression>,

    /// Keep a tuple that meets any one condition
    #[arg(long)]
    any: bool,

    #[command(flatten)]
    reading: TableOptions,
}

impl Filter {
    fn tests(&self) -> impl Iterator<Item = &Expression> {
        self.conditions.iter().chain(&self.expressions)
    }
}

impl Stage for Filter {
    fn load(&mut self, run: &Run) -> Result<()> {
        let numbers = Some(self.tests().flat_map(Expression::numbers).cloned().collect());
        self.reading = TableOptions { numbers, ..self.reading.resolve(run)? };
        Ok(())
    }

    fn describe(&self) -> Description {
        Description {
            takes: InputForm::Fields,
            fields: self.tests().flat_map(Expression::fields).cloned().collect(),
            reading: self.reading.clone(),
            words: Some(Words::default()),
            ..Description::default()
        }
    }

    fn output(&self, input: &Shape, _: &Surroundings) -> Result<Shape> {
        Ok(input.clone())
    }

    fn reads(&self, wanted: &Wanted) -> Wanted {
        wanted.clone()
    }

    fn build(self: Box<Self>, builder: &mut StageBuilder, _: &Surroundings) -> Result<()> {
        // Each row is tested by itself, so no result holds two currencies.
        let checks = RowChecks::new(&self.reading, true, builder);
        let tests = self.tests().map(|test| (Picker::new(test.fields().to_vec()), test.clone()));
        builder.main(Work::parallel(Filtering { tests: tests.collect(), any: self.any, checks }))
    }

    fn outputs(&self) -> Vec<OwnOutput> {
        rejects(&self.reading)
    }
}

#[derive(Clone)]
struct Filtering {
    tests: Vec<(Picker, Expression)>,
    any: bool,
    checks: RowChecks,
}

impl Task for Filtering {
    /// A row is settled by the first test that can, so that an earlier one guards a later one.
    fn data(&mut self, unit: &Unit, batch: Batch, emit: &mut Emit) -> Result<(), Fault> {
        let mut rows = batch.into_rows()?;
        let (mut kept, mut unsettled) = (Vec::new(), Vec::from_iter(0..rows.len()));
        let mut found = Findings::default();
        for (fields, test) in &mut self.tests {
            let columns = fields.columns(&rows.fields)?;
            let mut truths = test.holds(&mut rows, &unsettled, columns, &mut found);
            let settled = unsettled.extract_if(.., |_| truths.next() == Some(self.any));
            kept.extend(settled.filter(|_| self.any));
        }
        kept.sort();
        let mut kept = if self.any { kept } else { unsettled };
        let bad = self.checks.judge(unit, &rows, found)?;
        if !bad.is_empty() {
            kept.retain(|row| bad.binary_search(row).is_err());
        }
        Ok(emit(Batch::Rows(rows.pick(&kept)))?)
    }

    fn seal(&mut self, unit: &Unit, _: &mut Emit) -> Result<(), Fault> {
        self.checks.seal(unit)
    }
}
