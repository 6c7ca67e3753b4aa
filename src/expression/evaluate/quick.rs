//! Arithmetic and comparisons on a batch whose numbers are all plain and short, as most are.
//!
//! It works on 64-bit digits, and gives up on the whole batch at anything unusual. What it does give
//! is byte for byte what the general way would.

use std::cmp::Ordering;

use super::evaluator::Evaluator;
use crate::expression::node::ExprNode;
use crate::expression::number::{Binary, Number, write_double};
use crate::sys::vector;
use crate::tuple::Span;
use crate::value::number::{MOST_PLACES, PlainReader, packed, write_plain};

/// Digits and decimal places.
type Short = (i64, u8);

const NULL: Short = (0, u8::MAX);

impl Evaluator<'_> {
    /// The text of a sum, a difference, a product or a quotient in every row.
    pub fn quick_texts(&mut self, node: &ExprNode) -> Option<Vec<Span>> {
        match node {
            ExprNode::Binary(Binary::Over, operands) => {
                let quotients = self.quotients(operands)?;
                self.write_each(&quotients, |quotient, out| {
                    if !quotient.is_nan() {
                        write_double(quotient, out);
                    }
                })
            }
            ExprNode::Binary(..) => self.write_each(&self.shorts(node)?, |number, out| {
                if number != NULL {
                    write_plain(number.0, number.1, out);
                }
            }),
            _ => None,
        }
    }

    /// The same values, as [`packed`] cells.
    pub fn quick_packed(&mut self, node: &ExprNode) -> Option<Vec<Span>> {
        let numbers = match node {
            ExprNode::Binary(Binary::Over, operands) => {
                let quotients = self.quotients(operands)?;
                let mut numbers = vec![NULL; quotients.len()];
                for (number, quotient) in numbers.iter_mut().zip(quotients) {
                    if !quotient.is_nan() {
                        *number = packed::shortest_digits(quotient)?;
                    }
                }
                numbers
            }
            ExprNode::Binary(..) => self.shorts(node)?,
            _ => return None,
        };
        let cells =
            Vec::from_iter(numbers.iter().map(|&(digits, places)| packed::pack(digits, places)));
        let (start, length) = (self.data.len(), size_of_val(cells.first()?));
        if start + length * cells.len() > Self::MOST_BYTES {
            return None;
        }
        self.data.reserve_exact(length * cells.len());
        self.data.extend_from_slice(cells.as_flattened());
        let spans = numbers.iter().enumerate().map(|(row, &number)| {
            let start = start + row * length;
            Span::new(start, if number == NULL { start } else { start + length })
        });
        Some(spans.collect())
    }

    /// NaN stands for NULL.
    fn quotients(&self, [tops, bottoms]: &[ExprNode; 2]) -> Option<Vec<f64>> {
        let (tops, bottoms) = (self.shorts(tops)?, self.shorts(bottoms)?);
        let mut quotients = vec![f64::NAN; tops.len()];
        for ((result, &top), &bottom) in quotients.iter_mut().zip(&tops).zip(&bottoms) {
            if top != NULL && bottom.0 != 0 {
                *result = quotient(top, bottom)?;
            }
        }
        Some(quotients)
    }

    /// How one operand stands to the other in each of `rows`, unless those are few of the batch's.
    pub fn quick_orders(
        &self,
        [left, right]: &[ExprNode; 2],
        rows: &[usize],
    ) -> Option<Vec<Option<Ordering>>> {
        if 4 * rows.len() * self.width < self.cells.len() {
            return None;
        }
        let (left, right) = (self.shorts(left)?, self.shorts(right)?);
        let mut orders = vec![None; rows.len()];
        for (order, &row) in orders.iter_mut().zip(rows) {
            let (&a, &b) = left.get(row).zip(right.get(row))?;
            if a != NULL && b != NULL {
                *order = Some(aligned(a, b).map(|(a, b, _)| a.cmp(&b))?);
            }
        }
        Some(orders)
    }

    #[inline(always)]
    fn write_each<T: Copy>(
        &mut self,
        values: &[T],
        write: impl Fn(T, &mut Vec<u8>),
    ) -> Option<Vec<Span>> {
        /// No short number and no double is written longer.
        const LONGEST: usize = 32;
        if self.data.len() + LONGEST * values.len() > Self::MOST_BYTES {
            return None;
        }
        self.data.reserve(20 * values.len() + 64);
        let written = values.iter().map(|&value| {
            let start = self.data.len();
            write(value, self.data);
            Span::new(start, self.data.len())
        });
        Some(written.collect())
    }

    fn shorts(&self, node: &ExprNode) -> Option<Vec<Short>> {
        match node {
            ExprNode::Field(field) => vector::with_best_instructions(
                #[inline(always)]
                || {
                    let reader = PlainReader::wide(self.notation(node).decimals);
                    let mut numbers = vec![NULL; self.cells.len() / self.width];
                    let (column, data) = (self.columns[*field], &self.data[..]);
                    for (number, row) in numbers.iter_mut().zip(self.cells.chunks_exact(self.width))
                    {
                        if row[column].len() > 0 {
                            *number = reader.read(data, row[column].range())?;
                        }
                    }
                    Some(numbers)
                },
            ),
            ExprNode::Number(Number::Exact(number)) => {
                Some(vec![number.short()?; self.cells.len() / self.width.max(1)])
            }
            ExprNode::Binary(operation, operands)
                if self.adds_two_currencies(*operation, operands).is_some() =>
            {
                None
            }
            ExprNode::Binary(Binary::Times, operands) => self.combine(operands, product),
            ExprNode::Binary(Binary::Plus, operands) => {
                self.combine(operands, |a, b| sum(a, b, i64::checked_add))
            }
            ExprNode::Binary(Binary::Minus, operands) => {
                self.combine(operands, |a, b| sum(a, b, i64::checked_sub))
            }
            _ => None,
        }
    }

    fn combine(
        &self,
        [left, right]: &[ExprNode; 2],
        operation: impl Fn(Short, Short) -> Option<Short>,
    ) -> Option<Vec<Short>> {
        let (mut left, right) = (self.shorts(left)?, self.shorts(right)?);
        for (a, &b) in left.iter_mut().zip(&right) {
            *a = operation(*a, b)?;
        }
        Some(left)
    }
}

