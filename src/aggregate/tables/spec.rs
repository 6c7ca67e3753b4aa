//! What is to be worked out for each key.

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;

use jiff::tz::TimeZone;

use super::quantity::{Dimension, Quantity};
use crate::base::Result;
use crate::spill::{Budget, Reservation};
use crate::tuple::{COUNT, Field, Fields, Kind};
use crate::value::number::Decimal;

#[derive(Clone, Debug, PartialEq)]
pub enum Statistic {
    Sum,
    Mean,
    Min,
    Max,
    Stddev,
    Median,
    Percentile(Decimal),
    Distinct,
}

/// One column of the result.
#[derive(Clone, Debug, PartialEq)]
pub enum Figure {
    Count,
    Of(Statistic, String),
}

impl Figure {
    /// Its name and type in the result, such as `price_sum`.
    pub fn column(&self) -> Field {
        let Self::Of(statistic, field) = self else { return Field::new(COUNT, Kind::Int) };
        let (suffix, kind) = match statistic {
            Statistic::Sum => ("sum", Kind::Float),
            Statistic::Mean => ("mean", Kind::Float),
            Statistic::Min => ("min", Kind::Float),
            Statistic::Max => ("max", Kind::Float),
            Statistic::Stddev => ("stddev", Kind::Float),
            Statistic::Median => ("median", Kind::Float),
            Statistic::Percentile(percent) => (&*format!("p{percent}"), Kind::Float),
            Statistic::Distinct => ("distinct", Kind::Int),
        };
        Field::new(format!("{field}_{suffix}"), kind)
    }

    /// The field that it reads as a number.
    pub fn number(&self) -> Option<&str> {
        match self {
            Self::Count | Self::Of(Statistic::Distinct, _) => None,
            Self::Of(_, field) => Some(field),
        }
    }
}

/// What must be kept of one field for the statistics that are asked of it.
#[derive(Clone, Copy, Default)]
pub struct Needs {
    pub sum: bool,
    pub squares: bool,
    pub extremes: bool,
    pub values: bool,
    pub distinct: bool,
}

impl Needs {
    fn with(self, statistic: &Statistic) -> Self {
        match statistic {
            Statistic::Sum | Statistic::Mean => Self { sum: true, ..self },
            Statistic::Stddev => Self { sum: true, squares: true, ..self },
            Statistic::Min | Statistic::Max => Self { extremes: true, ..self },
            Statistic::Median | Statistic::Percentile(_) => Self { values: true, ..self },
            Statistic::Distinct => Self { distinct: true, ..self },
        }
    }

    /// Whether its figures mean something for times too.
    pub fn takes_times(self) -> bool {
        self.extremes && !self.sum && !self.values
    }

