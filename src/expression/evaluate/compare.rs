//! How values are compared.
//!
//! Against a quoted literal, any value is text. Otherwise two numbers are compared by value, and
//! two texts by their bytes. A text is never equal to a number, and cannot be ordered against one.

use std::cmp::Ordering;

use super::column::{Column, spelt_truth, truth_as_number};
use super::evaluator::Evaluator;
use crate::expression::comparison::{Comparison, Literals};
use crate::expression::node::ExprNode;
use crate::expression::number::Number;
use crate::tuple::Span;

/// A node's values on their way into a comparison.
struct Side<'a> {
    node: &'a ExprNode,
    column: Column,
}

/// One value, as a comparison sees it.
enum Operand {
    /// A number, or NULL.
    Number(Number),
    Text(Span),
}

impl Column {
    /// Beside `other` values that are conditions, the words `true` and `false` are numbers too.
    #[inline(always)]
    fn operand(&self, position: usize, other: &Self, data: &[u8]) -> Operand {
        let span = match self {
            Self::Numbers(numbers) => return Operand::Number(numbers[position].clone()),
            Self::Truths(truths) => return Operand::Number(truth_as_number(truths[position])),
            Self::Texts(texts) => texts[position],
        };
        let truth = || matches!(other, Self::Truths(_)).then(|| spelt_truth(span.of(data)))?;
        let number = Number::read(span, data).or_else(|| Some(truth_as_number(Some(truth()?))));
        number.map_or(Operand::Text(span), Operand::Number)
    }
}

impl Evaluator<'_> {
    pub fn compare(
        &mut self,
        comparison: Comparison,
        operands: &[ExprNode; 2],
        rows: &[usize],
    ) -> Column {
        let orders = if operands.iter().any(ExprNode::is_quoted) {
            let [left, right] = operands.each_ref().map(|node| self.texts(node, rows));
            self.order_as_text(&left, &right)
        } else {
            let [left, right] =
                operands.each_ref().map(|node| Side { node, column: self.evaluate(node, rows) });
            self.order(&left, &right, comparison.orders(), rows)
        };
        Column::Truths(orders.into_iter().map(|order| Some(comparison.holds(order?))).collect())
    }

    fn order_as_text(&self, left: &[Span], right: &[Span]) -> Vec<Option<Ordering>> {
        let order = |(a, b): (&Span, &Span)| {
            (a.len() > 0 && b.len() > 0).then(|| a.of(self.data).cmp(b.of(self.data)))
        };
        left.iter().zip(right).map(order).collect()
    }

    /// Unless the order `matters`, a text and a number get any order but equality.
    fn order(
        &mut self,
        left: &Side,
        right: &Side,
        matters: bool,
        rows: &[usize],
    ) -> Vec<Option<Ordering>> {
        let orders = rows.iter().enumerate().map(|(position, &row)| {
            let a = left.column.operand(position, &right.column, self.data);
            let (node, text) = match (a, right.column.operand(position, &left.column, self.data)) {
                (Operand::Number(a), Operand::Number(b)) => return a.compare(&b),
                (Operand::Text(a), Operand::Text(b)) => {
                    return Some(a.of(self.data).cmp(b.of(self.data)));
                }
                (Operand::Number(Number::Null), _) | (_, Operand::Number(Number::Null)) => {
                    return None;
                }
                (Operand::Text(text), _) => (left.node, text),
                (_, Operand::Text(text)) => (right.node, text),
            };
            if matters {
                self.refuse(row, node, text, "a number");
                return None;
            }
            Some(Ordering::Less)
        });
        orders.collect()
    }

    pub fn among(&mut self, value: &ExprNode, literals: &Literals, rows: &[usize]) -> Column {
        Column::Truths(match literals {
            Literals::Texts(texts) => {
                self.of_filled(value, rows, |text| texts.contains(text)).collect()
            }
            Literals::Numbers(numbers) => {
                let (column, list) = (self.evaluate(value, rows), Column::Numbers(Vec::new()));
                let found = (0..rows.len()).map(|position| {
                    match column.operand(position, &list, self.data) {
                        Operand::Number(Number::Null) => None,
                        Operand::Number(number) => {
                            let order =
                                |listed: &Number| listed.compare(&number).unwrap_or(Ordering::Less);
                            Some(numbers.binary_search_by(order).is_ok())
                        }
                        Operand::Text(_) => Some(false),
                    }
                });
                found.collect()
            }
        })
    }

    /// `least` and `greatest`, which pass over NULL.
    pub fn extreme(&mut self, wanted: Ordering, values: &[ExprNode], rows: &[usize]) -> Column {
        if ExprNode::are_ordered_as_numbers(values) {
            let mut best = vec![Number::Null; rows.len()];
            for value in values {
                for (best, next) in best.iter_mut().zip(self.numbers(value, rows)) {
                    if best.is_null() || next.compare(best) == Some(wanted) {
                        *best = next;
                    }
                }
            }
            return Column::Numbers(best);
        }
        let (mut best, is_text) =
            (vec![Span::default(); rows.len()], values.iter().any(ExprNode::is_quoted));
        for node in values {
            let next = self.texts(node, rows);
            let orders = if is_text {
                self.order_as_text(&next, &best)
            } else {
                let so_far = Side { node: &ExprNode::NULL, column: Column::Texts(best.clone()) };
                self.order(&Side { node, column: Column::Texts(next.clone()) }, &so_far, true, rows)
            };
            for ((best, next), order) in best.iter_mut().zip(next).zip(orders) {
                if best.len() == 0 || order == Some(wanted) {
                    *best = next;
                }
            }
        }
        Column::Texts(best)
    }
}
