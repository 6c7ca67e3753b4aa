//! The sink for a pipe, whose reader decides between frames and a plain format.

use std::io;
use std::time::{Duration, Instant};

use super::Plain;
use crate::frame::{Writer, await_reader};
use crate::sys::pipe;
use crate::topology::{Context, Msg, Sink};
use crate::tuple::Result;
use crate::write::{Encoder, Stdout};

/// The limits must stay: a parent may wait for the whole pipeline before it reads.
const WITH_OUTPUT: Duration = Duration::from_secs(2);
const WITHOUT_OUTPUT: Duration = Duration::from_secs(1);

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
