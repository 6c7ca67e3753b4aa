//! An expression as stages hold it.

use std::str::FromStr;

use icu_normalizer::ComposingNormalizerBorrowed;

use super::compile::Compiler;
use super::condition::{self, Condition};
use super::evaluate::{Evaluator, Findings};
use super::mistake::Mistake;
use super::node::ExprNode;
use super::syntax;
use crate::tuple::{Field, Kind, Rows, Span};
use crate::value::Notation;

/// A compiled expression. Find the columns of its [`Self::fields`] in a batch, and then ask for
/// its [`Self::values`], or where it [`Self::holds`].
#[derive(Clone)]
pub struct Expression {
    root: ExprNode,
    fields: Vec<String>,
    numbers: Vec<String>,
    /// Which of its fields it computes with, or puts in order.
    figures: Vec<usize>,
    /// Whether it holds where it is NULL.
    holds_if_null: bool,
}

/// `NAME = EXPRESSION`, as `map --set` takes it.
#[derive(Clone)]
pub struct Assignment {
    pub name: String,
    pub expression: Expression,
}

impl Expression {
    fn compile(source: &str) -> Result<Self, Mistake> {
        let mut compiler = Compiler::default();
        let root = compiler.value(&syntax::parse(source)?)?;
        let Compiler { fields, numbers, figures, .. } = compiler;
        Ok(Self { root, fields, numbers, figures, holds_if_null: false })
    }

    /// Reads `FIELD OPERATOR VALUE`, as `filter --where` takes it.
    pub fn condition(source: &str) -> Result<Self, String> {
        let source = ComposingNormalizerBorrowed::new_nfc().normalize(source);
        let Condition { field, test, holds_if_empty } = condition::parse(&source)?;
        let is_numeric =
            matches!(&test, ExprNode::Compare(_, operands) if !operands[1].is_quoted());
        let numbers = Vec::from_iter(is_numeric.then(|| field.clone()));
        let figures = test.figures().collect();
        Ok(Self {
            root: test,
            fields: vec![field],
            numbers,
            figures,
            holds_if_null: holds_if_empty,
        })
    }

    /// The fields that it names.
    pub fn fields(&self) -> &[String] {
        &self.fields
    }

    /// Those of its fields that it may use as numbers.
    pub fn numbers(&self) -> &[String] {
        &self.numbers
    }

    /// The type of its values, given the `columns` that its fields have among `fields`.
    pub fn kind(&self, fields: &[Field], columns: &[usize]) -> Kind {
        self.root.kind(&|field| fields[columns[field]].kind).unwrap_or_default()
    }

    /// How its values are to be read.
    pub fn notation(&self, fields: &[Field], columns: &[usize]) -> Notation {
        self.root.notation(&|field| fields[columns[field]].notation)
    }

    /// Its value in each row. New text is added to the rows' buffer.
    pub fn values(&self, rows: &mut Rows, columns: &[usize], found: &mut Findings) -> Vec<Span> {
        let (all, mut evaluator) = (0..rows.len(), self.evaluator(rows, columns, found));
        let values = match evaluator.quick_texts(&self.root) {
            Some(values) => values,
            None => evaluator.texts(&self.root, &Vec::from_iter(all)),
        };
        evaluator.note_empty_terms(|row| values[row].len() == 0);
        values
    }

    /// The same values as [packed](crate::value::number::packed) cells, if it is plain arithmetic on
    /// plain numbers.
    pub fn packed_values(
        &self,
        rows: &mut Rows,
        columns: &[usize],
        found: &mut Findings,
    ) -> Option<Vec<Span>> {
        self.evaluator(rows, columns, found).quick_packed(&self.root)
    }

    fn evaluator<'a>(
        &'a self,
        rows: &'a mut Rows,
        columns: &'a [usize],
        found: &'a mut Findings,
    ) -> Evaluator<'a> {
        found.figures.extend(self.figures.iter().map(|&field| columns[field]));
        Evaluator::new(rows, &self.fields, columns, found)
    }

    /// Whether it is true, rather than false or NULL, in each of the rows `among`, which ascend.
    pub fn holds(
        &self,
        rows: &mut Rows,
        among: &[usize],
        columns: &[usize],
        found: &mut Findings,
    ) -> impl Iterator<Item = bool> + use<> {
        let mut evaluator = self.evaluator(rows, columns, found);
        let (truths, if_null) = (evaluator.truths(&self.root, among), self.holds_if_null);
        evaluator
            .note_empty_terms(|row| among.binary_search(&row).is_ok_and(|at| truths[at].is_none()));
        truths.into_iter().map(move |truth| truth.unwrap_or(if_null))
    }
}

impl FromStr for Expression {
    type Err = String;

    fn from_str(source: &str) -> Result<Self, String> {
        // Tables are read in NFC, whatever the keyboard gave.
        let source = ComposingNormalizerBorrowed::new_nfc().normalize(source);
        Self::compile(&source).map_err(|mistake| mistake.shown_in(&source))
    }
}

impl FromStr for Assignment {
    type Err = String;

    fn from_str(source: &str) -> Result<Self, String> {
        let source = ComposingNormalizerBorrowed::new_nfc().normalize(source);
        let (name, rest) = syntax::assigned_name(&source)
            .ok_or("write it as NAME = EXPRESSION, such as 'revenue = price * quantity'")?;
        // Blanks stand in for the name, so that a mistake has its place in the whole text.
        let head = source[..source.len() - rest.len()].chars();
        let blanks = String::from_iter(head.map(|c| if c == '\n' { c } else { ' ' }));
        match Expression::compile(&(blanks + rest)) {
            Ok(expression) => Ok(Self { name, expression }),
            Err(mistake) => Err(mistake.shown_in(&source)),
        }
    }
}
