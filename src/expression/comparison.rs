//! What a comparison asks of its values.

use std::cmp::Ordering;

use hashbrown::HashSet;

use super::number::Number;

/// How the left value must stand to the right one. `<=` is `Not(Greater)`.
#[derive(Clone, Copy)]
pub enum Comparison {
    Is(Ordering),
    Not(Ordering),
}

impl Comparison {
    #[inline]
    pub fn holds(self, order: Ordering) -> bool {
        match self {
            Self::Is(wanted) => order == wanted,
            Self::Not(unwanted) => order != unwanted,
        }
    }

    /// Whether it asks for more than equality.
    pub fn orders(self) -> bool {
        self.holds(Ordering::Less) != self.holds(Ordering::Greater)
    }
}

/// The literals of one type in a list after `IN`.
#[derive(Clone)]
pub enum Literals {
    Texts(HashSet<Vec<u8>>),
    /// Dates, in their ISO spelling.
    Dates(HashSet<Vec<u8>>),
    /// In ascending order.
    Numbers(Vec<Number>),
}

impl Literals {
    pub fn numbers(mut numbers: Vec<Number>) -> Self {
        numbers.sort_by(|a, b| a.compare(b).unwrap_or(Ordering::Equal));
        Self::Numbers(numbers)
    }
}
