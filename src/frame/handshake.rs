//! How the two ends of a pipe find out whether both are tuplekit.
//!
//! A reader announces itself before it reads. So a writer that has seen the start of its output
//! read, and no announcement, knows that it writes to another program.
//!
//! A writer cannot wait for ever, and may be killed. So it marks the pipe until it knows, and a
//! reader that finds the mark takes nothing but frames. Timing can thus stop a run, but cannot
//! change its answer.

use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

use super::reader::read_stdin;
use super::wire::{MAGIC, VERSION};
use crate::base::{Error, Result};
use crate::sys::{marks, pipe};
use crate::topology::Run;
use crate::write::Stdout;

/// What standard input turned out to be, with the bytes that were read to tell.
pub enum Sniffed {
    Frames(Vec<u8>),
    Plain(Vec<u8>),
}

/// The reader's half: asks for frames, and sees whether they come.
pub fn sniff(run: &Run) -> Result<Sniffed> {
    let mut head = Vec::new();
    if io::stdin().is_terminal() {
        return Ok(Sniffed::Plain(head));
    }
    if pipe::is_channel(io::stdin()) {
        marks::announce_reader(io::stdin());
        pipe::enlarge(io::stdin());
        run.on_exit(|_| marks::clear_reader_mark(io::stdin()));
    }
    // No more is read than it takes to tell. A writer that follows another program's text waits
    // until that is read, and must by then find the announcement gone.
    let may_be_frames = |head: &[u8]| MAGIC.starts_with(head) || MAGIC.starts_with(&head[1..]);
    while may_be_frames(&head) && !head.ends_with(MAGIC) {
        if !read_byte(&mut head)? {
            break;
        }
    }
    let is_marked = marks::is_marked(io::stdin());
    if may_be_frames(&head) && head.len() > 2 {
        marks::unmark(io::stdin());
        Ok(Sniffed::Frames(head))
    } else if is_marked {
        skip_first_line(head)
    } else {
        marks::clear_reader_mark(io::stdin());
        // What looks at the start of the text next should see more of it than two bytes.
        if head.len() > 1 && pipe::is_readable(io::stdin(), Duration::ZERO) {
            let mut more = [0; 64];
            let count = read_stdin(&mut more)?;
            head.extend_from_slice(&more[..count]);
        }
        Ok(Sniffed::Plain(head))
    }
}

/// Finds the frames after a probe that is a whole line.
fn skip_first_line(mut head: Vec<u8>) -> Result<Sniffed> {
    while !head.contains(&b'\n') && head.len() < Stdout::ATOMIC && read_byte(&mut head)? {}
    let mut rest = head.splitn(2, |&byte| byte == b'\n').nth(1).unwrap_or_default().to_vec();
    while rest != MAGIC {
        if !MAGIC.starts_with(&rest) || !read_byte(&mut rest)? {
            return Err(Error::stopped(
                "the tuplekit before this one sent no frames: it failed, or it stopped waiting \
                 before this one started. If this one starts late, give that one --to frames, or \
                 --to csv for plain rows",
            ));
        }
    }
    marks::unmark(io::stdin());
    Ok(Sniffed::Frames(rest))
}

/// Adds one byte of standard input to `bytes`, unless the input has ended.
fn read_byte(bytes: &mut Vec<u8>) -> Result<bool> {
    let mut byte = [0];
    let count = read_stdin(&mut byte)?;
    bytes.extend_from_slice(&byte[..count]);
    Ok(count > 0)
}

/// What a writer has learned of its reader.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reply {
    Frames,
    Plain,
    /// Nothing was read in time. The mark stays, for a tuplekit that may yet come.
    Silence,
}

/// The writer's half: the offer of frames to whoever reads standard output.
#[derive(Default)]
pub struct Offer {
    is_marked: bool,
}

impl Offer {
    /// The wait for a reader that the mark will tell if it comes later, and that can be run again.
    const SHORT_WAIT: Duration = Duration::from_secs(2);

    /// Whether the reader has asked for frames. While an earlier writer's bytes are unread, it may
    /// still take that back.
    pub fn is_accepted(&mut self) -> bool {
        if pipe::unread(io::stdout()) > 0 {
            return false;
        }
        let is_accepted = marks::reader_announced(io::stdout());
        self.is_marked = self.is_marked || (!is_accepted && marks::mark(io::stdout()));
        is_accepted
    }

    /// Waits up to `limit` for a reader of frames, with nothing to send it.
    pub fn await_acceptance(&mut self, limit: Duration) -> bool {
        wait_until(limit, || self.is_accepted()) || marks::reader_announced(io::stdout())
    }

    /// Writes the start of the plain `output`, and sees who reads it. Also gives how many bytes
    /// that took. `is_acked` says that the input will be gone once the output is written.
    pub fn probe(&mut self, output: &[u8], is_acked: bool) -> Result<(Reply, usize)> {
        let is_drained = || pipe::unread(io::stdout()) == 0;
        let is_announced = || marks::reader_announced(io::stdout());
        let started = Instant::now();
        wait_until(if is_acked { Stdout::PATIENCE } else { Self::SHORT_WAIT }, is_drained);
        if self.is_accepted() || (!is_drained() && is_announced()) {
            return Ok((Reply::Frames, 0));
        }
        let is_cheap_to_miss = !is_acked && (self.is_marked || !is_drained());
        let limit = if is_cheap_to_miss { Self::SHORT_WAIT } else { Stdout::PATIENCE };
        let length = self.probe_length(output);
        Stdout::write(&output[..length])?;
        let is_read =
            wait_until(limit.saturating_sub(started.elapsed()), || is_drained() || is_announced());
        if is_announced() {
            Ok((Reply::Frames, length))
        } else if is_read {
            marks::unmark(io::stdout());
            Ok((Reply::Plain, length))
        } else {
            Ok((Reply::Silence, length))
        }
    }

    /// Any reader of frames skips one byte. But where messages share the pipe, one of them could
    /// follow that byte, so there it is a line, which the mark tells the reader to skip.
    fn probe_length(&self, output: &[u8]) -> usize {
        match memchr::memchr(b'\n', output) {
            Some(end) if self.is_marked && Stdout::has_messages() && end < Stdout::ATOMIC => {
                end + 1
            }
            _ => 1,
        }
    }
}

/// For a process that may wait long for its input before it makes its offer. If it is killed
/// meanwhile, a tuplekit that is reading must not take that for empty input.
pub fn promise_output() {
    if pipe::unread(io::stdout()) == 0 {
        marks::mark(io::stdout());
    }
}

/// For a process that turns out to have no output, after [`promise_output`].
pub fn cancel_output() {
    marks::unmark(io::stdout());
}

/// For a process that fails before its first output: begins a stream and does not end it, so that
/// a tuplekit that is reading cannot take the failure for empty input.
pub fn cut_short(always_writes_frames: bool) {
    if !Stdout::is_untouched() || !pipe::is_channel(io::stdout()) {
        return;
    }
    if always_writes_frames || Offer::default().await_acceptance(Duration::from_millis(100)) {
        let _ = Stdout::write(&[MAGIC, VERSION.as_bytes(), b"\n"].concat());
    }
}

/// Whether `condition` holds before `limit` has passed and the reader has gone.
fn wait_until(limit: Duration, mut condition: impl FnMut() -> bool) -> bool {
    let started = Instant::now();
    while !condition() {
        if started.elapsed() >= limit || pipe::hangs_up(io::stdout(), Stdout::pause(started)) {
            return condition();
        }
    }
    true
}
