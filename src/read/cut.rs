//! Cuts a unit's text anew, so that no word, line or record straddles two batches.

use crate::base::{Cause, Fault};
use crate::topology::{Emit, Task};
use crate::tuple::{Batch, PerUnit, Text, Unit};
use crate::words::Separators;

/// Knows where one unit's text may be cut.
pub trait Boundary: Clone + Send + 'static {
    /// What lies between two cuts, for messages.
    fn piece(&self) -> &'static str;

    /// The last place to cut in `bytes`, which follow those of the call before.
    fn last_cut(&mut self, bytes: &[u8]) -> Option<usize>;
}

#[derive(Clone)]
pub struct LineEnds;

impl Boundary for LineEnds {
    fn piece(&self) -> &'static str {
        "a line"
    }

    fn last_cut(&mut self, bytes: &[u8]) -> Option<usize> {
        memchr::memrchr(b'\n', bytes).map(|at| at + 1)
    }
}

impl Boundary for Separators {
    fn piece(&self) -> &'static str {
        "a word"
    }

    fn last_cut(&mut self, bytes: &[u8]) -> Option<usize> {
        self.last_end(bytes)
    }
}

/// One unit's text since its last cut.
pub struct Uncut<B> {
    pub boundary: B,
    bytes: Vec<u8>,
    line: u64,
    labels: u64,
}

impl<B: Boundary> Uncut<B> {
    /// Starts a unit's text at line 1, to be cut where `boundary` allows.
    pub fn new(boundary: B) -> Self {
        Self { boundary, bytes: Vec::new(), line: 1, labels: 0 }
    }

    /// Adds text, and gives all that can be cut off.
    pub fn push(&mut self, mut text: Text, limit: usize) -> Result<Option<Text>, Cause> {
        if self.bytes.is_empty() {
            self.line = text.line;
        }
        self.labels += text.labels;
        let (mut at, mut cut, mut uncut) = (0, None, self.bytes.len());
        while at < text.bytes.len() {
            // A window that would overrun the limit has no cut in it, so any piece that is too
            // long is found wherever the blocks happen to end.
            let mut end = text.bytes.len().min(at + limit + 1 - uncut);
            end += text.bytes[end..].iter().take_while(|&&byte| byte & 0xC0 == 0x80).count();
            match self.boundary.last_cut(&text.bytes[at..end]) {
                Some(found) => (cut, uncut) = (Some(at + found), end - at - found),
                None => uncut += end - at,
            }
            at = end;
            if uncut > limit {
                let line = cut.map_or(self.line, |cut| {
                    text.line + Text::new(text.bytes[..cut].into(), 0).lines
                });
                self.bytes = Vec::new();
                let piece = self.boundary.piece();
                return Err(Cause::bad(format!(
                    "{piece} is longer than {limit} bytes; raise --max-record if that is right"
                ))
                .at(line));
            }
        }
        let Some(cut) = cut else {
            self.bytes.append(&mut text.bytes);
            return Ok(None);
        };
        let rest = Text::new(text.bytes.split_off(cut), 0);
        let mut whole = std::mem::replace(&mut self.bytes, rest.bytes);
        if whole.is_empty() {
            whole = text.bytes
        } else {
            whole.append(&mut text.bytes)
        }
        let line = std::mem::replace(&mut self.line, text.line + text.lines - rest.lines);
        let labels = std::mem::take(&mut self.labels);
        Ok(Some(Text { bytes: whole, line, lines: self.line - line, form: text.form, labels }))
    }

    /// The line at which something begins that has not ended.
    pub fn unfinished(&self) -> Option<u64> {
        (!self.bytes.is_empty()).then_some(self.line)
    }
}

/// The ordered task that cuts for a parallel one. Text ends with a line, so nothing is left over.
pub struct Cutter<B> {
    boundary: B,
    limit: usize,
    units: PerUnit<Uncut<B>>,
}

impl<B> Cutter<B> {
    /// `limit` is the most bytes that may lie between two boundaries.
    pub fn new(boundary: B, limit: usize) -> Self {
        Self { boundary, limit, units: PerUnit::default() }
    }
}

impl<B: Boundary> Task for Cutter<B> {
    fn data(&mut self, unit: &Unit, batch: Batch, emit: &mut Emit) -> Result<(), Fault> {
        let (text, new) = (batch.into_text()?, || Uncut::new(self.boundary.clone()));
        let cut = self.units.with(unit, new, |uncut| uncut.push(text, self.limit))?;
        Ok(cut.map_or(Ok(()), |text| emit(Batch::Text(text)))?)
    }

    fn seal(&mut self, unit: &Unit, _: &mut Emit) -> Result<(), Fault> {
        self.units.take(unit);
        Ok(())
    }
}
