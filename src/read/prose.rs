//! Text as the stages that look for words take it: cut between words, with a workbook's cells as
//! they were typed.

use std::collections::HashMap;

use super::{Boundary, Cutter, LineEnds};
use crate::base::Fault;
use crate::topology::{Emit, StageBuilder, Task, Work};
use crate::tuple::{AckId, Batch, Content, Text, Unit};
use crate::words::Separators;

/// Adds the step before a stage that looks for words. Without separators, it cuts at line ends.
pub fn prepare_prose(builder: &mut StageBuilder, separators: Option<Separators>) {
    fn work(boundary: impl Boundary + 'static, builder: &StageBuilder) -> Work {
        let cutter = Cutter::new(boundary, builder.run.limits.record);
        Work::ordered(Prose { cutter, has_sheets: !builder.input.printed, sheets: HashMap::new() })
    }
    if builder.input.content == Content::Text {
        builder.prepare(match separators {
            Some(separators) => work(separators, builder),
            None => work(LineEnds, builder),
        });
    }
}

struct Prose<B> {
    cutter: Cutter<B>,
    /// What a program has printed for a sheet is no sheet.
    has_sheets: bool,
    sheets: HashMap<AckId, CellLines>,
}

impl<B: Boundary> Task for Prose<B> {
    fn data(&mut self, unit: &Unit, mut batch: Batch, emit: &mut Emit) -> Result<(), Fault> {
        if self.has_sheets && unit.is_sheet() {
            let sheet = self.sheets.entry(unit.id()).or_default();
            batch = Batch::Text(sheet.push(&batch.into_text()?.bytes));
        }
        self.cutter.data(unit, batch, emit)
    }

    fn seal(&mut self, unit: &Unit, _: &mut Emit) -> Result<(), Fault> {
        self.abort(unit);
        Ok(())
    }

    fn abort(&mut self, unit: &Unit) {
        self.sheets.remove(&unit.id());
        self.cutter.abort(unit);
    }
}

/// Makes a line of each cell that has a value, without the quotes that it travelled in. A space
/// before those marks the repeat of a merged cell, which nobody typed.
#[derive(Default)]
struct CellLines {
    is_repeat: bool,
    within: Within,
    lines: u64,
}

#[derive(Clone, Copy, Default)]
enum Within {
    #[default]
    NoCell,
    FirstSpace,
    Cell,
    Quotes,
    /// After a quote that either ends the cell or is the first of two.
    ClosingQuote,
}

impl CellLines {
    fn push(&mut self, sheet: &[u8]) -> Text {
        let mut cells = Vec::with_capacity(sheet.len());
        for &byte in sheet {
            match self.within {
                Within::NoCell => self.is_repeat = false,
                Within::FirstSpace if byte == b'"' => self.is_repeat = true,
                Within::FirstSpace => cells.push(b' '),
                _ => {}
            }
            let (within, kept) = match (self.within, byte) {
                (Within::NoCell, b'\t' | b'\n') => (Within::NoCell, None),
                (Within::NoCell, b' ') => (Within::FirstSpace, None),
                (Within::NoCell | Within::FirstSpace, b'"') => (Within::Quotes, None),
                (Within::Quotes, b'"') => (Within::ClosingQuote, None),
                (Within::Quotes, _) | (Within::ClosingQuote, b'"') => (Within::Quotes, Some(byte)),
                (_, b'\t' | b'\n') => (Within::NoCell, Some(b'\n')),
                _ => (Within::Cell, Some(byte)),
            };
            self.within = within;
            cells.extend(kept.filter(|_| !self.is_repeat));
        }
        let text = Text::new(cells, self.lines + 1);
        self.lines += text.lines;
        text
    }
}
