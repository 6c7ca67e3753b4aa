//! The currencies and percent signs that a workbook shows beside its numbers, and does not store.

use serde::{Deserialize, Serialize};

use super::Notation;
use super::number::{Currency, Money};

/// What the format of a cell adds to its number, or the formats of a column to theirs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Symbols {
    pub currency: Option<Currency>,
    /// Whether 0.12 is shown as 12%.
    pub has_percent: bool,
}

impl Symbols {
    /// Those of a number that is `shown` so.
    pub fn new(shown: &str, has_percent: bool) -> Self {
        Self { currency: Money::split(shown).and_then(|money| money.currency), has_percent }
    }

    /// Whether the number is shown bare.
    pub fn are_none(self) -> bool {
        self == Self::default()
    }

    /// Those of a column that has the cells of both.
    pub fn and(self, other: Self) -> Self {
        Self {
            currency: Currency::of_both(self.currency, other.currency),
            has_percent: self.has_percent || other.has_percent,
        }
    }

    /// The notation of a column that has these, beside what its text shows.
    pub fn added_to(self, notation: Notation) -> Notation {
        Notation {
            currency: Currency::of_both(notation.currency, self.currency),
            implies_currency: notation.implies_currency || self.currency.is_some(),
            implies_percent: self.has_percent,
            ..notation
        }
    }
}
