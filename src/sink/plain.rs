//! The sink that writes a plain format to standard output.

use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

use super::delivery::Delivery;
use super::screen::Screen;
use crate::base::{Cause, Fault, Result};
use crate::frame::Reply;
use crate::topology::{Context, Keep, Msg, Sink};
use crate::tuple::{Batch, Fields, Flow, Receipt, ResultMode, Shape, Units};
use crate::write::{Format, Printer, Stdout, Style};

/// Writes every unit's rows under one header, and acks each unit once its rows are out.
pub struct Plain {
    style: Style,
    fields: Option<Fields>,
    is_acked: bool,
    is_stream: bool,
    is_branched: bool,
    printer: Printer,
    written: Vec<Receipt>,
    delivery: Delivery,
    /// For how long rows may gather while the input is idle, so that a table's columns suit them all.
    linger: Duration,
    unflushed_since: Option<Instant>,
    /// On a terminal, each running total is drawn over the one before.
    screen: Option<Screen>,
    /// How many of the bytes to come the pipe handshake has already written.
    already_sent: usize,
}

impl Plain {
    /// The bytes, and the units, after which the output is flushed even though more is waiting.
    const MOST_BYTES: usize = 256 << 10;
    const MOST_UNITS: usize = 256;

    /// Looks at whether standard output is a terminal, to decide when a table is drawn.
    pub fn new(style: Style, shape: &Shape) -> Self {
        let redraws = shape.running == ResultMode::Snapshots
            && style.format == Format::Table
            && io::stdout().is_terminal();
        let linger = match (shape.flow, io::stdout().is_terminal()) {
            _ if style.format != Format::Table => Duration::ZERO,
            (Flow::Finite, false) => Duration::MAX,
            (Flow::Finite, true) => Duration::from_secs(1),
            _ => Duration::from_millis(100),
        };
        Self {
            linger,
            unflushed_since: None,
            style,
            fields: shape.fields.clone(),
            is_acked: shape.source.acked,
            is_stream: shape.units == Units::Stream,
            is_branched: shape.branched,
            printer: Printer::new(style),
            written: Vec::new(),
            delivery: Delivery::new(shape),
            screen: redraws.then(Screen::default),
            already_sent: 0,
        }
    }

    /// How it writes rows, for tasks that encode them on its behalf.
    pub fn style(&self) -> Style {
        self.style
    }

    /// Whether the source waits for acks, so that rows must be delivered before it is answered.
    pub fn is_acked(&self) -> bool {
        self.is_acked
    }

    /// Notes that the pipe handshake has written the first `sent` bytes, and what came of it.
    pub fn follow_probe(&mut self, reply: Reply, sent: usize) {
        self.already_sent = sent;
        if reply == Reply::Silence {
            self.delivery.stop_waiting();
        }
    }

    /// Standard input that has failed gets no result, not even a header.
    fn has_a_result(&self, cx: &Context) -> bool {
        !(self.is_stream && cx.run.failures() > 0)
    }

    /// What the output would begin with, if this message were the first.
    pub fn first_output(&self, cx: &Context, msg: &Msg) -> Vec<u8> {
        let mut printer = Printer::new(self.style);
        match msg {
            Msg::Data(unit, _) if unit.is_failed() => {}
            Msg::Data(unit, batch) => drop(printer.push(&unit.label().name, batch.clone())),
            Msg::Open(_) => {}
            Msg::Abort(_) if self.is_stream => {}
            _ if self.has_a_result(cx) => printer.begin(self.fields.as_ref()),
            _ => {}
        }
        printer.finish_rows();
        printer.bytes
    }

    fn flush(&mut self, cx: &Context) -> Result<()> {
        self.unflushed_since = None;
        if self.screen.is_none() {
            self.printer.finish_rows();
            let sent = self.already_sent.min(self.printer.bytes.len());
            self.already_sent -= sent;
            if self.printer.bytes.len() > sent {
                cx.run.around_bar(|| Stdout::write_lines(&self.printer.bytes[sent..]))?;
            }
            self.printer.bytes.clear();
        }
        self.delivery.add(cx, &mut self.written)
    }
}

impl Sink for Plain {
    /// Rows are printed as they come, unless another branch may have their unit sent again.
    fn keeps(&self) -> Keep {
        if self.is_branched && !self.is_stream { Keep::Units } else { Keep::Members }
    }

    fn check(&mut self, batch: &Batch) -> Result<(), Cause> {
        self.printer.check(batch)
    }

    fn start(&mut self, _: &Context) -> Result<()> {
        Stdout::begin_line()
    }

    fn write(&mut self, cx: &Context, msg: Msg) -> Result<()> {
        self.unflushed_since.get_or_insert_with(Instant::now);
        match msg {
            Msg::Open(_) => {}
            // What the handshake wrote was this batch's, so the rest of it must follow.
            Msg::Data(unit, _) if unit.is_failed() && self.already_sent == 0 => {}
            Msg::Data(unit, batch) => match self.printer.push(&unit.label().name, batch) {
                Ok(()) => {}
                Err(Fault::Unit(cause)) => unit.fail(cause.by(cx.stage_name())),
                Err(Fault::Run(error)) => return Err(error),
            },
            Msg::Seal(receipt) if !receipt.unit().is_failed() => {
                self.printer.begin(self.fields.as_ref());
                self.printer.end_unit();
                if let Some(screen) = &mut self.screen {
                    self.printer.finish();
                    // The window may have been resized.
                    let style =
                        Style { width: Stdout::size().map(|(_, width)| width), ..self.style };
                    let table = std::mem::replace(&mut self.printer, Printer::new(style)).bytes;
                    cx.run.around_bar(|| screen.draw(table))?;
                }
                self.written.push(receipt);
            }
            Msg::Seal(receipt) | Msg::Abort(receipt) => {
                // The handshake has begun the header.
                self.printer.begin(self.fields.as_ref().filter(|_| self.already_sent > 0));
                receipt.abort();
            }
            Msg::End => {
                if let Some(screen) = self.screen.take().filter(|screen| !screen.is_blank()) {
                    self.printer = Printer::new(self.style);
                    cx.run.around_bar(|| screen.finish())?;
                } else if self.already_sent > 0 || self.has_a_result(cx) {
                    self.printer.begin(self.fields.as_ref());
                }
                self.printer.finish();
                self.flush(cx)?;
                return self.delivery.finish(cx);
            }
        }
        if self.printer.bytes.len() >= Self::MOST_BYTES || self.written.len() >= Self::MOST_UNITS {
            self.flush(cx)?;
        }
        Ok(())
    }

    fn idle(&mut self, cx: &Context) -> Result<Duration> {
        let waited = self.unflushed_since.map_or(Duration::MAX, |since| since.elapsed());
        let mut until_flush = self.linger.saturating_sub(waited);
        if until_flush.is_zero() {
            self.flush(cx)?;
            until_flush = Duration::MAX;
        }
        // A source ends only when its units are held or acked.
        self.written.iter_mut().for_each(Receipt::hold);
        Ok(until_flush.min(self.delivery.poll(cx)?).min(Stdout::check_reader()?))
    }
}
