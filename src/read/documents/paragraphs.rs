//! Gathers a document's runs of text, and writes a line for each paragraph that has any.
//!
//! Paragraphs nest: a text box or a note may be anchored in the middle of a word. The inner one is
//! written first, so the word stays whole.

use super::failures::too_long;
use super::scans::PictureSurvey;
use crate::base::Fault;
use crate::read::extraction::{Extraction, TextWriter};

/// Marks where a word may be broken, and is not seen.
const SOFT_HYPHEN: char = '\u{AD}';

pub struct Paragraphs<'a> {
    writer: TextWriter<'a>,
    limit: usize,
    text: String,
    /// Where each open paragraph begins in `text`.
    starts: Vec<usize>,
    /// Whether the next run may not go on with the word before it.
    is_parted: bool,
    /// The words in the labels that have come since the last line.
    labels: u64,
    /// The runs of text so far.
    pub runs: u64,
    pub pictures: PictureSurvey,
}

impl Paragraphs<'_> {
    /// Sends what `write` gives as the text of the file in hand.
    pub fn send(
        out: &mut Extraction,
        write: impl FnOnce(&mut Paragraphs) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        let (limit, writer) = (out.run.limits.record, out.writer());
        let (text, starts, pictures) = Default::default();
        let mut paragraphs = Paragraphs {
            writer,
            limit,
            text,
            starts,
            is_parted: false,
            labels: 0,
            runs: 0,
            pictures,
        };
        write(&mut paragraphs)?;
        paragraphs.starts.clear();
        paragraphs.end_line()?;
        paragraphs.writer.finish()?;
        paragraphs.pictures.judge(out)
    }

    /// An outermost paragraph goes on with any text that [`Paragraphs::run_on`] has left.
    pub fn open(&mut self) {
        self.starts.push(if self.starts.is_empty() { 0 } else { self.text.len() });
    }

    /// Closes an outermost paragraph and leaves its line unfinished.
    pub fn run_on(&mut self) {
        self.starts.pop();
    }

    pub fn close(&mut self) -> Result<(), Fault> {
        self.end_line()?;
        self.starts.pop();
        Ok(())
    }

    pub fn depth(&self) -> usize {
        self.starts.len()
    }

    pub fn end_line(&mut self) -> Result<(), Fault> {
        let start = self.starts.last().copied().unwrap_or(0);
        let line = self.text[start..].trim();
        if !line.is_empty() {
            self.pictures.text += line.len();
            self.writer.add_labels(std::mem::take(&mut self.labels));
            self.writer.write(line.as_bytes())?;
            self.writer.write(b"\n")?;
        }
        self.text.truncate(start);
        Ok(())
    }

    pub fn push(&mut self, run: &str) -> Result<(), Fault> {
        if self.text.len() + run.len() > self.limit {
            return Err(too_long(self.limit));
        }
        self.runs += 1;
        if !run.is_empty()
            && std::mem::take(&mut self.is_parted)
            && run.starts_with(char::is_alphanumeric)
            && self.text.ends_with(|c: char| c.is_alphanumeric() || ".,:;!?".contains(c))
        {
            self.text.push(' ');
        }
        if run.is_ascii() {
            self.text.push_str(run);
        } else {
            self.text.extend(run.split(SOFT_HYPHEN));
        }
        Ok(())
    }

    /// Adds the bullet or number of a list's item, which has so many words and is not in the text.
    pub fn label(&mut self, words: u64) {
        self.labels += words;
    }

    /// Keeps the next run from going on with the word before it. Punctuation still does.
    pub fn part_words(&mut self) {
        self.is_parted = true;
    }

    /// Adds text whose line ends are meant.
    pub fn push_lines(&mut self, run: &str) -> Result<(), Fault> {
        for line in run.split_inclusive('\n') {
            self.push(line)?;
            if line.ends_with('\n') {
                self.end_line()?;
            }
        }
        Ok(())
    }

    /// Adds text in which any stretch of white space stands for one space.
    pub fn push_collapsed(&mut self, run: &str) -> Result<(), Fault> {
        for (index, word) in run.split(|c: char| c.is_ascii_whitespace()).enumerate() {
            if index > 0 && !self.text.ends_with(' ') {
                self.text.push(' ');
            }
            self.push(word)?;
        }
        Ok(())
    }
}
