//! All the rows of one document, set aside, and what is known of its columns.

use std::borrow::Cow;
use std::collections::HashMap;

use super::columns::ColumnFacts;
use crate::base::{Result, Shown};
use crate::spill::{Budget, Spool, record};
use crate::tuple::{FILE, Field, Fields, Rows};
use crate::value::Notation;

#[derive(Clone, Copy, Default)]
pub struct TypedCell<'a> {
    pub written: &'a str,
    /// As a plain number or an ISO time, if its column is one of those. Empty if it has no value.
    pub plain: &'a str,
}

/// It has every column that any of its tables has. They are matched by name, in any letter case.
pub struct TypedTable {
    pub(super) columns: Vec<ColumnFacts>,
    pub(super) rows: u64,
    /// The column of each name in lower case, and of each repeat of a name within a table.
    known: HashMap<(String, usize), usize>,
    spool: Spool,
}

impl Default for TypedTable {
    fn default() -> Self {
        let spool = Spool::new(Budget::process());
        Self { columns: Vec::new(), rows: 0, known: HashMap::new(), spool }
    }
}

impl TypedTable {
    /// Makes sure that it has these columns, after one for the `file`, and gives their places.
    pub fn declare(&mut self, has_file: bool, fields: &Fields) -> Vec<usize> {
        let (file, mut repeats) = (Field::text(FILE), HashMap::new());
        let all = has_file.then_some(&file).into_iter().chain(fields.iter());
        let place = |field: &Field| {
            let name = field.name.to_lowercase();
            let repeat = *repeats.entry(name.clone()).and_modify(|n| *n += 1).or_insert(0);
            let place = *self.known.entry((name, repeat)).or_insert(self.columns.len());
            match self.columns.get_mut(place) {
                Some(column) => column.also_declared(field.kind),
                None => self.columns.push(ColumnFacts::new(field.clone())),
            }
            place
        };
        all.map(place).collect()
    }

    /// Adds rows, each after the name of its `file` if there is one.
    pub fn push(&mut self, file: Option<&[u8]>, rows: &Rows) -> Result<()> {
        let places = self.declare(file.is_some(), &rows.fields);
        let mut cells = vec![(Cow::Borrowed(""), String::new()); self.columns.len()];
        let mut payload = Vec::new();
        for row in rows.iter() {
            let own = row.iter().zip(rows.fields.iter());
            let own =
                own.map(|(cell, field)| (cell.of(&rows.data), cell.notation(&field.notation)));
            let values = file.map(|name| (name, Notation::default())).into_iter().chain(own);
            for (&place, (value, notation)) in places.iter().zip(values) {
                // Only a file's name can be other than UTF-8.
                let spelt = |_| Shown(value).to_string().into();
                let written = str::from_utf8(value).map_or_else(spelt, Cow::Borrowed);
                let plain = self.columns[place].add(&written, &notation);
                cells[place] = (written, plain);
            }
            payload.clear();
            for (written, plain) in &cells {
                record::put(&mut payload, written.as_bytes());
                record::put(&mut payload, plain.as_bytes());
            }
            self.spool.push(b"", &payload)?;
        }
        self.rows += rows.len() as u64;
        Ok(())
    }

    /// Gives `take` each row, with a cell for every column.
    pub(super) fn each_row(self, mut take: impl FnMut(&[TypedCell]) -> Result<()>) -> Result<()> {
        let mut records = self.spool.into_records();
        while records.advance()? {
            let mut rest = records.payload();
            let mut next = || record::take(&mut rest).and_then(|text| str::from_utf8(text).ok());
            let mut cell = || Some(TypedCell { written: next()?, plain: next()? });
            take(&Vec::from_iter(self.columns.iter().map(|_| cell().unwrap_or_default())))?;
        }
        Ok(())
    }
}
