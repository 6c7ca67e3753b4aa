//! Batches into the bytes that a child reads, and the bytes that it prints into text.

use crate::base::{Cause, Fault};
use crate::check::Checker;
use crate::tuple::{Batch, Fields, Text, Unit};
use crate::write::{Printer, Style};

/// Writes one child's input. Text stays as it is, and rows get a header.
pub struct InputWriter(Printer);

impl InputWriter {
    pub fn new(style: Style) -> Self {
        Self(Printer::new(style))
    }

    pub fn write(&mut self, unit: &Unit, batch: Batch) -> Result<Vec<u8>, Fault> {
        if let Batch::Text(text) = batch {
            return Ok(text.bytes);
        }
        self.0.push(&unit.label().name, batch)?;
        Ok(std::mem::take(&mut self.0.bytes))
    }

    /// The header, if no row has brought it.
    pub fn finish(&mut self, fields: Option<&Fields>) -> Vec<u8> {
        self.0.begin(fields);
        std::mem::take(&mut self.0.bytes)
    }
}

/// Checks one child's output as a file's bytes are checked.
pub struct OutputReader {
    checker: Checker,
    unchecked: Vec<u8>,
    is_at_start: bool,
}

impl OutputReader {
    pub fn new() -> Self {
        Self { checker: Checker::new(false), unchecked: Vec::new(), is_at_start: true }
    }

    /// Takes bytes, and gives a block once it has at least `size` of them.
    pub fn push(&mut self, mut bytes: &[u8], size: usize) -> Result<Option<Text>, Cause> {
        if std::mem::take(&mut self.is_at_start) {
            bytes = bytes.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(bytes);
        }
        self.unchecked.extend_from_slice(bytes);
        if self.unchecked.len() < size {
            return Ok(None);
        }
        let block = self.checker.block(std::mem::take(&mut self.unchecked), size > 0);
        self.unchecked = self.checker.buffer(size + bytes.len());
        block.map(Some).map_err(not_text)
    }

    pub fn finish(mut self) -> Result<Text, Cause> {
        self.checker.last(self.unchecked).map_err(not_text)
    }
}

/// The checker's own advice is for a file.
fn not_text(cause: Cause) -> Cause {
    let line = cause.place.map_or(String::new(), |line| format!(" in line {line}"));
    Cause::bad(format!(
        "what the command printed is not UTF-8 text{line}; convert it with iconv, or have the \
         command write a file"
    ))
}
