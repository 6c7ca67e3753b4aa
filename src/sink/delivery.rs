//! When what was written to standard output counts as delivered, so that its units are acked.
//!
//! In a file it must be synced. In a pipe it must have been read: until then the reader may prove
//! to be a misspelt command, and the bytes vanish with the pipe.

use std::collections::VecDeque;
use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

use crate::base::{Error, Result};
use crate::sys::pipe;
use crate::topology::Context;
use crate::tuple::{Receipt, Shape};
use crate::write::Stdout;

pub struct Delivery {
    syncs: bool,
    awaits_reading: bool,
    is_note_due: bool,
    /// Each receipt, with the number of bytes that must have been read for it.
    waiting: VecDeque<(u64, Receipt)>,
    progress: ReadProgress,
}

impl Delivery {
    pub fn new(shape: &Shape) -> Self {
        let awaits_reading = shape.source.acked && pipe::is_channel(io::stdout());
        Self {
            syncs: shape.source.acked,
            awaits_reading,
            is_note_due: awaits_reading && shape.source.consumes && io::stderr().is_terminal(),
            waiting: VecDeque::new(),
            progress: ReadProgress::default(),
        }
    }

    /// Notes that the reader has been waited for in vain already.
    pub fn stop_waiting(&mut self) {
        self.progress.silence = Silence::TooLong;
    }

    /// Takes the receipts of units whose output has all been written.
    pub fn add(&mut self, cx: &Context, receipts: &mut Vec<Receipt>) -> Result<()> {
        if self.syncs && !receipts.is_empty() {
            Stdout::sync()?;
        }
        if self.awaits_reading {
            self.waiting.extend(receipts.drain(..).map(|receipt| (Stdout::written(), receipt)));
            return self.poll(cx).map(drop);
        }
        receipts.drain(..).for_each(Receipt::ack);
        Ok(())
    }

    /// Acks what has been read, and gives the time until the next look.
    pub fn poll(&mut self, cx: &Context) -> Result<Duration> {
        if self.waiting.is_empty() {
            return Ok(Duration::MAX);
        }
        // Once the reader is seen to have gone, what is unread stays so.
        let is_gone = pipe::hangs_up(io::stdout(), Duration::ZERO);
        let read = Stdout::written().saturating_sub(pipe::unread(io::stdout()));
        let silence = self.progress.observe(read, Stdout::written(), Instant::now());
        let delivered = if silence == Silence::TooLong && !is_gone { u64::MAX } else { read };
        while let Some((_, receipt)) = self.waiting.pop_front_if(|(end, _)| *end <= delivered) {
            if std::mem::take(&mut self.is_note_due) {
                cx.run.note(
                    "input counts as done once the next program has read its rows, whatever \
                     becomes of them. To keep the acks, run that program in a `pipe` stage, or \
                     give --to frames if it only passes them on to another tuplekit",
                );
            }
            receipt.ack();
        }
        match silence {
            _ if self.waiting.is_empty() => Ok(Duration::MAX),
            Silence::Since(since) if !is_gone => Ok(Stdout::pause(since)),
            _ => Err(Error::Closed),
        }
    }

    /// Waits until every unit is acked.
    pub fn finish(&mut self, cx: &Context) -> Result<()> {
        loop {
            let pause = self.poll(cx)?;
            if self.waiting.is_empty() {
                return Ok(());
            }
            std::thread::sleep(pause);
        }
    }
}

/// For how long the reader has left bytes unread without reading any.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Silence {
    #[default]
    None,
    Since(Instant),
    TooLong,
}

#[derive(Default)]
struct ReadProgress {
    read: u64,
    silence: Silence,
}

impl ReadProgress {
    fn observe(&mut self, read: u64, written: u64, now: Instant) -> Silence {
        self.silence = match self.silence {
            _ if read == written => Silence::None,
            _ if read > self.read => Silence::Since(now),
            Silence::None => Silence::Since(now),
            Silence::Since(since) if now - since >= Stdout::PATIENCE => Silence::TooLong,
            unchanged => unchanged,
        };
        self.read = self.read.max(read);
        self.silence
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_silent_reader_is_waited_for_once_until_it_reads_again() {
        let (mut progress, start) = (ReadProgress::default(), Instant::now());
        let at = |seconds| start + Duration::from_secs(seconds);
        for (second, read, written, expected) in [
            (0, 0, 10, Silence::Since(at(0))),
            (50, 4, 10, Silence::Since(at(50))),
            (109, 4, 20, Silence::Since(at(50))),
            (110, 4, 20, Silence::TooLong),
            (111, 4, 30, Silence::TooLong),
            (112, 30, 30, Silence::None),
            (500, 30, 40, Silence::Since(at(500))),
        ] {
            assert_eq!(progress.observe(read, written, at(second)), expected, "at {second} s");
        }
    }
}
