//! What the options say of numbers and dates, and the cells that are rewritten as plain numbers.
//!
//! Cells stay as typed, and are read by their column's [`Notation`] where they are used. Only a field
//! that is declared a number is made plain, and any that an option for numbers applies to.

use super::options::TableOptions;
use crate::base::{Error, Result};
use crate::tuple::{Field, Kind, Span};
use crate::value::number::{DecimalMark, PlainReader, is_number};
use crate::value::time::DateOrder;
use crate::value::{Notation, Unreadable};

pub struct NotationOptions {
    /// What holds for every column, whatever its cells show.
    pub given: Notation,
    /// Whether `--decimal-comma` or `--thousands` is given.
    has_marks: bool,
    has_money: bool,
    /// Which fields hold numbers beside those declared so. Where nothing says, any field may.
    numbers: Option<Vec<String>>,
}

/// A cell that a row cannot have: why, and the message.
pub type Objection = (Unreadable, String);

impl NotationOptions {
    pub fn new(reading: &TableOptions) -> Result<Self> {
        let TableOptions { decimal_comma, decimal_point, thousands, money, any_currency, .. } =
            *reading;
        let decimals = match (decimal_comma, decimal_point) {
            (true, true) => {
                return Err(Error::usage("give --decimal-comma or --decimal-point, not both"));
            }
            (true, false) => DecimalMark::Comma,
            _ if decimal_point || thousands.is_some() => DecimalMark::Point,
            _ => DecimalMark::Unshown,
        };
        let dates = match (reading.day_first, reading.month_first) {
            (true, true) => {
                return Err(Error::usage("give --day-first or --month-first, not both"));
            }
            (true, false) => DateOrder::DayFirst,
            (false, true) => DateOrder::MonthFirst,
            (false, false) => DateOrder::Unshown,
        };
        let point = if decimal_comma { ',' } else { '.' };
        if let Some(mark) = thousands.filter(|&mark| mark == point || mark.is_ascii_digit()) {
            return Err(Error::usage(format!(
                "--thousands cannot be `{mark}`; for 1.234,5 give --decimal-comma"
            )));
        }
        let has_marks = decimal_comma || thousands.is_some();
        let thousands = thousands.filter(|mark| !"., '".contains(*mark));
        Ok(Self {
            given: Notation { decimals, thousands, dates, any_currency, ..Notation::default() },
            has_marks,
            has_money: money,
            numbers: reading.numbers.clone().or((!reading.fields.is_empty()).then(Vec::new)),
        })
    }

    /// Whether an option has the field's numbers rewritten.
    pub fn applies_to(&self, field: &Field) -> bool {
        let is_named = |names: &Vec<String>| names.iter().any(|name| field.is_called(name));
        (self.has_marks || self.has_money)
            && (field.kind != Kind::Text || self.numbers.as_ref().is_none_or(is_named))
    }

    /// Whether an option says that numbers have commas in them.
    pub fn has_comma(&self) -> bool {
        self.has_marks
    }

    /// Whether an option makes a number of the value.
    pub fn reads(&self, value: &[u8]) -> bool {
        (self.has_marks || self.has_money) && matches!(self.given.number(value), Ok(Some(_)))
    }

    /// Whether every cell of a field must be looked at, as its file writes it, to be rewritten.
    pub fn rewrites(&self, field: &Field) -> bool {
        let Notation { decimals, currency, .. } = field.notation;
        match field.kind {
            // --money alone makes no number of a list such as `1,2`.
            Kind::Text => {
                self.applies_to(field)
                    && (self.has_marks || currency.is_some() || decimals != DecimalMark::Comma)
            }
            _ => self.applies_to(field) || !decimals.is_like_plain(),
        }
    }

    /// The notation of a field once its cells have been rewritten.
    pub fn after_rewriting(&self, field: &Field) -> Notation {
        let mut notation = field.notation;
        if field.kind != Kind::Text {
            return notation.computed();
        }
        if self.rewrites(field) {
            notation.implies_currency |= self.has_money && notation.currency.is_some();
            if notation.decimals == DecimalMark::Comma {
                (notation.decimals, notation.has_commas_in_text) = (DecimalMark::Point, true);
            }
        }
        notation
    }

    /// Makes a cell of `field` a plain number, if it is a number.
    pub fn rewrite(
        &self,
        cell: &mut Span,
        data: &mut Vec<u8>,
        field: &Field,
    ) -> Result<(), Objection> {
        let (value, is_declared) = (cell.of(data), field.kind != Kind::Text);
        let notation = cell.notation(&field.notation);
        let plain = PlainReader::new(notation.decimals).read(data, cell.range());
        let has_comma = notation.decimals == DecimalMark::Comma;
        match plain {
            Some(_) if has_comma && value.contains(&b',') => {
                let start = data.len();
                data.extend_from_within(cell.range());
                data[start..]
                    .iter_mut()
                    .filter(|byte| **byte == b',')
                    .for_each(|byte| *byte = b'.');
                *cell = Span::new(start, data.len());
                return Ok(());
            }
            Some(_) => return Ok(()),
            None if is_number(value)
                && (notation.decimals.is_like_plain() || !value.contains(&b'.')) =>
            {
                return Ok(());
            }
            None => {}
        }
        let may_be_text = !is_declared && self.numbers.is_none();
        let read =
            if may_be_text { notation.number_or_text(value) } else { notation.number(value) };
        let mut amount = match read {
            Ok(Some(amount)) => amount,
            Ok(None) if is_declared => {
                *cell = Span::default();
                return Ok(());
            }
            Err(why) if is_declared || (has_comma && is_number(value)) => {
                let what = if field.kind == Kind::Int { "an integer" } else { "a number" };
                return Err((why, notation.complaint(&field.name, value, why, what)));
            }
            Ok(None) | Err(_) => return Ok(()),
        };
        if is_declared || self.has_money {
            // Bare numbers are taken to be in the column's currency, so no other may be taken off.
            match (amount.currency, notation.currency) {
                (Some(own), Some(first)) if own != first && !notation.any_currency => {
                    return Err((Unreadable::Other, first.clash(own, &field.name)));
                }
                (Some(_), None) if !is_declared && !notation.any_currency => {}
                _ => amount.currency = None,
            }
            amount.is_percent &= !is_declared;
        }
        if has_comma || (amount.currency.is_none() && !amount.is_percent) {
            let start = data.len();
            amount.write(data);
            *cell = Span::new(start, data.len());
        }
        Ok(())
    }
}
