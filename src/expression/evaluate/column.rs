//! The values of one node in some of a batch's rows.

use crate::expression::number::Number;
use crate::tuple::Span;

/// Which of these a node gives is decided by the expression alone, and never by the data.
pub enum Column {
    /// Spans of the batch's buffer. An empty one is NULL.
    Texts(Vec<Span>),
    Numbers(Vec<Number>),
    Truths(Vec<Option<bool>>),
}

impl Column {
    pub fn nulls(&self) -> Vec<bool> {
        match self {
            Self::Texts(texts) => texts.iter().map(|text| text.len() == 0).collect(),
            Self::Numbers(numbers) => numbers.iter().map(Number::is_null).collect(),
            Self::Truths(truths) => truths.iter().map(Option::is_none).collect(),
        }
    }
}

/// `true` and `false`, as JSON and spreadsheets write them.
pub fn spelt_truth(text: &[u8]) -> Option<bool> {
    let spellings = [(&b"true"[..], true), (b"false", false)].into_iter();
    spellings.filter(|(word, _)| text.eq_ignore_ascii_case(word)).map(|(_, truth)| truth).next()
}

pub fn truth_as_number(truth: Option<bool>) -> Number {
    truth.map_or(Number::Null, |truth| i64::from(truth).into())
}

/// The rows at these positions.
pub fn at(rows: &[usize], positions: &[usize]) -> Vec<usize> {
    positions.iter().map(|&position| rows[position]).collect()
}
