//! Evaluates a node for many rows at once.
//!
//! Each node is asked only for the rows that need it, so `CASE`, `AND`, `OR` and `coalesce` guard
//! what follows them. Where a row cannot be evaluated, its value is NULL and the cause is noted.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use bstr::ByteSlice;

use super::column::{Column, at};
use crate::base::excerpt;
use crate::expression::node::ExprNode;
use crate::expression::number::{Binary, Number};
use crate::tuple::{Field, Rows, Span};
use crate::value::number::{Currency, is_missing};
use crate::value::{Notation, Unreadable};

/// What evaluating one batch brought to light, beside the values. The stage acts on it.
#[derive(Default)]
pub struct Findings {
    /// The rows that could not be evaluated, each with the first cause.
    pub bad: BTreeMap<usize, String>,
    /// The first row with a cell that has two readings, and the message. It fails the unit.
    pub doubt: Option<(usize, String)>,
    /// The first row whose arithmetic met an amount in another currency than its column's.
    pub other_currency: Option<(usize, String)>,
    /// The currencies that it met in fields whose heads showed none, each with its first row.
    pub new_currencies: BTreeMap<(String, Currency), usize>,
    /// The rows that have no value because `+` or `-` met an empty cell.
    pub empty_terms: BTreeSet<usize>,
    /// The columns whose cells were computed with, or put in order.
    pub figures: BTreeSet<usize>,
}

pub struct Evaluator<'a> {
    pub data: &'a mut Vec<u8>,
    pub(super) cells: &'a [Span],
    pub(super) width: usize,
    fields: &'a [Field],
    /// The name and the column of each of the expression's fields.
    names: &'a [String],
    pub(super) columns: &'a [usize],
    pub found: &'a mut Findings,
    /// The rows in which `+` or `-` has met an empty cell.
    empty_terms: Vec<usize>,
}

impl<'a> Evaluator<'a> {
    /// Spans reach 2 GiB, and one more value must fit.
    pub const MOST_BYTES: usize = 1 << 30;
    pub const FULL: &'static str = "the values computed for it and its neighbours pass 1 GiB";

    pub fn new(
        rows: &'a mut Rows,
        names: &'a [String],
        columns: &'a [usize],
        found: &'a mut Findings,
    ) -> Self {
        let width = rows.width();
        Self {
            data: Arc::make_mut(&mut rows.data),
            cells: &rows.cells,
            width,
            fields: &rows.fields,
            empty_terms: Vec::new(),
            names,
            columns,
            found,
        }
    }

    /// The value of `node` in each of `rows`.
    pub fn evaluate(&mut self, node: &ExprNode, rows: &[usize]) -> Column {
        match node {
            ExprNode::Field(field) => {
                let column = self.columns[*field];
                Column::Texts(
                    rows.iter().map(|row| self.cells[row * self.width + column]).collect(),
                )
            }
            ExprNode::Number(number) => Column::Numbers(vec![number.clone(); rows.len()]),
            ExprNode::Amount(amount) => {
                Column::Numbers(vec![Number::Exact(amount.value.clone()); rows.len()])
            }
            ExprNode::Seconds(duration) => self.seconds(duration, rows),
            ExprNode::Truth(truth) => Column::Truths(vec![Some(*truth); rows.len()]),
            ExprNode::Text(text) => {
                Column::Texts(vec![Span::append(self.data, text.as_bytes()); rows.len()])
            }
            ExprNode::Unary(operation, operand) => {
                let mut numbers = self.numbers(operand, rows);
                for (&row, x) in rows.iter().zip(&mut numbers) {
                    *x = operation.apply(x).unwrap_or_else(|cause| self.null_because(row, cause));
                }
                Column::Numbers(numbers)
            }
            ExprNode::Binary(operation, operands) => self.arithmetic(*operation, operands, rows),
            ExprNode::Compare(comparison, operands) => self.compare(*comparison, operands, rows),
            ExprNode::Among(value, literals) => self.among(value, literals, rows),
            ExprNode::Matches(text, regex) => {
                Column::Truths(self.of_filled(text, rows, |text| regex.is_match(text)).collect())
            }
            ExprNode::Length(text) => {
                let lengths =
                    self.of_filled(text, rows, |text| Number::from(text.chars().count() as i64));
                Column::Numbers(lengths.map(|length| length.unwrap_or(Number::Null)).collect())
            }
            ExprNode::IsNull(value) => {
                Column::Truths(self.evaluate(value, rows).nulls().into_iter().map(Some).collect())
            }
            ExprNode::Not(condition) => {
                let truths = self.truths(condition, rows).into_iter();
                Column::Truths(truths.map(|truth| truth.map(|truth| !truth)).collect())
            }
            ExprNode::All(conditions) => self.until(false, conditions, rows),
            ExprNode::Any(conditions) => self.until(true, conditions, rows),
            ExprNode::Case(branches, otherwise) => self.case(branches, otherwise, rows),
            ExprNode::Coalesce(values) => {
                self.coalesce(values, ExprNode::are_ordered_as_numbers(values), rows)
            }
            ExprNode::Extreme(wanted, values) => self.extreme(node, *wanted, values, rows),
            ExprNode::OfText(function, arguments) => {
                self.of_text(function, arguments, &self.notation(node), rows)
            }
            ExprNode::OfTime(function, time) => self.of_time(function, time, rows),
        }
    }

