//! Statistics by group.

mod summary;

use std::sync::Arc;

use foldhash::HashMap;

use super::{Keyed, Part, RowWriter, key};
use crate::tuple::number::{Decimal, complaint};
use crate::tuple::{BadRow, COUNT, Fault, Field, Fields, Kind};
use summary::{Needs, Summary};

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
    pub fn column(&self) -> Field {
        let Self::Of(statistic, field) = self else { return Field::new(COUNT, Kind::Int) };
        let suffix = match statistic {
            Statistic::Percentile(percent) => format!("p{percent}"),
            other => format!("{other:?}").to_lowercase(),
        };
        Field::new(
            format!("{field}_{suffix}"),
            if *statistic == Statistic::Distinct { Kind::Int } else { Kind::Float },
        )
    }

    /// The field that it reads as a number.
    pub fn number(&self) -> Option<&str> {
        match self {
            Self::Count | Self::Of(Statistic::Distinct, _) => None,
            Self::Of(_, field) => Some(field),
        }
    }

    /// Whether it needs every value, and so grows with the input.
    pub fn keeps_values(&self) -> bool {
        matches!(
            self,
            Self::Of(Statistic::Median | Statistic::Percentile(_) | Statistic::Distinct, _)
        )
    }
}

/// The figures asked for, and what they need of each field that they name.
struct Request {
    figures: Vec<Figure>,
    fields: Vec<(String, Needs)>,
}

struct Group {
    rows: u64,
    /// One for each field of the request.
    summaries: Vec<Summary>,
}

pub struct Groups {
    request: Arc<Request>,
    index: HashMap<Box<[u8]>, usize>,
    groups: Vec<Group>,
}

impl Groups {
    pub fn new(figures: Vec<Figure>) -> Self {
        let mut fields: Vec<(String, Needs)> = Vec::new();
        for figure in &figures {
            let Figure::Of(statistic, name) = figure else { continue };
            match fields.iter_mut().find(|(known, _)| known == name) {
                Some((_, needs)) => *needs = needs.with(statistic),
                None => fields.push((name.clone(), Needs::default().with(statistic))),
            }
        }
        Self {
            request: Arc::new(Request { figures, fields }),
            index: HashMap::default(),
            groups: Vec::new(),
        }
    }

    #[inline]
    fn group(&mut self, key: &[u8]) -> &mut Group {
        let position = self.index.get(key).copied().unwrap_or_else(|| {
            self.index.insert(key.into(), self.groups.len());
            self.groups.push(Group {
                rows: 0,
                summaries: vec![Summary::default(); self.request.fields.len()],
            });
            self.groups.len() - 1
        });
        &mut self.groups[position]
    }

    fn merge_group(&mut self, key: &[u8], rows: u64, summaries: Vec<Summary>) {
        let group = self.group(key);
        group.rows += rows;
        group.summaries.iter_mut().zip(summaries).for_each(|(own, other)| own.merge(other));
    }

    /// The groups in the order of their keys. A key column goes by value if it holds only numbers
    /// and missing values.
    fn ordered(&self, width: usize) -> Vec<(&[u8], usize)> {
        let mut by_value = vec![true; width];
        for key in self.index.keys() {
            for (by_value, value) in by_value.iter_mut().zip(key::values(key, width)) {
                *by_value &= value.is_empty() || Decimal::parse(&value).is_some();
            }
        }
        let mut groups: Vec<_> =
            self.index.iter().map(|(key, &position)| (&**key, position)).collect();
        groups.sort_by_cached_key(|&(key, _)| {
            let values = key::values(key, width).zip(&by_value);
            values
                .map(|(value, &by_value)| (Decimal::parse(&value).filter(|_| by_value), value))
                .collect::<Vec<_>>()
        });
        groups
    }
}

impl Part for Groups {
    fn empty(&self) -> Self {
        Self { request: self.request.clone(), index: HashMap::default(), groups: Vec::new() }
    }

    fn columns(&self) -> Vec<Field> {
        self.request.figures.iter().map(Figure::column).collect()
    }

    fn inputs(&self, fields: &Fields) -> Result<Vec<usize>, String> {
        self.request.fields.iter().map(|(name, _)| fields.find(name)).collect()
    }

    fn add(&mut self, keyed: &Keyed) -> Vec<BadRow> {
        let (request, data, mut bad) = (self.request.clone(), &keyed.rows.data[..], Vec::new());
        let inputs = request.fields.iter().zip(keyed.inputs);
        let mut inputs = Vec::from_iter(
            inputs.map(|((name, needs), &column)| (name, *needs, column, Decimal::default())),
        );
        'rows: for (index, (row, key)) in keyed.rows.iter().zip(keyed.keys).enumerate() {
            // A row is added whole or not at all, so all its numbers are read first.
            for (name, needs, column, number) in &mut inputs {
                let value = row[*column].of(data);
                if needs.numbers() && !value.is_empty() && !number.read(value) {
                    bad.push(keyed.rows.bad(index, complaint(name, value, "a number")));
                    continue 'rows;
                }
            }
            let group = self.group(key.of(keyed.buffer));
            group.rows += 1;
            for (summary, (_, needs, column, number)) in group.summaries.iter_mut().zip(&inputs) {
                summary.add(*needs, row[*column].of(data), number);
            }
        }
        bad
    }

    fn merge(&mut self, mut other: Self) {
        if self.groups.len() < other.groups.len() {
            std::mem::swap(self, &mut other);
        }
        for (key, position) in other.index {
            let Group { rows, summaries } = &mut other.groups[position];
            self.merge_group(&key, *rows, std::mem::take(summaries));
        }
    }

    fn export(&self, only: Option<&Self>, visit: &mut dyn FnMut(&[u8], &[u8])) {
        for (key, &position) in
            only.unwrap_or(self).index.keys().filter_map(|key| self.index.get_key_value(key))
        {
            let Group { rows, summaries } = &self.groups[position];
            visit(key, &serde_json::to_vec(&(rows, summaries)).unwrap_or_default());
        }
    }

    fn import(&mut self, key: &[u8], figures: &[u8]) -> Option<()> {
        let (rows, summaries): (u64, Vec<Summary>) = serde_json::from_slice(figures).ok()?;
        (summaries.len() == self.request.fields.len())
            .then(|| self.merge_group(key, rows, summaries))
    }

    fn write(mut self, writer: &mut RowWriter) -> Result<(), Fault> {
        self.groups.iter_mut().flat_map(|group| &mut group.summaries).for_each(Summary::sort);
        for (key, position) in self.ordered(writer.key_width()) {
            let group = &self.groups[position];
            writer.write(
                key,
                self.request.figures.iter().map(|figure| match figure {
                    Figure::Count => group.rows.to_string(),
                    Figure::Of(statistic, name) => {
                        let field = self.request.fields.iter().position(|(known, _)| known == name);
                        field
                            .and_then(|field| group.summaries[field].figure(statistic))
                            .unwrap_or_default()
                    }
                }),
            )?;
        }
        Ok(())
    }
}
