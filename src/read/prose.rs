//! Text as the stages that look for words take it: cut between words, without markup, and with a
//! workbook's cells as they were typed.
//!
//! A source takes markup off as it reads, if it knows that only words are taken. Where it also
//! feeds a program, or its frames were saved, the source text comes here and is stripped at its seal.

use std::fs::File;
use std::io::{Seek, Write};
use std::path::Path;
use std::sync::Arc;

use super::layers::extract_prose;
use super::pieces::{Piece, PieceSink};
use super::stream::ByteStream;
use super::{Boundary, Cutter, FileOptions, LineEnds};
use crate::base::{Cause, Fault};
use crate::spill::{disk_error, temporary_file};
use crate::topology::{Emit, Run, StageBuilder, Task, Work};
use crate::tuple::{Batch, Content, Markup, PerUnit, Text, TextForm, Unit, Wanted};
use crate::words::Separators;

/// Adds the step before a stage that looks for words. Without separators, it cuts at line ends.
pub fn prepare_prose(builder: &mut StageBuilder, separators: Option<Separators>) {
    if builder.input.content == Content::Text {
        builder.prepare(match separators {
            Some(separators) => cut_prose(separators, builder.run),
            None => cut_prose(LineEnds, builder.run),
        });
    }
}

/// The step itself.
pub fn cut_prose(boundary: impl Boundary + 'static, run: &Arc<Run>) -> Work {
    let (cutter, run) = (Cutter::new(boundary, run.limits.record), run.clone());
    Work::ordered(Prose { cutter, run, sheets: PerUnit::default(), sources: PerUnit::default() })
}

struct Prose<B> {
    cutter: Cutter<B>,
    run: Arc<Run>,
    sheets: PerUnit<CellLines>,
    sources: PerUnit<(Markup, File)>,
}

impl<B: Boundary> Task for Prose<B> {
    fn data(&mut self, unit: &Unit, batch: Batch, emit: &mut Emit) -> Result<(), Fault> {
        let text = batch.into_text()?;
        let prose = match text.form {
            TextForm::Plain => text,
            TextForm::Sheet => {
                self.sheets.with(unit, CellLines::default, |cells| cells.push(&text.bytes))
            }
            TextForm::Markup(markup) => {
                let kept = self.sources.take(unit).map(|(_, file)| file);
                let mut file = kept.map_or_else(temporary_file, Ok)?;
                file.write_all(&text.bytes).map_err(disk_error)?;
                self.sources.set(unit, (markup, file));
                return Ok(());
            }
        };
        self.cutter.data(unit, Batch::Text(prose), emit)
    }

    fn seal(&mut self, unit: &Unit, emit: &mut Emit) -> Result<(), Fault> {
        let outcome = self.sources.take(unit).map_or(Ok(()), |(markup, mut file)| {
            file.rewind().map_err(disk_error)?;
            let reader = FileOptions::default().reader(&[])?;
            let mut sink = ProseSink(|text| self.cutter.data(unit, Batch::Text(text), emit));
            extract_prose(markup, ByteStream::of_file(&file)?, &reader.rules, &self.run, &mut sink)
        });
        outcome.and(self.cutter.seal(unit, emit))
    }
}

/// Takes the text of one unit. Members can be opened only by the source.
struct ProseSink<F>(F);

impl<F: FnMut(Text) -> Result<(), Fault>> PieceSink for ProseSink<F> {
    fn path(&self) -> &Path {
        Path::new("")
    }

    fn columns(&self) -> Option<&Wanted> {
        None
    }

    fn put(&mut self, piece: Piece) -> Result<(), Fault> {
        let Piece::Text(text) = piece else {
            return Err(Cause::bad(
                "it holds attachments or several mails, which only the first stage can open; give \
                 that stage --markup strip",
            )
            .into());
        };
        self.0(text)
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