#[inline(always)]
fn product(a: Short, b: Short) -> Option<Short> {
    if a == NULL || b == NULL {
        return Some(NULL);
    }
    (a.1 + b.1 <= MOST_PLACES).then_some((a.0.checked_mul(b.0)?, a.1 + b.1))
}

/// An empty cell is left to the general way, which counts such rows for a note.
#[inline(always)]
fn sum(a: Short, b: Short, operation: fn(i64, i64) -> Option<i64>) -> Option<Short> {
    let (a, b, places) = aligned(a, b).filter(|&(.., places)| places != NULL.1)?;
    Some((operation(a, b)?, places))
}

/// Integers of up to 53 bits are doubles, whose quotient is the nearest to the exact one.
#[inline(always)]
fn quotient(top: Short, bottom: Short) -> Option<f64> {
    let (top, bottom, _) = aligned(top, bottom)?;
    (top.unsigned_abs().max(bottom.unsigned_abs()) <= 1 << f64::MANTISSA_DIGITS)
        .then(|| top as f64 / bottom as f64)
}

#[inline(always)]
fn aligned(a: Short, b: Short) -> Option<(i64, i64, u8)> {
    const POWERS: [i64; 19] = {
        let (mut powers, mut exponent) = ([1; 19], 1);
        while exponent < powers.len() {
            powers[exponent] = 10 * powers[exponent - 1];
            exponent += 1;
        }
        powers
    };
    let places = a.1.max(b.1);
    let widened =
        |(digits, own): Short| digits.checked_mul(*POWERS.get(usize::from(places - own))?);
    Some((widened(a)?, widened(b)?, places))
}