    /// A function of each text that is not NULL.
    pub fn of_filled<T>(
        &mut self,
        node: &ExprNode,
        rows: &[usize],
        function: impl Fn(&[u8]) -> T,
    ) -> impl Iterator<Item = Option<T>> {
        let texts = self.texts(node, rows).into_iter();
        texts.map(move |text| (text.len() > 0).then(|| function(text.of(self.data))))
    }

    fn arithmetic(
        &mut self,
        operation: Binary,
        operands: &[ExprNode; 2],
        rows: &[usize],
    ) -> Column {
        let [mut left, right] = operands.each_ref().map(|node| {
            let numbers = self.numbers(node, rows);
            if matches!(operation, Binary::Plus | Binary::Minus) && self.name(node).is_some() {
                let empty = rows.iter().zip(&numbers).filter(|(_, number)| number.is_null());
                self.empty_terms.extend(empty.map(|(&row, _)| row));
            }
            numbers
        });
        if let Some(problem) = self.adds_two_currencies(operation, operands) {
            let is_filled = |number: &Number| !number.is_null() && !number.is_zero();
            if let Some(at) =
                left.iter().zip(&right).position(|(a, b)| is_filled(a) && is_filled(b))
            {
                self.mix_currencies(rows[at], problem);
            }
        }
        for ((&row, a), b) in rows.iter().zip(&mut left).zip(&right) {
            if let Err(cause) = operation.apply(a, b) {
                *a = self.null_because(row, cause);
            }
        }
        Column::Numbers(left)
    }

    /// The message for a sum or a difference of two fields, if they are in different currencies.
    pub fn adds_two_currencies(
        &self,
        operation: Binary,
        operands: &[ExprNode; 2],
    ) -> Option<String> {
        let [left, right] = operands.each_ref().map(|node| {
            let notation = self.notation(node);
            self.name(node).zip(notation.currency).filter(|_| !notation.any_currency)
        });
        let ((_, first), (name, own)) = left.zip(right)?;
        (matches!(operation, Binary::Plus | Binary::Minus) && first != own)
            .then(|| first.clash(own, name))
    }

    /// Notes a row whose result is made of amounts in two currencies.
    #[cold]
    pub fn mix_currencies(&mut self, row: usize, problem: String) {
        if self.found.other_currency.as_ref().is_none_or(|(first, _)| row < *first) {
            self.found.other_currency = Some((row, problem));
        }
    }

    /// `AND` and `OR`: a row is settled by the first condition that is `decisive` for it.
    fn until(&mut self, decisive: bool, conditions: &[ExprNode], rows: &[usize]) -> Column {
        let mut results = vec![Some(!decisive); rows.len()];
        let mut open = Vec::from_iter(0..rows.len());
        for condition in conditions {
            for (&position, truth) in open.iter().zip(self.truths(condition, &at(rows, &open))) {
                if truth != Some(!decisive) {
                    results[position] = truth;
                }
            }
            open.retain(|&position| results[position] != Some(decisive));
        }
        Column::Truths(results)
    }

