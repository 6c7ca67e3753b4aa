//! What a field's numbers stand for, so that no result mixes two currencies, or times with numbers.

use serde::{Deserialize, Serialize};

use crate::base::Cause;
use crate::tuple::Rows;
use crate::value::number::Currency;
use crate::value::time::Precision;

/// What some cells of a field have held.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Dimension {
    #[default]
    Nothing,
    Number,
    /// Bare numbers may stand among the amounts.
    Amount(Currency),
    /// Numbers whose currencies the user has let differ.
    AnyCurrency,
    /// The figures are epoch seconds.
    Time(Precision),
}

impl Dimension {
    /// That of both together, or why `field` cannot have both.
    #[inline]
    pub fn and(self, other: Self, field: &str) -> Result<Self, String> {
        match (self, other) {
            (Self::Amount(own), Self::Amount(other)) if own != other => {
                Err(own.clash(other, field))
            }
            (Self::Amount(Currency::SEVERAL), _) | (_, Self::Amount(Currency::SEVERAL)) => {
                Err(Currency::SEVERAL.clash(Currency::SEVERAL, field))
            }
            (Self::Nothing, only) | (only, Self::Nothing) => Ok(only),
            (Self::Time(own), Self::Time(other)) => Ok(Self::Time(own.max(other))),
            (Self::Time(_), _) | (_, Self::Time(_)) => {
                Err(format!("`{field}` has both times and numbers, which have no common order"))
            }
            (Self::Number, other) | (other, Self::Number) => Ok(other),
            (Self::AnyCurrency, amount) | (amount, _) => Ok(amount),
        }
    }
}

/// A field, and what it has held in the rows of a result.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Quantity {
    pub field: String,
    pub dimension: Dimension,
}

impl Quantity {
    /// One that has held nothing yet.
    pub fn new(field: &str) -> Self {
        Self { field: field.to_owned(), dimension: Dimension::Nothing }
    }

    /// Takes what a column of some more rows has `held`, each with a row where that is known.
    pub fn add_column(
        &mut self,
        (rows, column): (&Rows, usize),
        held: impl IntoIterator<Item = (Option<usize>, Dimension)>,
        any_currency: bool,
    ) -> Result<(), Cause> {
        let notation = &rows.fields[column].notation;
        let implied = notation.currency.filter(|_| notation.implies_currency);
        for (row, more) in held {
            let more = match more {
                Dimension::Amount(_) | Dimension::Number
                    if any_currency || notation.any_currency =>
                {
                    Dimension::AnyCurrency
                }
                Dimension::Number => implied.map_or(more, Dimension::Amount),
                _ => more,
            };
            let joined = self.dimension.and(more, &self.field);
            let place = row.and_then(|row| rows.place(row));
            self.dimension = joined.map_err(|problem| Cause::bad(problem).at(place))?;
        }
        Ok(())
    }

    /// Checks that the rows with the `other` quantities can go with those that have their `own`.
    pub fn admit(own: &[Self], other: &[Self]) -> Result<(), Cause> {
        let mut pairs = own.iter().zip(other);
        pairs.try_for_each(|(a, b)| {
            a.dimension.and(b.dimension, &a.field).map(drop).map_err(Cause::bad)
        })
    }

    /// Joins what [`Self::admit`] has passed. A state from before they were kept has none of its own.
    pub fn merge(own: &mut Vec<Self>, other: &[Self]) {
        own.extend(other.iter().skip(own.len()).cloned());
        for (own, other) in own.iter_mut().zip(other) {
            own.dimension = own.dimension.and(other.dimension, &own.field).unwrap_or(own.dimension);
        }
    }
}
