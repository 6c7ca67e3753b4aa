//! What one group knows of one field. It is all exact, so the order of adding cannot matter.

use foldhash::HashSet;
use serde::{Deserialize, Serialize};

use super::Statistic;
use crate::tuple::number::Decimal;

/// The parts of a [`Summary`] that are worth keeping up.
#[derive(Clone, Copy, Default)]
pub struct Needs {
    sum: bool,
    squares: bool,
    extremes: bool,
    values: bool,
    distinct: bool,
}

impl Needs {
    pub fn with(self, statistic: &Statistic) -> Self {
        match statistic {
            Statistic::Sum | Statistic::Mean => Self { sum: true, ..self },
            Statistic::Stddev => Self { sum: true, squares: true, ..self },
            Statistic::Min | Statistic::Max => Self { extremes: true, ..self },
            Statistic::Median | Statistic::Percentile(_) => Self { values: true, ..self },
            Statistic::Distinct => Self { distinct: true, ..self },
        }
    }

    pub fn numbers(self) -> bool {
        self.sum || self.extremes || self.values
    }
}

/// Its JSON form is part of the state format.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Summary {
    /// The values that are numbers, as against missing.
    numbers: i64,
    sum: Decimal,
    squares: Decimal,
    extremes: Option<(Decimal, Decimal)>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    values: Vec<Decimal>,
    #[serde(default, skip_serializing_if = "HashSet::is_empty")]
    distinct: HashSet<Box<[u8]>>,
}

impl Summary {
    /// `number` is what `text` says, where the needs call for one.
    #[inline]
    pub fn add(&mut self, needs: Needs, text: &[u8], number: &Decimal) {
        if text.is_empty() {
            return;
        }
        if needs.distinct && !self.distinct.contains(text) {
            self.distinct.insert(text.into());
        }
        self.numbers += i64::from(needs.numbers());
        if needs.sum {
            self.sum.add(number);
        }
        if needs.squares {
            self.squares.add(&number.times(number));
        }
        if needs.extremes {
            self.widen(number);
        }
        if needs.values {
            self.values.push(number.clone());
        }
    }

    #[inline(always)]
    fn widen(&mut self, number: &Decimal) {
        match &mut self.extremes {
            Some((least, _)) if number < least => *least = number.clone(),
            Some((_, greatest)) if number > greatest => *greatest = number.clone(),
            Some(_) => {}
            None => self.extremes = Some((number.clone(), number.clone())),
        }
    }

    pub fn merge(&mut self, mut other: Self) {
        self.numbers += other.numbers;
        self.sum.add(&other.sum);
        self.squares.add(&other.squares);
        if let Some((least, greatest)) = &other.extremes {
            self.widen(least);
            self.widen(greatest);
        }
        self.values.append(&mut other.values);
        self.distinct.extend(other.distinct);
    }

    /// Must come before a percentile is asked for.
    pub fn sort(&mut self) {
        self.values.sort_unstable();
    }

    /// The figure, unless there are too few values for it.
    pub fn figure(&self, statistic: &Statistic) -> Option<String> {
        let count = Decimal::from(self.numbers);
        match statistic {
            Statistic::Distinct => Some(self.distinct.len().to_string()),
            _ if self.numbers == 0 => None,
            Statistic::Sum => Some(self.sum.to_string()),
            Statistic::Mean => Some(self.sum.over(&count)),
            Statistic::Min => self.extremes.as_ref().map(|(least, _)| least.to_string()),
            Statistic::Max => self.extremes.as_ref().map(|(_, greatest)| greatest.to_string()),
            // In exact arithmetic the textbook formula loses nothing to cancellation.
            Statistic::Stddev => (self.numbers > 1).then(|| {
                let spread = count.times(&self.squares).minus(&self.sum.times(&self.sum));
                spread.root_over(&count.times(&Decimal::from(self.numbers - 1)))
            }),
            Statistic::Median => self.percentile(&Decimal::from(50)),
            Statistic::Percentile(percent) => self.percentile(percent),
        }
    }

    /// Interpolates linearly between the two nearest values.
    fn percentile(&self, percent: &Decimal) -> Option<String> {
        let rank = percent.times(&Decimal::from(self.numbers - 1)).shifted(2);
        let whole = rank.floor()?;
        let below = self.values.get(whole as usize)?;
        let above = self.values.get(whole as usize + 1).unwrap_or(below);
        Some(below.plus(&above.minus(below).times(&rank.minus(&Decimal::from(whole)))).to_string())
    }
}
