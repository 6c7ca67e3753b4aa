//! How the two ends of a pipe find out whether both are tuplekit.
//!
//! A reader locks its end before it reads. So a writer that has seen one byte of its output read
//! knows that any lock is there by now.

use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

use super::reader::read_stdin;
use super::wire::{MAGIC, VERSION};
use crate::sys::pipe;
use crate::topology::Run;
use crate::tuple::Result;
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
    if pipe::is_pipe(io::stdin()) {
        pipe::announce_reader(io::stdin());
        pipe::enlarge(io::stdin());
        run.on_exit(|_| pipe::withdraw_reader(io::stdin()));
    }
    loop {
        let from = |offset: usize| head.get(offset..).unwrap_or_default();
        if (0..2).any(|offset| from(offset).starts_with(MAGIC)) {
            return Ok(Sniffed::Frames(head));
        }
        let may_be_frames = (0..2).any(|offset| MAGIC.starts_with(from(offset)));
        let mut more = [0; 64];
        let count = if may_be_frames { read_stdin(&mut more)? } else { 0 };
        if count == 0 {
            let is_cut_magic = may_be_frames && head.len() > 2;
            pipe::withdraw_reader(io::stdin());
            return Ok(if is_cut_magic { Sniffed::Frames(head) } else { Sniffed::Plain(head) });
        }
        head.extend_from_slice(&more[..count]);
    }
}

/// For a process that fails before its first output: begins a stream and does not end it, so that
/// a tuplekit that is reading cannot take the failure for empty input.
pub fn cut_short(always_writes_frames: bool) {
    let is_read_as_frames =
        || always_writes_frames || await_reader(Duration::from_millis(100), || false);
    if Stdout::is_untouched() && pipe::is_pipe(io::stdout()) && is_read_as_frames() {
        let _ = Stdout::write(&[MAGIC, VERSION.as_bytes(), b"\n"].concat());
    }
}

/// Whether a reader of frames shows itself before `limit`, the reader's going, or `settled`.
pub fn await_reader(limit: Duration, settled: impl Fn() -> bool) -> bool {
    let started = Instant::now();
    while !pipe::reader_announced(io::stdout()) && !settled() && started.elapsed() < limit {
        let pause =
            (started.elapsed() / 4).clamp(Duration::from_micros(100), Duration::from_millis(20));
        if pipe::hangs_up(io::stdout(), pause) {
            break;
        }
    }
    pipe::reader_announced(io::stdout())
}
