//! A child's standard error: its end is kept for a cause, and it is passed on in whole lines.

use std::fmt::Write as _;
use std::io::{self, Write};

use crate::base::Shown;
use crate::topology::Run;

/// The end of what a child has written to standard error.
#[derive(Default)]
pub struct StderrTail(Vec<u8>);

impl StderrTail {
    const BYTES: usize = 2000;

    pub fn push(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
        self.0.drain(..self.0.len().saturating_sub(Self::BYTES));
    }

    pub fn text(&self) -> String {
        String::from_utf8_lossy(self.0.trim_ascii()).into_owned()
    }

    /// What a message about the child ends with. It is empty if the child wrote nothing.
    pub fn clause(&self) -> String {
        match self.text() {
            text if text.is_empty() => text,
            text => format!("; its standard error ends: {text}"),
        }
    }
}

/// Passes lines on whole, so that those of several children never mix.
#[derive(Default)]
pub struct LineRelay {
    unended: Vec<u8>,
}

impl LineRelay {
    /// A line that grows past this is passed on in pieces.
    const LONGEST: usize = 64 << 10;

    pub fn push(&mut self, run: &Run, bytes: &[u8]) {
        let whole = memchr::memrchr(b'\n', bytes).map_or(0, |end| end + 1);
        self.unended.extend_from_slice(&bytes[..whole]);
        if whole > 0 || self.unended.len() > Self::LONGEST {
            self.flush(run);
        }
        self.unended.extend_from_slice(&bytes[whole..]);
    }

    /// Passes on all that it holds. A child quotes its input, so control characters are escaped.
    pub fn flush(&mut self, run: &Run) {
        let mut text = String::new();
        for line in bstr::ByteSlice::lines(&self.unended[..]) {
            for part in line.split(|&byte| byte == b'\t') {
                let _ = write!(text, "{}\t", Shown(part));
            }
            text.pop();
            text.push('\n');
        }
        self.unended.clear();
        // There is nowhere left to report a failure of standard error.
        run.around_bar(|| drop(io::stderr().write_all(text.as_bytes())));
    }
}