    pub fn numbers(self) -> bool {
        self.sum || self.extremes || self.values
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Sort {
    /// Highest first, then by key
    #[default]
    Count,
    /// By the bytes of the key
    Key,
}

/// Which counts are shown, and in what order.
#[derive(Clone, Copy, Debug, Default)]
pub struct Ranking {
    pub top: Option<usize>,
    pub min_count: u64,
    pub sort: Sort,
}

/// The figures of an aggregate, and where its tables may live. All its parts share one.
#[derive(Clone)]
pub struct GroupSpec {
    pub figures: Vec<Figure>,
    /// The fields that the figures name. Elsewhere a "field" is a position in this list.
    pub fields: Vec<(String, Needs)>,
    /// Present for counts. Statistics go in the order of their keys.
    pub ranking: Option<Ranking>,
    /// For statistics, how many groups are shown, of those with the highest first figure.
    pub leaders: Option<Ranking>,
    /// Whether amounts in several currencies may go into one figure.
    pub any_currency: bool,
    /// The zone whose abbreviations a time may have.
    pub zone: TimeZone,
    /// Whether rows are earlier results, whose `count` column gives their weight.
    pub merges_counts: bool,
    pub budget: &'static Budget,
    /// False for tables that are read again and again, and so must stay in memory.
    pub may_spill: bool,
    /// About how many groups there are so far in the total that all parts end in, if there is one.
    pub groups_in_total: Arc<AtomicUsize>,
}

impl GroupSpec {
    /// Counts each key's rows, and orders the keys by `ranking`.
    pub fn counts(ranking: Ranking) -> Self {
        Self { ranking: Some(ranking), ..Self::statistics(vec![Figure::Count]) }
    }

    /// Adds up earlier results: each row weighs as much as its `count` column says.
    pub fn merged_counts(ranking: Ranking) -> Self {
        Self { merges_counts: true, ..Self::counts(ranking) }
    }

    /// Works out `figures` for each key, and reads a field once however many of them name it.
    pub fn statistics(figures: Vec<Figure>) -> Self {
        let mut fields: Vec<(String, Needs)> = Vec::new();
        for figure in &figures {
            let Figure::Of(statistic, name) = figure else { continue };
            match fields.iter_mut().find(|(known, _)| known == name) {
                Some((_, needs)) => *needs = needs.with(statistic),
                None => fields.push((name.clone(), Needs::default().with(statistic))),
            }
        }
        let budget = Budget::process();
        Self {
            figures,
            fields,
            ranking: None,
            leaders: None,
            any_currency: false,
            zone: TimeZone::UTC,
            merges_counts: false,
            budget,
            may_spill: true,
            groups_in_total: Arc::default(),
        }
    }

    /// How many groups are shown, unless all are.
    pub fn top(&self) -> Option<usize> {
        self.ranking.or(self.leaders)?.top
    }

    /// What each figure stands for, where its fields have held `quantities`.
    pub fn dimensions(&self, quantities: &[Quantity]) -> impl Iterator<Item = Dimension> {
        let of = |figure: &Figure| Some(quantities.get(self.field(figure.number()?))?.dimension);
        self.figures.iter().map(move |figure| of(figure).unwrap_or_default())
    }

    /// The columns that it adds after the keys.
    pub fn columns(&self, quantities: &[Quantity]) -> impl Iterator<Item = Field> {
        self.figures.iter().zip(self.dimensions(quantities)).map(|(figure, dimension)| {
            let mut column = figure.column();
            match dimension {
                Dimension::Amount(currency) => {
                    (column.notation.currency, column.notation.implies_currency) =
                        (Some(currency), true);
                }
                Dimension::AnyCurrency => column.notation.any_currency = true,
                Dimension::Time(_) => column.kind = Kind::Text,
                Dimension::Nothing | Dimension::Number => {}
            }
            column
        })
    }

    /// The columns that it reads: one for each of its fields, or else the weights if there are any.
    pub fn inputs(&self, fields: &Fields) -> Result<Vec<usize>, String> {
        if self.merges_counts {
            return Ok(fields.look_up(COUNT)?.into_iter().collect());
        }
        self.fields.iter().map(|(name, _)| fields.find(name)).collect()
    }

    /// The position of a field that a figure names.
    pub fn field(&self, name: &str) -> usize {
        self.fields.iter().take_while(|(known, _)| known != name).count()
    }

    pub fn needs(&self) -> impl Iterator<Item = Needs> {
        self.fields.iter().map(|(_, needs)| *needs)
    }

    /// The fields of which every number is kept.
    pub fn fields_with_values(&self) -> impl Iterator<Item = usize> {
        self.needs().enumerate().filter(|(_, needs)| needs.values).map(|(field, _)| field)
    }

    /// Whether a group grows with its rows.
    pub fn keeps_values(&self) -> bool {
        self.needs().any(|needs| needs.values || needs.distinct)
    }

    /// Stops the run if tables that cannot spill have outgrown `--memory`.
    pub fn check_memory(&self) -> Result<()> {
        if self.may_spill { Ok(()) } else { self.budget.check_resident("running totals") }
    }

    /// What a part may hold even when the budget is exceeded. With none, a part beside a larger one
    /// would spill at every batch.
    pub fn allowance(&self) -> usize {
        self.budget.limit() / 16
    }

    pub fn reserve(&self) -> Reservation {
        if self.may_spill { self.budget.reserve() } else { self.budget.reserve_resident() }
    }
}
