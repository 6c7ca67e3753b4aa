//! Puts the columns of later tables in the order, and the letter case, of the first.

use crate::tuple::{Fields, Rows};

#[derive(Clone, Default)]
pub struct Aligner {
    first: Option<Fields>,
}

impl Aligner {
    /// Gives the rows the first table's fields if they have the same ones, and else leaves them.
    pub fn align(&mut self, rows: Rows) -> Rows {
        let first = self.first.get_or_insert_with(|| rows.fields.clone());
        if *first == rows.fields || first.len() != rows.width() {
            return rows;
        }
        let columns: Option<Vec<usize>> =
            first.iter().map(|field| rows.fields.find(&field.name).ok()).collect();
        match columns {
            Some(columns) if (0..columns.len()).all(|column| columns.contains(&column)) => {
                rows.project(&columns, first.clone())
            }
            _ => rows,
        }
    }
}