    fn case(&mut self, branches: &[[ExprNode; 2]], otherwise: &ExprNode, rows: &[usize]) -> Column {
        let (mut open, mut parts) = (Vec::from_iter(0..rows.len()), Vec::new());
        for [condition, result] in branches {
            let mut truths = self.truths(condition, &at(rows, &open)).into_iter();
            let taken = Vec::from_iter(open.extract_if(.., |_| truths.next() == Some(Some(true))));
            let values = self.branch(result, &at(rows, &taken));
            parts.push((taken, values));
        }
        let values = self.branch(otherwise, &at(rows, &open));
        parts.push((open, values));
        self.merge(rows, parts)
    }

    /// Among numbers, it passes over `NA` and its kin too.
    pub fn coalesce(&mut self, values: &[ExprNode], are_numbers: bool, rows: &[usize]) -> Column {
        let (mut open, mut parts) = (Vec::from_iter(0..rows.len()), Vec::new());
        for value in values {
            let mut column = self.branch(value, &at(rows, &open));
            if let (Column::Texts(texts), true) = (&mut column, are_numbers) {
                let missing = texts.iter_mut().filter(|text| is_missing(text.of(self.data)));
                missing.for_each(|text| *text = Span::default());
            }
            let (asked, mut nulls) = (open.clone(), column.nulls().into_iter());
            open.retain(|_| nulls.next() == Some(true));
            parts.push((asked, column));
        }
        self.merge(rows, parts)
    }

    /// Adds what `write` writes to the batch's buffer, as a value of `row`.
    #[inline(always)]
    pub fn append(&mut self, row: usize, write: impl FnOnce(&mut Vec<u8>)) -> Span {
        let start = self.data.len();
        write(self.data);
        if self.data.len() > Self::MOST_BYTES {
            self.data.truncate(start);
            self.fail(row, Self::FULL.to_owned());
        }
        Span::new(start, self.data.len())
    }

    /// The field that `node` is, if it is nothing more.
    pub fn name(&self, node: &ExprNode) -> Option<&'a str> {
        if let ExprNode::Field(field) = node { Some(&self.names[*field]) } else { None }
    }

    #[cold]
    pub fn fail(&mut self, row: usize, cause: String) {
        self.found.bad.entry(row).or_insert(cause);
    }

    fn null_because(&mut self, row: usize, cause: &str) -> Number {
        self.fail(row, cause.to_owned());
        Number::Null
    }

    /// Notes a row for which the whole unit fails.
    #[cold]
    pub fn fail_unit(&mut self, row: usize, cause: String) {
        if self.found.doubt.as_ref().is_none_or(|(first, _)| row < *first) {
            self.found.doubt = Some((row, cause));
        }
    }

    /// Makes a bad row, or fails the unit for a cell in doubt.
    pub fn fail_as(&mut self, row: usize, why: Unreadable, cause: String) {
        if why == Unreadable::InDoubt { self.fail_unit(row, cause) } else { self.fail(row, cause) }
    }

    /// Makes a bad row, because `value`, which `node` gave, is not `what` it has to be.
    pub fn refuse(&mut self, row: usize, node: &ExprNode, value: Span, what: &str) {
        self.refuse_as::<()>(row, node, value, Unreadable::Other, what);
    }

    /// The same, for any reason. It gives NULL.
    #[cold]
    pub fn refuse_as<T>(
        &mut self,
        row: usize,
        node: &ExprNode,
        value: Span,
        why: Unreadable,
        what: &str,
    ) -> Option<T> {
        let value = value.of(self.data);
        let cause = match self.name(node) {
            None if why == Unreadable::Other => {
                format!("the computed value {} is not {what}", excerpt(value))
            }
            field => self.notation(node).complaint(field.unwrap_or("…"), value, why, what),
        };
        self.fail_as(row, why, cause);
        None
    }

    /// How the values of `node` are read.
    pub fn notation(&self, node: &ExprNode) -> Notation {
        node.notation(&|field| self.fields[self.columns[field]].notation)
    }

    /// Adds to the findings the rows in which `+` or `-` met an empty cell, and whose result `is_null`.
    pub fn note_empty_terms(self, is_null: impl Fn(usize) -> bool) {
        self.found.empty_terms.extend(self.empty_terms.into_iter().filter(|&row| is_null(row)));
    }
}
