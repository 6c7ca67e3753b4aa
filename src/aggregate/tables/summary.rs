//! One field of one group, in numbers of any length. Figures take this form to be printed, saved or
//! spilled. It is all exact, so the order of adding cannot matter.

use serde::{Deserialize, Serialize};

use super::spec::{Needs, Statistic};
use crate::spill::record;
use crate::value::number::Decimal;

/// Its JSON form is part of the state format.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Summary {
    /// The values that are numbers, as against missing.
    pub numbers: u64,
    pub sum: Decimal,
    pub squares: Decimal,
    pub extremes: Option<(Decimal, Decimal)>,
    /// How many different values there are. It is filled in last, when all have been seen.
    #[serde(skip)]
    pub distinct: u64,
}

impl Summary {
    pub fn of(number: &Decimal, needs: Needs) -> Self {
        Self {
            numbers: 1,
            sum: if needs.sum { number.clone() } else { Decimal::default() },
            squares: if needs.squares { number.times(number) } else { Decimal::default() },
            extremes: needs.extremes.then(|| (number.clone(), number.clone())),
            distinct: 0,
        }
    }

    pub fn merge(&mut self, other: &Self) {
        self.numbers += other.numbers;
        self.distinct += other.distinct;
        self.sum.add(&other.sum);
        self.squares.add(&other.squares);
        self.extremes = match (self.extremes.take(), other.extremes.clone()) {
            (Some(own), Some(other)) => Some((own.0.min(other.0), own.1.max(other.1))),
            (own, other) => own.or(other),
        };
    }

    pub fn encode(&self, out: &mut Vec<u8>) {
        record::put_number(out, self.numbers << 1 | u64::from(self.extremes.is_some()));
        record::put_number(out, self.distinct);
        let extremes = self.extremes.iter().flat_map(|(least, greatest)| [least, greatest]);
        for number in [&self.sum, &self.squares].into_iter().chain(extremes) {
            put_decimal(out, number);
        }
    }

    pub fn decode(bytes: &mut &[u8]) -> Option<Self> {
        let (first, distinct) = (record::take_number(bytes)?, record::take_number(bytes)?);
        let mut next = || take_decimal(bytes);
        let (sum, squares) = (next()?, next()?);
        let extremes = if first & 1 == 1 { Some((next()?, next()?)) } else { None };
        Some(Self { numbers: first >> 1, sum, squares, extremes, distinct })
    }

    /// Where a percentile lies among the numbers in order: a rank, and the way on to the next.
    fn position(&self, statistic: &Statistic) -> Option<(u64, Decimal)> {
        let percent = match statistic {
            Statistic::Median => &Decimal::from(50),
            Statistic::Percentile(percent) => percent,
            _ => return None,
        };
        let position = percent.times(&Decimal::new(self.numbers.checked_sub(1)?.into(), 2));
        let rank = position.floor()?;
        Some((rank as u64, position.minus(&Decimal::from(rank))))
    }

    /// The ranks of the two numbers that a statistic lies between, if it is a percentile.
    pub fn ranks(&self, statistic: &Statistic) -> Option<[u64; 2]> {
        self.position(statistic).map(|(rank, _)| [rank, (rank + 1).min(self.numbers - 1)])
    }

    /// Writes a figure, or nothing if there are too few numbers for it. `at` gives the number at
    /// one of [`Summary::ranks`].
    pub fn write<'a>(
        &self,
        statistic: &Statistic,
        at: impl Fn(u64) -> Option<&'a Decimal>,
        out: &mut Vec<u8>,
    ) -> Option<()> {
        let count = Decimal::new(self.numbers.into(), 0);
        match statistic {
            Statistic::Distinct => out.extend(itoa::Buffer::new().format(self.distinct).bytes()),
            _ if self.numbers == 0 => {}
            Statistic::Sum => self.sum.write(out),
            Statistic::Mean => out.extend(self.sum.over(&count).bytes()),
            Statistic::Min => self.extremes.as_ref()?.0.write(out),
            Statistic::Max => self.extremes.as_ref()?.1.write(out),
            Statistic::Stddev if self.numbers == 1 => {}
            // In exact arithmetic the textbook formula loses nothing to cancellation.
            Statistic::Stddev => {
                let spread = count.times(&self.squares).minus(&self.sum.times(&self.sum));
                let pairs = count.times(&count.minus(&Decimal::from(1)));
                out.extend(spread.root_over(&pairs).bytes());
            }
            Statistic::Median | Statistic::Percentile(_) => {
                let ([below, above], (_, way)) =
                    (self.ranks(statistic)?, self.position(statistic)?);
                at(below)?.plus(&at(above)?.minus(at(below)?).times(&way)).write(out);
            }
        }
        Some(())
    }
}

pub fn put_decimal(out: &mut Vec<u8>, number: &Decimal) {
    number.with_bytes(|digits, places| {
        record::put_number(out, places.into());
        record::put(out, digits);
    });
}

pub fn take_decimal(bytes: &mut &[u8]) -> Option<Decimal> {
    let places = record::take_number(bytes)?.try_into().ok()?;
    Some(Decimal::from_bytes(record::take(bytes)?, places))
}
