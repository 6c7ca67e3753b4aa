//! How a column of one type is read as another.

use super::column::{Column, at, spelt_truth, truth_as_number};
use super::evaluator::Evaluator;
use crate::expression::node::ExprNode;
use crate::expression::number::{Number, TOO_LARGE};
use crate::tuple::Span;
use crate::value::Notation;
use crate::value::number::{DecimalMark, is_number};

impl Evaluator<'_> {
    pub fn texts(&mut self, node: &ExprNode, rows: &[usize]) -> Vec<Span> {
        let column = self.evaluate(node, rows);
        self.as_texts(column, rows)
    }

    pub fn as_texts(&mut self, column: Column, rows: &[usize]) -> Vec<Span> {
        match column {
            Column::Texts(texts) => texts,
            Column::Numbers(numbers) => {
                self.data.reserve(16 * numbers.len());
                let written = rows.iter().zip(&numbers).map(|(&row, number)| {
                    let text = self.append(row, |data| number.write(data));
                    if number.is_long() && !is_number(text.of(self.data)) {
                        self.fail(row, TOO_LARGE.to_owned());
                    }
                    text
                });
                written.collect()
            }
            Column::Truths(truths) => {
                let digits = [b"0", b"1"].map(|digit| Span::append(self.data, digit));
                let text = |truth: bool| digits[usize::from(truth)];
                truths.into_iter().map(|truth| truth.map(text).unwrap_or_default()).collect()
            }
        }
    }

    /// Text that is not a number makes a bad row.
    pub fn numbers(&mut self, node: &ExprNode, rows: &[usize]) -> Vec<Number> {
        let column = match node {
            ExprNode::Coalesce(values) => self.coalesce(values, true, rows),
            _ => self.evaluate(node, rows),
        };
        match column {
            Column::Numbers(numbers) => numbers,
            Column::Truths(truths) => truths.into_iter().map(truth_as_number).collect(),
            Column::Texts(texts) => {
                let notation = self.notation(node);
                let parsed = rows.iter().zip(texts).map(|(&row, text)| {
                    Number::plain(text, self.data, &notation)
                        .or_else(|| self.amount(row, node, text, &notation))
                        .unwrap_or(Number::Null)
                });
                parsed.collect()
            }
        }
    }

    /// A cell that is no plain number.
    #[inline(never)]
    fn amount(
        &mut self,
        row: usize,
        node: &ExprNode,
        text: Span,
        notation: &Notation,
    ) -> Option<Number> {
        let amount = match text.notation(notation).number(text.of(self.data)) {
            Ok(amount) => amount?,
            Err(why) => return self.refuse_as(row, node, text, why, "a number"),
        };
        let name = self.name(node);
        match (amount.currency.filter(|_| !notation.any_currency), notation.currency, name) {
            (Some(own), Some(first), _) if own != first => {
                self.mix_currencies(row, first.clash(own, name.unwrap_or("…")));
            }
            (Some(own), None, Some(name)) => {
                self.found.new_currencies.entry((name.to_owned(), own)).or_insert(row);
            }
            _ => {}
        }
        Some(Number::Exact(amount.value))
    }

    /// The values of one of several nodes that fill a column together. A decimal comma becomes a
    /// point, as the others may have.
    pub fn branch(&mut self, node: &ExprNode, rows: &[usize]) -> Column {
        let (mut column, notation) = (self.evaluate(node, rows), self.notation(node));
        if let (Column::Texts(texts), DecimalMark::Comma) = (&mut column, notation.decimals) {
            for (&row, text) in rows.iter().zip(texts) {
                let cell = text.of(self.data);
                if !cell.iter().any(|byte| matches!(byte, b',' | b'.')) || text.is_json() {
                    continue;
                }
                match notation.number_or_text(cell) {
                    Ok(Some(amount)) => *text = self.append(row, |data| amount.write(data)),
                    Ok(None) => {}
                    Err(why) => drop(self.refuse_as::<()>(row, node, *text, why, "a number")),
                }
            }
        }
        column
    }

    /// Any number but zero is true.
    pub fn truths(&mut self, node: &ExprNode, rows: &[usize]) -> Vec<Option<bool>> {
        let truth = |number: &Number| (!number.is_null()).then(|| !number.is_zero());
        match self.evaluate(node, rows) {
            Column::Truths(truths) => truths,
            Column::Numbers(numbers) => numbers.iter().map(truth).collect(),
            Column::Texts(texts) => {
                let notation = self.notation(node);
                let read = rows.iter().zip(texts).map(|(&row, span)| {
                    spelt_truth(span.of(self.data)).or_else(|| {
                        match span.notation(&notation).number(span.of(self.data)) {
                            Ok(amount) => Some(amount?.value.sign().is_ne()),
                            Err(why) => {
                                self.refuse_as(row, node, span, why, "true, false or a number")
                            }
                        }
                    })
                });
                read.collect()
            }
        }
    }

    /// One column for `rows`, from parts that each fill some positions. A later part overwrites an
    /// earlier one. Unless all are numbers, values keep the text that they have.
    pub fn merge(&mut self, rows: &[usize], parts: Vec<(Vec<usize>, Column)>) -> Column {
        if parts.iter().any(|(_, column)| matches!(column, Column::Texts(_))) {
            let mut merged = vec![Span::default(); rows.len()];
            for (positions, column) in parts {
                let texts = self.as_texts(column, &at(rows, &positions));
                positions
                    .into_iter()
                    .zip(texts)
                    .for_each(|(position, text)| merged[position] = text);
            }
            return Column::Texts(merged);
        }
        let mut merged = vec![Number::Null; rows.len()];
        for (positions, column) in parts {
            let numbers = match column {
                Column::Numbers(numbers) => numbers,
                Column::Truths(truths) => truths.into_iter().map(truth_as_number).collect(),
                Column::Texts(_) => continue,
            };
            positions
                .into_iter()
                .zip(numbers)
                .for_each(|(position, number)| merged[position] = number);
        }
        Column::Numbers(merged)
    }
}
