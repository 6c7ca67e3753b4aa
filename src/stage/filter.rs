//! `filter`: keeps the tuples that meet conditions.

use std::cmp::Ordering;

use std::str::FromStr;

use icu_normalizer::ComposingNormalizerBorrowed;
use regex::bytes::Regex;

use super::shared::{RowChecks, Words, rejects};
use super::{Description, InputForm, Stage, Surroundings};
use crate::base::{Fault, Result};
use crate::expression::{Expression, Findings};
use crate::source::OwnOutput;
use crate::table::TableOptions;
use crate::topology::{Emit, Run, StageBuilder, Task, Work};
use crate::tuple::{Batch, Picker, Shape, Unit, Wanted};
use crate::value::number::{Decimal, complaint};

#[derive(clap::Args)]
#[command(
    about = "Keep the tuples that meet conditions",
    long_about = "Keep the tuples that meet every condition. A condition is a field, an operator \
        and a value. The operators are = != < <= > >=, and ~ and !~ for a regular expression. \
        Numbers compare by value; put quotes around a value to compare it as text. --if takes \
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
    conditions: Vec<Condition>,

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
    fn fields(&self) -> Vec<String> {
        self.conditions.iter().map(|condition| condition.field.clone()).collect()
    }
}

impl Stage for Filter {
    fn load(&mut self, run: &Run) -> Result<()> {
        let compared = self
            .conditions
            .iter()
            .filter(|condition| matches!(condition.test, Test::Compares { number: Some(_), .. }));
        let computed = self.expressions.iter().flat_map(Expression::numbers);
        let numbers =
            Some(compared.map(|condition| &condition.field).chain(computed).cloned().collect());
        self.reading = TableOptions { numbers, ..self.reading.resolve(run)? };
        Ok(())
    }

    fn describe(&self) -> Description {
        let in_expressions = self.expressions.iter().flat_map(Expression::fields);
        Description {
            takes: InputForm::Fields,
            fields: self.fields().into_iter().chain(in_expressions.cloned()).collect(),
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
        let (fields, checks) = (Picker::new(self.fields()), RowChecks::new(&self.reading, builder));
        let Self { conditions, expressions, any, .. } = *self;
        let with_picker =
            |expression: Expression| (Picker::new(expression.fields().to_vec()), expression);
        let expressions = expressions.into_iter().map(with_picker).collect();
        builder.main(Work::parallel(Filtering { conditions, fields, expressions, any, checks }))
    }

    fn outputs(&self) -> Vec<OwnOutput> {
        rejects(&self.reading)
    }
}

#[derive(Clone)]
struct Condition {
    field: String,
    test: Test,
}

#[derive(Clone)]
enum Test {
    Matches(Regex, bool),
    /// The value must stand to `text` in one of the `accepted` ways.
    Compares {
        accepted: &'static [Ordering],
        is_equality: bool,
        text: String,
        number: Option<Decimal>,
    },
}

impl FromStr for Condition {
    type Err = String;

