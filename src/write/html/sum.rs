//! The totals that a page adds to its rows. Amounts in several currencies have none.

use crate::tuple::Rows;
use crate::value::number::{Currency, Decimal};

#[derive(Default)]
pub struct PageSum {
    pub value: Decimal,
    currency: Option<Currency>,
}

impl PageSum {
    /// With a column of more rows, unless those cannot be added to it.
    pub fn with_column(self, rows: &Rows, column: usize) -> Option<Self> {
        let notation = Some(rows.fields[column].notation).filter(|it| !it.any_currency)?;
        (0..rows.len()).try_fold(self, |sum, row| {
            let Some(amount) = notation.number(rows.value(row, column)).ok()? else {
                return Some(sum);
            };
            sum.plus(&Self { value: amount.value, currency: amount.currency.or(notation.currency) })
        })
    }

    pub fn plus(mut self, other: &Self) -> Option<Self> {
        self.value.add(&other.value);
        self.currency = Currency::of_both(self.currency, other.currency);
        (self.currency != Some(Currency::SEVERAL)).then_some(self)
    }
}
