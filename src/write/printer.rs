//! One document in a plain format: a header, then rows that all fit it.

use std::io::Write;

use super::encode::Encoded;
use super::grid::Grid;
use super::html::Page;
use super::typed::{self, TypedTable};
use super::{Aligner, Format, PageContext, Style};
use crate::base::{Cause, Error, Fault, Result};
use crate::tuple::{Batch, Fields, LINE, Rows};

/// The rows that a table gathers to size its columns before it prints any.
const GRID_ROWS: usize = 10_000;

/// Turns batches into the bytes of one document, which gather in `bytes` for the caller to take. In a
/// format that is written whole, none do: see [`Printer::write_document`].
pub struct Printer {
    style: Style,
    /// The fields of the header, once that is written.
    fields: Option<Fields>,
    aligner: Aligner,
    grid: Option<Grid>,
    page: Option<Page>,
    typed: Option<TypedTable>,
    /// What is ready to be written.
    pub bytes: Vec<u8>,
}

impl Printer {
    /// An empty document, whose columns are not yet fixed.
    pub fn new(style: Style) -> Self {
        let page = (style.format == Format::Html).then(|| Page::new(style));
        Self {
            style,
            fields: None,
            aligner: Aligner::default(),
            grid: None,
            page,
            typed: style.format.is_typed().then(TypedTable::default),
            bytes: Vec::new(),
        }
    }

    /// All the bytes of these rows, in a format that is not written whole.
    pub fn print(style: Style, rows: &Rows) -> Vec<u8> {
        let mut printer = Self::new(style);
        printer.begin(Some(&rows.fields));
        printer.write(b"", rows);
        printer.finish();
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

    /// The fields of the document, once it has begun.
    pub fn fields(&self) -> Option<&Fields> {
        self.fields.as_ref()
    }

    /// Adds a batch of the unit called `name`. Text must end with a line.
    pub fn push(&mut self, name: &[u8], batch: Batch) -> Result<(), Fault> {
        let batch = match batch {
            Batch::Text(text) => Batch::Rows(text.into_lines(&Fields::single(LINE))),
            other => other,
        };
        if let Batch::Rows(rows) = batch {
            let rows = self.aligner.align(rows);
            self.admit(&rows.fields, rows.is_empty())?;
            self.write(name, &rows);
            if let Some(table) = &mut self.typed {
                table.push(self.style.adds_file(&rows.fields).then_some(name), &rows)?;
                typed::check_room(table, &self.style)?;
            }
        } else {
            let Encoded { fields, bytes } = batch.into_private()?;
            self.admit(&fields, bytes.is_empty())?;
            self.bytes.extend_from_slice(&bytes);
        }
        Ok(())
    }

    /// Checks that a batch will fit when it is pushed. The first one decides the header.
    pub fn check(&mut self, batch: &Batch) -> Result<(), Cause> {
        match batch {
            Batch::Rows(rows) => {
                let rows = self.aligner.align(rows.clone());
                self.admit(&rows.fields, rows.is_empty())
            }
            _ => Ok(()),
        }
    }

    /// Moves the rows that a table has been gathering into `bytes`.
    pub fn finish_rows(&mut self) {
        if let Some(grid) = &mut self.grid {
            grid.render(false, &mut self.bytes);
        }
    }

    /// Ends the document.
    pub fn finish(&mut self) {
        if let Some(grid) = &mut self.grid {
            grid.render(true, &mut self.bytes);
        }
    }

    /// Ends a document that is written whole. For any other, it writes nothing.
    pub fn write_document(
        &mut self,
        context: &PageContext,
        mut out: impl Write + Send,
    ) -> Result<()> {
        if let Some(page) = self.page.take() {
            let written = out.write_all(page.render(self.fields.as_ref(), context).as_bytes());
            written.map_err(|error| Error::stopped(format!("cannot write the page: {error}")))?;
        }
        let Some(mut table) = self.typed.take() else { return Ok(()) };
        if let Some(fields) = &self.fields {
            table.declare(self.style.adds_file(fields), fields);
        }
        typed::write(table, &self.style, out)
    }

    /// Keeps a page from adding up its rows, which repeat each other or are part of a whole.
    pub fn forgo_totals(&mut self) {
        self.page.iter_mut().for_each(|page| page.has_total = false);
    }

    /// Ends the rows of one unit.
    pub fn end_unit(&mut self) {
        self.grid.iter_mut().for_each(Grid::end_count);
    }

    fn write(&mut self, name: &[u8], rows: &Rows) {
        match (&mut self.grid, &mut self.page) {
            (Some(grid), _) => grid.push(name, rows),
            (_, Some(page)) => page.push(name, rows),
            _ if self.typed.is_some() => {}
            _ => self.style.write_rows(name, rows, &mut self.bytes),
        }
        if self.grid.as_ref().is_some_and(|grid| grid.len() >= GRID_ROWS) {
            self.finish_rows();
        }
    }

    fn admit(&mut self, fields: &Fields, is_empty: bool) -> Result<(), Cause> {
        self.begin(Some(fields));
        let takes_any_columns =
            self.style.format == Format::Jsonl || self.style.format.is_whole_document();
        match &self.fields {
            Some(first) if first != fields && !is_empty && !takes_any_columns => {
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