    fn from_str(condition: &str) -> Result<Self, String> {
        use Ordering::{Equal, Greater, Less};
        let malformed =
            || "write it as FIELD OPERATOR VALUE, with one of = != < <= > >= ~ !~".to_owned();
        let (field, rest) =
            condition.split_at(condition.find(['=', '!', '<', '>', '~']).ok_or_else(malformed)?);
        let operators = ["==", "!=", "<=", ">=", "!~", "=~", "<>", "=>", "=<", "=", "<", ">", "~"];
        let operator = operators
            .into_iter()
            .find(|operator| rest.starts_with(operator))
            .ok_or_else(malformed)?;
        let value = rest[operator.len()..].trim();
        let unquoted = ['"', '\'']
            .into_iter()
            .find_map(|quote| value.strip_prefix(quote)?.strip_suffix(quote));
        // Tables are read in NFC, whatever the keyboard gave.
        let text = ComposingNormalizerBorrowed::new_nfc()
            .normalize(unquoted.unwrap_or(value))
            .into_owned();
        let compares = |accepted, is_equality| Test::Compares {
            accepted,
            is_equality,
            number: Decimal::parse(value.as_bytes()),
            text: text.clone(),
        };
        let is_ordering = operator.starts_with(['<', '>']) && unquoted.is_none();
        let begins_as_number =
            value.trim_start_matches(['-', '+']).starts_with(|c: char| c.is_ascii_digit());
        let test = match operator {
            _ if is_ordering
                && begins_as_number
                && [",", " and ", " or "].iter().any(|odd| value.contains(odd)) =>
            {
                return Err(
                    "write a number as 2.5, repeat --where for each condition, or put quotes \
                     around text"
                        .to_owned(),
                );
            }
            _ if field.trim().is_empty() => return Err(malformed()),
            "~" | "!~" => Test::Matches(
                Regex::new(&text).map_err(|error| error.to_string())?,
                operator == "~",
            ),
            "=" | "==" => compares(&[Equal], true),
            "!=" => compares(&[Less, Greater], true),
            "<" => compares(&[Less], false),
            "<=" => compares(&[Less, Equal], false),
            ">" => compares(&[Greater], false),
            ">=" => compares(&[Greater, Equal], false),
            _ => return Err(malformed()),
        };
        Ok(Self { field: field.trim().to_owned(), test })
    }
}

impl Condition {
    /// A missing value is neither less nor greater than anything. Text cannot be ordered against a
    /// number, and makes a bad row.
    fn holds(&self, value: &[u8]) -> Result<bool, String> {
        let (accepted, is_equality, text, number) = match &self.test {
            Test::Matches(regex, wanted) => return Ok(regex.is_match(value) == *wanted),
            Test::Compares { accepted, is_equality, text, number } => {
                (accepted, *is_equality, text, number)
            }
        };
        let order = match number
            .as_ref()
            .map(|number| Decimal::parse(value).map(|value| value.cmp(number)))
        {
            _ if value.is_empty() && !is_equality => return Ok(false),
            Some(Some(order)) => order,
            Some(None) if !is_equality => return Err(complaint(&self.field, value, "a number")),
            _ => value.cmp(text.as_bytes()),
        };
        Ok(accepted.contains(&order))
    }
}

#[derive(Clone)]
struct Filtering {
    conditions: Vec<Condition>,
    fields: Picker,
    expressions: Vec<(Picker, Expression)>,
    any: bool,
    checks: RowChecks,
}

impl Task for Filtering {
    /// A row is settled by the first test that can, so that an earlier one guards a later one.
    fn data(&mut self, unit: &Unit, batch: Batch, emit: &mut Emit) -> Result<(), Fault> {
        let mut rows = batch.into_rows()?;
        let columns = self.fields.columns(&rows.fields)?;
        let (mut kept, mut unsettled, mut found) = (Vec::new(), Vec::new(), Findings::default());
        for row in 0..rows.len() {
            let mut outcomes = self
                .conditions
                .iter()
                .zip(columns)
                .map(|(condition, &column)| condition.holds(rows.value(row, column)));
            match outcomes.find(|outcome| *outcome != Ok(!self.any)) {
                None => unsettled.push(row),
                Some(Ok(true)) => kept.push(row),
                Some(Ok(false)) => {}
                Some(Err(cause)) => drop(found.bad.insert(row, cause)),
            }
        }
        for (fields, expression) in &mut self.expressions {
            let columns = fields.columns(&rows.fields)?;
            let mut truths = expression.holds(&mut rows, &unsettled, columns, &mut found);
            let settled = unsettled.extract_if(.., |_| truths.next() == Some(self.any));
            kept.extend(settled.filter(|_| self.any));
        }
        let mut kept = if self.any { kept } else { unsettled };
        let bad = self.checks.judge(unit, &rows, found)?;
        if !self.expressions.is_empty() {
            kept.retain(|row| bad.binary_search(row).is_err());
            kept.sort();
        }
        Ok(emit(Batch::Rows(rows.pick(&kept)))?)
    }

    fn seal(&mut self, unit: &Unit, _: &mut Emit) -> Result<(), Fault> {
        self.checks.seal(unit)
    }

    fn abort(&mut self, unit: &Unit) {
        self.checks.abort(unit);
    }
}
