//! Calls the functions of text and of times for each row.

use super::column::Column;
use super::evaluator::Evaluator;
use crate::expression::node::ExprNode;
use crate::expression::number::Number;
use crate::expression::text::TextFunction;
use crate::expression::times::TimeFunction;
use crate::tuple::Span;
use crate::value::number::{DecimalMark, is_missing};
use crate::value::time::duration;
use crate::value::{Notation, Unreadable};

impl Evaluator<'_> {
    /// `notation` is that of the result.
    pub fn of_text(
        &mut self,
        function: &TextFunction,
        arguments: &[ExprNode],
        notation: &Notation,
        rows: &[usize],
    ) -> Column {
        let (of_text, of_integers) = arguments.split_at(function.texts().min(arguments.len()));
        let texts = Vec::from_iter(of_text.iter().map(|node| self.texts(node, rows)));
        let integers = Vec::from_iter(of_integers.iter().map(|node| self.integers(node, rows)));
        // Only `''` is an empty text that is not NULL, which lets `replace` remove something.
        let may_be_empty =
            |node: &ExprNode| node.is_quoted() || matches!(function, TextFunction::Concat);
        let required =
            Vec::from_iter(texts.iter().zip(of_text).filter(|(_, node)| !may_be_empty(node)));

        // Results wait here, since the arguments are borrowed from the batch's buffer.
        let (mut results, mut value) = (Vec::new(), Vec::new());
        let (mut spans, mut row_texts, mut row_integers) =
            (Vec::with_capacity(rows.len()), Vec::new(), Vec::new());
        let mut failed = Vec::new();
        for (position, &row) in rows.iter().enumerate() {
            row_texts.clear();
            row_texts.extend(texts.iter().map(|column| column[position].of(self.data)));
            row_integers.clear();
            row_integers.extend(integers.iter().filter_map(|column| column[position]));
            let is_null = row_integers.len() < integers.len()
                || required.iter().any(|(column, _)| column[position].len() == 0);
            value.clear();
            let start = self.data.len() + results.len();
            let written = if is_null {
                Ok(())
            } else if start > Self::MOST_BYTES {
                Err(Self::FULL)
            } else {
                function.write(&row_texts, &row_integers, &mut value)
            };
            if let Err(cause) = written {
                failed.push((row, cause));
                value.clear();
            }
            if notation.has_commas_in_text {
                let cells = row_texts.iter().zip(of_text).filter(|(_, node)| !node.is_quoted());
                make_plain(&mut value, cells.map(|(cell, _)| *cell));
            }
            results.extend_from_slice(&value);
            spans.push(Span::new(start, start + value.len()));
        }
        self.data.append(&mut results);
        failed.into_iter().for_each(|(row, cause)| self.fail(row, cause.to_owned()));
        Column::Texts(spans)
    }

    fn integers(&mut self, node: &ExprNode, rows: &[usize]) -> Vec<Option<i64>> {
        let numbers = self.numbers(node, rows);
        let integer = |(&row, number): (&usize, Number)| {
            let integer = number.to_integer();
            if integer.is_none() && !number.is_null() {
                let text = self.append(row, |data| number.write(data));
                self.refuse(row, node, text, "a whole number of up to 18 digits");
            }
            integer
        };
        rows.iter().zip(numbers).map(integer).collect()
    }

    pub fn seconds(&mut self, node: &ExprNode, rows: &[usize]) -> Column {
        let seconds = rows.iter().zip(self.texts(node, rows)).map(|(&row, text)| {
            let seconds = duration(text.of(self.data));
            if seconds.is_none() && !is_missing(text.of(self.data)) {
                self.refuse(row, node, text, "a duration such as 36:00:00 or 1h 30m");
            }
            seconds.map_or(Number::Null, Number::Exact)
        });
        Column::Numbers(seconds.collect())
    }

    pub fn of_time(&mut self, function: &TimeFunction, node: &ExprNode, rows: &[usize]) -> Column {
        let (mut values, (format, zone)) = (self.texts(node, rows), function.reads());
        let (name, notation) = (self.name(node).unwrap_or("…"), self.notation(node));
        let remedy = |format: &str| format!("strptime({name}, '{format}')");
        // Neighbouring rows often have the same time.
        let (mut previous, mut result, mut written) =
            (Span::default(), Span::default(), Vec::new());
        for (&row, value) in rows.iter().zip(&mut values).filter(|(_, value)| value.len() > 0) {
            let text = value.of(self.data);
            if is_missing(text) {
                (previous, result) = Default::default();
            } else if text != previous.of(self.data) {
                written.clear();
                let notation = value.notation(&notation);
                let outcome = match format.read(text, &notation, &zone) {
                    Ok(time) => function
                        .write(time, &mut written)
                        .map_err(|error| (Unreadable::Other, error.to_string())),
                    Err(why) => Err((why, format.complaint((name, &notation), text, why, remedy))),
                };
                (previous, result) = match outcome {
                    Ok(()) => (*value, self.append(row, |data| data.extend(&written))),
                    Err((why, cause)) => {
                        self.fail_as(row, why, cause);
                        Default::default()
                    }
                };
            }
            *value = result;
        }
        Column::Texts(values)
    }
}

/// Gives a decimal point to a number that was made from `cells` of text, as `--decimal-comma` has to
/// the cells that were numbers.
fn make_plain<'a>(value: &mut Vec<u8>, mut cells: impl Iterator<Item = &'a [u8]>) {
    let with_commas = Notation { decimals: DecimalMark::Comma, ..Notation::default() };
    if value.iter().any(|byte| matches!(byte, b'.' | b','))
        && !cells.any(|cell| matches!(Notation::plain().number_or_text(cell), Ok(Some(_))))
        && let Ok(Some(amount)) = with_commas.number_or_text(value)
    {
        value.clear();
        amount.write(value);
    }
}
