//! How the two ends of a pipe find out whether both are tuplekit.
//!
//! A reader locks its end before it reads. So a writer that has seen one byte of its output read
//! knows that any lock is there by now.

use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

use super::Writer;
use super::reader::read_stdin;
use super::wire::{MAGIC, VERSION};
use crate::output::{Encoder, Plain, Stdout};
use crate::sys::pipe;
use crate::topology::{Context, Msg, Run, Sink};
use crate::tuple::Result;

/// The limits must stay: a parent may wait for the whole pipeline before it reads.
const WITH_OUTPUT: Duration = Duration::from_secs(2);
const WITHOUT_OUTPUT: Duration = Duration::from_secs(1);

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
fn await_reader(limit: Duration, settled: impl Fn() -> bool) -> bool {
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

/// The writer's half: a sink that is plain or writes frames, as the reader turns out to need.
pub struct Handshake {
    plain: Plain,
    frames: Writer,
    encoder: Encoder,
    writes_frames: Option<bool>,
    /// What came before the choice, none of which has any plain output.
    early: Vec<Msg>,
    started: Instant,
}

impl Handshake {
    pub fn new(plain: Plain, frames: Writer, encoder: Encoder) -> Self {
        Self {
            plain,
            frames,
            encoder,
            writes_frames: None,
            early: Vec::new(),
            started: Instant::now(),
        }
    }

    fn chosen(&mut self) -> Option<&mut dyn Sink> {
        Some(if self.writes_frames? { &mut self.frames } else { &mut self.plain })
    }

    fn choose(&mut self, cx: &Context, frames: bool) -> Result<()> {
        self.writes_frames = Some(frames);
        if frames {
            self.frames.start(cx)?
        } else {
            self.encoder.choose(self.plain.style())
        }
        std::mem::take(&mut self.early).into_iter().try_for_each(|msg| self.write(cx, msg))
    }

    fn look(&mut self, cx: &Context) -> Result<()> {
        if self.writes_frames.is_none() && pipe::reader_announced(io::stdout()) {
            self.choose(cx, true)
        } else {
            Ok(())
        }
    }
}

impl Sink for Handshake {
    fn start(&mut self, cx: &Context) -> Result<()> {
        self.look(cx)
    }

    fn write(&mut self, cx: &Context, msg: Msg) -> Result<()> {
        self.look(cx)?;
        if let Some(sink) = self.chosen() {
            return sink.write(cx, msg);
        }
        let frames = match (self.plain.first_byte(cx, &msg), &msg) {
            (Some(byte), _) => {
                Stdout::write(&[byte])?;
                self.plain.already_sent = 1;
                await_reader(WITH_OUTPUT, || pipe::is_drained(io::stdout()))
            }
            (None, Msg::Open(_) | Msg::Data(..)) => {
                self.early.push(msg);
                return Ok(());
            }
            (None, _) => {
                let frames = await_reader(WITHOUT_OUTPUT, || false);
                // A reader that has gone may have been a misspelt command, so nothing is acked.
                Stdout::check_reader()?;
                frames
            }
        };
        self.choose(cx, frames)?;
        self.write(cx, msg)
    }

    fn idle(&mut self, cx: &Context) -> Result<Duration> {
        self.look(cx)?;
        let soon = (self.started.elapsed() / 4).max(Duration::from_millis(1));
        match self.chosen() {
            Some(sink) => sink.idle(cx),
            None => Ok(Stdout::check_reader()?.min(soon)),
        }
    }
}
