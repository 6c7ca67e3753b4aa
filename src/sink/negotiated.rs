//! The sink for a pipe, whose reader decides between frames and a plain format.

use std::time::{Duration, Instant};

use super::Plain;
use crate::base::{Error, Result};
use crate::frame::{Offer, Reply, Writer};
use crate::topology::{Context, Gated, Keep, Msg, Sink};
use crate::tuple::ChecksumRequest;
use crate::tuple::Shape;
use crate::write::{Encoder, Format, Stdout, Style};

/// With no output to probe with, another program cannot be told from a tuplekit that has yet to
/// start. So this is what every run with no output costs, and it must be short.
const WAIT_WITHOUT_OUTPUT: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, PartialEq, Eq)]
enum Choice {
    Open,
    /// Units with no plain output have been answered, which a reader of frames would now miss.
    TooLateForFrames,
    Frames,
    Plain,
}

/// A sink that is plain or writes frames, as the reader turns out to need.
pub struct Handshake {
    plain: Gated<Plain>,
    frames: Gated<Writer>,
    encoder: Encoder,
    offer: Offer,
    choice: Choice,
    /// What came before the choice, none of which has any plain output.
    early: Vec<Msg>,
    has_early_receipts: bool,
    started: Instant,
    may_reach_a_ledger: bool,
    /// Until the choice, the reader may turn out to have one.
    checksums: Option<ChecksumRequest>,
}

impl Handshake {
    /// Holds both sinks, each behind its gate, until the reader shows which it wants.
    pub fn new(plain: Plain, frames: Writer, encoder: Encoder, input: &Shape) -> Self {
        Self {
            may_reach_a_ledger: frames.may_reach_a_ledger(),
            plain: Gated::new(Box::new(plain), input),
            frames: Gated::new(Box::new(frames), input),
            encoder,
            offer: Offer::default(),
            choice: Choice::Open,
            early: Vec::new(),
            has_early_receipts: false,
            started: Instant::now(),
            checksums: None,
        }
    }

    fn chosen(&mut self) -> Option<&mut dyn Sink> {
        match self.choice {
            Choice::Frames => Some(&mut self.frames),
            Choice::Plain => Some(&mut self.plain),
            Choice::Open | Choice::TooLateForFrames => None,
        }
    }

    fn choose(&mut self, cx: &Context, reply: Reply) -> Result<()> {
        if reply != Reply::Frames {
            self.choice = Choice::Plain;
            self.encoder.choose_for(self.plain.sink.keeps(), self.plain.sink.style());
        } else if self.choice == Choice::TooLateForFrames {
            return Err(Error::stopped(
                "the next tuplekit started too late to get all the frames; give this one --to frames",
            ));
        } else {
            self.choice = Choice::Frames;
            self.frames.start(cx)?;
        }
        self.checksums = None;
        std::mem::take(&mut self.early).into_iter().try_for_each(|msg| self.write(cx, msg))
    }

    /// Chooses frames if they have been asked for, and else answers the units that are overdue.
    fn look(&mut self, cx: &Context) -> Result<()> {
        if self.chosen().is_some() {
            return Ok(());
        }
        let is_overdue = self.has_early_receipts && self.started.elapsed() >= WAIT_WITHOUT_OUTPUT;
        if self.offer.is_accepted() || (is_overdue && self.offer.await_acceptance(Duration::ZERO)) {
            return self.choose(cx, Reply::Frames);
        }
        if is_overdue {
            // A reader that has gone may have been a misspelt command, so nothing is acked.
            Stdout::check_reader()?;
            self.choice = Choice::TooLateForFrames;
            self.early.drain(..).try_for_each(|msg| self.plain.write(cx, msg))?;
        }
        Ok(())
    }
}

impl Sink for Handshake {
    /// The probe cannot be taken back. Whichever sink is chosen has a gate of its own.
    fn keeps(&self) -> Keep {
        Keep::Members
    }

    fn start(&mut self, cx: &Context) -> Result<()> {
        self.checksums = self.may_reach_a_ledger.then(|| cx.run.ledger.request_checksums());
        self.look(cx)
    }

    fn write(&mut self, cx: &Context, msg: Msg) -> Result<()> {
        self.look(cx)?;
        if let Some(sink) = self.chosen() {
            return sink.write(cx, msg);
        }
        let output = self.plain.sink.first_output(cx, &msg);
        let reply = if !output.is_empty() {
            let (reply, sent) = self.offer.probe(&output, self.plain.sink.is_acked())?;
            self.plain.sink.follow_probe(reply, sent);
            reply
        } else if !matches!(msg, Msg::End) {
            self.has_early_receipts |= matches!(msg, Msg::Seal(_) | Msg::Abort(_));
            self.early.push(msg);
            return Ok(());
        } else if self
            .offer
            .await_acceptance(WAIT_WITHOUT_OUTPUT.saturating_sub(self.started.elapsed()))
        {
            Reply::Frames
        } else {
            Stdout::check_reader()?;
            Reply::Silence
        };
        self.choose(cx, reply)?;
        // With no header, the probe was the start of this batch, so the rest of it must follow.
        let Style { format, header, .. } = self.plain.sink.style();
        let has_header = header && format != Format::Lines;
        match msg {
            Msg::Data(..) if self.choice == Choice::Plain && !has_header => {
                self.plain.sink.write(cx, msg)
            }
            msg => self.write(cx, msg),
        }
    }

    fn idle(&mut self, cx: &Context) -> Result<Duration> {
        self.look(cx)?;
        let soon = (self.started.elapsed() / 4).max(Duration::from_millis(1));
        match self.chosen() {
            Some(sink) => sink.idle(cx),
            None => Ok(self.plain.idle(cx)?.min(soon)),
        }
    }
}
