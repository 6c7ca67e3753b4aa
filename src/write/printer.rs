//! One document in a plain format: a header, then rows that all fit it.

use super::encode::Encoded;
use super::grid::Grid;
use super::{Aligner, Format, Style};
use crate::tuple::{Batch, Cause, Fault, Fields, Rows};

/// The rows that a table gathers to size its columns before it prints any.
const GRID_ROWS: usize = 10_000;

pub struct Printer {
    style: Style,
    /// The fields of the header, once that is written.
    fields: Option<Fields>,
    aligner: Aligner,
    grid: Option<Grid>,
    /// What is ready to be written.
    pub bytes: Vec<u8>,
}

impl Printer {
    pub fn new(style: Style) -> Self {
        Self { style, fields: None, aligner: Aligner::default(), grid: None, bytes: Vec::new() }
    }

    /// A whole document of these rows.
    pub fn print(style: Style, rows: &Rows) -> Vec<u8> {
        let mut printer = Self::new(style);
        printer.begin(Some(&rows.fields));
        printer.write(b"", rows);
        printer.finish_rows();
        printer.bytes
    }

    /// Writes the header, unless it is written or the fields are unknown.
    pub fn begin(&mut self, fields: Option<&Fields>) {
        let (None, Some(fields)) = (&self.fields, fields) else { return };
        if self.style.bom {
            self.bytes.extend_from_slice("\u{FEFF}".as_bytes());
        }
        self.style.write_header(fields, &mut self.bytes);
        self.grid = (self.style.format == Format::Table).then(|| Grid::new(self.style, fields));
        self.fields = Some(fields.clone());
    }

    /// Adds a batch of the unit called `name`.
    pub fn push(&mut self, name: &[u8], batch: Batch) -> Result<(), Fault> {
        if let Batch::Rows(rows) = batch {
            let rows = self.aligner.align(rows);
            self.admit(&rows.fields, rows.is_empty())?;
            self.write(name, &rows);
        } else {
            let Encoded { fields, bytes } = batch.into_private()?;
            self.admit(&fields, bytes.is_empty())?;
            self.bytes.extend_from_slice(&bytes);
        }
        Ok(())
    }

    /// Moves the rows that a table has been gathering into `bytes`.
    pub fn finish_rows(&mut self) {
        if let Some(grid) = &mut self.grid {
            grid.render(&mut self.bytes);
        }
    }

    fn write(&mut self, name: &[u8], rows: &Rows) {
        match &mut self.grid {
            Some(grid) => grid.push(name, rows),
            None => self.style.write_rows(name, rows, &mut self.bytes),
        }
        if self.grid.as_ref().is_some_and(|grid| grid.len() >= GRID_ROWS) {
            self.finish_rows();
        }
    }

    fn admit(&mut self, fields: &Fields, is_empty: bool) -> Result<(), Cause> {
        self.begin(Some(fields));
        let names_each_value = self.style.format == Format::Jsonl;
        match &self.fields {
            Some(first) if first != fields && !is_empty && !names_each_value => {
                if self.style.columns(first) == self.style.columns(fields) {
                    return Ok(());
                }
                Err(Cause::bad(format!(
                    "its columns ({fields}) are not those printed so far ({first}); choose common \
                     ones with `scheme --select`, or use --out or --to jsonl"
                )))
            }
            _ => Ok(()),
        }
    }
}
