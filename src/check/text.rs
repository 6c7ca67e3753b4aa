//! Turns blocks of bytes into [`Text`]: valid, free of NUL, and with LF as the only line end.

use super::survey::{Survey, with_line_feeds};
use crate::base::Cause;
use crate::tuple::{Text, TextForm};

/// Checks one unit's bytes, block after block.
pub struct Checker {
    /// Whether a decoder has been at the bytes, and has left invalid what it could not read.
    is_transcoded: bool,
    /// The end of the block before, which is to begin the next one.
    carried: Vec<u8>,
    line: u64,
    byte: u64,
    after_cr: bool,
    line_is_open: bool,
    /// Whether anything but NUL has come.
    has_begun: bool,
}

impl Checker {
    /// The longest unfinished line that is carried over so that a block ends with a line.
    const SHORT_LINE: usize = 4096;

    /// Starts at line 1. `is_transcoded` says that a decoder has already been at the bytes.
    pub fn new(is_transcoded: bool) -> Self {
        Self {
            is_transcoded,
            carried: Vec::new(),
            line: 1,
            byte: 0,
            after_cr: false,
            line_is_open: false,
            has_begun: false,
        }
    }

    /// A buffer to add the next bytes to.
    pub fn buffer(&mut self, room: usize) -> Vec<u8> {
        let mut buffer = Vec::with_capacity(self.carried.len() + room + 1);
        buffer.append(&mut self.carried);
        buffer
    }

    /// Checks a block that more will follow. If that is sure to come `soon`, the block is made to
    /// end with a line, which spares the next stage a copy.
    pub fn block(&mut self, mut bytes: Vec<u8>, soon: bool) -> Result<Text, Cause> {
        let line_end =
            memchr::memrchr(b'\n', &bytes).filter(|at| soon && bytes.len() - at < Self::SHORT_LINE);
        let end = line_end.map_or_else(|| bytes.len() - unfinished_character(&bytes), |at| at + 1);
        self.carried.extend(bytes.drain(end..));
        self.check(bytes)
    }

    /// Checks the last block, and ends its last line.
    pub fn last(&mut self, bytes: Vec<u8>) -> Result<Text, Cause> {
        let mut text = self.check(bytes)?;
        if !self.has_begun && self.byte > 0 {
            let problem = "every byte is NUL, so this is not text: perhaps it was never written";
            return Err(Cause::bad(problem).at(1));
        }
        if std::mem::take(&mut self.line_is_open) {
            text.bytes.push(b'\n');
            text.lines += 1;
        }
        Ok(text)
    }

    fn check(&mut self, mut bytes: Vec<u8>) -> Result<Text, Cause> {
        if !self.has_begun {
            // A log that is truncated under its writer begins with a hole, which reads as NUL.
            let hole = bytes.iter().take_while(|&&byte| byte == 0).count();
            self.byte += bytes.drain(..hole).len() as u64;
            self.has_begun = !bytes.is_empty();
        }
        let survey = Survey::of(&bytes);
        let is_utf8 = survey.is_ascii || simdutf8::basic::from_utf8(&bytes).is_ok();
        if (survey.has_nul || !is_utf8)
            && let Some((at, problem)) = self.first_problem(&bytes)
        {
            bytes.truncate(at);
            let lines = Survey::of(&self.unify_line_ends(bytes)).line_feeds;
            return Err(Cause::bad(problem).at(self.line + lines));
        }
        self.byte += bytes.len() as u64;
        let mut lines = survey.line_feeds;
        if survey.has_carriage_return || self.after_cr {
            bytes = self.unify_line_ends(bytes);
            lines = Survey::of(&bytes).line_feeds;
        }
        self.line_is_open = bytes.last().map_or(self.line_is_open, |&last| last != b'\n');
        let text = Text { bytes, line: self.line, lines, form: TextForm::Plain, labels: 0 };
        self.line += lines;
        Ok(text)
    }

    fn first_problem(&self, bytes: &[u8]) -> Option<(usize, String)> {
        let (at, problem) = not_text(bytes, self.byte)?;
        if !self.is_transcoded || bytes[at] == 0 {
            return Some((at, problem));
        }
        let problem = "some bytes are not valid in its encoding; name the right one with --encoding, \
                       or replace them with --lossy";
        Some((at, problem.to_owned()))
    }

    fn unify_line_ends(&mut self, bytes: Vec<u8>) -> Vec<u8> {
        let Some(&last) = bytes.last() else { return bytes };
        let after_cr = std::mem::replace(&mut self.after_cr, last == b'\r');
        with_line_feeds(&bytes[usize::from(after_cr && bytes[0] == b'\n')..])
    }
}

/// Where and why `bytes` stop being text. They begin `offset` bytes into their unit.
pub fn not_text(bytes: &[u8], offset: u64) -> Option<(usize, String)> {
    let invalid = simdutf8::compat::from_utf8(bytes).err().map(|error| error.valid_up_to());
    // A NUL a little after the first invalid byte is the better clue: this is no text at all.
    let searched = invalid.map_or(bytes.len(), |at| bytes.len().min(at + 1024));
    let nul = memchr::memchr(0, &bytes[..searched]).map(|at| {
        let problem =
            "is NUL, so this is not text: perhaps a format that needs --convert, or UTF-16 with no \
             byte order mark, which --encoding utf-16le reads";
        (at, problem.to_owned())
    });
    let invalid = invalid.map(|at| {
        let remedy = "name the encoding with --encoding (for one sender only, in --profiles), or \
                      replace such bytes with --lossy";
        (at, format!("(0x{:02X}) is invalid in UTF-8; {remedy}", bytes[at]))
    });
    nul.or(invalid).map(|(at, problem)| (at, format!("byte {} {problem}", offset + at as u64 + 1)))
}

/// How many bytes at the end begin a character that they do not complete.
fn unfinished_character(bytes: &[u8]) -> usize {
    let tail = bytes.iter().rev().take(3);
    let lead = tail.enumerate().find(|(_, byte)| **byte & 0xC0 != 0x80);
    lead.filter(|(after, byte)| byte.leading_ones() as usize > after + 1)
        .map_or(0, |(after, _)| after + 1)
}
