//! One group at a time: how figures leave a table, wherever they were kept.

use super::spec::GroupSpec;
use super::summary::{Summary, put_decimal, take_decimal};
use crate::base::{Error, Result};
use crate::spill::record;
use crate::value::number::Decimal;

/// A key with all its figures.
pub struct Group<'a> {
    pub key: &'a [u8],
    pub rows: u64,
    /// One for each field of the spec.
    pub summaries: &'a [Summary],
    /// It must be asked exactly once about each field that keeps values, in their order.
    pub values: &'a mut dyn Values,
}

/// The numbers of a group's fields. `count` is how many the field has.
pub trait Values {
    /// Gives the numbers, least first, each with how often it occurs. A number may come twice.
    fn each(
        &mut self,
        field: usize,
        count: u64,
        visit: &mut dyn FnMut(&Decimal, u64) -> Result<()>,
    ) -> Result<()>;

    /// The numbers at these ranks, which count from 0 and ascend.
    fn at(&mut self, field: usize, count: u64, ranks: &[u64]) -> Result<Vec<Decimal>> {
        let (mut found, mut passed) = (Vec::new(), 0);
        self.each(field, count, &mut |number, times| {
            passed += times;
            found.resize(ranks.partition_point(|&rank| rank < passed), number.clone());
            Ok(())
        })?;
        Ok(found)
    }
}

/// A piece of a group that is small however many rows the group has. A part can be taken apart
/// into records, and built from them in any order.
#[derive(Clone, Copy)]
pub enum GroupRecord<'a> {
    Figures {
        rows: u64,
        summaries: &'a [Summary],
    },
    /// A number that a field has `times` over.
    Number {
        field: usize,
        number: &'a Decimal,
        times: u64,
    },
    /// One of a field's different values, and how often it occurs.
    Distinct {
        field: usize,
        value: &'a [u8],
        times: u64,
    },
}

/// Takes a group's key, and one of its records.
pub type VisitRecord<'a> = dyn FnMut(&[u8], GroupRecord) -> Result<()> + 'a;

impl Group<'_> {
    pub fn export(self, spec: &GroupSpec, visit: &mut VisitRecord) -> Result<()> {
        visit(self.key, GroupRecord::Figures { rows: self.rows, summaries: self.summaries })?;
        spec.fields_with_values().try_for_each(|field| {
            self.values.each(field, self.summaries[field].numbers, &mut |number, times| {
                visit(self.key, GroupRecord::Number { field, number, times })
            })
        })
    }
}

impl GroupRecord<'_> {
    /// These bytes are part of the state format.
    pub fn encode(self, out: &mut Vec<u8>) {
        match self {
            Self::Figures { rows, summaries } => {
                out.push(b'f');
                record::put_number(out, rows);
                summaries.iter().for_each(|summary| summary.encode(out));
            }
            Self::Number { field, number, times } => {
                out.push(b'n');
                record::put_number(out, field as u64);
                record::put_number(out, times);
                put_decimal(out, number);
            }
            Self::Distinct { field, value, times } => {
                out.push(b'd');
                record::put_number(out, field as u64);
                record::put_number(out, times);
                out.extend_from_slice(value);
            }
        }
    }

    /// Reads what [`GroupRecord::encode`] wrote.
    pub fn decode<T>(bytes: &[u8], visit: impl FnOnce(GroupRecord) -> T) -> Result<T> {
        let decode = || {
            let (&kind, mut rest) = bytes.split_first()?;
            let first = record::take_number(&mut rest)?;
            Some(match kind {
                b'f' => {
                    let mut summaries = Vec::new();
                    while !rest.is_empty() {
                        summaries.push(Summary::decode(&mut rest)?);
                    }
                    visit(GroupRecord::Figures { rows: first, summaries: &summaries })
                }
                b'n' => {
                    let times = record::take_number(&mut rest)?;
                    let number = &take_decimal(&mut rest)?;
                    visit(GroupRecord::Number { field: first as usize, number, times })
                }
                b'd' => {
                    let times = record::take_number(&mut rest)?;
                    visit(GroupRecord::Distinct { field: first as usize, value: rest, times })
                }
                _ => return None,
            })
        };
        decode().ok_or_else(|| Error::stopped("a temporary file is damaged"))
    }
}
