//! How a column of one type is read as another.

use super::column::{Column, at, spelt_truth, truth_as_number};
use super::evaluator::Evaluator;
use crate::expression::node::ExprNode;
use crate::expression::number::{Number, TOO_LARGE};
use crate::tuple::Span;
use crate::value::number::is_number;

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
                    // 1e1000 is short enough to be read, but not once it is written out.
                    if matches!(number, Number::Big(_)) && !is_number(text.of(self.data)) {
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
        match self.evaluate(node, rows) {
            Column::Numbers(numbers) => numbers,
            Column::Truths(truths) => truths.into_iter().map(truth_as_number).collect(),
            Column::Texts(texts) => {
                let parsed = rows.iter().zip(texts).map(|(&row, text)| {
                    Number::read(text, self.data).unwrap_or_else(|| {
                        self.refuse(row, node, text, "a number");
                        Number::Null
                    })
                });
                parsed.collect()
            }
        }
    }

    /// Any number but zero is true.
    pub fn truths(&mut self, node: &ExprNode, rows: &[usize]) -> Vec<Option<bool>> {
        let truth = |number: &Number| (!number.is_null()).then(|| !number.is_zero());
        match self.evaluate(node, rows) {
            Column::Truths(truths) => truths,
            Column::Numbers(numbers) => numbers.iter().map(truth).collect(),
            Column::Texts(texts) => {
                let read = rows.iter().zip(texts).map(|(&row, span)| {
                    let text = span.of(self.data);
                    Number::parse(text)
                        .map(|number| truth(&number))
                        .or_else(|| spelt_truth(text).map(Some))
                        .unwrap_or_else(|| {
                            self.refuse(row, node, span, "true, false or a number");
                            None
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
