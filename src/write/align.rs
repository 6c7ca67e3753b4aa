//! Puts the columns of later tables in the order, and the letter case, of the first.

use std::collections::HashMap;

use crate::tuple::{Fields, Rows};

/// The first table's fields, and where those of the latest lie.
#[derive(Clone, Default)]
pub struct Aligner {
    first: Option<Fields>,
    latest: Option<(Fields, Option<Vec<usize>>)>,
}

impl Aligner {
    /// Gives the rows the first table's fields if they have the same ones, and else leaves them.
    pub fn align(&mut self, rows: Rows) -> Rows {
        let first = self.first.get_or_insert_with(|| rows.fields.clone());
        if *first == rows.fields || first.len() != rows.width() {
            return rows;
        }
        self.latest.take_if(|(fields, _)| *fields != rows.fields);
        let find = || (rows.fields.clone(), columns(first, &rows.fields));
        match &self.latest.get_or_insert_with(find).1 {
            Some(columns) => {
                let fields =
                    first.with_notations(columns.iter().map(|&at| rows.fields[at].notation));
                rows.project(columns, fields)
            }
            None => rows,
        }
    }
}

/// The column of `other` for each of the `first` fields, if each has one to itself.
fn columns(first: &Fields, other: &Fields) -> Option<Vec<usize>> {
    let index = |spelling: fn(&str) -> String| {
        let mut columns = HashMap::new();
        for (column, field) in other.iter().enumerate() {
            columns
                .entry(spelling(&field.name))
                .and_modify(|only| *only = None)
                .or_insert(Some(column));
        }
        move |name: &str| columns.get(&spelling(name)).copied()
    };
    let (exact, in_any_case) = (index(str::to_owned), index(str::to_lowercase));
    let mut is_taken = vec![false; other.len()];
    let columns = first.iter().map(|field| {
        let column = exact(&field.name).or_else(|| in_any_case(&field.name))??;
        (!std::mem::replace(&mut is_taken[column], true)).then_some(column)
    });
    columns.collect()
}
